from podman import PodmanClient


def flagged_podman_pull(client: PodmanClient):
    for record in client.images.pull("app", stream=True, decode=True):  # expect: ITL201
        print(record.get("status"))


def quiet_podman_pull(client: PodmanClient):
    client.images.pull("app")


def push_has_no_error_records(client: PodmanClient):
    for record in client.images.push("app", stream=True, decode=True):
        print(record["status"])

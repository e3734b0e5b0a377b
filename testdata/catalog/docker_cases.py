import json

import aiodocker
import docker


def flagged_docker_progress(api: docker.APIClient, archive):
    for record in api.load_image(archive):  # expect: ITL201
        print(record.get("stream"))


def quiet_docker_progress(api: docker.APIClient):
    for record in api.push_plugin("plugin"):
        if "error" in record:
            raise RuntimeError(record["error"])


def flagged_docker_build(client):
    for record in client.api.build(path=".", decode=True):  # expect: ITL201
        if "stream" in record:
            print(record["stream"])


def quiet_docker_build(client: docker.DockerClient):
    for record in client.api.build(path=".", decode=True):
        match record:
            case {"errorDetail": detail}:
                raise RuntimeError(detail)


def flagged_docker_build_raw(api: docker.APIClient):
    for line in api.build(path="."):  # expect: ITL201
        print(json.loads(line).get("stream"))
    api.build(path=".")  # expect: ITL302


def quiet_docker_build_raw(api: docker.APIClient):
    for line in api.build(path="."):
        if b'"error"' in line:
            raise RuntimeError("the build failed")


def flagged_docker_transfer(client: docker.DockerClient):
    for record in client.images.push("app", stream=True, decode=True):  # expect: ITL201
        print(record.get("status"))


def quiet_docker_transfer(api: docker.APIClient):
    for record in api.pull("app", "latest", True, decode=True):
        if record.get("error"):
            raise RuntimeError("the pull failed")


def flagged_docker_transfer_raw(client):
    for _ in client.api.pull("app", stream=True):  # expect: ITL301
        pass


def quiet_docker_transfer_raw(api: docker.APIClient):
    for line in api.push("app", stream=True):
        print(line.decode())


def flagged_docker_transfer_log(api: docker.APIClient):
    api.pull("app")  # expect: ITL303


def quiet_docker_transfer_log(client: docker.DockerClient):
    log = client.images.push("app")
    if "errorDetail" in log:
        raise RuntimeError("the push failed")


def these_raise(client: docker.DockerClient, archive):
    _image, log = client.images.build(path=".")
    for record in log:
        print(record.get("stream"))
    client.images.load(archive)
    client.images.pull("app")


async def aiodocker_raises(client: aiodocker.Docker, untyped):
    async for record in client.images.pull("app", stream=True):
        print(record["status"])
    async for record in client.images.build(remote="url", stream=True):
        print(record["stream"])
    await client.images.push("app")
    await untyped.images.push("app")

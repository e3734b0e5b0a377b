"""Only a comparison with a number tells that items are missing."""

import docker


def shown(value):
    if value is None:
        return "nothing"
    return str(value)


def a_count_is_tested_for_none(client: docker.DockerClient):
    layers = 0
    for line in client.api.pull("app", stream=True, decode=True):  # expect: ITL201
        if "id" in line:
            layers += 1
    print(shown(layers))

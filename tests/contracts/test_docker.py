import io
import json

import docker
import pytest
from consumers import codes, repaired

LOG = [
    {"status": "Working", "stream": "Working"},
    {"errorDetail": {"message": "no space left"}, "error": "no space left"},
]


@pytest.fixture
def client(serve):
    daemon = serve([json.dumps(record) + "\r\n" for record in LOG])
    return docker.DockerClient(base_url=f"tcp://{daemon.address}", version="1.45")


def pull(client: docker.DockerClient):
    lines = []
    for record in client.api.pull("app", stream=True, decode=True):
        if "status" in record:
            lines.append(record["status"])
    return lines


def build(client: docker.DockerClient):
    lines = []
    for chunk in client.api.build(fileobj=io.BytesIO(b"FROM scratch")):
        if text := json.loads(chunk).get("stream"):
            lines.append(text)
    return lines


def push(client: docker.DockerClient):
    client.images.push("app")


def build_image(client: docker.DockerClient):
    client.images.build(fileobj=io.BytesIO(b"FROM scratch"))


@pytest.mark.parametrize("consumer", [pull, build])
def test_an_error_record_is_lost_until_the_loop_checks(client, consumer):
    assert consumer(client) == ["Working"]
    with pytest.raises(RuntimeError, match="no space left"):
        repaired(consumer, "ITL201")(client)


def test_a_failed_push_is_only_in_the_returned_log(client):
    push(client)
    with pytest.raises(RuntimeError, match="no space left"):
        repaired(push, "ITL303")(client)


def test_the_fixes_leave_a_healthy_run_alone(serve):
    daemon = serve([json.dumps(LOG[0]) + "\r\n"])
    client = docker.DockerClient(base_url=f"tcp://{daemon.address}", version="1.45")
    assert repaired(pull, "ITL201")(client) == repaired(build, "ITL201")(client) == ["Working"]
    repaired(push, "ITL303")(client)


def test_the_high_level_build_raises(client):
    with pytest.raises(docker.errors.BuildError, match="no space left"):
        build_image(client)
    assert codes(build_image) == []

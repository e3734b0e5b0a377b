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


def push_checked(client: docker.DockerClient):
    log = client.images.push("app")
    if "errorDetail" in str(log):
        raise RuntimeError(log)


def build_image(client: docker.DockerClient):
    client.images.build(fileobj=io.BytesIO(b"FROM scratch"))


@pytest.mark.parametrize("consumer", [pull, build])
def test_an_error_record_is_lost_until_the_loop_checks(client, consumer):
    assert consumer(client) == ["Working"]
    with pytest.raises(RuntimeError, match="no space left"):
        repaired(consumer, "ITL201")(client)


def test_a_failed_push_is_only_in_the_returned_log(client):
    push(client)
    assert codes(push) == ["ITL303"]
    with pytest.raises(RuntimeError, match="no space left"):
        push_checked(client)
    assert codes(push_checked) == []


def test_the_high_level_build_raises(client):
    with pytest.raises(docker.errors.BuildError, match="no space left"):
        build_image(client)
    assert codes(build_image) == []

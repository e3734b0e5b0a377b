import pytest
from consumers import repaired
from minio import Minio
from minio.deleteobjects import DeleteObject

REFUSAL = (
    '<DeleteResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
    "<Error><Key>soup</Key><Code>AccessDenied</Code><Message>Locked</Message></Error>"
    "</DeleteResult>"
)


@pytest.fixture
def store(serve):
    return serve([REFUSAL], "application/xml")


def connect(address):
    return Minio(address, access_key="unused", secret_key="unused", secure=False, region="local")


def purge(address):
    connect(address).remove_objects("dishes", [DeleteObject("soup")])


def purge_and_drain(address):
    for _failure in connect(address).remove_objects("dishes", [DeleteObject("soup")]):
        pass


def test_nothing_is_deleted_until_the_result_is_iterated(store):
    purge(store.address)
    assert store.requests == 0
    with pytest.raises(RuntimeError, match="AccessDenied"):
        repaired(purge, "ITL302")(store.address)


def test_the_fix_leaves_a_healthy_run_alone(serve):
    store = serve([REFUSAL.partition("<Error>")[0] + "</DeleteResult>"], "application/xml")
    repaired(purge, "ITL302")(store.address)
    assert store.requests == 1


def test_a_refusal_is_lost_until_the_loop_looks(store):
    purge_and_drain(store.address)
    assert store.requests == 1
    with pytest.raises(RuntimeError, match="AccessDenied"):
        repaired(purge_and_drain, "ITL301")(store.address)

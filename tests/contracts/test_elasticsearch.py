import json

import pytest
from consumers import codes, repaired
from elasticsearch import Elasticsearch, helpers

DOCUMENTS = [{"_index": "dishes", "_id": name} for name in ("soup", "stew")]
REPLY = {
    "errors": True,
    "items": [
        {"index": {"_id": "soup", "status": 201}},
        {"index": {"_id": "stew", "status": 400, "error": {"type": "mapper_parsing_exception"}}},
    ],
}


@pytest.fixture
def cluster(serve):
    return serve([json.dumps(REPLY)], headers={"X-Elastic-Product": "Elasticsearch"})


def stored(url):
    names = []
    for outcome in helpers.streaming_bulk(Elasticsearch(url), DOCUMENTS, raise_on_error=False):
        names.append(outcome[1]["index"]["_id"])
    return names


def store_in_parallel(url):
    helpers.parallel_bulk(Elasticsearch(url), DOCUMENTS)


def store(url):
    helpers.bulk(Elasticsearch(url), DOCUMENTS, raise_on_error=False)


def rejected(url):
    _stored, errors = helpers.bulk(Elasticsearch(url), DOCUMENTS, raise_on_error=False)
    return [error["index"]["_id"] for error in errors]


def test_a_rejected_document_passes_for_stored_until_the_loop_checks(cluster, caplog):
    assert stored(cluster.url) == ["soup", "stew"]
    assert repaired(stored, "ITL101")(cluster.url) == ["soup"]
    assert "mapper_parsing_exception" in caplog.text


def test_nothing_is_sent_until_the_result_is_iterated(cluster):
    store_in_parallel(cluster.url)
    assert cluster.requests == 0
    with pytest.raises(helpers.BulkIndexError):
        repaired(store_in_parallel, "ITL302")(cluster.url)


def test_bulk_returns_its_errors(cluster):
    store(cluster.url)
    assert codes(store) == ["ITL303"]
    assert rejected(cluster.url) == ["stew"]
    assert codes(rejected) == []

from elasticsearch import Elasticsearch as Search
from elasticsearch import helpers
from elasticsearch.helpers.actions import streaming_bulk


def flagged_elasticsearch_failures(client, actions):
    for _ in streaming_bulk(client, actions, raise_on_error=False, yield_ok=False):  # expect: ITL301
        pass


def quiet_elasticsearch_failures(client, actions):
    rejected = 0
    for _ in streaming_bulk(client, actions, raise_on_error=False, yield_ok=False):
        rejected += 1
    return rejected


def flagged_elasticsearch_results(client, actions):
    for ok, info in helpers.parallel_bulk(client, actions, raise_on_error=False):  # expect: ITL103
        print(info["index"]["_id"])


async def quiet_elasticsearch_results(client, actions):
    async for ok, _ in helpers.async_streaming_bulk(client, actions, raise_on_error=False):
        if not ok:
            print("rejected")
    for _, info in streaming_bulk(client, actions, raise_on_error=False):
        _operation, outcome = info.popitem()
        print(outcome["status"])


def flagged_elasticsearch_lazy(client, actions):
    streaming_bulk(client, actions)  # expect: ITL302


def quiet_elasticsearch_lazy(client, actions):
    for _ in streaming_bulk(client, actions, raise_on_exception=False):
        pass


def flagged_elasticsearch_bulk(client, actions):
    stored, _ = helpers.bulk(client, actions, raise_on_error=False)  # expect: ITL102
    return stored


def quiet_elasticsearch_bulk(client, actions):
    helpers.bulk(client, actions)
    return helpers.bulk(client, actions, raise_on_error=False)[1]


def scan_has_no_error_items(client):
    for hit in helpers.scan(client, raise_on_error=False):
        print(hit["_id"])


def flagged_elasticsearch_client_bulk(search: Search, steps):
    search.bulk(operations=steps)  # expect: ITL303


def quiet_elasticsearch_client_bulk(search: Search, steps):
    assert not search.bulk(operations=steps)["errors"]

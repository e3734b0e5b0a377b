from opensearchpy import OpenSearch as Search
from opensearchpy import helpers


def flagged_opensearch_failures(client, actions):
    list(helpers.streaming_bulk(client, actions, raise_on_error=False, yield_ok=False))  # expect: ITL301


def quiet_opensearch_failures(client, actions):
    for _, info in helpers.streaming_bulk(client, actions, raise_on_error=False, yield_ok=False):
        print(info)


def flagged_opensearch_results(client, actions):
    for _ in helpers.streaming_bulk(client, actions, raise_on_error=False):  # expect: ITL301
        pass


def quiet_opensearch_results(client, actions):
    return all(ok for ok, _ in helpers.parallel_bulk(client, actions, raise_on_error=False))


def flagged_opensearch_lazy(client, actions):
    helpers.parallel_bulk(client, actions)  # expect: ITL302


def quiet_opensearch_lazy(client, actions):
    list(helpers.parallel_bulk(client, actions))


async def flagged_opensearch_bulk(client, actions):
    await helpers.async_bulk(client, actions, raise_on_error=False)  # expect: ITL303


async def quiet_opensearch_bulk(client, actions):
    await helpers.async_bulk(client, actions)


def scan_has_no_error_items(client):
    for hit in helpers.scan(client, raise_on_error=False):
        print(hit["_id"])


def flagged_opensearch_client_bulk(search: Search, steps):
    search.bulk(steps)  # expect: ITL303


def quiet_opensearch_client_bulk(search: Search, steps):
    assert not search.bulk(steps)["errors"]

import json

import pytest
from anthropic import Anthropic
from consumers import repaired

RESULTS = [
    {"custom_id": "soup", "result": {"type": "succeeded", "message": {"content": []}}},
    {"custom_id": "stew", "result": {"type": "errored", "error": {"type": "error"}}},
]


def answered(client: Anthropic):
    names = []
    for entry in client.messages.batches.results("batch"):
        if entry.result.type == "succeeded":
            names.append(entry.custom_id)
    return names


def test_a_failed_request_is_lost_until_the_loop_checks(serve):
    results = serve([json.dumps(entry) + "\n" for entry in RESULTS], "application/binary")
    batch = serve([json.dumps({"id": "batch", "results_url": results.url})])
    client = Anthropic(base_url=batch.url, api_key="unused", max_retries=0)
    assert answered(client) == ["soup"]
    with pytest.raises(RuntimeError, match="errored"):
        repaired(answered, "ITL201")(client)

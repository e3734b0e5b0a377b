import pytest
from consumers import repaired
from langgraph_sdk import get_sync_client

EVENTS = [
    'event: values\ndata: {"step": 1}\n\n',
    'event: error\ndata: {"error": "ValueError", "message": "no soup"}\n\n',
]


def steps(url):
    seen = []
    for part in get_sync_client(url=url, api_key=None).runs.stream("thread", "agent"):
        if part.event == "values":
            seen.append(part.data["step"])
    return seen


def steps_v2(url):
    seen = []
    for part in get_sync_client(url=url, api_key=None).runs.stream("thread", "agent", version="v2"):
        if part["type"] == "values":
            seen.append(part["data"]["step"])
    return seen


@pytest.mark.parametrize("consumer", [steps, steps_v2])
def test_a_failed_run_is_lost_until_the_loop_checks(serve, consumer):
    url = serve(EVENTS, "text/event-stream").url
    assert consumer(url) == [1]
    with pytest.raises(RuntimeError, match="no soup"):
        repaired(consumer, "ITL201")(url)
    assert repaired(consumer, "ITL201")(serve(EVENTS[:1], "text/event-stream").url) == [1]

import json

import pytest
from agno.agent import Agent
from agno.models.openai import OpenAIChat
from consumers import repaired


def answer(agent: Agent):
    text = ""
    for event in agent.run("hello", stream=True):
        if event.event == "RunContent":
            text += event.content
    return text


def test_a_failed_run_is_lost_until_the_loop_checks(serve):
    failure = json.dumps({"error": {"message": "overloaded"}})
    endpoint = serve([f"data: {failure}\n\n"], "text/event-stream")
    model = OpenAIChat(id="m", base_url=endpoint.url, api_key="unused", max_retries=0)
    agent = Agent(model=model, telemetry=False)
    assert answer(agent) == ""
    with pytest.raises(RuntimeError, match="overloaded"):
        repaired(answer, "ITL201")(agent)

import json

import pytest
from consumers import codes, repaired
from openai import APIError, OpenAI

RESPONSE = {"id": "r", "output": [], "status": "in_progress"}
CREATED = {"type": "response.created", "response": RESPONSE}
FAILED = {
    "type": "response.failed",
    "response": {**RESPONSE, "status": "failed", "error": {"message": "overloaded"}},
}
ERROR = {"type": "error", "code": "server_error", "message": "overloaded"}
DELTA = {"type": "response.output_text.delta", "delta": "Soup"}


@pytest.fixture
def client_hearing(serve):
    def connect(*events):
        endpoint = serve([f"data: {json.dumps(e)}\n\n" for e in events], "text/event-stream")
        return OpenAI(base_url=endpoint.url, api_key="unused", max_retries=0)

    return connect


def answer(client: OpenAI):
    text = ""
    for event in client.responses.create(model="m", input="Dinner?", stream=True):
        if event.type == "response.output_text.delta":
            text += event.delta
    return text


def answer_from_helper(client: OpenAI):
    text = ""
    with client.responses.stream(model="m", input="Dinner?") as stream:
        for event in stream:
            if event.type == "response.output_text.delta":
                text += event.delta
    return text


def final_answer(client: OpenAI):
    with client.responses.stream(model="m", input="Dinner?") as stream:
        for _ in stream:
            pass
        return stream.get_final_response().output_text


def chat(client: OpenAI):
    for _ in client.chat.completions.create(model="m", messages=[], stream=True):
        pass


@pytest.mark.parametrize("failure", [FAILED, ERROR])
@pytest.mark.parametrize("consumer", [answer, answer_from_helper])
def test_a_failure_is_lost_until_the_loop_checks(client_hearing, consumer, failure):
    client = client_hearing(CREATED, failure)
    assert consumer(client) == ""
    with pytest.raises(RuntimeError, match="overloaded"):
        repaired(consumer, "ITL201")(client)


def test_the_check_lets_an_answer_through(client_hearing):
    assert repaired(answer, "ITL201")(client_hearing(CREATED, DELTA)) == "Soup"


def test_asking_for_the_final_response_raises(client_hearing):
    with pytest.raises(RuntimeError, match=r"response\.completed"):
        final_answer(client_hearing(CREATED, FAILED))
    assert codes(final_answer) == []


def test_chat_completions_raise(client_hearing):
    with pytest.raises(APIError, match="overloaded"):
        chat(client_hearing({"error": {"message": "overloaded"}}))
    assert codes(chat) == []

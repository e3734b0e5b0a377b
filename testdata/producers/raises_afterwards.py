"""The producer yields the failure, remembers it, and raises after its loop."""

from openai import OpenAI


def events():
    failure = None
    for event in OpenAI().responses.create(model="m", input="x", stream=True):
        if event.type in {"response.failed", "error"}:
            failure = RuntimeError(event)
        yield event
    if failure is not None:
        raise failure


def run():
    for _ in events():
        pass

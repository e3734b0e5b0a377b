"""Instances of a library's classes, as items and as clients."""

from typing import Protocol

import httpx
import openai
from acp.schema import Error, TextChunk, ToolProgress

CLIENT = httpx.Client(timeout=httpx.Timeout(5))


def pages(urls):
    for url in urls:
        yield CLIENT.get(url)
    yield None


def a_timeout_is_a_setting(urls):
    for page in pages(urls):
        print(page.text)


def turn(agent):
    for step in agent.steps():
        if step.is_tool:
            yield ToolProgress(status="failed" if step.has_failed else "completed")
        elif step.is_text:
            yield TextChunk(text=step.text)
        else:
            yield Error.model_validate({"code": -1, "message": "the agent has gone"})
            return


def only_the_tools_are_checked(agent):
    for event in turn(agent):  # expect: ITL201
        if isinstance(event, ToolProgress) and event.status == "failed":
            print("a tool failed")


def the_turn_is_checked(agent):
    for event in turn(agent):
        if isinstance(event, Error):
            raise RuntimeError(event.message)


def streaming_is_switched_on_later(client: openai.OpenAI, defaults):
    request = defaults.as_keywords()
    request["stream"] = True
    for event in client.responses.create(**request):  # expect: ITL201
        print(event.sequence_number)


class Assistant(Protocol):
    def receive_response(self): ...


async def a_protocol_stands_for_the_library(assistant: Assistant):
    async for message in assistant.receive_response():  # expect: ITL201
        print(message.result)

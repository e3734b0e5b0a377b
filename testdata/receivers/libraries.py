"""Catalogued names under every kind of import, call shapes, and their lookalikes."""

import asyncio as aio
import functools
from asyncio import gather as gather_all
from typing import TYPE_CHECKING, Any
from unittest.mock import MagicMock
import google.adk.runners
import openai
from claude_agent_sdk import ClaudeSDKClient
from google.adk import runners as adk_runners
from google.adk.agents import BaseAgent

if TYPE_CHECKING:
    from google.adk.runners import Runner
try:
    from elasticsearch.helpers import parallel_bulk
except ImportError:
    parallel_bulk = None


async def module_alias(jobs):
    return [reply.status for reply in await aio.gather(*jobs, return_exceptions=True)]  # expect: ITL204


async def name_alias(jobs):
    return [reply.status for reply in await gather_all(*jobs, return_exceptions=True)]  # expect: ITL204


def dotted_import(agent, request):
    return [event.content for event in google.adk.runners.InMemoryRunner(agent).run(**request)]  # expect: ITL201


def submodule_alias(agent, request):
    return [event.content for event in adk_runners.InMemoryRunner(agent).run(**request)]  # expect: ITL201


def type_checking_import(runner: "Runner", request):
    return [event.content for event in runner.run(**request)]  # expect: ITL201


def function_level_import(agent, request):
    from google.adk import Runner as AdkRunner

    return [event.content for event in AdkRunner(agent=agent).run(**request)]  # expect: ITL201


def optional_import(cluster, actions):
    parallel_bulk(cluster, actions)  # expect: ITL302


async def async_with():
    async with ClaudeSDKClient() as client:
        async for message in client.receive_response():  # expect: ITL201
            print(getattr(message, "content", ""))


async def call_shape(runner: Any, message):
    return [event.content async for event in runner.run_async(user_id="u", session_id="s", new_message=message)]  # expect: ITL201


async def call_shape_through_a_dict(runner, message):
    params = {"user_id": "u", "session_id": "s", "new_message": message}
    return [event.content async for event in runner.run_async(**params)]  # expect: ITL201


async def shape_is_incomplete(runner):
    return [event.content async for event in runner.run_async(user_id="u")]


def flag_in_a_dict(client: openai.OpenAI):
    params = {"model": "m", "input": "hi", "stream": True}
    return [event.delta for event in client.responses.create(**params) if event.type == "response.output_text.delta"]  # expect: ITL201


def flag_switched_off_in_the_dict(client: openai.OpenAI):
    params = {"model": "m", "input": "hi", "stream": True}
    params["stream"] = False
    client.responses.create(**params)


def flag_is_unknown(client: openai.OpenAI, params):
    client.responses.create(**params)


class Pipeline(BaseAgent):
    writer: BaseAgent

    async def _run_async_impl(self, ctx):
        async for event in self.writer.run_async(ctx):  # expect: ITL201
            print(event.content)
        async for event in self.writer.run_async(ctx):
            yield event


class Traced(adk_runners.Runner):
    def through_self(self, request):
        return [event.content for event in self.run(**request)]  # expect: ITL201


class Raising(adk_runners.Runner):
    async def run_async(self, **request):
        async for event in super().run_async(**request):
            if event.error_code:
                raise RuntimeError(event.error_code)
            yield event


async def override_raises(runner: Raising, message):
    return [event.content async for event in runner.run_async(user_id="u", session_id="s", new_message=message)]


class TextRunner:
    async def run_async(self, user_id, session_id, new_message):
        yield new_message.upper()


async def own_class_beats_the_shape(message):
    return [text.strip() async for text in TextRunner().run_async(user_id="u", session_id="s", new_message=message)]


async def test_double(message):
    runner = MagicMock()
    runner.run_async(user_id="u", session_id="s", new_message=message)
    runner.run_async.assert_called_once()


def parameter_shadows_the_import(parallel_bulk, cluster, actions):
    parallel_bulk(cluster, actions)


def local_function_shadows_the_import(cluster, actions):
    def parallel_bulk(cluster, actions):
        cluster.send(actions)

    parallel_bulk(cluster, actions)

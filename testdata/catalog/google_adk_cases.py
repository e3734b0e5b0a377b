from google.adk.agents.remote_a2a_agent import RemoteA2aAgent as Remote
from collections.abc import AsyncIterator

from google.adk import Agent, Runner, Workflow
from google.adk.agents import BaseAgent, SequentialAgent
from google.adk.events import Event
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from google.adk.tools import google_search
from google.adk.utils.context_utils import Aclosing


async def flagged_adk_runner(runner: Runner, untyped, ask):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=ask):  # expect: ITL201
        print(event.author)
    async with Aclosing(untyped.run_async(user_id="u", session_id="s", new_message=ask)) as events:
        async for event in events:  # expect: ITL201
            print(event.author)


def quiet_adk_runner(ask):
    runner = InMemoryRunner(agent=Agent(name="searcher", tools=[google_search]))
    for event in runner.run(user_id="u", session_id="s", new_message=ask):
        if event.error_code:
            raise RuntimeError(event.error_code)


async def flagged_adk_run_debug(runner: Runner):
    for event in await runner.run_debug("hello"):  # expect: ITL201
        print(event.author)
    await runner.run_debug("goodbye")  # expect: ITL303


async def quiet_adk_run_debug(runner: Runner):
    events = await runner.run_debug("hello")
    assert not any(event.error_code for event in events)


async def flagged_adk_live(runner, queue):
    async for event in runner.run_live(live_request_queue=queue):  # expect: ITL201
        print(event.turn_complete)


async def quiet_adk_live(lookup, queue):
    runner = Runner(agent=Agent(name="voice", tools=[lookup]))
    async for event in runner.run_live(live_request_queue=queue):
        if event.error_message:
            raise RuntimeError(event.error_message)


async def flagged_adk_agent(steps: SequentialAgent, graph: Workflow, events: AsyncIterator[Event], ctx):
    async for event in steps.run_async(ctx):  # expect: ITL201
        print(event.author)
    async for event in graph.run(ctx=ctx, node_input=None):  # expect: ITL201
        print(event.author)
    async for event in events:  # expect: ITL201
        print(event.author)


async def quiet_adk_agent(agent: BaseAgent, ctx):
    async for event in agent.run_async(ctx):
        yield event


async def flagged_adk_model(request):
    async for reply in LiteLlm(model="m").generate_content_async(request):  # expect: ITL201
        print(reply.content)


async def quiet_adk_model(model: LiteLlm, request):
    async with model.connect(request) as connection:
        async for reply in connection.receive():
            if reply.error_code:
                raise RuntimeError(reply.error_code)


async def history_is_not_a_stream(runner: Runner):
    session = await runner.session_service.get_session(app_name="a", user_id="u", session_id="s")
    for event in session.events:
        print(event.author)


async def flagged_adk_remote_agent(agent: Remote, context):
    async for event in agent.run_async(context):  # expect: ITL201
        if event.content:
            print(event.content)


async def quiet_adk_remote_agent(agent: Remote, context):
    async for event in agent.run_async(context):
        if event.error_message:
            raise RuntimeError(event.error_message)

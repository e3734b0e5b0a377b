"""ITL202: a limit or callback that is assigned later counts, for its own object only."""

from google.adk.agents import LlmAgent, RunConfig
from google.adk.runners import InMemoryRunner

from kitchen import count_failures, search

shared = InMemoryRunner(agent=LlmAgent(name="librarian", tools=[search]))


def check(event):
    if event.error_code:
        raise RuntimeError(event.error_code)


async def limit_assigned_afterwards(message):
    config = RunConfig()
    config.max_llm_calls = 10
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=config):
        check(event)


async def callback_assigned_afterwards(message):
    agent = LlmAgent(name="a", tools=[search])
    agent.after_tool_callback = count_failures
    async for event in InMemoryRunner(agent=agent).run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def neither_applies_here(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)

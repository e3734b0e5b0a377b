"""ITL202: a run of an agent with tools, where nothing watches or bounds the tools' failures."""

import os
from google.adk.agents import Agent, LlmAgent, LoopAgent, RunConfig, SequentialAgent
from google.adk.apps import App
from google.adk.runners import InMemoryRunner, Runner
from google.adk.tools import FunctionTool, google_search


def search(query: str) -> dict:
    return {"hits": [query]}


def count_failures(tool, args, tool_context, tool_response):
    if "error" in tool_response:
        raise RuntimeError(tool_response["error"])


def check(event):
    if event.error_code:
        raise RuntimeError(event.error_code)


TOOLS = [FunctionTool(search)]
LIMITED = RunConfig(max_llm_calls=10)
MAX_CALLS = 25
librarian = LlmAgent(name="librarian", model="m", tools=[search])
shared = InMemoryRunner(agent=librarian)


async def module_level_runner(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


def sync_run(message):
    for event in shared.run(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


async def both_channels_are_ignored(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL201, ITL202
        print(event.author)


async def tools_in_a_constant(message, sessions):
    runner = Runner(agent=Agent(name="a", tools=TOOLS), app_name="a", session_service=sessions)
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


async def tools_of_a_sub_agent(message):
    runner = InMemoryRunner(agent=SequentialAgent(name="steps", sub_agents=[librarian]))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


async def max_iterations_is_no_bound(message):
    runner = InMemoryRunner(agent=LoopAgent(name="again", sub_agents=[librarian], max_iterations=3))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


async def agent_inside_an_app(message):
    runner = InMemoryRunner(app=App(name="library", root_agent=librarian))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


def make_agent():
    return LlmAgent(name="made", tools=[search])


async def agent_from_a_factory(message):
    async for event in InMemoryRunner(agent=make_agent()).run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


async def zero_switches_the_limit_off(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=RunConfig(max_llm_calls=0)):  # expect: ITL202
        check(event)


async def negative_switches_the_limit_off(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=RunConfig(max_llm_calls=-1)):  # expect: ITL202
        check(event)


async def config_without_a_limit(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=RunConfig(response_modalities=["TEXT"])):  # expect: ITL202
        check(event)


async def calls_are_not_responses(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)
        for call in event.get_function_calls():
            print(call.name)


async def error_callback_misses_failure_dicts(message, on_error):
    runner = InMemoryRunner(agent=LlmAgent(name="a", tools=[search], on_tool_error_callback=on_error))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
        check(event)


class Service:
    def __init__(self):
        self.agent = LlmAgent(name="a", tools=[search])
        self.runner = InMemoryRunner(agent=self.agent)

    async def ask(self, message):
        async for event in self.runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL202
            check(event)


async def limit_in_a_constant(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=LIMITED):
        check(event)


async def limit_is_a_named_number(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=RunConfig(max_llm_calls=MAX_CALLS)):
        check(event)


async def limit_from_the_environment(message):
    config = RunConfig(max_llm_calls=int(os.environ["CALLS"]))
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=config):
        check(event)


async def config_from_the_caller(message, config):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=config):
        check(event)


async def config_from_settings(message, settings):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, run_config=RunConfig(**settings)):
        check(event)


async def options_from_the_caller(message, **options):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message, **options):
        check(event)


async def limit_in_a_params_dict(message):
    params = {"user_id": "u", "session_id": "s", "new_message": message, "run_config": LIMITED}
    async for event in shared.run_async(**params):
        check(event)


async def responses_read_through_parts(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):
        check(event)
        for part in event.content.parts if event.content else []:
            if part.function_response and "error" in part.function_response.response:
                return


def tool_failed(event):
    return any("error" in reply.response for reply in event.get_function_responses())


async def responses_read_in_a_helper(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):
        check(event)
        if tool_failed(event):
            break


async def responses_read_after_the_error_is_excluded(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):
        if event.error_code:
            raise RuntimeError(event.error_code)
        elif event.content and event.content.parts:
            first = event.content.parts[0]
            if getattr(first, "function_response", None):
                print(first.function_response.response)


async def events_are_passed_on(message):
    async for event in shared.run_async(user_id="u", session_id="s", new_message=message):
        yield event


async def watched_by_a_callback(message):
    runner = InMemoryRunner(agent=LlmAgent(name="a", tools=[search], after_tool_callback=count_failures))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def watched_by_a_plugin(message, plugin):
    async for event in InMemoryRunner(agent=librarian, plugins=[plugin]).run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def plugin_on_the_app(message, plugin):
    runner = InMemoryRunner(app=App(name="library", root_agent=librarian, plugins=[plugin]))
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def no_tools(message):
    async for event in InMemoryRunner(agent=LlmAgent(name="a", tools=[])).run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def hosted_tools_only(message):
    async for event in InMemoryRunner(agent=LlmAgent(name="a", tools=[google_search])).run_async(user_id="u", session_id="s", new_message=message):
        check(event)


async def unknown_agent(message, agent):
    async for event in InMemoryRunner(agent=agent).run_async(user_id="u", session_id="s", new_message=message):
        check(event)

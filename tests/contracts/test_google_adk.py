import asyncio

import pytest
from consumers import codes, repaired
from google.adk.agents import LlmAgent
from google.adk.agents.invocation_context import LlmCallsLimitExceededError
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools.agent_tool import AgentTool
from google.adk.workflow import FunctionNode, RetryConfig, Workflow
from google.genai import types
from scripted_model import ScriptedModel, calls, is_blocked, says

QUESTION = types.UserContent("What is for dinner?")


def runner_of(model, tools=()):
    agent = LlmAgent(name="chef", model=model, tools=list(tools))
    sessions = InMemorySessionService()
    return Runner(
        app_name="kitchen", agent=agent, session_service=sessions, auto_create_session=True
    )


async def new_sessions():
    sessions = InMemorySessionService()
    await sessions.create_session(app_name="kitchen", user_id="u", session_id="s")
    return sessions


def events_of(runner):
    return list(runner.run(user_id="u", session_id="s", new_message=QUESTION))


def find_recipe(dish: str) -> dict:
    """Looks up a recipe."""
    return {"recipe": dish}


async def answer(runner: Runner):
    text = ""
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        if event.content:
            text += event.content.parts[0].text
    return text


async def answer_checked_too_late(runner: Runner):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        if not event.content:
            continue
        if event.error_code:
            raise RuntimeError(event.error_code)


async def authors_in_debug_run(runner: Runner):
    authors = []
    for event in await runner.run_debug("What is for dinner?"):
        authors.append(event.author)
    return authors


async def cook(model):
    chef = LlmAgent(name="chef", model=model, tools=[find_recipe])
    runner = Runner(app_name="kitchen", agent=chef, session_service=await new_sessions())
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        if event.error_code:
            return event.error_code
    return None


async def cook_and_watch(model):
    chef = LlmAgent(name="chef", model=model, tools=[find_recipe])
    runner = Runner(app_name="kitchen", agent=chef, session_service=await new_sessions())
    failures = 0
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        failures += sum("error" in reply.response for reply in event.get_function_responses())
        if event.error_code or failures == 3:
            break
    return failures


def test_a_blocked_reply_is_a_final_event_without_content():
    (event,) = events_of(runner_of(ScriptedModel(script=[is_blocked()])))
    assert event.error_code == event.finish_reason == "SAFETY"
    assert (event.content, event.partial, event.is_final_response()) == (None, None, True)
    assert event.get_function_calls() == event.get_function_responses() == []


@pytest.mark.parametrize(
    ("consumer", "code", "outcome"),
    [
        (answer, "ITL201", ""),
        (answer_checked_too_late, "ITL203", None),
        (authors_in_debug_run, "ITL201", ["chef"]),
    ],
)
def test_a_blocked_reply_is_lost_until_the_loop_checks(consumer, code, outcome):
    model = ScriptedModel(script=[is_blocked()])
    assert asyncio.run(consumer(runner_of(model))) == outcome
    with pytest.raises(RuntimeError, match="SAFETY"):
        asyncio.run(repaired(consumer, code)(runner_of(model)))


def test_the_check_lets_an_answer_through():
    runner = runner_of(ScriptedModel(script=[says("Soup")]))
    assert asyncio.run(repaired(answer, "ITL201")(runner)) == "Soup"


def test_run_debug_does_not_print_the_error(capsys):
    asyncio.run(authors_in_debug_run(runner_of(ScriptedModel(script=[is_blocked()]))))
    assert "SAFETY" not in capsys.readouterr().out


def test_a_failing_tool_is_retried_500_times_with_no_error_code():
    model = ScriptedModel(script=[calls("find_recipe")])
    assert asyncio.run(cook(model)) == LlmCallsLimitExceededError.__name__
    assert model.calls == 500
    assert codes(cook) == ["ITL202"]


def test_the_suggested_limit_ends_the_retries():
    model = ScriptedModel(script=[calls("find_recipe")])
    assert asyncio.run(repaired(cook, "ITL202")(model)) == LlmCallsLimitExceededError.__name__
    assert model.calls == 20


def test_counting_tool_failures_ends_the_retries():
    model = ScriptedModel(script=[calls("find_recipe")])
    assert asyncio.run(cook_and_watch(model)) == model.calls == 3
    assert codes(cook_and_watch) == []


def test_agent_tool_turns_a_blocked_sub_agent_into_an_empty_result():
    taster = LlmAgent(name="taster", model=ScriptedModel(script=[is_blocked()]))
    model = ScriptedModel(script=[calls("taster", request="Is it good?"), says("Delicious")])
    events = events_of(runner_of(model, [AgentTool(taster)]))
    replies = [reply.response for event in events for reply in event.get_function_responses()]
    assert replies == [{"result": ""}]
    assert not any(event.error_code for event in events)


async def delegate(runner: Runner):
    """A tool's own loop over a sub-agent, written as `AgentTool` writes it."""
    last = None
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        last = event.content or last
    return last.parts[0].text if last else ""


def test_a_checked_loop_tells_the_parent_that_its_sub_agent_was_blocked():
    def run_parent(ask):
        async def taster() -> str:
            """Tastes the dish."""
            return await ask(runner_of(ScriptedModel(script=[is_blocked()])))

        model = ScriptedModel(script=[calls("taster"), says("Delicious")])
        return events_of(runner_of(model, [taster]))

    assert run_parent(delegate)[-1].content.parts[0].text == "Delicious"
    with pytest.raises(RuntimeError, match="SAFETY"):
        run_parent(repaired(delegate, "ITL201"))


def workflow_that_fails(times):
    attempts = []

    def fetch():
        attempts.append(None)
        if len(attempts) <= times:
            raise OSError("connection lost")
        return "soup"

    node = FunctionNode(func=fetch, retry_config=RetryConfig(max_attempts=2, initial_delay=0.01))
    workflow = Workflow(name="kitchen", edges=[("START", node)])
    sessions = InMemorySessionService()
    return Runner(
        app_name="kitchen", node=workflow, session_service=sessions, auto_create_session=True
    )


async def outputs(runner: Runner):
    found = []
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        found.append(event.output)
    return found


def test_the_check_lets_a_retry_finish():
    found = asyncio.run(repaired(outputs, "ITL201")(workflow_that_fails(times=1)))
    assert found == [None, "soup"]


async def first_output(runner: Runner):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=QUESTION):
        if event.is_final_response():
            return event.output
    return None


def test_the_fix_keeps_a_failed_attempt_from_ending_the_loop():
    assert asyncio.run(first_output(workflow_that_fails(times=1))) is None
    assert asyncio.run(repaired(first_output, "ITL201")(workflow_that_fails(times=1))) == "soup"

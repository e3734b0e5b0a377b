"""ITL2xx: streams of events, exceptions and futures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.contracts.shapes import Item
from iterlint.rules import wording
from iterlint.rules.rule import LimitRun, MoveCheck, Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import Verdict

_ASK = """\
from google.adk.runners import Runner


async def ask(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
"""
_ASK_CHECKED = f"""{_ASK}\
        if event.error_code:
            raise RuntimeError(event.error_message or event.error_code)
        if event.content:
            print(event.content.parts[0].text)
"""

EVENT_ERROR_UNCHECKED = Rule(
    "ITL201",
    "event-error-unchecked",
    True,
    "An event's error field, key, tag or class is never inspected.",
    """\
The producer reports a failure as one more event and raises nothing. A loop that only picks out the
events it wants ends normally, and the caller takes an empty or partial result for a success.

Read the error field, or test for the error's tag or class. Reading a tag counts only if the test
singles the error out, or if the default branch raises or passes the event on. Yielding, returning,
storing, printing or logging the whole event hands the duty to someone else, unless the log call is
at debug level.

An event may also be a JSON frame that the code decodes from an HTTP response, or a batch reply that
lists its failures.""",
    bad=f"""{_ASK}\
        if event.content:
            print(event.content.parts[0].text)
""",
    good=_ASK_CHECKED,
)

_CHEF = """\
from google.adk.agents import LlmAgent, RunConfig
from google.adk.runners import InMemoryRunner


def search_recipes(query: str) -> dict:
    return {"recipes": [query]}


runner = InMemoryRunner(agent=LlmAgent(name="chef", model="m", tools=[search_recipes]))


async def ask(message):
    async for event in runner.run_async(
        user_id="u",
        session_id="s",
        new_message=message,
"""
_CHEF_LOOP = """\
    ):
        if event.error_code:
            raise RuntimeError(event.error_code)
"""

TOOL_ERROR_UNBOUNDED = Rule(
    "ITL202",
    "tool-error-unbounded",
    True,
    "An agent with tools is run with nothing to notice or bound a tool that keeps failing.",
    """\
In Google ADK a tool's failure is an ordinary event: a function response that holds
`{"error": ...}`. The event's `error_code` stays unset, so checking it sees nothing. The model reads
the error and tries again, by default up to 500 times, while the caller waits and pays.

Set a positive `max_llm_calls`, or read `event.get_function_responses()` in the loop, or watch the
responses with an `after_tool_callback` or a plugin. The rule applies only where the runner and its
agent are built in code that iterlint can follow.""",
    bad=_CHEF + _CHEF_LOOP,
    good=f"{_CHEF}        run_config=RunConfig(max_llm_calls=20),\n{_CHEF_LOOP}",
)

CHECK_UNREACHABLE = Rule(
    "ITL203",
    "check-unreachable",
    True,
    "The check exists, but a guard that error items fail comes first.",
    """\
An error item usually lacks what good items have. A guard such as `if not event.content: continue`
therefore throws it out before the check below can see it.

Move the check above the guard.""",
    bad=f"""{_ASK}\
        if not event.content:
            continue
        if event.error_code:
            raise RuntimeError(event.error_message or event.error_code)
        print(event.content.parts[0].text)
""",
    good=_ASK_CHECKED,
)

_GATHER = """\
import asyncio


async def fetch_all(jobs):
    results = await asyncio.gather(*jobs, return_exceptions=True)
"""
_GATHER_CHECKED = f"""{_GATHER}\
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
"""

EXCEPTION_ITEM_UNCHECKED = Rule(
    "ITL204",
    "exception-item-unchecked",
    True,
    "Items may be exceptions, or futures that hold one, and are never tested or asked.",
    """\
An exception that is delivered as an item is not raised, and a future keeps its exception until
someone calls `result()` or `exception()`. Keeping only the successes is no test: the failures
vanish without a trace. So does the exception of a job whose future is kept and never asked.

Test each item with `isinstance`, or ask each future for its result.""",
    bad=f"""{_GATHER}\
    return [result for result in results if isinstance(result, dict)]
""",
    good=_GATHER_CHECKED,
)

PARTIAL_CHECK = Rule(
    "ITL205",
    "partial-check",
    False,
    "The error is tested in only some of its forms, or only under an unrelated condition.",
    """\
A producer may report errors in several forms: `CancelledError` is not an `Exception`, a
`response.failed` event is not an `error` event, and an SNMP reply has two error slots. A loop that
tests one form shows that it means to handle errors, and treats the others as results. Passing the
item on does not excuse that. A check under a condition such as `if verbose:` is partial too.

Test every form, on every path.""",
    bad=_GATHER_CHECKED.replace("BaseException", "Exception"),
    good=_GATHER_CHECKED,
)


CAUSE_LOST = Rule(
    "ITL206",
    "cause-lost",
    False,
    "The function raises because of the failure, and never reads what it was.",
    """\
The function notices that something is missing: a final event, a value, or one of the results. It
raises an error of its own, and the one that says what went wrong is thrown away.

Read the error, and raise that or include it. The failure is not silent, so the rule is off by
default.""",
    bad=f"""{_ASK}\
        if event.is_final_response() and event.content:
            return event.content
    raise RuntimeError("the agent gave no answer")
""",
    good=_ASK_CHECKED,
)


def lost_event(verdict: Verdict) -> Report:
    """ITL201 and ITL204."""
    reader = wording.reader(verdict)
    if verdict.stream.contract.runs in ("futures", "job"):
        return wording.report(EXCEPTION_ITEM_UNCHECKED, verdict, f"which {reader} never asks for")
    rule = (
        EXCEPTION_ITEM_UNCHECKED if _holds_exception(verdict.form.shape) else EVENT_ERROR_UNCHECKED
    )
    if verdict.unreached_check:
        report = wording.report(rule, verdict, f"on which {reader} crashes before the check")
        return report._replace(remedy=MoveCheck(verdict))
    verb = "tests for" if rule is EXCEPTION_ITEM_UNCHECKED else wording.verb(verdict)
    return wording.report(rule, verdict, f"which {reader} never {verb}")


def check_unreachable(verdict: Verdict) -> Report | None:
    if not verdict.unreached_check or verdict.crash:
        return None
    report = wording.report(CHECK_UNREACHABLE, verdict, "but a guard keeps them from the check")
    return report._replace(remedy=MoveCheck(verdict))


def tool_error_unbounded(verdict: Verdict) -> Report | None:
    tools = verdict.stream.contract.tool_errors
    if not tools or not verdict.are_tools_unwatched:
        return None
    message = (
        f"`{verdict.stream.name}` runs an agent with tools, "
        "and nothing notices or stops a tool that keeps failing"
    )
    return Report(TOOL_ERROR_UNBOUNDED, verdict.site, message, tools.note, LimitRun(verdict))


def partial_check(verdict: Verdict) -> Report | None:
    reader = wording.reader(verdict)
    if form := verdict.untested_form:
        ending = f"which {reader} does not test, though it tests for other failures"
        return wording.report(PARTIAL_CHECK, verdict, ending, form)
    if verdict.is_checked_conditionally:
        ending = f"which {reader} tests only under a condition that is not about the item"
        return wording.report(PARTIAL_CHECK, verdict, ending)
    return None


def cause_lost(verdict: Verdict) -> Report | None:
    if not verdict.is_cause_lost:
        return None
    ending = f"and {wording.reader(verdict)} raises for one without reading what it was"
    return wording.report(CAUSE_LOST, verdict, ending)


def _holds_exception(shape: object) -> bool:
    if not isinstance(shape, Item):
        return False
    return shape.kind == "exception" or (
        shape.kind == "tuple" and any(_holds_exception(part) for _, part in shape.fields)
    )

"""ITL4xx: what a producer does after it has yielded an error."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from iterlint.rules import wording
from iterlint.rules.rule import Report, Rule

if TYPE_CHECKING:
    from iterlint.flow.consumer.fates import Fate
    from iterlint.flow.scopes import ScopeFacts

_ROWS = """\
def rows(source):
    while source.more():
        try:
            row = source.read()
        except OSError as exc:
            yield None, exc
"""
_YIELD_ROW = "        yield row, None\n"
_STOPPING = f"{_ROWS}            return\n{_YIELD_ROW}"

YIELD_FALLS_THROUGH = Rule(
    "ITL401",
    "yield-falls-through",
    True,
    "After yielding an error, a producer goes on to use what the failed step never set.",
    """\
Unlike `raise` and `return`, `yield` comes back. The code after the handler then uses a name that
the failed step did not assign: it raises `UnboundLocalError`, or repeats the last round's value.

Follow the `yield` with `continue` or `return`.""",
    bad=_ROWS + _YIELD_ROW,
    good=_STOPPING,
)

MIXED_CONTINUATION = Rule(
    "ITL402",
    "mixed-continuation",
    False,
    "A producer stops after some errors and continues after others.",
    """\
A consumer that logs an error and carries on cannot tell whether it has lost one item or all the
rest.

Pick one policy, or raise the errors that end the stream. Some producers mix on purpose and document
it, so the rule is off by default.""",
    bad=f"""{_ROWS}\
            return
        except ValueError as exc:
            yield None, exc
            continue
{_YIELD_ROW}""",
    good=f"""{_ROWS}\
            continue
        except ValueError as exc:
            yield None, exc
            continue
{_YIELD_ROW}""",
)

_SPIN = f"""{_ROWS.replace("source.more()", "True")}\
            continue
{_YIELD_ROW}

def show(source):
    for row, err in rows(source):
        if err:
"""

ENDLESS_ERROR_STREAM = Rule(
    "ITL403",
    "endless-error-stream",
    False,
    "A producer retries without bound after an error, and its consumer never leaves on one.",
    """\
If the failure is permanent, the producer yields errors for ever and the consumer reads them for
ever.

Leave the loop on an error, or after a number of them. A daemon may mean to retry for ever, so the
rule is off by default.""",
    bad=f"{_SPIN}            print(err)\n",
    good=f"{_SPIN}            raise err\n",
)


def yield_falls_through(facts: ScopeFacts) -> Iterator[Report]:
    advice = "follow the `yield` with `return`, or in a loop with `continue`"
    for statement, name in facts.falls_through():
        message = (
            f"after this `yield`, `{facts.scope.name}` goes on to use `{name}`, "
            "which the failed step never set"
        )
        note = f"`{name}` is then unbound, or in a loop still holds its previous value"
        yield Report(YIELD_FALLS_THROUGH, statement, message, note, advice)
    for fate in facts.fates():
        consumer = fate.consumer
        if consumer.yielded_at and consumer.fell_through and not consumer.via:
            message = (
                f"after this `yield`, `{facts.scope.name}` goes on to use a value "
                f"that is `None` when `{fate.stream.name}` reports a failure"
            )
            yield Report(YIELD_FALLS_THROUGH, consumer.yielded_at, message, "", advice)


def mixed_continuation(facts: ScopeFacts) -> Iterator[Report]:
    rows = {f.after_error: f.emitter.location.row for f in facts.own.forms[::-1] if f.emitter}
    if "stops" in rows and "continues" in rows:
        yield Report(
            MIXED_CONTINUATION,
            facts.scope,
            f"`{facts.scope.name}` stops after some errors and continues after others",
            f"it stops after the `yield` on line {rows['stops']}, "
            f"and continues after the one on line {rows['continues']}",
            "pick one policy, or raise the errors that end the stream",
        )


def endless_error_stream(fate: Fate) -> Report | None:
    if not fate.is_endless:
        return None
    message = (
        f"`{fate.stream.name}` retries without bound after an error, "
        "and this loop never leaves on one"
    )
    advice = "leave the loop on an error, or after a number of them"
    return Report(
        ENDLESS_ERROR_STREAM, fate.site, message, wording.note(fate), advice, fate.form.emitter
    )

"""ITL4xx: what a producer does after it has yielded an error."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from iterlint.rules import wording
from iterlint.rules.rule import LeaveAfter, Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import ScopeFacts, Verdict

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
    start = f"after this `yield`, `{facts.scope.name}` goes on to use"
    for at, name in facts.unset.items():
        message = f"{start} `{name}`, which the failed step never set"
        note = f"`{name}` is then unbound, or in a loop still holds its previous value"
        yield Report(YIELD_FALLS_THROUGH, at, message, note, LeaveAfter(at))
    for at, stream in facts.fell_through.items():
        message = f"{start} a value that is `None` when `{stream.name}` reports a failure"
        yield Report(YIELD_FALLS_THROUGH, at, message, "", LeaveAfter(at))


def mixed_continuation(facts: ScopeFacts) -> Iterator[Report]:
    emitters = {form.after_error: form.emitter for form in reversed(facts.own_forms)}
    stops, continues = emitters.get("stops"), emitters.get("continues")
    if stops and continues and facts.scope.title:
        yield Report(
            MIXED_CONTINUATION,
            facts.scope.title,
            f"`{facts.scope.name}` stops after some errors and continues after others",
            f"it stops after the `yield` on line {stops.span.location.row}, "
            f"and continues after the one on line {continues.span.location.row}",
            "pick one policy, or raise the errors that end the stream",
        )


def endless_error_stream(verdict: Verdict) -> Report | None:
    if not verdict.is_endless:
        return None
    message = (
        f"`{verdict.stream.name}` retries without bound after an error, "
        "and this loop never leaves on one"
    )
    advice = "leave the loop on an error, or after a number of them"
    note, related = wording.note(verdict), verdict.form.emitter
    return Report(ENDLESS_ERROR_STREAM, verdict.site, message, note, advice, related)

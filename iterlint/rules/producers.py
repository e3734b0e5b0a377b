"""ITL4xx: what a producer does after it has yielded an error."""

from __future__ import annotations

from iterlint.rules.rule import Rule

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
    "After yielding an error, a producer runs on into code that uses what the failed step never set.",
    """\
Unlike `raise` and `return`, `yield` comes back. The code after the handler then uses a name that the
failed step did not assign: it raises `UnboundLocalError`, or repeats the value of the previous round.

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
    "A producer retries without bound after an error, and its consumer never leaves the loop on one.",
    """\
If the failure is permanent, the producer yields errors for ever and the consumer reads them for
ever.

Leave the loop on an error, or after a number of them. A daemon may mean to retry for ever, so the
rule is off by default.""",
    bad=f"{_SPIN}            print(err)\n",
    good=f"{_SPIN}            raise err\n",
)

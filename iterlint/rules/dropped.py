"""ITL3xx: streams, results and errors that are thrown away whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.rules import wording
from iterlint.rules.rule import Report, Rule

if TYPE_CHECKING:
    from iterlint.flow.consumer.fates import Fate

_PUBLISH = """\
import docker


def publish(client: docker.DockerClient, image):
"""
_PUSH_LOOP = f"""{_PUBLISH}\
    for line in client.images.push(image, stream=True, decode=True):
"""
_PUSH_CHECKED = f"""{_PUSH_LOOP}\
        if "error" in line:
            raise RuntimeError(line["error"])
"""

STREAM_DRAINED = Rule(
    "ITL301",
    "stream-drained",
    True,
    "Items that can carry errors are thrown away whole.",
    """\
The stream is run for its side effects: the loop variable is unused, or `list(stream)` or
`deque(stream, 0)` is discarded. That is right for a producer that raises. This one reports its
failures as items, so the code goes on as if the work had succeeded.

Look at each item. Draining is taken to be deliberate inside `pytest.raises` or `assertRaises`, and
in a test that is named for a failure. So it is for a producer of your own that is given a listener
(`on_event=`), or whose outcome is read afterwards (`job.error`, `job.get_result()`, an assertion
on a status). A discarded result (ITL303) is excused in the same ways.""",
    bad=f"{_PUSH_LOOP}        pass\n",
    good=_PUSH_CHECKED,
)

_PURGE = """\
from minio import Minio


def purge(store: Minio, doomed):
"""

STREAM_NEVER_ITERATED = Rule(
    "ITL302",
    "stream-never-iterated",
    True,
    "A lazy stream is created and dropped, so the work never runs or its errors never surface.",
    """\
Calling a generator does nothing until it is iterated. Some calls, such as `Executor.map`, do start
the work, but keep its errors until the results are read.

Iterate the result.""",
    bad=f"""{_PURGE}\
    store.remove_objects("bucket", doomed)
""",
    good=f"""{_PURGE}\
    for failure in store.remove_objects("bucket", doomed):
        raise RuntimeError(failure)
""",
)

RESULTS_DISCARDED = Rule(
    "ITL303",
    "results-discarded",
    True,
    "A finished call's result is dropped, and its errors are read nowhere else.",
    """\
The call does its work and returns normally whether or not the work succeeded. The only record of a
failure is in the result.

Keep the result and look at it.""",
    bad=f"{_PUBLISH}    client.images.push(image)\n",
    good=_PUSH_CHECKED,
)

ERROR_SWALLOWED = Rule(
    "ITL304",
    "error-swallowed",
    False,
    "The error is tested and then dropped without a trace.",
    """\
The branch that finds the error holds only `pass`, `continue` or `break`. The rule also reports a
`gather(..., return_exceptions=True)` whose list is discarded, unless the function cancels
something: that is the usual way to wait for cancelled tasks.

Raise, log or count the error. Dropping one is often deliberate, so the rule is off by default.""",
    bad=f"""{_PUSH_LOOP}\
        if "error" in line:
            continue
        print(line["status"])
""",
    good=_PUSH_CHECKED,
)


def stream_drained(fate: Fate) -> Report | None:
    consumer = fate.consumer
    if consumer.touched or not (consumer.drained or consumer.kind == "next"):
        return None
    return wording.report(STREAM_DRAINED, fate, "but its items are thrown away unread")


def is_result_dropped(fate: Fate) -> bool:
    consumer = fate.consumer
    return not consumer.kind or (
        consumer.kind == "value" and not consumer.touched and not consumer.slot_names
    )


def result_dropped(fate: Fate) -> Report | None:
    """ITL302, ITL303 and ITL304, as the contract says."""
    dropped = fate.stream.contract.dropped
    if dropped == STREAM_NEVER_ITERATED.name:
        contract, name = fate.stream.contract, fate.stream.name
        message = f"the result of `{name}` is never iterated, so its work or its errors are lost"
        if contract.id == "inferred" and not contract.note:
            message = f"the result of `{name}` is never iterated, so none of its work is done"
        advice = wording.advice(fate) if contract.errors else "iterate the result"
        return Report(
            STREAM_NEVER_ITERATED, fate.site, message, wording.note(fate), advice, fate.form.emitter
        )
    if dropped == RESULTS_DISCARDED.name:
        return wording.report(RESULTS_DISCARDED, fate, "but the result is discarded")
    if (
        dropped == ERROR_SWALLOWED.name
        and "cancel" not in fate.site.statement.scope.full_code.lower()
    ):
        return wording.report(ERROR_SWALLOWED, fate, "but the result is discarded")
    return None


def error_swallowed(fate: Fate) -> Report | None:
    if not fate.is_swallowed:
        return None
    ending = f"which {wording.reader(fate)} tests and then drops without a trace"
    return wording.report(ERROR_SWALLOWED, fate, ending)._replace(
        help="raise, log or count the error"
    )

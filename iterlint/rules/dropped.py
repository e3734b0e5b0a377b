"""ITL3xx: streams, results and errors that are thrown away whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.rules import wording
from iterlint.rules.rule import AddCheck, Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import Verdict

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

Look at each item. There is no finding if the function afterwards reads something that the producer
sets when it fails, such as `job.error`, or if the producer also gives the error to a callback.""",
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
failure is in the result. That includes the future of a job that the function waits for, and the
list from `gather(..., return_exceptions=True)` if a worker is sure to let an error out.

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
The branch that finds the error holds only `pass`, `continue` or `break`. The rule also reports the
discarded results that ITL303 leaves out because they may be meant: a future that nothing waits for,
a call under `except Exception: pass`, and any other `gather(..., return_exceptions=True)`, unless
the function has cancelled its tasks.

Raise, log or count the error. Dropping one is often deliberate, so the rule is off by default.""",
    bad=f"""{_PUSH_LOOP}\
        if "error" in line:
            continue
        print(line["status"])
""",
    good=_PUSH_CHECKED,
)


ERROR_ONLY_LOGGED = Rule(
    "ITL305",
    "error-only-logged",
    False,
    "The error is only logged or counted, and the function goes on as if all were well.",
    """\
The loop sees the error and writes a log line, but the function then gives the same result as on
success. Its caller cannot tell a complete result from one with holes in it.

Raise, return something else, or hand the errors to the caller. Best-effort work does this on
purpose, so the rule is off by default.""",
    bad=f"""{_PUSH_LOOP}\
        if "error" in line:
            print("push failed:", line["error"])
    return image
""",
    good=_PUSH_CHECKED,
)


def stream_drained(verdict: Verdict) -> Report | None:
    if not verdict.is_drained:
        return None
    return wording.report(STREAM_DRAINED, verdict, "but its items are thrown away unread")


def result_dropped(verdict: Verdict) -> Report | None:
    """ITL302, ITL303 and ITL304, as the contract says."""
    contract, name = verdict.stream.contract, verdict.stream.name
    if contract.dropped != STREAM_NEVER_ITERATED.name:
        rule = RESULTS_DISCARDED if contract.dropped == RESULTS_DISCARDED.name else ERROR_SWALLOWED
        return wording.report(rule, verdict, "but the result is discarded")
    message = f"the result of `{name}` is never iterated, so its work or its errors are lost"
    if contract.id == "inferred" and not contract.note:
        message = f"the result of `{name}` is never iterated, so none of its work is done"
    remedy = AddCheck(verdict, verdict.form)
    note, related = wording.note(verdict), verdict.form.emitter
    return Report(STREAM_NEVER_ITERATED, verdict.site, message, note, remedy, related)


def error_swallowed(verdict: Verdict) -> Report | None:
    if not verdict.is_swallowed:
        return None
    ending = f"which {wording.reader(verdict)} tests and then drops without a trace"
    return wording.report(ERROR_SWALLOWED, verdict, ending)._replace(
        remedy="raise, log or count the error"
    )


def error_only_logged(verdict: Verdict) -> Report | None:
    if not verdict.is_only_noted:
        return None
    ending = f"which {wording.reader(verdict)} only logs or counts before it goes on"
    return wording.report(ERROR_ONLY_LOGGED, verdict, ending)._replace(
        remedy="raise the error, or let the result show that something failed"
    )

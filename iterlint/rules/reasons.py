"""The words of `--why`: what is known of a loop or call, and what decided its verdict."""

from __future__ import annotations

import json
from collections.abc import Iterator

from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import PASSING, SIGHTINGS, Event
from iterlint.analysis.origins import Origin, Step
from iterlint.analysis.verdicts import Outcome, Verdict, first_of
from iterlint.contracts.model import Condition, Contract, Place
from iterlint.finding import Remark
from iterlint.ir import nodes as ir
from iterlint.rules import wording

_EVENTS = {
    Event.READ: "the error is read here",
    Event.SINGLED_OUT: "this test tells the error from the other items",
    Event.SETTLED: "this reads the count or list of the failures",
    Event.RAISED_FOR: "the function raises if the stream fails, because of this",
    Event.GIVEN_BACK: "the item or its error is yielded or returned here, so the caller must look",
    Event.PASSED_ON: "the item or its error is stored, or given to code that is not followed, here",
    Event.LOGGED: "the item or its error is printed or logged here",
    Event.NOT_FOLLOWED: "the item is given to a helper here that lies too deep to be followed",
}
_ORIGINS = {
    Origin.WRITTEN_OUT: "the value is built here, and no stream's item is seen to go into it",
    Origin.PARAMETER: "`{name}` is a parameter that is not annotated as a stream with errors. "
    "If a caller passes one, that is judged where the caller gets it",
    Origin.GENERATOR: "`{name}` can be read, and yields nothing that can be told to be an error",
    Origin.FUNCTION: "`{name}` can be read, and what it returns is not known to hold errors",
    Origin.NO_BODY: "`{name}` has no body, and no annotation of it names an error among its items",
    Origin.TOO_MANY_OVERRIDES: "`{name}` is overridden in too many files for all to be read",
    Origin.ELSEWHERE: "`{name}` can deliver errors as items, but none is seen to get here: its "
    "arguments rule them out, or they are kept or passed through other code on the way",
    Origin.STANDARD: "`{name}` is part of Python, and is not known to deliver errors as items",
    Origin.LIBRARY: "`{name}` is not in the project, and the catalogue has no entry for it. Add "
    "its package to `follow-packages` to have it read, or write a contract",
    Origin.SWITCHED_OFF: "`{name}` can deliver errors as items, but its entry is switched off",
    Origin.NO_PROTOCOL: "`{name}` gives raw data, and no protocol that goes over it is switched on",
    Origin.OTHER_ARGUMENTS: "`{name}` delivers errors as items only if {conditions}",
    Origin.UNKNOWN_RECEIVER: "it is not known which method `{name}` is",
    Origin.UNRESOLVED: "no definition of `{name}` was found",
    Origin.UNREADABLE: "this comes from a file that cannot be analysed: {name}",
}
#: After one of these, there may well be a stream.
_BLIND = (
    *(Origin.PARAMETER, Origin.NO_BODY, Origin.TOO_MANY_OVERRIDES, Origin.ELSEWHERE),
    *(Origin.LIBRARY, Origin.SWITCHED_OFF, Origin.UNKNOWN_RECEIVER, Origin.UNRESOLVED),
    *(Origin.NO_PROTOCOL, Origin.UNREADABLE),
)


def of_verdict(verdict: Verdict) -> Iterator[Remark]:
    contract = verdict.stream.contract
    if not verdict.is_certain and contract.transport:
        yield Remark(
            "stream",
            f"`{verdict.stream.name}` gives raw data, which may be the frames of a protocol",
        )
    elif contract.errors:
        yield Remark("stream", wording.channel(verdict))
        yield _remark("evidence", _evidence(verdict), verdict.form.emitter)
    else:
        yield Remark("stream", f"`{verdict.stream.name}` does nothing until it is iterated")
    yield _remark(verdict.outcome.value, *_decision(verdict))


def of_no_stream(steps: list[Step]) -> Iterator[Remark]:
    for origin, name, place, contract in steps:
        conditions = " and ".join(map(_condition, contract.when)) if contract else ""
        sentence = _ORIGINS[origin].format(name=name, conditions=conditions)
        if contract and not contract.enabled:
            sentence += f'; try `enable-streams = ["{contract.id}"]`'
        yield _remark("origin", sentence, place)
    if not steps or any(step.origin in _BLIND for step in steps):
        yield Remark("not followed", "it is not known whether errors arrive as items here")
    else:
        yield Remark("no stream", "no error arrives as an item here")


def _remark(label: str, sentence: str, place: Place | None) -> Remark:
    return Remark(label, sentence, place.span if place else None)


def _evidence(verdict: Verdict) -> str:
    contract, emitter = verdict.stream.contract, verdict.form.emitter
    if contract.id != "inferred":
        known = _entry(contract) + (f": {contract.note}" if contract.note else "")
        return f"{known}; the error is handed on here" if emitter else known
    is_declared = not isinstance(emitter, ir.Yield) and verdict.form.after_error == "unknown"
    return (
        "this annotation has an error among its items"
        if is_declared
        else "the error is emitted here"
    )


def _entry(contract: Contract) -> str:
    if contract.library and not contract.version and not contract.protocol:
        return f"a contract that `{contract.library}` ships"
    return "a contract in a config" if contract.id == "config" else f"the entry `{contract.id}`"


def _decision(verdict: Verdict) -> tuple[str, Place | None]:
    if verdict.exemption:
        return verdict.exemption.value.because, _place_of_exemption(verdict)
    if verdict.decided_at:
        return (
            "the function reads state that the producer sets when it fails, here",
            verdict.decided_at,
        )
    if verdict.is_dropped:
        if verdict.crash:
            return (
                "nothing looks at the error, and the code crashes on its item here",
                verdict.crash,
            )
        return "no path that the error takes looks at it or passes it on", None
    events = (*SIGHTINGS, Event.RAISED_FOR) if verdict.outcome is Outcome.CHECKED else PASSING
    for forms in (verdict.forms, verdict.all_forms):
        if place := first_of(forms, *events):
            happened = [e for _, trace in forms for e, at in trace.events.items() if at is place]
            is_deep = Event.NOT_FOLLOWED in happened and verdict.outcome is Outcome.PASSED_ON
            event = Event.NOT_FOLLOWED if is_deep else next(e for e in happened if e in events)
            return _EVENTS[event], place
    return "the code iterates it", None


def _place_of_exemption(verdict: Verdict) -> Place | None:
    if verdict.exemption is Exemption.NOT_THE_STREAM:
        return verdict.first(Event.USED_AS_OTHER)
    return verdict.forms[0].failure.excused_at


def _condition(condition: Condition) -> str:
    value = json.dumps(condition.value) if isinstance(condition.value, str) else condition.value
    tests = {"equals": f"is `{value}`", "differs": f"is not `{value}`", "absent": "is left out"}
    return f"`{condition.argument}` {tests.get(condition.test, f'is {condition.test}')}"

"""What became of each stream that a function takes: the facts that the rules ask about."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import (
    HANDLING,
    PASSING,
    SIGHTINGS,
    Consumer,
    Event,
    Failure,
    Result,
    Stream,
    Trace,
)
from iterlint.analysis.frame import Everything
from iterlint.analysis.functions import producer_name
from iterlint.analysis.interpreter import Goal, run
from iterlint.analysis.outputs import summarise
from iterlint.analysis.record import RunRecord
from iterlint.analysis.state import State
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.told import reads_failure_state
from iterlint.analysis.values import Broken, Purpose
from iterlint.contracts.model import ErrorForm
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body

_NO_FORM = ErrorForm(None, "", "")


class Outcome(Enum):
    CHECKED = "checked"
    PASSED_ON = "passed on"
    EXCUSED = "excused"
    DROPPED = "dropped"


class Followed(NamedTuple):
    """One form of a stream's error, and what became of it."""

    failure: Failure
    trace: Trace


@dataclass(slots=True, eq=False)
class Verdict:
    stream: Stream
    #: The call or variable that gives the stream.
    source: ir.Expr
    #: The forms that can be lost, with the one that a message speaks of first.
    forms: list[Followed]
    #: Every form, also those that are exempt or minor.
    all_forms: list[Followed]
    consumer: Consumer
    outcome: Outcome = Outcome.DROPPED
    exemption: Exemption | None = None
    #: Whether a check would see the error if the item got past what comes before it.
    has_unreached_check: bool = False
    are_tools_unwatched: bool = False

    @property
    def form(self) -> ErrorForm:
        return self.forms[0].failure.form or _NO_FORM

    @property
    def site(self) -> ir.Expr:
        """Where a finding goes."""
        return self.consumer.via or self.consumer.site

    @property
    def is_certain(self) -> bool:
        """False if it is not even known that errors arrive as items here."""
        return self.exemption is not Exemption.DEPENDS_ON_A_SETTING

    @property
    def is_dropped(self) -> bool:
        return self.outcome is Outcome.DROPPED

    @property
    def is_dropped_whole(self) -> bool:
        """Whether the call's result is never looked into."""
        consumer = self.consumer
        return consumer.kind == "none" or (consumer.kind == "value" and not consumer.is_item_used)

    @property
    def is_drained(self) -> bool:
        """Whether the items are taken, and none is looked at."""
        consumers = [
            c for _, trace in self.forms for c in trace.consumers.values() if not c.is_relay
        ]
        return not any(consumer.is_item_used for consumer in consumers)

    @property
    def crash(self) -> ir.Expr | None:
        return self.first(Event.CRASHED, Event.CRASHED_ON_VALUE)

    @property
    def early_use(self) -> ir.Expr | None:
        """Where the empty value beside the error is used."""
        return None if self.consumer.via else self.first(Event.CRASHED_ON_VALUE)

    @property
    def untested_form(self) -> ErrorForm | None:
        """A form of the error that is not tested, although another is."""
        untested = [
            f.form for f, trace in self.forms if not f.exemption and not trace.first(*HANDLING)
        ]
        return untested[0] if untested and self.first(*SIGHTINGS) and self._can_lose else None

    @property
    def is_checked_conditionally(self) -> bool:
        return self._can_lose and any(
            Event.LOST in trace.events
            and trace.first(*SIGHTINGS)
            and Event.SEEN_FOR_SURE not in trace.events
            for _, trace in self.forms
        )

    @property
    def is_cause_lost(self) -> bool:
        return (
            self._can_lose
            and bool(self.first(Event.RAISED_FOR))
            and not self.first(*SIGHTINGS, *PASSING)
        )

    @property
    def is_swallowed(self) -> bool:
        """Whether the error is seen, and nothing comes of that."""
        reactions = (Event.ACTED_ON, Event.NOTED, Event.SETTLED, *PASSING)
        return self._can_lose and bool(self.first(*SIGHTINGS)) and not self.first(*reactions)

    @property
    def is_only_noted(self) -> bool:
        """Whether the error is seen, and all that comes of that is a log line or a count."""
        actions = (Event.ACTED_ON, Event.SETTLED, Event.GIVEN_BACK, Event.PASSED_ON, Event.ABORTED)
        is_noted = self.first(*SIGHTINGS) and self.first(Event.NOTED, Event.LOGGED)
        return self._can_lose and bool(is_noted) and not self.first(*actions)

    @property
    def is_endless(self) -> bool:
        """Whether the producer retries for ever, and the loop never leaves on an error."""
        # A wrapper such as `islice` may end the loop.
        site = self.consumer.site
        is_direct = self.consumer.kind == "loop" and (
            site is self.source or isinstance(site, ir.Name)
        )
        return is_direct and any(
            failure.form
            and failure.form.endless
            and not trace.first(Event.LEFT_LOOP, Event.ABORTED, Event.GIVEN_BACK)
            for failure, trace in self.forms
        )

    @property
    def _can_lose(self) -> bool:
        is_known = not self.first(Event.NOT_FOLLOWED)
        return is_known and any(not f.failure.exemption and _can_be_lost(f) for f in self.forms)

    def first(self, *events: Event) -> ir.Expr | None:
        """Where one of these events first happens, to any form."""
        return _first(self.all_forms, *events)


@dataclass(slots=True, eq=False)
class ScopeFacts:
    scope: ir.Scope
    verdicts: list[Verdict]
    #: What it gives when nothing is known of its arguments.
    result: Result
    #: The loops that depend on a file which cannot be analysed.
    broken: dict[ir.Expr, Broken]
    #: For each `yield` of an error, a variable that is used after it and was never set.
    unset: dict[ir.Expr, str]
    #: For each `yield` of a stream's error, that stream, if its empty value is used afterwards.
    fell_through: dict[ir.Expr, Stream] = field(default_factory=dict)

    @property
    def own_forms(self) -> list[ErrorForm]:
        """The errors that this function itself yields."""
        forms = [failure.form for failure in self.result.failures if failure.form]
        return [
            f for f in forms if isinstance(f.emitter, ir.Yield) and f.emitter.scope is self.scope
        ]

    @property
    def producer_name(self) -> str:
        return producer_name(self.scope)


def check_scope(analysis: Summaries, scope: ir.Scope, focus: Everything) -> ScopeFacts:
    context = analysis.context(scope, Purpose.GENERAL)
    record, frame = run(analysis, context, Goal(focus))
    verdicts = [_verdict(analysis, context.body, *group) for group in _by_source(record).items()]
    sources = frozenset(frame.eager)
    if dropped := [v for v in verdicts if v.outcome is Outcome.DROPPED and not v.is_dropped_whole]:
        unguarded, _ = run(analysis, context, Goal(focus, is_unguarded=True, sources=sources))
        behind = _by_source(unguarded)
        for verdict in dropped:
            followed = [f for f in behind.get(verdict.source, []) if not f.failure.is_tool_response]
            verdict.has_unreached_check = any(trace.first(*SIGHTINGS) for _, trace in followed)
        verdicts += [other for verdict in dropped for other in _of_other_loops(verdict)]
    frame.state = State({})
    result = summarise(frame, record).result
    emitters = {output.at for output in record.yields.values() if output.is_error}
    return ScopeFacts(
        scope,
        verdicts,
        result,
        record.broken,
        {at: name for at, name in record.unset.items() if at in emitters},
        {
            at: f.failure.stream
            for at, f in record.fell_through.items()
            if f.failure and f.failure.stream
        },
    )


def _of_other_loops(verdict: Verdict) -> list[Verdict]:
    """A stream that is read by another loop on each branch is dropped by each of them."""
    first = verdict.consumer
    found = {c.site: c for _, trace in verdict.forms for c in trace.consumers.values()}
    return [
        replace(verdict, consumer=other)
        for other in found.values()
        if first.is_first_hand and other.is_first_hand and other.kind == first.kind == "loop"
        if other.site is not first.site and other.site.scope is first.site.scope
    ]


def _first(followed: list[Followed], *events: Event) -> ir.Expr | None:
    return next(filter(None, (trace.first(*events) for _, trace in followed)), None)


def _by_source(record: RunRecord) -> dict[ir.Expr, list[Followed]]:
    groups: dict[ir.Expr, list[Followed]] = {}
    for (source, failure), flight in record.flights.items():
        waiter = failure.stream.waiter if failure.stream else None
        groups.setdefault(waiter or source, []).append(Followed(failure, flight.trace))
    return groups


def _verdict(analysis: Summaries, body: Body, source: ir.Expr, followed: list[Followed]) -> Verdict:
    errors = [f for f in followed if not f.failure.is_tool_response] or followed
    live = [f for f in errors if not f.failure.exemption]
    primary = [f for f in live if not (f.failure.form and f.failure.form.secondary)] or live
    losable = [f for f in primary if _can_be_lost(f)]
    forms = sorted(losable, key=lambda f: not f.failure.form) or primary or errors
    stream = forms[0].failure.stream
    assert stream
    verdict = Verdict(stream, source, forms, errors, _consumer(forms + errors, source))
    is_consumed = not forms[0].failure.form and verdict.consumer.kind != "none"
    if verdict.first(*SIGHTINGS) or _first(primary, Event.RAISED_FOR):
        verdict.outcome = Outcome.CHECKED
    elif _first(primary, *PASSING):
        verdict.outcome = Outcome.PASSED_ON
    elif is_consumed:  # Its items carry no error, so that is all that it needs.
        verdict.outcome = Outcome.CHECKED
    elif exemption := _exemption(analysis, body, verdict, bool(live), bool(losable)):
        verdict.outcome, verdict.exemption = Outcome.EXCUSED, exemption
    elif reads_failure_state(analysis, body, source, [f for f, _ in forms]):
        verdict.outcome = Outcome.CHECKED
    tools = [trace for failure, trace in followed if failure.is_tool_response]
    if tools and verdict.consumer.kind not in ("take", "none"):
        is_watched = any(trace.first(*SIGHTINGS, *PASSING) for trace in tools)
        verdict.are_tools_unwatched = not is_watched and not _expects_exception(
            analysis, body, verdict
        )
    return verdict


def _can_be_lost(followed: Followed) -> bool:
    """An error that is raised next is lost only by a consumer that does not ask for more."""
    form, trace = followed.failure.form, followed.trace
    if not form or form.after_error != "raises" or not trace.consumers:
        return True
    return Event.LEFT_LOOP in trace.events or all(
        c.kind == "take" for c in trace.consumers.values()
    )


def _consumer(followed: list[Followed], source: ir.Expr) -> Consumer:
    """The first code that takes the items for itself."""
    found = [consumer for _, trace in followed for consumer in trace.consumers.values()]
    return min(
        found, key=lambda c: (c.is_relay, c.kind == "collect"), default=Consumer(source, "none")
    )


def _exemption(
    analysis: Summaries, body: Body, verdict: Verdict, is_live: bool, is_losable: bool
) -> Exemption | None:
    stream = verdict.stream
    if not is_live:
        return verdict.forms[0].failure.exemption
    if not is_losable:
        return Exemption.RAISED_NEXT
    if verdict.first(Event.USED_AS_OTHER) and (
        stream.may_be_other or verdict.consumer.kind == "none"
    ):
        return Exemption.NOT_THE_STREAM
    if verdict.is_dropped_whole and stream.may_be_other:
        return Exemption.NOT_THE_STREAM
    if verdict.is_dropped_whole and stream.contract.dropped == "allowed":
        return Exemption.DROP_ALLOWED
    if stream.waiter and not verdict.first(Event.WAITED_FOR):
        return Exemption.DROP_ALLOWED
    if _expects_exception(analysis, body, verdict):
        return Exemption.EXCEPTION_EXPECTED
    return Exemption.PRODUCER_REPLACED if _is_patched(analysis, body, verdict.source) else None


def _expects_exception(analysis: Summaries, body: Body, verdict: Verdict) -> bool:
    for expr in (verdict.source, verdict.site):
        node = body.node_at(expr)
        for manager in node.managers if node else ():
            if (
                isinstance(manager, ir.Call)
                and analysis.names.role_of(manager.func) is Role.EXPECTS_ERROR
            ):
                return True
    return False


def _is_patched(analysis: Summaries, body: Body, source: ir.Expr) -> bool:
    """Whether the function puts something else in the producer's place, by name."""
    name = ir.last_name(source.func) if isinstance(source, ir.Call) else ""
    decorators = [d for d in body.scope.decorators if isinstance(d, ir.Call)]
    return bool(name) and any(
        isinstance(argument.value, ir.Const)
        and str(argument.value.value).rpartition(".")[2] == name
        and analysis.names.role_of(call.func) is Role.PATCH
        for call in (*body.calls_with_text(name), *decorators)
        for argument in call.arguments
    )

"""From the flights of one function to its verdicts."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import unasked
from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import (
    PASSING,
    SIGHTINGS,
    Consumer,
    Event,
    Jobs,
    Stream,
)
from iterlint.analysis.frame import Everything
from iterlint.analysis.interpreter import Goal, run
from iterlint.analysis.outputs import summarise
from iterlint.analysis.protocols import Reads
from iterlint.analysis.record import RunRecord
from iterlint.analysis.state import State
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.told import demands_state, reads_failure_state
from iterlint.analysis.values import Purpose
from iterlint.analysis.verdicts import Followed, Outcome, ScopeFacts, Verdict, can_be_lost, first_of
from iterlint.contracts.model import Contract, Dropped
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body

Groups = dict[ir.Expr, list[Followed]]


def check_scope(analysis: Summaries, scope: ir.Scope, focus: Everything) -> ScopeFacts:
    context = analysis.context(scope, Purpose.GENERAL)
    goal = Goal(focus)
    record, frame = run(analysis, context, goal)
    body, wires = context.body, _by_source(record, are_frames=True)
    verdicts = [_verdict(analysis, body, *group) for group in _by_source(record).items()]
    dropped = [v for v in verdicts if v.is_dropped and not v.is_dropped_whole]
    if dropped or wires:
        goal = replace(goal, is_unguarded=True, sources=frozenset(frame.eager))
        unguarded, _ = run(analysis, context, goal)
        behind, probes = _by_source(unguarded), _by_source(unguarded, are_frames=True)
        for verdict in dropped:
            found = behind.get(verdict.source, [])
            followed = [f for f in found if not (f.failure.is_tool_response or f.failure.exemption)]
            verdict.unreached_check = first_of(followed, *SIGHTINGS)
        for source, followed in wires.items():
            reads = Reads.of(trace for _, trace in probes.get(source, []))
            verdicts += _of_wire(analysis, body, source, followed, reads)
        verdicts += [other for v in verdicts if v.is_dropped for other in _of_other_loops(v)]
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


def _by_source(record: RunRecord, are_frames: bool = False) -> Groups:
    groups: Groups = {}
    waiters = {failure.stream.waiter for _, failure in record.flights if failure.stream} - {None}
    for (source, failure), flight in record.flights.items():
        waiter = failure.stream.waiter if failure.stream else None
        # A future that is waited for is the business of the call that waits.
        is_taken_over = not waiter and flight.trace.events.get(Event.WAITED_FOR) in waiters
        if bool(failure.frame) == are_frames and not (is_taken_over and _is_job(failure.stream)):
            groups.setdefault(waiter or source, []).append(Followed(failure, flight.trace))
    return groups


def _is_job(stream: Stream | None) -> bool:
    return stream is not None and stream.contract.runs == "job"


def _of_wire(
    analysis: Summaries, body: Body, source: ir.Expr, frames: list[Followed], reads: Reads
) -> list[Verdict]:
    """Only the error frames of the protocol that the code expects count."""
    first = frames[0].failure
    assert first.frame
    protocols = reads.protocols(analysis.catalogue, first.frame.transport)
    if not protocols:
        verdict = _verdict(analysis, body, source, frames)
        return [replace(verdict, outcome=Outcome.EXCUSED, exemption=Exemption.UNKNOWN_PROTOCOL)]
    by_protocol = [_in_protocol(frames, contract) for contract in protocols]
    if not all(by_protocol):  # The decoder has kept the error frame back.
        return []
    verdict = _verdict(analysis, body, source, [f for followed in by_protocol for f in followed])
    is_looked_for = any(reads.have_error_channel(c.protocol) for c in protocols if c.protocol)
    if verdict.is_dropped and is_looked_for:
        verdict.outcome, verdict.exemption = Outcome.EXCUSED, Exemption.OWN_ERROR_FORM
    # The innermost loop over the text is the one that takes the frames one by one.
    loops = [c for _, trace in verdict.forms for c in trace.consumers.values() if c.kind == "loop"]
    own = [c for c in loops if c.is_undecoded and c.site.scope is verdict.consumer.site.scope]
    verdict.consumer = max(own, key=lambda c: c.site.ordinal, default=verdict.consumer)
    return [verdict]


def _in_protocol(frames: list[Followed], protocol: Contract) -> list[Followed]:
    found = []
    for form in protocol.errors:
        for failure, trace in frames:
            if failure.frame and failure.frame.shape == form.shape and failure.stream:
                stream = failure.stream._replace(contract=protocol)
                worded = form._replace(emitter=failure.form and failure.form.emitter)
                found.append(Followed(failure._replace(stream=stream, form=worded), trace))
    return found


def _verdict(analysis: Summaries, body: Body, source: ir.Expr, followed: list[Followed]) -> Verdict:
    errors = [f for f in followed if not f.failure.is_tool_response] or followed
    live = [f for f in errors if not f.failure.exemption]
    primary = [f for f in live if not (f.failure.form and f.failure.form.secondary)] or live
    losable = [f for f in primary if can_be_lost(f)]
    forms = sorted(losable, key=lambda f: not f.failure.form) or primary or errors
    stream = forms[0].failure.stream
    assert stream
    verdict = Verdict(stream, source, forms, errors, _consumer(forms + errors, source))
    if stream.jobs and _is_job(stream):
        is_kept = not body.is_discarded(source)
        verdict.consumer = Consumer(stream.jobs.call, "value", is_item_used=is_kept)
    if verdict.is_dropped_whole:
        contract = stream.contract._replace(dropped=_rule_for_dropping(analysis, body, verdict))
        verdict.stream = stream._replace(contract=contract)
    is_consumed = not forms[0].failure.form and verdict.consumer.kind != "none"
    # To look at the failure of a step is not to look at that of the stream.
    own = [f for f in errors if f.failure.exemption is not Exemption.SIDE_REPORT or not live]
    if first_of(own, *SIGHTINGS) or first_of(primary, Event.RAISED_FOR):
        verdict.outcome = Outcome.CHECKED
    elif first_of(primary, *PASSING):
        verdict.outcome = Outcome.PASSED_ON
    elif is_consumed:  # Its items carry no error, so that is all that it needs.
        verdict.outcome = Outcome.CHECKED
    elif exemption := _exemption(analysis, body, verdict, bool(live), bool(losable)):
        verdict.outcome, verdict.exemption = Outcome.EXCUSED, exemption
    elif state := reads_failure_state(analysis, body, source, [f for f, _ in forms]):
        verdict.outcome, verdict.decided_at = Outcome.CHECKED, state
    elif demand := demands_state(body, verdict.consumer.site):
        verdict.outcome = Outcome.CHECKED
        forms[0].trace.events.setdefault(Event.RAISED_FOR, demand)
    tools = [trace for failure, trace in followed if failure.is_tool_response]
    if tools and verdict.consumer.kind not in ("take", "none"):
        is_watched = any(trace.first(*SIGHTINGS, *PASSING) for trace in tools)
        verdict.are_tools_unwatched = not is_watched and not _expects_exception(
            analysis, body, verdict
        )
    return verdict


def _rule_for_dropping(analysis: Summaries, body: Body, verdict: Verdict) -> Dropped:
    """To drop a result is a default finding only if that is unlikely to be meant."""
    jobs, rule = verdict.stream.jobs, verdict.stream.contract.dropped
    if jobs and _is_job(verdict.stream):
        return "results-discarded" if _is_counted_on(analysis, jobs) else "error-swallowed"
    if unasked.is_best_effort(body.node_at(verdict.source)):
        return "error-swallowed" if rule == "results-discarded" else rule
    is_live = not verdict.forms[0].failure.exemption
    if rule == "error-swallowed" and jobs and is_live:
        return "results-discarded" if unasked.is_leak_proved(analysis, body, jobs) else rule
    return rule


def _is_counted_on(analysis: Summaries, jobs: Jobs) -> bool:
    return bool(unasked.join_of(analysis, jobs)) and not unasked.may_be_guarded(jobs)


def _consumer(followed: list[Followed], source: ir.Expr) -> Consumer:
    """The first code that takes the items for itself."""
    found = [consumer for _, trace in followed for consumer in trace.consumers.values()]
    found = [consumer for consumer in found if consumer.kind != "decode"]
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
    # Code that decodes the frames has the stream, whatever another branch has.
    is_in_doubt = (stream.may_be_other and not verdict.decoder) or verdict.consumer.kind == "none"
    if is_in_doubt and verdict.first(Event.USED_AS_OTHER):
        return Exemption.NOT_THE_STREAM
    if verdict.is_dropped_whole and stream.may_be_other:
        return Exemption.NOT_THE_STREAM
    if verdict.is_dropped_whole and stream.contract.dropped == "allowed":
        return Exemption.DROP_ALLOWED
    is_kept_job = stream.jobs and _is_job(stream) and not verdict.is_dropped_whole
    if is_kept_job and stream.jobs and not _is_counted_on(analysis, stream.jobs):
        return Exemption.JOB_NOT_COUNTED_ON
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

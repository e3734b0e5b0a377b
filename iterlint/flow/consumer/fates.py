"""Sending each form of a stream's error through its consumers, and summing up what became of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from iterlint.contracts.model import ErrorForm
from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Item, Many, Shape, Tag
from iterlint.flow.consumer.elsewhere import is_told_elsewhere
from iterlint.flow.consumer.futures import Jobs, catches_everything
from iterlint.flow.consumer.tools import is_unbounded
from iterlint.flow.consumer.trace import Consumer, Trace
from iterlint.flow.consumer.walker import Walker
from iterlint.flow.streams import Stream
from iterlint.flow.values import Env, with_owner, without_guards
from iterlint.lower.nodes import Expr, Name
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

#: Stands in for the items of a stream that raises, so that its consumers can be found.
_ANY_ITEM = ErrorForm(Item("object", (("", Tag(())),)), "", "")


@dataclass(eq=False, slots=True)
class Fate:
    """What became of a stream's errors at one consumer."""

    stream: Stream
    #: The form that a message speaks of, and what the consumer did with it.
    form: ErrorForm
    consumer: Consumer
    #: Where a finding goes. For a result that nobody reads, that is the call.
    site: Expr
    #: "checked", "passed on" or "dropped".
    verdict: str
    #: Whether a check would see the error if the item got past the guards before it.
    is_check_unreachable: bool = False
    #: A form that is not tested although another is.
    untested: ErrorForm | None = None
    is_swallowed: bool = False
    is_endless: bool = False
    are_tools_unwatched: bool = False


@dataclass(eq=False, slots=True)
class Outcome:
    stream: Stream
    fates: list[Fate] = field(default_factory=list)
    #: For each form, its trace. These say what the function yields and returns of the stream.
    traces: list[tuple[ErrorForm, Trace]] = field(default_factory=list)

    @property
    def is_seen_at_home(self) -> bool:
        """Whether the function sees the errors, or passes them on, other than in its result."""
        return any(trace.is_seen_at_home for _, trace in self.traces)


def follow(
    resolver: Resolver, scope: Statement, stream: Stream, earlier: Outcome | None
) -> Outcome:
    """`earlier` is the outcome for the same call, before its producer was fully known."""
    contract = stream.contract
    jobs = _jobs(resolver, scope, stream)
    by_shape: dict[Shape, Trace] = {}
    if earlier and earlier.stream.contract._replace(errors=(), note="") == contract._replace(
        errors=(), note=""
    ):
        by_shape = {form.shape: trace for form, trace in earlier.traces}
    for form in contract.errors or (_ANY_ITEM,):
        if form.shape not in by_shape:
            # If no item is ever taken or handed back, what it looks like makes no difference.
            idle = next(
                (t for t in by_shape.values() if not t.consumers and not t.gives_back), None
            )
            by_shape[form.shape] = idle or _trace(resolver, scope, stream, form.shape, jobs)
    outcome = Outcome(
        stream, traces=[(form, by_shape[form.shape]) for form in contract.errors or (_ANY_ITEM,)]
    )
    traces = list(dict.fromkeys(trace for _, trace in outcome.traces))
    if not any(trace.is_reached for trace in traces):
        return outcome
    is_excused = any(trace.settled for trace in traces) or _is_harmless(
        resolver, stream, jobs, traces
    )
    readers: dict[Expr | None, list[tuple[ErrorForm, Consumer]]] = {}
    for form, trace in outcome.traces:
        for consumer in trace.consumers:
            if consumer is not trace.holder:
                # A list has one verdict, wherever each form of the error is first read.
                key = consumer.site if contract.delivery == "stream" else None
                readers.setdefault(key, []).append((form, consumer))
    if not readers and stream.call:
        is_passed_on = any(trace.stream_passed_on for trace in traces)
        readers[None] = [(outcome.traces[0][0], Consumer(passed_on=is_passed_on))]
    elif not contract.errors:
        return outcome
    for uses in readers.values():
        # Whoever takes one item may leave the looking to whoever takes the rest.
        takes_one = uses[0][1].kind == "next" and (len(readers) > 1 or traces[0].stream_passed_on)
        if fate := _fate(resolver, stream, uses, is_excused or takes_one):
            outcome.fates.append(fate)
    _find_unreachable_checks(resolver, scope, stream, outcome.fates, jobs)
    _find_unwatched_tools(resolver, scope, stream, outcome.fates)
    return outcome


def _trace(
    resolver: Resolver, scope: Statement, stream: Stream, shape: Shape, jobs: Jobs | None
) -> Trace:
    contract = stream.contract
    trace = Trace(resolver, contract, stream.call)
    item = shape
    if contract.delivery != "stream":
        consumer = Consumer(stream.call, "value") if contract.delivery == "value" else Consumer()
        item = with_owner(shape, {UNCLAIMED: trace.add_consumer(consumer)})
    trace.value = item if contract.delivery == "value" else Many(item)
    for key in reversed(contract.at):
        trace.value = Item(
            "tuple" if isinstance(key, int) else "object", ((key, trace.value),), owner=NOBODY
        )
    if jobs and contract.runs == "futures":
        trace.holder = Consumer(stream.call)
        future = with_owner(shape, {UNCLAIMED: trace.add_consumer(trace.holder)})
        trace.are_pinned_keys = jobs.are_keys
        trace.pinned = dict.fromkeys(sorted(jobs.singles), future)
        trace.pinned |= dict.fromkeys(sorted(jobs.collections), Many(future))
    env: Env = {stream.parameter: trace.value} if stream.parameter else dict(trace.pinned)
    trace.is_reached = bool(stream.parameter)
    walker = Walker(trace, scope, env)
    walker.run()
    trace.yielded, trace.returned = walker.yields, walker.returns
    trace.is_seen_at_home = any(consumer.seen for consumer in trace.consumers)
    walker.pass_on([value for value, _ in (*walker.yields, *walker.returns)])
    return trace


def _jobs(resolver: Resolver, scope: Statement, stream: Stream) -> Jobs | None:
    if not stream.call or stream.contract.runs == "nothing":
        return None
    jobs = Jobs(resolver, scope)
    arguments = stream.call.args
    if stream.contract.runs == "futures":
        for argument in arguments[:1]:
            jobs.add_collection(argument.value)
    elif stream.contract.runs == "awaitables":
        for argument in arguments:
            if not argument.keyword:
                (jobs.add_collection if argument.star else jobs.add_single)(argument.value)
    return jobs


def _is_harmless(
    resolver: Resolver, stream: Stream, jobs: Jobs | None, traces: Sequence[Trace]
) -> bool:
    """Whether the work cannot fail, or its futures are asked elsewhere."""
    if not jobs or not stream.call:
        return False
    if stream.contract.runs == "function":
        return bool(stream.call.args) and catches_everything(resolver, stream.call.args[0].value)
    if stream.contract.runs == "futures":
        is_asked = any(trace.holder and trace.holder.seen for trace in traces)
        return is_asked or jobs.are_shared or jobs.are_made_by_helper() or jobs.cannot_fail()
    return jobs.are_asked() or jobs.cannot_fail()


def _fate(
    resolver: Resolver, stream: Stream, uses: list[tuple[ErrorForm, Consumer]], is_excused: bool
) -> Fate | None:
    primary = [(form, consumer) for form, consumer in uses if not form.secondary] or uses
    # An error that is raised next is lost only by a consumer that does not ask for more.
    losable = [
        (form, consumer)
        for form, consumer in primary
        if form.after_error != "raises" or consumer.leaves or consumer.kind in ("next", "")
    ]
    form, consumer = (losable or primary)[0]
    if not consumer.kind and consumer.counted:
        consumer.kind = "collect"
    sites = [c.via or c.site for _, c in (*losable, *uses) if c.site]
    site = sites[0] if sites else stream.call
    if site is None:
        return None
    is_checked = any(c.checked for _, c in uses)
    if (
        is_checked
        or not losable
        or is_excused
        or _expects_error(resolver, consumer.site or site, stream)
    ):
        verdict = "checked"
    else:
        verdict = "passed on" if any(c.passed_on for _, c in primary) else "dropped"
    if verdict == "dropped" and is_told_elsewhere(stream, consumer):
        verdict = "checked"
    fate = Fate(stream, form, consumer, site, verdict)
    if is_checked and not is_excused:
        fate.untested = next((f for f, c in losable if not c.checked), None)
        fate.is_swallowed = bool(losable) and not any(c.reacted or c.passed_on for _, c in uses)
    fate.is_endless = verdict != "dropped" and any(
        f.endless and _reads_to_the_end(stream, c) for f, c in primary
    )
    return fate


def _reads_to_the_end(stream: Stream, consumer: Consumer) -> bool:
    # A wrapper such as `islice` may end the loop.
    is_direct = consumer.site is stream.call or isinstance(consumer.site, Name)
    return consumer.kind == "loop" and is_direct and not (consumer.may_leave or consumer.yielded_at)


def _expects_error(resolver: Resolver, site: Expr, stream: Stream) -> bool:
    roles = resolver.project.catalogue.roles
    statements = [site.statement, *([stream.call.statement] if stream.call else [])]
    return any(
        clause.keyword == "with"
        and any(roles.get(word) == "expects-error" for word in clause.words)
        for statement in statements
        for clause in statement.enclosing()
    )


def _find_unreachable_checks(
    resolver: Resolver, scope: Statement, stream: Stream, fates: list[Fate], jobs: Jobs | None
) -> None:
    unguarded: dict[Shape, Trace] = {}
    for fate in fates:
        shape = without_guards(fate.form.shape)
        if fate.verdict == "dropped" and shape != fate.form.shape and fate.consumer.site:
            if shape not in unguarded:
                unguarded[shape] = _trace(resolver, scope, stream, shape, jobs)
            fate.is_check_unreachable = any(c.checked for c in _same(fate, unguarded[shape]))


def _find_unwatched_tools(
    resolver: Resolver, scope: Statement, stream: Stream, fates: list[Fate]
) -> None:
    tools = stream.contract.tool_errors
    loops = [fate for fate in fates if fate.consumer.site and fate.consumer.kind != "next"]
    if tools and stream.call and loops and is_unbounded(resolver, tools, stream.call):
        trace = _trace(resolver, scope, stream, tools.form.shape, None)
        for fate in loops:
            is_watched = any(consumer.seen for consumer in _same(fate, trace))
            fate.are_tools_unwatched = not (
                is_watched or _expects_error(resolver, fate.site, stream)
            )


def _same(fate: Fate, trace: Trace) -> list[Consumer]:
    """A fate's consumer in another trace of the same stream."""
    is_list = fate.stream.contract.delivery != "stream"
    return [c for c in trace.consumers if is_list or c.site is fate.consumer.site]

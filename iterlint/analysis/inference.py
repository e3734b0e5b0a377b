"""From what a generator yields to its contract."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from iterlint.analysis.channels import Circumstances, error_item
from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import Event, Failure, Result, Stream, distinct
from iterlint.analysis.frame import Frame
from iterlint.analysis.functions import plain, producer_name
from iterlint.analysis.items import shape_of
from iterlint.analysis.record import Output, Sequel
from iterlint.analysis.told import seen_from_caller
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Basis,
    Const,
    Error,
    Many,
    Record,
    Standing,
    Taint,
    Value,
    bounded,
    cleared,
    join_all,
    options,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.describe import describe
from iterlint.contracts.model import AfterError, Contract, ErrorForm
from iterlint.ir import nodes as ir

INFERRED = "inferred"


def after_error(sequels: set[Sequel]) -> AfterError:
    goes_on = sequels & {Sequel.RESUMES, Sequel.RETRIES}
    if Sequel.UNKNOWN in sequels or not sequels:
        return "unknown"
    if goes_on:
        return "mixed" if Sequel.STOPS in sequels else "continues"
    if Sequel.STOPS not in sequels:
        return "raises"
    return "continues" if Sequel.CLOSES in sequels else "stops"


def infer(frame: Frame, outputs: Iterable[Output]) -> Result:
    """What calling the generator gives."""
    yielded = [(output, option) for output in outputs for option in options(output.value)]
    ordinary = [(o, v) for o, v in yielded if not _is_candidate(o, v) and not _is_relayed(o)]
    errors = []
    for output, value in yielded:
        if not _is_candidate(output, value):
            continue
        assert isinstance(value, Record)
        # A relay yields its good items and its failed ones from the same place.
        peers = [v for o, v in ordinary if o.at is not output.at or not _is_relayed(output)]
        if found := error_item(value, _comparable(frame, peers, value), _circumstances(output)):
            errors.append((output, found))
        elif not _is_relayed(output):
            ordinary.append((output, _without_marks(value)))
    healthy = Many(bounded(join_all(cleared(value) for _, value in ordinary)))
    if not errors:
        return Result(healthy)
    if _lists_problems(ordinary, [output for output, _ in errors], [e.item for _, e in errors]):
        return Result(Many(NOTHING), _of_validator(frame, [(o, e.item) for o, e in errors]))
    earlier = _earlier_items(frame, ordinary)
    failures = []
    for output, found in errors:
        output.is_error = True
        item = plain(frame, found.item)
        upstream = output.flight.failure if output.flight else None
        form = _form(output, item, upstream, [value for _, value in ordinary])
        names_a_step = found.names_a_step or bool(upstream and upstream.names_a_step)
        is_aside = (
            names_a_step
            and Sequel.STOPS not in output.sequels
            and (found.is_among_kinds or bool(upstream))
        )
        exemption, excused_at = _exemption(output, upstream)
        failures.append(
            Failure(
                Many(item, after_error=form.after_error, ordinary=earlier),
                upstream.stream
                if upstream and upstream.stream
                else Stream("", Contract(INFERRED, ())),
                form,
                exemption or (Exemption.SIDE_REPORT if is_aside else None),
                output.written
                | (
                    seen_from_caller(upstream.state, output.flight.source)
                    if upstream and output.flight
                    else frozenset()
                ),
                names_a_step,
                frame=upstream and upstream.frame,
                excused_at=excused_at,
                is_excuse_open=_is_excuse_open(output, upstream),
            )
        )
    return Result(healthy, under_one_contract(frame, distinct(failures)))


def under_one_contract(frame: Frame, failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
    """The failures of a generator, as those of one stream."""
    certain = [failure for failure in failures if not failure.frame] or failures
    origins = [failure.stream.contract for failure in certain if failure.stream]
    forms = [f.form for f in certain if f.form and not f.exemption] or [
        f.form for f in certain if f.form
    ]
    is_one_origin = len({contract.id for contract in origins}) == 1
    contract = Contract(
        origins[0].id if is_one_origin else INFERRED,
        tuple(forms),
        note=origins[0].note if is_one_origin else "",
        runs="futures" if origins[0].runs == "futures" else "nothing",
    )
    stream = Stream(producer_name(frame.scope), contract)
    return tuple(failure._replace(stream=stream) for failure in failures)


def _is_relayed(output: Output) -> bool:
    return output.flight is not None and output.flight.is_from_stream


def _is_candidate(output: Output, value: Value) -> bool:
    return (
        isinstance(value, Record)
        and output.flight is not None
        and (
            value.taint >= Taint.TAG
            or (output.node.handler is not None and not _is_relayed(output))
        )
    )


def _comparable(frame: Frame, peers: list[Value], error: Record) -> list[Value]:
    """The ordinary items, with those fields worked out in which this one has its error."""
    keys = {
        key for key, part in error.fields if part.taint >= Taint.TAG and not isinstance(part, Error)
    }

    def with_keys(peer: Value) -> Value:
        if not isinstance(peer, Record) or not keys:
            return peer
        fields = [(key, frame.force(part) if key in keys else part) for key, part in peer.fields]
        return replace(peer, fields=tuple(fields))

    return [with_keys(peer) for peer in dict.fromkeys(peers)]


def _without_marks(record: Record) -> Value:
    return cleared(replace(record, standing=Standing.PLAIN))


def _circumstances(output: Output) -> Circumstances:
    tested = output.guard.walk() if output.guard else ()
    names = [e.value if isinstance(e, ir.Const) else ir.last_name(e) for e in tested]
    return Circumstances(
        output.node.handler is not None,
        any(isinstance(name, str) and vocabulary.names_failure(name) for name in names),
        Sequel.STOPS in output.sequels,
        _is_relayed(output),
    )


def _lists_problems(
    ordinary: list[tuple[Output, Value]], outputs: list[Output], items: list[Record]
) -> bool:
    """Whether every item is an error, as a validator's is.

    One that builds its own errors may also hand on those of validators that cannot be read.
    """
    if not ordinary:
        return True
    are_built = all(item.kind == "exception" for item in items) and not all(
        output.node.handler for output in outputs
    )
    return are_built and all(_hands_on(output) for output, _ in ordinary)


def _hands_on(output: Output) -> bool:
    """`yield from other()`, or `yield error`."""
    name = ir.last_name(output.at.operands[0]) if output.at.operands else ""
    return name.startswith("<") or vocabulary.is_error_key(name)


def _of_validator(frame: Frame, errors: list[tuple[Output, Record]]) -> tuple[Failure, ...]:
    """Its consumers know that each item is an error. But it does nothing unless it is iterated."""
    relayed = [
        Failure(
            Many(
                replace(item, standing=Standing.SUSPECT)
                if item.kind == "exception"
                else output.value
            ),
            state=output.written,
        )
        for output, item in errors
        if not _is_relayed(output)
    ]
    lazy = Many(UNKNOWN, after_error="unknown", is_pending=True)
    stream = Stream(producer_name(frame.scope), Contract(INFERRED, ()))
    return distinct([Failure(lazy, stream), *relayed])


def _earlier_items(frame: Frame, ordinary: list[tuple[Output, Value]]) -> Value | None:
    """The items that can come before an error. One that is yielded once, after the work, cannot."""
    if not all(isinstance(value, Record) for _, value in ordinary):
        return None
    in_loops = [output.node.index for output, _ in ordinary if output.node.in_loop]
    last = max(in_loops, default=max(output.node.index for output, _ in ordinary) - 1)
    return join_all(
        replace(record.mapped(_known_early), standing=Standing.EARLIER, is_own=False)
        for output, value in ordinary
        if output.node.index <= last and isinstance(record := plain(frame, value), Record)
    )


def _known_early(part: Value) -> Value:
    return (
        Const(part.value, Basis.FIELD)
        if isinstance(part, Const)
        else part
        if part.size == 1
        else UNKNOWN
    )


def _form(
    output: Output, item: Value, upstream: Failure | None, ordinary: list[Value]
) -> ErrorForm:
    shape = shape_of(item)
    origin = upstream.form if upstream else None
    if origin and upstream and isinstance(upstream.value, Many) and upstream.value.element == item:
        form = origin._replace(shape=shape)
    else:
        is_mixed = any(_differs(item, other) for other in ordinary)
        form = ErrorForm(shape, *describe(shape, is_mixed, by_class=True))
    # A summary after the error is no recovery, so the failure must still be raised.
    only_closes = after_error(output.sequels - {Sequel.CLOSES}) == "stops"
    return form._replace(
        reaction=(origin and origin.reaction) or ("raise" if only_closes else None),
        secondary=bool(origin and origin.secondary),
        after_error=after_error(output.sequels),
        endless=output.sequels == {Sequel.RETRIES}
        or bool(origin and origin.endless and output.sequels == {Sequel.RESUMES}),
        emitter=(origin and origin.emitter) or output.at,
    )


def _differs(error: Value, other: Value) -> bool:
    """Whether another item may lack what the check for an error reads."""
    if not isinstance(error, Record) or not isinstance(other, Record):
        return True
    return error.kind != other.kind or error.classes[:1] != other.classes[:1]


def _is_excuse_open(output: Output, upstream: Failure | None) -> bool:
    if upstream and upstream.exemption:
        return upstream.is_excuse_open
    return output.is_told or bool(output.flight and output.flight.trace.first(Event.UP_TO_CALLER))


def _exemption(output: Output, upstream: Failure | None) -> tuple[Exemption | None, ir.Expr | None]:
    """With the code that it rests on."""
    if upstream and upstream.exemption:
        return upstream.exemption, upstream.excused_at
    if output.is_modal:
        return Exemption.DEPENDS_ON_A_SETTING, output.guard
    if output.is_told:
        return Exemption.LISTENER_TOLD, None
    trace = output.flight.trace if upstream and output.flight else None
    report = trace and trace.first(Event.PASSED_ON, Event.LOGGED)
    return (Exemption.REPORTED_UPSTREAM, report) if report else (None, None)

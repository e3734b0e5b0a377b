"""Between a contract's shape of an error item, and the value that is sent through a consumer."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from iterlint.analysis.facts import Failure, Route, Stream, WireFrame
from iterlint.analysis.values import (
    UNKNOWN,
    Basis,
    Const,
    Error,
    Job,
    Many,
    Probe,
    Record,
    Residue,
    Standing,
    Tag,
    Taint,
    Union,
    Value,
    join_all,
)
from iterlint.contracts import shapes
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import Key


def value_of(shape: shapes.Shape) -> Value:
    match shape:
        case shapes.Fault():
            return Error(shape.truthy, shape.is_exception)
        case shapes.Known():
            return Const(shape.value, Basis.FIELD)
        case shapes.Tag():
            return Tag(*shape)
        case shapes.Successes():
            return Residue.COUNT if shape.is_count else Many(UNKNOWN, is_short=True)
        case shapes.Item():
            fields = {key: value_of(part) for key, part in shape.fields}
            if shapes.ELEMENTS in fields:
                return Many(fields[shapes.ELEMENTS])
            record = Record(
                *(shape.kind, tuple(fields.items()), shape.closed, shape.length),
                classes=shape.classes,
                error_classes=shape.error_classes,
                absent=shape.absent,
                truth_tells=shape.truth_tells,
            )
            is_error = shape.kind in ("exception", "missing") or shape.error_classes
            if not is_error and record.taint < Taint.TAG:
                return record
            return as_item(record, (0, 1) if shape.length == 2 else ())
    return UNKNOWN


def as_item(record: Record, value_slots: Collection[Key] = (0, 1)) -> Record:
    """A record as an error item. What else it is known to hold is then owed to the error.

    `value_slots` are those of a tuple that ordinary items fill.
    """
    is_pair = record.length is not None and any(isinstance(p, Error) for _, p in record.fields)

    def owed(key: Key, part: Value) -> Value:
        if not isinstance(part, Const):
            return part
        is_slot = is_pair and part.value is None and key in value_slots
        return Const(part.value, Basis.SLOT if is_slot else Basis.FIELD)

    fields = tuple((key, owed(key, part)) for key, part in record.fields)
    return replace(record, fields=fields, standing=Standing.ITEM, is_own=False)


def shape_of(value: Value) -> shapes.Shape:
    match value:
        case Error():
            return shapes.Fault(value.truthy is not False, value.is_exception)
        case Const():
            return shapes.Known(value.value)
        case Tag():
            return shapes.Tag(value.values, value.success, value.symbol)
        case Record():
            return shapes.Item(
                value.kind,
                tuple((key, shape_of(part)) for key, part in value.fields),
                value.error_classes,
                value.classes,
                value.closed,
                value.length,
            )
    return None


def route_to_item(value: Value) -> Route | None:
    parts: list[tuple[Key | None, Value]] = []
    match value:
        case Record(standing=Standing.ITEM):
            return Route((), value.kind)
        case Error():
            return Route((), None)
        case Record():
            parts += value.fields
        case Many():
            parts.append((shapes.ELEMENTS, value.element))
        case Union():
            parts += [(None, option) for option in value.options]
        case Job():
            parts.append((None, value.result))
    for key, part in parts:
        if part.taint >= Taint.TAG and (route := route_to_item(part)):
            return route if key is None else route._replace(path=(key, *route.path))
    return None


def item_of(contract: Contract, form: ErrorForm) -> Value:
    """The error item of a library's stream. A transport gives it as text."""
    item = value_of(form.shape)
    if not contract.transport or not isinstance(item, Record):
        return item
    text = replace(item, kind="text", closed=True, is_frame=True)
    fields = tuple((key, text) for key in contract.transport.frame_at)
    if not fields:
        return text
    return as_item(Record("tuple" if isinstance(fields[0][0], int) else "object", fields))


def failure_of(stream: Stream, form: ErrorForm, item: Value | None = None) -> Failure:
    """One of the errors in a library's contract."""
    contract = stream.contract
    value = delivered(contract, form, item or item_of(contract, form))
    frame = contract.transport and WireFrame(contract.transport.name, form.shape)
    return Failure(value, stream, form, frame=frame)


def delivered(contract: Contract, form: ErrorForm | None, item: Value) -> Value:
    """What a call gives, by its contract, if `item` is among its items."""
    value = item
    if contract.delivery != "value":
        after_error = form.after_error if form else "unknown"
        is_lazy = contract.delivery == "stream"
        value = Many(
            item,
            after_error=after_error if is_lazy else None,
            is_pending=not form,
            settled_by=contract.settled_by,
        )
    settling = [(name, Error(None)) for name in contract.settled_by]
    for key in reversed(contract.at):
        value = Record("tuple" if isinstance(key, int) else "object", ((key, value),))
    if isinstance(value, Record) and contract.at:
        return replace(value, fields=(*value.fields, *settling))
    return value


def unguarded(value: Value) -> Value:
    """The value with nothing known of the error item but where its error is.

    Of a frame from the wire not even that is known, so it shows what the code expects of one.
    """
    match value:
        case Union():
            return join_all(map(unguarded, value.options))
        case Many():
            return replace(value, element=unguarded(value.element), ordinary=None)
        case Job():
            return Job(value.work, unguarded(value.result))
        case Record(kind="exception" | "missing"):
            return value
        case Record(is_frame=True):
            return Probe()
        case Record():
            return replace(value.mapped(unguarded), closed=False, is_unguarded=True)
        case Const(basis=Basis.FIELD | Basis.SLOT):
            return UNKNOWN
    return value

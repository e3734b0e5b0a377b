"""Arithmetic, concatenation and formatting, as far as they carry an error along."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from iterlint.analysis import containers, stores
from iterlint.analysis.evidence import built
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Frame
from iterlint.analysis.members import crash_on
from iterlint.analysis.predicates import members_of
from iterlint.analysis.values import (
    DERIVED_ERROR,
    EITHER,
    UNKNOWN,
    Basis,
    Class,
    Const,
    Error,
    External,
    Lazy,
    Many,
    Record,
    Residue,
    Standing,
    Tag,
    Taint,
    Vague,
    Value,
    join_all,
    options,
    result_of,
    tuple_of,
)
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir


def text_of(frame: Frame, parts: Sequence[Value]) -> Value:
    """Text made from these values. An encoded record keeps its fields."""
    found = [o for part in parts for o in options(result_of(_if_encoded(frame, part)))]
    carriers = [_as_text(option) for option in found if option.taint or isinstance(option, Record)]
    strongest = max((carrier.taint for carrier in carriers), default=Taint.NONE)
    return join_all([c for c in carriers if c.taint == strongest] or [Vague.TEXT])


def _if_encoded(frame: Frame, part: Value) -> Value:
    call = part.expr if isinstance(part, Lazy) else None
    is_encoded = (
        isinstance(call, ir.Call) and frame.analysis.names.role_of(call.func) is Role.ENCODE
    )
    return frame.force(part) if is_encoded else part


def _as_text(value: Value) -> Value:
    match value:
        case Record(kind="exception") | Error():
            return Error() if value.taint else Vague.TEXT
        case Record() if value.kind == "tuple" and value.standing is Standing.PLAIN:
            return join_all([_as_text(p) for _, p in value.fields if p.taint] or [Vague.TEXT])
        case Record() if value.fields or value.taint:
            return replace(value, kind="text", cls=None, length=None, is_own=False)
        case Many() if value.taint >= Taint.TAG:
            held = options(value.values or value.element)
            return join_all([_as_text(option) for option in held if option.taint] or [Vague.TEXT])
        case Tag():
            return value
        case Const() if value.basis >= Basis.OUTCOME:
            return Const(EITHER, value.basis)
    return value if value.taint is Taint.TAG else Vague.TEXT


def formatted(frame: Frame, parts: Sequence[Value]) -> Value:
    """Like `text_of`, but with other text around them, which changes how a tag is spelled."""
    text = text_of(frame, parts)
    if len(parts) < 2:
        return text
    return join_all(Tag(success=o.success) if isinstance(o, Tag) else o for o in options(text))


def operate(frame: Frame, operator: str, operands: Sequence[Value], at: ir.Expr) -> Value:
    if operator in ("|", "+") and len(operands) < 64:
        operands = [frame.force(o) if _may_be_container(o, operator) else o for o in operands]
    value = operands[0]
    for right in operands[1:] or [Const(0)]:
        pairs = [(a, b) for a in options(result_of(value)) for b in options(result_of(right))]
        value = frame.either([partial(_combined, frame, operator, a, b, at) for a, b in pairs])
    return value


def _may_be_container(value: Value, operator: str) -> bool:
    if not isinstance(value, Lazy):
        return False
    return operator == "|" or not isinstance(
        value.expr, ir.Attr | ir.Index | ir.Operation | ir.Text
    )


def _combined(frame: Frame, operator: str, left: Value, right: Value, at: ir.Expr) -> Value:
    both = (left, right)
    if operator == "|" and any(isinstance(v, Record) and v.kind == "mapping" for v in both):
        return merged(frame, both)
    if operator == "|" and any(isinstance(v, Class | External) for v in both):
        return tuple_of(member for v in both for member in members_of(v) or [v])  # A union type.
    if operator == "%" and (right.taint or isinstance(left, Const)) and not left.taint:
        return formatted(frame, both) if right.taint else UNKNOWN
    if operator in ("+", "|") and any(_is_sequence(value) for value in both):
        return _concatenated(frame, left, right, at)
    for value in both:
        if (
            isinstance(value, Const)
            and value.value is None
            and value.basis in (Basis.FIELD, Basis.SLOT)
        ):
            return crash_on(frame, value, at)
        if isinstance(value, Record) and value.kind == "exception" and value.taint:
            return frame.crash(at)
    if Residue.COUNT in both:
        # The number of jobs less the number of successes is the number of failures.
        is_difference = operator == "-" and right is Residue.COUNT
        return Const(EITHER, Basis.OUTCOME) if is_difference else Residue.COUNT
    if any(isinstance(value, Error) for value in both):
        frame.note(Event.READ, at)
        return DERIVED_ERROR if frame.state.has_stream_error else Error()
    if left.taint or right.taint:
        return formatted(frame, both)
    if operator == "+":
        is_text = any(v is Vague.TEXT or isinstance(getattr(v, "value", 0), str) for v in both)
        return text_of(frame, both) if is_text else UNKNOWN
    return Vague.NUMBER if operator in ("-", "") else UNKNOWN


def _is_sequence(value: Value) -> bool:
    return isinstance(value, Many) or (isinstance(value, Record) and value.kind == "tuple")


def _concatenated(frame: Frame, left: Value, right: Value, at: ir.Expr) -> Value:
    if isinstance(left, Record) and isinstance(right, Record) and left.closed and right.closed:
        return tuple_of(part for record in (left, right) for _, part in record.fields)
    first, second = (containers.iterable(frame, value, at) for value in (left, right))
    return replace(stores.extended(frame, first, second.element), is_own=True, after_error=None)


def merged(frame: Frame, mappings: Sequence[Value]) -> Value:
    """`{**a, **b}`. If one is an error item, so is the result."""
    record = Record("mapping", closed=True, is_own=True)
    for mapping in mappings:
        found = options(result_of(frame.force(mapping)))
        chosen = max(found, key=lambda option: option.taint, default=UNKNOWN)
        if isinstance(chosen, Many) and chosen.taint:
            return chosen
        if not isinstance(chosen, Record) or (len(found) > 1 and not chosen.taint):
            # It may replace any key, but is taken to leave those that carry the error.
            kept = [(k, p if p.taint or record.taint else _maybe(p)) for k, p in record.fields]
            record = replace(record, fields=tuple(kept), closed=False)
            continue
        leader = chosen if chosen.standing is not Standing.PLAIN else record
        record = replace(
            leader,
            kind="mapping",
            fields=tuple({**dict(record.fields), **dict(chosen.fields)}.items()),
            closed=record.closed and chosen.closed,
            cls=None,
            is_own=True,
        )
    return built(frame, record)


def _maybe(value: Value) -> Value:
    is_flag = isinstance(value, Const) and not isinstance(value.value, str)
    return join_all([value, UNKNOWN]) if is_flag else value

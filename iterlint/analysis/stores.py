"""Putting values into variables, attributes and collections.

What goes into something that the function has made, and that nobody else holds, is followed. What
goes anywhere else has been passed on.
"""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import containers
from iterlint.analysis.evidence import built, constant
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Frame
from iterlint.analysis.state import Round
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Basis,
    Const,
    External,
    Lazy,
    Many,
    Param,
    Record,
    Taint,
    Vague,
    Value,
    is_undecoded,
    join,
    join_all,
    options,
)
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir

_MOST_FIELDS = 48


def assign(frame: Frame, target: ir.Expr, value: Value, origin: ir.Expr) -> None:
    """`origin` is the expression that the value comes from."""
    match target:
        case ir.Name():
            frame.watch(target, value)
            _bind(frame, target, value)
        case ir.Display():
            _unpack(frame, target, value, origin)
        case ir.Starred():
            assign(frame, target.operands[0], value, origin)
        case ir.Attr() if value.taint and _is_buffer(frame, target, value):
            _fill_buffer(frame, target, value)
        case ir.Attr():
            frame.watch(target, value)
            frame.note_written(target)
            _put(frame, target.base, Const(target.name), value, is_attribute=True)
        case ir.Index():
            frame.watch(target, value)
            _put(frame, target.base, frame.evaluate(target.key), value, is_attribute=False)


def _bind(frame: Frame, target: ir.Name, value: Value) -> None:
    name, state = target.id, frame.state
    is_local = name in frame.body.variables and name not in frame.scope.leaked
    if value.taint and (not is_local or name in frame.body.captured):
        frame.pass_on(value, target, Event.PASSED_ON, tags_count=True)
    if is_local:
        known = state.env.get(name)
        if (
            isinstance(known, Const)
            and known.basis is Basis.WITHHELD
            and state.is_in(Round.EARLIER)
        ):
            value = Vague.WIDE  # An item that comes before the error sets it, so it is no marker.
        state.env[name] = value


def _unpack(frame: Frame, target: ir.Display, value: Value, origin: ir.Expr) -> None:
    parts = target.operands
    star = next((at for at, part in enumerate(parts) if isinstance(part, ir.Starred)), -1)
    for position, part in enumerate(parts):

        def take(inner: Frame, position: int = position) -> Value:
            return containers.slot(inner, value, position, len(parts), star, origin)

        is_ready = value.taint or (isinstance(value, Record) and value.kind == "tuple")
        assign(frame, part, take(frame) if is_ready else frame.later(part, "slot", take), origin)


def _is_buffer(frame: Frame, target: ir.Attr, value: Value) -> bool:
    """Whether an attribute holds text from the wire, which this very function goes on to cut up."""
    reads = frame.body.attributes_of(ir.last_name(target.base))
    return is_undecoded(value) and any(read.name == target.name for read in reads)


def _fill_buffer(frame: Frame, target: ir.Attr, value: Value) -> None:
    name, env = ir.last_name(target.base), frame.state.env
    if isinstance(holder := frame.force(env.get(name, UNKNOWN)), Record):
        env[name] = holder.with_field(target.name, value)
    else:
        frame.pass_on(value, target, Event.PASSED_ON)


def _put(frame: Frame, place: ir.Expr, key: Value, value: Value, is_attribute: bool) -> None:
    holder = frame.evaluate(place) if value.taint or key.taint else held_locally(frame, place)
    if holder is None:
        return
    if isinstance(holder, Lazy | Param) and not (value.taint or key.taint):
        is_setting = isinstance(key, Const) and isinstance(value, Const) and value.value is True
        if (is_attribute or is_setting) and isinstance(place, ir.Name):
            frame.state.env[place.id] = frame.later(
                place, "patch", lambda f: _patched(f, holder, key, value, is_attribute)
            )
        return
    key = constant(frame, key)
    changed = frame.each(
        holder, lambda option: _with_entry(frame, option, key, value, is_attribute)
    )
    update(frame, place, changed, value)


def held_locally(frame: Frame, place: ir.Expr) -> Value | None:
    """The value at a place such as `report["rows"]`, if that is known without any work."""
    if isinstance(place, ir.Name):
        return frame.state.env.get(place.id)
    if not isinstance(place, ir.Attr | ir.Index):
        return None
    holder = held_locally(frame, place.base)
    key = place.name if isinstance(place, ir.Attr) else getattr(place.key, "value", None)
    return holder.get(key) if isinstance(holder, Record) else None


def _patched(frame: Frame, holder: Value, key: Value, value: Value, is_attribute: bool) -> Value:
    def patch(option: Value) -> Value:
        if not is_attribute and not isinstance(option, Record):  # `options["stream"] = True`
            option = Record("mapping")
        return _with_entry(frame, option, key, value, is_attribute)

    return frame.each(holder, patch)


def _with_entry(frame: Frame, holder: Value, key: Value, value: Value, is_attribute: bool) -> Value:
    name = containers.key_of(key)
    match holder:
        case External() if is_attribute and not value.taint:
            return replace(holder, settings=(*holder.settings, (f".{name}", value)))
        case Record() if name is not None and (is_attribute or holder.kind == "mapping"):
            return with_field(frame, holder, name, value)
        case Record() if holder.fields and not (value.taint or key.taint):
            return replace(holder, closed=False)
        case Record(kind="mapping") if holder.taint is not Taint.ERROR:
            values = join_all([*[part for _, part in holder.fields], containers.stored_form(value)])
            return Many(containers.stored_form(key), values, is_own=holder.is_own)
        case Many(values=Value()):
            values = join(holder.values or NOTHING, containers.stored_form(value))
            return replace(
                holder, element=join(holder.element, containers.stored_form(key)), values=values
            )
        case Many() if not is_attribute:
            return extended(frame, holder, value)
    return holder


def with_field(frame: Frame, record: Record, key: Key, value: Value) -> Record:
    if len(record.fields) >= _MOST_FIELDS and not value.taint and record.get(key) is None:
        return replace(record, closed=False)
    return built(frame, record.with_field(key, value))


def extended(frame: Frame, collection: Many, element: Value) -> Many:
    """The collection with one more element. If the failed item adds one, it is no longer short."""
    return replace(
        collection,
        element=join(collection.element, containers.stored_form(element)),
        is_short=collection.is_short and not frame.state.is_in(Round.ERROR),
    )


def update(frame: Frame, place: ir.Expr, changed: Value, added: Value) -> None:
    """Writes back a container that has been changed in place, by adding `added` to it."""
    root = ir.root_of(place)
    is_own = all(isinstance(o, Record | Many) and o.is_own for o in options(changed))
    is_local = isinstance(root, ir.Name) and root.id in frame.state.env
    if (
        isinstance(root, ir.Name)
        and frame.body.first_escape.get(root.id, root.ordinal) < root.ordinal
    ):
        is_own = False
    if not (is_own and is_local):
        frame.pass_on(added, place, Event.PASSED_ON, tags_count=True)
        if added.taint >= Taint.TAG and isinstance(frame.state.env.get(ir.last_name(place)), Param):
            frame.state.is_told = True
    if any(isinstance(o, Record) and o.taint and not o.is_own for o in options(changed)):
        frame.note(Event.ARGUMENT_CHANGED, place)
    if not is_local:
        return
    if isinstance(place, ir.Name):
        frame.state.env[place.id] = changed
    elif isinstance(place, ir.Attr | ir.Index) and is_own:
        is_attribute = isinstance(place, ir.Attr)
        key = Const(place.name) if isinstance(place, ir.Attr) else frame.evaluate(place.key)
        _put(frame, place.base, key, changed, is_attribute)


def opened(value: Value) -> Value:
    """The value after code that is not followed may have added to it."""
    if isinstance(value, Record) and value.closed and value.kind == "mapping":
        return replace(value, closed=False)
    if isinstance(value, Many) and value.element is NOTHING and not value.is_own:
        return replace(value, element=UNKNOWN)
    return value

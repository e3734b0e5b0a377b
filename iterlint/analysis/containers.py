"""Taking things out of streams, collections and records: iterating, indexing and unpacking."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import predicates, probes
from iterlint.analysis.evidence import constant, tag_of
from iterlint.analysis.facts import Consumer, ConsumerKind, Event
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.members import attribute, crash_on, field_of
from iterlint.analysis.typed import resolved
from iterlint.analysis.values import (
    DERIVED_ERROR,
    NOTHING,
    UNKNOWN,
    Basis,
    Bound,
    Broken,
    Class,
    Const,
    Error,
    External,
    Function,
    Many,
    Probe,
    Purpose,
    Record,
    Standing,
    Symbol,
    Tag,
    Taint,
    TypeOf,
    Vague,
    Value,
    bounded,
    disowned,
    join,
    join_all,
    options,
    result_of,
    without,
)
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Key
from iterlint.contracts.vocabulary import normalised
from iterlint.ir import nodes as ir

ITERATION_METHODS = ("__iter__", "__aiter__")
STEP_METHODS = ("__next__", "__anext__")


def iterable(frame: Frame, value: Value, at: ir.Expr) -> Many:
    """What iterating a value gives."""
    found = frame.each(resolved(frame, result_of(value)), lambda o: _iterable(frame, o, at))
    streams = [
        replace(option, values=None) for option in options(found) if isinstance(option, Many)
    ]
    joined = join_all(streams)
    return joined if isinstance(joined, Many) else Many(NOTHING)


def _iterable(frame: Frame, value: Value, at: ir.Expr) -> Value:
    value = result_of(value)
    match value:
        case Many():
            return value
        case Record(kind="exception" | "missing") if value.taint:
            return frame.crash(at)
        case Record() if value.kind == "tuple" or value.length is not None:
            parts = [part for _, part in value.fields]
            return Many(join_all(parts if value.closed else [*parts, UNKNOWN]))
        case Record(cls=ir.Scope()) if found := _own_iterator(frame, value, at):
            return found
        case Record() | Error() if value.taint is Taint.ERROR:
            frame.note(Event.READ, at)  # Every key, or every line, is walked.
            return Many(DERIVED_ERROR)
        case Const(value=None, basis=Basis.FIELD | Basis.SLOT):
            return crash_on(frame, value, at)
        case Const(value=None | False) if value.basis is not Basis.WITHHELD:
            return Many(NOTHING)
        case External() if element := _element_of(frame, value):
            return Many(element)
        case Broken() | Vague.PROCESS_OUTPUT | Probe():
            return Many(value)
    return Many(UNKNOWN)


def _element_of(frame: Frame, collection: External) -> Value | None:
    """What a library's collection holds, if the catalogue has a name for all of its members."""
    name = frame.analysis.catalogue.aliases.get(f"{collection.name}.*", collection.name)
    return External(name, is_called=True) if name != collection.name else None


def _own_iterator(frame: Frame, record: Record, at: ir.Expr) -> Value | None:
    """Calls `__iter__`. If that gives an instance, its `__next__` gives the items."""
    for name in ITERATION_METHODS:
        method = attribute(frame, record, name, at)
        if any(isinstance(option, Bound) for option in options(method)):
            found = options(result_of(frame.call(method, Arguments(), at)))
            return join_all(o if isinstance(o, Many) else _stepped(frame, o, at) for o in found)
    return None


def _stepped(frame: Frame, iterator: Value, at: ir.Expr) -> Value:
    for name in STEP_METHODS if isinstance(iterator, Record) and iterator.cls else ():
        method = attribute(frame, iterator, name, at)
        for found in options(method):
            if isinstance(found, Bound) and isinstance(found.callee, Function):
                as_generator = replace(found.callee, purpose=Purpose.ITERATE)
                return frame.call(replace(found, callee=as_generator), Arguments(), at)
    return Many(UNKNOWN)


def consume(frame: Frame, stream: Many, site: ir.Expr, kind: ConsumerKind) -> None:
    if stream.taint is Taint.ERROR:
        is_used = kind == "take" and not frame.body.is_discarded(site)
        frame.note_consumer(Consumer(site, kind, is_item_used=is_used))


def one_of(stream: Many) -> Value:
    """An item that is taken by its position. It may be the failed one, or another."""
    element = stream.values or stream.element
    return disowned(join(element, UNKNOWN) if element.taint else element)


def key_of(value: Value) -> Key | None:
    key = value.value if isinstance(value, Const | Symbol) else None
    return key if isinstance(key, str | int) else None


def item(
    frame: Frame, value: Value, key: Value, at: ir.Expr, default: Value | None = None
) -> Value:
    """`value[key]`, or with a default `value.get(key, default)`."""
    key = constant(frame, key)

    def look_up(option: Value) -> Value:
        return join_all(_item(frame, option, k, at, default) for k in options(key) or [UNKNOWN])

    return frame.each(resolved(frame, result_of(value)), look_up)


def _item(frame: Frame, value: Value, key: Value, at: ir.Expr, default: Value | None) -> Value:
    match value:
        case Probe():
            return probes.read(frame, value, key)
        case Record() if isinstance(key, Probe):  # A table of handlers, by tag.
            probes.compare(frame, [Const(name) for name, _ in value.fields])
            return join_all([UNKNOWN, *[entry for _, entry in value.fields]])
        case Record() if key.taint >= Taint.TAG and value.taint < Taint.TAG:
            return _dispatched(frame, value, key, at, default)
        case Record():
            return _of_record(frame, value, key, at, default)
        case Many():
            if value.values and isinstance(value.element, Tag):
                predicates.compare(frame, "==", value.element, key, at)  # `counts["error"]`
            consume(frame, value, at.operands[0] if isinstance(at, ir.Index) else at, "take")
            # A `defaultdict` makes what it lacks.
            return Many(NOTHING, is_own=value.is_own) if value.values is NOTHING else one_of(value)
        case Error():
            frame.note(Event.READ, at)
            return DERIVED_ERROR
        case Const(value=None, basis=Basis.FIELD | Basis.SLOT):
            return crash_on(frame, value, at)
        case External() if frame.role_of(value.name) in (Role.UNION_TYPE, Role.OPTIONAL_TYPE):
            return frame.force(key)
        case External() if element := _element_of(frame, value):
            return element
        case Class() | External(is_called=False) if not key.taint and not isinstance(key, Const):
            return value  # A generic class with its type arguments.
        case Broken() | Vague.PROCESS_OUTPUT:
            return value
    # What a table gives for the error's tag tells the error from the other items.
    return Tag() if key.taint >= Taint.TAG or isinstance(value, Tag) else UNKNOWN


def _dispatched(
    frame: Frame, table: Record, key: Value, at: ir.Expr, default: Value | None
) -> Value:
    """Looks up the error's tag or class in a table."""
    if isinstance(key, Tag) and key.values:
        wanted = set(map(normalised, key.values))
        for name, entry in table.fields:
            if normalised(name) in wanted:
                frame.note(Event.SINGLED_OUT, at)
                return entry
        if table.closed:
            return frame.crash(at) if default is None else _owed(default)
    return Tag()


def _owed(default: Value) -> Value:
    """A default that is taken because the error item lacks a key."""
    return Const(default.value, Basis.FIELD) if isinstance(default, Const) else default


def _of_record(
    frame: Frame, record: Record, key: Value, at: ir.Expr, default: Value | None
) -> Value:
    name = key_of(key)
    if record.kind in ("exception", "missing") and record.taint and not record.cls:
        return frame.crash(at)
    if name is None:
        parts = join_all(without(part, Vague.ABSENT) for _, part in record.fields)
        if isinstance(key, TypeOf | Tag) or tag_of(key):
            return UNKNOWN
        if record.taint is Taint.ERROR and record.standing is not Standing.PLAIN:
            frame.note(Event.READ, at)  # Any field may be meant.
        return disowned(join(parts, UNKNOWN))
    if isinstance(name, int):
        if record.kind == "text":
            return record
        name = _slot_key(record, name)
    part = field_of(frame, record, name, at)
    if part is not None:
        may_lack = default is not None and Vague.ABSENT in options(record.get(name) or part)
        return join(part, default) if may_lack and default else part
    if record.closed and record.kind in ("mapping", "text") and record.taint:
        return frame.crash(at) if default is None else _owed(default)
    return default if record.closed and record.kind == "mapping" and default else UNKNOWN


def _slot_key(record: Record, position: int) -> Key:
    """The field at a position, of a tuple, a named tuple or a class in a pattern."""
    if position < 0 and record.length is not None:
        position += record.length
    is_named = record.kind == "object" and 0 <= position < len(record.fields)
    return record.fields[position][0] if is_named and record.is_inferred else position


def sliced(frame: Frame, value: Value, start: Value, stop: Value) -> Value:
    def cut(option: Value) -> Value:
        if not isinstance(option, Record) or option.length is None:
            return option if option.taint >= Taint.TAG else UNKNOWN
        ends = [end.value if isinstance(end, Const) else None for end in (start, stop)]
        kept = range(option.length)[slice(*[e if isinstance(e, int) else None for e in ends])]
        return Many(join_all(option.get(_slot_key(option, at)) or UNKNOWN for at in kept))

    return frame.each(result_of(value), cut)


def slot(frame: Frame, value: Value, position: int, count: int, star: int, at: ir.Expr) -> Value:
    """What one of `count` targets gets. `star` is the position of a starred one, or -1."""

    def unpack(option: Value) -> Value:
        if isinstance(option, Record) and (option.kind == "tuple" or option.length is not None):
            is_misfit = star < 0 and option.closed and option.length not in (None, count)
            if is_misfit and option.standing is Standing.ITEM and option.is_inferred:
                return frame.crash(at)
            if position == star:
                return sliced(frame, option, Const(star), Const(star + 1 - count or None))
            index = position - count if 0 <= star < position else position
            return option.get(_slot_key(option, index)) or UNKNOWN
        if isinstance(option, Record) and option.kind == "object" and not option.cls:
            return option.get(position) or UNKNOWN
        stream = iterable(frame, option, at)
        consume(frame, stream, at, "take")
        return Many(stream.element) if position == star else one_of(stream)

    return disowned(frame.each(result_of(frame.force(value)), unpack))


def stored_form(value: Value) -> Value:
    """What a collection keeps of a value. The empty slots beside an error are not followed."""
    return bounded(
        UNKNOWN if isinstance(value, Const) and Basis.NONE < value.basis < Basis.OUTCOME else value
    )

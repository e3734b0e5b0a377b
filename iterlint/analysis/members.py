"""Attributes: of error items, of the project's classes and modules, and of libraries."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

from iterlint.analysis.facts import Event, Result
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.typed import resolved
from iterlint.analysis.values import (
    DERIVED_ERROR,
    NOTHING,
    UNKNOWN,
    Basis,
    Binding,
    Bound,
    Broken,
    Class,
    Const,
    Error,
    External,
    Function,
    Job,
    Many,
    Module,
    Overrides,
    Record,
    Standing,
    Super,
    Symbol,
    Tag,
    Taint,
    TypeOf,
    Union,
    Vague,
    Value,
    join,
    join_all,
    options,
    without,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir
from iterlint.resolve import names as resolve
from iterlint.source.modules import is_file

_STREAM_ATTRIBUTES = ("close", "aclose", "throw", "athrow")


def attribute(frame: Frame, value: Value, name: str, at: ir.Expr) -> Value:
    outer = at
    while isinstance(outer.parent, ir.Attr):
        outer = outer.parent
    is_called = isinstance(outer.parent, ir.Call) and outer.parent.func is outer
    return frame.each(resolved(frame, value, is_called), lambda o: _attribute(frame, o, name, at))


def _attribute(frame: Frame, value: Value, name: str, at: ir.Expr) -> Value:
    match value:
        case Record():
            return _of_record(frame, value, name, at)
        case Class():
            return _of_class(frame, value, name, at)
        case Super(instance=Record(cls=ir.Scope() as cls) | Class(scope=cls)):
            return _member(frame, value.instance, cls, name, at, after=value.after) or UNKNOWN
        case Module():
            return _of_module(frame, value, name, at)
        case External():
            setting = dict(value.settings).get(f".{name}")
            return setting or External(frame.analysis.catalogue.member(value.name, name))
        case Error():
            frame.note(Event.READ, at)
            return DERIVED_ERROR
        case Tag() | TypeOf():
            return value if name in ("value", "name", "__name__", "__qualname__") else Tag()
        case Symbol() if name in ("value", "name"):
            return Const(value.value) if name == "value" and value.value else value
        case Const(value=None, basis=Basis.FIELD | Basis.SLOT) if not hasattr(None, name):
            return crash_on(frame, value, at)
        case Const(value=None):
            return UNKNOWN if value.basis or hasattr(None, name) else NOTHING
        case Many() if value.taint is Taint.ERROR:
            return _of_stream(frame, value, name, at)
        case Job():
            return _attribute(frame, value.result, name, at) if not value.taint else UNKNOWN
        case Broken() | Vague.TEST_DOUBLE:
            return value
    is_output = frame.analysis.catalogue.method_roles.get(name) is Role.PROCESS_OUTPUT
    return Vague.PROCESS_OUTPUT if is_output or value is Vague.PROCESS_OUTPUT else UNKNOWN


def asked(frame: Frame, at: ir.Expr) -> Value:
    """A failed future is asked for its result, which raises its exception."""
    frame.note(Event.READ, at)
    frame.note(Event.ACTED_ON, at)
    return UNKNOWN


def crash_on(frame: Frame, empty: Const, at: ir.Expr) -> Value:
    """The code uses a `None` that it has because of the error."""
    return frame.crash(at, Event.CRASHED_ON_VALUE if empty.basis is Basis.SLOT else Event.CRASHED)


def _of_stream(frame: Frame, stream: Many, name: str, at: ir.Expr) -> Value:
    if name in stream.settled_by:
        frame.note(Event.SETTLED, at)
    elif name not in _STREAM_ATTRIBUTES:
        frame.note(Event.USED_AS_OTHER, at)
    return UNKNOWN


def field_of(frame: Frame, record: Record, key: Key, at: ir.Expr) -> Value | None:
    """A field that a record is known to have, or that is taken for a channel of its error."""
    part = record.get(key)
    if part is None and record.is_inferred and record.standing is Standing.ITEM:
        if vocabulary.is_error_key(key) and not record.closed:
            part = DERIVED_ERROR
        elif record.error_classes and not record.cls and vocabulary.is_kind_key(key):
            part = Tag()
    if part is not None and any(isinstance(option, Error) for option in options(part)):
        frame.note(Event.READ, at)
    return part and without(part, Vague.ABSENT)


def _of_record(frame: Frame, record: Record, name: str, at: ir.Expr) -> Value:
    part = field_of(frame, record, name, at)
    if part is not None and (record.taint or not record.cls or record.is_own):
        return part
    if name == "__class__":
        return type_of(record)
    if name == "__dict__":
        return record
    member = _member(frame, record, record.cls, name, at) if record.cls else None
    if part is not None:  # Its methods may have changed it since it was built.
        return join(part, member or NOTHING)
    if record.kind == "exception" and record.taint:
        return _of_exception(frame, record, name, member, at)
    if member is not None:
        return member
    if record.kind == "missing" or name in record.absent:
        return frame.crash(at)
    if record.kind == "tuple" and record.standing is Standing.PLAIN and record.length is None:
        return join_all(part for _, part in record.fields)  # A library's named tuple.
    return UNKNOWN


def _of_exception(
    frame: Frame, record: Record, name: str, member: Value | None, at: ir.Expr
) -> Value:
    if not frame.state.has_stream_error:
        return member if _is_method(member) else DERIVED_ERROR
    if member is not None or hasattr(BaseException, name):
        frame.note(Event.READ, at)
        return member if _is_method(member) else DERIVED_ERROR
    # A library's exception may have any attribute, and so may one that nobody has named.
    return frame.crash(at) if record.cls or not record.is_inferred else UNKNOWN


def _is_method(member: Value | None) -> TypeGuard[Value]:
    return member is not None and any(isinstance(option, Bound) for option in options(member))


def type_of(value: Value) -> Value:
    if isinstance(value, Record) and value.taint is Taint.ERROR:
        return TypeOf(value)
    if isinstance(value, Record) and value.cls:
        return Class(value.cls, value.is_exact)
    return DERIVED_ERROR if isinstance(value, Error) else UNKNOWN


def _of_class(frame: Frame, cls: Class, name: str, at: ir.Expr) -> Value:
    member = _member(frame, cls, cls.scope, name, at)
    is_enum = Role.ENUM_BASE in frame.analysis.classes.ancestry(cls.scope).roles
    if member is None or isinstance(member, Function | Bound | Union):
        return member or UNKNOWN
    value = member.value if isinstance(member, Const) else None
    if is_enum or type(value) is int:
        return Symbol(f"{cls.scope.name}.{name}", value)
    return member


def _of_module(frame: Frame, module: Module, name: str, at: ir.Expr) -> Value:
    names = frame.analysis.names
    found, path = names.member(module.module, name), module.module.path
    if not found and is_file(path):  # It may have a `__getattr__`.
        found = resolve.Variable(frame.analysis.project.file(path).scope, name)
    return located(frame, found, at)


def located(
    frame: Frame, target: resolve.Variable | resolve.Module | resolve.Library | None, at: ir.Expr
) -> Value:
    """The value of what a name has been resolved to."""
    match target:
        case resolve.Variable():
            value = frame.take(frame.analysis.variable(target), at)
            if isinstance(value, Const) and type(value.value) is int:
                return Symbol(target.name, value.value)
            return value
        case resolve.Module():
            return Module(target)
        case resolve.Library():
            return External(target.name)
    return UNKNOWN


def _member(
    frame: Frame,
    receiver: Value,
    cls: ir.Scope,
    name: str,
    at: ir.Expr,
    after: ir.Scope | None = None,
) -> Value | None:
    """What a class and its ancestors give for a name. `None` if they give nothing."""
    analysis = frame.analysis
    order = analysis.classes.ancestry(cls).order
    order = order[order.index(after) + 1 :] if after in order else order
    found = _defined(frame, order, name)
    members = [_bound(frame, option, receiver, at) for option in options(frame.take(found, at))]
    if isinstance(receiver, Record | Class) and not receiver.is_exact and not after:
        for method in [o for o in options(found.value) if isinstance(o, Function)][:1]:
            overrides = Overrides(receiver, cls, method.stands_for or method.scope)
            is_read_now = method.binding is Binding.PROPERTY
            members += (
                [overriding(frame, overrides, at) if is_read_now else overrides]
                if overrides.method.name == name
                else []
            )
    if isinstance(receiver, Record) and not after:
        # What an instance is set to can be changed from outside, so no constant is believed.
        members = [UNKNOWN if _is_setting(m) and not receiver.taint else m for m in members]
        for owner in order:
            if isinstance(owner, ir.Scope):
                stored = frame.take(analysis.stored_attribute(owner, name), at)
                members += [UNKNOWN if isinstance(o, Const) else o for o in options(stored)]
    return join_all(members) if members else None


def _is_setting(value: Value) -> bool:
    return isinstance(value, Const) and not isinstance(value.value, str)


def _defined(frame: Frame, order: tuple[object, ...], name: str) -> Result:
    analysis = frame.analysis
    catalogue = analysis.catalogue
    for ancestor in order:
        if isinstance(ancestor, resolve.Unreadable):
            return Result(Broken(*ancestor))
        known = ancestor.name if isinstance(ancestor, resolve.Library) else ""
        if isinstance(ancestor, ir.Scope):
            known = analysis.names.catalogued_name(ancestor)
            is_catalogued = known and catalogue.member(known, name) in catalogue.by_call
            if not is_catalogued and analysis.names.binds(ancestor, name):
                own = analysis.variable(resolve.Variable(ancestor, name))
                step = catalogue.member(known, name)
                return (
                    own.plus(Result(External(step))) if step in catalogue.declared_prefixes else own
                )
        if known and (member := catalogue.member(known, name)) in catalogue.prefixes:
            return Result(External(member))
    return Result()


def overriding(frame: Frame, overrides: Overrides, at: ir.Expr) -> Value:
    """The methods that subclasses put in place of one."""
    receiver, method = overrides.receiver, overrides.method
    owners = frame.analysis.classes.overrides(overrides.cls, method)
    return (
        join_all(
            _bound(frame, option, _narrowed(frame, receiver, owner), at)
            for owner in owners or ()
            for option in options(
                frame.analysis.variable(resolve.Variable(owner, method.name)).value
            )
        )
        if owners is not None
        else UNKNOWN
    )


def _bound(frame: Frame, member: Value, receiver: Value, at: ir.Expr) -> Value:
    if not isinstance(member, Function) or member.binding is Binding.STATIC:
        return member
    if member.binding is Binding.CLASS_METHOD:
        if isinstance(receiver, Record) and receiver.cls:
            receiver = Class(receiver.cls, receiver.is_exact)
        return Bound(member, (receiver,))
    if isinstance(receiver, Class):
        return member
    if member.binding is Binding.PROPERTY:
        return frame.call(member, Arguments([receiver]), at)
    return Bound(member, (receiver,))


def _narrowed(frame: Frame, receiver: Value, cls: ir.Scope) -> Value:
    if isinstance(receiver, Record):
        return replace(receiver, cls=cls, classes=frame.analysis.classes.ancestry(cls).names)
    return Class(cls, is_exact=False)

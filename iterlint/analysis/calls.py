"""A call: its arguments, and which of the other modules knows its callee."""

from __future__ import annotations

from iterlint.analysis import instances, library, members, methods, models
from iterlint.analysis.agent_tools import MORE_SETTINGS
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.functions import call_function, call_unknown, is_interface
from iterlint.analysis.typed import is_unknown, may_give_stream, resolved
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Bound,
    Broken,
    Class,
    Const,
    Error,
    External,
    Function,
    Job,
    Overrides,
    Param,
    Record,
    Standing,
    Super,
    Tag,
    Taint,
    TupleClass,
    Vague,
    Value,
    bounded,
    join,
    options,
    result_of,
    without,
)
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir

#: These roles are for a method of an error item, and say nothing of one of another object.
_OF_ITEMS = (Role.COPY, Role.ENCODE)


def evaluate_call(frame: Frame, call: ir.Call) -> Value:
    func = call.func
    if not isinstance(func, ir.Attr):
        callee = frame.need(func)
        return frame.call(callee, arguments_of(frame, call), call)
    given = frame.need(func.base)
    arguments = arguments_of(frame, call)
    if isinstance(given, Param) and func.name in methods.ADD_ONE and arguments.taint >= Taint.TAG:
        frame.state.is_told = True
    if func.name in methods.ADD_ONE and arguments.positional:
        frame.watch(call, arguments.positional[-1])
    receiver = resolved(frame, given, is_receiver=True)
    if len(options(receiver)) > 1:  # Of `None` and something else, only the latter has methods.
        receiver = without(receiver, Const(None))
    has_own_class = any(isinstance(o, Record) and o.cls for o in options(receiver))
    return frame.each(
        receiver, lambda o: _call_method(frame, o, func, arguments, call, has_own_class)
    )


def arguments_of(frame: Frame, call: ir.Call) -> Arguments:
    arguments = Arguments()
    for expr, keyword, star in call.arguments:
        value = frame.evaluate(expr)
        if star == "**":
            _spread_keywords(arguments, result_of(frame.force(value)))
        elif star and isinstance(value, Record) and value.length is not None and value.closed:
            arguments.positional += [part for _, part in value.fields]
        elif star or (arguments.more_positional and not keyword):
            element = methods.elements_of(frame, value, expr) if star else value
            arguments.more_positional = join(arguments.more_positional or NOTHING, element)
        elif keyword:
            arguments.keywords[keyword] = value
        else:
            arguments.positional.append(value)
    return arguments


def _spread_keywords(arguments: Arguments, mapping: Value) -> None:
    if isinstance(mapping, Record):
        for key, part in mapping.fields:
            is_optional = Vague.ABSENT in options(part)
            arguments.keywords[str(key)] = (
                join(without(part, Vague.ABSENT), UNKNOWN) if is_optional else part
            )
    if not isinstance(mapping, Record) or not mapping.closed or mapping.standing is Standing.ITEM:
        arguments.more_keywords = join(arguments.more_keywords or NOTHING, mapping)


def _call_method(
    frame: Frame,
    receiver: Value,
    func: ir.Attr,
    arguments: Arguments,
    call: ir.Call,
    has_own_class: bool,
) -> Value:
    name = func.name
    if (value := methods.call_method(frame, receiver, call, arguments)) is not None:
        return value
    if isinstance(receiver, Job):
        receiver = UNKNOWN if receiver.taint else result_of(receiver)
    if isinstance(receiver, Super) and name == "__init__":
        return _initialise_base(frame, receiver, arguments, call)
    is_field = isinstance(receiver, Record) and receiver.get(name) is not None
    is_foreign_item = receiver.taint and not (isinstance(receiver, Record) and receiver.cls)
    if is_foreign_item and not is_field and (value := methods.by_role(frame, receiver, name, call)):
        return value
    callee = members.attribute(frame, receiver, name, func)
    if (
        is_field
        and isinstance(callee, Error)
        and (name == "result" or frame.body.is_discarded(call))
    ):
        return members.asked(frame, call)
    if is_field and callee.taint:
        return callee  # A contract writes a method without arguments as it does an attribute.

    def invoke(option: Value) -> Value:
        if isinstance(option, External):
            return _call_library(frame, option, receiver, arguments, call, may_match_shape=True)
        may_be_foreign = is_interface(frame.analysis, option) and not receiver.taint
        if may_be_foreign and (value := library.call_by_shape(frame, call, arguments)):
            return _after_unknown(frame, arguments, call, value)
        if not is_unknown(option) or option is Vague.TEST_DOUBLE:
            return frame.call(option, arguments, call)
        return _call_unknown_method(frame, receiver, name, arguments, call, not has_own_class)

    return frame.each(callee, invoke)


def _initialise_base(frame: Frame, base: Super, arguments: Arguments, call: ir.Call) -> Value:
    """`super().__init__(...)` sets fields of the instance that is being built."""
    name, env = frame.scope.parameters[0].name if frame.scope.parameters else "", frame.state.env
    record = env.get(name)
    if not isinstance(record, Record) or not record.cls:
        return call_unknown(frame, arguments, call)
    own = frame.analysis.classes.ancestry(record.cls).own
    later = own[own.index(base.after) + 1 :] if base.after in own else []
    owner = next((cls for cls in later if frame.analysis.names.binds(cls, "__init__")), None)
    fields = (
        instances.initialised(frame, record, owner, arguments, call)
        if owner
        else instances.as_fields(arguments)
    )
    for key, part in fields.items():
        record = record.with_field(key, part)
    env[name] = record
    return Const(None)


def _call_unknown_method(
    frame: Frame,
    receiver: Value,
    name: str,
    arguments: Arguments,
    call: ir.Call,
    may_match_shape: bool,
) -> Value:
    if isinstance(receiver, Class):
        if spread := instances.as_keywords(frame, arguments):
            return instances.construct(frame, receiver, spread, call)
        return call_unknown(frame, arguments, call)
    if (
        isinstance(receiver, Record)
        and receiver.cls
        and (found := methods.by_role(frame, receiver, name, call))
    ):
        return found
    match receiver:
        case Record(kind="object", cls=None, is_inferred=True, standing=Standing.ITEM):
            frame.pass_on(receiver, call, Event.PASSED_ON)  # A library's method may look.
        case Record(cls=None, standing=Standing.PLAIN):
            frame.pass_on(receiver, call, Event.PASSED_ON)  # So may one of what holds the items.
    if (
        may_match_shape
        and not receiver.taint
        and (value := library.call_by_shape(frame, call, arguments))
    ):
        return _after_unknown(frame, arguments, call, value)
    role = frame.analysis.catalogue.method_roles.get(name)
    if role in models.MODELS and role not in _OF_ITEMS:
        return models.MODELS[role](models.Call(frame, arguments, call))
    return call_unknown(frame, arguments, call)


def _after_unknown(frame: Frame, arguments: Arguments, at: ir.Expr, value: Value) -> Value:
    call_unknown(frame, arguments, at)
    return value


def call_value(frame: Frame, callee: Value, arguments: Arguments, at: ir.Expr) -> Value:
    match callee:
        case Function():
            return call_function(frame, callee, arguments, at)
        case Bound():
            given = arguments.after(*callee.positional)
            given.keywords = dict(callee.keywords) | given.keywords
            return frame.call(callee.callee, given, at)
        case Overrides():
            has_item = frame.state.has_stream_error and (arguments.taint or callee.receiver.taint)
            is_wanted = has_item or may_give_stream(frame, callee.method)
            found = members.overriding(frame, callee, at) if is_wanted else NOTHING
            return NOTHING if found is NOTHING else frame.call(found, arguments, at)
        case Class():
            return instances.construct(frame, callee, arguments, at)
        case TupleClass():
            return instances.construct_tuple(frame, callee, arguments)
        case External():
            return _call_library(frame, callee, UNKNOWN, arguments, at, may_match_shape=False)
        case Record(cls=ir.Scope()):
            return frame.call(members.attribute(frame, callee, "__call__", at), arguments, at)
        case Param():
            frame.state.is_told |= arguments.taint >= Taint.TAG and not frame.state.has_stream_error
            known = [o for o in options(resolved(frame, callee)) if isinstance(o, Record | Class)]
            if known and not arguments.taint:
                return frame.call(known[0], arguments, at)
        case Const(value=None) if not arguments.taint:
            return NOTHING
        case Broken() | Vague.TEST_DOUBLE:
            return _after_unknown(frame, arguments, at, callee)
        case Error() | Tag() if not arguments.taint:
            return callee
    return call_unknown(frame, arguments, at)


def _call_library(
    frame: Frame,
    callee: External,
    receiver: Value,
    arguments: Arguments,
    at: ir.Expr,
    may_match_shape: bool,
) -> Value:
    catalogue, name = frame.analysis.catalogue, callee.name
    owner, _, last = name.rpartition(".")
    value = None
    if name in catalogue.by_call:
        value = library.call_by_name(frame, name, receiver, arguments, at)
        if value is not None:
            return (
                value if name in catalogue.runners else _after_unknown(frame, arguments, at, value)
            )
    elif may_match_shape and isinstance(at, ir.Call):
        value = library.call_by_shape(frame, at, arguments, catalogue.owners.get(owner))
        if value is not None:
            return _after_unknown(frame, arguments, at, value)
    role = catalogue.roles.get(name) or catalogue.method_roles.get(last)
    if role in models.MODELS and (name in catalogue.roles or role not in _OF_ITEMS):
        return models.MODELS[role](models.Call(frame, arguments, at))
    if role is Role.FROM_MAPPING and (spread := instances.as_keywords(frame, arguments)):
        return instances.construct_foreign(frame, owner, spread, at, is_model=True)
    is_class = last[:1].isupper() and not callee.is_called
    if is_class and (name not in catalogue.prefixes or name in catalogue.by_item_type):
        return instances.construct_foreign(frame, name, arguments, at)
    result = call_unknown(frame, arguments, at)
    if result.taint or name not in catalogue.prefixes:
        return result
    return External(name, True, _settings(arguments))


def _settings(arguments: Arguments) -> tuple[tuple[Key, Value], ...]:
    given: list[tuple[Key, Value]] = [("", Const(None)), *enumerate(arguments.positional[:1])]
    given += arguments.keywords.items()
    if arguments.more_keywords:
        given.append((MORE_SETTINGS, UNKNOWN))
    return tuple((key, bounded(value)) for key, value in given)

"""The values that annotations and unknown parameters stand for."""

from __future__ import annotations

from functools import partial

from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Broken,
    Class,
    Const,
    External,
    Many,
    Param,
    Record,
    Vague,
    Value,
    join,
    join_all,
    options,
    result_of,
    tuple_of,
)
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import ItemKind
from iterlint.ir import nodes as ir
from iterlint.resolve.annotations import NONE_TYPE, Type, types_of
from iterlint.resolve.classes import is_library_exception
from iterlint.resolve.names import Library, Unreadable

ITERABLES = (Role.ITERATOR_TYPE, Role.ITERABLE_TYPE)
_COLLECTIONS = (*ITERABLES, Role.COLLECTION_TYPE)
_TEXTS = (Library("builtins.str"), Library("builtins.bytes"))
_NUMBERS = (Library("builtins.bool"), Library("builtins.int"), Library("builtins.float"))
#: With one of these, an instance can be iterated, entered or called.
_PROTOCOL_METHODS = frozenset(("__iter__", "__aiter__", "__enter__", "__aenter__", "__call__"))
_SORTS = {"builtins.str": Vague.TEXT, "builtins.float": Vague.NUMBER}


def is_unknown(value: Value) -> bool:
    return isinstance(value, Vague | Param)


def instance(frame: Frame, cls: ir.Scope, is_exact: bool = False) -> Record:
    ancestry = frame.analysis.classes.ancestry(cls)
    if Role.MAPPING_BASE in ancestry.roles:
        return Record("mapping")
    kind: ItemKind = "exception" if ancestry.is_exception else "object"
    return Record(kind, cls=cls, is_exact=is_exact, classes=ancestry.names)


def declared(frame: Frame, annotation: ir.Expr, receiver: Value = UNKNOWN) -> Value:
    """What has this annotation. `receiver` is what `Self` means."""
    types = [t for t in types_of(frame.analysis.names, annotation) if t != NONE_TYPE]
    return join_all([_of_type(frame, member, receiver) for member in types] or [UNKNOWN])


def _of_type(frame: Frame, member: Type, receiver: Value) -> Value:
    parts = [
        frame.later(argument, "type", partial(declared, annotation=argument))
        for argument in member.arguments
    ]
    match member.of:
        case Unreadable():
            return Broken(*member.of)
        case ir.Scope():
            is_enum = Role.ENUM_BASE in frame.analysis.classes.ancestry(member.of).roles
            return UNKNOWN if is_enum else instance(frame, member.of)
        case Library(name=name) if name in _SORTS:
            return _SORTS[name]
        case Library(name=name) if not member.role and name in frame.analysis.catalogue.prefixes:
            return External(name, is_called=True)
    if member.role is Role.SELF_TYPE:
        return _as_instance(frame, receiver)
    if parts and member.role in _COLLECTIONS:
        return Many(parts[0])
    if len(parts) == 2 and member.role is Role.MAPPING_TYPE:
        return Many(parts[0], parts[1])
    if parts and member.role is Role.TUPLE_TYPE:
        last = member.arguments[-1]
        return (
            Many(parts[0]) if isinstance(last, ir.Const) and last.value is ... else tuple_of(parts)
        )
    if parts and member.role is Role.TYPE:
        found = [o.cls for o in options(frame.force(parts[0])) if isinstance(o, Record) and o.cls]
        return join_all([Class(cls, is_exact=False) for cls in found] or [UNKNOWN])
    return UNKNOWN


def _as_instance(frame: Frame, receiver: Value) -> Value:
    if isinstance(receiver, Class):
        return instance(frame, receiver.scope, receiver.is_exact)
    return receiver


def gives_iterator(frame: Frame, function: ir.Scope) -> bool:
    types = types_of(frame.analysis.names, function.returns) if function.returns else ()
    return any(member.role is Role.ITERATOR_TYPE for member in types)


def may_give_stream(frame: Frame, function: ir.Scope) -> bool:
    """False if it is declared to give one thing, so that its overrides do too."""
    if function.is_generator or not function.returns:
        return True
    types = types_of(frame.analysis.names, function.returns)
    return any(member.role in _COLLECTIONS or member.of is None for member in types)


def is_inert(frame: Frame, annotation: ir.Expr, may_be_item: bool) -> bool:
    """Whether what has this type can be no stream, nor an error item if it `may_be_item`."""
    names = frame.analysis.names

    def is_plain(member: Type) -> bool:
        parts = [part for argument in member.arguments for part in types_of(names, argument)]
        if member.role is Role.COLLECTION_TYPE:
            return bool(parts) and all(map(_is_scalar, parts))
        if may_be_item:  # Text may be an encoded event.
            return _is_scalar(member) and member.of not in _TEXTS
        if member.role is Role.TUPLE_TYPE:
            return bool(parts) and all(map(_is_scalar, parts))
        if member.role is Role.MAPPING_TYPE:
            return not any(part.role in ITERABLES or _is_error_type(part) for part in parts)
        if isinstance(member.of, ir.Scope):
            return _PROTOCOL_METHODS.isdisjoint(frame.analysis.classes.method_names(member.of))
        return _is_scalar(member)

    return all(map(is_plain, types_of(names, annotation)))


def _is_scalar(member: Type) -> bool:
    return member == NONE_TYPE or member.of in (*_NUMBERS, *_TEXTS)


def _is_error_type(member: Type) -> bool:
    return isinstance(member.of, Library) and is_library_exception(member.of.name)


def with_declared(
    frame: Frame, value: Value, annotation: ir.Expr, receiver: Value = UNKNOWN
) -> Value:
    """A value, with its annotation's word for whatever is not known of it."""
    found = options(frame.force(value))
    is_vague = [
        is_unknown(o) or isinstance(o, Const) or (isinstance(o, Many) and o.element is NOTHING)
        for o in map(result_of, found)
    ]
    if found and not any(is_vague):
        return join_all(found)
    stated = declared(frame, annotation, receiver)
    if isinstance(stated, Vague):
        return join_all(found) if found else stated
    return join_all([*[option for option in found if not isinstance(option, Vague)], stated])


def resolved(frame: Frame, value: Value, is_receiver: bool = False) -> Value:
    """The value, worked out, with what is known of each parameter in it in that one's place.

    If a method is called on it, the function's callers are asked too.
    """
    value = frame.force(value)
    if not any(isinstance(option, Param) for option in options(value)):
        return value
    return join_all(
        _of_parameter(frame, o, is_receiver) if isinstance(o, Param) else o for o in options(value)
    )


def _of_parameter(frame: Frame, param: Param, is_receiver: bool) -> Value:
    scope = param.scope
    parameter = next(p for p in scope.parameters if p.name == param.name)
    if scope.kind is ir.ScopeKind.COMPREHENSION and isinstance(loop := scope.body[0], ir.For):
        return frame.analysis.value_at(loop.site)
    if parameter.kind in ("*", "**"):
        return UNKNOWN
    stated = declared(frame, parameter.annotation) if parameter.annotation else UNKNOWN
    if stated is not UNKNOWN:
        return stated
    default = parameter.default
    if (
        isinstance(default, ir.Call)
        and frame.analysis.names.role_of(default.func) is Role.DEPENDENCY
    ):
        providers = [frame.analysis.value_at(argument.value) for argument in default.arguments[:1]]
        provided = join_all(result_of(frame.call(p, Arguments(), default)) for p in providers)
        # A provider that yields hands over what it yields.
        return frame.force(provided.element) if isinstance(provided, Many) else provided
    return (
        join(UNKNOWN, frame.analysis.passed_arguments(scope, param.name))
        if is_receiver
        else UNKNOWN
    )

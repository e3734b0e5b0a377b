"""Calling a class: what the new instance holds."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from iterlint.analysis import containers
from iterlint.analysis.evidence import built, constant, error_tag, is_tag_key, looks_like_error
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.functions import call_function
from iterlint.analysis.typed import instance
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Class,
    Const,
    External,
    Function,
    Purpose,
    Record,
    Symbol,
    Taint,
    TupleClass,
    Value,
    bounded,
    join,
    join_all,
    options,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir
from iterlint.resolve.classes import is_library_exception, library_class_names
from iterlint.resolve.names import Library, Variable

Fields = dict[Key, Value]


def construct(frame: Frame, cls: Class, arguments: Arguments, at: ir.Expr) -> Value:
    analysis, scope = frame.analysis, cls.scope
    ancestry = analysis.classes.ancestry(scope)
    known = analysis.names.catalogued_name(scope)
    # A config describes only some methods of a class, and its source tells of the others.
    if known in analysis.catalogue.owners and known not in analysis.catalogue.declared_prefixes:
        return frame.call(External(known), arguments, at)
    if Role.ENUM_BASE in ancestry.roles:
        return containers.item(frame, UNKNOWN, next(iter(arguments), UNKNOWN), at)
    record = replace(instance(frame, scope, cls.is_exact), is_inferred=True, is_own=True)
    owner = next((c for c in ancestry.own if analysis.names.binds(c, "__init__")), None)
    if owner and _may_be_error(frame, record, arguments):
        fields = initialised(frame, record, owner, arguments, at)
    elif owner:
        fields = {}
    else:
        fields = _declared(frame, scope, arguments, at)
    if Role.TUPLE_BASE in ancestry.roles:
        record = replace(record, length=len(fields))
    record = replace(record, closed=record.kind == "mapping" and not arguments.more_keywords)
    return _filled(frame, record, _class_tags(frame, ancestry.own) | fields)


def _may_be_error(frame: Frame, record: Record, arguments: Arguments) -> bool:
    """Whether it is worth running `__init__`. Most instances are only called."""
    if arguments.taint or looks_like_error(record):
        return True
    return any(map(vocabulary.is_error_key, arguments.keywords)) or any(
        error_tag(0, constant(frame, value)) for value in arguments
    )


def _filled(frame: Frame, record: Record, fields: Fields) -> Record:
    settled = [
        (key, bounded(constant(frame, part) if is_tag_key(key) else part))
        for key, part in fields.items()
    ]
    return built(frame, replace(record, fields=tuple(settled)))


def _class_tags(frame: Frame, classes: list[ir.Scope]) -> Fields:
    """A class that sets `type = "error"` for all of its instances."""
    fields: Fields = {}
    for cls in reversed(classes) if frame.state.flight or len(classes) < 8 else ():
        for name in frame.analysis.project.file(cls.path).assigned_names(cls):
            if is_tag_key(name):
                value = frame.analysis.variable(Variable(cls, name)).value
                known = [o for o in options(value) if isinstance(o, Const | Symbol | External)]
                fields |= {name: known[0]} if known else {}
    return fields


def initialised(
    frame: Frame, record: Record, owner: ir.Scope, arguments: Arguments, at: ir.Expr
) -> Fields:
    """The fields that a class's `__init__` sets."""
    fields: Fields = {}
    for method in options(frame.analysis.variable(Variable(owner, "__init__")).value):
        if isinstance(method, Function):
            method = replace(method, purpose=Purpose.CONSTRUCT)
            for made in options(call_function(frame, method, arguments.after(record), at)):
                fields |= made.fields if isinstance(made, Record) else ()
    if arguments.taint > max((part.taint for part in fields.values()), default=Taint.NONE):
        # It has gone somewhere that cannot be followed, such as a library's `__init__`.
        fields |= as_fields(arguments)
    return fields


def _declared(frame: Frame, cls: ir.Scope, arguments: Arguments, at: ir.Expr) -> Fields:
    """The fields of a dataclass, a model, a named tuple or a typed dict."""
    declared = frame.analysis.classes.fields(cls)
    given = as_fields(arguments, list(declared))
    fields: Fields = {}
    for name, statement in declared.items():
        default = statement.value
        if name in given or not default:
            fields |= {name: given[name]} if name in given else {}
        elif isinstance(default, ir.Const):
            fields[name] = Const(default.value)
        else:
            fields[name] = frame.later(at, name, partial(_default, default))
        if (
            arguments.more_keywords
            and name in fields
            and name not in given
            and not is_tag_key(name)
        ):
            fields[name] = join(fields[name], UNKNOWN)
    if any(isinstance(a, Library) for a in frame.analysis.classes.ancestry(cls).order):
        return fields | given
    return fields | {key: part for key, part in given.items() if part.taint or not declared}


def _default(expr: ir.Expr, frame: Frame) -> Value:
    return frame.analysis.value_at(expr)


def as_fields(arguments: Arguments, names: list[str] | None = None) -> Fields:
    """Arguments by their keywords. A positional one with no name is taken for the message."""
    fields: Fields = {}
    for position, value in enumerate(arguments.positional):
        key = names[position] if names and position < len(names) else "args"
        fields[key] = join(fields.get(key, NOTHING), value)
    spread = [v for v in (arguments.more_positional, arguments.more_keywords) if v and v.taint]
    fields.update(arguments.keywords.items())
    return fields | {"args": join_all(spread)} if spread else fields


def construct_tuple(frame: Frame, cls: TupleClass, arguments: Arguments) -> Value:
    given = as_fields(arguments, list(cls.names))
    record = Record(length=len(cls.names), is_inferred=True)
    return _filled(frame, record, {name: given.get(name, UNKNOWN) for name in cls.names})


def construct_foreign(
    frame: Frame, name: str, arguments: Arguments, at: ir.Expr, is_model: bool = False
) -> Value:
    """An instance of a library's class, with its keyword arguments for fields."""
    # A `Timeout` that code builds is a setting more often than an exception.
    is_setting = not (name.startswith("builtins.") or vocabulary.names_failure(name))
    is_exception = is_library_exception(name) and not (is_model or is_setting)
    if not is_exception:
        for value in arguments:
            frame.pass_on(value, at, Event.PASSED_ON)
    record = Record(
        "exception" if is_exception else "object",
        closed=not is_exception and not arguments.more_keywords,
        classes=tuple(library_class_names(name)),
        is_inferred=not name.startswith("builtins."),
    )
    return _filled(frame, record, as_fields(arguments))


def as_keywords(frame: Frame, arguments: Arguments) -> Arguments | None:
    """For a class method from a library that takes one dict, as `model_validate` does."""
    given = frame.force(arguments.positional[0]) if len(arguments.positional) == 1 else None
    if not isinstance(given, Record) or given.kind != "mapping":
        return None
    spread = Arguments([], {str(key): part for key, part in given.fields})
    spread.more_keywords = None if given.closed else given
    return spread

"""Streams that an annotation declares."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from iterlint.analysis.facts import Failure, Stream
from iterlint.analysis.frame import Frame
from iterlint.analysis.items import as_item, failure_of, shape_of
from iterlint.analysis.typed import ITERABLES, instance
from iterlint.analysis.values import UNKNOWN, Error, Many, Record, Tag, Value
from iterlint.contracts import vocabulary
from iterlint.contracts.describe import describe
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir
from iterlint.resolve.annotations import NONE_TYPE, Type, types_of
from iterlint.resolve.classes import is_library_exception, library_class_names
from iterlint.resolve.names import Library

#: A larger union lists every event of a program, and not those of one function.
_SMALL_UNION = 4


class Declaration(NamedTuple):
    """What an iterator's annotation says of its items."""

    errors: tuple[Record, ...] = ()
    has_others: bool = True
    #: The contract of the library whose events they are.
    library: Contract | None = None
    #: False for a plain `Iterable`, which may be a list that was finished long ago.
    is_iterator: bool = True


def of_parameter(frame: Frame, parameter: ir.Parameter) -> tuple[Failure, ...]:
    if not parameter.annotation or parameter.kind in ("*", "**"):
        return ()
    declaration = read(frame, parameter.annotation)
    library = declaration.library
    if library and library.calls and not declaration.is_iterator:
        return ()  # A plain `Iterable` of a library's events is usually their history.
    found = failures(declaration, parameter.name, parameter.annotation)
    for member in types_of(frame.analysis.names, parameter.annotation):
        name = member.of.name if isinstance(member.of, Library) else ""
        for contract in frame.analysis.catalogue.by_stream_type.get(name, ()):
            found += failures(Declaration(library=contract), parameter.name, parameter.annotation)
    return tuple(
        f._replace(
            stream=f.stream._replace(
                is_parameter=True, contract=f.stream.contract._replace(dropped="allowed")
            )
        )
        for f in found
        if f.stream
    )


def failures(declaration: Declaration, name: str, annotation: ir.Expr) -> tuple[Failure, ...]:
    if library := declaration.library:
        stream = Stream(name, library._replace(at=(), delivery="stream", tool_errors=None))
        return tuple(failure_of(stream, form) for form in library.errors)
    items = declaration.errors if declaration.has_others else ()
    shapes = [shape_of(item) for item in items]
    forms = [ErrorForm(s, *describe(s, by_class=True), emitter=annotation) for s in shapes]
    stream = Stream(name, Contract("inferred", tuple(forms)))
    return tuple(
        Failure(Many(item, after_error="unknown"), stream, form)
        for item, form in zip(items, forms, strict=True)
    )


def read(frame: Frame, annotation: ir.Expr) -> Declaration:
    names = frame.analysis.names
    iterables = [t for t in types_of(names, annotation) if t.role in ITERABLES and t.arguments]
    members = [member for t in iterables for member in types_of(names, t.arguments[0])]
    if not members:
        return Declaration()
    is_iterator = any(iterable.role is Role.ITERATOR_TYPE for iterable in iterables)
    if len(members) <= _SMALL_UNION and (library := _library_of(frame, members)):
        return Declaration(library=library, is_iterator=is_iterator)
    errors, has_others = _split(frame, members)
    if len(members) > _SMALL_UNION:
        written = {ir.last_name(part) for part in annotation.walk()}
        errors = [e for e in errors if e.kind == "exception" or e.classes[0] in written]
    pairs = [pair for member in members if (pair := _pair(frame, member))]
    if pairs:
        return Declaration((*(errors if has_others else ()), *pairs))
    return Declaration(tuple(errors), has_others)


def _library_of(frame: Frame, members: list[Type]) -> Contract | None:
    for member in members:
        name = member.of.name if isinstance(member.of, Library) else ""
        if isinstance(member.of, ir.Scope):
            name = frame.analysis.names.catalogued_name(member.of)
        if contract := frame.analysis.catalogue.by_item_type.get(name):
            return contract
    return None


def _split(frame: Frame, members: list[Type]) -> tuple[list[Record], bool]:
    """The error items among these types, and whether there are others."""
    known = [m for m in members if m != NONE_TYPE and m.role is not Role.ANY_TYPE]
    found = [_error_of(frame, member) for member in known]
    others = frozenset(_name_of(m) for m, error in zip(known, found, strict=True) if not error)
    return [
        replace(e, others=others if "" not in others else frozenset()) for e in found if e
    ], None in found


def _name_of(member: Type) -> str:
    return member.of.name.rpartition(".")[2] if isinstance(member.of, ir.Scope | Library) else ""


def _error_of(frame: Frame, member: Type) -> Record | None:
    name = _name_of(member)
    if isinstance(member.of, Library):
        if member.of.name.startswith("builtins."):
            is_exception = is_library_exception(member.of.name)
            classes = tuple(library_class_names(member.of.name))
            return (
                as_item(Record("exception", classes=classes, error_classes=(name,)))
                if is_exception
                else None
            )
        if not vocabulary.names_error_class(name):
            return None
        # A library's `Error` may be an exception as well as an event.
        classes = (name, "Exception", "BaseException")
        return as_item(Record(classes=(name,), error_classes=classes, is_inferred=True))
    if not isinstance(member.of, ir.Scope):
        return None
    record = instance(frame, member.of)
    if record.kind != "exception" and not vocabulary.names_error_class(name):
        return None
    fields = () if record.kind == "exception" else tuple(_fields(frame, member.of).items())
    if record.kind == "mapping":
        return (
            as_item(replace(record, fields=fields, classes=(name,), is_inferred=True))
            if fields
            else None
        )
    return as_item(replace(record, fields=fields, error_classes=(name,), is_inferred=True))


def _fields(frame: Frame, cls: ir.Scope) -> dict[Key, Value]:
    fields: dict[Key, Value] = {}
    for name, statement in frame.analysis.classes.fields(cls).items():
        if vocabulary.is_error_key(name) or vocabulary.is_text_key(name):
            fields[name] = Error(None)
        elif vocabulary.is_kind_key(name) or vocabulary.is_status_key(name):
            fields[name] = _tag(frame, statement)
        else:
            fields[name] = Error(None)
    return fields


def _tag(frame: Frame, field: ir.Assign) -> Value:
    """The one value that a field is declared to have."""
    types = types_of(frame.analysis.names, field.annotation) if field.annotation else ()
    listed = [a for t in types if t.role is Role.LITERAL_TYPE for a in t.arguments]
    value = field.value if not listed else listed[0] if len(listed) == 1 else None
    if isinstance(value, ir.Const):
        return Tag((str(value.value),))
    return (
        Tag((ir.last_name(value),), symbol=ir.dotted_name(value))
        if value and ir.dotted_name(value)
        else Tag()
    )


def _pair(frame: Frame, member: Type) -> Record | None:
    """A tuple with a slot that is an error on some items only."""
    slots = member.arguments if member.role is Role.TUPLE_TYPE else ()
    for position, slot in reversed(list(enumerate(slots))):
        types = list(types_of(frame.analysis.names, slot))
        errors, has_others = _split(frame, types)
        if errors and (has_others or NONE_TYPE in types):
            part = errors[0] if has_others else Error(is_exception=errors[0].kind == "exception")
            fields = tuple((at, part if at == position else UNKNOWN) for at in range(len(slots)))
            return as_item(
                Record("tuple", fields, closed=True, length=len(slots), is_inferred=True)
            )
    return None

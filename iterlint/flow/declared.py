"""Streams that an annotation declares."""

from __future__ import annotations

from iterlint.contracts.describe import describe
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import Fault, Item, Key, Shape, Tag
from iterlint.contracts.vocabulary import (
    TEXT_KEYS,
    is_error_key,
    names_error_type,
)
from iterlint.flow.instances import foreign_instance, own_instance
from iterlint.flow.names import ClassName, class_names
from iterlint.lower.nodes import Attr, Const, Expr, Index, last_name
from iterlint.resolve.annotations import alternatives, instances_of, type_arguments
from iterlint.resolve.classes import constructor_parameters
from iterlint.resolve.refs import External, Instance
from iterlint.resolve.resolver import Resolver
from iterlint.source.scan import ITERABLE_TYPES


def item_types(resolver: Resolver, annotation: Expr) -> list[Expr]:
    """The members of the union that an iterator's items are declared as."""
    if isinstance(annotation, Attr):  # An alias is sought only where it is imported by name.
        return []
    return [
        member
        for iterable in alternatives(resolver, annotation)
        if isinstance(iterable, Index) and last_name(iterable.base).endswith(ITERABLE_TYPES)
        for member in alternatives(resolver, type_arguments(iterable)[0])
    ]


def catalogued_items(resolver: Resolver, members: list[Expr]) -> Contract | None:
    """The contract of the library whose events these are."""
    by_item_type = resolver.project.catalogue.by_item_type
    for member in members:
        for ref in instances_of(resolver, member):
            name = resolver.catalogued_name(ref.definition) if isinstance(ref, Instance) else None
            if contract := by_item_type.get(ref.name if isinstance(ref, External) else name or ""):
                return contract
    return None


def declared_errors(resolver: Resolver, members: list[Expr]) -> list[ErrorForm]:
    """The error items among these types, unless they all are."""
    errors, has_others = _split(resolver, members)
    shapes = errors if has_others else []
    shapes += [shape for member in members if (shape := _pair(resolver, member))]
    return [ErrorForm(shape, *describe(shape)) for shape in dict.fromkeys(shapes)]


def are_all_errors(resolver: Resolver, members: list[Expr]) -> bool:
    errors, has_others = _split(resolver, members)
    return bool(errors) and not has_others


def _split(resolver: Resolver, members: list[Expr]) -> tuple[list[Shape], bool]:
    errors: list[Shape] = []
    has_others = False
    for member in members:
        if isinstance(member, Const):
            continue
        named = member.base if isinstance(member, Index) else member
        classes = class_names(resolver, named) or [ClassName("", False)]
        found = [_error_instance(resolver, cls) for cls in classes]
        errors += filter(None, found)
        has_others |= None in found
    return errors, has_others


def _error_instance(resolver: Resolver, cls: ClassName) -> Shape:
    if not names_error_type(cls.name):
        return None
    if not cls.definition:
        return foreign_instance(cls.name, (), ())
    fields: list[tuple[Key, Shape]] = []
    for parameter in () if cls.is_exception else constructor_parameters(resolver, cls.definition):
        if is_error_key(parameter.name) or parameter.name in TEXT_KEYS:
            fields.append((parameter.name, Fault()))
        elif (
            isinstance(declared := parameter.annotation, Index)
            and last_name(declared.base) == "Literal"
        ):
            values = [getattr(v, "value", None) or last_name(v) for v in type_arguments(declared)]
            fields.append((parameter.name, Tag(tuple(map(str, values)))))
    item = own_instance(resolver, cls.definition, dict(fields))
    return item if fields or item.kind != "mapping" else None


def _pair(resolver: Resolver, member: Expr) -> Shape:
    """A tuple with a slot that is an error on some items only."""
    if not isinstance(member, Index) or last_name(member.base) not in ("tuple", "Tuple"):
        return None
    slots = type_arguments(member)
    for index, slot in reversed(list(enumerate(slots))):
        types = alternatives(resolver, slot)
        errors, has_others = _split(resolver, types)
        is_optional = any(isinstance(t, Const) and t.value is None for t in types)
        if errors and (has_others or is_optional):
            part = errors[0] if has_others else Fault()
            return Item("tuple", ((index, part),), length=len(slots), inferred=True)
    return None

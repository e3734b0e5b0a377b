"""Streams that an annotation declares."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from typing import NamedTuple

from iterlint.contracts.describe import describe
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import Fault, Item, Key, Shape, Tag
from iterlint.contracts.vocabulary import (
    KIND_KEYS,
    STATUS_KEYS,
    TEXT_KEYS,
    is_error_key,
    names_error_type,
    normalised,
)
from iterlint.flow.names import ClassName, base_names, class_names
from iterlint.flow.producer.inference import relays_queue
from iterlint.flow.producer.instances import foreign_instance, own_instance
from iterlint.lower.nodes import Call, Const, Expr, Index, last_name, unawaited
from iterlint.lower.parse import head_of
from iterlint.lower.signature import signature_of
from iterlint.resolve.annotations import alternatives, instances_of, type_arguments
from iterlint.resolve.classes import constructor_parameters, declared_fields
from iterlint.resolve.functions import is_generator, yields_of
from iterlint.resolve.refs import External, Function, Instance
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement
from iterlint.source.scan import ITERABLE_TYPES

_FIRST_ARGUMENT = re.compile(r"era(?:tor|ble)\[\s*(\w+(?:\[[^]]*\])?)")
#: A larger union lists every event of a program, not those of one function.
_SMALL_UNION = 4


class Declared(NamedTuple):
    """What a return annotation says."""

    contract: Contract | None = None
    are_all_errors: bool = False


UNDECLARED = Declared()


def declared_stream(resolver: Resolver, annotation: Expr) -> Contract | None:
    """The contract of a parameter with this annotation."""
    members = _item_types(resolver, annotation)
    # A plain `Iterable` of a library's events is usually their history.
    is_live = not (isinstance(annotation, Index) and last_name(annotation.base) == "Iterable")
    library = _catalogued_items(resolver, members)
    if library and library.calls and not is_live:
        return None
    return library.relayed() if library else _contract(_errors(resolver, members), annotation)


def declared_result(resolver: Resolver, definition: Statement) -> Declared:
    signature = signature_of(definition)
    annotation = signature.returns
    members = _item_types(resolver, annotation) if annotation else []
    if not annotation or not members:
        return UNDECLARED
    errors, has_others = _split(resolver, members)
    if errors and not has_others:
        return Declared(are_all_errors=True)
    sources = [parameter.annotation_source for parameter in signature.parameters]
    if any(isinstance(s, Statement) and _same_items(s, annotation.statement) for s in sources):
        return UNDECLARED  # It passes on what it is given, and its caller knows what that is.
    if library := _catalogued_items(resolver, members):
        # Whether a function passes on a library's errors is for its body to show.
        return UNDECLARED if library.calls else Declared(library.relayed())
    is_relay = relays_queue(resolver, definition)
    is_opaque = is_relay or (len(members) <= _SMALL_UNION and _is_opaque(resolver, definition))
    shapes = [item for item in _errors(resolver, members) if _is_meant(item, definition, is_opaque)]
    if is_relay and not errors:
        shapes = shapes or _tagged_errors(resolver, members)
    return Declared(_contract(shapes, annotation))


def _is_meant(error: Item, definition: Statement, is_opaque: bool) -> bool:
    """Whether a function can be taken at its annotation's word that it gives this error."""
    if not error.error_classes:
        return True
    name = error.error_classes[0]
    if re.search(
        rf"\bif[ (]+isinstance\(.*\b{name}\b.*\n(?:.*\n){{0,3}}?(?:raise|break)\b",
        definition.full_code,
    ):
        return False
    return is_opaque or error.kind == "exception" or name in definition.head


def _same_items(parameter: Statement, result: Statement) -> bool:
    """Whether two annotations are iterators of the same type, as they are written."""
    found = [_FIRST_ARGUMENT.search(source.code) for source in (parameter, result)]
    return bool(found[0] and found[1] and found[0][1] == found[1][1])


def _is_opaque(resolver: Resolver, definition: Statement) -> bool:
    """Whether a function's items come from where they cannot be followed."""
    if is_generator(definition):
        values = [op.operands[0] for op in yields_of(definition) if op.op == "yield from"]
        if not values:
            return False
    else:
        values = list(filter(None, (head_of(s).value for s in definition.mentioning("return"))))
    calls = [call for value in values if isinstance(call := unawaited(value), Call)]
    return not any(isinstance(ref, Function) for call in calls for ref in resolver.refs(call.func))


def _contract(shapes: Sequence[Item], annotation: Expr) -> Contract | None:
    emitter = annotation.statement.span
    forms = [ErrorForm(shape, *describe(shape), emitter=emitter) for shape in dict.fromkeys(shapes)]
    return Contract("inferred", tuple(forms)) if forms else None


def _item_types(resolver: Resolver, annotation: Expr) -> list[Expr]:
    """The members of the union that an iterator's items are declared as."""
    return [
        member
        for iterable in alternatives(resolver, annotation)
        if isinstance(iterable, Index) and last_name(iterable.base).endswith(ITERABLE_TYPES)
        for member in alternatives(resolver, type_arguments(iterable)[0])
    ]


def _catalogued_items(resolver: Resolver, members: list[Expr]) -> Contract | None:
    """The contract of the library whose events these are."""
    by_item_type = resolver.project.catalogue.by_item_type
    for member in members if len(members) <= _SMALL_UNION else ():
        for ref in instances_of(resolver, member):
            name = resolver.catalogued_name(ref.definition) if isinstance(ref, Instance) else None
            if contract := by_item_type.get(ref.name if isinstance(ref, External) else name or ""):
                return contract
    return None


def _errors(resolver: Resolver, members: list[Expr]) -> list[Item]:
    """The error items among these types, unless they all are."""
    errors, has_others = _split(resolver, members)
    pairs = [shape for member in members if (shape := _pair(resolver, member))]
    return errors + pairs if has_others else pairs


def _split(resolver: Resolver, members: list[Expr]) -> tuple[list[Item], bool]:
    errors: list[Item] = []
    has_others = False
    for member in members:
        if isinstance(member, Const) or last_name(member) in ("object", "Any"):
            continue
        named = member.base if isinstance(member, Index) else member
        is_named_so = names_error_type(last_name(named))
        classes = (class_names(resolver, named) if is_named_so else None) or [ClassName("", False)]
        found = [_error_instance(resolver, cls) for cls in classes]
        errors += filter(None, found)
        has_others |= None in found
    return errors, has_others


def _error_instance(resolver: Resolver, cls: ClassName) -> Item | None:
    if not names_error_type(cls.name):
        return None
    if not cls.definition and not hasattr(builtins, cls.name):
        # A library's `Error` may be an event as well as an exception.
        return Item("object", error_classes=(cls.name,), inferred=True)
    if not cls.definition:
        return foreign_instance(cls.name, (), ())
    fields: list[tuple[Key, Shape]] = []
    for parameter in () if cls.is_exception else constructor_parameters(resolver, cls.definition):
        if is_error_key(parameter.name) or parameter.name in TEXT_KEYS:
            fields.append((parameter.name, Fault()))
        elif parameter.name in (*KIND_KEYS, *STATUS_KEYS) and parameter.annotation:
            values = _tag_values(resolver, parameter.annotation)
            fields += [(parameter.name, Tag(value)) for value in values if len(values) == 1]
    item = own_instance(resolver, cls.definition, dict(fields))
    return item if fields or item.kind != "mapping" else None


def _pair(resolver: Resolver, member: Expr) -> Item | None:
    """A tuple with a slot that is an error on some items only."""
    if not isinstance(member, Index) or last_name(member.base) not in ("tuple", "Tuple"):
        return None
    slots = type_arguments(member)
    for index, slot in reversed(list(enumerate(slots))):
        types = alternatives(resolver, slot)
        errors, has_others = _split(resolver, types)
        is_optional = any(isinstance(t, Const) and t.value is None for t in types)
        if errors and (has_others or is_optional):
            part = errors[0] if has_others else Fault(is_exception=errors[0].kind == "exception")
            return Item("tuple", ((index, part),), length=len(slots), inferred=True)
    return None


def _tagged_errors(resolver: Resolver, members: list[Expr]) -> list[Item]:
    """The error items of an event class whose tag is declared to have an error among its values."""
    forms = []
    for cls in [cls for member in members for cls in class_names(resolver, member) or ()]:
        parameters = constructor_parameters(resolver, cls.definition) if cls.definition else []
        for parameter in parameters:
            declared = parameter.annotation if parameter.name in KIND_KEYS else None
            values = _tag_values(resolver, declared) if declared else []
            errors = [value for value in values if normalised(value[-1]) in ("error", "failed")]
            if cls.definition and errors and len(errors) < len(values):
                fields: dict[Key, Shape] = {parameter.name: Tag(errors[0])}
                fields |= {p.name: Fault() for p in parameters if p.name in TEXT_KEYS}
                forms.append(own_instance(resolver, cls.definition, fields))
    return forms


def _tag_values(resolver: Resolver, annotation: Expr) -> list[tuple[str, ...]]:
    """The spellings of each value of a `Literal` or an enum."""
    if isinstance(annotation, Index) and last_name(annotation.base) == "Literal":
        return [
            (str(getattr(v, "value", None) or last_name(v)),) for v in type_arguments(annotation)
        ]
    return [
        (f"={cls.name}.{member.name}", member.name)
        for cls in class_names(resolver, annotation) or ()
        if cls.definition and any("Enum" in name for name in base_names(resolver, cls.definition))
        for member in declared_fields(cls.definition)
    ]

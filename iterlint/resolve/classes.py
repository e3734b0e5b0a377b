"""The attributes of the project's classes and their instances."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from iterlint.lower.nodes import Attr, Display, Expr, Index, Name
from iterlint.lower.parse import head_of
from iterlint.lower.signature import Parameter, signature_of
from iterlint.resolve.annotations import instances_of
from iterlint.resolve.refs import NOTHING, UNKNOWN, Class, External, Function, Instance, Ref, Refs
from iterlint.source.outline import Statement

if TYPE_CHECKING:
    from iterlint.resolve.resolver import Resolver

_OWNER_BEFORE = re.compile(r"\b(?:self|cls)\s*\.\s*\Z")


def ancestry(resolver: Resolver, definition: Statement) -> list[Class | External]:
    """A class and its bases, in the order in which attributes are sought."""
    order: dict[Class | External, None] = {}
    pending: list[Class | External] = [Class(definition)]
    while pending:
        current = pending.pop()
        if current not in order:
            order[current] = None
            if isinstance(current, Class):
                pending += reversed(_bases(resolver, current.definition))
    return list(order)


def class_member(resolver: Resolver, owner: Class | Instance, name: str, skip: int = 0) -> Refs:
    """An attribute of a class or instance. `skip` is 1 for `super()`."""
    catalogue = resolver.project.catalogue
    found = NOTHING
    for base in _ancestry_on_demand(resolver, owner.definition, skip):
        known = (
            base.name if isinstance(base, External) else resolver.catalogued_name(base.definition)
        )
        if known and (member := catalogue.member(known, name)) in catalogue.prefixes:
            return found | {External(member)}
        if isinstance(base, Class):
            found |= _own_member(resolver, base.definition, owner, name)
            # A subclass that only resets an attribute says nothing about its type.
            if any(resolver.is_informative(ref) for ref in found):
                return found
    return found or UNKNOWN


def constructor_parameters(resolver: Resolver, definition: Statement) -> list[Parameter]:
    """The parameters of `__init__`, or the fields of a dataclass or a model."""
    fields: dict[str, Parameter] = {}
    for base in reversed(ancestry(resolver, definition)):
        if isinstance(base, External):
            continue
        if initialisers := resolver.bindings.of(base.definition, "__init__"):
            fields = {p.name: p for p in signature_of(initialisers[-1].statement).parameters[1:]}
        else:
            fields |= {field.name: field for field in declared_fields(base.definition)}
    return list(fields.values())


def declared_fields(definition: Statement) -> Iterator[Parameter]:
    for statement in definition.body:
        if not statement.keyword and re.search(r"[:=]", statement.masked_head):
            head = head_of(statement)
            for target in head.targets:
                if isinstance(target, Name):
                    kind = "positional" if head.annotation else "keyword"
                    yield Parameter(target.id, kind, head.annotation, head.value)


def _ancestry_on_demand(
    resolver: Resolver, definition: Statement, skip: int
) -> Iterator[Class | External]:
    if not skip:
        yield Class(definition)
    yield from ancestry(resolver, definition)[1:]


def _bases(resolver: Resolver, definition: Statement) -> list[Class | External]:
    bases: list[Class | External] = []
    if "(" in definition.masked_head:
        for base in head_of(definition).others:
            refs = resolver.refs(base.base if isinstance(base, Index) else base)
            bases += sorted((ref for ref in refs if isinstance(ref, (Class, External))), key=_order)
    return bases


def _order(base: Class | External) -> tuple[int, str, int]:
    if isinstance(base, External):
        return 0, base.name, 0
    return 1, base.definition.outline.path, base.definition.start


def _own_member(
    resolver: Resolver, definition: Statement, owner: Class | Instance, name: str
) -> Refs:
    found: set[Ref] = set()
    bindings = resolver.bindings.of(definition, name)
    for binding in bindings:
        method = binding.statement
        if binding.kind != "def":
            found |= resolver.of_bindings([binding])
        elif resolver.project.has_decorator(method, "property"):
            found |= resolver.result_of(Function(method, owner.definition))
        elif not {"overload", "setter", "deleter"} & set(method.decorator_names):
            decorators = method.decorator_names
            binds = "classmethod" in decorators or isinstance(owner, Instance)
            bound_to = owner.definition if binds and "staticmethod" not in decorators else None
            found.add(Function(method, bound_to))
    if not any(binding.kind == "def" for binding in bindings):
        found |= resolver.solve(_assigned_attribute, resolver, definition, name)
    return frozenset(found)


def _assigned_attribute(resolver: Resolver, definition: Statement, name: str) -> Refs:
    """What the methods of a class assign to `self.name`."""
    outline = definition.outline
    statements = [
        statement
        for at in outline.occurrences(name, definition.head_end, definition.end)
        if _OWNER_BEFORE.search(outline.mask, max(0, at - 40), at)
        and resolver.bindings.may_assign(statement := outline.statement_at(at), at + len(name))
    ]
    found = NOTHING
    for statement in dict.fromkeys(statements):
        head = head_of(statement)
        stores = [
            (t, head.value) for t in head.targets if not head.augmented and not statement.keyword
        ]
        for target, value in [*stores, *((t, manager) for manager, t in head.items if t)]:
            for path in _paths_to(target, name):
                declared = instances_of(resolver, head.annotation) if head.annotation else NOTHING
                assigned = resolver.unpacked(resolver.aliased(value), path) if value else NOTHING
                found |= declared | assigned
    return found


def _paths_to(target: Expr, name: str) -> list[tuple[int, ...]]:
    if isinstance(target, Display):
        return [(i, *path) for i, item in enumerate(target.items) for path in _paths_to(item, name)]
    return [()] if isinstance(target, Attr) and target.name == name else []

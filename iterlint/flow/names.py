"""The constants and classes that an expression names, for comparing them with an item."""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.contracts.vocabulary import names_exception_class
from iterlint.lower.nodes import Attr, Const, Dict, Display, Expr, Name, Op, last_name
from iterlint.resolve.annotations import alternatives
from iterlint.resolve.classes import ancestry
from iterlint.resolve.refs import Class, External, Literal
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement
from iterlint.source.scan import is_type_name

_ADDITION = (
    r"\s*(?:\((?:.*|[^()]*)\)\s*=(?!=)|\s*[|+]=|\.\s*(?:add|append|extend|update|setdefault)\b)"
)
_MAX_DEPTH = 8


class ClassName(NamedTuple):
    name: str
    is_exception: bool
    #: The class, if it is one of the project's.
    definition: Statement | None = None


def constants(resolver: Resolver, expr: Expr, depth: int = 0) -> list[object] | None:
    """The values that an expression is or holds, or `None` if they are not all known.

    An enum member counts under its name and under its value.
    """
    if isinstance(expr, Const):
        return [expr.value]
    if depth > _MAX_DEPTH:
        return None
    if isinstance(expr, Attr) and expr.name in ("value", "name") and is_member(expr.base):
        expr = expr.base
    members = _members(expr)
    found: list[object] = [last_name(expr)] if is_member(expr) else []
    if members is None:
        members = []
        for ref in resolver.refs(expr):
            if isinstance(ref, Literal) and _is_added_to(ref.expr, last_name(expr)):
                return None
            if isinstance(ref, Literal) and ref.expr is not expr:
                members.append(ref.expr)
            elif isinstance(ref, Class):
                found.append(ref.definition.name)
            elif (
                isinstance(ref, External) and ref.call and resolver.role(ref.call.func) == "collect"
            ):
                members += [argument.value for argument in ref.call.args]
            elif isinstance(ref, External) and not ref.call and _is_single(ref.name):
                found.append(ref.name.rpartition(".")[2])
            elif not found:
                return None
    for member in members:
        values = constants(resolver, member, depth + 1)
        if values is None and not is_member(expr):
            return None
        found += values or ()
    return found


def _is_added_to(collection: Expr, name: str) -> bool:
    if not name or not isinstance(collection, (Dict, Display)):
        return False
    addition = re.escape(name) + _ADDITION
    return (
        not _members(collection)
        or re.search(addition, collection.statement.outline.mask) is not None
    )


def is_member(expr: Expr) -> bool:
    """Whether an expression is spelled like an enum member: `Kind.error`."""
    return isinstance(expr, Attr) and is_type_name(last_name(expr.base))


def class_names(resolver: Resolver, expr: Expr, depth: int = 0) -> list[ClassName] | None:
    """The classes that `isinstance` or an annotation names, or `None` if they are not all known."""
    if depth > _MAX_DEPTH:
        return None
    found = []
    members = _members(expr)
    if members is None:
        members = []
        for ref in resolver.refs(expr):
            if isinstance(ref, Class):
                found.append(class_name(resolver, ref.definition))
            elif isinstance(ref, Literal):
                members += [ref.expr] if _members(ref.expr) else alternatives(resolver, ref.expr)
            elif isinstance(ref, External) and not ref.call:
                name = ref.name.rpartition(".")[2]
                found.append(ClassName(name, names_exception_class(name)))
            elif isinstance(expr, (Name, Attr)) and _is_class_like(last_name(expr)):
                found.append(ClassName(last_name(expr), names_exception_class(last_name(expr))))
            else:
                return None
    for member in members:
        if not isinstance(member, Const):
            names = class_names(resolver, member, depth + 1)
            if names is None:
                return None
            found += names
    return sorted(found, key=lambda name: name.name)


def class_name(resolver: Resolver, definition: Statement) -> ClassName:
    bases = [base.name for base in ancestry(resolver, definition) if isinstance(base, External)]
    return ClassName(definition.name, any(map(names_exception_class, bases)), definition)


def base_names(resolver: Resolver, definition: Statement) -> tuple[str, ...]:
    """The names of a class and of its bases."""
    return tuple(
        base.definition.name if isinstance(base, Class) else base.name.rpartition(".")[2]
        for base in ancestry(resolver, definition)
    )


def _members(expr: Expr) -> list[Expr] | None:
    if isinstance(expr, Display):
        return expr.items
    if isinstance(expr, Dict):
        return [key or value for key, value in expr.pairs]
    if isinstance(expr, Op) and expr.op in ("|", "star"):
        return expr.operands
    return None


def _is_single(external: str) -> bool:
    """Whether a library's name is spelled like one class or one member, not like a collection."""
    owner, _, name = external.rpartition(".")
    return _is_class_like(name) or _is_class_like(owner.rpartition(".")[2])


def _is_class_like(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()

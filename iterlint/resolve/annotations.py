"""The types that an annotation names, through aliases, quotes and unions."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.resolve.names import Library, Names, Referent, Unreadable

#: Built-in classes whose role as a function differs from their role as a type.
_AS_TYPES = {
    Role.LIST: Role.COLLECTION_TYPE,
    Role.DICT: Role.MAPPING_TYPE,
    Role.EMPTY: Role.COLLECTION_TYPE,
    Role.PLAIN_BASE: Role.ANY_TYPE,
}


class Type(NamedTuple):
    """One member of a union."""

    #: `None` for a type that cannot be followed, such as a type variable.
    of: ir.Scope | Library | Unreadable | None
    role: Role | None = None
    arguments: Sequence[ir.Expr] = ()
    is_variable: bool = False


NONE_TYPE = Type(Library("builtins.None"))


def types_of(names: Names, annotation: ir.Expr) -> tuple[Type, ...]:
    nothing: tuple[Type, ...] = ()
    return names.project.solver.solve(
        ("types", annotation), lambda: tuple(dict.fromkeys(_types(names, annotation))), nothing
    )


def _types(names: Names, expr: ir.Expr) -> Iterator[Type]:
    match expr:
        case ir.Const(value=None):
            yield NONE_TYPE
        case ir.Const(value=str()):
            quoted = expr.unit.quoted_type(expr)
            yield from types_of(names, quoted) if quoted else [Type(None)]
        case ir.Operation(operator="|"):
            for operand in expr.operands:
                yield from types_of(names, operand)
        case ir.Index():
            arguments = expr.key.operands if isinstance(expr.key, ir.Display) else (expr.key,)
            for generic in types_of(names, expr.base):
                yield from _applied(names, generic, tuple(arguments))
        case ir.Name() | ir.Attr():
            yield from _named(names, expr)
        case _:
            yield Type(None)


def _named(names: Names, expr: ir.Expr) -> Iterator[Type]:
    referents = names.referents(expr)
    for referent in referents:
        if _is_type_variable(names, referent):
            yield Type(None, is_variable=True)
        elif isinstance(referent, ir.Expr):
            yield from types_of(names, referent)
        elif referent == Library("builtins.tuple"):
            yield Type(Library("builtins.tuple"), Role.TUPLE_TYPE)
        elif isinstance(referent, Library):
            role = names.project.catalogue.roles.get(referent.name)
            yield Type(referent, _AS_TYPES.get(role, role) if role else None)
        elif isinstance(referent, Unreadable) or (
            isinstance(referent, ir.Scope) and referent.kind is ir.ScopeKind.CLASS
        ):
            yield Type(referent)
    if not referents:
        yield Type(None)


def _is_type_variable(names: Names, referent: Referent) -> bool:
    """The parameter of a `type` statement is bound nowhere, and so is sought among the builtins."""
    if isinstance(referent, Library):
        module, _, name = referent.name.rpartition(".")
        return module == "builtins" and not hasattr(builtins, name)
    return isinstance(referent, ir.Call) and names.role_of(referent.func) is Role.TYPE_VARIABLE


def _applied(names: Names, generic: Type, arguments: Sequence[ir.Expr]) -> Iterator[Type]:
    if generic.role in (Role.UNION_TYPE, Role.OPTIONAL_TYPE, Role.WRAPPER_TYPE):
        for argument in arguments[: None if generic.role is Role.UNION_TYPE else 1]:
            yield from types_of(names, argument)
        if generic.role is Role.OPTIONAL_TYPE:
            yield NONE_TYPE
    elif generic.is_variable:  # Of an alias such as `T | E`.
        for argument in arguments:
            yield from types_of(names, argument)
    else:
        # A generic alias keeps its own arguments, in which the type variables stay unknown.
        yield generic if generic.arguments else generic._replace(arguments=arguments)

"""What a type annotation declares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.lower.nodes import Const, Display, Expr, Index, Op, last_name
from iterlint.resolve.refs import Class, Container, External, Instance, Literal, Ref, Refs
from iterlint.source.scan import ITERABLE_TYPES, is_type_name

if TYPE_CHECKING:
    from iterlint.resolve.resolver import Resolver

_FIRST_ARGUMENT = ("Annotated", "Final", "ClassVar", "Awaitable", "Required", "NotRequired")
_SEQUENCES = ("list", "List", "set", "Set", "frozenset", "Sequence", "Collection", "deque", "Deque")
_MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict")
_TYPING_MODULES = ("typing.", "typing_extensions.", "builtins.object")
_MAX_ALIAS_DEPTH = 12
_WIDE_UNION = 10


def type_arguments(annotation: Index) -> list[Expr]:
    key = annotation.key
    return key.items if isinstance(key, Display) and key.kind == "tuple" and key.items else [key]


def alternatives(resolver: Resolver, annotation: Expr, depth: int = 0) -> list[Expr]:
    """The members of a union, with quotes, aliases and wrappers such as `Optional` taken off."""
    members = _unwrapped(resolver, annotation, depth) if depth < _MAX_ALIAS_DEPTH else None
    if members is None:
        return [annotation]
    if len(members) > _WIDE_UNION:
        return members  # Each would cost a file, and one of so many says little.
    return [found for member in members for found in alternatives(resolver, member, depth + 1)]


def instances_of(resolver: Resolver, annotation: Expr) -> Refs:
    """What a value with this annotation is."""
    return resolver.solve(_instances_of, resolver, annotation)


def _unwrapped(resolver: Resolver, annotation: Expr, depth: int) -> list[Expr] | None:
    if isinstance(annotation, Op):
        return _joined(annotation) if annotation.op == "|" else None
    if isinstance(annotation, Const):
        quoted = resolver.unquoted(annotation)
        return [quoted] if quoted else None
    arguments: list[Expr] = []
    if isinstance(annotation, Index):
        arguments = type_arguments(annotation)
        annotation = annotation.base
        name = last_name(annotation)
        if name in ("Union", "Optional"):
            return arguments if name == "Union" else [*arguments, Const(None)]
        if name in _FIRST_ARGUMENT or name == "Coroutine":
            return arguments[-1:] if name == "Coroutine" else arguments[:1]
        if name.endswith(ITERABLE_TYPES):
            return None
    refs = resolver.refs(annotation) if is_type_name(last_name(annotation)) else ()
    aliased = [ref.expr for ref in refs if isinstance(ref, Literal)]
    if len(aliased) != 1 or not isinstance(aliased[0], (Index, Op, Const)):
        return None
    place = aliased[0].statement.parent
    if place.keyword != "module" and "TYPE_CHECKING" not in place.words:
        return None  # Aliases are sought only there.
    # The arguments of a generic union, as in `Result[Row]`, are members of it too.
    is_generic_union = arguments and len(alternatives(resolver, aliased[0], depth + 3)) > 1
    return aliased + arguments if is_generic_union else aliased


def _joined(union: Expr) -> list[Expr]:
    """The operands of `a | b | c`."""
    members = []
    while isinstance(union, Op) and union.op == "|":
        union, last = union.operands
        members.append(last)
    return [union, *reversed(members)]


def _instances_of(resolver: Resolver, annotation: Expr) -> Refs:
    found: set[Ref] = set()
    for member in alternatives(resolver, annotation):
        if isinstance(member, Index):
            name, arguments = last_name(member.base), tuple(type_arguments(member))
            if name in _SEQUENCES or name.endswith(ITERABLE_TYPES):
                found.add(Container("sequence", arguments[:1]))
            elif name in _MAPPINGS:
                found.add(Container("mapping", arguments[-1:]))
            elif name in ("tuple", "Tuple"):
                is_open = isinstance(arguments[-1], Op) and arguments[-1].op == "other"
                found.add(
                    Container("sequence", arguments[:1])
                    if is_open
                    else Container("tuple", arguments)
                )
            elif name in ("type", "Type"):
                found |= resolver.refs(arguments[0])
            else:
                found |= {_instance(ref) for ref in resolver.refs(member.base)}
        elif not isinstance(member, Const):
            found |= {_instance(ref) for ref in resolver.refs(member)}
    return frozenset(found)


def _instance(ref: Ref) -> Ref:
    if isinstance(ref, Class):
        return Instance(ref.definition)
    if isinstance(ref, External) and not ref.name.startswith(_TYPING_MODULES):
        return External(ref.name)
    return None

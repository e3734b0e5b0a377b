"""What an object looks like, from its class and the arguments that it is made with."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from iterlint.contracts.shapes import Item, Key, Shape
from iterlint.contracts.vocabulary import (
    KIND_KEYS,
    STATUS_KEYS,
    names_error_class,
    names_exception_class,
)
from iterlint.flow.names import base_names, class_name
from iterlint.lower.nodes import Argument, Attr, Call, Const, Display, Expr, last_name
from iterlint.lower.signature import Parameter
from iterlint.resolve.arguments import receivers
from iterlint.resolve.classes import constructor_parameters
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

#: A wider class keeps only the defaults that tag it: the rest would slow every test down.
_MAX_DEFAULTS = 10
EXCEPTION = Item("exception", inferred=True)


def from_keywords(arguments: Sequence[Argument], values: Sequence[Shape]) -> Item:
    fields = [(a.keyword, value) for a, value in zip(arguments, values, strict=True) if a.keyword]
    return Item("object", tuple(fields), inferred=True)


def keyword_dict(arguments: Sequence[Argument], values: Sequence[Shape]) -> Item:
    closed = all(argument.keyword for argument in arguments)
    return from_keywords(arguments, values)._replace(kind="mapping", closed=closed)


def foreign_instance(name: str, arguments: Sequence[Argument], values: Sequence[Shape]) -> Item:
    """An instance of a class that is known by its name alone."""
    if names_exception_class(name):
        return EXCEPTION._replace(error_classes=(name,))
    item = from_keywords(arguments, values)
    if names_error_class(name):
        return item._replace(error_classes=(name,))
    return item._replace(classes=(name,))


def named_tuple(factory: Call, call: Call, values: Sequence[Shape]) -> Item | None:
    """An instance of a class that `namedtuple` has made."""
    if last_name(factory.func) != "namedtuple" or len(factory.args) < 2:
        return None
    listed = factory.args[1].value
    items = listed.items if isinstance(listed, Display) else [listed]
    names = (
        " ".join(str(item.value) for item in items if isinstance(item, Const))
        .replace(",", " ")
        .split()
    )
    filled = receivers(call.args, [Parameter(name, "positional") for name in names])
    given = {name: value for name, value in zip(filled, values, strict=True) if name}
    fields: dict[Key, Shape] = {index: given.get(name) for index, name in enumerate(names)}
    return Item("object", (*given.items(), *fields.items()), length=len(names), inferred=True)


def own_instance(resolver: Resolver, definition: Statement, fields: dict[Key, Shape]) -> Item:
    """An instance of one of the project's classes."""
    names = base_names(resolver, definition)
    if class_name(resolver, definition).is_exception:
        return EXCEPTION._replace(error_classes=names)
    if "TypedDict" in names:
        return Item("mapping", tuple(fields.items()), inferred=True)
    length = None
    if "NamedTuple" in names:
        parameters = constructor_parameters(resolver, definition)
        fields = fields | {index: fields.get(p.name) for index, p in enumerate(parameters)}
        length = len(parameters)
    return Item(
        "object",
        tuple(fields.items()),
        error_classes=tuple(filter(names_error_class, names)),
        classes=tuple(name for name in names if not names_error_class(name)),
        length=length,
        definition=(definition.outline.path, definition.start),
        inferred=True,
        truth_tells="__bool__" in definition.text,
    )


def constructed(
    resolver: Resolver,
    definition: Statement,
    call: Call,
    values: Sequence[Shape],
    sketch: Callable[[Expr], Shape],
) -> Item:
    """What a call of one of the project's classes makes. `sketch` is for the fields' defaults."""
    if class_name(resolver, definition).is_exception:
        return own_instance(resolver, definition, {})
    parameters = constructor_parameters(resolver, definition)
    is_spread = any(argument.star for argument in call.args)
    fields: dict[Key, Shape] = {}
    for parameter in () if is_spread else parameters:
        default = parameter.default
        if isinstance(default, Call) and resolver.role(default.func) == "field":
            default = next((a.value for a in default.args if a.keyword in ("", "default")), None)
        if isinstance(default, (Const, Attr)):
            fields[parameter.name] = sketch(default)
    if len(fields) > _MAX_DEFAULTS:
        fields = {key: value for key, value in fields.items() if key in (*KIND_KEYS, *STATUS_KEYS)}
    given = zip(receivers(call.args, parameters), call.args, values, strict=True)
    fields |= {name or a.keyword: value for name, a, value in given if name or a.keyword}
    item = own_instance(resolver, definition, fields)
    if item.kind == "mapping":
        return keyword_dict(call.args, values)
    return item

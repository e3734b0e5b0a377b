"""Reaching into an item: attributes, keys, slots and unpacking."""

from __future__ import annotations

from types import AsyncGeneratorType, GeneratorType
from typing import TYPE_CHECKING

from iterlint.contracts.model import Contract
from iterlint.contracts.shapes import (
    AWAITED,
    ELEMENTS,
    NOBODY,
    Fault,
    Item,
    Known,
    Many,
    Shape,
    Tag,
)
from iterlint.contracts.vocabulary import (
    KIND_KEYS,
    STATUS_KEYS,
    SUCCESS_KEYS,
    is_error_key,
    names_error,
)
from iterlint.flow.values import carriers, field, has_field, join, many, maybe, options
from iterlint.lower.nodes import Attr, Display, Expr, Index, Name, Op, is_op, last_name
from iterlint.resolve.classes import ancestry
from iterlint.resolve.refs import Class, Function

if TYPE_CHECKING:
    from iterlint.flow.consumer.evaluator import Evaluator

_EXCEPTION_DETAILS = ("args", "message", "__traceback__", "__cause__")
_SPELLS_TAG = ("value", "name", "lower", "upper", "strip", "casefold", "__name__", "split")


def attribute(frame: Evaluator, base: Shape, name: str, where: Expr) -> Shape:
    if base is not None and name in frame.trace.contract.settled_by:
        frame.trace.settled = True
    frame.dereference(base, where)
    return frame.read(join([_attribute(frame, option, name, where) for option in options(base)]))


def _attribute(frame: Evaluator, base: Shape, name: str, where: Expr) -> Shape:
    if isinstance(base, Many):
        frame.trace.pass_on(base)
        frame.trace.settled |= _is_other_result(frame.trace.contract, name)
        return None
    if isinstance(base, Known):
        return base if name == "__name__" else None
    if not isinstance(base, Item):
        if isinstance(base, Tag) and name not in _SPELLS_TAG:
            frame.check(base.owner)  # A property of an enum may say whether it is a failure.
        return base  # What is read from an error, or from its tag, still says that it failed.
    if has_field(base, name) or name == "__dict__":
        return base if name == "__dict__" else field(base, name)
    if name == "__class__":
        return class_of(base)
    if method := method_of(frame, base, name):
        if frame.resolver.project.has_decorator(method.definition, "property"):
            return frame.invoke_method(method, base, where)
        frame.trace.pass_on(base)
        return None
    if base.kind == "exception" and (name in _EXCEPTION_DETAILS or names_error(name)):
        return Fault(owner=base.owner)
    return _undeclared(frame, base, name)


def _is_other_result(contract: Contract, name: str) -> bool:
    """A function that only sometimes returns a stream has not, if fields of its result are read."""
    is_sometimes = (contract.id, contract.dropped) == ("inferred", "allowed")
    kinds = (GeneratorType, AsyncGeneratorType, list)
    return is_sometimes and not any(hasattr(kind, name) for kind in kinds)


def _undeclared(frame: Evaluator, item: Item, key: object) -> Shape:
    """A field that the producer may have set, though that was not seen."""
    holds_items = item.owner == NOBODY and any(isinstance(part, Many) for _, part in item.fields)
    if holds_items and isinstance(key, str):
        frame.trace.pass_on(item)  # The result that holds the items may sum them up.
    if not item.inferred or (item.closed and item.kind != "object"):
        return None
    if is_error_key(key) or key in ("errors", *SUCCESS_KEYS):
        return Fault(owner=item.owner)
    return Tag((), (), item.owner) if key in (*KIND_KEYS, *STATUS_KEYS) else None


def class_of(item: Item) -> Shape:
    if item.kind == "exception":
        return Fault(owner=item.owner)
    if item.error_classes:
        return Tag(item.error_classes, (), item.owner)
    return Known(item.classes[0], item.owner, "variant") if item.classes else None


def method_of(frame: Evaluator, item: Item, name: str) -> Function | None:
    """A method or property of the project class that an item is an instance of."""
    outline = frame.resolver.project.outline(item.definition[0]) if item.definition else None
    if not outline or not item.definition:
        return None
    definition = outline.statement_at(item.definition[1])
    for base in ancestry(frame.resolver, definition):
        if isinstance(base, Class):
            for binding in frame.resolver.bindings.of(base.definition, name):
                return Function(binding.statement, definition) if binding.kind == "def" else None
    return None


def lookup(frame: Evaluator, base: Shape, key: Expr, where: Expr, absent: Shape = None) -> Shape:
    """`base[key]`, or `base.get(key)`, which gives `absent` for a key known to be missing."""
    frame.dereference(base, where)
    keys = frame.constants(key) if carriers(base) and not is_op(key, "slice") else None
    site = where.base if isinstance(where, Index) else where
    found: list[Shape] = []
    for option in options(base):
        if isinstance(option, Many):
            is_slice = is_op(key, "slice")
            found.append(option if is_slice else maybe(frame.take(option, site, "collect")))
        elif not isinstance(option, Item):
            found.append(None if isinstance(option, Known) else option)
        elif is_op(key, "slice"):
            found.append(option if option.kind in ("text", "mapping") else _lost(frame, option))
        elif has_field(option, ELEMENTS):
            found.append(field(option, ELEMENTS))
        elif keys is None:
            found.append(_lost(frame, option))
        else:
            found.append(_keyed(frame, option, keys, absent))
    return frame.read(join(found))


def _keyed(frame: Evaluator, item: Item, keys: list[object], absent: Shape) -> Shape:
    for key in keys:
        if isinstance(key, int) and key < 0 and item.kind == "tuple":
            return field(item, key) if item.length else _lost(frame, item)
        if isinstance(key, (int, str)) and has_field(item, key):
            return field(item, key)
    if item.closed and item.kind == "mapping":
        return Known(absent.value, item.owner, "variant") if isinstance(absent, Known) else absent
    return join([_undeclared(frame, item, key) for key in keys])


def _lost(frame: Evaluator, item: Item) -> Shape:
    """Some part of an item is used, and it is not known which."""
    if item.kind != "exception":
        frame.trace.pass_on(item)
    return None


def awaited(frame: Evaluator, value: Shape) -> Shape:
    found = [
        field(option, AWAITED)
        if isinstance(option, Item) and has_field(option, AWAITED)
        else option
        for option in options(value)
    ]
    return frame.read(join(found))


def elements(frame: Evaluator, iterable: Shape, site: Expr, kind: str) -> Shape:
    """What iterating a value gives that holds the error."""
    frame.dereference(iterable, site)
    found = [frame.take(iterable, site, kind)]
    for option in options(iterable):
        if isinstance(option, Fault):
            frame.check(option.owner)
        elif isinstance(option, Item):
            if has_field(option, ELEMENTS):
                found.append(field(option, ELEMENTS))
            elif option.kind == "tuple":
                found += [part for _, part in option.fields]
            else:
                _lost(frame, option)
    return join([element for element in found if carriers(element)])


def assign(frame: Evaluator, target: Expr, value: Shape, source: Expr) -> None:
    if isinstance(target, Name):
        frame.store(target.id, value)
    elif isinstance(target, Op) and target.op == "star":
        assign(frame, target.operands[0], value, source)
    elif isinstance(target, Display):
        stars = [is_op(item, "star") for item in target.items]
        for option in options(value):
            if isinstance(option, Item) and option.kind == "tuple" and option.owner != NOBODY:
                consumer = frame.trace.consumer(option.owner)
                if not (consumer.slot_names or consumer.item_name or any(stars)):
                    consumer.slot_names = tuple(map(last_name, target.items))
        for item, part in zip(target.items, unpack(frame, value, stars, source), strict=True):
            assign(frame, item, part, source)
    elif isinstance(target, Index):
        frame.evaluate(target.base)
        frame.collect_into(target.base, join([frame.evaluate(target.key), value]))
    elif isinstance(target, Attr):
        frame.evaluate(target.base)
        frame.trace.pass_on(value)


def unpack(frame: Evaluator, value: Shape, stars: list[bool], source: Expr) -> list[Shape]:
    """The value of each target. `stars` says which of them is starred."""
    frame.dereference(value, source)
    columns = [_unpack(frame, option, stars, source) for option in options(value)]
    return [join(column) for column in zip(*columns, strict=True)]


def _unpack(frame: Evaluator, value: Shape, stars: list[bool], source: Expr) -> list[Shape]:
    if isinstance(value, Many):
        element = frame.take(value, source, "collect")
        return [Many(element) if star else maybe(element) for star in stars]
    if isinstance(value, Fault):
        return [value] * len(stars)
    slots = {k: p for k, p in value.fields if isinstance(k, int)} if isinstance(value, Item) else {}
    if not slots or not isinstance(value, Item):
        return [None] * len(stars)
    if True not in stars:
        if (value.length or len(stars)) != len(stars) or max(slots) >= len(stars):
            frame.trace.pass_on(value)  # It raises, so nothing is lost silently.
        return [slots.get(index) for index in range(len(stars))]
    star = stars.index(True)
    after = len(stars) - star - 1
    if after and not value.length:
        frame.trace.pass_on(value)
    end = (value.length or max(slots) + 1 + after) - after
    rest = many(join([part for i, part in slots.items() if star <= i < end and carriers(part)]))
    return [*map(slots.get, range(star)), rest, *map(slots.get, range(end, end + after))]

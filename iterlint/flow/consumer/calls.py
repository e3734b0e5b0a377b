"""Calls that are given a stream or an item: builtins, methods, helpers and unknown code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from iterlint.contracts.shapes import NOBODY, Item, Known, Many, Shape, Tag
from iterlint.contracts.vocabulary import names_error
from iterlint.flow.consumer import access, predicates
from iterlint.flow.consumer.roles import handler_for
from iterlint.flow.consumer.structure import is_trivial
from iterlint.flow.values import (
    Env,
    built,
    carriers,
    has_field,
    is_tracked,
    is_unclaimed,
    join,
    maybe,
    options,
)
from iterlint.lower.nodes import Argument, Attr, Call, Expr, Lambda, last_name
from iterlint.lower.signature import signature_of
from iterlint.resolve.arguments import parameters_of, receivers
from iterlint.resolve.refs import Function
from iterlint.source.outline import Statement

if TYPE_CHECKING:
    from iterlint.flow.consumer.evaluator import Evaluator

_ADDS_ONE = ("append", "appendleft", "add", "insert")
_ADDS_ALL = ("extend", "extendleft")
_TAKES_ONE = ("pop", "popleft", "get")
_KEEPS_CONTENTS = ("copy", "values", "keys", "__iter__", "__aiter__", "__enter__", "__aenter__")
_IGNORES_CONTENTS = ("sort", "reverse", "clear", "remove", "discard", "count", "index")
_KEEPS_TEXT = (
    *("decode", "encode", "strip", "lstrip", "rstrip", "replace", "removeprefix", "removesuffix"),
    *("lower", "keys"),
)
_SPLITS_TEXT = ("split", "splitlines", "rsplit", "partition")


def call(frame: Evaluator, expr: Call) -> Shape:
    func, trace = expr.func, frame.trace
    receiver = frame.evaluate(func.base if isinstance(func, Attr) else func)
    if expr is trace.origin:
        trace.is_reached = True
        for argument in expr.args:
            frame.evaluate(argument.value)
        return None if trace.calm and trace.contract.delivery == "value" else trace.value
    # A lambda that is given to `map` or `sorted` is run there, with the item.
    values = [None if isinstance(a.value, Lambda) else frame.evaluate(a.value) for a in expr.args]
    if isinstance(func, Attr) and is_tracked(receiver):
        result = _method(frame, receiver, func, expr, values)
    elif any(map(is_tracked, values)):
        result = _function(frame, expr, values)
    else:
        result = receiver if carriers(receiver) else None
    for argument in expr.args:
        if isinstance(argument.value, Lambda):
            frame.evaluate(argument.value)
    return result


def call_with_item(frame: Evaluator, callee: Expr, item: Shape) -> Shape:
    """Calls a function that `map`, `filter` or `sorted` was given."""
    if isinstance(callee, Lambda):
        return frame.apply(callee, item)
    if frame.resolver.role(callee) == "pass-through":
        return item
    return _helpers(frame, callee, [Argument(callee, "", "")], [item], callee)


def call_function(
    frame: Evaluator,
    function: Function,
    arguments: Sequence[Argument],
    values: Sequence[Shape],
    where: Expr,
    instance: Shape = None,
) -> Shape:
    env: Env = {}
    if instance is not None and signature_of(function.definition).parameters:
        env[signature_of(function.definition).parameters[0].name] = instance
    for name, value in zip(receivers(arguments, parameters_of(function)), values, strict=True):
        if name is None:
            frame.trace.pass_on(value)
        elif is_tracked(value):
            env[name] = value
    return frame.invoke(function.definition, env, where) if env else None


def _function(frame: Evaluator, expr: Call, values: list[Shape]) -> Shape:
    func, resolver = expr.func, frame.resolver
    if any(isinstance(ref, Function) for ref in resolver.refs(func)):
        return _helpers(frame, func, expr.args, values, expr)
    role, name = resolver.role(func), last_name(func)
    is_plain = not any(argument.star for argument in expr.args)
    if handler := handler_for(role, len(values)) if role and is_plain else None:
        return handler(frame, expr, values)
    if isinstance(func, Attr) and name == "format":
        return frame.combine(values, is_text=True)
    if isinstance(func, Attr) and name in (*_ADDS_ONE, *_ADDS_ALL) and not expr.args[-1].keyword:
        _add(frame, func, expr, values)
    elif role == "print" or resolver.project.catalogue.roles.get(name) == "log-method":
        frame.log(values)
    else:
        frame.pass_on(values)
    return None


def _add(frame: Evaluator, func: Attr, expr: Call, values: list[Shape]) -> None:
    element = values[-1]
    if func.name in _ADDS_ALL:
        is_exception = isinstance(element, Item) and element.kind == "exception"
        source = expr.args[-1].value
        element = None if is_exception else access.elements(frame, element, source, "collect")
    frame.collect_into(func.base, element)


def _helpers(
    frame: Evaluator, callee: Expr, arguments: Sequence[Argument], values: list[Shape], where: Expr
) -> Shape:
    if not any(map(carriers, values)):
        frame.pass_on(values)
        return None
    refs = frame.resolver.refs(callee)
    helpers = [
        ref for ref in refs if isinstance(ref, Function) and _is_readable(frame, ref.definition)
    ]
    if len(helpers) < len(refs) or not helpers:
        frame.pass_on(values)
        return None
    helpers.sort(key=lambda helper: (helper.definition.outline.path, helper.definition.start))
    frame.doubts += len(helpers) - 1
    result = join([call_function(frame, helper, arguments, values, where) for helper in helpers])
    frame.doubts -= len(helpers) - 1
    return result


def _is_readable(frame: Evaluator, definition: Statement) -> bool:
    """Whether a function's body says what a call does. A stub's does not: it gets overridden."""
    roles = frame.resolver.project.catalogue.roles
    if any(roles.get(name) != "transparent-decorator" for name in definition.decorator_names):
        return False
    body = [statement for statement in definition.body if statement.keyword != "raise"]
    return not is_trivial(body)


def _method(
    frame: Evaluator, receiver: Shape, func: Attr, expr: Call, values: list[Shape]
) -> Shape:
    if func.name in frame.trace.contract.settled_by:
        frame.trace.settled = True
    frame.dereference(receiver, func)
    results: list[Shape] = []
    for option in options(receiver):
        if isinstance(option, Many):
            results.append(_collection_method(frame, option, func, expr, values))
        elif isinstance(option, Item):
            results.append(_item_method(frame, option, func, expr, values))
        elif isinstance(option, Tag) and func.name in ("startswith", "endswith") and expr.args:
            pieces = frame.constants(expr.args[0].value)
            results.append(predicates.holds_text(option, pieces, frame.check))
        else:
            frame.pass_on(values)
            results.append(
                access.attribute(frame, option, func.name, func) if carriers(option) else None
            )
    return join(results)


def _collection_method(
    frame: Evaluator, collection: Many, func: Attr, expr: Call, values: list[Shape]
) -> Shape:
    name = func.name
    if name in ("__next__", "__anext__"):
        return frame.take(collection, func.base, "next")
    if name in _KEEPS_CONTENTS:
        return collection
    if not is_unclaimed(collection):
        if name in (*_ADDS_ONE, *_ADDS_ALL) and values:
            _add(frame, func, expr, values)
            return None
        if name in _TAKES_ONE and frame.is_keyed_by_future(func.base):
            return None
        if name in _TAKES_ONE:
            return maybe(frame.take(collection, func.base, "collect"))
        if name == "items":
            element = maybe(collection.element)
            return Many(built("tuple", [(0, element), (1, element)], 2))
        if name in _IGNORES_CONTENTS and not isinstance(collection.element, Tag):
            return None
    frame.pass_on([collection, *values])
    return None


def _item_method(
    frame: Evaluator, item: Item, func: Attr, expr: Call, values: list[Shape]
) -> Shape:
    name = func.name
    if not has_field(item, name) and (method := access.method_of(frame, item, name)):
        return call_function(frame, method, expr.args, values, expr, item)
    if name in ("get", "pop", "setdefault") and values and item.kind != "exception":
        default = values[1] if len(values) > 1 else Known(None, NOBODY)
        found = access.lookup(frame, item, expr.args[0].value, expr, default)
        return join([found, default]) if carriers(default) else found
    frame.pass_on(values)
    role = frame.resolver.project.catalogue.roles.get(name)
    if has_field(item, name) or item.kind == "exception":
        return access.attribute(frame, item, name, func)
    if role == "copy-method":
        return item._replace(kind="mapping" if item.kind == "object" else item.kind, closed=False)
    if role == "encode-method":
        return frame.encoded(item)
    if item.kind in ("text", "mapping"):
        if name in _KEEPS_TEXT:
            return item
        if name in _SPLITS_TEXT:
            return Many(item)
        pieces = frame.constants(expr.args[0].value) if expr.args else None
        if name not in ("startswith", "endswith") or any(names_error(str(p)) for p in pieces or ()):
            frame.trace.pass_on(item)
    elif names_error(name) or name.startswith("raise") or name == "unwrap":
        frame.check(item.owner)
    return None

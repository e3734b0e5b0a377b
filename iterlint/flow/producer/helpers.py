"""Sketching a call: what a conversion, a class or one of the project's helpers makes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from iterlint.contracts.shapes import Item, Key, Known, Shape
from iterlint.contracts.vocabulary import MENTIONS_ERROR, is_error_key
from iterlint.flow.producer import instances
from iterlint.flow.producer.handoffs import enqueued, submitted
from iterlint.flow.producer.marks import (
    CAUGHT,
    NUMBER,
    as_dict,
    as_text,
    hints_at_error,
    stems_from_exception,
)
from iterlint.flow.values import join, options
from iterlint.lower.nodes import Attr, Call, Const, Expr, Name, last_name, stored_key
from iterlint.lower.parse import head_of
from iterlint.resolve.arguments import parameters_of, receivers
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Class, External, Function
from iterlint.source.outline import Statement

if TYPE_CHECKING:
    from iterlint.flow.producer.sketch import Sketcher

_NUMERIC = ("abs", "float", "int", "len", "round", "sum", "max", "min")
_CONSTANT = re.compile(r'\s*(None|True|False|\d+|"+)')
_MAX_DEPTH = 4


def sketch_call(sketcher: Sketcher, call: Call, is_whole: bool) -> Shape:
    func, name = call.func, last_name(call.func)
    method = (
        "encode-method" if name == "encode" else sketcher.resolver.project.catalogue.roles.get(name)
    )
    if isinstance(func, Attr) and method in ("copy-method", "encode-method"):
        shape = sketcher.sketch(func.base, is_whole)
        return as_dict(shape) if method == "copy-method" else as_text([shape])
    if is_whole and (handed := _handed_over(sketcher, call)):
        return handed
    values = [sketcher.field(argument.value) for argument in call.args]
    if name == "format":
        return as_text(values)
    is_hinted = bool(MENTIONS_ERROR.search(name)) or any(map(hints_at_error, values))
    if not is_hinted and not ((is_whole or name in _NUMERIC) and _is_near(sketcher, func)):
        return None
    role = sketcher.resolver.role(func)
    if role in ("pass-through", "last-argument", "encode") and values:
        given = sketcher.sketch(call.args[-1 if role == "last-argument" else 0].value, is_whole)
        return as_text([given]) if role == "encode" else given
    if role == "dict":
        return instances.keyword_dict(call.args, values)
    if role in _NUMERIC or role == "traceback":
        return CAUGHT if role == "traceback" else NUMBER
    derived = CAUGHT if any(map(stems_from_exception, values)) else None
    made = options(_made_by_callee(sketcher, call, values, is_hinted or sketcher.is_thorough))
    return join([derived if shape is None else shape for shape in made])


def _is_near(sketcher: Sketcher, callee: Expr) -> bool:
    """Whether a callee is found without working out the type of a variable."""
    owner = callee.base if isinstance(callee, Attr) else None
    if not isinstance(owner, Name):
        return isinstance(callee, Name)
    is_local = sketcher.resolver.bindings.is_local
    return owner.id in ("self", "cls") or not is_local(owner.statement.scope, owner.id)


def _handed_over(sketcher: Sketcher, call: Call) -> Shape:
    if sketcher.level >= _MAX_DEPTH:
        return None
    found = [sketcher.inside(item.statement.scope, {}).sketch(item) for item in enqueued(call)]
    workers = [ref for work in submitted(call) for ref in sketcher.resolver.refs(work)]
    found += [
        sketcher.inside(w.definition, {}).result() for w in workers if isinstance(w, Function)
    ]
    return join(found)


def _made_by_callee(sketcher: Sketcher, call: Call, values: list[Shape], is_hinted: bool) -> Shape:
    refs = sketcher.resolver.refs(call.func)
    found = [
        _instance(sketcher, r.definition, call, values, is_hinted)
        for r in refs
        if isinstance(r, Class)
    ]
    found += [
        _returned(sketcher, r, call, values, is_hinted) for r in refs if isinstance(r, Function)
    ]
    name = last_name(call.func)
    if found or not name[:1].isupper():
        return join(found)
    factories = [ref.call for ref in refs if isinstance(ref, External) and ref.call]
    found = [instances.named_tuple(factory, call, values) for factory in factories]
    return join(filter(None, found)) or instances.foreign_instance(name, call.args, values)


def _instance(
    sketcher: Sketcher, definition: Statement, call: Call, values: list[Shape], is_hinted: bool
) -> Shape:
    has_error_key = any(is_error_key(argument.keyword) for argument in call.args)
    if not (is_hinted or has_error_key or MENTIONS_ERROR.search(definition.head)):
        return instances.from_keywords(call.args, values)._replace(classes=(definition.name,))
    item = instances.constructed(sketcher.resolver, definition, call, values, sketcher.field)
    initialisers = sketcher.resolver.bindings.of(definition, "__init__")
    if item.kind != "object" or not initialisers or sketcher.level >= _MAX_DEPTH:
        return item
    return _initialised(sketcher, item, initialisers[-1].statement)


def _initialised(sketcher: Sketcher, item: Item, initialiser: Statement) -> Item:
    """An object with the attributes that its `__init__` makes of the arguments in `item`."""
    given = {key: value for key, value in item.fields if isinstance(key, str)}
    inside = sketcher.inside(initialiser, given)
    errors = [name for name, value in given.items() if stems_from_exception(value)]
    fields: dict[Key, Shape] = dict(item.fields) if "super" in initialiser.text else {}
    for statement in initialiser.mentioning("self"):
        head = head_of(statement)
        for key in filter(None, map(stored_key, head.targets)):
            is_sure = statement.parent is initialiser
            value = inside.field(head.value) if head.value and is_sure else None
            fields[key] = (
                CAUGHT if value is None and not statement.words.isdisjoint(errors) else value
            )
    return item._replace(fields=tuple(fields.items()))


def _returned(
    sketcher: Sketcher, helper: Function, call: Call, values: list[Shape], is_hinted: bool
) -> Shape:
    definition = helper.definition
    # A helper that says nothing of errors is followed once, for what its own helpers build.
    is_hinted = is_hinted or bool(MENTIONS_ERROR.search(definition.text))
    if sketcher.level >= (_MAX_DEPTH if is_hinted else 1) or is_generator(definition):
        return None
    parameters = parameters_of(helper)
    filled = receivers(call.args, parameters)
    given = {name: value for name, value in zip(filled, values, strict=True) if name}
    rest = [index for index, name in enumerate(filled) if not name]
    is_spread = any(argument.star for argument in call.args)
    for parameter in parameters:
        source = parameter.default_source
        is_constant = isinstance(source, Statement) and _CONSTANT.fullmatch(source.masked_head)
        if parameter.kind == "**":
            extra = [call.args[index] for index in rest]
            given[parameter.name] = instances.keyword_dict(extra, [values[index] for index in rest])
        elif is_constant and not is_spread and parameter.name not in given:
            default = parameter.default
            given[parameter.name] = Known(default.value) if isinstance(default, Const) else None
    return sketcher.inside(definition, given).result()

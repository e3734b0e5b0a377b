"""What builtins, and functions with a role in the catalogue, do with a stream or an item."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from iterlint.contracts.shapes import Item, Known, Many, Shape
from iterlint.flow.consumer import access, calls, predicates
from iterlint.flow.consumer.predicates import Verdict, for_each
from iterlint.flow.names import class_names
from iterlint.flow.values import built, carriers, has_field, join, many, maybe, options
from iterlint.lower.nodes import Call, Const, last_name

if TYPE_CHECKING:
    from iterlint.flow.consumer.evaluator import Evaluator

    Handler = Callable[[Evaluator, Call, list[Shape]], Shape]


def handler_for(role: str, arguments: int) -> Handler | None:
    handler, least = _HANDLERS.get(role, (None, 0))
    return handler if arguments >= least else None


def _check(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    """A function that the user has named as a handler of errors."""
    frame.pass_on(values)
    for part in carriers(join(values)):
        frame.trace.check(part.owner, reacted=True)
    return None


def _unread_element(value: Shape) -> Shape:
    """The element of a stream, for a wrapper that leaves the reading to its own consumer."""
    return join([option.element for option in options(value) if isinstance(option, Many)])


def _first(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    frame.pass_on(values[1:])
    return values[0]


def _last(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return values[-1]


def _nothing(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return None


def _length(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    frame.truth(values[0])
    expects_none = frame.in_assert and call.statement.masked_code.rstrip(")").endswith("==0")
    for part in carriers(values[0]):
        frame.trace.consumer(part.owner).counted = True
        if expects_none and f"len({last_name(call.args[0].value)})==0" in call.statement.code:
            frame.check(part.owner)
    return None


def _bool(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return frame.truth(values[0])


def _encode(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return join([frame.encoded(option) for option in options(values[0])])


def _enumerate(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return many(built("tuple", [(1, _unread_element(values[0]))], 2))


def _zip(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    columns = [value for value, given in zip(values, call.args, strict=True) if not given.keyword]
    return many(built("tuple", enumerate(map(_unread_element, columns)), len(columns)))


def _chain(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    return many(join([element for element in map(_unread_element, values) if carriers(element)]))


def _flatten(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    inner = _unread_element(_unread_element(values[0]))
    if inner is None:  # The items themselves are iterated.
        frame.take(values[0], call.args[0].value, "collect")
    return many(inner)


def _collect(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    if isinstance(values[0], Item) and values[0].kind == "tuple":
        return values[0]
    element = access.elements(frame, values[0], call.args[0].value, "collect")
    for argument in call.args:
        if argument.keyword == "key" and element is not None:
            calls.call_with_item(frame, argument.value, element)
    return many(element)


def _extreme(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    if len([argument for argument in call.args if not argument.keyword]) > 1:
        return join(values)
    return maybe(_unread_element(_collect(frame, call, values)))


def _reduce(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    """`any`, `all` and `sum`."""
    element = access.elements(frame, values[0], call.args[0].value, "collect")
    if isinstance(values[0], Many) and isinstance(values[0].element, Known):
        # An item that fails `all(isinstance(x, Row) for x in rows)` changes the answer.
        verdict = frame.truth(values[0].element)
        if verdict and not verdict.value and frame.resolver.role(call.func) == "all":
            frame.react_to(
                [verdict._replace(basis="outcome") if verdict.basis == "variant" else verdict]
            )
    frame.truth(frame.read(element))
    return None


def _dict(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    source = values[0]
    if call.args[0].keyword or any(map(carriers, values[1:])):
        frame.pass_on(values)
        return None
    if isinstance(source, Item):
        return source
    pair = access.elements(frame, source, call.args[0].value, "collect")
    return many(join([p for p in access.unpack(frame, pair, [False] * 2, call) if carriers(p)]))


def _next(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    element = access.elements(frame, values[0], call.args[0].value, "next")
    return join([element, *values[1:]])


def _map(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    frame.pass_on([values[0], *values[2:]])
    element = access.elements(frame, values[1], call.args[1].value, "comprehension")
    return (
        None if element is None else many(calls.call_with_item(frame, call.args[0].value, element))
    )


def _filter(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    predicate = call.args[0].value
    element = access.elements(frame, values[1], call.args[1].value, "comprehension")
    if element is None:
        return None
    kept = (
        element if isinstance(predicate, Const) else calls.call_with_item(frame, predicate, element)
    )
    return None if predicates.is_false(frame.truth(kept)) else Many(element)


def _isinstance(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    classes = class_names(frame.resolver, call.args[1].value)
    if frame.in_assert and not frame.is_per_item(call.args[0].value):
        for part in carriers(values[0]):
            frame.check(part.owner)  # The assertion fails if that item is the error.
    return for_each(values[0], lambda option: predicates.is_instance(option, classes, frame.check))


def _type(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    classes = [access.class_of(o) if isinstance(o, Item) else None for o in options(values[0])]
    return frame.read(join(classes))


def _hasattr(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    frame.pass_on(values[1:])
    names = frame.constants(call.args[1].value)

    def has(value: Shape) -> Verdict:
        # A dict has its keys, not attributes of those names.
        is_object = isinstance(value, Item) and value.kind != "mapping"
        return predicates.contains(value, names, frame.check) if is_object else None

    return for_each(values[0], has)


def _getattr(frame: Evaluator, call: Call, values: list[Shape]) -> Shape:
    frame.pass_on(values[1:2])
    names = frame.constants(call.args[1].value)
    if names is None:
        frame.pass_on(values)
        return None
    target = values[0]
    if isinstance(target, Known):
        return values[2] if len(values) > 2 and target.value is None else None
    found = [access.attribute(frame, target, str(name), call) for name in names]
    is_sure = isinstance(target, Item) and all(has_field(target, name) for name in names)
    return join([*found, *([] if is_sure else filter(carriers, values[2:]))])


#: Each with the least number of arguments that it takes.
_HANDLERS: dict[str, tuple[Handler, int]] = {
    "handler": (_check, 1),
    "pass-through": (_first, 1),
    "last-argument": (_last, 1),
    "encode": (_encode, 1),
    "zip": (_zip, 1),
    "chain": (_chain, 1),
    "flatten": (_flatten, 1),
    "collect": (_collect, 1),
    "enumerate": (_enumerate, 1),
    "dict": (_dict, 1),
    "map": (_map, 2),
    "filter": (_filter, 2),
    "isinstance": (_isinstance, 2),
    "hasattr": (_hasattr, 2),
    "getattr": (_getattr, 2),
    "type": (_type, 1),
    "bool": (_bool, 1),
    "len": (_length, 1),
    **dict.fromkeys(("next", "anext"), (_next, 1)),
    **dict.fromkeys(("min", "max"), (_extreme, 1)),
    **dict.fromkeys(("any", "all", "sum"), (_reduce, 1)),
    **dict.fromkeys(("id", "callable"), (_nothing, 1)),
}

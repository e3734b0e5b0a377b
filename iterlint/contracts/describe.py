"""Spelling out a shape's channel, and a statement that checks it."""

from __future__ import annotations

from typing import NamedTuple

from iterlint.contracts.shapes import ELEMENTS, Fault, Item, Key, Shape, Tag
from iterlint.contracts.vocabulary import is_error_key, names_failure

ITEM = "{item}"
_FAILURE = f"RuntimeError({ITEM})"


class _Route(NamedTuple):
    #: The lowest is the clearest.
    rank: int
    channel: str
    test: str
    raised: str = _FAILURE


def describe(shape: Shape, is_mixed: bool = False, by_class: bool = False) -> tuple[str, str]:
    """The channel and its check, with `{item}` standing for the item.

    `is_mixed` says that other items may be of another type, so the check must not assume this one.
    `by_class` prefers a test of the class, which needs that class to be in scope.
    """
    routes = _routes(shape, ITEM, ITEM, "", by_class)
    if not routes:
        return ITEM, ""
    _, channel, test, raised = min(routes, key=lambda route: route.rank)
    if is_mixed and isinstance(shape, Item) and channel != ITEM:
        classes = {"mapping": ("dict",), "tuple": ("tuple",)}.get(shape.kind, shape.classes)
        test = f"isinstance({ITEM}, {classes[0]}) and {test}" if classes else test
    return channel, f"if {test}: raise {raised}"


def slots_in(template: str) -> list[int]:
    """The slots of the item that a channel or check mentions."""
    indexes = [rest.partition("]")[0] for rest in template.split(f"{ITEM}[")[1:]]
    return [int(index) for index in indexes if index.isdecimal()]


def spelled(tag: Tag) -> str:
    """A tag's value as code writes it."""
    return tag.symbol or _quoted(tag.values[0])


def _quoted(text: str) -> str:
    return repr(text) if '"' in text or "\\" in text else f'"{text}"'


def _routes(shape: Shape, channel: str, safe: str, key: Key, by_class: bool) -> list[_Route]:
    """Each way to the error. `safe` is `channel` in a form that a missing key does not break."""
    if isinstance(shape, Fault):
        if not shape.truthy:
            return [_Route(1 if isinstance(key, int) else 3, channel, f"not {safe}")]
        raised = channel if shape.is_exception else f"RuntimeError({channel})"
        rank = 2 if is_error_key(key) or shape.is_exception else 4 if names_failure(f"{key}") else 5
        return [_Route(rank, channel, safe, raised)]
    if isinstance(shape, Tag) and shape.values:
        return [_Route(1, channel, f"{safe} == {spelled(shape)}")]
    if not isinstance(shape, Item):
        return []
    if shape.kind == "exception":
        base = "Exception" if "Exception" in shape.classes else "BaseException"
        return [_Route(0, channel, f"isinstance({safe}, {base})", channel)]
    if shape.kind == "missing":
        return [_Route(0, channel, f"{safe} is None", 'RuntimeError("no result")')]
    if shape.kind == "text":
        return [_Route(0, channel, f"""'{_quoted(text_marker(shape))}' in str({safe})""")]
    routes = []
    if shape.error_classes and by_class:
        routes.append(_Route(0, channel, f"isinstance({safe}, {shape.error_classes[0]})"))
    for name, part in shape.fields:
        if name != ELEMENTS:
            routes += _routes(part, *_step(shape, name, channel, safe), name, by_class)
    if shape.error_classes:
        routes.append(_Route(2, channel, f"isinstance({safe}, {shape.error_classes[0]})"))
    return routes


def text_marker(shape: Item) -> str:
    """The word by which an encoded record shows that it is an error."""
    tags = [part.values[-1] for _, part in shape.fields if isinstance(part, Tag) and part.values]
    keys = [str(key) for key, part in shape.fields if isinstance(part, Fault)]
    return (*tags, *filter(is_error_key, keys), *keys, "error")[0]


def _step(shape: Item, key: Key, channel: str, safe: str) -> tuple[str, str]:
    if isinstance(key, int):
        return f"{channel}[{key}]", f"{safe}[{key}]"
    if shape.kind == "mapping":
        holder = safe[:-1] + ", {})" if safe.endswith('")') else safe
        return f"{channel}[{_quoted(key)}]", f"{holder}.get({_quoted(key)})"
    return f"{channel}.{key}", f"{safe}.{key}"

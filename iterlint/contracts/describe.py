"""Spelling out a shape's channel, and a statement that checks it."""

from __future__ import annotations

import json

from iterlint.contracts.shapes import ELEMENTS, Fault, Item, Key, Shape, Tag

ITEM = "{item}"


def describe(shape: Shape) -> tuple[str, str]:
    """The channel and its check, with `{item}` standing for the item."""
    routes = _routes(shape, ITEM, ITEM)
    if not routes:
        return ITEM, ""
    _, channel, test, culprit = min(routes, key=lambda route: route[0])
    return channel, f"if {test}: raise {culprit}"


def _routes(shape: Shape, channel: str, safe: str) -> list[tuple[int, str, str, str]]:
    """Each way to the error as (rank, channel, test, what to raise). `safe` cannot raise."""
    failure = f"RuntimeError({ITEM})"
    if isinstance(shape, Fault):
        if shape.truthy:
            return [(3, channel, safe, f"RuntimeError({channel})")]
        return [(2, channel, f"not {safe}", failure)]
    if isinstance(shape, Tag) and shape.values:
        value = shape.values[0]
        # An inferred enum member is stored as it is written, after an equals sign.
        spelled = value[1:] if value.startswith("=") else json.dumps(value, ensure_ascii=False)
        return [(0, channel, f"{safe} == {spelled}", failure)]
    if not isinstance(shape, Item):
        return []
    if shape.kind == "exception":
        return [(1, channel, f"isinstance({safe}, BaseException)", channel)]
    if shape.kind == "missing":
        return [(1, channel, f"{safe} is None", 'RuntimeError("no result")')]
    if shape.kind == "text":
        word = next((str(key) for key, part in shape.fields if isinstance(part, Fault)), "")
        word = next((p.values[0] for _, p in shape.fields if isinstance(p, Tag) and p.values), word)
        quoted = json.dumps(word.lstrip("="))
        return [(0, channel, f"'{quoted}' in str({safe})", failure)]
    routes = []
    if shape.error_classes:
        routes.append((1, channel, f"isinstance({safe}, {shape.error_classes[0]})", failure))
    for key, part in shape.fields:
        if key != ELEMENTS:
            routes += _routes(part, *_step(shape, key, channel, safe))
    return routes


def _step(shape: Item, key: Key, channel: str, safe: str) -> tuple[str, str]:
    if isinstance(key, int):
        return f"{channel}[{key}]", f"{safe}[{key}]"
    if shape.kind == "mapping":
        quoted = json.dumps(key, ensure_ascii=False)
        holder = safe[:-1] + ", {})" if safe.endswith('")') else safe
        return f"{channel}[{quoted}]", f"{holder}.get({quoted})"
    return f"{channel}.{key}", f"{safe}.{key}"

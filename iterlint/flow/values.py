"""Operations on the shapes that flow through a consumer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from iterlint.contracts.shapes import (
    NOBODY,
    UNCLAIMED,
    Either,
    Fault,
    Item,
    Key,
    Known,
    Many,
    Shape,
    Tag,
)

#: Deeper values come only from code that wraps an item again and again.
MAX_DEPTH = 8
_REMEMBERED = 1024

#: The variables that hold some part of the stream.
Env = dict[str, Shape]


def options(value: Shape) -> Sequence[Shape]:
    """The alternatives of a value, in an order that does not depend on hashing."""
    return _in_order(value, id(value)) if isinstance(value, Either) else (value,)


@lru_cache(maxsize=_REMEMBERED)
def _in_order(value: Either, _identity: int) -> tuple[Shape, ...]:
    """Remembered by identity: equal values may differ, as `1` and `True` do."""
    return tuple(sorted(value.options, key=sort_key))


def sort_key(value: Shape) -> str:
    if isinstance(value, Either):
        return "|".join(sorted(map(sort_key, value.options)))
    if isinstance(value, Many):
        return f"[{sort_key(value.element)}]"
    if isinstance(value, Item):
        fields = ",".join([f"{key}:{sort_key(part)}" for key, part in value.fields])
        return f"{value._replace(fields=())}{fields}"
    return repr(value)


def join(values: Iterable[Shape]) -> Shape:
    found: set[Shape] = set()
    for value in values:
        found.update(value.options if isinstance(value, Either) else (value,))
    if len(found) > 1:
        return Either(frozenset(found))
    return found.pop() if found else None


def maybe(value: Shape) -> Shape:
    return join((value, None))


def join_envs(envs: Iterable[Env | None]) -> Env | None:
    """The state where paths meet. `None` is a path that cannot be taken."""
    reached = [env for env in envs if env is not None]
    if len(reached) < 2:
        return dict(reached[0]) if reached else None
    names = dict.fromkeys(name for env in reached for name in env)
    return {name: join([env.get(name) for env in reached]) for name in names}


def parts(value: Shape) -> Iterator[Fault | Known | Tag | Item]:
    """A value and everything inside it."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, Either):
            pending += value.options
        elif isinstance(value, Many):
            pending.append(value.element)
        elif value is not None:
            yield value
            if isinstance(value, Item):
                pending += [part for _, part in value.fields]


@lru_cache(maxsize=_REMEMBERED)
def all_owners(value: Shape) -> frozenset[int]:
    return frozenset(part.owner for part in parts(value))


def is_tracked(value: Shape) -> bool:
    """Whether a value comes from the stream, even if it no longer holds the error."""
    return any(part.owner != NOBODY for part in parts(value))


def carriers(value: Shape) -> list[Fault | Tag | Item]:
    """The parts of a value that hold the error."""
    return [part for part in parts(value) if part.owner != NOBODY and not isinstance(part, Known)]


def is_unclaimed(value: Shape) -> bool:
    return any(part.owner == UNCLAIMED for part in parts(value))


def with_owner(value: Shape, owners: Mapping[int, int]) -> Shape:
    """A copy in which each owner among the keys has been replaced."""
    if value is None:
        return None
    if isinstance(value, Either):
        return join([with_owner(option, owners) for option in value.options])
    if isinstance(value, Many):
        return Many(with_owner(value.element, owners))
    if isinstance(value, Item):
        value = value._replace(fields=tuple([(k, with_owner(p, owners)) for k, p in value.fields]))
    return value._replace(owner=owners.get(value.owner, value.owner))


def claimed(element: Shape, owner: int) -> Shape:
    """An element as its consumer holds it. A stream inside it is still unread."""
    if isinstance(element, Either):
        return join([claimed(option, owner) for option in element.options])
    if element is None or isinstance(element, Many):
        return element
    if isinstance(element, Item):
        fields = tuple([(key, claimed(part, owner)) for key, part in element.fields])
        element = element._replace(fields=fields)
    return element._replace(owner=owner) if element.owner == UNCLAIMED else element


def without_guards(value: Shape) -> Shape:
    """An error item about which nothing is known but where its error is."""
    if isinstance(value, Item) and value.kind != "exception":
        fields = [(k, without_guards(p)) for k, p in value.fields if not isinstance(p, Known)]
        return value._replace(fields=tuple(fields), closed=False, inferred=False)
    return value


def depth(value: Shape) -> int:
    if isinstance(value, Either):
        return max(map(depth, value.options))
    if isinstance(value, Many):
        return 1 + depth(value.element)
    if isinstance(value, Item):
        return 1 + max([depth(part) for _, part in value.fields], default=0)
    return 0


def field(item: Item, key: Key) -> Shape:
    if isinstance(key, int) and key < 0 and item.length:
        key += item.length
    return next((part for name, part in item.fields if name == key), None)


def has_field(item: Item, key: object) -> bool:
    return any(name == key for name, _ in item.fields)


def many(element: Shape) -> Shape:
    return Many(element) if carriers(element) else None


def built(kind: str, fields: Iterable[tuple[Key, Shape]], length: int | None = None) -> Shape:
    """A tuple or dict that the consumer has made, if anything in it comes from the stream."""
    item = Item(kind, tuple(fields), length=length, owner=NOBODY)
    return item if is_tracked(item) else None

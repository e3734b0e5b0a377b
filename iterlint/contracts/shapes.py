"""What an error item looks like: a small tree of where the error sits and what else is known."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

#: The key under which an item holds what iterating it, or awaiting it, gives.
ELEMENTS = "*"
AWAITED = "await"

Key: TypeAlias = "str | int"
#: "text" is an encoded mapping, and "missing" a `None` in place of a result.
ItemKind = Literal["tuple", "mapping", "object", "text", "exception", "missing"]


class Fault(NamedTuple):
    """The error itself. Reading it is seeing it."""

    truthy: bool = True
    #: Whether it is known to be an exception, which can be raised as it is.
    is_exception: bool = False


class Known(NamedTuple):
    """A constant, such as the `None` in the value slot of a failed pair."""

    value: object


class Tag(NamedTuple):
    """A discriminator with one of `values`. Only a test that singles them out sees the error."""

    values: tuple[str, ...]
    #: Set when the tag tells success from failure, rather than one kind of event from another.
    success: tuple[str, ...] = ()
    #: The first value as code writes it, if that is not a string: `Kind.ERROR`.
    symbol: str = ""


class Successes(NamedTuple):
    """A list of what did not fail, or the number of those."""

    is_count: bool


class Item(NamedTuple):
    """A value with parts."""

    kind: ItemKind = "object"
    fields: tuple[tuple[Key, Shape], ...] = ()
    #: Classes that only error items have.
    error_classes: tuple[str, ...] = ()
    #: Classes that ordinary items may have too.
    classes: tuple[str, ...] = ()
    #: Whether `fields` is complete. For an exception: whether its classes are.
    closed: bool = False
    length: int | None = None
    #: Fields that it is known to lack, although `fields` is not complete.
    absent: tuple[str, ...] = ()
    #: Whether ordinary items are false, so that a truth test finds the error.
    truth_tells: bool = False


#: `None` stands for a value that nothing is known about.
Shape: TypeAlias = "Fault | Known | Tag | Successes | Item | None"

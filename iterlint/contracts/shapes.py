"""What an error item looks like: a small tree of where the error sits and what else is known.

The same trees describe a contract and the values that flow through a consumer. `None` stands for a
value that nothing is known about. `owner` ties a part to the consumer that took it from the stream.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

#: Owner of a value that the checked code built itself.
NOBODY = 0
#: Owner of the parts of an item that is still in its stream.
UNCLAIMED = -1

#: The key under which an item holds what iterating it, or awaiting it, gives.
ELEMENTS = "*"
AWAITED = "await"

Key: TypeAlias = "str | int"


class Fault(NamedTuple):
    """The error itself. Reading it is seeing it."""

    truthy: bool = True
    owner: int = UNCLAIMED
    #: Whether it is known to be an exception, which can be raised as it is.
    is_exception: bool = False


class Known(NamedTuple):
    """A constant, such as the `None` in the value slot of a failed pair."""

    value: object
    owner: int = UNCLAIMED
    #: What the constant was derived from: "field", "variant" (one of many tags or classes) or
    #: "outcome" (a test that only sorts successes from failures).
    basis: str = "field"


class Tag(NamedTuple):
    """A discriminator with one of `values`. Only a test that singles them out sees the error."""

    #: Empty when the class marks the error and the tag's value is not known.
    values: tuple[str, ...]
    #: Set when the tag tells success from failure, rather than one kind of event from another.
    success: tuple[str, ...] = ()
    owner: int = UNCLAIMED


class Item(NamedTuple):
    """A value with parts."""

    #: "tuple", "mapping", "object", "text" (an encoded mapping), "exception" or "missing".
    kind: str = "object"
    fields: tuple[tuple[Key, Shape], ...] = ()
    #: Classes that only error items have.
    error_classes: tuple[str, ...] = ()
    #: Classes that ordinary items may have too.
    classes: tuple[str, ...] = ()
    #: Whether `fields` is complete. For an exception: whether its classes are.
    closed: bool = False
    length: int | None = None
    #: The file and offset of the project class that it is an instance of.
    definition: tuple[str, int] | None = None
    #: Whether any field that is named like an error counts as the error.
    inferred: bool = False
    #: Whether ordinary items are false, so that a truth test finds the error.
    truth_tells: bool = False
    owner: int = UNCLAIMED


class Many(NamedTuple):
    """A stream or collection with `element` among its items."""

    element: Shape


class Either(NamedTuple):
    """One of several values."""

    options: frozenset[Shape]


Shape: TypeAlias = "Fault | Known | Tag | Item | Many | Either | None"

"""The values that stand for errors in a sketch, before it is known which items are errors.

In a sketch, a `Tag` is any enum member.
"""

from __future__ import annotations

from iterlint.contracts.shapes import NOBODY, Fault, Item, Known, Shape, Tag
from iterlint.contracts.vocabulary import names_error
from iterlint.flow.values import has_field, join, options, parts

#: A value that stems from a caught exception, and one that is only named like an error.
CAUGHT = Fault()
SUSPECT = Fault(owner=NOBODY)
NUMBER = Known(1.5, NOBODY)
#: Text that is not a constant, but has constant words such as "Error:" in it.
ERROR_TEXT = Known("error", NOBODY)


def stems_from_exception(shape: Shape) -> bool:
    return any(
        option == CAUGHT or (isinstance(option, Item) and option.kind == "exception")
        for option in options(shape)
    )


def hints_at_error(shape: Shape) -> bool:
    return any(map(_hints_at_error, parts(shape)))


def as_dict(shape: Shape) -> Shape:
    """An object as a dict. Anything else is copied."""
    return join(
        _without_class(option, "mapping")._replace(closed=False)
        if isinstance(option, Item) and option.kind == "object"
        else option
        for option in options(shape)
    )


def as_text(pieces: list[Shape]) -> Shape:
    """A string that is made of these pieces."""
    records: list[Shape] = [
        _without_class(option, "text")
        for piece in pieces
        for option in options(piece)
        if isinstance(option, Item) and option.kind in ("mapping", "object", "text")
    ]
    if records:
        return join(records)
    if any(map(stems_from_exception, pieces)):
        return CAUGHT
    if any(map(_is_error_text, pieces)):
        return ERROR_TEXT
    return SUSPECT if SUSPECT in pieces else None


def _without_class(item: Item, kind: str) -> Item:
    return item._replace(kind=kind, error_classes=(), classes=(), definition=None)


def _is_error_text(shape: Shape) -> bool:
    return isinstance(shape, Known) and isinstance(shape.value, str) and names_error(shape.value)


def _hints_at_error(part: Fault | Known | Tag | Item) -> bool:
    if isinstance(part, Known):
        return part.value is False or _is_error_text(part)
    if isinstance(part, Item):
        return part.kind == "exception" or bool(part.error_classes) or has_field(part, "error")
    return isinstance(part, Fault) or any(map(names_error, part.values))

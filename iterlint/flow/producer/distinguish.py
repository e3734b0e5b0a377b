"""Telling a producer's error items from its others, by what a consumer could tell too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from iterlint.contracts.shapes import NOBODY, Either, Fault, Item, Key, Known, Shape, Tag
from iterlint.contracts.vocabulary import (
    KIND_KEYS,
    STATUS_KEYS,
    SUCCESS_KEYS,
    TEXT_KEYS,
    is_error_key,
    names_failure,
    names_notice,
    names_success,
    words,
)
from iterlint.flow.producer.marks import CAUGHT, ERROR_TEXT, SUSPECT, stems_from_exception
from iterlint.flow.values import field, has_field, options, parts
from iterlint.source.outline import Statement

_TAG_KEYS = (*KIND_KEYS, *STATUS_KEYS)
_USUAL_SUCCESSES = ("ok", "success", "succeeded", "completed")
_LONGEST_TAG_WORDS = 4


class Yielded(NamedTuple):
    """One thing that a `yield` may give."""

    shape: Shape
    statement: Statement


def variants(shape: Shape) -> list[Shape]:
    """A sketch without alternatives. An item whose fields may hold an error becomes two."""
    found: list[Shape] = []
    for option in options(shape):
        if not isinstance(option, Item) or not any(isinstance(p, Either) for _, p in option.fields):
            found.append(option)
            continue
        for failed in (True, False):
            fields = [(key, _choose(key, part, failed)) for key, part in option.fields]
            found.append(option._replace(fields=tuple(fields)))
    return list(dict.fromkeys(found))


def _choose(key: Key, part: Shape, failed: bool) -> Shape:
    if not isinstance(part, Either):
        return part
    bad = [option for option in options(part) if _looks_failed(key, option)]
    chosen = bad if failed and bad else [option for option in options(part) if option not in bad]
    if failed and bad:
        return next((option for option in bad if option != SUSPECT), SUSPECT)
    return chosen[0] if len(chosen) == 1 else None


def _looks_failed(key: Key, shape: Shape) -> bool:
    is_nested = isinstance(shape, Item) and any(_is_error_value(part) for _, part in shape.fields)
    return (
        is_nested
        or _is_error_value(shape)
        or bool(_error_tag(key, shape))
        or _is_failed_flag(key, shape)
    )


def split(
    items: Sequence[Yielded], ordinary: Sequence[Yielded]
) -> tuple[list[Yielded], list[Yielded]]:
    """The error items, each as a consumer meets it, and the other items."""
    peers = [item.shape for item in items if not may_be_error(item)]
    peers += [item.shape for item in ordinary]
    errors, others = [], list(ordinary)
    for item in items:
        shape = _error_item(item.shape, peers, item.statement) if may_be_error(item) else None
        if shape is None:
            others.append(item)
        else:
            errors.append(Yielded(shape, item.statement))
    return errors, others


def may_be_error(item: Yielded) -> bool:
    if not isinstance(item.shape, Item):
        return False
    return _is_marked(item.shape, item.statement) or any(
        _is_error_value(part) or (item.statement.is_in_handler and _is_message(part))
        for _, part in item.shape.fields
    )


def _is_message(shape: Shape) -> bool:
    return isinstance(shape, Known) and isinstance(shape.value, str) and " " in shape.value


def _is_error_value(shape: Shape) -> bool:
    if isinstance(shape, Item):
        return shape.kind == "exception" or bool(shape.error_classes)
    return isinstance(shape, Fault) or shape == ERROR_TEXT


def _is_failed_flag(key: Key, shape: Shape) -> bool:
    return key in SUCCESS_KEYS and isinstance(shape, Known) and shape.value is False


def _tag_values(shape: Shape) -> tuple[str, ...]:
    if isinstance(shape, Known) and isinstance(shape.value, str) and shape.owner != NOBODY:
        return (shape.value,) if len(words(shape.value)) <= _LONGEST_TAG_WORDS else ()
    return shape.values if isinstance(shape, Tag) else ()


def _error_tag(key: Key, shape: Shape) -> tuple[str, ...]:
    """The values of a field that tags its item as an error."""
    values = _tag_values(shape) if isinstance(key, int) or key in _TAG_KEYS else ()
    if not values or " " in values[0]:
        return ()
    spelled = values[0].rpartition(".")[2] if isinstance(shape, Tag) else values[0]
    return values if names_failure(spelled) else ()


def _holds_error(key: Key, shape: Shape, statement: Statement) -> bool:
    """Whether a field that is named like an error has one in it."""
    if not is_error_key(key):
        return False
    if isinstance(shape, Tag):
        return not names_success(shape.values[0])
    if isinstance(shape, Known):
        return bool(shape.value) and not isinstance(shape.value, float)
    if shape is None or shape == SUSPECT:
        # It may be a measurement. Only a branch of its own shows that it is not.
        return statement.parent.keyword in ("if", "elif", "else", "except", "case")
    return True


def _is_notice(tag: str) -> bool:
    return names_notice(tag) or "tool" in words(tag)


def _is_marked(item: Item, statement: Statement) -> bool:
    """Whether an item says that it is an error, whatever the others look like."""
    if _is_error_value(item):
        return True
    tags = [value for key, part in item.fields if key in _TAG_KEYS for value in _tag_values(part)]
    if any(map(_is_notice, (*tags, *item.classes[:1]))):
        return False
    for key, part in item.fields:
        if _error_tag(key, part) or _holds_error(key, part, statement):
            return True
        # A nested status, such as a tool's result, is data unless the item is a plain pair.
        is_wrapper = item.length or (statement.is_in_handler and not tags)
        is_nested = isinstance(part, Item) and part.kind != "text" and _is_marked(part, statement)
        if is_nested and (is_wrapper or stems_from_exception(part)):
            return True
    return False


def _error_item(item: Shape, peers: list[Shape], statement: Statement) -> Item | None:
    if not isinstance(item, Item) or item.kind == "exception":
        return item if isinstance(item, Item) else None
    alike = [
        p for p in peers if isinstance(p, Item) and (p.kind, p.length) == (item.kind, item.length)
    ]
    is_marked = _is_marked(item, statement)
    is_tagged = bool(item.error_classes) or any(_error_tag(key, part) for key, part in item.fields)
    if not is_marked and not any(
        _stands_out(item, key, alike, statement) for key, _ in item.fields
    ):
        return None
    fields = [(key, _error_field(item, key, alike, statement, is_tagged)) for key, _ in item.fields]
    refined = item._replace(fields=tuple(fields))
    has_channel = any(not isinstance(part, (Known, Item)) for part in parts(refined))
    return refined if has_channel or any(_is_error_value(p) for p in parts(refined)) else None


def _is_vacant(key: Key, alike: list[Item]) -> bool:
    """Whether ordinary items have nothing in a field."""
    return bool(alike) and all(
        not has_field(peer, key)
        or (isinstance(value := field(peer, key), Known) and not value.value)
        for peer in alike
    )


def _is_ok_flag(item: Item, key: Key, alike: list[Item]) -> bool:
    is_false = field(item, key) == Known(False)
    is_slot = (
        isinstance(key, int) and bool(alike) and all(field(p, key) == Known(True) for p in alike)
    )
    return is_false and (key in SUCCESS_KEYS or is_slot)


def _stands_out(item: Item, key: Key, alike: list[Item], statement: Statement) -> bool:
    """Whether a field sets an unmarked item apart as an error."""
    part = field(item, key)
    if _is_ok_flag(item, key, alike):
        return any(p in (CAUGHT, ERROR_TEXT) for _, p in item.fields) or statement.is_in_handler
    if not _is_vacant(key, alike):
        return False
    if item.kind != "tuple":
        return part == CAUGHT and not any(has_field(item, k) for k in _TAG_KEYS)
    if part == SUSPECT:
        return "stderr" not in statement.scope.text
    return _is_error_value(part) or (_is_message(part) and statement.is_in_handler)


def _error_field(
    item: Item, key: Key, alike: list[Item], statement: Statement, is_tagged: bool
) -> Shape:
    part = field(item, key)
    if values := _error_tag(key, part):
        return Tag(values, _successes(key, alike))
    if _is_ok_flag(item, key, alike):
        return Fault(truthy=False)
    if isinstance(part, Item) and part.kind == "exception":
        is_flagged = is_tagged or any(_is_ok_flag(item, other, alike) for other, _ in item.fields)
        # Otherwise the slot holds a value or an exception, and reading it proves nothing.
        if item.kind != "tuple" or is_flagged or not alike or _is_vacant(key, alike):
            return Fault(is_exception=True)
    if isinstance(part, Item) and _is_marked(part, statement) and not is_error_key(key):
        return _error_item(part, [field(peer, key) for peer in alike], statement)
    if isinstance(part, Known) and not part.value:
        return part
    # The text of a tagged error is the error too: a consumer that shows it has passed it on.
    is_text = is_tagged and (key in TEXT_KEYS or isinstance(key, int))
    if is_text or _is_error_value(part) or _holds_error(key, part, statement):
        return Fault()
    if _stands_out(item, key, alike, statement):
        return Fault()
    return part if isinstance(part, Known) and part.owner != NOBODY else None


def _successes(key: Key, alike: list[Item]) -> tuple[str, ...]:
    """The values that mean success, if a tag tells only that from failure."""
    values = [_tag_values(field(peer, key))[-1:] for peer in alike]
    successes = tuple(
        sorted({value for found in values for value in found if names_success(value)})
    )
    if key in STATUS_KEYS:
        return (*successes, *_USUAL_SUCCESSES)
    return successes if all(found and found[0] in successes for found in values) else ()

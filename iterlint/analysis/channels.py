"""Where in a yielded value the error is, judged by what sets it apart from the other items."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from iterlint.analysis.evidence import (
    error_tag,
    has_error_class,
    is_failed_flag,
    is_tag_key,
    may_hold_error,
    tag_of,
)
from iterlint.analysis.items import as_item
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Basis,
    Const,
    Error,
    Many,
    Record,
    Standing,
    Symbol,
    Tag,
    Taint,
    Vague,
    Value,
    options,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.shapes import Key
from iterlint.contracts.vocabulary import normalised


class Circumstances(NamedTuple):
    """What is known of the path on which a value is yielded."""

    is_in_handler: bool = False
    #: Whether the code has just tested something that is named like an error.
    is_tested: bool = False
    #: Whether the stream can end with this item.
    is_fatal: bool = False
    #: Whether the error is another stream's.
    is_relayed: bool = False


class ErrorItem(NamedTuple):
    item: Record
    #: Whether it says what has failed, or is tagged as something other than an error.
    names_a_step: bool = False
    #: Whether it is one kind of event among several.
    is_among_kinds: bool = False


def error_item(record: Record, peers: list[Value], how: Circumstances) -> ErrorItem | None:
    """The record as a consumer meets it, if it is an error item. `peers` are the ordinary items."""
    if record.standing is Standing.ITEM:
        return ErrorItem(record)
    if record.kind == "exception":
        own = record.classes[:1]
        return ErrorItem(
            replace(record, fields=(), error_classes=own, standing=Standing.ITEM, is_own=False)
        )
    return _Comparison(record, peers, how).error_item()


def kind_of(value: Value) -> str | None:
    """What a consumer would dispatch on: an item's tag, or else its class."""
    if not isinstance(value, Record):
        return "str" if value is Vague.TEXT or isinstance(getattr(value, "value", 0), str) else None
    for key, part in value.fields:
        if (vocabulary.is_kind_key(key) or key == 0) and (tag := tag_of(part)):
            return normalised(tag.values[0])
    return value.classes[0] if value.classes else ""


class _Comparison:
    def __init__(self, record: Record, peers: list[Value], how: Circumstances) -> None:
        self._record = record
        self._peers = peers
        self._how = how
        self._alike = [
            peer
            for peer in peers
            if isinstance(peer, Record) and (peer.kind, peer.length) == (record.kind, record.length)
        ]
        self._has_cause = any(_is_cause(part) for _, part in record.fields)

    def error_item(self) -> ErrorItem | None:
        record = self._record
        classes = self._error_classes()
        tags = {key: tag for key, part in record.fields if (tag := self._tag(key, part))}
        flags = {key for key, part in record.fields if self._is_flag(key, part)}
        is_marked = bool(classes or tags)
        channels: dict[Key, Value] = dict(tags)
        channels |= dict.fromkeys(flags, Error(truthy=False))
        for key, part in record.fields:
            if key not in channels and (
                found := self._channel(key, part, is_marked or bool(flags))
            ):
                channels[key] = found
        if not channels and not classes:
            return None
        fields = tuple(
            (k, channels.get(k) or self._other(k, p, is_marked)) for k, p in record.fields
        )
        known = {self._class_of(peer) for peer in self._peers}
        item = as_item(
            replace(
                record,
                fields=fields,
                error_classes=classes,
                is_inferred=True,
                others=frozenset() if None in known else frozenset(filter(None, known)),
            ),
            [key for key, _ in fields if not self._is_vacant(key)],
        )
        kinds = {kind_of(peer) for peer in self._peers}
        if is_marked:
            names = [*classes[:1], *[tag.values[0] for tag in tags.values()]]
            # `ToolResult(status="failed")` is about its own kind of thing, whatever its tag says.
            is_status = not classes and all(map(vocabulary.is_status_key, tags))
            is_of_kind = (
                is_status and bool(kind_of(record)) and bool(kinds - {kind_of(record), None})
            )
            names_a_step = is_of_kind or all(map(vocabulary.names_what_failed, names))
            return ErrorItem(item, names_a_step, is_of_kind or len(kinds) > 1)
        own = kind_of(record)
        is_other_kind = bool(own) and bool(kinds - {own, None}) and record.length is None
        return ErrorItem(item, is_other_kind, is_other_kind)

    def _class_of(self, peer: Value) -> str | None:
        if not isinstance(peer, Record):
            return kind_of(peer)
        return (
            peer.classes[0]
            if peer.classes
            else {"mapping": "dict", "text": "str"}.get(peer.kind, peer.kind)
        )

    def _error_classes(self) -> tuple[str, ...]:
        record = self._record
        shared = {name for peer in self._peers if isinstance(peer, Record) for name in peer.classes}
        if record.kind != "object" or not record.classes or record.classes[0] in shared:
            return ()
        if has_error_class(record):
            named = [name for name in record.classes if vocabulary.names_error_class(name)]
            return tuple(n for n in dict.fromkeys((record.classes[0], *named)) if n not in shared)
        are_all_known = bool(self._peers) and len(self._alike) == len(self._peers)
        return record.classes[:1] if are_all_known and self._is_only_for_failure() else ()

    def _is_only_for_failure(self) -> bool:
        """An item that carries a caught exception and ends the stream is an error, by any name."""
        return self._has_cause and self._how.is_fatal and self._how.is_in_handler

    def _tag(self, key: Key, part: Value) -> Tag | None:
        if isinstance(part, Tag) and part.values:
            return part
        theirs = [[tag_of(o) for o in options(peer.get(key) or UNKNOWN)] for peer in self._alike]
        others = {normalised(v) for tags in theirs for tag in tags if tag for v in tag.values}
        are_all_known = bool(theirs) and len(theirs) == len(self._peers) and all(map(all, theirs))
        tag = error_tag(key, part)
        if not tag and is_tag_key(key) and are_all_known and self._is_only_for_failure():
            tag = tag_of(part)
        if not tag or not others.isdisjoint(map(normalised, tag.values)):
            return None
        successes = tuple(sorted(filter(vocabulary.names_success, others)))
        if vocabulary.is_status_key(key):
            successes += vocabulary.usual_successes()
        elif len(successes) < len(others):
            successes = ()
        return replace(tag, success=successes, others=frozenset(others if are_all_known else ()))

    def _is_flag(self, key: Key, part: Value) -> bool:
        """`ok=False`, beside something that shows why."""
        is_slot = isinstance(key, int) and isinstance(part, Const) and part.value is False
        is_true_otherwise = bool(self._alike) and all(
            p.get(key) == Const(True) for p in self._alike
        )
        has_reason = (
            self._has_cause
            or self._how.is_in_handler
            or any(vocabulary.is_error_key(k) and may_hold_error(p) for k, p in self._record.fields)
        )
        return has_reason and (is_failed_flag(key, part) or (is_slot and is_true_otherwise))

    def _channel(self, key: Key, part: Value, is_marked: bool) -> Value | None:
        found = max(options(part), key=lambda option: option.taint, default=UNKNOWN)
        is_exception = (isinstance(found, Record) and found.kind == "exception") or (
            isinstance(found, Error) and found.is_exception
        )
        is_slot = isinstance(key, int) or self._record.length is not None
        is_vacant = self._is_vacant(key)
        if vocabulary.is_error_key(key) and may_hold_error(part):
            return (
                Error(is_exception=is_exception) if is_marked or self._holds_error(found) else None
            )
        if isinstance(found, Record) and found.taint >= Taint.TAG:
            if is_exception and (is_vacant or is_marked):
                return (
                    Error(is_exception=True)
                    if is_slot or not kind_of(self._record) or is_marked or self._is_one_kind()
                    else None
                )
            return self._nested(key, found, is_slot)
        if isinstance(found, Many) and found.taint is Taint.ERROR:
            is_list_of_errors = isinstance(key, str) and vocabulary.names_failure(key)
            return Error() if is_list_of_errors and is_vacant and self._is_one_kind() else None
        if isinstance(found, Error) and self._how.is_relayed and is_slot:
            return found if is_vacant or found.truthy is False or not self._alike else None
        is_message = (
            self._how.is_in_handler and isinstance(found, Const) and " " in str(found.value)
        )
        is_error = isinstance(found, Error) or Vague.NAMED_ERROR in options(part) or is_message
        return Error() if is_slot and is_vacant and is_error else None

    def _is_one_kind(self) -> bool:
        return all(kind_of(peer) == kind_of(self._record) for peer in self._alike)

    def _holds_error(self, value: Value) -> bool:
        """Whether a field that is named like an error has one in it, and not a measurement."""
        if (
            value.taint >= Taint.TAG
            or isinstance(value, Const | Symbol | Record)
            or value is Vague.TEXT
        ):
            return True
        how, keys = self._how, {key for key, _ in self._record.fields}
        lacks_value = any(
            not keys.issuperset(key for key, _ in peer.fields) for peer in self._alike
        )
        is_marked_apart = bool(self._peers) and not self._alike
        return how.is_in_handler or how.is_tested or lacks_value or is_marked_apart

    def _nested(self, key: Key, part: Record, is_slot: bool) -> Value | None:
        """An error item inside the yielded one."""
        is_wrapper = is_slot or part.standing is Standing.ITEM or self._how.is_in_handler
        if not is_wrapper or (part.kind == "exception" and not is_slot):
            return None
        peers = [option for peer in self._alike for option in options(peer.get(key) or UNKNOWN)]
        found = error_item(part, peers, self._how)
        return found and found.item

    def _is_vacant(self, key: Key) -> bool:
        """Whether ordinary items have nothing in a field."""

        def is_empty(value: Value) -> bool:
            if isinstance(value, Const):
                return not value.value
            if isinstance(value, Many):
                return value.element is NOTHING
            return value in (Vague.ABSENT, Vague.NAMED_ERROR)

        return bool(self._alike) and all(
            is_empty(option)
            for peer in self._alike
            for option in options(peer.get(key) or Vague.ABSENT)
        )

    def _other(self, key: Key, part: Value, is_marked: bool) -> Value:
        """A field that is not a channel. The text of an error is the error too."""
        if isinstance(part, Const) and part.basis >= Basis.OUTCOME:
            return Error(None)
        if isinstance(part, Const) and not part.value:
            return part
        if part.taint is Taint.ERROR or (
            is_marked and (isinstance(key, int) or vocabulary.is_text_key(key))
        ):
            return Error(None)
        is_constant = isinstance(part, Symbol) or (
            isinstance(part, Const) and " " not in str(part.value)
        )
        return part if is_constant or isinstance(part, Tag) else UNKNOWN


def _is_cause(value: Value) -> bool:
    """Whether it stems from an exception."""
    return any(
        isinstance(o, Error)
        or (
            isinstance(o, Record)
            and (o.kind == "exception" or any(_is_cause(p) for _, p in o.fields))
        )
        for o in options(value)
    )

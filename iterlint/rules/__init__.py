"""The rules: each turns the facts about a stream into findings, beside its own documentation."""

from iterlint.rules import dropped, events, housekeeping, pairs, producers
from iterlint.rules.rule import Rule

RULES: dict[str, Rule] = {
    rule.code: rule
    for rule in (
        pairs.ERROR_NOT_UNPACKED,
        pairs.ERROR_DISCARDED,
        pairs.ERROR_UNREAD,
        pairs.VALUE_BEFORE_CHECK,
        events.EVENT_ERROR_UNCHECKED,
        events.TOOL_ERROR_UNBOUNDED,
        events.CHECK_UNREACHABLE,
        events.EXCEPTION_ITEM_UNCHECKED,
        events.PARTIAL_CHECK,
        events.CAUSE_LOST,
        dropped.STREAM_DRAINED,
        dropped.STREAM_NEVER_ITERATED,
        dropped.RESULTS_DISCARDED,
        dropped.ERROR_SWALLOWED,
        dropped.ERROR_ONLY_LOGGED,
        producers.YIELD_FALLS_THROUGH,
        producers.MIXED_CONTINUATION,
        producers.ENDLESS_ERROR_STREAM,
        housekeeping.UNUSED_NOQA,
        housekeeping.NOT_ANALYSED,
    )
}

__all__ = ["RULES", "Rule"]

"""Choosing the rules for a scope's facts. A mistake gets one finding, the most specific."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.flow.consumer.fates import Fate
from iterlint.flow.scopes import ScopeFacts
from iterlint.rules import dropped, events, pairs, producers
from iterlint.rules.rule import Report


def reports(facts: ScopeFacts) -> Iterator[Report]:
    for fate in facts.fates():
        yield from filter(None, (_main_report(fate), events.tool_error_unbounded(fate)))
    yield from producers.yield_falls_through(facts)
    yield from producers.mixed_continuation(facts)


def _main_report(fate: Fate) -> Report | None:
    if fate.verdict != "dropped":
        return (
            pairs.value_before_check(fate)
            or events.partial_check(fate)
            or producers.endless_error_stream(fate)
            or dropped.error_swallowed(fate)
        )
    if dropped.is_result_dropped(fate):
        return dropped.result_dropped(fate)
    return (
        dropped.stream_drained(fate)
        or events.check_unreachable(fate)
        or pairs.lost_slot(fate)
        or events.lost_event(fate)
    )

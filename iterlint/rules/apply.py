"""Choosing the rules for a scope's facts. A mistake gets one finding, the most specific."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.analysis.verdicts import ScopeFacts, Verdict
from iterlint.rules import dropped, events, housekeeping, pairs, producers
from iterlint.rules.rule import Report


def reports(facts: ScopeFacts) -> Iterator[Report]:
    yield from housekeeping.loops_not_analysed(facts)
    for verdict in facts.verdicts:
        report = _of_lost_error(verdict) if verdict.is_dropped else _of_seen_error(verdict)
        yield from filter(None, (report, events.tool_error_unbounded(verdict)))
    yield from producers.yield_falls_through(facts)
    yield from producers.mixed_continuation(facts)


def _of_lost_error(verdict: Verdict) -> Report | None:
    if verdict.is_dropped_whole:
        return dropped.result_dropped(verdict)
    return (
        dropped.stream_drained(verdict)
        or pairs.value_before_check(verdict)
        or events.check_unreachable(verdict)
        or pairs.lost_slot(verdict)
        or events.lost_event(verdict)
    )


def _of_seen_error(verdict: Verdict) -> Report | None:
    if verdict.exemption:
        return None
    return (
        events.partial_check(verdict)
        or events.cause_lost(verdict)
        or producers.endless_error_stream(verdict)
        or dropped.error_swallowed(verdict)
        or dropped.error_only_logged(verdict)
    )

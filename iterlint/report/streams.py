"""`--list-streams`: every stream, and what each of its consumers does with an error."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from iterlint.finding import Location, Span, StreamRecord
from iterlint.report.paths import place
from iterlint.report.plain_json import Json, dump
from iterlint.report.terminal import BOLD, GREEN, RED, YELLOW, Terminal, printable
from iterlint.report.text import counted
from iterlint.source.read import Source

_VERDICT_STYLES = {"checked": GREEN, "passed on": YELLOW, "excused": YELLOW, "dropped": RED}
_AFTER_ERROR = {
    "stops": "the stream stops",
    "continues": "the stream continues",
    "mixed": "the stream may stop or continue",
    "raises": "it is raised",
    "unknown": "unknown",
}


class Position(NamedTuple):
    filename: str
    cell: int | None
    location: Location


class Consumer(NamedTuple):
    position: Position
    function: str
    verdict: str
    exemption: str


class Stream(NamedTuple):
    producer: str
    origin: str
    channel: str
    after_error: str
    emitted_at: Position | None


Listing = Sequence[tuple[Stream, Sequence[Consumer]]]


def collect(records: Iterable[StreamRecord], read: Callable[[str], Source]) -> Listing:
    """Joins what each file says about the same stream."""
    read = cache(read)

    def position(span: Span) -> Position:
        return Position(span.filename, *read(span.filename).in_cell(span.location))

    consumers: dict[Stream, set[Consumer]] = {}
    for record in sorted(records, key=lambda record: (record[:4], record.emitted_at or ())):
        emitted_at = position(record.emitted_at) if record.emitted_at else None
        stream = Stream(
            record.producer, record.origin, record.channel, record.after_error, emitted_at
        )
        consumers.setdefault(stream, set()).update(
            Consumer(position(use.span), *use[1:]) for use in record.uses
        )
    return [(stream, sorted(uses)) for stream, uses in consumers.items()]


def as_text(listing: Listing, terminal: Terminal) -> str:
    blocks = [_block(stream, consumers, terminal) for stream, consumers in listing]
    verdicts = Counter(consumer.verdict for _, consumers in listing for consumer in consumers)
    tally = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in _VERDICT_STYLES)
    totals = f"{counted(len(listing), 'stream')}, {counted(verdicts.total(), 'consumer')}"
    return "\n\n".join([*blocks, f"{totals}: {tally}.\n"])


def _block(stream: Stream, consumers: Sequence[Consumer], terminal: Terminal) -> str:
    facts = {"errors in": stream.channel, "afterwards": _AFTER_ERROR[stream.after_error]}
    if stream.emitted_at:
        facts["emitted at"] = place(*stream.emitted_at)
    rows = [f"{terminal.paint(printable(stream.producer), BOLD)} ({printable(stream.origin)})"]
    rows += [f"  {label:<11} {printable(fact)}" for label, fact in facts.items()]
    for position, function, verdict, exemption in consumers:
        where = place(*position) + (f" in {function}" if function else "")
        where += f" ({exemption})" if exemption else ""
        label = terminal.paint(f"{verdict:<11}", _VERDICT_STYLES[verdict])
        rows.append(f"  {label} {printable(where)}")
    return "\n".join(rows)


def as_json(listing: Listing) -> str:
    return dump([_json_stream(stream, consumers) for stream, consumers in listing])


def _json_stream(stream: Stream, consumers: Sequence[Consumer]) -> Json:
    return stream._asdict() | {
        "emitted_at": _json_position(stream.emitted_at) if stream.emitted_at else None,
        "consumers": [
            _json_position(position)
            | {"function": function or None, "verdict": verdict, "exemption": exemption or None}
            for position, function, verdict, exemption in consumers
        ],
    }


def _json_position(position: Position) -> Json:
    return position._asdict() | {"location": position.location._asdict()}

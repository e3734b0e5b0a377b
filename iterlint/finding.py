"""What an analysis returns. All of it is plain data that can be cached or sent to a process."""

from __future__ import annotations

from typing import NamedTuple


class Location(NamedTuple):
    """A position in a file. Both count from 1, and the column counts characters."""

    row: int
    column: int


class Span(NamedTuple):
    """A stretch of a file. The end is exclusive."""

    filename: str
    location: Location
    end_location: Location


class Edit(NamedTuple):
    """Text to put in place of a stretch of a file."""

    location: Location
    end_location: Location
    content: str


class Fix(NamedTuple):
    """One way to mend a finding. Its edits are in order, and do not overlap."""

    #: "raise", "log", "yield", "defer", "iterate", "move", "leave" or "limit".
    kind: str
    #: What it does, in a few words, and then step by step.
    title: str
    message: str
    edits: tuple[Edit, ...]
    #: Whether it is the one that the help line describes, and that `--fix` applies.
    is_preferred: bool = False


class Finding(NamedTuple):
    """One mistake."""

    code: str
    message: str
    filename: str
    location: Location
    end_location: Location
    note: str = ""
    help: str = ""
    #: The `yield` or annotation that emits the error, for a producer in the project.
    related: Span | None = None
    #: The dotted name of the enclosing function; empty at module level.
    function: str = ""
    #: The source between `location` and `end_location`.
    source: str = ""
    #: The notebook cell, from 1. Rows then count from the start of that cell.
    cell: int | None = None
    #: The preferred one comes first, if there is one.
    fixes: tuple[Fix, ...] = ()

    @property
    def is_fixable(self) -> bool:
        """Whether `--fix` has something to apply."""
        return bool(self.fixes) and self.fixes[0].is_preferred


class StreamUse(NamedTuple):
    """One consumer of a stream."""

    span: Span
    function: str
    #: "checked", "passed on", "excused" or "dropped".
    verdict: str
    #: The name of the exemption, if it is excused.
    exemption: str = ""


class StreamRecord(NamedTuple):
    """A stream that a file produces or consumes."""

    producer: str
    channel: str
    #: "stops", "continues", "mixed", "raises" or "unknown".
    after_error: str
    #: The catalogue id, "config" or "inferred".
    origin: str
    #: The `yield` or annotation that emits the error, for a producer in the project.
    emitted_at: Span | None
    uses: tuple[StreamUse, ...]


class Remark(NamedTuple):
    """One step of an explanation."""

    label: str
    sentence: str
    #: The code that the sentence speaks of.
    place: Span | None = None


class Explanation(NamedTuple):
    """Why a loop or call is reported, or is not."""

    span: Span
    source: str
    remarks: tuple[Remark, ...]


class FileResult(NamedTuple):
    """The findings of every rule in one file, before selection and suppression."""

    findings: tuple[Finding, ...] = ()
    streams: tuple[StreamRecord, ...] = ()

"""From timings to Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from measure import Timing

START, END = "<!-- results:start -->", "<!-- results:end -->"


class Ratio(NamedTuple):
    """The time of one command over that of another, both given by label."""

    subject: str
    peer: str
    #: The most that the ratio may be.
    bar: float | None = None
    #: A ratio to work toward.
    goal: float | None = None


class Result(NamedTuple):
    title: str
    #: What was checked.
    note: str
    timings: Mapping[str, Timing]
    ratios: Sequence[Ratio]
    #: The most megabytes that a process may take, by the label of its command.
    memory_bars: Mapping[str, float] = {}


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def verdict(holds: bool) -> str:
    return "yes" if holds else "**no**"


def ratio_table(results: Sequence[Result]) -> str:
    rows = []
    for result in results:
        for subject, peer, bar, goal in result.ratios:
            ours, theirs = result.timings[subject].median, result.timings[peer].median
            times = [subject, format_seconds(ours), peer, format_seconds(theirs)]
            met = "" if bar is None else verdict(ours / theirs <= bar)
            rows.append([result.title, *times, f"{ours / theirs:.3g}", bar or "", met, goal or ""])
    header = ["Work", "Command", "Time", "Against", "Time", "Ratio", "Bar", "Met", "Goal"]
    return markdown_table(header, rows)


def command_table(results: Sequence[Result]) -> str:
    rows = []
    for result in results:
        for label, timing in result.timings.items():
            times = map(format_seconds, (timing.median, min(timing.seconds), max(timing.seconds)))
            peak, bar = timing.peak_megabytes, result.memory_bars.get(label)
            limit = ["", ""] if bar is None else [f"{bar} MB", verdict(peak <= bar)]
            rows.append(
                [result.title, label, len(timing.seconds), *times, f"{peak:.0f} MB", *limit]
            )
    header = ["Work", "Command", "Runs", "Median", "Least", "Most", "Peak memory", "Bar", "Met"]
    return markdown_table(header, rows)


def input_table(results: Sequence[Result]) -> str:
    return markdown_table(["Work", "Input"], [(result.title, result.note) for result in results])


def between_markers(page: str, text: str) -> str:
    """`page` with `text` in place of whatever stands between its markers."""
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"the page needs {START} and then {END}")
    return f"{before}{START}\n{text}\n{END}{after}"

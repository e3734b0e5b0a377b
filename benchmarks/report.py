"""Markdown for the scripts' results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

START, END = "<!-- results:start -->", "<!-- results:end -->"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.3g} s"


def between_markers(page: str, text: str) -> str:
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"the page needs {START} and then {END}")
    return f"{before}{START}\n{text}\n{END}{after}"

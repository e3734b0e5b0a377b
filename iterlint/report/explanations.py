"""The output of `--why`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from textwrap import shorten

from iterlint.finding import Explanation, Span
from iterlint.report.paths import place
from iterlint.report.plain_json import Json, dump
from iterlint.report.terminal import BLUE, BOLD, CYAN, Terminal, printable
from iterlint.source.read import Source

Reader = Callable[[str], Source]

_LABEL_WIDTH = 13
_LONGEST_CODE = 80


def as_text(explanations: Sequence[Explanation], read: Reader, terminal: Terminal) -> str:
    return "\n".join(_block(explanation, read, terminal) for explanation in explanations)


def _block(explanation: Explanation, read: Reader, terminal: Terminal) -> str:
    span, source, remarks = explanation
    heading = terminal.paint(_place(span, read), BOLD)
    rows = [f"{heading}: {_short(source)}" if source else heading]
    for label, sentence, at in remarks:
        lead, margin = f"  {label}:".ljust(_LABEL_WIDTH + 2), _LABEL_WIDTH + 3
        rows.append(
            terminal.paint(lead, CYAN) + terminal.wrap(printable(sentence), len(lead), margin)
        )
        if at:
            line = read(at.filename).text.split("\n")[at.location.row - 1 : at.location.row]
            where = terminal.paint(_place(at, read), BLUE)
            rows.append(f"{' ' * margin}{where}: {_short(''.join(line))}")
    return "\n".join(rows) + "\n"


def _place(span: Span, read: Reader) -> str:
    return printable(place(span.filename, *read(span.filename).in_cell(span.location)))


def _short(code: str) -> str:
    return printable(shorten(code, _LONGEST_CODE, placeholder=" ..."))


def as_json(explanations: Sequence[Explanation], read: Reader) -> str:
    def position(span: Span) -> Json:
        cell, location = read(span.filename).in_cell(span.location)
        return {"filename": span.filename, "cell": cell, "location": location._asdict()}

    def remarks(explanation: Explanation) -> list[Json]:
        return [
            {"label": label, "text": sentence, "place": at and position(at)}
            for label, sentence, at in explanation.remarks
        ]

    return dump(
        [position(e.span) | {"source": e.source, "remarks": remarks(e)} for e in explanations]
    )

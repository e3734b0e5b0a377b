"""Findings, fixes and explanations as the language-server protocol has them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lsprotocol import types

from iterlint.finding import Edit, Explanation, Finding, Location, Span
from iterlint.report.noqa import Suppressions
from iterlint.report.terminal import printable
from iterlint.report.text import remarks

#: Gives the length of a text in the units that the client counts.
Measure = Callable[[str], int]

_LINE_END = re.compile(r"\r\n?|\n")
_MARKUP = re.compile(r"[!-/:-@[-`{-~]")


class Document:
    """A file's text, with positions in it as a client counts them."""

    def __init__(self, text: str, measure: Measure) -> None:
        self._text = text
        self._lines = _LINE_END.split(text)
        self._measure = measure

    def position(self, location: Location) -> types.Position:
        line = "".join(self._lines[location.row - 1 : location.row])
        column = location.column - 1 + (location.row == 1 and line.startswith("\ufeff"))
        return types.Position(location.row - 1, self._measure(line[:column]))

    def range(self, span: Span | Finding | Edit) -> types.Range:
        return types.Range(self.position(span.location), self.position(span.end_location))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        line_end = next(iter(_LINE_END.findall(self._text)), "\n")
        return [types.TextEdit(self.range(e), e.content.replace("\n", line_end)) for e in edits]


def diagnostic(finding: Finding, document: Callable[[str], Document]) -> types.Diagnostic:
    related = []
    if span := finding.related:
        place = types.Location(Path(span.filename).as_uri(), document(span.filename).range(span))
        related.append(types.DiagnosticRelatedInformation(place, "The error is emitted here."))
    return types.Diagnostic(
        document(finding.filename).range(finding),
        "\n".join([printable(finding.message), *remarks(finding)]),
        types.DiagnosticSeverity.Warning,
        finding.code,
        source="iterlint",
        related_information=related or None,
    )


def failure(problem: str) -> types.Diagnostic:
    """In place of a file's findings, so that it does not pass for clean."""
    start = types.Position(0, 0)
    message = f"this file was not checked: {printable(problem)}"
    severity = types.DiagnosticSeverity.Error
    return types.Diagnostic(types.Range(start, start), message, severity, source="iterlint")


def quick_fixes(
    finding: Finding, uri: str, code: str, document: Callable[[str], Document]
) -> list[types.CodeAction]:
    """`code` is the text of the finding's `Source`."""
    offers = [(fix.title.capitalize(), fix.edits, fix.is_preferred) for fix in finding.fixes]
    if comment := Suppressions(code).adding([finding]):
        offers.append((f"Ignore it with `# noqa: {finding.code}`", tuple(comment), False))
    return [
        types.CodeAction(
            f"iterlint ({finding.code}): {title}",
            types.CodeActionKind.QuickFix,
            [diagnostic(finding, document)],
            is_preferred,
            edit=types.WorkspaceEdit({uri: document(finding.filename).edits(edits)}),
        )
        for title, edits, is_preferred in offers
    ]


def hover(explanations: Sequence[Explanation]) -> types.Hover:
    blocks = [
        "\n".join(f"- **{label}:** {_markdown(text)}{_link(at)}" for label, text, at in e.remarks)
        for e in explanations
    ]
    text = "**iterlint**\n\n" + "\n\n---\n\n".join(blocks)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text))


def _markdown(sentence: str) -> str:
    """What is in backticks stays code, and all else stays text."""
    parts = re.split(r"(`[^`]+`)", printable(sentence))
    return "".join(p if at % 2 else _MARKUP.sub(r"\\\g<0>", p) for at, p in enumerate(parts))


def _link(span: Span | None) -> str:
    if not span:
        return ""
    label = _MARKUP.sub(r"\\\g<0>", printable(os.path.basename(span.filename)))
    return f" ([{label}:{span.location.row}]({Path(span.filename).as_uri()}#L{span.location.row}))"

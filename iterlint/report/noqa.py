"""`# noqa` comments."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from iterlint.finding import Edit, Finding, Location
from iterlint.rules import RULES
from iterlint.rules.housekeeping import NOT_ANALYSED, UNUSED_NOQA
from iterlint.source.lines import Lines

# Left for `re` to compile on first use, since most runs have no finding to suppress.
_CODES = r"(?:[A-Z]+[0-9]+(?:,|[^\S\n])*)"
_INLINE = rf"(?i)# noqa(?::[^\S\n]?(?P<codes>{_CODES}+))?"
# As in ruff, a colon with no code after it covers nothing.
_WHOLE_FILE = rf"(?im)^[^\S\n]*# flake8[:=][^\S\n]*noqa(?:[^\S\n]*:[^\S\n]*(?P<codes>{_CODES}*))?"
_CODE = r"[^,\s]+"


class Suppressions:
    """The comments of one file.

    A comment covers its statement, or the header of a compound one, over all of its lines.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = Lines(text)
        self._has_noqa = "noqa" in text.lower()

    def covers(self, finding: Finding) -> bool:
        # A comment that happens to be where parsing failed is no consent to skip the whole file.
        if not self._has_noqa or finding.code == NOT_ANALYSED.code:
            return False
        offset, statement = self._lines.offset(finding.location), self._statement(finding.location)
        comments = [*self._comments.get(None, []), *self._comments.get(statement, [])]
        return any(
            noqa["codes"] is None
            or finding.code.startswith(tuple(re.findall(_CODE, noqa["codes"])))
            for noqa in [*comments, *self._seen_by_flake8(offset)]
        )

    def unused(
        self, path: str, findings: Collection[Finding], selected: Collection[str]
    ) -> Iterator[Finding]:
        """An ITL901 for each of our codes, in a comment, that none of `findings` answers to."""
        if not self._has_noqa:
            return
        found = {
            (statement, finding.code)
            for finding in findings
            for statement in (None, self._statement(finding.location))
        }
        for statement, code, start in self._listed_codes():
            rules = [rule for rule in RULES if rule.startswith(code)]
            if UNUSED_NOQA.code in rules or (rules and not any(r in selected for r in rules)):
                continue
            if not any((statement, rule) in found for rule in rules):
                problem = "suppresses nothing" if rules else "names no rule"
                yield Finding(
                    UNUSED_NOQA.code,
                    f"`# noqa: {code}` {problem}",
                    path,
                    start,
                    start._replace(column=start.column + len(code)),
                    help=f"remove `{code}` from the comment",
                    source=code,
                )

    def adding(self, findings: Iterable[Finding], reason: str = "") -> list[Edit]:
        """The edits that put the codes of these findings into comments, one for each line."""
        codes: dict[int, set[str]] = {}
        for finding in findings:
            if finding.code not in (NOT_ANALYSED.code, UNUSED_NOQA.code):
                # No comment can stand inside a string, or after a backslash.
                end = f"{self._lines.mask}\n".index("\n", self._lines.offset(finding.location))
                codes.setdefault(end, set()).add(finding.code)
        return [self._added(end, ", ".join(sorted(new)), reason) for end, new in codes.items()]

    def _added(self, end: int, codes: str, reason: str) -> Edit:
        code_end = len(self._lines.mask[:end].rstrip(" "))
        noqa = re.compile(_INLINE).search(self._text, code_end, end)
        if noqa and noqa["codes"]:
            at = self._lines.location(noqa.start("codes") + len(noqa["codes"].rstrip(", \t")))
            return Edit(at, at, f", {codes}")
        start = self._lines.location(code_end + len(self._text[code_end:end].rstrip()))
        comment = f"  # noqa: {codes}" + (f" - {reason}" if reason else "")
        return Edit(start, self._lines.location(end), comment)

    def _listed_codes(self) -> Iterator[tuple[int | None, str, Location]]:
        for statement, comments in self._comments.items():
            for noqa in (noqa for noqa in comments if noqa["codes"]):
                for code in re.compile(_CODE).finditer(self._text, *noqa.span("codes")):
                    if code[0].startswith("ITL"):
                        yield statement, code[0], self._lines.location(code.start())

    def _seen_by_flake8(self, offset: int) -> list[re.Match[str]]:
        """flake8 obeys the first `# noqa` on a line even in a string, and the command agrees."""
        start, end = (
            self._lines.mask.rfind("\n", 0, offset) + 1,
            self._lines.mask.find("\n", offset),
        )
        noqa = re.compile(_INLINE).search(self._text, start, end if end >= 0 else len(self._text))
        return [noqa] if noqa else []

    @cached_property
    def _comments(self) -> dict[int | None, list[re.Match[str]]]:
        """By statement. Those for the whole file are under `None`."""
        comments: dict[int | None, list[re.Match[str]]] = {}
        for pattern in (_WHOLE_FILE, _INLINE):
            for noqa in re.finditer(pattern, self._text):
                if self._lines.mask[noqa.end() - 1] == " ":  # A comment, not a string.
                    statement = self._lines.number_at(noqa.start()) if pattern == _INLINE else None
                    comments.setdefault(statement, []).append(noqa)
        return comments

    def _statement(self, location: Location) -> int:
        return self._lines.number_at(self._lines.offset(location))

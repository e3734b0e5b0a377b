"""`# noqa` comments."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property

from iterlint.errors import SourceError
from iterlint.finding import Finding, Location
from iterlint.rules import RULES
from iterlint.rules.housekeeping import NOT_ANALYSED, UNUSED_NOQA
from iterlint.source.mask import location_at, mask, row_starts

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
        self._has_noqa = "noqa" in text.lower()

    def covers(self, finding: Finding) -> bool:
        # A comment that happens to be where parsing failed is no consent to skip the whole file.
        if not self._has_noqa or finding.code == NOT_ANALYSED.code:
            return False
        offset = self._offset(finding.location)
        comments = [*self._comments.get(None, []), *self._comments.get(self._statement(offset), [])]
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
            for statement in (None, self._statement(self._offset(finding.location)))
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

    def _listed_codes(self) -> Iterator[tuple[int | None, str, Location]]:
        for statement, comments in self._comments.items():
            for noqa in (noqa for noqa in comments if noqa["codes"]):
                for code in re.compile(_CODE).finditer(self._text, *noqa.span("codes")):
                    if code[0].startswith("ITL"):
                        yield statement, code[0], location_at(self._row_starts, code.start())

    def _seen_by_flake8(self, offset: int) -> list[re.Match[str]]:
        """flake8 obeys the first `# noqa` on a line even in a string, and the command agrees."""
        start, end = self._mask.rfind("\n", 0, offset) + 1, self._mask.find("\n", offset)
        noqa = re.compile(_INLINE).search(self._text, start, end if end >= 0 else len(self._text))
        return [noqa] if noqa else []

    @cached_property
    def _comments(self) -> dict[int | None, list[re.Match[str]]]:
        """By statement. Those for the whole file are under `None`."""
        comments: dict[int | None, list[re.Match[str]]] = {}
        for pattern in (_WHOLE_FILE, _INLINE):
            for noqa in re.finditer(pattern, self._text):
                if self._mask[noqa.end() - 1] == " ":  # A comment, not a string.
                    statement = self._statement(noqa.start()) if pattern == _INLINE else None
                    comments.setdefault(statement, []).append(noqa)
        return comments

    def _statement(self, offset: int) -> int:
        return bisect_right(self._statement_starts, offset)

    @cached_property
    def _statement_starts(self) -> list[int]:
        starts, offset, depth = [], 0, 0
        for line in self._mask.split("\n"):
            if not depth:
                starts.append(offset)
            depth = max(0, depth + line.count("(") - line.count(")"))
            offset += len(line) + 1
        return starts

    def _offset(self, location: Location) -> int:
        return self._row_starts[location.row - 1] + location.column - 1

    @cached_property
    def _row_starts(self) -> list[int]:
        return row_starts(self._text)

    @cached_property
    def _mask(self) -> str:
        """Lines that a backslash or a string joins are one line in it."""
        try:
            return mask(self._text)
        except SourceError:  # Broken code that the engine had no reason to parse.
            return re.sub(r"#.*", lambda comment: " " * len(comment[0]), self._text)

"""`# noqa` comments, read as flake8 reads them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property

from iterlint.errors import SourceError
from iterlint.finding import Finding, Location
from iterlint.rules import RULES
from iterlint.rules.housekeeping import NOT_ANALYSED, UNUSED_NOQA
from iterlint.source.mask import mask, row_starts

# Left for `re` to compile on first use, since most runs have no finding to suppress.
_INLINE = r"(?i)# noqa(?::\s?(?P<codes>(?:[A-Z]+[0-9]+[,\s]*)+))?"
_WHOLE_FILE = r"(?im)^[^\S\n]*# flake8[:=][^\S\n]*noqa"
_CODE = r"[^,\s]+"


class Suppressions:
    """The comments of one file.

    A comment covers its *stretch*: its line, and the lines joined to that one by a backslash or a
    string. Brackets do not join lines.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._has_noqa = "noqa" in text.lower()
        self._covers_all = self._has_noqa and re.search(_WHOLE_FILE, text) is not None

    def covers(self, finding: Finding) -> bool:
        # A comment that happens to be where parsing failed is no consent to skip the whole file.
        if not self._has_noqa or finding.code == NOT_ANALYSED.code:
            return False
        if self._covers_all:
            return True
        noqa = re.compile(_INLINE).search(self._text, *self._stretch(finding.location))
        if noqa is None:
            return False
        return not noqa["codes"] or finding.code.startswith(tuple(re.findall(_CODE, noqa["codes"])))

    def unused(
        self, path: str, findings: Collection[Finding], selected: Collection[str]
    ) -> Iterator[Finding]:
        """An ITL901 for each of our codes, in a comment, that none of `findings` answers to."""
        if not self._has_noqa:
            return
        found = {(self._stretch(finding.location), finding.code) for finding in findings}
        for code, start in self._listed_codes():
            rules = [rule for rule in RULES if rule.startswith(code)]
            if UNUSED_NOQA.code in rules or (rules and not any(r in selected for r in rules)):
                continue
            if not any((self._stretch(start), rule) in found for rule in rules):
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

    def _listed_codes(self) -> Iterator[tuple[str, Location]]:
        for noqa in re.finditer(_INLINE, self._text):
            if noqa["codes"] and self._mask[noqa.start()] == " ":  # A comment, not a string.
                for code in re.compile(_CODE).finditer(self._text, *noqa.span("codes")):
                    if code[0].startswith("ITL"):
                        row = bisect_right(self._row_starts, code.start())
                        yield code[0], Location(row, code.start() - self._row_starts[row - 1] + 1)

    def _stretch(self, location: Location) -> tuple[int, int]:
        """The offsets at which the stretch that holds `location` starts and ends."""
        offset = self._row_starts[location.row - 1] + location.column - 1
        end = self._mask.find("\n", offset)
        return self._mask.rfind("\n", 0, offset) + 1, end if end >= 0 else len(self._text)

    @cached_property
    def _row_starts(self) -> list[int]:
        return row_starts(self._text)

    @cached_property
    def _mask(self) -> str:
        """Its lines are the stretches."""
        try:
            return mask(self._text)
        except SourceError:  # Broken code that the engine had no reason to parse.
            return self._text

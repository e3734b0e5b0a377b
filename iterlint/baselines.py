"""Holding a run's findings against baselines, and bringing those up to date."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from iterlint.config import ConfigFinder
from iterlint.errors import SourceError
from iterlint.finding import Finding
from iterlint.report.baseline import Baseline, Entry
from iterlint.report.matching import Current, Matcher
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.folders import is_inside
from iterlint.source.lines import Lines
from iterlint.source.mask import mask
from iterlint.source.read import Source
from iterlint.source.workspace import workspace_root

#: Gives the findings of the files in a folder whose path passes a test.
Search = Callable[[str, Callable[[str], bool]], dict[str, list[Finding]]]


class Standing(NamedTuple):
    """How the checked files stand to one baseline."""

    baseline: Baseline
    accepted: list[tuple[Entry, Current]]
    new: list[Current]
    #: The entries that were rechecked, and accept nothing.
    stale: list[Entry]

    def updated(self, accepts_new: bool) -> Baseline:
        """An entry that still matches keeps its words, so that a formatter causes no diff."""
        entries = Counter(self.baseline.entries) - Counter(self.stale)
        new = [c.entry for c in self.new if accepts_new and c.entry.code != NOT_ANALYSED.code]
        moved = any(old[:2] != now.entry[:2] for old, now in self.accepted)
        # Filling in contexts is no reason to change the file, but may come along with one.
        adds_context = accepts_new and bool(new or self.stale or moved)
        for old, (now, _) in self.accepted:
            entries[old] -= 1
            context = old.context or (now.context if adds_context else "")
            entries[old._replace(file=now.file, function=now.function, context=context)] += 1
        return Baseline(self.baseline.path, [*entries.elements(), *new])


class Baselines:
    """Those of one run, each read once."""

    def __init__(
        self, configs: ConfigFinder, read: Callable[[str], Source], search: Search
    ) -> None:
        self._configs = configs
        self._read = read
        self._search = search
        self._matchers: dict[str, Matcher] = {}
        self._lines = cache(self._read_lines)

    def open(self, path: str, read: Callable[[str], Baseline] = Baseline.read) -> Matcher:
        if path not in self._matchers:
            self._matchers[path] = Matcher(read(path), self)
        return self._matchers[path]

    def compare(
        self,
        path: str,
        findings: dict[str, list[Finding]],
        partial: Collection[str],
        named: Sequence[str],
    ) -> Standing:
        """`partial` has the files that were not analysed in full, and `named` the paths given."""
        matcher = self.open(path)
        folders = [os.path.realpath(folder) for folder in named]
        gone = matcher.deleted_files() if any(map(os.path.isdir, folders)) else []
        gone = [file for file in gone if any(is_inside(file, folder) for folder in folders)]
        wanted = {
            file: found for file, found in findings.items() if found or matcher.has_entries(file)
        }
        standing = Standing(matcher.baseline, [], [], [])
        for file, match in matcher.match({file: [] for file in gone} | wanted).items():
            standing.accepted.extend(match.accepted)
            standing.new.extend(match.new)
            if file not in findings:
                standing.stale.extend(match.stale)
            elif file not in partial:  # A rule that was not selected keeps its entries.
                codes = self._configs.for_file(file).codes
                standing.stale.extend(entry for entry in match.stale if entry.code in codes)
        return standing

    def lines(self, path: str) -> Lines | None:
        return self._lines(path)

    def findings_like(self, baseline: Baseline, entries: list[Entry]) -> dict[str, list[Finding]]:
        wanted = list(map(_names_in, entries))

        def may_have_one(path: str) -> bool:
            if self._configs.for_file(path).baseline != baseline.path:
                return False
            with suppress(SourceError):
                text = self._read(path).text
                return any(all(name in text for name in names) for names in wanted)
            return False

        folder = os.path.dirname(baseline.path)
        return self._search(workspace_root(folder) or folder, may_have_one)

    def _read_lines(self, path: str) -> Lines | None:
        with suppress(SourceError):
            return Lines(self._read(path).text)
        return None


def _names_in(entry: Entry) -> list[str]:
    """Those that no formatter changes. The prefix of a string is not one."""
    with suppress(SourceError):
        return re.findall(r"""(?<!\w)[^\W\d]\w*(?![\w"'])""", mask(entry.source))
    return []

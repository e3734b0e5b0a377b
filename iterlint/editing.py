"""The files that an editor has open, checked as they are typed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import takewhile
from operator import eq

from iterlint import why
from iterlint.config import ConfigFinder
from iterlint.finding import Explanation, FileResult, Finding
from iterlint.ir.parse import is_python
from iterlint.linter import Linter, source_or_nothing, unanalysed
from iterlint.omissions import Omissions
from iterlint.source.discovery import Discovered
from iterlint.source.read import Source


class OpenFiles:
    """Whatever checks a file raises `UsageError` for a bad config or baseline."""

    def __init__(self, roots: Collection[str], warn: Callable[[str], None]) -> None:
        self._roots = roots
        self._linter = Linter(ConfigFinder({}), is_resident=True, warn=warn)
        self._omissions: Omissions | None = None
        #: By path, the text that is checked. For half-typed code, that is the last that was whole.
        self.texts: dict[str, str] = {}
        #: By path: the lines that were last checked, and the findings of every rule in them.
        self._known: dict[str, tuple[list[str], Sequence[Finding]]] = {}

    def settle(self, path: str, text: str) -> None:
        """The file has been opened or saved, and counts as it is."""
        self.texts[path] = text
        self.expect_changes_on_disk()

    def edit(self, path: str, text: str) -> bool:
        """False if the text is half typed. Most of what could be said of that would be wrong."""
        code = source_or_nothing(path, {path: text}).text
        if is_whole := bool(code or not text) and is_python(code):
            self.texts[path] = text
        return is_whole

    def close(self, path: str) -> None:
        self.texts.pop(path, None)
        self._known.pop(path, None)
        self.expect_changes_on_disk()

    def expect_changes_on_disk(self) -> None:
        self._omissions = None

    def findings(self, path: str) -> list[Finding]:
        linter, omissions = self._ready()
        if omissions.leaves_out(path):
            self._known.pop(path, None)
            return []
        return self._shown(path, linter.analyse(Discovered([path], {}), self.texts)[path].findings)

    def first_findings(self, path: str) -> list[Finding]:
        """After an edit in one function: its findings, and those that the others had before.

        It takes no longer in a long file. `findings` must follow: the others may have changed, and
        only that gives fixes.
        """
        if path not in self._known or not self._omissions:
            return self.findings(path)
        (old, known), new = self._known[path], self.source(path).text.split("\n")
        engine = self._ready()[0].engine_for(path)
        checked = engine.check_function(path, _changed_rows(old, new), self.texts)
        if not checked or unanalysed(known):
            return self.findings(path)
        (rows, result), growth = checked, len(new) - len(old)
        above = [finding for finding in known if finding.location.row < rows[0]]
        below = [_moved(f, growth) for f in known if f.location.row + growth > rows[-1]]
        advice = {finding.message: finding.help for finding in known}
        own = [f._replace(help=advice.get(f.message, "")) for f in result.findings]
        return self._shown(path, [*above, *own, *below])

    def explain(self, path: str, row: int) -> list[Explanation]:
        return why.explain(self._ready()[0], path, row, self.texts)

    def source(self, path: str) -> Source:
        return source_or_nothing(path, self.texts)

    def _shown(self, path: str, findings: Sequence[Finding]) -> list[Finding]:
        self._known[path] = self.source(path).text.split("\n"), findings
        results, found = {path: FileResult(tuple(findings))}, Discovered([path], {})
        return self._linter.sift(results, found, self.texts).by_file.get(path, [])

    def _ready(self) -> tuple[Linter, Omissions]:
        if not self._omissions:
            self._linter.catch_up(ConfigFinder({}))
            self._omissions = Omissions(self._linter.configs, self._roots)
        self._linter.start_over()
        return self._linter, self._omissions


def _changed_rows(old: list[str], new: list[str]) -> range:
    """Of the new text. Where lines have only been taken out, the one after them."""
    above = _alike(old, new)
    below = _alike(old[above:][::-1], new[above:][::-1])
    return range(above + 1, max(len(new) - below, above + 1) + 1)


def _alike(old: list[str], new: list[str]) -> int:
    """How many of their first lines are the same."""
    return sum(takewhile(bool, map(eq, old, new)))


def _moved(finding: Finding, rows: int) -> Finding:
    start, end = (at._replace(row=at.row + rows) for at in finding[3:5])
    return finding._replace(location=start, end_location=end, fixes=())

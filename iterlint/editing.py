"""The files that an editor has open, checked as they are typed."""

from __future__ import annotations

from collections.abc import Callable, Collection

from iterlint import why
from iterlint.config import ConfigFinder
from iterlint.finding import Explanation, Finding
from iterlint.ir.parse import is_python
from iterlint.linter import Linter, source_or_nothing
from iterlint.omissions import Omissions
from iterlint.source.read import Source


class OpenFiles:
    """Whatever checks a file raises `UsageError` for a bad config or baseline."""

    def __init__(self, roots: Collection[str], warn: Callable[[str], None]) -> None:
        self._roots = roots
        self._linter = Linter(ConfigFinder({}), is_resident=True, warn=warn)
        self._omissions: Omissions | None = None
        #: By path, the text that is checked. For half-typed code, that is the last that was whole.
        self.texts: dict[str, str] = {}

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
        self.expect_changes_on_disk()

    def expect_changes_on_disk(self) -> None:
        self._omissions = None

    def findings(self, path: str) -> list[Finding]:
        linter, omissions = self._ready()
        return [] if omissions.leaves_out(path) else linter.check_one(path, self.texts)

    def explain(self, path: str, row: int) -> list[Explanation]:
        return why.explain(self._ready()[0], path, row, self.texts)

    def source(self, path: str) -> Source:
        return source_or_nothing(path, self.texts)

    def _ready(self) -> tuple[Linter, Omissions]:
        if not self._omissions:
            self._linter.catch_up(ConfigFinder({}))
            self._omissions = Omissions(self._linter.configs, self._roots)
        self._linter.start_over()
        return self._linter, self._omissions

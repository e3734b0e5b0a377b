"""The one entry point of the analysis."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from iterlint.engine.cache import Cache
from iterlint.engine.records import Setup, State
from iterlint.engine.run import Run
from iterlint.errors import SourceError
from iterlint.finding import Explanation, FileResult
from iterlint.source.layout import SearchPath
from iterlint.source.read import read_source


class Engine:
    """Checks files under one set of contracts. It reads each file once, and remembers it."""

    def __init__(
        self,
        catalogue_config: Mapping[str, Any],
        search_path: SearchPath | None = None,
        *,
        cache_dir: str | None = None,
        jobs: int = 1,
        skip: bool = True,
        lists_streams: bool = False,
        builds_fixes: bool = True,
        is_resident: bool = False,
    ) -> None:
        """With `skip` off, every definition is analysed. The findings are the same.

        A resident engine checks a few files again and again, as they are edited.
        """
        self._setup = Setup(
            dict(catalogue_config),
            search_path or SearchPath(),
            {},
            skip,
            lists_streams,
            builds_fixes,
        )
        self._cache = Cache(cache_dir, self._setup) if cache_dir else None
        self._jobs = jobs
        self._is_resident = is_resident
        self._run: Run | None = None
        #: The text that stands in for files, and those of them that are not on disk at all.
        self._unsaved: dict[str, bytes | str] = {}
        self._phantoms: set[str] = set()

    def check(
        self,
        paths: Sequence[str],
        *,
        contents: Mapping[str, bytes | str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> dict[str, FileResult]:
        """The findings of every rule, by absolute path. `contents` stands in for files on disk."""
        run, self._run = self._run_with(contents or {}), None
        results = run.check(paths, progress)  # A run that fails half way is not used again.
        self._run = run
        if self._cache and run.has_changed and not self._unsaved:
            self._cache.save(run.state)
        return results

    def check_function(
        self, path: str, rows: range, contents: Mapping[str, bytes | str]
    ) -> tuple[range, FileResult] | None:
        """The rows and findings of the one function that holds these rows, if there is one.

        The findings have no fixes, and no help line.
        """
        return self._run_with(contents).check_function(path, rows)

    def catch_up(self) -> None:
        """Takes in what has changed on disk since the files were read."""
        if self._run and not self._run.catch_up():
            self._run = None

    def explain(
        self, path: str, row: int, contents: Mapping[str, bytes | str]
    ) -> list[Explanation]:
        """Raises `SourceError` if the code on that line cannot be analysed."""
        return self._run_with(contents).explain(path, row)

    def misnamed(self, folder: str) -> tuple[str, ...]:
        """A sentence for each name in a contract that its module lacks, as seen from a folder."""
        return self._run_with(dict(self._unsaved)).misnamed(folder)

    def _run_with(self, contents: Mapping[str, bytes | str]) -> Run:
        unsaved = {
            path: text
            for path, text in contents.items()
            if self._unsaved.get(path) is text or not _is_saved(path, text)
        }
        changed = {path for path, _ in unsaved.items() ^ self._unsaved.items()}
        # A file that is not on disk changes what imports mean, which nothing else can know.
        phantoms = {path for path in unsaved if not os.path.isfile(path)}
        if phantoms != self._phantoms:
            self._run, self._phantoms = None, phantoms
        self._unsaved.clear()
        self._unsaved.update(unsaved)
        if self._run:
            self._run.reread(changed)
            return self._run
        state = self._cache.load() if self._cache and not phantoms else None
        setup = self._setup._replace(contents=self._unsaved)
        self._run = Run(
            setup, state or State.empty(), self._jobs, bool(self._cache), self._is_resident
        )
        return self._run


def _is_saved(path: str, content: bytes | str) -> bool:
    try:
        return read_source(path, content).text == read_source(path).text
    except SourceError:
        return False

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
    ) -> None:
        """With `skip` off, every definition is analysed. The findings are the same."""
        self._setup = Setup(
            dict(catalogue_config), search_path or SearchPath(), {}, skip, lists_streams
        )
        self._cache = Cache(cache_dir, self._setup) if cache_dir else None
        self._jobs = jobs
        self._run: Run | None = None

    def check(
        self,
        paths: Sequence[str],
        *,
        contents: Mapping[str, bytes | str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> dict[str, FileResult]:
        """The findings of every rule, by absolute path. `contents` stands in for files on disk."""
        run = self._run_with(contents or {})
        is_of_disk, self._run = run is self._run, None if run is self._run else self._run
        results = run.check(paths, progress)  # A run that fails half way is not used again.
        if is_of_disk:
            if self._cache and run.has_changed:
                self._cache.save(run.state)
            self._run = run
        return results

    def explain(
        self, path: str, row: int, contents: Mapping[str, bytes | str]
    ) -> list[Explanation]:
        """Raises `SourceError` if the code on that line cannot be analysed."""
        return self._run_with(contents).explain(path, row)

    def misnamed(self, folder: str) -> tuple[str, ...]:
        """A sentence for each name in a contract that its module lacks, as seen from a folder."""
        return self._run_with({}).misnamed(folder)

    def _run_with(self, contents: Mapping[str, bytes | str]) -> Run:
        if unsaved := {p: text for p, text in contents.items() if not _is_saved(p, text)}:
            # A file that is not on disk changes what imports mean, which the cache cannot know.
            state = self._load() if all(map(os.path.isfile, unsaved)) else None
            return self._start(self._setup._replace(contents=unsaved), state)
        self._run = self._run or self._start(self._setup, self._load())
        return self._run

    def _load(self) -> State | None:
        return self._cache.load() if self._cache else None

    def _start(self, setup: Setup, state: State | None) -> Run:
        return Run(setup, state or State.empty(), self._jobs, bool(self._cache))


def _is_saved(path: str, content: bytes | str) -> bool:
    try:
        return read_source(path, content).text == read_source(path).text
    except SourceError:
        return False

"""The one entry point of the analysis."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from iterlint.engine.cache import Cache
from iterlint.engine.records import Setup
from iterlint.engine.run import Run
from iterlint.errors import SourceError
from iterlint.finding import FileResult
from iterlint.source.read import read_source


class Engine:
    """Checks files under one set of contracts. It reads each file once, and remembers it."""

    def __init__(
        self,
        catalogue_config: Mapping[str, Any],
        source_roots: Sequence[str] = (),
        *,
        cache_dir: str | None = None,
        jobs: int = 1,
        skip: bool = True,
    ) -> None:
        """With `skip` off, every statement of every file is analysed. The findings are the same."""
        self._setup = Setup(dict(catalogue_config), tuple(source_roots), {}, skip)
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
        unsaved = {
            path: text for path, text in (contents or {}).items() if not _is_saved(path, text)
        }
        if unsaved:
            run = self._new_run(self._setup._replace(contents=unsaved))
            return run.check(paths, progress)
        run = self._run or self._new_run(self._setup)
        self._run = None  # A run that has failed half way must not be used again.
        results = run.check(paths, progress)
        if self._cache and run.has_changed:
            self._cache.save(run.state)
        self._run = run
        return results

    def _new_run(self, setup: Setup) -> Run:
        is_on_disk = all(_text_on_disk(path) is not None for path in setup.contents)
        return Run(setup, self._cache.load() if self._cache and is_on_disk else None, self._jobs)


def _text_on_disk(path: str) -> str | None:
    try:
        return read_source(path).text
    except SourceError:
        return None


def _is_saved(path: str, content: bytes | str) -> bool:
    try:
        return read_source(path, content).text == _text_on_disk(path)
    except SourceError:
        return False

"""The coordinator: which files to survey, which to analyse, and when nothing is left to learn."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence

from iterlint.engine.records import Setup, State, Survey, stamp_of
from iterlint.engine.search import Search
from iterlint.engine.shard import Dependencies, Shard
from iterlint.engine.workers import Pool, ProcessPool, without_collector
from iterlint.finding import FileResult

#: Below this, starting a worker costs more than it saves.
FILES_PER_WORKER = 150
#: How many surveys the analysis of one file is worth, for that purpose.
_ANALYSIS_WEIGHT = 2
_SURVEY_BATCH = 128

Progress = Callable[[int, int], None]


class Run:
    """`state` is what an earlier run has left. It is brought up to date, for the next."""

    def __init__(self, setup: Setup, state: State, jobs: int, is_kept: bool) -> None:
        self._setup = setup
        self.state = state
        self._jobs = jobs
        self._is_kept = is_kept
        self._shard = Shard(setup)
        self._pool = Pool(self._shard)
        self._search: Search | None = None
        #: The files that have been held against the disk, with all that they import.
        self._verified: set[str] = set()

    @without_collector()
    def check(self, paths: Sequence[str], progress: Progress | None) -> dict[str, FileResult]:
        state = self.state
        try:
            changed, reached = self._survey(paths, progress)
            if changed or not state.has_analysed(reached, paths):
                self._analyse(paths, changed, reached, progress)
            if self._is_kept:
                self._record_dependencies()
            return {path: state.results[path] for path in paths}
        finally:
            if self._pool.size > 1:
                self._pool.close()
                self._pool, self._search = Pool(self._shard), None

    def _survey(
        self, paths: Sequence[str], progress: Progress | None
    ) -> tuple[dict[str, bool], list[str]]:
        """Follows imports from these files.

        Gives those that have changed, each with whether its wiring has, and all that it met.
        """
        surveys, unsaved = self.state.surveys, self._setup.contents
        changed: dict[str, bool] = {}
        reached: list[str] = []
        wave = set(paths) - self._verified
        while wave:
            self._verified |= wave
            reached += wave
            stale = sorted(p for p in wave if p in unsaved or not self.state.is_current(p))
            self._grow_pool(len(stale))
            for done, (path, survey) in enumerate(self._read(stale)):
                earlier = surveys.get(path)
                if not earlier or earlier.checksum != survey.checksum or not survey.is_readable:
                    changed[path] = earlier is not None and earlier.wiring != survey.wiring
                surveys[path] = survey
                if progress and done % _SURVEY_BATCH == 0:
                    progress(done, 2 * len(reached))
            wave = set().union(*[surveys[path].imported for path in wave]) - self._verified
        return changed, reached

    def _read(self, paths: list[str]) -> Iterable[tuple[str, Survey]]:
        pool = self._pool
        size = min(_SURVEY_BATCH, len(paths) // pool.size + 1)
        batches = [paths[start : start + size] for start in range(0, len(paths), size)][::-1]
        busy = min(pool.size, len(batches))
        for worker in range(busy):
            pool.send(worker, "survey", batches.pop())
        while busy:
            worker, surveys = pool.receive()
            if batches:
                pool.send(worker, "survey", batches.pop())
            else:
                busy -= 1
            yield from surveys.items()

    def _analyse(
        self,
        paths: Sequence[str],
        changed: dict[str, bool],
        reached: list[str],
        progress: Progress | None,
    ) -> None:
        has_work = self._pool.size > 1 and any(self.state.surveys[path].yields for path in changed)
        preparing = range(self._pool.size if has_work else 0)
        for worker in preparing:
            self._pool.send(worker, "prepare")
        search = self._search or Search(self.state, self._shard.triggers, self._setup.skip)
        self._search = search
        search.invalidate(list(changed), [path for path, rewired in changed.items() if rewired])
        wanted = [path for path in paths if path not in self.state.results]
        tasks = search.plan(reached, wanted, self._verified)
        for _ in preparing:
            self._pool.receive()
        self._grow_pool(tasks * _ANALYSIS_WEIGHT)
        search.run(self._pool, progress)
        search.collect(self._pool, paths)

    def _grow_pool(self, files: int) -> None:
        size = min(self._jobs, files // FILES_PER_WORKER)
        if size > self._pool.size == 1 and not (self._search and self._search.has_begun):
            self._pool = ProcessPool(self._setup, size)

    def _record_dependencies(self) -> None:
        state = self.state
        workers = range(self._pool.size if self._pool.size > 1 else 0)
        for worker in workers:
            self._pool.send(worker, "dependencies")
        answers: list[Dependencies] = [self._pool.receive()[1] for _ in workers]
        for followed, probes in [*answers, self._shard.dependencies()]:
            for path, modules in followed.items():
                state.followed.setdefault(path, set()).update(map(sys.intern, modules))
            for folder, entries in probes.items():
                _, known = state.probes.get(folder, (None, {}))
                state.probes[folder] = (stamp_of(folder), known | entries)

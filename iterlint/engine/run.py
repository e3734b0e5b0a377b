"""The coordinator: which files to read and to check, in this process or in workers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from iterlint.engine.files import Files, imports_resolve_alike
from iterlint.engine.pool import Pool, ProcessPool, with_room, without_collector
from iterlint.engine.records import Checked, Setup, State, Task, Version, stamp_of
from iterlint.engine.results import is_complete, result_of
from iterlint.engine.search import Search
from iterlint.engine.worker import Worker
from iterlint.finding import Explanation, FileResult
from iterlint.source.hierarchy import Hierarchy

#: Below this, starting a worker costs more than it saves.
FILES_PER_WORKER = 150
#: Up to this many files are checked whole, which is cheaper than finding the project's leads.
MOST_CHECKED_WHOLE = 4
#: So are more, if their imports reach this many files for each, and this many is the most sought.
_SEARCHED_PER_WHOLE = 25
_MOST_SOUNDED = 1_500
#: How many surveys the check of one file is worth, when workers are counted.
_CHECK_WEIGHT = 4
_SURVEY_BATCH = 128
_CHECK_BATCH = 8

Progress = Callable[[int, int], None]


class Run:
    """`state` is what an earlier run has left. It is brought up to date, for the next."""

    def __init__(
        self, setup: Setup, state: State, jobs: int, is_kept: bool, is_resident: bool
    ) -> None:
        self._setup = setup
        self.state = state
        self.has_changed = False
        self._jobs = jobs
        self._is_kept = is_kept
        self._is_resident = is_resident
        self._worker = Worker(setup)
        self._pool = Pool(self._worker)
        self._files = Files(state, setup, self._read)
        self._hierarchy = self._worker.hierarchy = Hierarchy(
            self._worker.layout, self._files.surveys
        )
        self._search: Search | None = None
        self._progress: Progress | None = None
        self._asked = 0
        self._is_search_current: bool | None = None
        #: The worker that has parsed each file.
        self._owners: dict[str, int] = {}

    @without_collector()
    def check(self, paths: Sequence[str], progress: Progress | None) -> dict[str, FileResult]:
        self._progress = progress
        try:
            self._drop_stale(paths)
            if wanted := [path for path in paths if not self._is_answered(path)]:
                self.has_changed = True
                self._answer(wanted)
            if self.has_changed and (self._is_kept or self._is_resident):
                self._record_versions()
            if self.has_changed and self._is_kept:
                self._record_layout()
            return {path: result_of(self.state.checked.get(path)) for path in paths}
        finally:
            if self._pool.size > 1:
                self._pool.close()
                self._pool, self._owners = Pool(self._worker), {}

    def reread(self, paths: Collection[str]) -> None:
        """Forgets all that rests on those of these files whose content has changed."""
        changed = self._files.reread(paths)
        if not changed:
            return
        surveys = self._files.surveys(changed)
        are_classes_new = any(
            not old or old.declarations != surveys[path].declarations
            for path, old in changed.items()
        )
        if are_classes_new:
            self._hierarchy.renew()
        self._worker.forget(changed, are_classes_new)
        self._search, self._is_search_current, self._asked = None, None, 0

    def catch_up(self) -> bool:
        """With the disk. False if files have come or gone, so that only a new run will do."""
        layout = self._worker.layout
        probes = {folder: (None, entries) for folder, entries in layout.probes.items()}
        layout.forget_listings()
        if not (imports_resolve_alike(probes, layout.providers) and self._hierarchy.is_current()):
            return False
        self.reread(self._files.outdated())
        return True

    def explain(self, path: str, row: int) -> list[Explanation]:
        return with_room(lambda: self._worker.explain(path, row))

    def check_function(self, path: str, rows: range) -> tuple[range, FileResult] | None:
        found = with_room(lambda: self._worker.check_function(path, rows))
        return found and (found[0], result_of(found[1]))

    def misnamed(self, folder: str) -> tuple[str, ...]:
        known = self.state.misnamed.get(folder)
        if not known or known[0] != self._files.checksums(known[0]):
            paths, problems = with_room(lambda: self._worker.misnamed(folder))
            known = self.state.misnamed[folder] = (self._files.checksums(paths), problems)
            self.has_changed = True
        return known[1]

    def _drop_stale(self, paths: Iterable[str]) -> None:
        """Forgets what is known of these files if anything that it rests on has changed."""
        state = self.state
        known = {path: state.checked[path] for path in paths if path in state.checked}
        self._files.verify(set().union(*[checked.files for checked in known.values()]))
        searches = set().union(*[checked.searches for checked in known.values()])
        stale = {s for s in searches if self._hierarchy.files_overriding(s[0]) != s[1]}
        self._files.forget([path for path, c in known.items() if not stale.isdisjoint(c.searches)])

    def _is_answered(self, path: str) -> bool:
        state = self.state
        checked = state.checked.get(path)
        if checked and checked.is_reported and not checked.has_exports:
            return True
        if path in state.settled and self._is_search_current is None:
            self._is_search_current = True
            listed = {
                path for root in state.projects for path in self._hierarchy.project_files(root)
            }
            self._files.verify(state.searched)
            if not state.searched >= listed:
                state.settled.clear()
        return path in state.settled

    def _answer(self, paths: list[str]) -> None:
        whole = paths if not self._setup.skip else self._cheaper_whole(paths)
        tasks = list(map(Task.whole, whole))
        # Whether a syntax error is reported depends on the leads, so those are needed then.
        done = {p: c for p, c in self._check(tasks) if not self._setup.skip or is_complete(c)}
        self.state.checked.update(done)
        if rest := [path for path in paths if path not in done]:
            self._follow_leads(rest)

    def _cheaper_whole(self, paths: list[str]) -> list[str]:
        """The leads of a file that stands alone are quickly found. Others' may lie anywhere."""
        self._asked += len(paths)
        is_many = self._search or (self._asked > MOST_CHECKED_WHOLE and not self._reach_far(paths))
        if is_many and not self._is_resident:
            return []
        surveys = self._files.surveys(paths).values()
        return paths if any(found.imported or found.classes for found in surveys) else []

    def _reach_far(self, paths: list[str]) -> bool:
        """Whether these files import so many others that a search would cost more than they do."""
        enough, reached, wave = self._asked * _SEARCHED_PER_WHOLE, set(paths), set(paths)
        while wave and len(reached) < enough <= _MOST_SOUNDED:
            surveys = self._files.surveys(sorted(wave)).values()
            wave = {path for found in surveys for path in found.imported} - reached
            reached |= wave
        return len(reached) >= enough

    def _follow_leads(self, paths: list[str]) -> None:
        state = self.state
        if not self._search:
            self._search = Search(state, self._files, self._hierarchy, self._worker.catalogue)
            for table in (state.settled, state.searched, state.projects):
                table.clear()
        fresh = self._search.extend(paths)
        self._drop_stale(fresh)
        self._search.run(paths, fresh, self._check)
        self._is_search_current = True

    def _read(self, paths: list[str]) -> Iterator[tuple[str, Version]]:
        self.has_changed |= bool(paths)
        self._grow_pool(len(paths))
        size = min(_SURVEY_BATCH, len(paths) // self._pool.size + 1)
        batches = [paths[start : start + size] for start in range(0, len(paths), size)]
        next_batch = lambda worker: batches.pop() if batches else None  # noqa: E731
        for done, (_, versions) in enumerate(self._pool.deal("survey", next_batch)):
            self._show(done * size, 2 * len(paths))
            yield from versions.items()

    def _check(self, tasks: list[Task]) -> Iterator[tuple[str, Checked]]:
        self._grow_pool(len(tasks) * _CHECK_WEIGHT)
        pool = self._pool
        pool.share(self._hierarchy.indexes)
        queues: dict[int | None, list[Task]] = {}
        for task in tasks:
            queues.setdefault(self._owners.get(task.path), []).append(task)

        def next_batch(worker: int) -> list[Task] | None:
            """A worker's own files come first. Neighbours import the same modules."""
            queue = (
                queues.get(worker) or queues.get(None) or max(queues.values(), key=len, default=[])
            )
            part = slice(-_CHECK_BATCH, None) if worker % 2 else slice(_CHECK_BATCH)
            batch, queue[part] = queue[part], []
            return batch or None

        done = 0
        for worker, found in pool.deal("check", next_batch):
            self._owners.update(dict.fromkeys(found, worker))
            done += len(found)
            self._show(len(tasks) + done, 2 * len(tasks))
            yield from found.items()

    def _show(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    def _grow_pool(self, files: int) -> None:
        size = min(self._jobs, files // FILES_PER_WORKER)
        if size > self._pool.size == 1 and not self._pool.is_busy and not self._owners:
            self._pool = ProcessPool(self._setup, size)

    def _record_versions(self) -> None:
        state = self.state
        self._files.verify(
            {path for c in state.checked.values() for path in c.files} - state.versions.keys()
        )

    def _record_layout(self) -> None:
        state = self.state
        if self._search:
            state.projects.update(self._hierarchy.indexes)
            state.searched.update(
                p for index in self._hierarchy.indexes.values() for p in index.paths
            )
        for probes, providers in [*self._pool.ask_workers("probes"), self._worker.probes()]:
            state.providers.update(providers)
            for folder, entries in probes.items():
                _, known = state.probes.get(folder, (None, {}))
                state.probes[folder] = (stamp_of(folder), known | entries)

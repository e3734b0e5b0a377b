"""Spreading leads from producers to the files that mention them, until nothing new is found.

Every generator is looked at. When a function turns out to be a producer, its name becomes a lead
for the files that call it, which may turn up more producers. Contracts only grow, so the order of
the work does not change where it ends, and recursion needs no care of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from iterlint.engine.reach import Reach, closure
from iterlint.engine.records import NO_EXPORTS, Exports, Lead, State, Task
from iterlint.engine.triggers import Triggers
from iterlint.engine.workers import Pool
from iterlint.finding import FileResult

_BATCH = 16
#: A name in more files than this is sought only in those whose imports reach its producer.
_COMMON = 12


class Search:
    def __init__(self, state: State, triggers: Triggers, skip: bool) -> None:
        self._state = state
        self._triggers = triggers
        self._skip = skip
        self._reach = Reach(state, triggers)
        #: The files that have a producer of each name, and the other names that each goes by.
        self._sources: dict[str, set[str]] = {}
        self._aliases: dict[str, set[str]] = {}
        self._mentions: dict[str, list[str]] = {}
        self._unindexed: list[str] = []
        self._in_scope: Collection[str] = ()
        #: The worker that holds each file's analysis; the files that have none yet; and by worker,
        #: the leads that its files have still to pursue and the exports that it has not been sent.
        self._owners: dict[str, int] = {}
        self._fresh: dict[str, None] = {}
        self._pending: dict[int, dict[str, set[Lead]]] = {}
        self._unsent: dict[int, set[str]] = {}
        self._is_new = True

    @property
    def has_begun(self) -> bool:
        return bool(self._owners)

    def invalidate(self, changed: Sequence[str], rewired: Sequence[str]) -> None:
        """Forgets the analysis of each file that these changes can affect.

        A change in what a file imports or aliases can give its importers leads that they lacked.
        """
        state = self._state
        added = list(state.surveys) if self._is_new else changed
        self._reach.add(added)
        self._reach.spread_libraries(changed)
        self._unindexed += added
        followers: dict[str, list[str]] = {}
        for path, modules in state.followed.items() if self._is_new else ():
            for module in modules:
                followers.setdefault(module, []).append(path)
        for path in closure(changed, followers) | self._reach.importers(rewired):
            self._forget(path)
        for path, exports in state.exports.items() if self._is_new else ():
            self._learn(path, exports)
        self._is_new = False

    def plan(self, reached: Iterable[str], wanted: Iterable[str], in_scope: Collection[str]) -> int:
        """Queues the files that need analysis, and says how many those are."""
        self._in_scope = in_scope
        state = self._state
        for path in sorted({*(path for path in reached if path not in state.exports), *wanted}):
            if path not in self._owners:
                survey = state.surveys[path]
                if survey.yields or not survey.is_readable or not self._skip or self._leads(path):
                    self._fresh[path] = None
                else:
                    state.exports[path] = NO_EXPORTS
        return len(self._fresh)

    def run(self, pool: Pool, progress: Callable[[int, int], None] | None) -> None:
        for worker in range(pool.size):
            if worker not in self._pending:
                self._pending[worker] = {}
                self._unsent[worker] = {p for p, e in self._state.exports.items() if e.producers}
        idle = set(range(pool.size))
        while True:
            idle = {worker for worker in idle if not self._dispatch(pool, worker)}
            if len(idle) == pool.size:
                return
            worker, answers = pool.receive()
            idle.add(worker)
            for path, exports in answers.items():
                self._accept(path, exports)
            if progress:
                files = len(self._in_scope)
                share = len(self._owners) / (len(self._owners) + len(self._fresh))
                progress(files + int(files * share), 2 * files)

    def collect(self, pool: Pool, paths: Iterable[str]) -> None:
        """Fills in the results of these files."""
        results = self._state.results
        by_worker: dict[int, list[str]] = {}
        for path in paths:
            if path not in results and path in self._owners:
                by_worker.setdefault(self._owners[path], []).append(path)
            elif path not in results:
                results[path] = FileResult()
        for worker, own in by_worker.items():
            pool.send(worker, "results", own)
        for _ in by_worker:
            results.update(pool.receive()[1])

    def _forget(self, path: str) -> None:
        self._state.exports.pop(path, None)
        self._state.results.pop(path, None)

    def _leads(self, path: str) -> set[Lead]:
        names = self._state.surveys[path].names.split()
        triggers, libraries = self._triggers, self._state.libraries[path]
        leads = self._reach.type_leads(path)
        for name in triggers.by_name.keys() & names:
            if triggers.applicable(name, libraries):
                leads.add(("library", name))
        for name in self._sources.keys() & names:
            if self._concerns(path, name):
                leads.add(("call", name))
        return leads

    def _concerns(self, path: str, name: str) -> bool:
        if not self._unindexed and len(self._mentions.get(name, ())) <= _COMMON:
            return True
        return any(self._reach.reaches(path, source) for source in self._sources[name])

    def _dispatch(self, pool: Pool, worker: int) -> bool:
        """Sends a worker its next batch, if it has one. New files come first: they add leads."""
        work: dict[str, set[Lead]] = {}
        while self._fresh and len(work) < _BATCH:
            # Neighbours import the same modules, so the workers start from opposite ends.
            path = next(reversed(self._fresh) if worker % 2 else iter(self._fresh))
            del self._fresh[path]
            self._owners[path] = worker
            work[path] = self._leads(path)
        if not work:
            work, self._pending[worker] = self._pending[worker], {}
        if not work:
            return False
        state = self._state
        updates = {p: state.exports.get(p, NO_EXPORTS).producers for p in self._unsent[worker]}
        self._unsent[worker] = set()
        tasks = [
            Task(path, frozenset(leads), state.libraries[path], state.surveys[path].yields)
            for path, leads in work.items()
        ]
        pool.send(worker, "analyse", updates, tasks)
        return True

    def _learn(self, path: str, exports: Exports) -> None:
        for name, alias in exports.aliases:
            self._aliases.setdefault(name, set()).add(alias)
            self._sources.setdefault(alias, set()).add(path)
        for name, _ in exports.producers.values():
            self._sources.setdefault(name, set()).add(path)

    def _accept(self, path: str, exports: Exports) -> None:
        before = self._state.exports.get(path, NO_EXPORTS)
        self._state.exports[path] = exports
        if exports == before:
            return
        for unsent in self._unsent.values():
            unsent.add(path)
        old, new = before.producers, exports.producers
        changed = {at: producer for at, producer in new.items() if old.get(at) != producer}
        added = Exports(changed, exports.aliases - before.aliases)
        self._learn(path, added)
        news = {alias for _, alias in added.aliases} | {name for name, _ in changed.values()}
        news |= {old[at][0] for at in old.keys() - new.keys()}
        for name in closure(news, self._aliases):
            self._announce(name, path)

    def _announce(self, name: str, source: str) -> None:
        mentions = self._mentioning(name) if self._skip else self._state.surveys
        for path in mentions:
            if len(mentions) > _COMMON and not self._reach.reaches(path, source):
                continue
            self._state.results.pop(path, None)
            if path in self._owners:
                self._pending[self._owners[path]].setdefault(path, set()).add(("call", name))
            elif path in self._in_scope:
                self._fresh[path] = None
            else:
                self._forget(path)

    def _mentioning(self, name: str) -> list[str]:
        mentions = self._mentions
        while self._unindexed:
            path = self._unindexed.pop()
            for word in self._state.surveys[path].names.split():
                if word in mentions:
                    mentions[word].append(path)
                else:
                    mentions[word] = [path]
        return mentions.get(name, [])

"""Spreading leads from producers to the files that mention them, until nothing new is found.

Every generator is looked at. When a function turns out to be a producer, its name becomes a lead
for the files that call it, which may turn up more producers. Contracts only grow, so the order of
the work does not change where it ends, and recursion needs no care of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from iterlint.contracts.vocabulary import names_error_type
from iterlint.engine.records import NO_EXPORTS, Exports, Lead, State, Task
from iterlint.engine.triggers import Triggers
from iterlint.engine.workers import Pool
from iterlint.finding import FileResult

_BATCH = 12
_is_error_type = cache(names_error_type)


class Search:
    def __init__(self, state: State, triggers: Triggers, skip: bool) -> None:
        self._state = state
        self._triggers = triggers
        self._skip = skip
        #: The leads that the project has given, by name, and those that follow from each.
        self._leads: dict[str, set[Lead]] = {}
        self._aliases: dict[Lead, set[Lead]] = {}
        self._importers: dict[str, set[str]] = {}
        self._mentions: dict[str, list[str]] = {}
        self._unindexed = list(state.surveys)
        self._in_scope: Collection[str] = ()
        #: The worker that holds each file's analysis; the files that have none yet; and by worker,
        #: the leads that its files have still to pursue and the exports that it has not been sent.
        self._owners: dict[str, int] = {}
        self._fresh: dict[str, None] = {}
        self._pending: dict[int, dict[str, set[Lead]]] = {}
        self._unsent: dict[int, set[str]] = {}
        for path, survey in state.surveys.items():
            for imported in survey.imported:
                self._importers.setdefault(imported, set()).add(path)
        for exports in state.exports.values():
            self._learn(exports)
        self._is_new = True

    @property
    def has_begun(self) -> bool:
        return bool(self._owners)

    def invalidate(self, changed: Sequence[str]) -> None:
        """Forgets the analysis of each file that these changes can affect."""
        state = self._state
        if not self._is_new:
            self._unindexed += changed
            for path in changed:
                for imported in state.surveys[path].imported:
                    self._importers.setdefault(imported, set()).add(path)
        followers: dict[str, list[str]] = {}
        if self._is_new:
            for path, modules in state.followed.items():
                for module in modules:
                    followers.setdefault(module, []).append(path)
        self._is_new = False
        affected = set(changed)
        pending = list(changed)
        while pending:
            found = set(followers.get(pending.pop(), ())) - affected
            affected |= found
            pending += found
        for path in affected | self._spread_libraries(changed):
            self._forget(path)

    def plan(self, reached: Iterable[str], wanted: Iterable[str], in_scope: Collection[str]) -> int:
        """Queues the files that need analysis, and says how many those are."""
        self._in_scope = in_scope
        state = self._state
        for path in sorted({*(path for path in reached if path not in state.exports), *wanted}):
            if path not in self._owners:
                survey = state.surveys[path]
                if (
                    survey.yields
                    or not survey.is_readable
                    or not self._skip
                    or self._leads_for(path)
                ):
                    self._fresh[path] = None
                else:
                    state.exports[path] = NO_EXPORTS
        return len(self._fresh)

    def run(self, pool: Pool, progress: Callable[[int, int], None] | None) -> None:
        for worker in range(pool.size):
            self._pending.setdefault(worker, {})
            self._unsent.setdefault(
                worker, {p for p, e in self._state.exports.items() if e.producers}
            )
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

    def _spread_libraries(self, changed: Iterable[str]) -> set[str]:
        """Notes the libraries that each file's imports reach. Gives the files that reach more."""
        libraries, surveys, known = (
            self._state.libraries,
            self._state.surveys,
            self._triggers.libraries,
        )
        for path in changed:
            own = [known[package] for package in surveys[path].packages if package in known]
            inherited = [libraries[path] for path in surveys[path].imported if path in libraries]
            libraries[path] = frozenset().union(*own, *inherited)
        grown = set()
        pending = dict.fromkeys(path for path in changed if libraries[path])
        while pending:
            path, _ = pending.popitem()
            for importer in self._importers.get(path, ()):
                if not libraries[path] <= libraries[importer]:
                    libraries[importer] |= libraries[path]
                    pending[importer] = None
                    grown.add(importer)
        return grown

    def _leads_for(self, path: str) -> set[Lead]:
        survey, triggers = self._state.surveys[path], self._triggers
        names, types = survey.names.split(), survey.types.split()
        libraries = self._state.libraries[path]
        leads = {
            ("item", name) for name in types if name in triggers.item_types or _is_error_type(name)
        }
        leads.update(
            ("library", name)
            for name in triggers.by_name.keys() & names
            if triggers.applicable(name, libraries)
        )
        return leads.union(*[self._leads[name] for name in self._leads.keys() & (names + types)])

    def _dispatch(self, pool: Pool, worker: int) -> bool:
        """Sends a worker its next batch, if it has one. New files come first: they add leads."""
        work: dict[str, set[Lead]] = {}
        while self._fresh and len(work) < _BATCH:
            # Neighbours import the same modules, so the workers start from opposite ends.
            path = next(reversed(self._fresh) if worker % 2 else iter(self._fresh))
            del self._fresh[path]
            self._owners[path] = worker
            work[path] = self._leads_for(path)
        if not work:
            work, self._pending[worker] = self._pending[worker], {}
        if not work:
            return False
        state = self._state
        updates = {
            path: state.exports.get(path, NO_EXPORTS).producers for path in self._unsent[worker]
        }
        self._unsent[worker] = set()
        tasks = [
            Task(path, frozenset(leads), state.libraries[path], state.surveys[path].yields)
            for path, leads in work.items()
        ]
        pool.send(worker, "analyse", updates, tasks)
        return True

    def _learn(self, exports: Exports) -> None:
        for lead, alias in exports.aliases:
            self._aliases.setdefault(lead, set()).add(alias)
            self._leads.setdefault(alias[1], set()).add(alias)
        for name, _ in exports.producers.values():
            self._leads.setdefault(name, set()).add(("call", name))

    def _accept(self, path: str, exports: Exports) -> None:
        before = self._state.exports.get(path, NO_EXPORTS)
        self._state.exports[path] = exports
        if exports == before:
            return
        self._learn(exports)
        for unsent in self._unsent.values():
            unsent.add(path)
        old, new = before.producers, exports.producers
        news = {alias for _, alias in exports.aliases - before.aliases}
        news |= {
            ("call", (new.get(at) or old[at])[0])
            for at in {*old, *new}
            if old.get(at) != new.get(at)
        }
        pending = list(news)
        while pending:
            lead = pending.pop()
            self._announce(lead)
            pending += self._aliases.get(lead, set()) - news
            news |= self._aliases.get(lead, set())

    def _announce(self, lead: Lead) -> None:
        for path in self._mentioning(lead[1]) if self._skip else self._state.surveys:
            self._state.results.pop(path, None)
            if path in self._owners:
                self._pending[self._owners[path]].setdefault(path, set()).add(lead)
            elif path in self._in_scope:
                self._fresh[path] = None
            else:
                self._forget(path)

    def _mentioning(self, name: str) -> list[str]:
        mentions = self._mentions
        while self._unindexed:
            path = self._unindexed.pop()
            survey = self._state.surveys[path]
            for word in f"{survey.names} {survey.types}".split():
                if word in mentions:
                    mentions[word].append(path)
                else:
                    mentions[word] = [path]
        return mentions.get(name, [])

"""Spreading leads from producers to the files that mention them, until nothing new is found.

Every generator is looked at. When a function turns out to give a stream, its name becomes a lead
for the files that mention it, which may turn up more. Leads only choose what is looked at: a
function's summary is worked out on demand, and is the same whichever lead came first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from iterlint.contracts.catalogue import Catalogue
from iterlint.engine.files import Files
from iterlint.engine.reach import Reach
from iterlint.engine.records import Checked, State, Task
from iterlint.source.hierarchy import Hierarchy
from iterlint.source.leads import Definition, Lead, definitions_of, leads_to

#: Carries out tasks, and gives what each has found.
Checker = Callable[[list[Task]], Iterable[tuple[str, Checked]]]


class Search:
    def __init__(
        self, state: State, files: Files, hierarchy: Hierarchy, catalogue: Catalogue
    ) -> None:
        self._state = state
        self._files = files
        self._hierarchy = hierarchy
        self._reach = Reach(catalogue)
        self._leads: set[Lead] = set()
        #: By name, the project's functions that give streams.
        self._producers: dict[str, set[Definition]] = {}
        #: The leads that each file may mean.
        self._wanted: dict[str, set[Lead]] = {}
        self._reported: set[str] = set()

    def extend(self, named: Sequence[str]) -> list[str]:
        """Takes in these files and all that can matter to them. Gives those that are new."""
        self._reported.update(named)
        known, fresh = self._reach.surveys, {}
        wave = set(named) - known.keys()
        while wave:
            surveys = self._files.surveys(sorted(wave))
            fresh.update(surveys)
            wave = {path for found in surveys.values() for path in found.imported}
            wave |= self._overriding(surveys)
            wave = {path for path in wave if path not in known and path not in fresh}
        if fresh:
            self._reach.add(fresh)
        return list(fresh)

    def run(self, named: Sequence[str], fresh: Sequence[str], check: Checker) -> None:
        checked = self._state.checked
        cached = {lead for path in fresh if path in checked for lead in checked[path].exports}
        self._learn(cached)
        touched = {*named, *fresh} | self._want(
            self._reach.first_leads(fresh, self._leads) if fresh else {}
        )
        while tasks := [task for path in sorted(touched) if (task := self._task(path))]:
            news: set[Lead] = set()
            continued = {task.path: task for task in tasks if not task.is_first}
            for path, found in check(tasks):
                task = continued.get(path)
                checked[path] = checked[path].plus(found, task) if task else found
                news |= found.exports - self._leads
            self._learn(news)
            touched = self._want(self._reach.concerning(self._reach.surveys, news))
        self._state.searched.update(fresh)
        self._state.settled.update(named)

    def _learn(self, leads: set[Lead]) -> None:
        self._leads |= leads
        for definition in definitions_of(leads):
            self._producers.setdefault(definition[1], set()).add(definition)

    def _overriding(self, surveys: Collection[str]) -> set[str]:
        """The files whose classes may stand in for those of these files."""
        by_index: dict[int, list[str]] = {}
        for path in surveys:
            if self._state.versions[path].survey.classes:
                by_index.setdefault(id(self._hierarchy.index_for(path)), []).append(path)
        found: set[str] = set()
        for paths in by_index.values():
            index = self._hierarchy.index_for(paths[0])
            own = [self._state.versions[path].survey for path in paths]
            found |= index.files_deriving_from(name for s in own for name, _ in s.classes)
            if any(" Protocol " in bases for s in own for _, bases in s.classes):
                found.update(index.files_defining(""))
        return found

    def _want(self, leads: dict[str, set[Lead]]) -> set[str]:
        for path, found in leads.items():
            self._wanted.setdefault(path, set()).update(found)
        return set(leads)

    def _task(self, path: str) -> Task | None:
        known, found = self._state.checked.get(path), self._reach.surveys[path]
        wanted, is_reported = self._wanted.get(path, set()), path in self._reported
        if known and (not known.has_exports or (is_reported and not known.is_reported)):
            is_reported |= known.is_reported
            known = None
        new = wanted - known.followed if known else wanted
        producers = frozenset().union(*[self._producers.get(lead.name, ()) for lead in wanted])
        if known:
            new |= leads_to(known.passed_over & producers, wanted)
        may_produce = found.yields or "next__ " in found.functions or not found.is_readable
        if not new and (known or not may_produce):
            return None
        is_reported = known.is_reported if known else is_reported
        return Task(path, frozenset(new), frozenset(wanted), not known, is_reported, producers)

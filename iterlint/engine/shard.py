"""One process's share of the work. The coordinator calls its methods, here or through a pipe."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.model import Contract
from iterlint.engine.records import NO_EXPORTS, Exports, Setup, Survey, Task
from iterlint.engine.surveyor import survey
from iterlint.engine.triggers import Triggers
from iterlint.errors import InternalError, SourceError
from iterlint.finding import FileResult
from iterlint.source.layout import Layout

if TYPE_CHECKING:
    from iterlint.engine.analyst import Analyst
    from iterlint.resolve.resolver import Resolver

T = TypeVar("T")
#: For each file whose producers have changed, all of them.
Updates = Mapping[str, Mapping[int, tuple[str, Contract]]]


class Dependencies(NamedTuple):
    """What the work so far has relied on."""

    followed: dict[str, set[str]]
    probes: dict[str, dict[str, bool]]


class Shard:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._layout = Layout(setup.source_roots, setup.contents)
        self._producers: dict[tuple[str, int], Contract] = {}
        #: The producers of the files that are not analysed here.
        self._given: dict[str, Mapping[int, tuple[str, Contract]]] = {}
        self._analysts: dict[str, Analyst] = {}
        self._problems: dict[str, SourceError] = {}
        #: Told of each file before work on it starts, so that a crash can be blamed on it.
        self.on_file: Callable[[str], None] = lambda path: None

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self._setup.catalogue_config)

    @cached_property
    def triggers(self) -> Triggers:
        return Triggers(self.catalogue)

    @cached_property
    def _resolver(self) -> Resolver:
        # A run with nothing to analyse imports none of the analysis.
        from iterlint.resolve.project import Project
        from iterlint.resolve.resolver import Resolver

        return Resolver(Project(self.catalogue, self._layout, self._setup.contents))

    def prepare(self) -> None:
        """Loads the analysis, while the coordinator plans it."""
        for module in ("iterlint.lower.statements", "iterlint.engine.results"):
            importlib.import_module(module)

    def survey(self, paths: Sequence[str]) -> dict[str, Survey]:
        return self._for_each(
            paths, lambda path: survey(path, self._setup, self._layout), Survey(None, -1)
        )

    def analyse(self, updates: Updates, tasks: Sequence[Task]) -> dict[str, Exports]:
        for path, producers in updates.items():
            if path not in self._analysts:
                self._replace_producers(path, producers)
        by_path = {task.path: task for task in tasks}
        return self._for_each(by_path, lambda path: self._analyse(by_path[path]), NO_EXPORTS)

    def results(self, paths: Sequence[str]) -> dict[str, FileResult]:
        found = self._for_each(paths, self._result, FileResult())
        return {
            path: self._result(path) if path in self._problems else found[path] for path in paths
        }

    def dependencies(self) -> Dependencies:
        followed = self._resolver.project.followed if "_resolver" in vars(self) else {}
        return Dependencies(followed, self._layout.probes)

    def _for_each(
        self, paths: Iterable[str], work: Callable[[str], T], fallback: T
    ) -> dict[str, T]:
        results = {}
        for path in paths:
            self.on_file(path)
            try:
                results[path] = work(path)
            except RecursionError:
                self._problems[path] = SourceError("its code is nested too deeply")
                results[path] = fallback
                self._resolver.forget_open_questions()
            except Exception as error:
                raise InternalError(f"{path}: {type(error).__name__}: {error}") from error
        return results

    def _replace_producers(self, path: str, producers: Mapping[int, tuple[str, Contract]]) -> None:
        for offset in self._given.get(path, ()):
            del self._producers[path, offset]
        self._given[path] = producers
        for offset, (_, contract) in producers.items():
            self._producers[path, offset] = contract

    def _analyse(self, task: Task) -> Exports:
        from iterlint.engine.analyst import Analyst

        path = task.path
        if path not in self._analysts:
            self._analysts[path] = Analyst(self._resolver, self.triggers, self._producers, path)
            # Those from the cache still hold, so nobody will be told of them again.
            self._analysts[path].producers.update(self._given.pop(path, {}))
        analyst = self._analysts[path]
        if self._setup.skip:
            analyst.pursue(task)
        else:
            analyst.exhaust()
        return analyst.exports

    def _result(self, path: str) -> FileResult:
        from iterlint.engine.results import not_analysed, result_of

        if path in self._problems:
            return not_analysed(path, self._problems[path])
        return result_of(self._resolver.project, self._analysts[path])

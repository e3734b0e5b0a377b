"""One process's share of the work. The coordinator calls its methods, here or through a pipe."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from iterlint.contracts.catalogue import Catalogue
from iterlint.engine.files import read_version
from iterlint.engine.records import Checked, Setup, Task, Version
from iterlint.errors import InternalError, SourceError
from iterlint.finding import Explanation, FileResult, Finding, Location
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.filters import may_mention
from iterlint.source.hierarchy import ClassIndex, Hierarchy, OverrideQuery
from iterlint.source.layout import Layout
from iterlint.source.leads import EVERYTHING
from iterlint.source.read import read_source
from iterlint.source.survey import YIELD, Survey
from iterlint.source.workspace import Providers

if TYPE_CHECKING:
    from iterlint.analysis.summaries import Summaries

T = TypeVar("T")
#: What a batch's runs leave behind is freed, and what earlier ones have kept is not walked again.
_YOUNG = 1


class Worker:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.layout = Layout(setup.search_path, setup.contents)
        self.hierarchy = Hierarchy(self.layout, self._surveys)
        #: Told of each file before work on it starts, so that a crash can be blamed on it.
        self.on_file: Callable[[str], None] = lambda path: None

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self._setup.catalogue_config)

    @cached_property
    def _analysis(self) -> Summaries:
        # A run with nothing to analyse imports none of the analysis.
        from iterlint.analysis.summaries import Summaries
        from iterlint.resolve.project import Project

        find = lambda query: self.hierarchy.files_overriding(query)  # noqa: E731
        return Summaries(Project(self.catalogue, self.layout, self._setup.contents, find))

    def survey(self, paths: Sequence[str]) -> dict[str, Version]:
        return self._for_each(paths, lambda path: read_version(path, self._setup, self.layout))

    def learn(self, indexes: Mapping[str, ClassIndex]) -> None:
        self.hierarchy.indexes.update(indexes)

    def check(self, tasks: Sequence[Task]) -> dict[str, Checked]:
        by_path = {task.path: task for task in tasks}
        found = self._for_each(by_path, lambda path: self._check(by_path[path]))
        if len(tasks) > 1:
            gc.collect(_YOUNG)
        return found

    def forget(self, paths: Collection[str], have_classes_changed: bool) -> None:
        if "_analysis" in vars(self):
            self._analysis.forget(paths, have_classes_changed)

    def explain(self, path: str, row: int) -> list[Explanation]:
        from iterlint.engine.explaining import explain

        return explain(self._analysis, self._analysis.project.file(path), row)

    def check_function(self, path: str, rows: range) -> tuple[range, Checked] | None:
        from iterlint.engine.checking import FileCheck

        setup = self._setup._replace(builds_fixes=False)
        task, nothing = Task.whole(path), frozenset[Any]()
        with suppress(SourceError, RecursionError):  # A check of the whole file will tell of it.
            check = FileCheck(self._analysis, self._analysis.project.file(path), task, setup)
            if checked := check.run_on(rows):
                return checked, Checked(True, nothing, check.parts, None, nothing, nothing)
        return None

    def misnamed(self, folder: str) -> tuple[list[str], tuple[str, ...]]:
        """The files that were read, and what is wrong with the names in a folder's contracts."""
        from iterlint.resolve.misnamed import misnamed

        analysis, importer = self._analysis, os.path.join(folder, "pyproject.toml")
        analysis.project.solver.take_inputs()
        problems = tuple(misnamed(analysis.names, analysis.classes, importer))
        return [p for p in analysis.project.solver.take_inputs() if isinstance(p, str)], problems

    def probes(self) -> tuple[dict[str, dict[str, bool]], dict[tuple[str, str], Providers]]:
        return self.layout.probes, self.layout.providers

    def _surveys(self, paths: list[str]) -> dict[str, Survey]:
        return {path: version.survey for path, version in self.survey(paths).items()}

    def _for_each(self, paths: Iterable[str], work: Callable[[str], T]) -> dict[str, T]:
        results = {}
        for path in paths:
            self.on_file(path)
            try:
                results[path] = work(path)
            except InternalError:
                raise
            except Exception as error:
                raise InternalError(f"{path}: {type(error).__name__}: {error}") from error
        return results

    def _check(self, task: Task) -> Checked:
        own = frozenset([task.path])
        nothing = Checked(task.is_reported, task.leads, {}, None, frozenset(), own)
        # Code that cannot be read may hold any stream, so all that imports it is checked whole.
        anything = frozenset([EVERYTHING._replace(homes=(task.path,))])
        try:
            return self._analysed(task) if self._is_worth_cutting(task) else nothing
        except SourceError as problem:
            failure = _not_analysed(task.path, problem)
        except RecursionError:
            failure = _not_analysed(task.path, SourceError("its code is nested too deeply"))
        return nothing._replace(failure=failure, exports=anything)

    def _is_worth_cutting(self, task: Task) -> bool:
        text = read_source(task.path, self._setup.contents.get(task.path)).text
        is_producer = task.is_first and (YIELD.search(text) or "next__" in text)
        return bool(is_producer) or may_mention(text, task.leads)

    def _analysed(self, task: Task) -> Checked:
        from iterlint.engine.checking import FileCheck

        analysis = self._analysis
        solver = analysis.project.solver
        solver.take_inputs()
        check = FileCheck(analysis, analysis.project.file(task.path), task, self._setup)
        check.run()
        inputs = solver.take_inputs()
        queries = [query for query in inputs if isinstance(query, OverrideQuery)]
        return Checked(
            task.is_reported,
            frozenset(check.followed),
            check.parts,
            None,
            frozenset(check.exports),
            frozenset(path for path in inputs if isinstance(path, str)),
            frozenset((query, self.hierarchy.files_overriding(query)) for query in queries),
            check.wants_exports,
            frozenset(check.passed_over),
        )


def _not_analysed(path: str, problem: SourceError) -> FileResult:
    reason = f"this file was not analysed: {problem.reason}"
    where = Location(problem.row, problem.column)
    if problem.path not in ("", path):
        reason, where = (
            f"this file was not analysed: {problem.path}: {problem.reason}",
            Location(1, 1),
        )
    return FileResult((Finding(NOT_ANALYSED.code, reason, path, where, where),))

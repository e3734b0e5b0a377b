"""The project's files, opened on demand. Each use of one is noted as an input."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from iterlint.contracts.catalogue import Catalogue
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.ir.files import File, open_file
from iterlint.resolve.solver import Solver
from iterlint.source.hierarchy import OverrideQuery
from iterlint.source.layout import Layout

#: Gives the files in which a method may be overridden.
OverrideFinder = Callable[[OverrideQuery], Sequence[str]]


class Project:
    def __init__(
        self,
        catalogue: Catalogue,
        layout: Layout,
        contents: Mapping[str, bytes | str],
        find_overrides: OverrideFinder,
    ) -> None:
        self.catalogue = catalogue
        self.layout = layout
        self.solver = Solver()
        self._contents = contents
        self._find_overrides = find_overrides
        self._files: dict[str, File | SourceError] = {}
        self._bodies: dict[ir.Scope, Body] = {}
        self._overrides: dict[OverrideQuery, Sequence[str]] = {}

    def file(self, path: str) -> File:
        """Raises `SourceError` if it cannot be read or cut."""
        self.solver.depend_on(path)
        if path not in self._files:
            try:
                self._files[path] = open_file(path, self._contents.get(path), self._stub(path))
            except SourceError as problem:
                problem.path = path
                self._files[path] = problem
        found = self._files[path]
        if isinstance(found, SourceError):
            raise found.with_traceback(None)
        if found.stub:
            self.solver.depend_on(found.stub.path)
        return found

    def _stub(self, path: str) -> File | None:
        stub = self.layout.stub_of(path)
        with suppress(SourceError):  # The source can be read without it.
            return self.file(stub) if stub else None
        return None

    def body(self, scope: ir.Scope) -> Body:
        file = self.file(scope.path)
        if scope not in self._bodies:
            self._bodies[scope] = Body(scope, file.own_statements(scope))
        return self._bodies[scope]

    def files_overriding(self, query: OverrideQuery) -> Sequence[str]:
        self.solver.depend_on(query)
        found = self._overrides[query] = self._find_overrides(query)
        return found

    def forget(self, paths: Collection[str], have_classes_changed: bool) -> set[str]:
        """These files have changed. Gives all that will be lowered again."""
        files = [file for file in self._files.values() if isinstance(file, File)]
        gone = {*paths, *[file.path for file in files if file.stub and file.stub.path in paths]}
        searches = self._overrides.items() if have_classes_changed else ()
        moved = {query for query, found in searches if self._find_overrides(query) != found}
        self.solver.forget(lambda source: source in gone or source in moved)
        self._files = {path: file for path, file in self._files.items() if path not in gone}
        self._bodies = {s: body for s, body in self._bodies.items() if s.path not in gone}
        return gone

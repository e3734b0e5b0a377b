"""The files of a project, read on demand."""

from __future__ import annotations

from collections.abc import Mapping

from iterlint.contracts.catalogue import Catalogue
from iterlint.errors import SourceError
from iterlint.source.imports import from_imports, plain_imports
from iterlint.source.layout import Layout
from iterlint.source.outline import Outline, Statement
from iterlint.source.read import read_source


class Project:
    def __init__(
        self, catalogue: Catalogue, layout: Layout, contents: Mapping[str, bytes | str]
    ) -> None:
        self.catalogue = catalogue
        self.layout = layout
        self._contents = contents
        self._outlines: dict[str, Outline] = {}
        self._problems: dict[str, SourceError] = {}
        self._last_read = ("", "")
        self._imported: dict[str, set[str]] = {}
        #: For each file, the modules that a name in it has been followed into.
        self.followed: dict[str, set[str]] = {}

    def text(self, path: str) -> str | None:
        """`None` for a file that cannot be read. Only the text of a file that is cut is kept."""
        if path in self._outlines:
            return self._outlines[path].text
        if self._last_read[0] != path and path not in self._problems:
            try:
                self._last_read = (path, read_source(path, self._contents.get(path)).text)
            except SourceError as error:
                self._problems[path] = error
        return None if path in self._problems else self._last_read[1]

    def outline(self, path: str) -> Outline | None:
        """`None` for a file that cannot be read or cut."""
        if path not in self._outlines and (text := self.text(path)) is not None:
            try:
                self._outlines[path] = Outline(path, text)
            except SourceError as error:
                self._problems[path] = error
        return self._outlines.get(path)

    def problem(self, path: str) -> SourceError | None:
        return self._outlines[path].problem if path in self._outlines else self._problems.get(path)

    def follow(self, importer: str, module: str) -> None:
        self.followed.setdefault(importer, set()).add(module)

    def imported_by(self, path: str) -> set[str]:
        if path not in self._imported:
            text = (self.text(path) if path.endswith(".py") or path in self._outlines else "") or ""
            plain = [module for module, _ in plain_imports(text)]
            self._imported[path] = self.layout.imported(path, plain, from_imports(text))
        return self._imported[path]

    def catalogued_name(self, definition: Statement) -> str | None:
        """The name by which the catalogue knows one of the project's own definitions."""
        for module in self.layout.dotted_names(definition.outline.path):
            if module.partition(".")[0] in self.catalogue.prefixes:
                name = self.catalogue.canonical(f"{module}.{definition.qualified_name}")
                if name in self.catalogue.prefixes:
                    return name
        return None

    def has_decorator(self, definition: Statement, role: str) -> bool:
        return any(self.catalogue.roles.get(name) == role for name in definition.decorator_names)

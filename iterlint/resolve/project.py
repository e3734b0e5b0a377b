"""The files of a project, read on demand."""

from __future__ import annotations

from collections.abc import Mapping

from iterlint.contracts.catalogue import Catalogue
from iterlint.errors import SourceError
from iterlint.source.imports import find_imports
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
        self._outlines: dict[str, Outline | SourceError] = {}
        self._imported: dict[str, set[str]] = {}
        #: For each file, the modules that a name in it has been followed into.
        self.followed: dict[str, set[str]] = {}

    def outline(self, path: str) -> Outline | None:
        """`None` for a namespace package, and for a file that cannot be read or cut."""
        if path not in self._outlines:
            try:
                self._outlines[path] = Outline(
                    path, read_source(path, self._contents.get(path)).text
                )
            except SourceError as error:
                self._outlines[path] = error
        outline = self._outlines[path]
        return outline if isinstance(outline, Outline) else None

    def problem(self, path: str) -> SourceError | None:
        outline = self._outlines.get(path)
        return outline.problem if isinstance(outline, Outline) else outline

    def follow(self, importer: str, module: str) -> None:
        self.followed.setdefault(importer, set()).add(module)

    def imported_by(self, path: str) -> set[str]:
        if path not in self._imported:
            outline = self.outline(path)
            imports = find_imports(outline.text) if outline else ()
            self._imported[path] = self.layout.imported(path, imports)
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

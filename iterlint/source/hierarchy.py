"""Which files of a project may hold the subclasses of a class, as far as their text tells."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from iterlint.source.discovery import NOT_THE_PROGRAM, Exclusions, discover
from iterlint.source.folders import list_folder
from iterlint.source.layout import Layout
from iterlint.source.survey import Survey


class OverrideQuery(NamedTuple):
    #: The file of the class.
    path: str
    class_name: str
    method: str
    #: For a protocol, all of its methods. A class that has them need not name it.
    protocol_methods: tuple[str, ...] = ()


def _files_below(root: str) -> list[str]:
    """A root that ends in a separator is a loose folder, whose subfolders are not part of it."""
    if root.endswith(os.sep):
        paths = [root + name for name in list_folder(root)]
        paths = [p for p in paths if not NOT_THE_PROGRAM.matches(p, os.path.basename(p))]
    else:
        exclusions = Exclusions(root, NOT_THE_PROGRAM)
        paths = discover([root], lambda folder: exclusions).files
    return [path for path in paths if path.endswith(".py")]


def closure(start: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    """These nodes, and all that the edges lead to from them."""
    found = set(start)
    wave = found
    while wave:
        wave = set().union(*[edges[node] for node in wave if node in edges]) - found
        found |= wave
    return found


class ClassIndex:
    """The classes of one project, by their bare names."""

    def __init__(self, surveys: Mapping[str, Survey]) -> None:
        self.paths = list(surveys)
        self._functions = {
            path: found.functions for path, found in surveys.items() if found.classes
        }
        #: For each name, the classes and aliases that are declared with it, and their files.
        self._derived: dict[str, set[str]] = {}
        self._files: dict[str, set[str]] = {}
        for path, found in surveys.items():
            for name, spelled in (*found.classes, *found.aliases):
                for base in spelled.split():
                    self._derived.setdefault(base, set()).add(name)
                    self._files.setdefault(base, set()).add(path)

    def files_deriving_from(self, names: Iterable[str]) -> set[str]:
        return set().union(*[self._files.get(n, ()) for n in closure(names, self._derived)])

    def files_defining(self, method: str, among: Collection[str] | None = None) -> list[str]:
        word = f" {method} " if method else ""
        paths = self._functions if among is None else among
        return sorted(path for path in paths if word in self._functions.get(path, ""))


class Hierarchy:
    """`survey_all` gives the surveys of some files. A project is listed when it is first needed."""

    def __init__(
        self, layout: Layout, survey_all: Callable[[list[str]], Mapping[str, Survey]]
    ) -> None:
        self._layout = layout
        self._survey_all = survey_all
        self.indexes: dict[str, ClassIndex] = {}
        self._found: dict[OverrideQuery, tuple[str, ...]] = {}

    def project_files(self, root: str) -> list[str]:
        """With those of the followed packages, whose classes the project may derive from."""
        followed = self._layout.followed_folders(root)
        return sorted({path for folder in (root, *followed) for path in _files_below(folder)})

    def index_for(self, path: str) -> ClassIndex:
        root = self._layout.project_root(path)
        if root not in self.indexes:
            self.indexes[root] = ClassIndex(self._survey_all(self.project_files(root)))
        return self.indexes[root]

    def renew(self) -> None:
        """The classes of some file have changed."""
        self._found.clear()
        for root, index in self.indexes.items():
            self.indexes[root] = ClassIndex(self._survey_all(index.paths))

    def is_current(self) -> bool:
        """Whether no project has gained or lost a file."""
        return all(self.project_files(root) == index.paths for root, index in self.indexes.items())

    def files_overriding(self, query: OverrideQuery) -> tuple[str, ...]:
        if query not in self._found:
            index, name = self.index_for(query.path), query.class_name
            among = None if query.protocol_methods else index.files_deriving_from([name])
            paths = [query.path, *index.files_defining(query.method, among)]
            self._found[query] = tuple(dict.fromkeys(paths))
        return self._found[query]

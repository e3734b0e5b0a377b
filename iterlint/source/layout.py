"""Which file an import means. Only the project is searched, never an installed package."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import takewhile

from iterlint.source.folders import upwards
from iterlint.source.imports import split_names

INIT = "__init__.py"
_PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
#: How far above its top package a file's imports are sought when nothing marks the project's root.
_UNMARKED_LEVELS = 2
#: How many folders, from the top package up, may begin a dotted name.
_NAMESPACE_LEVELS = 4
#: The folders that absolute imports start from, and the top package.
_Roots = tuple[tuple[str, ...], str]


def list_folder(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()


class Layout:
    """A module is the path of its file, or of its folder if it is a namespace package."""

    def __init__(self, source_roots: Sequence[str], unsaved: Iterable[str] = ()) -> None:
        self._source_roots = tuple(source_roots)
        self._unsaved = set(unsaved)
        self._listings: dict[str, frozenset[str]] = {}
        self._roots: dict[str, _Roots] = {}
        self._distinct_roots: dict[_Roots, _Roots] = {}
        self._found: dict[tuple[object, str], tuple[str, ...]] = {}
        self._loaded: dict[object, tuple[str, ...]] = {}
        self._project_roots: dict[str, str] = {}
        self._children: dict[tuple[str, str], str | None] = {}
        #: Every entry that was looked for, by folder, and whether it was there.
        self.probes: dict[str, dict[str, bool]] = {}

    def find(self, importer: str, module: str) -> str | None:
        """The module that `importer` gets by this name, which may start with dots."""
        chain = self._chain(os.path.dirname(importer), module)
        # `openai.py` that imports `openai` means the library.
        if not chain or (chain[0] == importer and not importer.endswith(INIT)):
            return None
        return chain[-1] or None

    def submodule(self, package: str, name: str) -> str | None:
        if package.endswith(".py"):
            if not package.endswith(os.sep + INIT):
                return None
            package = package[: -len(INIT) - 1]
        return self._child(package, name)

    def imported(
        self, importer: str, plain: Iterable[str], sources: Iterable[tuple[str, str]]
    ) -> set[str]:
        """The modules that a file's imports load, with the packages above them."""
        folder = importer.rpartition(os.sep)[0] or os.sep
        roots = self._roots_of(folder)
        modules: set[str] = set()
        for line in (*[(module, "") for module in plain], *sources):
            key = (folder if line[0][0] == "." else id(roots), line)
            if key not in self._loaded:
                self._loaded[key] = self._load(folder, *line)
            modules.update(self._loaded[key])
        return modules - {"", importer}

    def dotted_names(self, path: str) -> list[str]:
        """The names that a file may be imported by; namespace packages make several possible."""
        folder = os.path.dirname(path)
        _, top = self._roots_of(folder)
        stem = folder if path.endswith(os.sep + INIT) else os.path.splitext(path)[0]
        steps = stem.split(os.sep)
        shortest = len(steps) - top.count(os.sep) if top else 1
        return [
            ".".join(steps[-length:]) for length in range(shortest, shortest + _NAMESPACE_LEVELS)
        ]

    def enclosing_names(self, path: str) -> list[str]:
        """The names that the top-level package of a file may have."""
        _, top = self._roots_of(path.rpartition(os.sep)[0] or os.sep)
        return (top or path.removesuffix(".py")).split(os.sep)[-_NAMESPACE_LEVELS:]

    def project_root(self, path: str) -> str:
        """The folder that holds all the code which may subclass a file's classes.

        It is the repository, or else the nearest project, or else the top package. A folder with
        none of these is given with a separator at its end.
        """
        folder = os.path.dirname(path)
        if folder not in self._project_roots:
            above = list(takewhile(lambda f: not f.endswith("site-packages"), upwards(folder)))
            roots = [f for f in above if self._has(f, ".git")] or [
                f for f in above if any(self._has(f, marker) for marker in _PROJECT_MARKERS)
            ]
            loose = self._top_package(folder) or os.path.join(folder, "")
            self._project_roots[folder] = roots[0] if roots else loose
        return self._project_roots[folder]

    def _load(self, folder: str, module: str, names: str) -> tuple[str, ...]:
        chain = self._chain(folder, module)
        if (
            not names
            or not chain
            or not chain[-1]
            or (chain[-1].endswith(".py") and not chain[-1].endswith(INIT))
        ):
            return chain
        return (*chain, *[self.submodule(chain[-1], name) or "" for name, _ in split_names(names)])

    def _has(self, folder: str, entry: str) -> bool:
        if folder not in self._listings:
            self._listings[folder] = list_folder(folder)
            self.probes[folder] = {}
        present = self.probes[folder][entry] = entry in self._listings[folder]
        return present or os.path.join(folder, entry) in self._unsaved if self._unsaved else present

    def _child(self, folder: str, name: str) -> str | None:
        key = (folder, name)
        if key not in self._children:
            path = os.path.join(folder, name)
            is_entry = self._has(folder, name)
            if is_entry and self._has(path, INIT):
                self._children[key] = os.path.join(path, INIT)
            elif self._has(folder, f"{name}.py"):
                self._children[key] = f"{path}.py"
            else:
                self._children[key] = path if is_entry else None
        return self._children[key]

    def _chain(self, folder: str, module: str) -> tuple[str, ...]:
        """The packages on the way to a module, then the module, or "" if that is missing."""
        key = (folder if module.startswith(".") else id(self._roots_of(folder)), module)
        if key not in self._found:
            self._found[key] = self._search(folder, module)
        return self._found[key]

    def _search(self, folder: str, module: str) -> tuple[str, ...]:
        name = module.lstrip(".")
        steps = name.split(".") if name else []
        if name != module:
            for _ in range(len(module) - len(name) - 1):
                folder = os.path.dirname(folder)
            package = os.path.join(folder, INIT) if self._has(folder, INIT) else folder
            return self._descend(package, steps)
        roots, top = self._roots_of(folder)
        if not steps:
            return ()
        if top and steps[0] not in sys.stdlib_module_names:
            roots += (top,)  # Applications are often run from inside their top package.
        # `app.jobs` in a file somewhere below a folder `app` means that folder.
        above, found, _ = f"{top or folder}{os.sep}".rpartition(f"{os.sep}{steps[0]}{os.sep}")
        roots += (above or os.sep,) if found and len(steps) > 1 else ()
        partial: tuple[str, ...] = ()
        for root in roots:
            if first := self._child(root, steps[0]):
                chain = self._descend(first, steps[1:])
                if chain[-1].endswith(".py"):
                    return chain
                if not partial or (chain[-1] and not partial[-1]):
                    partial = chain
        return partial

    def _descend(self, module: str, steps: list[str]) -> tuple[str, ...]:
        chain = [module]
        for step in steps:
            chain.append(self.submodule(chain[-1], step) or "")
            if not chain[-1]:
                break
        return tuple(chain)

    def _top_package(self, folder: str) -> str:
        top = ""
        while folder != top and self._has(folder, INIT):
            top, folder = folder, os.path.dirname(folder)
        return top

    def _roots_of(self, folder: str) -> _Roots:
        if folder not in self._roots:
            top = self._top_package(folder)
            nearest = os.path.dirname(top) if top else folder
            roots = [*self._source_roots, nearest, *self._project_folders(top or folder)]
            found = (tuple(dict.fromkeys(roots)), top)
            self._roots[folder] = self._distinct_roots.setdefault(found, found)
        return self._roots[folder]

    def _project_folders(self, start: str) -> list[str]:
        """The project's folder, `src` in it, and the folders from there down to `start`."""
        between: list[str] = []
        folder = start
        while not any(self._has(folder, marker) for marker in _PROJECT_MARKERS):
            parent = os.path.dirname(folder)
            if parent == folder or os.path.basename(folder) == "site-packages":
                return between[:_UNMARKED_LEVELS]
            folder = parent
            between.append(folder)
        return [folder, os.path.join(folder, "src"), *between]

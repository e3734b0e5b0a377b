"""Which file an import means: the project's own, a sibling project's or a followed package's."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from iterlint.source.folders import is_inside, list_folder, upwards
from iterlint.source.imports import split_names
from iterlint.source.manifest import MANIFESTS
from iterlint.source.modules import INIT, SITE_FOLDERS, STUBS, SUFFIXES, is_file, is_package_file
from iterlint.source.workspace import Providers, Workspaces, workspace_root

if TYPE_CHECKING:
    from iterlint.source.environment import Installed

_PROJECT_MARKERS = (*MANIFESTS, ".git")
#: How far above its top package a file's imports are sought when nothing marks the project's root.
_UNMARKED_LEVELS = 2
#: How many folders, from the top package up, may begin a dotted name.
_NAMESPACE_LEVELS = 4
#: The packages on the way to a module, then the module, or "" if that is missing.
_Chain = tuple[str, ...]


class SearchPath(NamedTuple):
    """What a config adds to the places in which imports are sought."""

    source_roots: tuple[str, ...] = ()
    followed: tuple[Installed, ...] = ()
    #: The folder of the project that follows those packages.
    follower: str = ""


class _Roots(NamedTuple):
    #: The folders that absolute imports start from.
    folders: tuple[str, ...]
    top_package: str
    #: The nearest folder with a manifest or a repository, if there is one.
    project: str


class Layout:
    """A module is the path of its file, or of its folder if it is a namespace package."""

    def __init__(self, search_path: SearchPath, unsaved: Iterable[str] = ()) -> None:
        self._search_path = search_path
        self._followed = [place for package in search_path.followed for place in package.places]
        #: The folders of an environment that hold followed packages among others.
        self._shared_folders = {
            folder
            for place in self._followed
            for folder in upwards(os.path.dirname(place))
            if any(step.endswith(SITE_FOLDERS) for step in upwards(folder))
            and not any(is_inside(folder, other) for other in self._followed)
        }
        self._workspaces = Workspaces()
        #: For each project and top-level name that was sought beyond it: where that may be.
        self.providers: dict[tuple[str, str], Providers] = {}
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
        if not chain or (chain[0] == importer and not is_package_file(importer)):
            return None
        return chain[-1] or None

    def submodule(self, package: str, name: str) -> str | None:
        if is_file(package):
            if not is_package_file(package):
                return None
            package = os.path.dirname(package)
        stubs = (self._child(folder, name) for folder in self._stub_places(package))
        return self._child(package, name) or next(filter(None, stubs), None)

    def stub_of(self, path: str) -> str | None:
        """The `.pyi` file that declares the types of a `.py` file."""
        for place in (*self._stub_places(path), path) if path.endswith(".py") else ():
            folder, name = os.path.split(place)
            if self._has(folder, f"{name}i"):
                return f"{place}i"
        return None

    def is_of_other_project(self, importer: str, module: str) -> bool:
        project = self._roots_of(os.path.dirname(importer)).project
        return self._roots_of(os.path.dirname(module)).project != project

    def followed_folders(self, root: str) -> list[str]:
        """Those of the packages that are followed from the project with this root."""
        follower = self._search_path.follower
        is_follower = follower and self.project_root(os.path.join(follower, INIT)) == root
        return [place for place in self._followed if is_follower and os.path.isdir(place)]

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
        top = self._roots_of(folder).top_package
        stem = folder if is_package_file(path) else os.path.splitext(path)[0]
        steps = [step.removesuffix(STUBS) for step in stem.split(os.sep)]
        shortest = len(steps) - top.count(os.sep) if top else 1
        return [
            ".".join(steps[-length:]) for length in range(shortest, shortest + _NAMESPACE_LEVELS)
        ]

    def enclosing_names(self, path: str) -> list[str]:
        """The names that the top-level package of a file may have."""
        top = self._roots_of(path.rpartition(os.sep)[0] or os.sep).top_package
        return (top or path.removesuffix(".py")).split(os.sep)[-_NAMESPACE_LEVELS:]

    def project_root(self, path: str) -> str:
        """The folder that holds all the code which may subclass a file's classes.

        It is the repository, or else the outermost project, or else the top package. A folder with
        none of these is given with a separator at its end.
        """
        folder = self._search_path.follower if self._is_followed(path) else os.path.dirname(path)
        if folder not in self._project_roots:
            _, top, project = self._roots_of(folder)
            if project and project not in self._project_roots:
                self._project_roots[project] = workspace_root(project) or project
            self._project_roots[folder] = (
                self._project_roots[project] if project else top or os.path.join(folder, "")
            )
        return self._project_roots[folder]

    def forget_listings(self) -> None:
        """What has not been looked for yet may have come since its folder was listed."""
        self._listings.clear()

    def _stub_places(self, path: str) -> list[str]:
        """Where the separate stubs of a followed package would have this file or folder."""
        return [
            stubs + path[len(source) :]
            for _, (source, *others) in self._search_path.followed
            if is_inside(path, source)
            for stubs in others
            if STUBS in stubs
        ]

    def _load(self, folder: str, module: str, names: str) -> tuple[str, ...]:
        chain = self._chain(folder, module)
        if (
            not names
            or not chain
            or not chain[-1]
            or (is_file(chain[-1]) and not is_package_file(chain[-1]))
        ):
            return chain
        return (*chain, *[self.submodule(chain[-1], name) or "" for name, _ in split_names(names)])

    def _has(self, folder: str, entry: str) -> bool:
        if folder not in self._listings:
            self._listings[folder] = list_folder(folder)
            self.probes.setdefault(folder, {})
        present = self.probes[folder][entry] = entry in self._listings[folder]
        return present or os.path.join(folder, entry) in self._unsaved if self._unsaved else present

    def _child(self, folder: str, name: str) -> str | None:
        key = (folder, name)
        if key not in self._children:
            self._children[key] = next(self._meanings(folder, name), None)
        return self._children[key]

    def _meanings(self, folder: str, name: str) -> Iterator[str]:
        path = os.path.join(folder, name)
        if folder in self._shared_folders and not any(is_inside(f, path) for f in self._followed):
            return
        is_entry = self._has(folder, name)
        for suffix in SUFFIXES:
            if is_entry and self._has(path, f"__init__{suffix}"):
                yield os.path.join(path, f"__init__{suffix}")
            if self._has(folder, name + suffix):
                yield path + suffix
        if is_entry:
            yield path

    def _chain(self, folder: str, module: str) -> _Chain:
        key = (folder if module.startswith(".") else id(self._roots_of(folder)), module)
        if key not in self._found:
            self._found[key] = self._search(folder, module)
        return self._found[key]

    def _search(self, folder: str, module: str) -> _Chain:
        name = module.lstrip(".")
        steps = name.split(".") if name else []
        if name != module:
            for _ in range(len(module) - len(name) - 1):
                folder = os.path.dirname(folder)
            files = [f"__init__{suffix}" for suffix in SUFFIXES]
            package = next((os.path.join(folder, f) for f in files if self._has(folder, f)), folder)
            return self._descend(package, steps)
        partial: _Chain = ()
        for places in self._places(folder, steps) if steps else ():
            firsts = filter(None, [self._child(*os.path.split(place)) for place in places])
            chains = [self._descend(first, steps[1:]) for first in firsts]
            if whole := [chain for chain in chains if is_file(chain[-1])]:
                return whole[0] if len(whole) == 1 else ()  # Nothing says which project is meant.
            for chain in chains:
                if not partial or (chain[-1] and not partial[-1]):
                    partial = chain
        return partial

    def _places(self, folder: str, steps: list[str]) -> Iterator[tuple[str, ...]]:
        """Where the top package of an absolute import may be, in groups of equal standing."""
        (roots, top, project), name = self._roots_of(folder), steps[0]
        is_standard = name in sys.stdlib_module_names
        if top and not is_standard and not self._is_followed(top):
            roots += (top,)  # Applications are often run from inside their top package.
        # `app.jobs` in a file somewhere below a folder `app` means that folder.
        above, found, _ = f"{top or folder}{os.sep}".rpartition(f"{os.sep}{name}{os.sep}")
        roots += (above or os.sep,) if found and len(steps) > 1 else ()
        yield from [(os.path.join(root, name),) for root in roots]
        for package in self._search_path.followed:
            first, *below = package.name.split(".")
            for place in package.places if first == name else ():
                yield (list(upwards(place))[len(below)],)
        if project and not is_standard:
            if (project, name) not in self.providers:
                self.providers[project, name] = self._workspaces.providers(project, name)
            yield from self.providers[project, name]

    def _descend(self, module: str, steps: list[str]) -> _Chain:
        chain = [module]
        for step in steps:
            chain.append(self.submodule(chain[-1], step) or "")
            if not chain[-1]:
                break
        return tuple(chain)

    def _is_followed(self, path: str) -> bool:
        stem = os.path.splitext(path)[0] if is_file(path) else path
        return any(is_inside(stem, place) for place in self._followed)

    def _top_package(self, folder: str) -> str:
        top = ""
        while folder != top and self._has(folder, INIT):
            top, folder = folder, os.path.dirname(folder)
        return top

    def _roots_of(self, folder: str) -> _Roots:
        if folder not in self._roots:
            top = self._top_package(folder)
            nearest = os.path.dirname(top) if top else folder
            project, between = self._project_above(top or folder)
            own = [project, os.path.join(project, "src")] if project else []
            roots = [*self._search_path.source_roots, nearest, *own, *between]
            found = _Roots(tuple(dict.fromkeys(roots)), top, project)
            self._roots[folder] = self._distinct_roots.setdefault(found, found)
        return self._roots[folder]

    def _project_above(self, start: str) -> tuple[str, list[str]]:
        """The project's folder, if there is one, and the folders above `start` up to there."""
        between: list[str] = []
        folder = start
        while not any(self._has(folder, marker) for marker in _PROJECT_MARKERS):
            parent = os.path.dirname(folder)
            if parent == folder or folder.endswith(SITE_FOLDERS):
                return "", between[:_UNMARKED_LEVELS]
            folder = parent
            between.append(folder)
        return folder, between

"""The projects of a monorepo, and which of them may provide a module that another imports."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from itertools import groupby, takewhile

from iterlint.source.discovery import NOT_THE_PROGRAM, Exclusions, walk
from iterlint.source.folders import is_repository, list_folder, upwards
from iterlint.source.manifest import MANIFESTS, read_manifest
from iterlint.source.modules import INIT, SITE_FOLDERS, module_name

#: Where a top-level module may be, without its suffix, in groups of equal standing.
Providers = tuple[tuple[str, ...], ...]


def workspace_root(folder: str) -> str | None:
    """The repository, or without one the outermost project. A home folder is neither."""
    home = os.path.expanduser("~")
    above = list(takewhile(lambda f: f != home and not f.endswith(SITE_FOLDERS), upwards(folder)))
    repository = next(filter(is_repository, above), None)
    return repository or next(filter(_is_project, reversed(above)), None)


def _is_project(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in MANIFESTS)


class Workspaces:
    """It remembers what it has read, so it serves for one run."""

    def __init__(self) -> None:
        self._manifest = cache(read_manifest)
        self._modules = cache(self._modules_of)
        self._index = cache(self._index_of)
        self._surroundings = cache(self._surroundings_of)

    def providers(self, project: str, name: str) -> Providers:
        """The places of a top-level module for code in `project`, the most likely first."""
        root, members = self._surroundings(project)
        others = [*self._index(root).get(name, ()), *members.keys() - self._index(root)[""]]
        required = self._manifest(project).requirements

        def rank(other: str) -> tuple[bool, bool, int, int]:
            shared = sum(other.startswith(os.path.join(f, "")) for f in upwards(project))
            is_required = self._manifest(other).name in required or members.get(other) == 0
            return other != project, not is_required, other not in members, -shared

        ranked = sorted((other for other in others if name in self._modules(other)), key=rank)
        return tuple(
            tuple(sorted({place for other in group for place in self._modules(other)[name]}))
            for _, group in groupby(ranked, key=rank)
        )

    def _surroundings_of(self, project: str) -> tuple[str, dict[str, int]]:
        """Its root, and the projects that it or a folder above it names, by how far up that is."""
        members: dict[str, int] = {}
        for height, folder in enumerate(upwards(project)):
            named = self._manifest(folder).members
            if not height or project in named:
                members = dict.fromkeys(named, height) | members
        return workspace_root(project) or project, members

    def _index_of(self, root: str) -> dict[str, set[str]]:
        """The projects that have each top-level name. All are under ""."""
        index = {"": set(_projects_in(root))}
        for project in index[""]:
            for name in self._modules(project):
                index.setdefault(name, set()).add(project)
        return index

    def _modules_of(self, project: str) -> dict[str, list[str]]:
        manifest = self._manifest(project)
        places = {name: [folder] for name, folder in manifest.renamed.items()}
        if os.path.isfile(os.path.join(project, INIT)):  # The project is its own package.
            places.setdefault(os.path.basename(project).replace("-", "_"), []).append(project)
        for root in manifest.roots:
            for name in filter(str.isidentifier, set(map(module_name, list_folder(root)))):
                places.setdefault(name, []).append(os.path.join(root, name))
        return places


def _projects_in(root: str) -> Iterator[str]:
    exclusions = Exclusions(root, NOT_THE_PROGRAM)
    packages = set()
    for folder, entries, _, subfolders in walk([root], lambda folder: exclusions, {}):
        if folder == root or any(name in entries for name in MANIFESTS):
            yield folder
        elif INIT in entries:
            packages.add(folder)
        # A package inside a package holds no projects, and most folders are below one.
        if "pyvenv.cfg" in entries or {folder, os.path.dirname(folder)} <= packages:
            subfolders.clear()

"""Keeping what is known of each file in step with the disk."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Iterable, Mapping

from iterlint.engine.records import Setup, Stamp, State, Version, stamp_of
from iterlint.errors import SourceError
from iterlint.source.folders import list_folder
from iterlint.source.layout import Layout
from iterlint.source.read import read_source
from iterlint.source.survey import Survey, survey
from iterlint.source.workspace import Providers, Workspaces

Probes = Mapping[str, tuple[Stamp, Mapping[str, bool]]]
Reader = Callable[[list[str]], Iterable[tuple[str, Version]]]


def read_version(path: str, setup: Setup, layout: Layout) -> Version:
    content = setup.contents.get(path)
    stamp = stamp_of(path) if content is None else None
    try:
        source = read_source(path, content)
    except SourceError as problem:
        return Version(None, zlib.crc32(problem.reason.encode()), Survey(is_readable=False))
    checksum = zlib.crc32(f"{source.text}{source.cell_starts}".encode(errors="replace"))
    return Version(stamp, checksum, survey(path, source.text, layout))


def imports_resolve_alike(probes: Probes, providers: Mapping[tuple[str, str], Providers]) -> bool:
    """Whether no module that was sought has since been added, deleted or renamed."""
    for folder, (stamp, entries) in probes.items():
        if stamp is None or stamp != stamp_of(folder):
            listing = list_folder(folder)
            if any((entry in listing) != was_there for entry, was_there in entries.items()):
                return False
    workspaces = Workspaces()
    return all(workspaces.providers(*sought) == found for sought, found in providers.items())


class Files:
    """Each file is held against the disk once in a run, when it is first needed."""

    def __init__(self, state: State, setup: Setup, read: Reader) -> None:
        self._state = state
        self._unsaved = setup.contents
        self._read = read
        self._verified: set[str] = set()

    def surveys(self, paths: Iterable[str]) -> dict[str, Survey]:
        wanted = list(paths)
        self.verify(wanted)
        return {path: self._state.versions[path].survey for path in wanted}

    def checksums(self, paths: Iterable[str]) -> dict[str, int]:
        return {path: self._state.versions[path].checksum for path in self.surveys(paths)}

    def verify(self, paths: Iterable[str]) -> None:
        """Reads the files that may have changed, and forgets what rested on those that have."""
        state = self._state
        fresh = set(paths) - self._verified
        self._verified |= fresh
        changed = set()
        for path, version in self._read(sorted(p for p in fresh if not self._is_current(p))):
            earlier = state.versions.get(path)
            if earlier and earlier.checksum != version.checksum:
                changed.add(path)
            state.versions[path] = version
        self._forget_all_that_read(changed)
        if not changed.isdisjoint(state.searched):
            state.settled.clear()

    def outdated(self) -> list[str]:
        """Those that have been read, and may have changed on disk since."""
        return [p for p in self._verified if p not in self._unsaved and not self._is_current(p)]

    def reread(self, paths: Collection[str]) -> dict[str, Survey | None]:
        """Gives those that have changed, each with its former survey if it had one."""
        versions = self._state.versions
        earlier = {path: versions.get(path) for path in paths}
        self._verified.difference_update(paths)
        self.verify(paths)
        self._forget_all_that_read({path for path, old in earlier.items() if not old})
        return {
            path: old and old.survey
            for path, old in earlier.items()
            if not old or old.checksum != versions[path].checksum
        }

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._state.checked.pop(path, None)
            if path in self._state.searched:
                self._state.settled.clear()

    def _forget_all_that_read(self, paths: set[str]) -> None:
        checked = self._state.checked if paths else {}
        self.forget([path for path, known in checked.items() if not paths.isdisjoint(known.files)])

    def _is_current(self, path: str) -> bool:
        known = self._state.versions.get(path)
        if known is None or known.stamp is None or path in self._unsaved:
            return False
        return known.stamp == stamp_of(path)

"""Keeping what is known of each file in step with the disk."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable

from iterlint.engine.records import Setup, State, Version, stamp_of
from iterlint.errors import SourceError
from iterlint.source.layout import Layout
from iterlint.source.read import read_source
from iterlint.source.survey import Survey, survey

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
        if changed:
            self.forget(
                [p for p, known in state.checked.items() if not changed.isdisjoint(known.files)]
            )
        if not changed.isdisjoint(state.searched):
            state.settled.clear()

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._state.checked.pop(path, None)
            if path in self._state.searched:
                self._state.settled.clear()

    def _is_current(self, path: str) -> bool:
        known = self._state.versions.get(path)
        if known is None or known.stamp is None or path in self._unsaved:
            return False
        return known.stamp == stamp_of(path)

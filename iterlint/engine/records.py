"""The plain data that passes between the coordinator, its workers and the cache."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from iterlint.contracts.model import Contract
from iterlint.finding import FileResult

#: A file that is younger than this may change again without a new timestamp.
_SETTLING_NANOSECONDS = 2_000_000_000

Stamp = tuple[int, int, int] | None
#: What to look for in a file: "call", "library" (a catalogued call), "item" (a type that items may
#: have) or "stream" (a type that is a stream), and a name.
Lead = tuple[str, str]


def stamp_of(path: str) -> Stamp:
    """What changes when a file or folder does. `None` if it is missing or cannot be trusted yet."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    if time.time_ns() - status.st_ctime_ns < _SETTLING_NANOSECONDS:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Setup(NamedTuple):
    catalogue_config: Mapping[str, Any]
    source_roots: tuple[str, ...]
    #: Text that stands in for files on disk.
    contents: Mapping[str, bytes | str]
    skip: bool


class Survey(NamedTuple):
    """What the fast path knows of a file."""

    stamp: Stamp
    checksum: int
    names: str = ""
    types: str = ""
    item_types: str = ""
    type_aliases: tuple[tuple[str, str], ...] = ()
    yields: bool = False
    #: The project's files that it imports.
    imported: tuple[str, ...] = ()
    #: The top-level packages that it imports or belongs to.
    packages: tuple[str, ...] = ()
    is_readable: bool = True

    @property
    def wiring(self) -> object:
        """What decides the leads of the files that import it."""
        return self.imported, self.packages, self.type_aliases


class Exports(NamedTuple):
    """What the analysis of a file has found that other files depend on."""

    #: By offset: the name that calls use, and the contract.
    producers: Mapping[int, tuple[str, Contract]]
    #: Pairs of a producer's name and another name that it goes by.
    aliases: frozenset[tuple[str, str]]


NO_EXPORTS = Exports({}, frozenset())


class Task(NamedTuple):
    path: str
    leads: frozenset[Lead]
    #: The catalogued libraries that its imports reach.
    libraries: frozenset[str]
    yields: bool


class State(NamedTuple):
    """All that a later run can reuse. Each table is keyed by path."""

    surveys: dict[str, Survey]
    libraries: dict[str, frozenset[str]]
    #: Present for each file whose analysis is up to date.
    exports: dict[str, Exports]
    results: dict[str, FileResult]
    #: The modules that names in a file were followed into.
    followed: dict[str, set[str]]
    #: By folder: its stamp, and whether each entry that was sought in it was there.
    probes: dict[str, tuple[Stamp, dict[str, bool]]]

    def is_current(self, path: str) -> bool:
        """Whether a file's stamp says that its survey still holds."""
        survey = self.surveys.get(path)
        return survey is not None and survey.stamp is not None and survey.stamp == stamp_of(path)

    def has_analysed(self, reached: Iterable[str], named: Iterable[str]) -> bool:
        return all(p in self.exports for p in reached) and all(p in self.results for p in named)

    def answers(self, named: Sequence[str]) -> bool:
        """Whether these files have results, and nothing that those rest on has changed."""
        reached: set[str] = set()
        wave = set(named)
        while wave and all(map(self.is_current, wave)):
            reached |= wave
            wave = set().union(*[self.surveys[path].imported for path in wave]) - reached
        return not wave and self.has_analysed(reached, named)

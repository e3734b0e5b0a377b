"""The plain data that passes between the coordinator, its workers and the cache."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from iterlint.finding import FileResult
from iterlint.source.hierarchy import OverrideQuery
from iterlint.source.layout import SearchPath
from iterlint.source.leads import EVERYTHING, Definition, Lead
from iterlint.source.survey import Survey
from iterlint.source.workspace import Providers

#: A file that is younger than this may change again without a new timestamp.
_SETTLING_NANOSECONDS = 2_000_000_000

Stamp = tuple[int, int, int] | None


def stamp_of(path: str) -> Stamp:
    """What changes when a file or folder does. `None` if it is missing or cannot be trusted yet."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    # On Windows, `ctime` is when the file was made.
    if time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) < _SETTLING_NANOSECONDS:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Setup(NamedTuple):
    catalogue_config: Mapping[str, Any]
    search_path: SearchPath
    #: Text that stands in for files on disk.
    contents: Mapping[str, bytes | str]
    skip: bool
    lists_streams: bool = False
    #: Whether findings get their fixes, and the help line that describes those.
    builds_fixes: bool = True


class Version(NamedTuple):
    """One state of a file's content."""

    stamp: Stamp
    checksum: int
    survey: Survey


class Task(NamedTuple):
    path: str
    #: The leads to follow now.
    leads: frozenset[Lead]
    #: All that the file mentions. Empty if it is checked whole, with no search for leads.
    mentioned: frozenset[Lead]
    #: Whether to look at its generators too.
    is_first: bool
    #: False if only its leads are wanted, because it is imported and not checked.
    is_reported: bool
    #: The project's functions that are known to give streams, of those that it mentions.
    producers: frozenset[Definition] = frozenset()

    @classmethod
    def whole(cls, path: str) -> Task:
        return cls(path, frozenset([EVERYTHING]), frozenset(), True, True)


class Checked(NamedTuple):
    """What is known of one file, after one task or after all."""

    is_reported: bool
    followed: frozenset[Lead]
    #: The result of each definition, by its offset.
    parts: Mapping[int, FileResult]
    #: Set if the file cannot be analysed. It stands in place of `parts`.
    failure: FileResult | None
    #: The leads to the streams that it makes or hands on.
    exports: frozenset[Lead]
    #: The files that were read for it.
    files: frozenset[str]
    #: The searches for overrides that were made for it, each with the files that it found.
    searches: frozenset[tuple[OverrideQuery, tuple[str, ...]]] = frozenset()
    #: False if it was checked whole, with no search for leads, and so no need of its own.
    has_exports: bool = True
    #: The functions that it calls and took for no producers. If one is, it must be checked again.
    passed_over: frozenset[Definition] = frozenset()

    def plus(self, later: Checked, task: Task) -> Checked:
        return Checked(
            self.is_reported,
            self.followed | later.followed,
            {**self.parts, **later.parts},
            self.failure or later.failure,
            self.exports | later.exports,
            self.files | later.files,
            self.searches | later.searches,
            passed_over=(self.passed_over - task.producers) | later.passed_over,
        )


class State(NamedTuple):
    """All that a later run can reuse."""

    versions: dict[str, Version]
    checked: dict[str, Checked]
    #: By folder: its stamp, and whether each entry that was sought in it was there.
    probes: dict[str, tuple[Stamp, dict[str, bool]]]
    #: The files that have followed every lead. That holds until any file of `searched` changes,
    #: or one of these projects gains a file.
    settled: set[str]
    searched: set[str]
    projects: set[str]
    #: For each project and top-level name that was sought beyond it: where that may be.
    providers: dict[tuple[str, str], Providers]
    #: By the folder of a config: the checksums of some files, and the names that those lack.
    misnamed: dict[str, tuple[dict[str, int], tuple[str, ...]]]

    @classmethod
    def empty(cls) -> State:
        return cls({}, {}, {}, set(), set(), set(), {}, {})

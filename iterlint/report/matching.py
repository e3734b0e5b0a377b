"""Which entry of a baseline accepts which finding, after the code has been worked on."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Protocol

from iterlint.finding import Finding
from iterlint.report.baseline import Baseline, Entry
from iterlint.report.identity import Identity, context_of, likeness
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.lines import Lines


class Project(Protocol):
    """The code that a baseline is about."""

    def lines(self, path: str) -> Lines | None:
        """`None` if the file cannot be read."""

    def findings_like(self, baseline: Baseline, entries: list[Entry]) -> dict[str, list[Finding]]:
        """By file, the findings of all files that may have one of these expressions."""


class Current(NamedTuple):
    """A finding, with the entry that it would be given today."""

    entry: Entry
    finding: Finding


@dataclass
class Match:
    """How the findings of one file stand to the baseline."""

    accepted: list[tuple[Entry, Current]] = field(default_factory=list)
    new: list[Current] = field(default_factory=list)
    #: The file's entries that accept nothing, here or elsewhere.
    stale: list[Entry] = field(default_factory=list)


class Matcher:
    """A file's match is the same whichever other files are checked. It serves for one run."""

    def __init__(self, baseline: Baseline, project: Project) -> None:
        self.baseline = baseline
        self._project = project
        self._by_file: dict[str, list[Entry]] = {}
        #: By rule and expression.
        self._alike: dict[tuple[str, str], list[Entry]] = {}
        for entry in baseline.entries:
            if entry.code != NOT_ANALYSED.code:
                self._by_file.setdefault(entry.file, []).append(entry)
                self._alike.setdefault(entry.key()[1:], []).append(entry)
        self._claims: dict[tuple[str, str], list[tuple[Entry, Current]]] = {}
        self._is_orphan = cache(self._has_lost_its_place)

    def has_entries(self, path: str) -> bool:
        return self.baseline.name_of(path) in self._by_file

    def deleted_files(self) -> list[str]:
        return list(filter(_is_gone, map(self.baseline.path_of, self._by_file)))

    def match(self, findings: dict[str, list[Finding]]) -> dict[str, Match]:
        """`findings` has all that each of some files has."""
        matches = {path: self._in_place(path, found) for path, found in findings.items()}
        loose = [e for m in matches.values() for e in (*m.stale, *[c.entry for c in m.new])]
        self._settle_claims({entry.key()[1:] for entry in loose} - self._claims.keys())
        for match in matches.values():
            for current in list(match.new):
                for entry, claimant in self._claims[current.entry.key()[1:]]:
                    if _is_same(claimant, current):
                        match.new.remove(current)
                        match.accepted.append((entry, current))
            for key in {entry.key()[1:] for entry in match.stale}:
                for entry, _ in self._claims[key]:
                    if entry in match.stale:
                        match.stale.remove(entry)
        return matches

    def _in_place(self, path: str, findings: Sequence[Finding]) -> Match:
        """Pairs the entries and findings that agree in file, function, rule and expression."""
        name, match = self.baseline.name_of(path), Match()
        groups: dict[tuple[str, str, str], tuple[list[Entry], list[Current]]] = {}
        for entry in self._by_file.get(name, ()):
            groups.setdefault(entry.key(), ([], []))[0].append(entry)
        lines = self._project.lines(path) if findings else None
        for finding in findings:
            is_placed = lines and finding.code != NOT_ANALYSED.code
            context = context_of(finding, lines) if lines and is_placed else ""
            entry = Entry(name, *Identity.of(finding), context)
            groups.setdefault(entry.key(), ([], []))[1].append(Current(entry, finding))
        for entries, found in groups.values():
            pairs, stale, new = _paired(entries, found, _by_context)
            match.accepted += pairs
            match.stale += stale
            match.new += [_as_repeat(current, pairs) for current in new]
        return match

    def _settle_claims(self, keys: set[tuple[str, str]]) -> None:
        """Gives each entry whose file or function is gone to the finding that is most like it."""
        orphans = {key: list(filter(self._is_orphan, self._alike.get(key, ()))) for key in keys}
        sought = [entries[0] for entries in orphans.values() if entries]
        rivals: dict[tuple[str, str], list[Current]] = {}
        found = self._project.findings_like(self.baseline, sought) if sought else {}
        for path in sorted(found):
            for current in self._in_place(path, found[path]).new:
                rivals.setdefault(current.entry.key()[1:], []).append(current)
        for key, entries in orphans.items():
            self._claims[key], _, _ = _paired(entries, rivals.get(key, []), _by_origin)

    def _has_lost_its_place(self, entry: Entry) -> bool:
        path = self.baseline.path_of(entry.file)
        if _is_gone(path):
            return True
        lines = self._project.lines(path) if entry.function else None
        return lines is not None and entry.function not in lines.definitions


def _paired(
    entries: list[Entry], found: list[Current], score: Callable[[Entry, Entry], tuple[int, ...]]
) -> tuple[list[tuple[Entry, Current]], list[Entry], list[Current]]:
    """The pairs, best first and otherwise in order, and what is left of both sides."""
    left, right = dict(enumerate(entries)), dict(enumerate(found))
    ranked = [(i, j) for j in right for i in left]
    ranked.sort(key=lambda at: score(entries[at[0]], found[at[1]].entry), reverse=True)
    pairs = []
    for i, j in ranked:
        if i in left and j in right:
            pairs.append((left.pop(i), right.pop(j)))
    return pairs, list(left.values()), list(right.values())


def _by_context(old: Entry, new: Entry) -> tuple[int, ...]:
    return (likeness(old.context, new.context),)


def _by_origin(old: Entry, new: Entry) -> tuple[int, ...]:
    """A function that has moved keeps its name, and one that was renamed keeps its file."""
    is_namesake = old.function.rpartition(".")[2] == new.function.rpartition(".")[2]
    has_same_basename = os.path.basename(old.file) == os.path.basename(new.file)
    return is_namesake, old.file == new.file, *_by_context(old, new), has_same_basename


def _is_same(one: Current, other: Current) -> bool:
    """The file may have been reached by another path."""
    return one.entry == other.entry and one.finding.location == other.finding.location


def _as_repeat(current: Current, pairs: Iterable[tuple[Entry, Current]]) -> Current:
    """Says so if an accepted finding could as well have been the new one."""
    for entry, accepted in pairs:
        if _by_context(entry, current.entry) == _by_context(entry, accepted.entry):
            note, row = current.finding.note, accepted.finding.location.row
            remark = f"the baseline accepts one like this on line {row}, and either may be new"
            note = f"{note}; {remark}" if note else remark
            return current._replace(finding=current.finding._replace(note=note))
    return current


def _is_gone(path: str) -> bool:
    """Not `os.path.exists`, which says the same of a file that merely cannot be reached."""
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError | ValueError)
    return False

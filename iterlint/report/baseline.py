"""The baseline: a file of old findings that do not fail a run."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from iterlint.errors import UsageError
from iterlint.finding import Finding
from iterlint.report.identity import Identity
from iterlint.report.paths import portable_path
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.folders import is_inside

VERSION = 1
_FIELDS = ("file", *Identity._fields)


class Baseline:
    """Each entry accepts one finding. Files are named from the folder that holds the baseline."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._folder = os.path.realpath(os.path.dirname(path))
        self._entries: dict[str, list[Identity]] = {}

    @classmethod
    def read(cls, path: str) -> Baseline:
        import json  # Most runs have no baseline.

        try:
            with open(path, "rb") as file:
                entries = _entries_of(json.load(file), path)
        except OSError as error:
            hint = "; create it with `--write-baseline`" * isinstance(error, FileNotFoundError)
            raise UsageError(f"{path}: cannot read the baseline: {error.strerror}{hint}") from None
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}: the baseline is damaged: {error}") from None
        baseline = cls(path)
        for name, *identity in entries:
            baseline._entries.setdefault(name, []).append(Identity(*identity))
        return baseline

    def __len__(self) -> int:
        return sum(map(len, self._entries.values()))

    def new_among(self, findings: Sequence[Finding]) -> list[Finding]:
        """Those of one file's findings that no entry accepts."""
        entries = self._entries.get(self._name(findings[0].filename), []) if findings else []
        accepted = Counter(entry.key() for entry in entries if entry.code != NOT_ANALYSED.code)
        seen: Counter[tuple[str, str, str]] = Counter()
        new = []
        for finding in findings:
            key = Identity.of(finding).key()
            seen[key] += 1
            if seen[key] > accepted[key]:
                new.append(_as_repeat(finding, accepted[key]) if accepted[key] else finding)
        return new

    def accept(self, findings: Iterable[Finding]) -> None:
        """Adds an entry for each finding that has none. They come sorted by file."""
        for path, group in groupby(findings, key=lambda finding: finding.filename):
            new = self.new_among([f for f in group if f.code != NOT_ANALYSED.code])
            self._entries.setdefault(self._name(path), []).extend(map(Identity.of, new))

    def forget(self, path: str, codes: Collection[str]) -> None:
        """Drops a file's entries for these rules."""
        if entries := self._entries.get(self._name(path)):
            entries[:] = [entry for entry in entries if entry.code not in codes]

    def forget_deleted(self, folders: Iterable[str]) -> None:
        """Drops the entries of files that are gone from these folders."""
        folders = [os.path.realpath(folder) for folder in folders]
        for name in list(self._entries):
            path = os.path.normpath(os.path.join(self._folder, name))
            if _is_gone(path) and any(is_inside(path, folder) for folder in folders):
                del self._entries[name]

    def write(self) -> None:
        """One sorted line for each entry, so that a diff shows findings and nothing else."""
        import json

        rows = sorted((name, *entry) for name in self._entries for entry in self._entries[name])
        lines = ",".join(f"\n    {json.dumps(dict(zip(_FIELDS, r, strict=True)))}" for r in rows)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
        target = os.path.realpath(self._path)
        draft = f"{target}.{os.getpid()}.tmp"
        try:
            with open(draft, "w", encoding="ascii", newline="\n") as file:
                file.write(text)
            os.replace(draft, target)
        except OSError as error:
            raise UsageError(f"{self._path}: cannot write the baseline: {error.strerror}") from None
        finally:
            with suppress(OSError):
                os.remove(draft)

    def _name(self, path: str) -> str:
        return portable_path(path, self._folder)


def _entries_of(document: Any, path: str) -> list[list[str]]:
    """Raises `ValueError` for anything but a baseline of our version."""
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise UsageError(f"{path}: the baseline has version {version}; upgrade iterlint to read it")
    if version != VERSION or not isinstance(document.get("findings"), list):
        raise ValueError("it needs a `version` and a list of `findings`")
    for number, entry in enumerate(document["findings"], 1):
        if not isinstance(entry, dict) or not all(type(entry.get(key)) is str for key in _FIELDS):
            raise ValueError(f"entry {number} needs the strings `{'`, `'.join(_FIELDS)}`")
    return [[entry[key] for key in _FIELDS] for entry in document["findings"]]


def _is_gone(path: str) -> bool:
    """Not `os.path.exists`, which says the same of a file that merely cannot be reached."""
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError | ValueError)
    return False


def _as_repeat(finding: Finding, accepted: int) -> Finding:
    remark = f"the baseline accepts {accepted} like this here, so the new one may be further up"
    return finding._replace(note=f"{finding.note}; {remark}" if finding.note else remark)

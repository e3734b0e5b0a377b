"""The baseline's file: a list of old findings that do not fail a run."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from iterlint.errors import UsageError
from iterlint.report.identity import Identity
from iterlint.report.paths import portable_path
from iterlint.source.write import replace_file

VERSION = 1
_REQUIRED = ("file", *Identity._fields)
_CONFLICT = rb"(?m)^<{7}"
#: Our side, the common ancestor's if git shows it, and theirs.
_SIDES = r"(?ms)^<{7}.*?\n(.*?)(?:^\|{7}.*?)?^={7}.*?\n(.*?)^>{7}.*?$"


class Entry(NamedTuple):
    """It accepts one finding."""

    #: From the folder that holds the baseline.
    file: str
    function: str
    code: str
    source: str
    #: It tells apart findings that agree in all of the above. Older entries have none.
    context: str = ""

    def key(self) -> tuple[str, str, str]:
        return Identity(self.function, self.code, self.source).key()


class Baseline:
    def __init__(self, path: str, entries: Iterable[Entry] = ()) -> None:
        self.path = path
        self.folder = os.path.realpath(os.path.dirname(path))
        self.entries = sorted(entries)

    @classmethod
    def read(cls, path: str, joins_conflict: bool = False) -> Baseline:
        """With `joins_conflict`, a file in a merge conflict has the entries of both sides."""
        import json  # Most runs have no baseline.

        try:
            with open(path, "rb") as file:
                data = file.read()
            if not re.search(_CONFLICT, data):
                return cls(path, _entries_of(json.loads(data), path))
            if joins_conflict:
                ours, theirs = (_side(data.decode("utf-8-sig"), side, path) for side in (1, 2))
                return cls(path, (ours | theirs).elements())
        except OSError as error:
            hint = "; create it with `--write-baseline`" * isinstance(error, FileNotFoundError)
            raise UsageError(f"{path}: cannot read the baseline: {error.strerror}{hint}") from None
        except (ValueError, RecursionError) as error:
            hint = "restore it from version control"
            raise UsageError(f"{path}: the baseline is damaged: {error}; {hint}") from None
        raise UsageError(
            f"{path}: the baseline has a merge conflict; resolve those in the code, and then run "
            "`iterlint --prune-baseline`, which keeps the entries of both sides that still match"
        )

    def write(self) -> None:
        """One sorted line for each entry, so that a diff shows findings and nothing else."""
        import json

        rows = [entry._asdict() for entry in self.entries]
        rows = [{key: value for key, value in r.items() if value or key in _REQUIRED} for r in rows]
        lines = ",".join(f"\n    {json.dumps(row)}" for row in rows)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
        try:
            replace_file(os.path.realpath(self.path), text.encode("ascii"))
        except OSError as error:
            raise UsageError(f"{self.path}: cannot write the baseline: {error.strerror}") from None

    def name_of(self, path: str) -> str:
        return portable_path(path, self.folder)

    def path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))


def _side(text: str, side: int, path: str) -> Counter[Entry]:
    import json

    text = re.sub(_SIDES, lambda conflict: conflict[side], text)
    # A merge can leave the comma after an entry out, or one after the last.
    text = re.sub(r'(?m)^(\s*\{"file".*\}),?\s*$', r"\1,", text)
    return Counter(_entries_of(json.loads(re.sub(r",(\s*\]\s*\}\s*)\Z", r"\1", text)), path))


def _entries_of(document: Any, path: str) -> list[Entry]:
    """Raises `ValueError` for anything but a baseline of our version."""
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise UsageError(f"{path}: the baseline has version {version}; upgrade iterlint to read it")
    if version != VERSION or not isinstance(document.get("findings"), list):
        raise ValueError("it needs a `version` and a list of `findings`")
    for number, row in enumerate(document["findings"], 1):
        if not isinstance(row, dict) or not all(type(row.get(key)) is str for key in _REQUIRED):
            raise ValueError(f"entry {number} needs the strings `{'`, `'.join(_REQUIRED)}`")
    return [
        Entry(*[str(row.get(key, "")) for key in Entry._fields]) for row in document["findings"]
    ]

"""The file patterns of the config."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterable


class Globs:
    """Patterns as ruff reads them: one with a slash is a path from `root`, any other a name."""

    def __init__(self, patterns: Iterable[str], root: str = "") -> None:
        escaped_root = "".join(f"[{char}]" if char in "*?[" else char for char in root)
        self.patterns = tuple(patterns)
        self._plain_names = set()
        names, paths = [], []
        for pattern in (written.replace(os.sep, "/") for written in self.patterns):
            for glob in _expand(pattern.rstrip("/")):
                if "/" in pattern:
                    path = os.path.normpath(os.path.join(escaped_root, glob))
                    paths.append(os.path.normcase(path))
                elif any(char in glob for char in "*?["):
                    names.append(glob)
                else:
                    self._plain_names.add(glob)
        self._names, self._paths = _any_of(names), _any_of(paths)

    def matches(self, path: str, name: str) -> bool:
        return bool(
            name in self._plain_names
            or (self._names and self._names.match(name))
            or (self._paths and self._paths.match(os.path.normcase(path)))
        )

    def matches_folder(self, path: str) -> bool:
        """Also true where all that it holds is matched, as by `tests/*`."""
        name = os.path.basename(path)
        return self.matches(path, name) or self.matches(os.path.join(path, ""), name)


def _expand(pattern: str) -> list[str]:
    """Spells out `{a,b}` and `**/`, which `fnmatch` lacks."""
    before, closing, after = pattern.replace("**/", "{,*/}").partition("}")
    head, opening, choices = before.rpartition("{")
    if not (opening and closing):
        return [pattern]
    return [glob for choice in choices.split(",") for glob in _expand(head + choice + after)]


def _any_of(globs: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(fnmatch.translate, globs))) if globs else None

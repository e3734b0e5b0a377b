"""Ignore files, as git reads them while it walks down a tree."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

IGNORE_FILES = (".gitignore", ".ignore")

_TOKEN = r"(?<![^/])\*\*(?:/|$)|\[[!^]?.[^]]*]|\\.|."
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class _Pattern(NamedTuple):
    ignores: bool
    #: Whether it is about the path from the ignore file's folder, or about a name at any depth.
    anchored: bool
    #: Matches a folder with a slash after it.
    regex: str


class IgnoreFile:
    """It judges one entry at a time, so the caller must not enter a folder that is ignored."""

    def __init__(self, path: str, folder: str) -> None:
        self._prefix_length = len(os.path.join(folder, ""))
        try:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                lines = file.read().split("\n")
        except OSError:  # As for git, a file that cannot be read ignores nothing.
            lines = []
        patterns = [_parse(line) for line in lines if line.strip() and not line.startswith("#")]
        # The last match decides. Neighbours that agree are tried as one expression, for speed.
        runs = (list(run) for _, run in groupby(reversed(patterns), key=lambda p: p.ignores))
        self._runs = [
            (run[0].ignores, _join(run, anchored=False), _join(run, anchored=True)) for run in runs
        ]

    def verdict(self, path: str, name: str) -> bool | None:
        """True to ignore, false to let in again, None for no word. A folder ends in a slash."""
        relative = path[self._prefix_length :].replace(os.sep, "/")
        for ignores, names, paths in self._runs:
            if names.fullmatch(name) or paths.fullmatch(relative):
                return ignores
        return None


def ignore_files_in(
    folder: str, names: Collection[str], outer: Sequence[IgnoreFile]
) -> list[IgnoreFile]:
    """The ignore files in force in a folder that holds `names`, the strongest first."""
    paths = [os.path.join(folder, name) for name in IGNORE_FILES if name in names]
    if ".git" in names:
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        personal = os.path.join(settings, "git", "ignore")
        paths = [personal, os.path.join(folder, ".git", "info", "exclude"), *paths]
        outer = []
    return [*(IgnoreFile(path, folder) for path in reversed(paths) if os.path.isfile(path)), *outer]


def is_ignored(entry: os.DirEntry[str], ignore_files: Iterable[IgnoreFile]) -> bool:
    slash = "/" * entry.is_dir(follow_symlinks=False)
    for file in ignore_files:
        if (verdict := file.verdict(entry.path + slash, entry.name + slash)) is not None:
            return verdict
    return False


def _parse(line: str) -> _Pattern:
    line = line if line.endswith("\\ ") else line.rstrip(" ")
    glob = re.sub(r"\*{3,}", "**", line).removeprefix("!").removesuffix("/")
    regex = "".join(map(_translate, re.findall(_TOKEN, glob.removeprefix("/"))))
    ending = "(?<!/)/" if line.endswith("/") else "(?<!/)/?"
    return _Pattern(not line.startswith("!"), "/" in glob, regex + ending)


def _translate(token: str) -> str:
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    if token.startswith("["):
        return "(?!/)" + fnmatch.translate(token.replace("[^", "[!"))[: -len(r"\Z")]
    return re.escape(token[-1])


def _join(patterns: Iterable[_Pattern], *, anchored: bool) -> re.Pattern[str]:
    return re.compile("|".join(p.regex for p in patterns if p.anchored == anchored), re.DOTALL)

"""Which ignore files apply while walking down a tree. pathspec matches their patterns."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from iterlint.source.folders import repository_root, steps_below
from iterlint.source.git import exclude_files

if TYPE_CHECKING:
    from pathspec import RegexPattern

_NAMES = (".gitignore", ".ignore")
# Escapes, and the classes that git reads in its own way.
_UNLIKE_FNMATCH = re.compile(r"\\.?|\[(?:\^|.*[\\:]).*")
_PLAIN_FOLDER = re.compile(r"!?/?((?:[\w.-]+/)+)\*")


class IgnoreFile:
    """It judges one entry at a time, so the caller must not enter a folder that is ignored."""

    def __init__(self, path: str, folder: str) -> None:
        self._prefix_length = len(os.path.join(folder, ""))
        try:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                lines = [line.rstrip("\n") for line in file if line.strip() and line[0] != "#"]
        except OSError:  # As for git, a file that cannot be read ignores nothing.
            lines = []
        # pathspec takes a microsecond for each line and entry, so it is asked only where names fit.
        self._lines = [(_name_glob(line), line) for line in reversed(lines)]
        # Every name fits `docs/*`, so such a line is known by its folder.
        folders = {line: found[1] for line in lines if (found := _PLAIN_FOLDER.match(line))}
        self._folders = tuple(folders.values())
        globs = {glob for glob, line in self._lines if line not in folders}
        self._names = {glob for glob in globs if not any(mark in glob for mark in "*?[")}
        self._wildcards = re.compile("|".join(map(fnmatch.translate, globs - self._names)) or "/")

    def verdict(self, entry: os.DirEntry[str]) -> bool | None:
        """True to ignore, false to let in again, None for no word. The last line decides."""
        name, is_folder = entry.name, entry.is_dir(follow_symlinks=False)
        relative = entry.path[self._prefix_length :].replace(os.sep, "/")
        is_named = name in self._names or self._wildcards.match(name)
        if not is_named and not relative.startswith(self._folders):
            return None
        for glob, line in self._lines:
            fits = glob == name if glob in self._names else fnmatch.fnmatchcase(name, glob)
            if not fits or (line.rstrip().endswith("/") and not is_folder):
                continue
            for pattern in _patterns(line):
                found = pattern.match_file(relative)
                # A captured slash is a match of a folder above, which the walk has let in.
                if found and not found.match.lastindex:
                    return pattern.include
        return None


class IgnoreFiles(NamedTuple):
    """Those in force in a folder, the strongest first."""

    files: Sequence[IgnoreFile] = ()
    in_repository: bool = False

    @classmethod
    def above(cls, folder: str) -> IgnoreFiles:
        """What a walk would hold on reaching `folder` from the root of its repository."""
        root, found = repository_root(folder) or folder, cls()
        for step in reversed(steps_below(root, folder)):
            parent = os.path.dirname(step)
            found = found.inside(parent, (*_NAMES, ".git") if parent == root else _NAMES)
        return found

    def inside(self, folder: str, names: Collection[str]) -> IgnoreFiles:
        """Those in force in a subfolder that holds `names`."""
        is_root = ".git" in names
        in_repository = is_root or self.in_repository
        paths = exclude_files(folder) if is_root else []
        obeyed = _NAMES if in_repository else (".ignore",)
        paths += [os.path.join(folder, name) for name in obeyed if name in names]
        own = [IgnoreFile(path, folder) for path in reversed(paths) if os.path.isfile(path)]
        return IgnoreFiles(own if is_root else [*own, *self.files], in_repository)

    def ignore(self, entry: os.DirEntry[str]) -> bool:
        for file in self.files:
            if (verdict := file.verdict(entry)) is not None:
                return verdict
        return False


def _name_glob(line: str) -> str:
    """What the name of an entry must fit for the line to be about it."""
    name = line.rstrip().rstrip("/").removeprefix("!").rpartition("/")[2]
    return _UNLIKE_FNMATCH.sub("*", name.replace("\\#", "#"))


@cache
def _patterns(line: str) -> Sequence[RegexPattern]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([re.sub(r"/\s*\Z", "", line)], backend="simple").patterns
    except (ValueError, re.error):  # git passes over a line that makes no sense.
        return ()

"""Which files to check: the folder walk, and the patterns that exclude files from it."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from iterlint.source.folders import is_inside, upwards
from iterlint.source.gitignore import IgnoreFiles
from iterlint.source.globs import Globs

DEFAULT_EXCLUDE = (
    *(".bzr", ".direnv", ".eggs", ".git", ".git-rewrite", ".hg", ".ipynb_checkpoints"),
    *(".iterlint_cache", ".mypy_cache", ".nox", ".pants.d", ".pyenv", ".pytest_cache", ".pytype"),
    *(".ruff_cache", ".svn", ".tox", ".venv", ".vscode", "__pycache__", "__pypackages__"),
    *("_build", "buck-out", "dist", "node_modules", "site-packages", "venv"),
)
DEFAULT_TEST_FILES = (
    *("tests", "test", "unittests", "*_tests"),
    *("test_*.py", "*_test.py", "tests.py", "conftest.py"),
)
_SUFFIXES = (".py", ".ipynb")
#: An `include` that is copied from ruff's config may name these.
_NOT_PYTHON = (".toml", ".md")


class Exclusions(NamedTuple):
    """What one config leaves out."""

    root: str
    globs: Globs = Globs(DEFAULT_EXCLUDE)
    extra: tuple[Globs, ...] = ()
    #: `None` stands for the usual suffixes.
    include: Globs | None = None
    extra_include: tuple[Globs, ...] = ()

    def includes(self, path: str, name: str) -> bool:
        """Whether a walk takes a file for Python."""
        if self.include is None and name.lower().endswith(_SUFFIXES):
            return True
        patterns = filter(None, (self.include, *self.extra_include))
        return any(g.matches(path, name) for g in patterns) and not name.endswith(_NOT_PYTHON)

    def matches(self, path: str, name: str) -> bool:
        if self.globs.matches(path, name):
            return True
        return bool(self.extra) and any(globs.matches(path, name) for globs in self.extra)


#: Gives the exclusions that apply to the entries of a folder.
ExclusionsFor = Callable[[str], Exclusions]


def is_excluded(path: str, exclusions_for: ExclusionsFor, named: Collection[str] = ()) -> bool:
    """Whether a walk would skip `path`, starting from a `named` path or else the project's root."""
    steps = []
    for step in upwards(path):
        if step in named:
            break
        steps.append(step)
    # From the top, as the walk goes: the config inside an excluded folder is never read.
    for step in reversed(steps):
        folder, name = os.path.split(step)
        exclusions = exclusions_for(folder)
        if (step == path or is_inside(folder, exclusions.root)) and exclusions.matches(step, name):
            return True
    return False


class Discovered(NamedTuple):
    files: list[str]
    #: Each folder that could not be listed, with the cause.
    unreadable: dict[str, str]
    #: How many more files were left out as tests.
    tests_left_out: int = 0


def discover(
    paths: Iterable[str], exclusions_for: ExclusionsFor, *, respect_gitignore: bool = True
) -> Discovered:
    """The files among the absolute `paths`, and the Python files in the folders among them."""
    files, unreadable, pending = set(), {}, []
    for path in paths:
        if os.path.isdir(path):
            pending.append((path, IgnoreFiles.above(path) if respect_gitignore else IgnoreFiles()))
        else:
            files.add(path)
    while pending:
        folder, ignore_files = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            unreadable[folder] = str(error.strerror)
            continue
        exclusions = exclusions_for(folder)
        if respect_gitignore:
            ignore_files = ignore_files.inside(folder, entries)
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)  # A link may lead back up.
            if not (is_folder or exclusions.includes(entry.path, name)):
                continue
            if exclusions.matches(entry.path, name) or ignore_files.ignore(entry):
                continue
            if is_folder:
                pending.append((entry.path, ignore_files))
            else:
                files.add(entry.path)
    return Discovered(sorted(files), unreadable)

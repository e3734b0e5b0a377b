"""Which files to check: the folder walk, and the patterns that exclude files from it."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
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
#: A test's stand-in for a class or a project says nothing about the program.
NOT_THE_PROGRAM = Globs((*DEFAULT_EXCLUDE, *DEFAULT_TEST_FILES))
DEFAULT_INCLUDE = ("*.py", "*.ipynb")
_SUFFIXES = tuple(pattern.removeprefix("*") for pattern in DEFAULT_INCLUDE)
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
    #: The paths that they were found from.
    named: Sequence[str] = ()


def discover(
    paths: Iterable[str], exclusions_for: ExclusionsFor, *, respect_gitignore: bool = True
) -> Discovered:
    """The files among the absolute `paths`, and the Python files in the folders among them."""
    named = list(paths)
    folders = list(filter(os.path.isdir, named))
    files = set(named).difference(folders)
    unreadable: dict[str, str] = {}
    for listing in walk(folders, exclusions_for, unreadable, respect_gitignore):
        files.update(listing.python_files)
    return Discovered(sorted(files), unreadable)


class Listing(NamedTuple):
    """One folder of a walk."""

    folder: str
    names: Collection[str]
    python_files: list[str]
    #: Those that will be entered, unless the caller removes them.
    subfolders: list[str]


def walk(
    folders: Iterable[str],
    exclusions_for: ExclusionsFor,
    unreadable: dict[str, str],
    respect_gitignore: bool = True,
) -> Iterator[Listing]:
    """A folder that cannot be listed is added to `unreadable`, with the cause."""
    pending = [(f, IgnoreFiles.above(f) if respect_gitignore else IgnoreFiles()) for f in folders]
    while pending:
        folder, ignore_files = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            unreadable[folder] = str(error.strerror)
            continue
        exclusions, listing = exclusions_for(folder), Listing(folder, entries, [], [])
        if respect_gitignore:
            ignore_files = ignore_files.inside(folder, entries)
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)  # A link may lead back up.
            if not (is_folder or exclusions.includes(entry.path, name)):
                continue
            if not (exclusions.matches(entry.path, name) or ignore_files.ignore(entry)):
                (listing.subfolders if is_folder else listing.python_files).append(entry.path)
        yield listing
        pending += [(subfolder, ignore_files) for subfolder in listing.subfolders]

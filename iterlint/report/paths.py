"""How a report names a file, and a place in it."""

from __future__ import annotations

import os
from contextlib import suppress

from iterlint.finding import Location
from iterlint.source.folders import is_inside, repository_root


def display_path(path: str) -> str:
    """Relative for a file in the working folder, otherwise absolute."""
    return os.path.relpath(path) if is_inside(path, os.getcwd()) else path


def place(path: str, cell: int | None, location: Location) -> str:
    """`app.py:3:5`, or `notes.ipynb:cell 2:3:5`."""
    in_cell = "" if cell is None else f":cell {cell}"
    return f"{display_path(path)}{in_cell}:{location.row}:{location.column}"


def portable_path(path: str, root: str) -> str:
    """The way from `root`, with forward slashes, however either of them was reached."""
    path = os.path.realpath(path)
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        path = os.path.relpath(path, os.path.realpath(root))
    return path.replace(os.sep, "/")


def repository_path(path: str) -> str:
    """The name by which a code host knows a file, even if the job ran in a subfolder."""
    return portable_path(path, repository_root(os.getcwd()) or os.getcwd())

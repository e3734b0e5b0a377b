"""Folders, and how absolute paths stand to each other."""

from __future__ import annotations

import os
from collections.abc import Iterator


def upwards(path: str) -> Iterator[str]:
    """An absolute path, and then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def is_inside(path: str, folder: str) -> bool:
    # On Windows an editor says `c:` where the shell says `C:`.
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def steps_below(root: str, path: str) -> list[str]:
    """`path` and the folders above it, as far as they are below `root`."""
    return [step for step in upwards(path) if is_inside(step, root)][:-1]


def list_folder(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def repository_root(folder: str) -> str | None:
    return next(filter(is_repository, upwards(folder)), None)

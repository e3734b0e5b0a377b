"""How modules lie on disk."""

from __future__ import annotations

import os

INIT = "__init__.py"
#: In order of preference. A stub stands for a module that is compiled.
SUFFIXES = (".py", ".pyi")
SITE_FOLDERS = ("site-packages", "dist-packages")
#: What the name of a package ends in if it holds the stubs of another.
STUBS = "-stubs"
_PACKAGE_FILES = tuple(f"{os.sep}__init__{suffix}" for suffix in SUFFIXES)


def is_file(module: str) -> bool:
    """False for a namespace package, which is only a folder."""
    return module.endswith(SUFFIXES)


def is_package_file(module: str) -> bool:
    return module.endswith(_PACKAGE_FILES)


def module_name(entry: str) -> str:
    """The name by which an entry of a folder would be imported."""
    return entry.rpartition(".")[0] if is_file(entry) else entry

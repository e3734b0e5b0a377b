"""What a project's `pyproject.toml` and `setup.cfg` say about where its code is."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from iterlint.errors import UsageError

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")

#: Below `[tool]`, the keys that name a folder which imports start from. "*" is any key or item.
_ROOT_KEYS = (
    ("setuptools", "packages", "find", "where", "*"),
    ("poetry", "packages", "*", "from"),
    ("pdm", "build", "package-dir"),
    ("uv", "build-backend", "module-root"),
    ("maturin", "python-source"),
    ("hatch", "build", "sources", "*"),
    ("hatch", "build", "targets", "wheel", "sources", "*"),
)
#: Those that name a package, which is imported by its last name.
_PACKAGE_KEYS = (
    ("hatch", "build", "packages", "*"),
    ("hatch", "build", "targets", "wheel", "packages", "*"),
)
#: Those that name other projects, by a path or a glob.
_MEMBER_KEYS = (
    ("uv", "workspace", "members", "*"),
    ("uv", "sources", "*", "path"),
    ("pdm", "workspace", "members", "*"),
    ("poetry", "dependencies", "*", "path"),
    ("poetry", "group", "*", "dependencies", "*", "path"),
    ("hatch", "envs", "*", "workspace", "members", "*"),
    ("hatch", "envs", "*", "workspace", "members", "*", "path"),
)
_REQUIREMENT_KEYS = (
    ("project", "dependencies", "*"),
    ("project", "optional-dependencies", "*", "*"),
    ("dependency-groups", "*", "*"),
    ("tool", "pdm", "dev-dependencies", "*", "*"),
    ("tool", "hatch", "envs", "*", "dependencies", "*"),
)
#: How PDM and Hatch write a requirement's path.
_LOCAL_REQUIREMENT = r"(?:\$\{PROJECT_ROOT\}|\{root:uri\})/([^#;\s]*)"


class Manifest(NamedTuple):
    """Names are normalised, and paths are absolute."""

    name: str
    requirements: frozenset[str]
    #: The folders that its packages may be in.
    roots: tuple[str, ...]
    #: Packages whose folder has another name.
    renamed: Mapping[str, str]
    #: The members of its workspace, and the projects that it requires by their paths.
    members: tuple[str, ...]


def read_toml(path: str) -> dict[str, Any]:
    import tomli  # A run that has no config, and is answered from the cache, reads no TOML.

    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomli.loads(file.read())
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: is not valid TOML: {error}") from None


def tool_table(document: Mapping[str, Any]) -> object:
    """Its `[tool.iterlint]`, if it has one."""
    return next(_at(document, ("tool", "iterlint")), None)


def read_manifest(folder: str) -> Manifest:
    """A manifest that cannot be read, such as a template's, says nothing."""
    path, document = os.path.join(folder, MANIFESTS[0]), {}
    with suppress(UsageError):
        document = read_toml(path) if os.path.isfile(path) else {}
    tools = document.get("tool")
    requirements = _strings(document, *_REQUIREMENT_KEYS)
    members = _strings(tools, *_MEMBER_KEYS) + re.findall(
        _LOCAL_REQUIREMENT, " ".join(requirements)
    )
    package_dirs = _setup_cfg_package_dirs(folder) | _table(tools, "setuptools", "package-dir")
    roots = ["", "src", *_strings(tools, *_ROOT_KEYS), *_strings(package_dirs, ("",))]
    roots += [os.path.dirname(package.rstrip("/")) for package in _strings(tools, *_PACKAGE_KEYS)]
    names = _strings(document, ("project", "name"), ("tool", "poetry", "name"))
    return Manifest(
        _normalised(names[0]) if names else "",
        frozenset(map(_normalised, [*requirements, *_table(tools, "poetry", "dependencies")])),
        tuple(dict.fromkeys(_below(folder, root) for root in roots)),
        {n: _below(folder, at) for n, at in package_dirs.items() if n and isinstance(at, str)},
        tuple(found for pattern in members for found in matching_folders(pattern, folder)),
    )


def matching_folders(pattern: str, root: str) -> list[str]:
    found = glob.glob(pattern, root_dir=root, recursive=True)
    return sorted(filter(os.path.isdir, {_below(root, path) for path in found}))


def _below(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))


def _normalised(requirement: str) -> str:
    """The name that a requirement begins with."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _strings(value: object, *paths: tuple[str, ...]) -> list[str]:
    return [found for path in paths for found in _at(value, path) if isinstance(found, str)]


def _table(value: object, *path: str) -> dict[str, object]:
    return next((found for found in _at(value, path) if isinstance(found, dict)), {})


def _at(value: object, path: tuple[str, ...]) -> Iterator[object]:
    if not path:
        yield value
    elif isinstance(value, dict) and path[0] != "*":
        yield from _at(value.get(path[0]), path[1:])
    elif isinstance(value, dict | list) and path[0] == "*":
        for part in value.values() if isinstance(value, dict) else value:
            yield from _at(part, path[1:])


def _setup_cfg_package_dirs(folder: str) -> dict[str, object]:
    path = os.path.join(folder, "setup.cfg")
    if not os.path.isfile(path):
        return {}
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    with suppress(configparser.Error, ValueError):
        parser.read(path, encoding="utf-8-sig")
    lines = parser.get("options", "package_dir", fallback="").splitlines()
    pairs = [line.partition("=") for line in lines if "=" in line]
    return {name.strip(): where.strip() for name, _, where in pairs}

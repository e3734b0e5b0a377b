"""Finding an installed package in a Python environment, without running anything in it."""

from __future__ import annotations

import os
import site
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from iterlint.source.folders import list_folder, upwards
from iterlint.source.manifest import matching_folders, read_manifest
from iterlint.source.modules import SITE_FOLDERS, STUBS, SUFFIXES

_SITE_PATTERNS = ("lib*/*/*-packages", "local/lib/*/*-packages", "Lib/site-packages")


class Installed(NamedTuple):
    """A package or module that is followed."""

    name: str
    #: Its folder, or its file without the suffix, and then those of its separate stubs.
    places: tuple[str, ...]


def site_folders(python: str) -> list[str]:
    """For an environment's folder, its interpreter or its `site-packages`. Empty if it is none."""
    if os.path.basename(python) in SITE_FOLDERS and os.path.isdir(python):
        return [python]
    # The interpreter of a virtualenv is a link out of it, so links are not followed.
    prefixes = list(upwards(python))[1:3] if os.path.isfile(python) else [python]
    for prefix in prefixes:
        if found := [f for pattern in _SITE_PATTERNS for f in matching_folders(pattern, prefix)]:
            return list(dict.fromkeys(map(os.path.realpath, [*found, *_inherited(prefix)])))
    return []


def default_environments(project: str) -> Iterator[list[str]]:
    """The site folders of each environment that may hold a project's packages, in order."""
    if active := os.environ.get("VIRTUAL_ENV"):
        yield site_folders(os.path.abspath(active))
    local = (site_folders(os.path.join(folder, ".venv")) for folder in upwards(project))
    yield next(filter(None, local), [])
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    yield list(filter(os.path.isdir, [*user, *site.getsitepackages()]))


def find_installed(name: str, sites: Sequence[str]) -> Installed | None:
    top, *rest = name.split(".")
    roots = [*sites, *[root for folder in sites for root in _added_paths(folder)]]
    sources = [os.path.join(root, top, *rest) for root in roots]
    stubs = [os.path.join(root, top + STUBS, *rest) for root in roots]
    places = list(filter(_is_module, sources)) or [
        place for folder in sites for place in _editable_places(folder, top, rest)
    ]
    places += filter(_is_module, stubs)
    return Installed(name, tuple(dict.fromkeys(places))) if places else None


def _is_module(place: str) -> bool:
    """An uninstalled package may leave its folder behind, with nothing but compiled files."""
    has_code = bool(list_folder(place) - {"__pycache__"})
    return has_code or any(os.path.isfile(place + suffix) for suffix in SUFFIXES)


def _lines(path: str) -> list[str]:
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return file.read().splitlines()
    return []


def _inherited(prefix: str) -> list[str]:
    """The site folders of the Python that a virtualenv was made from, if it uses them."""
    pairs = [line.partition("=") for line in _lines(os.path.join(prefix, "pyvenv.cfg"))]
    settings = {key.strip(): value.strip() for key, _, value in pairs}
    home = settings.get("home", "")
    if settings.get("include-system-site-packages") != "true" or home.startswith(prefix):
        return []
    return site_folders(home) or site_folders(os.path.dirname(home))


def _added_paths(site_folder: str) -> Iterator[str]:
    """The folders that `.pth` files add. Their lines of code are passed over."""
    for name in sorted(list_folder(site_folder)):
        for line in _lines(os.path.join(site_folder, name)) if name.endswith(".pth") else ():
            if line.strip() and not line.startswith(("#", "import ", "import\t")):
                yield os.path.normpath(os.path.join(site_folder, line.rstrip()))


def _editable_places(site_folder: str, top: str, rest: list[str]) -> Iterator[str]:
    """An editable install that uses an import hook still records where its project is."""
    import json
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    for name in sorted(list_folder(site_folder)):
        record = "".join(_lines(os.path.join(site_folder, name, "direct_url.json")))
        with suppress(ValueError, LookupError, TypeError):
            origin = json.loads(record)
            if origin["dir_info"]["editable"]:
                manifest = read_manifest(url2pathname(urlsplit(origin["url"]).path))
                packages = [os.path.join(root, top) for root in manifest.roots]
                packages = [manifest.renamed[top]] if top in manifest.renamed else packages
                yield from filter(_is_module, [os.path.join(p, *rest) for p in packages])

"""The library calls, as docs/library.md describes them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable

from iterlint.config import ConfigFinder
from iterlint.engine.pool import without_collector
from iterlint.errors import InternalError, UsageError
from iterlint.finding import Finding
from iterlint.linter import Linter
from iterlint.source.discovery import Discovered

__all__ = ["Finding", "InternalError", "UsageError", "check_paths", "check_source"]

StrPath = str | os.PathLike[str]


@without_collector()
def check_paths(
    paths: StrPath | Iterable[StrPath] = ".",
    *,
    select: Iterable[str] | None = None,
    extend_select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: StrPath | None = None,
    isolated: bool = False,
    check_tests: bool | None = None,
    cache_dir: StrPath | None = None,
    jobs: int = 1,
) -> list[Finding]:
    """The findings that `iterlint PATH...` would print, in the same order.

    Raises `UsageError` for a missing path, an unknown rule, or a bad config or baseline.
    """
    configs = _configs(select, extend_select, ignore, config, isolated, check_tests)
    cache = None if cache_dir is None else os.path.abspath(cache_dir)
    linter = Linter(configs, cache_dir=cache, jobs=jobs, warn=_warn)
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    found = linter.find_files([os.fspath(path) for path in named], {})
    return linter.check(found, {}).findings


@without_collector()
def check_source(
    source: str | bytes,
    filename: StrPath = "source.py",
    *,
    select: Iterable[str] | None = None,
    extend_select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: StrPath | None = None,
    isolated: bool = False,
) -> list[Finding]:
    """The findings in `source`, as if it were saved as `filename`, which need not exist.

    The name decides which config applies and where imports are looked for.
    """
    path = os.path.abspath(filename)
    linter = Linter(_configs(select, extend_select, ignore, config, isolated), warn=_warn)
    return linter.check(Discovered([path], {}), {path: source}).findings


def _warn(problem: str) -> None:
    warnings.warn(f"iterlint: {problem}", stacklevel=1)


def _configs(
    select: Iterable[str] | None,
    extend_select: Iterable[str],
    ignore: Iterable[str],
    config: StrPath | None,
    isolated: bool,
    check_tests: bool | None = None,
) -> ConfigFinder:
    selection = {"select": select, "extend-select": extend_select, "ignore": ignore}
    flags: dict[str, object] = {
        key: [codes] if isinstance(codes, str) else list(codes)
        for key, codes in selection.items()
        if codes is not None
    }
    if check_tests is not None:
        flags["check-tests"] = check_tests
    path = None if config is None else os.fspath(config)
    return ConfigFinder(flags, path=path, isolated=isolated)

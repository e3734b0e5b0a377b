"""Which files are left out because they are tests, or are excluded."""

from __future__ import annotations

import os
from collections.abc import Collection
from functools import cache

from iterlint.config import Config, ConfigFinder
from iterlint.source.discovery import is_excluded
from iterlint.source.folders import is_inside, is_repository, repository_root, upwards


class TestFilter:
    """`named` holds the absolute paths that the user gave."""

    def __init__(self, configs: ConfigFinder, named: Collection[str]) -> None:
        self._configs = configs
        self._named = set(named)
        self._working_folder = os.getcwd()
        # Every file asks about all the folders above it.
        self._test_folders = cache(self._find_test_folders)

    def leaves_out(self, path: str) -> bool:
        """Naming a test file, or a folder of them, asks for it to be checked."""
        folder, name = os.path.split(path)
        config = self._configs.for_folder(folder)
        if config.check_tests:
            return False
        folders = self._test_folders(folder)
        if not folders and not config.test_files.matches(path, name):
            return False
        return self._configs.for_run.force_exclude or self._named.isdisjoint([path, *folders])

    def _find_test_folders(self, folder: str) -> list[str]:
        """`folder` and those above it, up to the outermost that `test-files` matches."""
        config, parent = self._configs.for_folder(folder), os.path.dirname(folder)
        if folder in (config.folder, parent):
            return []
        outer = self._test_folders(parent)
        is_test = outer or config.test_files.matches_folder(folder)
        return [folder, *outer] if is_test and self._is_below_root(folder, config) else []

    def _is_below_root(self, folder: str, config: Config) -> bool:
        """Whether the project begins above a folder that holds no config."""
        if is_repository(folder):
            return False
        if config.folder or repository_root(folder):
            return True
        if is_inside(folder, self._working_folder):
            return not is_inside(self._working_folder, folder)
        return not self._named.isdisjoint(upwards(folder))


class Omissions:
    """For a front end that is handed files one by one: those that the command would not check."""

    def __init__(self, configs: ConfigFinder, named: Collection[str]) -> None:
        self._configs = configs
        self._named = named
        self._tests = TestFilter(configs, named)

    def leaves_out(self, path: str) -> bool:
        configs = self._configs
        named = () if configs.for_run.force_exclude else self._named
        if is_excluded(path, configs.exclusions_for, named) or self._tests.leaves_out(path):
            return True
        exclusions = configs.for_file(path).exclusions
        if exclusions.include is None or path in self._named:  # Then the front end's choice stands.
            return False
        return not exclusions.includes(path, os.path.basename(path))

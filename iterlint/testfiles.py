"""Which files are left out because they are tests."""

from __future__ import annotations

import os
from collections.abc import Collection
from functools import cache

from iterlint.config import ConfigFinder
from iterlint.source.folders import is_inside, is_repository, steps_below, upwards


class TestFilter:
    """`named` holds the absolute paths that the user gave."""

    def __init__(self, configs: ConfigFinder, named: Collection[str]) -> None:
        self._configs = configs
        self._named = set(named)
        self._working_folder = os.getcwd()
        # Every file asks about all the folders above it.
        self._project_root = cache(self._find_project_root)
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
        globs = self._configs.for_folder(folder).test_files
        root = self._project_root(folder) or self._assumed_root(folder)
        steps = steps_below(root, folder)
        while steps and not globs.matches_folder(steps[-1]):
            steps.pop()
        return steps

    def _find_project_root(self, folder: str) -> str | None:
        if folder == self._configs.for_folder(folder).folder or is_repository(folder):
            return folder
        parent = os.path.dirname(folder)
        return None if parent == folder else self._project_root(parent)

    def _assumed_root(self, folder: str) -> str:
        if is_inside(folder, self._working_folder):
            return self._working_folder
        named = [step for step in upwards(folder) if step in self._named]
        return os.path.dirname(named[-1]) if named else folder

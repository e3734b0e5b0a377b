"""The flake8 plugin."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from flake8.exceptions import ExecutionError

from iterlint.config import DEFAULT_CODES, ConfigFinder
from iterlint.console import warn
from iterlint.errors import InternalError, UsageError
from iterlint.finding import Finding
from iterlint.linter import Linter, usable_cores
from iterlint.omissions import Omissions
from iterlint.report.terminal import printable
from iterlint.rules import RULES
from iterlint.source.discovery import Discovered


class Plugin:
    """flake8 makes one for each file. Asking for `tree` is what makes it do so."""

    #: One for each process, so that a module is read once however many files import it.
    _linter: ClassVar[Linter]
    _omissions: ClassVar[Omissions]

    def __init__(self, tree: object, filename: str, lines: list[str]) -> None:
        self._path = os.path.abspath(filename)
        self._lines = lines

    @classmethod
    def parse_options(cls, options: Namespace) -> None:
        selected = [*(options.select or ()), *(options.extend_select or ())]
        flags = {"extend-select": [code for code in selected if code in RULES]}
        # Comments are applied here too, or a suppressed finding could use up a baseline entry.
        jobs = usable_cores() if options.jobs.is_auto else options.jobs.n_jobs
        cls._linter = Linter(
            ConfigFinder(flags),
            jobs=jobs,
            ignore_noqa=options.disable_noqa,
            builds_fixes=False,
            warn=warn,
        )
        named = {
            os.path.abspath(options.stdin_display_name if name == "-" else name)
            for name in options.filenames or ["."]
        }
        cls._omissions = Omissions(cls._linter.configs, named)
        if len(named) > 1 or any(map(os.path.isdir, named)):
            cls._check_ahead(named)

    @classmethod
    def _check_ahead(cls, named: set[str]) -> None:
        """Before flake8 forks, so that its workers share one search and need not each repeat it."""
        import multiprocessing

        method = multiprocessing.get_start_method(allow_none=True)
        if (method or multiprocessing.get_all_start_methods()[0]) == "fork":
            with suppress(UsageError, InternalError):  # Each is met again, with its file.
                found = cls._linter.find_files(filter(os.path.exists, named), {})
                files = [path for path in found.files if path.endswith(".py")]
                cls._linter.analyse(Discovered(files, {}), {})

    def run(self) -> Iterator[tuple[int, int, str, type[Plugin]]]:
        try:
            findings = self._findings()
        except (UsageError, InternalError) as error:
            # The one exception that flake8 prints without a traceback, also from a worker.
            raise ExecutionError(f"iterlint: {printable(str(error))}") from None
        for finding in findings:
            row, column = finding.location
            yield row, column - 1, f"{finding.code} {printable(finding.message)}", Plugin

    def _findings(self) -> list[Finding]:
        path, configs = self._path, self._linter.configs
        if self._omissions.leaves_out(path):
            return []
        findings = self._linter.check_one(path, {path: "".join(self._lines)})
        # `--select ITL` is how flake8 users turn a plugin on, so no prefix reaches an opt-in rule.
        wanted = DEFAULT_CODES | configs.for_file(path).selectors
        return [finding for finding in findings if finding.code in wanted]

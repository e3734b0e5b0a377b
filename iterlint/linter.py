"""From paths to the findings that a user should see. Every front end goes through here."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from iterlint.config import Config, ConfigFinder
from iterlint.engine import Engine
from iterlint.errors import SourceError, UsageError
from iterlint.finding import FileResult, Finding, Location
from iterlint.report.baseline import Baseline
from iterlint.report.cells import finding_in_cell, lines_as_written
from iterlint.report.noqa import Suppressions
from iterlint.rules.housekeeping import NOT_ANALYSED, UNUSED_NOQA
from iterlint.source.discovery import Discovered, discover, is_excluded
from iterlint.source.read import Source, read_source
from iterlint.testfiles import TestFilter

#: Text that stands in for files, by absolute path.
Contents = Mapping[str, bytes | str]

#: Windows can wait for no more processes at once.
_MOST_JOBS = 61


class Outcome(NamedTuple):
    """What a check found."""

    #: The files that could be analysed in full: those with no ITL999, even one that is ignored.
    analysed: list[str]
    findings: list[Finding]
    #: The line of source on which a finding starts.
    lines: dict[Finding, str]
    #: How many more findings a baseline accepted.
    baselined: int


class Linter:
    """It remembers the files that it has read, so it serves for one run."""

    def __init__(
        self,
        configs: ConfigFinder,
        *,
        cache_dir: str | None = None,
        jobs: int = 1,
        ignore_noqa: bool = False,
        lists_streams: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.configs = configs
        self._cache_dir = cache_dir
        self._jobs = min(jobs, _MOST_JOBS)
        self._ignore_noqa = ignore_noqa
        self._lists_streams = lists_streams
        self._progress = progress
        self._engines: dict[str, Engine] = {}
        self._baselines: dict[str, Baseline] = {}

    def find_files(self, paths: Iterable[str], contents: Contents) -> Discovered:
        """The files that `paths` and `contents` stand for."""
        named = [_existing(path) for path in paths] + list(contents)
        run, exclusions_for = self.configs.for_run, self.configs.exclusions_for
        if run.force_exclude:
            named = [path for path in named if not is_excluded(path, exclusions_for)]
        found = discover(named, exclusions_for, respect_gitignore=run.respect_gitignore)
        tests = TestFilter(self.configs, named)
        files = [path for path in found.files if not tests.leaves_out(path)]
        unreadable = {f: why for f, why in found.unreadable.items() if not tests.leaves_out(f)}
        return Discovered(files, unreadable, len(found.files) - len(files))

    def analyse(self, found: Discovered, contents: Contents) -> dict[str, FileResult]:
        """What the engine finds, before selection and suppression."""
        groups: dict[Engine, list[str]] = {}
        config = None
        for path in found.files:
            if (nearest := self.configs.for_file(path)) is not config:
                config = nearest
                group = groups.setdefault(self._engine(config), [])
                if config.baseline:  # A bad one is an error even if nothing will be found.
                    self._baseline(config.baseline)
            group.append(path)
        results = {folder: _unlisted(folder, why) for folder, why in found.unreadable.items()}
        for engine, paths in groups.items():
            results |= engine.check(paths, contents=contents, progress=self._progress)
        return results

    def check(self, found: Discovered, contents: Contents) -> Outcome:
        """What is left after selection, `# noqa` and the baseline."""
        results = self.analyse(found, contents)
        findings, lines, baselined = [], {}, 0
        for path, result in sorted(results.items()):
            config = self.configs.for_file(path)
            if not result.findings and UNUSED_NOQA.code not in config.codes:
                continue
            source = source_or_nothing(path, contents)
            kept = self._unsuppressed(path, source.text, result.findings, config.codes_for(path))
            new = self._baseline(config.baseline).new_among(kept) if config.baseline else kept
            baselined += len(kept) - len(new)
            rows = lines_as_written(source) if new else {}
            for finding in new:
                findings.append(finding_in_cell(finding, source))
                lines[findings[-1]] = rows.get(finding.location.row, "")
        analysed = [path for path, result in results.items() if not unanalysed(result.findings)]
        return Outcome(analysed, findings, lines, baselined)

    def _baseline(self, path: str) -> Baseline:
        if path not in self._baselines:
            self._baselines[path] = Baseline.read(path)
        return self._baselines[path]

    def _engine(self, config: Config) -> Engine:
        """Configs that agree on all that the engine sees share one, and so share its work."""
        key = repr((config.catalogue, config.source_roots))
        if key not in self._engines:
            self._engines[key] = Engine(
                config.catalogue,
                config.source_roots,
                cache_dir=self._cache_dir,
                jobs=self._jobs,
                lists_streams=self._lists_streams,
            )
        return self._engines[key]

    def _unsuppressed(
        self, path: str, text: str, findings: Collection[Finding], codes: Collection[str]
    ) -> list[Finding]:
        kept = [finding for finding in findings if finding.code in codes]
        if not self._ignore_noqa:
            suppressions = Suppressions(text)
            if UNUSED_NOQA.code in codes and not unanalysed(findings):
                kept += suppressions.unused(path, findings, codes)
            kept = [finding for finding in kept if not suppressions.covers(finding)]
        return sorted(kept, key=lambda finding: (finding.location, finding.code))


def unanalysed(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.code == NOT_ANALYSED.code]


def source_or_nothing(path: str, contents: Contents) -> Source:
    """For a second reading: the engine has already reported a file that cannot be read."""
    try:
        return read_source(path, contents.get(path))
    except SourceError:
        return Source("")


def _existing(path: str) -> str:
    try:
        os.lstat(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    return os.path.abspath(path)


def _unlisted(folder: str, reason: str) -> FileResult:
    message, start = f"this folder cannot be listed: {reason}", Location(1, 1)
    return FileResult((Finding(NOT_ANALYSED.code, message, folder, start, start),))

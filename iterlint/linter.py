"""From paths to the findings that a user should see. Every front end goes through here."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from iterlint.config import Config, ConfigFinder
from iterlint.engine import Engine
from iterlint.errors import SourceError, UsageError
from iterlint.finding import FileResult, Finding, Location
from iterlint.omissions import TestFilter
from iterlint.report.cells import finding_in_cell, lines_as_written, with_fixes_that_fit
from iterlint.report.noqa import Suppressions
from iterlint.rules.housekeeping import NOT_ANALYSED, UNUSED_NOQA
from iterlint.source.discovery import Discovered, discover, is_excluded
from iterlint.source.read import Source, read_source

if TYPE_CHECKING:
    from iterlint.baselines import Baselines, Standing

#: Text that stands in for files, by absolute path.
Contents = Mapping[str, bytes | str]

#: Windows can wait for no more processes at once.
_MOST_JOBS = 61


class Outcome(NamedTuple):
    """What a check found."""

    #: By file, the findings to report. Their rows are those of the file's `Source`.
    by_file: dict[str, list[Finding]]
    sources: dict[str, Source]
    #: One for each baseline that the files use.
    standings: list[Standing]

    @property
    def findings(self) -> list[Finding]:
        """As a user sees them: in a notebook, by cell."""
        return [
            finding_in_cell(f, self.sources[p]) for p, found in self.by_file.items() for f in found
        ]

    def lines(self) -> dict[Finding, str]:
        """The line of source on which each of `findings` starts."""
        rows = {path: lines_as_written(self.sources[path]) for path in self.by_file}
        found = [rows[path].get(f.location.row, "") for path in rows for f in self.by_file[path]]
        return dict(zip(self.findings, found, strict=True))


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
        builds_fixes: bool = True,
        is_resident: bool = False,
        progress: Callable[[int, int], None] | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> None:
        self.configs = configs
        self._cache_dir = cache_dir
        self._jobs = min(jobs, _MOST_JOBS)
        self._ignore_noqa = ignore_noqa
        self._lists_streams = lists_streams
        self._builds_fixes = builds_fixes
        self._is_resident = is_resident
        self._progress = progress
        self._warn = warn
        self._warnings: set[str] = set()
        self._vetted: set[tuple[str, ...]] = set()
        self._engines: dict[str, Engine] = {}
        self._baselines: Baselines | None = None
        #: Those of the check in hand.
        self._contents: Contents = {}
        self._checked: list[str] = []

    @property
    def baselines(self) -> Baselines:
        from iterlint.baselines import Baselines  # Most runs have none.

        if not self._baselines:
            read = lambda path: read_source(path, self._contents.get(path))  # noqa: E731
            self._baselines = Baselines(self.configs, read, self._search)
        return self._baselines

    def start_over(self) -> None:
        """For a check of other contents. What the baselines have matched no longer holds."""
        self._baselines = None

    def catch_up(self, configs: ConfigFinder) -> None:
        """Takes in what has changed on disk."""
        self.configs = configs
        self._vetted.clear()
        for engine in self._engines.values():
            engine.catch_up()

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
        return Discovered(files, unreadable, len(found.files) - len(files), named)

    def analyse(self, found: Discovered, contents: Contents) -> dict[str, FileResult]:
        """What the engine finds, before selection and suppression."""
        groups: dict[Engine, list[str]] = {}
        config = None
        for path in found.files:
            if (nearest := self.configs.for_file(path)) is not config:
                config = nearest
                group = groups.setdefault(self.engine_for(path), [])
                if config.baseline:  # A bad one is an error even if nothing will be found.
                    self.baselines.open(config.baseline)
                self._vet_contracts(config, path)
            group.append(path)
        results = {folder: _unlisted(folder, why) for folder, why in found.unreadable.items()}
        for engine, paths in groups.items():
            results |= engine.check(paths, contents=contents, progress=self._progress)
        return results

    def check(self, found: Discovered, contents: Contents) -> Outcome:
        """What is left after selection, `# noqa` and the baseline."""
        return self.sift(self.analyse(found, contents), found, contents)

    def sift(
        self, results: Mapping[str, FileResult], found: Discovered, contents: Contents
    ) -> Outcome:
        self._contents, self._checked = contents, found.files
        sources: dict[str, Source] = {}
        kept = self._unsuppressed(results, sources)
        incomplete = {path for path, result in results.items() if unanalysed(result.findings)}
        # A folder may have lost its last file, whose entries are still to be counted.
        configs = [self.configs.for_folder(path) for path in found.named if os.path.isdir(path)]
        groups: dict[str | None, dict[str, list[Finding]]] = {c.baseline: {} for c in configs}
        for path, findings in kept.items():
            groups.setdefault(self.configs.for_file(path).baseline, {})[path] = findings
        new = [finding for findings in groups.get(None, {}).values() for finding in findings]
        standings = [
            self.baselines.compare(baseline, files, incomplete, found.named)
            for baseline, files in groups.items()
            if baseline
        ]
        new += [current.finding for standing in standings for current in standing.new]
        by_file: dict[str, list[Finding]] = {}
        for finding in sorted(new, key=lambda f: (f.filename, f.location, f.code)):
            by_file.setdefault(finding.filename, []).append(finding)
        return Outcome(by_file, sources, standings)

    def check_one(self, path: str, contents: Contents) -> list[Finding]:
        """Whether or not it is excluded, and with the rows of its `Source`."""
        return self.check(Discovered([path], {}), contents).by_file.get(path, [])

    def engine_for(self, path: str) -> Engine:
        """Configs that agree on all that the engine sees share one, and so share its work."""
        config = self.configs.for_file(path)
        key = repr((config.catalogue, config.search_path))
        if key not in self._engines:
            self._engines[key] = Engine(
                config.catalogue,
                config.search_path,
                cache_dir=self._cache_dir,
                jobs=self._jobs,
                lists_streams=self._lists_streams,
                builds_fixes=self._builds_fixes,
                is_resident=self._is_resident,
            )
        return self._engines[key]

    def _vet_contracts(self, config: Config, path: str) -> None:
        if self._warn and config.catalogue and config.files not in self._vetted:
            self._vetted.add(config.files)
            for problem in self.engine_for(path).misnamed(config.folder or os.getcwd()):
                if problem not in self._warnings:
                    self._warnings.add(problem)
                    self._warn(problem)

    def _search(self, root: str, is_wanted: Callable[[str], bool]) -> dict[str, list[Finding]]:
        respects_git = self.configs.for_run.respect_gitignore
        files = discover([root], self.configs.exclusions_for, respect_gitignore=respects_git).files
        tests = TestFilter(self.configs, [root])
        files = [*[path for path in files if not tests.leaves_out(path)], *self._checked]
        wanted = {os.path.realpath(path): path for path in filter(is_wanted, dict.fromkeys(files))}
        found = Discovered(list(wanted.values()), {})
        return self._unsuppressed(self.analyse(found, self._contents), {})

    def _unsuppressed(
        self, results: Mapping[str, FileResult], sources: dict[str, Source]
    ) -> dict[str, list[Finding]]:
        """`sources` is given each file that had to be read."""
        kept: dict[str, list[Finding]] = {}
        for path, (findings, _) in results.items():
            config, kept[path] = self.configs.for_file(path), []
            if findings or UNUSED_NOQA.code in config.codes:
                sources[path] = source_or_nothing(path, self._contents)
                selected = self._selected(path, sources[path].text, findings, config)
                kept[path] = [with_fixes_that_fit(finding, sources[path]) for finding in selected]
        return kept

    def _selected(
        self, path: str, text: str, findings: Sequence[Finding], config: Config
    ) -> list[Finding]:
        codes = config.codes_for(path)
        kept = [finding for finding in findings if finding.code in codes]
        if not self._ignore_noqa:
            suppressions = Suppressions(text)
            if UNUSED_NOQA.code in codes and not unanalysed(findings):
                kept += suppressions.unused(path, findings, codes)
            kept = [finding for finding in kept if not suppressions.covers(finding)]
        return sorted(kept, key=lambda finding: (finding.location, finding.code))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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
        hint = "; iterlint has no subcommands, so give only the paths" * (path == "check")
        raise UsageError(f"{path}: {error.strerror}{hint}") from None
    return os.path.abspath(path)


def _unlisted(folder: str, reason: str) -> FileResult:
    message, start = f"this folder cannot be listed: {reason}", Location(1, 1)
    return FileResult((Finding(NOT_ANALYSED.code, message, folder, start, start),))

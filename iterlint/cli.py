"""The `iterlint` command."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from iterlint.arguments import config_flags, parse_arguments
from iterlint.config import ConfigFinder, matching_codes, unknown_rule
from iterlint.console import read_stdin, write_stderr, write_stdout
from iterlint.errors import InternalError, UsageError
from iterlint.linter import Contents, Linter, Outcome, source_or_nothing, unanalysed
from iterlint.report import text
from iterlint.report.baseline import Baseline
from iterlint.report.paths import display_path
from iterlint.report.progress import ProgressBar
from iterlint.report.terminal import Terminal, is_terminal, printable
from iterlint.rules import RULES
from iterlint.source.discovery import Discovered

CLEAN, FINDINGS, ERROR, INTERRUPTED = 0, 1, 2, 130


class Reply(NamedTuple):
    output: str
    status: int = CLEAN
    #: For a reader that does not follow the locale.
    encoding: str | None = None


def command() -> int:
    """`main` for a process of its own. Collecting garbage, even at exit, would only cost time."""
    gc.disable()
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse_arguments(argv)
        reply = _explain(arguments.explain) if arguments.explain else _Command(arguments).run()
        _write(reply, arguments.output_file)
    except KeyboardInterrupt:
        return INTERRUPTED
    except UsageError as error:
        _tell(f"error: {error}")
    except InternalError as error:
        _tell(f"internal error: {error}")
    except Exception as error:  # Python's own status for a crash is 1, which means findings.
        _tell(f"internal error: {error!r}")
    else:
        return reply.status
    return ERROR


def _tell(message: str) -> None:
    write_stderr(f"iterlint: {printable(message)}\n")


def _write(reply: Reply, path: str | None) -> None:
    if path is None:
        write_stdout(reply.output, reply.encoding)
        return
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write(reply.output)
    except BrokenPipeError:  # `-o /dev/stdout | head` has seen enough.
        pass
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None


def _explain(selector: str) -> Reply:
    from iterlint.report.explain import manual, rule_page

    if selector.upper() == "ALL":
        return Reply(manual())
    codes = matching_codes(selector.upper())
    rules = [rule for rule in RULES.values() if rule.code in codes or rule.name == selector]
    if not rules:
        raise UsageError(f"`--explain` {unknown_rule(selector)}")
    return Reply("\n".join(map(rule_page, rules)))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _inputs(arguments: Namespace) -> tuple[list[str], Contents]:
    """The paths to look for on disk, and what stdin holds."""
    name = arguments.stdin_filename
    paths = arguments.paths or ["-" if name else "."]
    if "-" in paths:
        contents = {os.path.abspath(name or "-"): read_stdin()}
        return [path for path in paths if path != "-"], contents
    if name:
        raise UsageError("`--stdin-filename` needs `-` among the paths, or no path at all")
    return paths, {}


class _Command:
    """One run over files. Formats are imported on use, as most runs need only text."""

    def __init__(self, arguments: Namespace) -> None:
        flags = config_flags(arguments)
        if arguments.write_baseline or arguments.list_streams:
            flags["baseline"] = ""
        configs = ConfigFinder(flags, path=arguments.config, isolated=arguments.isolated)
        self._arguments = arguments
        self._config = config = configs.for_run
        self._terminal = Terminal() if arguments.output_file else Terminal.of(sys.stdout)
        self._progress = ProgressBar(write_stderr)
        shows_progress = is_terminal(sys.stderr) and not config.quiet
        self._linter = Linter(
            configs,
            cache_dir=None if config.no_cache else config.cache_dir,
            jobs=config.jobs or _usable_cores(),
            ignore_noqa=arguments.ignore_noqa,
            lists_streams=arguments.list_streams,
            progress=self._progress.update if shows_progress else None,
        )
        tabular = arguments.statistics or arguments.list_streams
        if tabular and arguments.output_format not in (None, "full", "concise", "json"):
            raise UsageError("`--statistics` and `--list-streams` print only text or JSON")
        self._paths, self._contents = _inputs(arguments)

    def run(self) -> Reply:
        found = self._linter.find_files(self._paths, self._contents)
        if self._arguments.show_files:
            return Reply("".join(f"{printable(display_path(path))}\n" for path in found.files))
        if not found.files and not self._config.quiet:
            _tell("warning: no Python files to check")
        try:
            if self._arguments.list_streams:
                return self._list_streams(found)
            if self._arguments.write_baseline:
                return self._write_baseline(found, os.path.abspath(self._arguments.write_baseline))
            outcome = self._linter.check(found, self._contents)
            encoding = "utf-8" if self._config.output_format == "github" else None
            output = self._render(outcome, found.tests_left_out)
            return Reply(output, self._status(bool(outcome.findings)), encoding)
        finally:
            self._progress.clear()

    def _status(self, failed: bool) -> int:
        return FINDINGS if failed and not self._config.exit_zero else CLEAN

    def _render(self, outcome: Outcome, tests_left_out: int) -> str:
        config, findings = self._config, outcome.findings
        if config.output_format == "json":
            from iterlint.report.plain_json import findings_as_json, statistics_as_json

            return (statistics_as_json if config.statistics else findings_as_json)(findings)
        if config.statistics:
            output = text.statistics(findings, self._terminal)
        elif config.output_format == "full":
            output = text.full(findings, outcome.lines, self._terminal)
        elif config.output_format == "concise":
            output = text.concise(findings, self._terminal)
        else:
            from iterlint.report.ci import FORMATS

            return FORMATS[config.output_format](findings)
        summary = text.summary(len(findings), outcome.baselined, tests_left_out)
        return output if config.quiet else output + summary

    def _write_baseline(self, found: Discovered, path: str) -> Reply:
        baseline = Baseline.read(path) if os.path.lexists(path) else Baseline(path)
        outcome = self._linter.check(found, self._contents)
        unread = unanalysed(outcome.findings)
        baseline.forget_deleted(self._paths)
        for file in outcome.analysed:  # A rule that was not selected keeps its entries.
            baseline.forget(file, self._linter.configs.for_file(file).codes)
        baseline.accept(outcome.findings)
        baseline.write()
        output = text.full(unread, outcome.lines, self._terminal)
        if not self._config.quiet:
            count = text.counted(len(baseline), "finding")
            tests = text.left_out(found.tests_left_out)
            output += f"{printable(display_path(path))} now accepts {count}.{tests}\n"
        return Reply(output, self._status(bool(unread)))

    def _list_streams(self, found: Discovered) -> Reply:
        from iterlint.report import streams

        results = self._linter.analyse(found, self._contents)
        unread = unanalysed(finding for result in results.values() for finding in result.findings)
        self._progress.clear()
        write_stderr(text.concise(unread, Terminal()))
        listing = streams.collect(
            (record for result in results.values() for record in result.streams),
            lambda path: source_or_nothing(path, self._contents),
        )
        as_json = self._config.output_format == "json"
        output = streams.as_json(listing) if as_json else streams.as_text(listing, self._terminal)
        return Reply(output, self._status(bool(unread)))

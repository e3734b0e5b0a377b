"""The `iterlint` command."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from iterlint.arguments import config_flags, parse_arguments, parse_server_arguments
from iterlint.config import ConfigFinder, matching_codes, unknown_rule
from iterlint.console import read_stdin, tell, warn, write_stderr, write_stdout
from iterlint.errors import InternalError, SourceError, UsageError
from iterlint.linter import Contents, Linter, Outcome, source_or_nothing, unanalysed, usable_cores
from iterlint.report import text
from iterlint.report.paths import display_path
from iterlint.report.progress import ProgressBar
from iterlint.report.terminal import Terminal, is_terminal, printable
from iterlint.rules import RULES
from iterlint.source.discovery import Discovered
from iterlint.source.read import read_source

CLEAN, FINDINGS, ERROR, INTERRUPTED = 0, 1, 2, 130


class Reply(NamedTuple):
    output: str | bytes
    status: int = CLEAN
    #: For a reader that does not follow the locale.
    encoding: str | None = None


def command() -> int:
    """`main` for a process of its own. Collecting garbage, even at exit, would only cost time."""
    gc.disable()
    status = main()
    gc.freeze()
    return status


def language_server() -> int:
    """`iterlint-lsp`."""
    parse_server_arguments()
    try:
        from iterlint.server import serve
    except ModuleNotFoundError as error:
        tell(
            f"error: the language server needs {error.name}; install iterlint with its extra `lsp`"
        )
        return ERROR
    serve()
    return CLEAN


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse_arguments(argv)
        reply = _explain(arguments.explain) if arguments.explain else _Command(arguments).run()
        _write(reply, arguments.output_file)
    except KeyboardInterrupt:
        return INTERRUPTED
    except UsageError as error:
        tell(f"error: {error}")
    except InternalError as error:
        tell(f"internal error: {error}")
    except Exception as error:  # Python's own status for a crash is 1, which means findings.
        tell(f"internal error: {error!r}")
    else:
        return reply.status
    return ERROR


def _write(reply: Reply, path: str | None) -> None:
    if path is None:
        write_stdout(reply.output, reply.encoding)
        return
    try:
        is_text = isinstance(reply.output, str)
        with open(path, "w" if is_text else "wb", encoding="utf-8" if is_text else None) as file:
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
            flags["baseline"] = arguments.write_baseline or ""
        configs = ConfigFinder(flags, path=arguments.config, isolated=arguments.isolated)
        self._arguments = arguments
        self._config = config = configs.for_run
        self._terminal = Terminal() if arguments.output_file else Terminal.of(sys.stdout)
        self._progress = ProgressBar(write_stderr)
        shows_progress = is_terminal(sys.stderr) and not config.quiet
        self._linter = Linter(
            configs,
            cache_dir=None if config.no_cache else config.cache_dir,
            jobs=config.jobs or usable_cores(),
            ignore_noqa=arguments.ignore_noqa,
            lists_streams=arguments.list_streams,
            progress=self._progress.update if shows_progress else None,
            warn=None if config.quiet else warn,
        )
        tabular = arguments.statistics or arguments.list_streams or arguments.why
        if tabular and arguments.output_format not in (None, "full", "concise", "json"):
            raise UsageError("`--statistics`, `--list-streams` and `--why` print only text or JSON")
        self._paths, self._contents = _inputs(arguments)

    def run(self) -> Reply:
        if self._arguments.why:
            return self._why()
        found = self._linter.find_files(self._paths, self._contents)
        if self._arguments.show_settings:
            return self._show_settings(found)
        if self._arguments.show_files:
            return Reply("".join(f"{printable(display_path(path))}\n" for path in found.files))
        if not found.files and not self._config.quiet:
            warn("no Python files to check")
        try:
            if self._arguments.list_streams:
                return self._list_streams(found)
            if self._arguments.write_baseline or self._arguments.prune_baseline:
                return self._update_baselines(found)
            if self._arguments.add_noqa:
                return self._add_noqa(found)
            if self._arguments.fix:
                return self._fix(found)
            if self._arguments.diff:
                return self._diff(found)
            return self._report(self._linter.check(found, self._contents), found)
        finally:
            self._progress.clear()

    def _report(self, outcome: Outcome, found: Discovered, done: str = "") -> Reply:
        encoding = "utf-8" if self._config.output_format == "github" else None
        output = self._render(outcome, found.tests_left_out, done)
        return Reply(output, self._status(bool(outcome.by_file)), encoding)

    def _status(self, failed: bool) -> int:
        return FINDINGS if failed and not self._config.exit_zero else CLEAN

    def _render(self, outcome: Outcome, tests_left_out: int, done: str) -> str:
        config, findings = self._config, outcome.findings
        if config.output_format == "json":
            from iterlint.report.plain_json import findings_as_json, statistics_as_json

            return (statistics_as_json if config.statistics else findings_as_json)(findings)
        if config.statistics:
            output = text.statistics(findings, self._terminal)
        elif config.output_format == "full":
            output = text.full(findings, outcome.lines(), self._terminal)
        elif config.output_format == "concise":
            output = text.concise(findings, self._terminal)
        else:
            from iterlint.report.ci import FORMATS

            return FORMATS[config.output_format](findings)
        accepted = sum(len(standing.accepted) for standing in outcome.standings)
        stale = sum(len(standing.stale) for standing in outcome.standings)
        summary = done + text.summary(findings, accepted, stale, tests_left_out)
        return output if config.quiet else output + summary

    def _update_baselines(self, found: Discovered) -> Reply:
        from iterlint.report.baseline import Baseline

        accepts_new = bool(self._arguments.write_baseline)

        def read(path: str) -> Baseline:
            is_first = accepts_new and not os.path.lexists(path)
            return Baseline(path) if is_first else Baseline.read(path, not accepts_new)

        configs = self._linter.configs
        paths = {configs.for_file(path).baseline for path in found.files}
        paths |= {configs.for_folder(path).baseline for path in found.named}
        if not any(paths):
            raise UsageError("no baseline is set; name it with `--baseline FILE`, or in the config")
        if not paths.isdisjoint(found.files):
            raise UsageError("the baseline is among the paths; name it with `--baseline FILE`")
        for path in filter(None, paths):
            self._linter.baselines.open(path, read)
        outcome = self._linter.check(found, self._contents)
        unread = unanalysed(outcome.findings)
        output = text.full(unread, outcome.lines(), self._terminal)
        for standing in outcome.standings:
            baseline = standing.updated(accepts_new)
            baseline.write()
            if not self._config.quiet:
                refused = 0 if accepts_new else len(standing.new) - len(unread)
                output += text.baseline_summary(
                    baseline.path, len(baseline.entries), refused, found.tests_left_out
                )
        return Reply(output, self._status(bool(unread)))

    def _fix(self, found: Discovered) -> Reply:
        from iterlint.fixing import fix
        from iterlint.rewriting import content_of, save

        changes, count, outcome = fix(self._linter, found, self._contents)
        for path in changes.keys() - self._contents.keys():
            save(path, changes[path])
        reply = self._report(
            outcome, found, f"Fixed {text.counted(count, 'error')}. " * bool(count)
        )
        for path in self._contents:  # As with ruff, stdin comes back on stdout.
            self._progress.clear()
            write_stderr(str(reply.output))
            content = changes[path].after if path in changes else content_of(path, self._contents)
            return Reply(content, reply.status)
        return reply

    def _diff(self, found: Discovered) -> Reply:
        from iterlint.fixing import diff, fix

        changes, count, outcome = fix(self._linter, found, self._contents)
        patch = b"".join(diff(os.fsencode(display_path(p)), changes[p]) for p in sorted(changes))
        unread = unanalysed(outcome.findings)
        self._progress.clear()
        write_stderr(text.concise(unread, Terminal()))
        if not self._config.quiet:
            write_stderr(text.diff_summary(count, len(outcome.findings)))
        is_shown = is_terminal(sys.stdout) and not self._arguments.output_file
        output = text.patch(patch, self._terminal) if is_shown else patch
        return Reply(output, self._status(bool(changes or unread)))

    def _add_noqa(self, found: Discovered) -> Reply:
        from iterlint.report.noqa import Suppressions
        from iterlint.rewriting import Change, content_of, save, with_edits

        if self._contents:
            raise UsageError("`--add-noqa` changes files, so it cannot take stdin")
        outcome, added = self._linter.check(found, {}), 0
        for path, findings in outcome.by_file.items():
            source = outcome.sources[path]
            if edits := Suppressions(source.text).adding(findings, self._arguments.noqa_reason):
                content = content_of(path, {})
                save(path, Change(content, with_edits(path, source, edits, content)))
                added += len(edits)
        unread = unanalysed(outcome.findings)
        output = text.full(unread, outcome.lines(), self._terminal)
        summary = "" if self._config.quiet else f"Added {text.counted(added, 'noqa directive')}.\n"
        return Reply(output + summary, self._status(bool(unread)))

    def _why(self) -> Reply:
        from iterlint import why
        from iterlint.report import explanations

        if self._arguments.paths:
            raise UsageError("`--why` takes no paths beside its FILE:LINE")
        path, cell, line = why.parse_place(self._arguments.why)
        try:
            row = why.row_in(read_source(path, self._contents.get(path)), cell, line)
        except SourceError as problem:
            raise UsageError(f"{display_path(path)}: {problem.reason}") from None
        if row is None:
            raise UsageError(f"{self._arguments.why}: there is no such line")
        found = why.explain(self._linter, path, row, self._contents)
        read = cache(lambda path: source_or_nothing(path, self._contents))
        if self._config.output_format == "json":
            return Reply(explanations.as_json(found, read))
        nothing = f"{printable(self._arguments.why)}: there is no loop or call on this line\n"
        return Reply(explanations.as_text(found, read, self._terminal) or nothing)

    def _show_settings(self, found: Discovered) -> Reply:
        from iterlint.settings import describe

        path = next(iter(found.files), None) or os.path.join(next(iter(found.named), "."), "")
        return Reply(describe(path, self._linter.configs.for_file(path), self._config))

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

"""Times iterlint beside other linters, and prints the results as Markdown."""

from __future__ import annotations

import argparse
import json
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pins
from agreement import Agreement, across_workers_and_cache, agreement_table, without_skipping
from bench import Bench
from measure import output_of
from rows import ROWS
from table import Result, between_markers, command_table, input_table, ratio_table
from workspace import BENCHMARKS, CHECKOUT, Workspace, add_work_option, announce, git

_PAGE = CHECKOUT / "docs" / "speed.md"
_PICTURE = "speed.png"
_IDENTICAL = "identical"


def main() -> int:
    options = _parse_options()
    workspace: Workspace = options.work
    workspace.folder.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    agreements: list[Agreement] = []
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=workspace.folder) as scratch:
        bench = Bench(workspace, Path(scratch), slow_peers=options.slow_peers)
        sections = [_conditions(bench, slow_peers=options.slow_peers)]
        for contests in (row(bench) for name, row in ROWS.items() if name in options.only):
            for contest in contests:
                announce(contest.title)
                results.append(contest.run(options.repeats))
        if _IDENTICAL in options.only:
            announce("Comparing findings with workers and the cache on and off")
            agreements += across_workers_and_cache(bench)
        if options.compare_skipping:
            announce("Comparing findings with skipping on and off")
            agreements.append(without_skipping(bench))
    if results:
        sections += [table(results) for table in (ratio_table, command_table, input_table)]
    if agreements:
        sections.append(agreement_table(agreements))
    report = "\n\n".join(sections)
    print(report, flush=True)
    if results:
        picture = _plot(workspace, results)
        if options.write_docs:
            shutil.copy(picture, _PAGE.parent)
            report = f"![Wall time of each command]({_PICTURE})\n\n{report}"
    if options.write_docs:
        _PAGE.write_text(between_markers(_PAGE.read_text("utf-8"), report), "utf-8")
    return 0 if all(agreement.is_identical for agreement in agreements) else 1


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_work_option(parser)
    names = [*ROWS, _IDENTICAL]
    add = parser.add_argument
    add("--only", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--repeats", type=int, default=5, metavar="N", help="timings of each command (default: 5)")
    add("--slow-peers", action="store_true", help="also time semgrep and flake8-bugbear, once")
    add("--compare-skipping", action="store_true", help="also analyse the corpus in full (slow)")
    add("--write-docs", action="store_true", help="put the tables and the plot in docs/speed.md")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def _conditions(bench: Bench, *, slow_peers: bool) -> str:
    ask = "from importlib.metadata import version; print(version('libcst'))"
    libcst = output_of([bench.tools / "python", "-Ic", ask], bench.workspace.folder).strip()
    peers = [pins.RUFF, pins.AST_GREP, pins.FLAKE8]
    if slow_peers:
        peers += [pins.BUGBEAR, pins.SEMGREP]
    return (
        f"iterlint at `{git('describe', '--always', '--dirty')}` with LibCST {libcst} and Python "
        f"{platform.python_version()}, on {platform.system()} {platform.machine()} with "
        f"{os.cpu_count()} cores. Peers: {', '.join(p[0].replace('==', ' ') for p in peers)}."
    )


def _plot(workspace: Workspace, results: Sequence[Result]) -> Path:
    timings, picture = workspace.folder / "timings.json", workspace.folder / _PICTURE
    timings.write_text(json.dumps({result.title: result.timings for result in results}), "utf-8")
    python = workspace.tools(pins.MATPLOTLIB) / "python"
    output_of([python, BENCHMARKS / "plot.py", timings, picture], workspace.folder)
    announce(f"Wrote {picture}")
    return picture


if __name__ == "__main__":
    sys.exit(main())

"""Times iterlint beside other linters, and prints the results as Markdown."""

from __future__ import annotations

import argparse
import json
import os
import platform
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from measure import Arguments, Command, Timing, output_of, settle, time_side_by_side
from report import between_markers, format_seconds, markdown_table
from workspace import (
    ADK,
    APPLICATIONS,
    AST_GREP,
    BENCHMARKS,
    CHECKOUT,
    CORPUS,
    FLAKE8,
    MATPLOTLIB,
    RUFF,
    Workspace,
    add_work_option,
    announce,
    git,
)

_PAGE = CHECKOUT / "docs" / "speed.md"
_PICTURE = "speed.png"
#: In `ADK`. It has a finding.
_FILE = "google/adk/tools/agent_tool.py"
_EDITS = 1000


class Contest(NamedTuple):
    title: str
    ours: Command
    peer: Command
    #: The most that the ratio of their times may be.
    bar: float | None = None


class Result(NamedTuple):
    contest: Contest
    ours: Timing
    peer: Timing


class Bench:
    """The command line of each tool."""

    def __init__(self, workspace: Workspace, scratch: Path, agno: Path | None) -> None:
        self.workspace, self.scratch, self.agno = workspace, scratch, agno
        self.tools = workspace.checkout()

    def iterlint(self, folder: Path, *arguments: str, label: str = "iterlint") -> Command:
        # The peers check test files, so iterlint must too.
        start: Arguments = [self.tools / "iterlint", "--isolated", "--check-tests"]
        has_cache = any(argument.startswith("--cache-dir") for argument in arguments)
        return Command(label, [*start, *([] if has_cache else ["--no-cache"]), *arguments], folder)

    def ast_grep(self, folder: Path) -> Command:
        ast_grep = self.workspace.tools(AST_GREP) / "ast-grep"
        rule = BENCHMARKS / "ast-grep-rule.yml"
        return Command("ast-grep", [ast_grep, "scan", "--rule", rule, "."], folder)

    def flake8(self, folder: Path, *paths: str) -> Command:
        flake8 = self.workspace.tools(FLAKE8) / "flake8"
        return Command("flake8", [flake8, "--isolated", *paths], folder)


def corpus(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(CORPUS)
    ours = bench.iterlint(folder)._replace(is_slow=True)
    yield Contest("The corpus", ours, bench.ast_grep(folder), 0.75)


def applications(bench: Bench) -> Iterator[Contest]:
    for pin in APPLICATIONS:
        folder = bench.workspace.sources([pin])
        yield Contest(pin.replace("==", " "), bench.iterlint(folder), bench.ast_grep(folder), 0.6)


def agno(bench: Bench) -> Iterator[Contest]:
    if folder := bench.agno:
        ours = bench.iterlint(folder)._replace(is_slow=True)
        yield Contest("agno with its tests", ours, bench.ast_grep(folder), 2.5)


def cached(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(CORPUS)
    ruff: Arguments = [bench.workspace.tools(RUFF) / "ruff", "check", "--isolated"]
    flags = ["--select=B007", "--output-format=concise", f"--cache-dir={bench.scratch / 'ruff'}"]
    settle()
    ours = bench.iterlint(folder, f"--cache-dir={bench.scratch / 'iterlint'}")
    yield Contest("The corpus, cached", ours, Command("ruff B007", [*ruff, *flags], folder), 1.5)


def flake8(bench: Bench) -> Iterator[Contest]:
    folder = shutil.copytree(bench.workspace.sources(ADK), bench.scratch / "adk")
    (folder / "pyproject.toml").write_text("[tool.iterlint]\ncheck-tests = true\n")
    if "iterlint" not in output_of([bench.tools / "flake8", "--version"], folder):
        raise SystemExit("flake8 does not load the iterlint plugin")
    ours = Command("flake8 with iterlint", [bench.tools / "flake8", "--isolated", "."], folder)
    yield Contest("The plugin", ours, bench.flake8(folder, "."), 1.15)


def few_files(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(ADK)
    command = bench.iterlint(folder, _FILE)
    yield Contest("One file with a finding", command, bench.flake8(folder, _FILE), 4)
    # Without `-I`, the checked packages could be imported from the working folder.
    call = [bench.tools / "python", "-Ic", f"import iterlint; iterlint.check_paths({_FILE!r})"]
    library = Command("iterlint.check_paths", call, folder)
    yield Contest("That file, through the library", library, command, 1.1)
    files = sorted(folder.rglob("*.py"), key=lambda path: (path.stat().st_size, path))
    ten = [str(files[(2 * band + 1) * len(files) // 20]) for band in range(10)]
    hook = bench.iterlint(folder, "--force-exclude", *ten)
    yield Contest("Ten files, as the hook passes them", hook, bench.flake8(folder, *ten))


def fixes(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(ADK)
    ours = bench.iterlint(folder, "--diff", label="iterlint --diff")
    yield Contest("Every fix", ours, bench.iterlint(folder))


ROWS: dict[str, Callable[[Bench], Iterator[Contest]]] = {
    row.__name__.replace("_", "-"): row
    for row in (corpus, applications, agno, cached, flake8, few_files, fixes)
}


def editing(bench: Bench) -> str:
    command: Arguments = [
        bench.tools / "python",
        "-I",
        BENCHMARKS / "editor.py",
        _FILE,
        f"{_EDITS}",
    ]
    costs = json.loads(output_of(command, bench.workspace.sources(ADK)))
    seconds, megabytes = costs["seconds"], costs["megabytes"]
    usual, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return (
        f"The language server answers an edit in {format_seconds(usual)} (bar: 50 ms), "
        f"and 95% of them within {format_seconds(slow)}. It holds {megabytes[99]:.0f} MB "
        f"after 100 edits, and {megabytes[-1]:.0f} MB after {_EDITS:,}."
    )


def table(results: Sequence[Result]) -> str:
    def row(result: Result) -> list[object]:
        (title, _, against, bar), ours, peer = result
        ratio = ours.median / peer.median
        verdict = "" if bar is None else f"{bar}, {'met' if ratio <= bar else '**missed**'}"
        times = [format_seconds(timing.median) for timing in (ours, peer)]
        memory = f"{ours.peak_megabytes:.0f} MB"
        return [title, times[0], memory, against.label, times[1], f"{ratio:.3g}", verdict]

    header = ["Work", "Time", "Memory", "Against", "Its time", "Ratio", "Bar"]
    return markdown_table(header, map(row, results))


def main() -> None:
    options = _parse_options()
    workspace: Workspace = options.work
    workspace.folder.mkdir(parents=True, exist_ok=True)
    results = []
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=workspace.folder) as scratch:
        bench = Bench(workspace, Path(scratch), options.agno)
        for contest in (c for name in ROWS if name in options.only for c in ROWS[name](bench)):
            announce(contest.title)
            timings = time_side_by_side([contest.ours, contest.peer], options.repeats)
            results.append(Result(contest, *timings))
        sections = [_conditions(bench, options.repeats), *([table(results)] if results else [])]
        sections += [editing(bench)] if "editor" in options.only else []
    report = "\n\n".join(sections)
    print(report, flush=True)
    if options.write_docs:
        shutil.copy(_plot(workspace, results), _PAGE.parent)
        report = f"![Wall time of each command]({_PICTURE})\n\n{report}"
        _PAGE.write_text(between_markers(_PAGE.read_text("utf-8"), report), "utf-8")


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_work_option(parser)
    add, names = parser.add_argument, [*ROWS, "editor"]
    add("--only", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--repeats", type=int, default=5, metavar="N", help="timings of each command (default: 5)")
    add("--agno", type=Path, metavar="DIR", help="a clone of agno-agi/agno, for its row")
    add("--write-docs", action="store_true", help="put the table and the plot in docs/speed.md")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def _conditions(bench: Bench, repeats: int) -> str:
    ask = "from importlib.metadata import version; print(version('libcst'))"
    libcst = output_of([bench.tools / "python", "-Ic", ask], bench.workspace.folder).strip()
    peers = ", ".join(p[0].replace("==", " ") for p in (RUFF, AST_GREP, FLAKE8))
    return (
        f"iterlint at `{git('describe', '--always', '--dirty')}` with LibCST {libcst} and Python "
        f"{platform.python_version()}, on {platform.system()} {platform.machine()} with "
        f"{os.cpu_count()} cores; medians of {repeats}. Peers: {peers}."
    )


def _plot(workspace: Workspace, results: Sequence[Result]) -> Path:
    timings, picture = workspace.folder / "timings.json", workspace.folder / _PICTURE
    panels = {c.title: {c.ours.label: ours, c.peer.label: peer} for c, ours, peer in results}
    timings.write_text(json.dumps(panels), "utf-8")
    python = workspace.tools(MATPLOTLIB) / "python"
    output_of([python, BENCHMARKS / "plot.py", timings, picture], workspace.folder)
    return picture


if __name__ == "__main__":
    main()

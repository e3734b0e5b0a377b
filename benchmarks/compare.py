"""Prints how the findings on pinned packages differ between two git revisions of iterlint.

With no revisions, between the checkout's ways to save time: workers, the cache and skipping.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from measure import findings_of, output_of, settle
from report import markdown_table
from workspace import CORPUS, Workspace, add_work_option, git, read_pins

_KINDS = ("added", "removed", "changed")
#: Only the library can switch skipping off.
_WITHOUT_SKIPPING = """
import functools, sys
from iterlint import cli, linter
linter.Engine = functools.partial(linter.Engine, skip=False)
cli.main(["--isolated", "--check-tests", "--no-cache", "--output-format=json", *sys.argv[1:]])
"""

Findings = list[dict[str, Any]]


class Site(NamedTuple):
    """What makes a finding the same one in two runs."""

    code: str
    path: str
    cell: int
    row: int
    column: int

    def __str__(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.path}{cell}:{self.row}:{self.column}"


class Wording(NamedTuple):
    message: str
    note: str
    help: str


class Change(NamedTuple):
    site: Site
    old: Wording | None
    new: Wording | None

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


def changes_between(
    old: Iterable[Mapping[str, Any]], new: Iterable[Mapping[str, Any]], root: Path
) -> list[Change]:
    """In order of rule, then place. Paths are relative to `root`."""
    before, after = _by_site(old, root), _by_site(new, root)
    return [
        Change(site, gone, come)
        for site in sorted(before.keys() | after.keys())
        for gone, come in zip_longest(
            (before[site] - after[site]).elements(), (after[site] - before[site]).elements()
        )
    ]


def describe_changes(changes: Sequence[Change]) -> str:
    if not changes:
        return "No finding differs."
    by_rule: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        by_rule[change.site.code].append(change)
    counts = Counter((change.site.code, change.kind) for change in changes)
    rows = [[code, *(counts[code, kind] for kind in _KINDS)] for code in by_rule]
    sections = [markdown_table(["Rule", *map(str.capitalize, _KINDS)], rows)]
    for code, of_rule in by_rule.items():
        lines = "\n".join(line for change in of_rule for line in _diff_lines(change))
        sections.append(f"## {code}\n\n```diff\n{lines}\n```")
    return "\n\n".join(sections)


def _by_site(findings: Iterable[Mapping[str, Any]], root: Path) -> dict[Site, Counter[Wording]]:
    sites: dict[Site, Counter[Wording]] = defaultdict(Counter)
    for finding in findings:
        path = os.path.relpath(root / finding["filename"], root)
        site = Site(finding["code"], path, finding.get("cell") or 0, **finding["location"])
        sites[site][Wording(*(finding.get(field) or "" for field in Wording._fields))] += 1
    return sites


def _diff_lines(change: Change) -> list[str]:
    site, old, new = change
    if old and new:
        lines = [f"  {site}"]
        for field, was, now in zip(Wording._fields, old, new, strict=True):
            if was != now:
                lines += [f"-     {field}: {was}", f"+     {field}: {now}"]
        return lines
    return [f"{sign} {site}: {side.message}" for sign, side in (("-", old), ("+", new)) if side]


def _revisions(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Findings]]:
    for commit in options.revisions:
        tools = options.work.revision(commit)
        yield commit[:7], findings_of(tools, folder, "--no-cache", f"--select={options.select}")


def _settings(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Findings]]:
    # Whether a file's syntax is checked depends on skipping.
    tools, rules = options.work.checkout(), [f"--select={options.select}", "--ignore=ITL999"]
    settle()
    for jobs in ("--jobs=1", f"--jobs={max(2, os.cpu_count() or 1)}"):
        yield f"{jobs}, no cache", findings_of(tools, folder, *rules, jobs, "--no-cache")
        with tempfile.TemporaryDirectory() as cache:
            for state in ("filling the cache", "cached"):
                flags = [*rules, jobs, f"--cache-dir={cache}"]
                yield f"{jobs}, {state}", findings_of(tools, folder, *flags)
    output = output_of([tools / "python", "-Ic", _WITHOUT_SKIPPING, *rules], folder)
    yield "no skipping", json.loads(output)


def main() -> int:
    options = _parse_options()
    workspace: Workspace = options.work
    folder = workspace.sources(options.packages)
    runs = (_revisions if options.revisions else _settings)(options, folder)
    first, expected = next(runs)
    print(f"{first}: {len(expected)} findings.", flush=True)
    are_alike = True
    for name, found in runs:
        changes = changes_between(expected, found, folder)
        print(f"\n{name}: {len(found)} findings.\n\n{describe_changes(changes)}", flush=True)
        are_alike &= not changes
    return int(not are_alike)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("revisions", nargs="*", type=_commit, metavar="REVISION", help="the old one, and the new")
    add("--select", default="ALL", metavar="CODES", help="the rules to compare (default: ALL)")
    add(
        "--packages",
        type=_pins_in,
        default=CORPUS,
        metavar="FILE",
        help="a `name==version` on each line (default: bench-packages.txt)",
    )
    add_work_option(parser)
    options = parser.parse_args()
    if len(options.revisions) not in (0, 2):
        parser.error("give two revisions, or none")
    return options


def _commit(revision: str) -> str:
    try:
        return git("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    except subprocess.CalledProcessError:
        raise argparse.ArgumentTypeError(f"{revision} is not a revision") from None


def _pins_in(path: str) -> list[str]:
    try:
        return read_pins(Path(path))
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from None


if __name__ == "__main__":
    sys.exit(main())

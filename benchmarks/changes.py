"""How two lists of findings in iterlint's JSON format differ."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from table import markdown_table

_KINDS = ("added", "removed", "changed")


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

"""`--fix` and `--diff`: applying each finding's preferred fix, in memory, until none is left."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from difflib import diff_bytes, unified_diff
from io import BytesIO
from typing import NamedTuple

from iterlint.finding import Edit, Finding
from iterlint.ir.parse import compiles
from iterlint.linter import Contents, Linter, Outcome, unanalysed
from iterlint.report.identity import Identity
from iterlint.rewriting import Change, content_of, with_edits
from iterlint.source.discovery import Discovered
from iterlint.source.read import read_source

_MOST_FIXES_PER_FINDING = 4


class Fixed(NamedTuple):
    changes: dict[str, Change]
    mended: int
    #: What is left.
    outcome: Outcome


def fix(linter: Linter, found: Discovered, contents: Contents) -> Fixed:
    """A fix is kept only if a new check shows that it has removed a finding."""
    outcome = linter.check(found, contents)
    changes: dict[str, Change] = {}
    refused: set[tuple[str, Identity]] = set()
    count = 0
    # One fix may bring a finding of another rule to light, but they must not take turns for ever.
    most = _MOST_FIXES_PER_FINDING * sum(map(len, outcome.by_file.values()))
    while count < most and (chosen := _chosen(outcome, refused)):
        trial = dict(changes)
        for path, findings in chosen.items():
            before, now = changes.get(path) or Change(*[content_of(path, contents)] * 2)
            edits = {edit for finding in findings for edit in finding.fixes[0].edits}
            trial[path] = Change(before, with_edits(path, outcome.sources[path], edits, now))
        linter.start_over()
        after = linter.check(found, {**contents, **{p: c.after for p, c in trial.items()}})
        if failed := [f for p in chosen for f in _not_mended(chosen[p], trial[p], outcome, after)]:
            refused.update(map(_key, failed))
        else:
            changes, outcome = trial, after
            count += sum(map(len, chosen.values()))
    return Fixed(changes, count, outcome)


def diff(name: bytes, change: Change) -> bytes:
    """In the file's own bytes, so that `patch -p0` can apply it."""
    old, new = (BytesIO(content).readlines() for content in change)
    lines = diff_bytes(unified_diff, old, new, name, name)
    ending = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)


def _key(finding: Finding) -> tuple[str, Identity]:
    return finding.filename, Identity.of(finding)


def _chosen(outcome: Outcome, refused: set[tuple[str, Identity]]) -> dict[str, list[Finding]]:
    """At most one in each function, since two might choose the same new name."""
    chosen: dict[str, list[Finding]] = {}
    for path, findings in outcome.by_file.items():
        taken: set[Edit] = set()
        functions: set[str] = set()
        for finding in findings:
            if not finding.is_fixable or finding.function in functions or _key(finding) in refused:
                continue
            edits = set(finding.fixes[0].edits) - taken  # Two may add the same import.
            if not any(_touch(edit, other) for edit in edits for other in taken):
                chosen.setdefault(path, []).append(finding)
                taken |= edits
                functions.add(finding.function)
    return chosen


def _touch(edit: Edit, other: Edit) -> bool:
    return edit.location <= other.end_location and other.location <= edit.end_location


def _not_mended(
    findings: list[Finding], change: Change, before: Outcome, after: Outcome
) -> Iterable[Finding]:
    path = findings[0].filename
    old, new = (outcome.by_file.get(path, []) for outcome in (before, after))
    was_sound, is_sound = (compiles(read_source(path, content).text) for content in change)
    if len(unanalysed(new)) > len(unanalysed(old)) or was_sound > is_sound:
        return findings
    fewer = Counter((f.function, f.code) for f in old) - Counter((f.function, f.code) for f in new)
    return [finding for finding in findings if not fewer[finding.function, finding.code]]

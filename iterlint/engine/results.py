"""A file's result, put together from those of its definitions."""

from __future__ import annotations

from iterlint.engine.records import Checked
from iterlint.finding import FileResult, Finding
from iterlint.rules import RULES
from iterlint.rules.events import TOOL_ERROR_UNBOUNDED
from iterlint.rules.housekeeping import NOT_ANALYSED


def is_complete(checked: Checked) -> bool:
    """Whether the file, and all that its loops depend on, could be analysed."""
    return all(finding.code != NOT_ANALYSED.code for finding in result_of(checked).findings)


def result_of(checked: Checked | None) -> FileResult:
    if not checked:
        return FileResult()
    if checked.failure:
        return checked.failure
    parts = [part for _, part in sorted(checked.parts.items())]
    # Several streams can end in one loop, which is one mistake.
    chosen: dict[object, Finding] = {}
    for finding in (finding for part in parts for finding in part.findings):
        key = (finding.location, finding.end_location, finding.code == TOOL_ERROR_UNBOUNDED.code)
        if key not in chosen or RULES[finding.code].default > RULES[chosen[key].code].default:
            chosen[key] = finding
    findings = sorted(chosen.values(), key=lambda finding: (finding.location, finding.code))
    return FileResult(tuple(findings), tuple(record for part in parts for record in part.streams))

"""The `json` format."""

from __future__ import annotations

import json
from collections.abc import Sequence

from iterlint.finding import Finding, Fix, Span
from iterlint.report.text import count_by_code
from iterlint.rules import RULES

Json = dict[str, object]


def dump(document: object) -> str:
    """ASCII only, so no encoding can damage it and no terminal can obey it."""
    return json.dumps(document, indent=2) + "\n"


def findings_as_json(findings: Sequence[Finding]) -> str:
    return dump([_json_finding(finding) for finding in findings])


def _json_finding(finding: Finding) -> Json:
    return {
        "code": finding.code,
        "name": RULES[finding.code].name,
        "message": finding.message,
        **_json_span(finding),
        "cell": finding.cell,
        "function": finding.function or None,
        "note": finding.note or None,
        "help": finding.help or None,
        "related": _json_span(finding.related) if finding.related else None,
        "fixes": [_json_fix(fix) for fix in finding.fixes],
    }


def _json_fix(fix: Fix) -> Json:
    edits = [
        {"location": start._asdict(), "end_location": end._asdict(), "content": content}
        for start, end, content in fix.edits
    ]
    return {"kind": fix.kind, "message": fix.message, "preferred": fix.is_preferred, "edits": edits}


def _json_span(span: Span | Finding) -> Json:
    return {
        "filename": span.filename,
        "location": span.location._asdict(),
        "end_location": span.end_location._asdict(),
    }


def statistics_as_json(findings: Sequence[Finding]) -> str:
    counts = count_by_code(findings)
    return dump([{"code": code, "name": RULES[code].name, "count": n} for code, n in counts])

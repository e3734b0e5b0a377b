"""The formats that CI services read: SARIF, GitHub annotations, GitLab code quality and JUnit."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from iterlint import __version__
from iterlint.finding import Finding, Fix, Location, Span
from iterlint.report.explain import rule_page
from iterlint.report.identity import Identity
from iterlint.report.paths import display_path, place, repository_path
from iterlint.report.plain_json import Json, dump
from iterlint.report.terminal import Terminal, printable
from iterlint.report.text import heading, remarks
from iterlint.rules import RULES, Rule

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
#: In a SARIF message, brackets make a link and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_GITHUB_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY_ESCAPES = _GITHUB_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def sarif(findings: Sequence[Finding]) -> str:
    rules = [_sarif_rule(rule) for rule in RULES.values()]
    run = {
        "tool": {"driver": {"name": "iterlint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(*pair) for pair in _with_fingerprints(findings)],
    }
    return dump({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _sarif_rule(rule: Rule) -> Json:
    first_paragraph = " ".join(rule.explanation.partition("\n\n")[0].split())
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": first_paragraph},
        "help": {"text": rule.explanation, "markdown": rule_page(rule)},
        "defaultConfiguration": {"level": "error", "enabled": rule.default},
    }


def _sarif_result(finding: Finding, fingerprint: str) -> Json:
    message = "\n".join([_message_in_file(finding), *remarks(finding)]).translate(_SARIF_ESCAPES)
    related = []
    if finding.related:  # GitHub shows a related location only if the message links to it.
        message += "\nSee [where the error is emitted](1)."
        label = {"text": "The error is emitted here."}
        related.append({"id": 1, "message": label, **_sarif_location(finding.related)})
    return {
        "ruleId": finding.code,
        "ruleIndex": list(RULES).index(finding.code),
        "level": "error",
        "message": {"text": message},
        "locations": [_sarif_location(_span_in_file(finding))],
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        # A notebook's edits are within a cell, which SARIF cannot name.
        "fixes": [_sarif_fix(finding, fix) for fix in finding.fixes if finding.cell is None],
    }


def _sarif_fix(finding: Finding, fix: Fix) -> Json:
    replacements = [
        {"deletedRegion": _sarif_region(start, end), "insertedContent": {"text": content}}
        for start, end, content in fix.edits
    ]
    change = {"artifactLocation": _sarif_artifact(finding.filename), "replacements": replacements}
    description = printable(fix.message).translate(_SARIF_ESCAPES)
    return {"description": {"text": description}, "artifactChanges": [change]}


def _sarif_location(span: Span) -> Json:
    artifact, region = _sarif_artifact(span.filename), _sarif_region(*span[1:])
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _sarif_artifact(path: str) -> Json:
    return {"uri": _uri(repository_path(path))}


def _sarif_region(start: Location, end: Location) -> Json:
    return {
        "startLine": start.row,
        "startColumn": start.column,
        "endLine": end.row,
        "endColumn": end.column,
    }


def _uri(path: str) -> str:
    if os.path.isabs(path):  # It is on another drive, or on a network share.
        return f"file:///{quote(os.fsencode(path), safe='/:')}"
    return quote(os.fsencode(path))


def github(findings: Sequence[Finding]) -> str:
    return "".join(map(_annotation, findings))


def _annotation(finding: Finding) -> str:
    path, start, end = _span_in_file(finding)
    properties = {"title": f"iterlint ({finding.code})", "file": repository_path(path)}
    properties |= {"line": str(start.row), "endLine": str(end.row)}
    if start.row == end.row:  # GitHub refuses columns on a range of several lines.
        properties |= {"col": str(start.column), "endColumn": str(end.column)}
    settings = ",".join(
        f"{name}={value.translate(_GITHUB_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    message = _log_entry(finding).translate(_GITHUB_ESCAPES)
    return printable(f"::error {settings}::{message}") + "\n"


def gitlab(findings: Sequence[Finding]) -> str:
    return dump([_gitlab_issue(*pair) for pair in _with_fingerprints(findings)])


def _gitlab_issue(finding: Finding, fingerprint: str) -> Json:
    path, start, end = _span_in_file(finding)
    return {
        "check_name": finding.code,
        "description": f"{finding.code}: {_message_in_file(finding)}",
        "fingerprint": fingerprint,
        "severity": "major",
        "location": {"path": repository_path(path), "lines": {"begin": start.row, "end": end.row}},
    }


def junit(findings: Sequence[Finding]) -> str:
    def totals(name: str, failures: int) -> dict[str, str]:
        tests = max(failures, 1)
        return {"name": name, "tests": str(tests), "failures": str(failures), "errors": "0"}

    root = Element("testsuites", totals("iterlint", len(findings)))
    for path, group in groupby(findings, key=lambda finding: finding.filename):
        name, failures = printable(display_path(path)), list(group)
        suite = SubElement(root, "testsuite", totals(name, len(failures)))
        for finding in failures:
            where = printable(place(path, finding.cell, finding.location))
            case = SubElement(suite, "testcase", name=f"{finding.code} {where}", classname=name)
            message = printable(finding.message)
            failure = SubElement(case, "failure", type=finding.code, message=message)
            failure.text = _log_entry(finding)
    if not findings:  # Jenkins fails a report that holds no test.
        suite = SubElement(root, "testsuite", totals("iterlint", 0))
        SubElement(suite, "testcase", name="No errors found", classname="iterlint")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode()}\n'


def _span_in_file(finding: Finding) -> Span:
    """A code host shows a notebook as JSON, where a cell's rows mean nothing."""
    if finding.cell is not None:
        return Span(finding.filename, Location(1, 1), Location(1, 1))
    return Span(finding.filename, finding.location, finding.end_location)


def _message_in_file(finding: Finding) -> str:
    cell = "" if finding.cell is None else f"cell {finding.cell}, line {finding.location.row}: "
    return cell + printable(finding.message)


def _log_entry(finding: Finding) -> str:
    """A job's log shows only this text, so it names the place too."""
    return "\n".join([heading(finding, Terminal()), *remarks(finding)])


def _with_fingerprints(findings: Sequence[Finding]) -> Iterator[tuple[Finding, str]]:
    """A fingerprint outlives a move or a reformatting, and differs between identical findings."""
    seen: Counter[str] = Counter()
    for finding in findings:
        identity = json.dumps([repository_path(finding.filename), *Identity.of(finding).key()])
        seen[identity] += 1
        yield finding, f"{sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"


FORMATS = {"sarif": sarif, "github": github, "gitlab": gitlab, "junit": junit}

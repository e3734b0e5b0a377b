"""`--why`: the analysis's account of one line, and what the settings then make of its findings."""

from __future__ import annotations

import os
import re

from iterlint.errors import SourceError, UsageError
from iterlint.finding import Explanation, Finding, Location, Remark, Span
from iterlint.linter import Contents, Linter, source_or_nothing, unanalysed
from iterlint.omissions import TestFilter
from iterlint.report.noqa import Suppressions
from iterlint.rules import RULES
from iterlint.source.discovery import Discovered, is_excluded
from iterlint.source.read import Source, is_notebook

#: As a finding names its place, with or without the column.
_PLACE = r"(?P<path>.+?)(?::cell (?P<cell>\d+))?:(?P<row>\d+)(?::\d+)?:?"


def parse_place(text: str) -> tuple[str, int | None, int]:
    """The absolute path, the cell and the row."""
    found = re.fullmatch(_PLACE, text)
    if not found:
        raise UsageError(f"`--why` needs FILE:LINE, not `{text}`")
    if is_notebook(found["path"]) != bool(found["cell"]):
        raise UsageError(f"`--why` needs FILE:cell N:LINE for a notebook, and only there: `{text}`")
    return (
        os.path.abspath(found["path"]),
        int(found["cell"]) if found["cell"] else None,
        int(found["row"]),
    )


def row_in(source: Source, cell: int | None, row: int) -> int | None:
    """The row of the source's text. `None` if there is no such line."""
    ends = (*source.cell_starts, source.text.removesuffix("\n").count("\n") + 2)
    first, end = (1, ends[-1]) if cell is None else (*ends[cell - 1 : cell + 1], 0, 0)[:2]
    return first + row - 1 if 0 < row <= end - first else None


def explain(linter: Linter, path: str, row: int, contents: Contents) -> list[Explanation]:
    findings = linter.analyse(Discovered([path], {}), contents)[path].findings
    try:
        found = linter.engine_for(path).explain(path, row, contents)
    except SourceError as problem:
        start = Location(problem.row, problem.column)
        remark = Remark("not analysed", problem.reason)
        return [Explanation(Span(problem.path or path, start, start), "", (remark,))]
    shown = {f[:1] + f[3:5] for f in linter.check_one(path, contents)} if findings else set()
    explained = {explanation.span.location for explanation in found}
    for finding in findings:
        is_whole_file = bool(unanalysed([finding])) and not finding.source
        if finding.location not in explained and (finding.location.row == row or is_whole_file):
            found.append(Explanation(Span(path, *finding[3:5]), finding.source, ()))

    def completed(explanation: Explanation) -> Explanation:
        own = [f for f in findings if f.location == explanation.span.location]
        fates = [_fate(linter, f, f[:1] + f[3:5] in shown, contents) for f in own]
        return explanation._replace(remarks=(*explanation.remarks, *fates))

    return list(map(completed, found))


def _fate(linter: Linter, finding: Finding, is_shown: bool, contents: Contents) -> Remark:
    path, configs = finding.filename, linter.configs
    config, rule = configs.for_file(path), f"{finding.code} ({RULES[finding.code].name})"
    if finding.code not in config.codes:
        reason = (
            "is not selected" if RULES[finding.code].default else "is off unless it is selected"
        )
        return Remark("not reported", f"the rule {rule} {reason}")
    if finding.code not in config.codes_for(path):
        return Remark("not reported", f"`per-file-ignores` turns {rule} off in this file")
    if not is_shown and Suppressions(source_or_nothing(path, contents).text).covers(finding):
        return Remark("not reported", f"a `# noqa` comment hides {rule}")
    if not is_shown:
        return Remark("not reported", f"the baseline accepts this {rule}")
    if is_excluded(path, configs.exclusions_for):
        return Remark("reported", f"{rule}, but only if the file is named: it is excluded")
    if TestFilter(configs, ()).leaves_out(path):
        return Remark("reported", f"{rule}, but only if the file is named or with `--check-tests`")
    return Remark("reported", f"{rule}: {finding.message}")

"""From the facts about a file to its findings and its list of streams."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from iterlint.contracts.describe import ITEM
from iterlint.contracts.model import Contract
from iterlint.engine.analyst import Analyst
from iterlint.errors import SourceError
from iterlint.finding import FileResult, Finding, Location, StreamRecord, StreamUse
from iterlint.flow.consumer.fates import Fate
from iterlint.flow.streams import producer_name
from iterlint.lower.nodes import Expr
from iterlint.lower.parse import check_syntax, span_of
from iterlint.resolve.project import Project
from iterlint.rules.apply import reports
from iterlint.rules.events import TOOL_ERROR_UNBOUNDED
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.rules.rule import Report
from iterlint.source.outline import Outline, Statement


def not_analysed(path: str, problem: SourceError) -> FileResult:
    where = Location(problem.row, problem.column)
    message = f"this file was not analysed: {problem.reason}"
    return FileResult((Finding(NOT_ANALYSED.code, message, path, where, where),))


def result_of(project: Project, analyst: Analyst) -> FileResult:
    if not analyst.is_opened:
        return FileResult()
    outline = project.outline(analyst.path)
    facts = sorted(analyst.facts.values(), key=lambda facts: facts.scope.start)
    fates = [fate for scope in facts for fate in scope.fates()]
    if outline and (fates or analyst.producers):
        check_syntax(outline)
    if not outline or outline.problem:
        return not_analysed(
            analyst.path, project.problem(analyst.path) or SourceError("it is gone")
        )
    # Several streams can end in one loop, which is one mistake.
    chosen: dict[object, Report] = {}
    for report in (report for scope in facts for report in reports(scope)):
        key = (report.where, report.rule is TOOL_ERROR_UNBOUNDED)
        if key not in chosen or report.rule.default > chosen[key].rule.default:
            chosen[key] = report
    findings = [_finding(outline, report) for report in chosen.values()]
    findings.sort(key=lambda finding: (finding.location, finding.code))
    return FileResult(tuple(findings), tuple(_streams(outline, analyst, fates)))


def _finding(outline: Outline, report: Report) -> Finding:
    where = report.where
    if isinstance(where, Expr):
        start, end = span_of(where)
        scope = where.statement.scope
    else:
        start, end = where.start, where.head_end
        scope = where.scope
        if where.keyword == "def":
            scope, end = (
                where,
                outline.text.index(where.name, outline.mask.index("def", start) + 3)
                + len(where.name),
            )
    _, location, end_location = outline.span(start, end)
    return Finding(
        report.rule.code,
        report.message,
        outline.path,
        location,
        end_location,
        report.note,
        report.help,
        report.related,
        scope.qualified_name,
        outline.text[start:end],
    )


def _streams(outline: Outline, analyst: Analyst, fates: Iterable[Fate]) -> Iterator[StreamRecord]:
    uses: dict[StreamRecord, list[StreamUse]] = {}
    for offset, (_, contract) in sorted(analyst.producers.items()):
        if contract.errors:
            uses[_record(producer_name(outline.statement_at(offset)), contract)] = []
    for fate in fates:
        if fate.stream.contract.errors:
            statement: Statement = fate.site.statement
            use = StreamUse(statement.span, statement.scope.qualified_name, fate.verdict)
            uses.setdefault(_record(fate.stream.name, fate.stream.contract), []).append(use)
    return (record._replace(uses=tuple(sorted(set(found)))) for record, found in uses.items())


def _record(name: str, contract: Contract) -> StreamRecord:
    form = contract.errors[0]
    channel = form.channel.replace(ITEM, "item")
    return StreamRecord(name, channel, contract.after_error, contract.id, form.emitter, ())

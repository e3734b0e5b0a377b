"""Checking the definitions of one file that a task's leads point to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from iterlint.analysis.exports import exports_of_function, exports_of_name, gives_stream
from iterlint.analysis.frame import Everything
from iterlint.analysis.judging import check_scope
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.verdicts import ScopeFacts
from iterlint.contracts.describe import ITEM
from iterlint.contracts.model import Contract
from iterlint.engine.focus import Focus, LeadNames
from iterlint.engine.records import Setup, Task
from iterlint.finding import FileResult, Finding, StreamRecord, StreamUse
from iterlint.ir import nodes as ir
from iterlint.ir.files import File
from iterlint.ir.walk import definitions_in, expressions_in, names_bound_in, statements_in
from iterlint.rules.apply import reports
from iterlint.rules.rule import Report
from iterlint.source import filters
from iterlint.source.leads import EVERYTHING, Definition, Lead, definitions_of, leads_to
from iterlint.source.outline import Piece


class FileCheck:
    """`run` raises `SourceError` if a definition that it needs cannot be parsed."""

    def __init__(self, analysis: Summaries, file: File, task: Task, setup: Setup) -> None:
        self._analysis = analysis
        self._file = file
        self._task = task
        self._lists_streams, self._builds_fixes = setup.lists_streams, setup.builds_fixes
        self._is_whole = EVERYTHING in task.leads or EVERYTHING in task.mentioned
        self._producers = set(task.producers)
        self._names = LeadNames.of(task.mentioned, self._producers)
        self.passed_over: set[Definition] = set()
        self.parts: dict[int, FileResult] = {}
        self.exports: set[Lead] = set()
        self.followed = set(task.leads)
        self._has_streams = False

    def run(self) -> None:
        outline = self._file.outline
        pieces = filters.with_leads(outline, self._task.leads)
        pieces += filters.producers(outline) if self._task.is_first else []
        while pieces:
            self._check_pieces(sorted(set(pieces), key=lambda piece: piece.start))
            # The file's own leads are followed here and now, which saves a round for each.
            own = {lead._replace(homes=()) for lead in self.exports} - self.followed
            self.followed |= own
            self._producers |= definitions_of(self.exports)
            own |= leads_to(
                self.passed_over & self._producers, self._task.mentioned | self.followed
            )
            self.passed_over -= self._producers
            self._names = LeadNames.of(self._task.mentioned | self.followed, self._producers)
            pieces = [] if self._is_whole else filters.with_leads(outline, own)
        if self._has_streams and self._task.is_reported:
            self._file.check_syntax()

    def run_on(self, rows: range) -> range | None:
        """Checks only the function that holds these rows, if one does. Gives all of its rows."""
        outline = self._file.outline
        piece = outline.piece_on(rows[0])
        _, start, end = outline.span(piece.start, piece.end)
        if piece.kind != "def" or rows[0] < start.row or rows[-1] > end.row:
            return None
        self._check_pieces([piece])
        return range(start.row, end.row + 1)

    def _check_pieces(self, pieces: list[Piece]) -> None:
        namespaces: dict[Piece, None] = {}
        for piece in pieces:
            block = self._file.statements_of(piece, is_all_needed=True)
            parent = piece.parent or piece
            if piece.kind != "def":
                for name in sorted(names_bound_in(block)) if self.wants_exports else ():
                    if name != "*" and self._may_be_alias(piece, block, name):
                        self.exports.update(
                            exports_of_name(
                                self._analysis,
                                self._file.scope_of(parent),
                                name,
                                self._lists_streams,
                            )
                        )
            if piece.kind == "statement" and _takes_anything(block):
                namespaces[parent] = None
            if not piece.has_members:
                self._check_scopes(piece.start, definitions_in(block))
        for namespace in namespaces:
            scope = self._file.scope_of(namespace)
            lambdas = [
                e
                for e in expressions_in(self._file.own_statements(scope))
                if isinstance(e, ir.Lambda)
            ]
            self._check_scopes(
                -1 - namespace.body_start, [scope, *[s for e in lambdas for s in e.function.walk()]]
            )

    @property
    def wants_exports(self) -> bool:
        return bool(self._task.mentioned) or not self._is_whole

    def _may_be_alias(self, piece: Piece, block: ir.Block, name: str) -> bool:
        """An import under its own name is no new lead, and neither is one of something else."""
        imports = [
            s for s in statements_in(block) if isinstance(s, ir.Import) and s.target.id == name
        ]
        return not imports or any(
            i.member != name and i.member in self._names.every for i in imports
        )

    def _check_scopes(self, key: int, scopes: Iterable[ir.Scope]) -> None:
        findings: list[Finding] = []
        records: list[StreamRecord] = []
        for scope in scopes:
            focus = self._focus_on(scope)
            if scope.is_anonymous and not self._can_have_source(scope, focus):
                continue
            facts = check_scope(self._analysis, scope, focus)
            self.passed_over |= focus.passed_over if isinstance(focus, Focus) else set()
            is_producer = any(failure.stream for failure in facts.result.failures)
            self._has_streams |= is_producer or bool(facts.verdicts)
            if self.wants_exports:
                self.exports.update(
                    exports_of_function(self._analysis, facts, focus, self._lists_streams)
                )
            if self._task.is_reported:
                findings += [self._finding(report) for report in reports(facts)]
                records += _streams(facts) if self._lists_streams else ()
        if findings or records:
            self.parts[key] = FileResult(tuple(findings), tuple(records))

    def _finding(self, report: Report) -> Finding:
        where = report.where
        finding = Finding(
            report.rule.code,
            report.message,
            *where.span,
            report.note,
            "",
            report.related.span if report.related else None,
            where.scope.qualified_name,
            where.unit.text_of(where.ordinal),
        )
        if not self._builds_fixes:
            return finding
        from iterlint.fixes import advise  # Most files have no finding.

        advice = advise(self._analysis, report.remedy)
        return finding._replace(help=advice.help, fixes=advice.fixes)

    def _focus_on(self, scope: ir.Scope) -> Everything:
        if self._is_whole:
            return Everything()
        body = self._analysis.project.body
        outer = [body(function) for function in _functions_around(scope.parent)]
        return Focus(body(scope), outer, self._names, partial(gives_stream, self._analysis))

    def _can_have_source(self, scope: ir.Scope, focus: Everything) -> bool:
        """The first iterable of a comprehension belongs to the scope around it."""
        loops = [s for s in statements_in(scope.body) if isinstance(s, ir.For)]
        return any(map(focus.is_source, self._analysis.project.body(scope).calls)) or len(loops) > 1


def _functions_around(scope: ir.Scope | None) -> Iterator[ir.Scope]:
    while scope and not scope.is_namespace:
        yield scope
        scope = scope.parent


def _takes_anything(block: ir.Block) -> bool:
    has_loop = any(isinstance(statement, ir.For) for statement in statements_in(block))
    return has_loop or any(isinstance(e, ir.Call | ir.Lambda) for e in expressions_in(block))


def _streams(facts: ScopeFacts) -> Iterator[StreamRecord]:
    certain = [f for f in facts.result.failures if f.form and not (f.exemption or f.frame)]
    own = [failure.stream for failure in certain if failure.stream]
    if own and not facts.scope.is_anonymous:
        yield _record(facts.producer_name, own[0].contract)
    for verdict in facts.verdicts:
        if verdict.stream.contract.errors and verdict.is_certain:
            site = verdict.site
            label = verdict.exemption.label if verdict.exemption else ""
            use = StreamUse(site.span, site.scope.qualified_name, verdict.outcome.value, label)
            yield _record(verdict.stream.name, verdict.stream.contract)._replace(uses=(use,))


def _record(name: str, contract: Contract) -> StreamRecord:
    form = contract.errors[0]
    emitted_at = form.emitter.span if form.emitter else None
    channel = form.channel.replace(ITEM, "item")
    return StreamRecord(name, channel, contract.after_error, contract.id, emitted_at, ())

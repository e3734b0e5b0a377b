"""`--why`: what the analysis makes of the loops and calls on one line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Everything
from iterlint.analysis.judging import check_scope
from iterlint.analysis.origins import Origin, steps_to
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.verdicts import Verdict
from iterlint.finding import Explanation, Remark
from iterlint.ir import nodes as ir
from iterlint.ir.files import File
from iterlint.ir.walk import definitions_in, expressions_in, statements_in
from iterlint.rules import reasons
from iterlint.source import filters
from iterlint.source.outline import Piece

#: More callers than this say nothing new about a helper's loop.
_MOST_CALLERS = 8


def explain(analysis: Summaries, file: File, row: int) -> list[Explanation]:
    """Raises `SourceError` if the code on that line cannot be analysed."""
    piece = file.outline.piece_on(row)
    block = file.statements_of(piece) if piece.parent else ()
    blocks = [block, *[scope.body for scope in _scopes_in(block)]]
    loops = [s for b in blocks for s in statements_in(b) if isinstance(s, ir.For)]
    sites = [loop.site for loop in loops if _is_on(row, loop.site, loop.target)]
    calls = [
        e for b in blocks for e in expressions_in(b) if isinstance(e, ir.Call) and _is_on(row, e)
    ]
    verdicts = _verdicts(analysis, file, [piece])
    on_row = [v for v in verdicts if any(_is_on(row, place) for place in _places(v, file))]
    if not sites or (
        on_row and all(loop.target.scope.is_anonymous for loop in loops if loop.site in sites)
    ):
        found = [_explanation(verdict.site, reasons.of_verdict(verdict)) for verdict in on_row]
    else:
        found = [e for site in sites for e in _of_loop(analysis, file, site, verdicts)]
    if not found and calls:  # The outermost of those that begin on the line.
        call = max(calls, key=lambda call: (call.span.location.row, call.ordinal))
        found = [_explanation(call, reasons.of_no_stream(steps_to(analysis, call)))]
    return list(dict.fromkeys(found))


def _of_loop(
    analysis: Summaries, file: File, site: ir.Expr, verdicts: list[Verdict]
) -> list[Explanation]:
    own = [v for v in verdicts if v.site is site]
    own = own or [v for v in verdicts if not set(_places(v, file)).isdisjoint(site.walk())]
    steps = [] if own else steps_to(analysis, site)
    if any(step.origin is Origin.PARAMETER for step in steps):
        callers = filters.calling(file.outline, site.scope.named.name)[:_MOST_CALLERS]
        own = [v for v in _verdicts(analysis, file, callers) if site in _places(v, file)]
    found = [_explanation(verdict.site, reasons.of_verdict(verdict)) for verdict in own]
    return found or [_explanation(site, reasons.of_no_stream(steps))]


def _verdicts(analysis: Summaries, file: File, pieces: Iterable[Piece]) -> list[Verdict]:
    scopes: list[ir.Scope] = []
    for piece in (piece for piece in pieces if piece.parent):
        scopes += (
            [file.scope_of(piece.parent)] if piece.kind == "statement" and piece.parent else []
        )
        scopes += _scopes_in(file.statements_of(piece)) if not piece.has_members else []
    found = [
        v for s in dict.fromkeys(scopes) for v in check_scope(analysis, s, Everything()).verdicts
    ]
    # What a comprehension hands back is judged again in the function around it.
    return [v for v in found if not (v.source.scope.is_anonymous and v.first(Event.GIVEN_BACK))]


def _scopes_in(block: ir.Block) -> list[ir.Scope]:
    lambdas = [expr.function for expr in expressions_in(block) if isinstance(expr, ir.Lambda)]
    return [*definitions_in(block), *[scope for function in lambdas for scope in function.walk()]]


def _places(verdict: Verdict, file: File) -> Iterator[ir.Expr]:
    """Where, in one file, the stream is made or taken."""
    takers = [site for _, trace in verdict.all_forms for site in (*trace.consumers, trace.source)]
    return (e for e in (verdict.site, verdict.source, *takers) if e and e.scope.path == file.path)


def _is_on(row: int, *exprs: ir.Expr) -> bool:
    spans = [expr.span for expr in exprs]
    return min(s.location.row for s in spans) <= row <= max(s.end_location.row for s in spans)


def _explanation(subject: ir.Expr, remarks: Iterable[Remark]) -> Explanation:
    return Explanation(subject.span, subject.unit.text_of(subject.ordinal), tuple(remarks))

"""Adding a check: the first slot that is safe, with each reaction that suits it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from iterlint.analysis.summaries import Summaries
from iterlint.analysis.verdicts import Verdict
from iterlint.contracts.describe import ITEM
from iterlint.contracts.model import ErrorForm, Reaction
from iterlint.finding import Fix
from iterlint.fixes import imports, slots, statements
from iterlint.fixes.draft import Advice, Draft, Unsafe
from iterlint.fixes.jobs import after_jobs
from iterlint.fixes.reactions import TITLES, Writer, ranked
from iterlint.fixes.slots import Request, Slot
from iterlint.fixes.unrolling import in_unrolled_loop
from iterlint.ir import nodes as ir

Placer = Callable[[Draft, Request], Slot]


def add_check(analysis: Summaries, verdict: Verdict, form: ErrorForm) -> Advice:
    if not verdict.stream.contract.errors:
        return _iterate(analysis, verdict)
    request, fixes = Request(verdict, form), list[Fix]()
    for at, placer in _placers(analysis, verdict):
        with suppress(Unsafe):
            fixes = _fixes(lambda at=at: Draft(analysis, at), request, placer)  # type: ignore[misc]
        if fixes:
            break
    if fixes and fixes[0].is_preferred:
        return Advice(fixes[0].message, tuple(fixes))
    return Advice(_in_words(analysis, request), tuple(fixes))


def _placers(analysis: Summaries, verdict: Verdict) -> Iterator[tuple[ir.Expr, Placer]]:
    consumer, decoder, contract = verdict.consumer, verdict.decoder, verdict.stream.contract
    if contract.runs == "job":
        yield consumer.site, after_jobs
        return
    is_ours = not consumer.via and _serves_only(analysis, consumer.site.scope.named, verdict)
    if consumer.kind == "loop" and is_ours:
        yield consumer.site, slots.in_loop
    if decoder:
        yield from [(decoder.site, slots.after_decoding)] if not decoder.via else ()
    elif contract.delivery != "stream":
        yield verdict.stream.waiter or verdict.source, slots.after_source
    if consumer.kind == "comprehension" and is_ours:
        yield consumer.site, in_unrolled_loop
    elif consumer.kind in ("collect", "take", "none") and is_ours and contract.delivery == "stream":
        yield consumer.site, slots.instead_of_draining
        yield consumer.site, slots.after_taking


def _serves_only(analysis: Summaries, function: ir.Scope, verdict: Verdict) -> bool:
    """A helper that has other callers may be given other streams, which the check does not fit."""
    if function is verdict.source.scope.named:
        return True
    return bool(analysis.project.file(function.path).calling(function.name, 1))


def _fixes(new_draft: Callable[[], Draft], request: Request, placer: Placer) -> list[Fix]:
    draft = new_draft()
    best, others = ranked(draft, request, placer(draft, request))
    fixes: list[Fix] = []
    for reaction in (*best, *others):
        with suppress(Unsafe):
            draft = _written(new_draft(), request, placer, reaction)
            fixes.append(draft.finished(reaction, TITLES[reaction], not fixes and reaction in best))
    return fixes


def _written(draft: Draft, request: Request, placer: Placer, reaction: Reaction) -> Draft:
    slot = placer(draft, request)
    slot.write(Writer(draft, request, slot).handling(reaction))
    return draft


def _in_words(analysis: Summaries, request: Request) -> str:
    def sketch() -> Draft:
        return Draft(analysis, request.verdict.site, is_sketch=True)

    draft = sketch()
    for reaction in ranked(draft, request, slots.in_words_only(draft, request))[0]:
        with suppress(Unsafe):
            return _written(sketch(), request, slots.in_words_only, reaction).words(
                TITLES[reaction]
            )
    return f"check each item with `{request.form.check.replace(ITEM, 'item')}`"


def _iterate(analysis: Summaries, verdict: Verdict) -> Advice:
    """For a stream whose items carry no error. To run it is enough."""
    title = "iterate the result"
    with suppress(Unsafe):
        draft = Draft(analysis, verdict.site)
        is_statement = draft.body.is_discarded(verdict.site) and not verdict.site.parent
        # The items of a project's own validator are errors, and a list of them would go unread.
        is_plain = is_statement and verdict.stream.contract.id != "inferred"
        if is_plain and not statements.is_async_stream(draft, verdict):
            imports.import_like(draft, "list", ())
            statements.enclose_in_call(draft, draft.node, "list")
            draft.say("put it in `list(...)`")
            return draft.advice("iterate", title)
    return Advice(title)

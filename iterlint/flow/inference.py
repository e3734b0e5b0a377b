"""The errors that a generator makes itself."""

from __future__ import annotations

from typing import NamedTuple

from iterlint.contracts.describe import describe
from iterlint.contracts.model import ErrorForm
from iterlint.contracts.shapes import Item
from iterlint.contracts.vocabulary import MENTIONS_ERROR, names_problem_list
from iterlint.flow.continuation import continuation
from iterlint.flow.distinguish import Yielded, split, variants
from iterlint.flow.guards import conditions
from iterlint.flow.sketch import SUSPECT, Sketcher
from iterlint.resolve.functions import yields_of
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement


class OwnErrors(NamedTuple):
    forms: tuple[ErrorForm, ...] = ()
    #: The statements that yield them.
    statements: tuple[Statement, ...] = ()
    #: Whether the generator yields nothing else, as a validator does.
    are_all: bool = False


def may_make_errors(definition: Statement) -> bool:
    """Whether a generator's text leaves room for an error item of its own."""
    if MENTIONS_ERROR.search(definition.text):
        return True
    # Otherwise a helper would have to build it, in the `yield` or in a variable that is yielded.
    masked = definition.outline.mask
    for statement in definition.mentioning("yield"):
        head = statement.masked_head
        if head.startswith("yield from"):
            continue
        if "(" in head or "'" in head:
            return True
        for word in statement.words - {"yield"}:
            if any(
                not s.keyword and "(" in masked[at : s.end] and s.head.startswith(word)
                for s, at in definition.mentions(word)
            ):
                return True
    return False


def own_errors(resolver: Resolver, definition: Statement) -> OwnErrors:
    sketcher = Sketcher(resolver)
    yields = [op for op in yields_of(definition) if op.operands]
    items = [
        Yielded(shape, op.statement)
        for op in yields
        if op.op == "yield"
        for shape in variants(sketcher.sketch(op.operands[0]))
    ]
    errors, others = split(items)
    if not errors:
        return OwnErrors()
    delegates = any(op.op == "yield from" for op in yields)
    has_others = any(item.shape != SUSPECT for item in others) or (
        delegates and not all(map(_is_problem_report, errors))
    )
    if not has_others or names_problem_list(definition.name):
        return OwnErrors(
            are_all=all(isinstance(e.shape, Item) and e.shape.kind == "exception" for e in errors)
            or has_others
            or delegates
        )
    forms = []
    for shape, statement in errors:
        when = conditions(resolver, statement)
        if when is not None:
            outcome, endless = continuation(statement)
            channel, check = describe(shape)
            forms.append(
                ErrorForm(shape, channel, check, False, outcome, endless, when, statement.span)
            )
    return OwnErrors(tuple(forms), tuple(dict.fromkeys(error.statement for error in errors)))


def _is_problem_report(error: Yielded) -> bool:
    """Whether an error is one that a validator would make, so that it may delegate to others."""
    is_caught = any(clause.keyword == "except" for clause in error.statement.enclosing())
    return isinstance(error.shape, Item) and error.shape.kind == "exception" and not is_caught

"""The errors that a generator makes itself."""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.contracts.describe import describe
from iterlint.contracts.model import ErrorForm
from iterlint.contracts.shapes import Item, Shape
from iterlint.contracts.vocabulary import names_problem_list
from iterlint.flow.producer.continuation import continuation
from iterlint.flow.producer.distinguish import Yielded, may_be_error, split, variants
from iterlint.flow.producer.guards import conditions
from iterlint.flow.producer.marks import SUSPECT, stems_from_exception
from iterlint.flow.producer.sketch import Sketcher
from iterlint.lower.parse import head_of
from iterlint.resolve.functions import yields_of
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

_FROM_QUEUE = re.compile(r"\.\s*get(?:_nowait)?\s*\(\s*(?:\)|timeout)")
_TESTS_FOR_ERROR = re.compile(r"[.\"'](?:error|ERROR|failed|FAILED)\b(?!\()")


class OwnErrors(NamedTuple):
    forms: tuple[ErrorForm, ...] = ()
    #: The statements that yield them.
    statements: tuple[Statement, ...] = ()
    #: Whether the generator yields nothing else, as a validator does.
    are_all: bool = False


def own_errors(resolver: Resolver, definition: Statement) -> OwnErrors:
    sketcher = Sketcher(resolver, definition)
    hinted = list(filter(sketcher.hints.may_give_error, definition.mentioning("yield")))
    items = _yielded(sketcher, hinted)
    if not any(map(may_be_error, items)):
        return OwnErrors()
    rest = sorted(set(definition.mentioning("yield")) - set(hinted), key=lambda s: s.start)
    errors, others = split(items, _yielded(Sketcher(resolver, definition, is_thorough=True), rest))
    if not errors:
        return OwnErrors()
    delegates = any(op.op == "yield from" for op in yields_of(definition))
    has_others = any(item.shape != SUSPECT for item in others) or (
        delegates and not all(map(_is_problem_report, errors))
    )
    if not has_others or names_problem_list(definition.name):
        is_sure = has_others or delegates or all(stems_from_exception(e.shape) for e in errors)
        return OwnErrors(are_all=is_sure)
    forms = []
    for shape, statement in errors:
        when = conditions(resolver, statement)
        if when is not None:
            outcome, endless = continuation(resolver, statement)
            channel, check = describe(shape, any(_differs(shape, other.shape) for other in others))
            forms.append(
                ErrorForm(shape, channel, check, False, outcome, endless, when, statement.span)
            )
    return OwnErrors(tuple(forms), tuple(dict.fromkeys(error.statement for error in errors)))


def _yielded(sketcher: Sketcher, statements: list[Statement]) -> list[Yielded]:
    return [
        Yielded(shape, statement)
        for statement in statements
        for effect in head_of(statement).effects
        if effect.op == "yield" and effect.operands
        for shape in variants(sketcher.sketch(effect.operands[0]))
    ]


def _differs(error: Shape, other: Shape) -> bool:
    """Whether another item may lack what the check for an error reads."""
    if not isinstance(error, Item) or not isinstance(other, Item):
        return True
    return error.kind != other.kind or error.classes[:1] != other.classes[:1]


def _is_problem_report(error: Yielded) -> bool:
    """Whether an error is one that a validator would make, so that it may delegate to others."""
    is_caught = error.statement.is_in_handler
    return isinstance(error.shape, Item) and error.shape.kind == "exception" and not is_caught


def relays_queue(resolver: Resolver, definition: Statement) -> bool:
    """Whether a generator yields whatever others have put on a queue, with no word of errors."""
    text = definition.outline.mask[definition.head_end : definition.end]
    if not _FROM_QUEUE.search(text) or _TESTS_FOR_ERROR.search(definition.full_code):
        return False
    for statement in definition.mentioning("yield"):
        setters = [
            s for name in statement.words for s in resolver.bindings.candidates(definition, name)
        ]
        if any(_FROM_QUEUE.search(source.masked_head) for source in (statement, *setters)):
            return True
    return False

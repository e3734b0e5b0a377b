"""The tests that a statement stands behind."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from iterlint.contracts.model import Condition
from iterlint.contracts.vocabulary import MENTIONS_ERROR
from iterlint.lower.nodes import Attr, Const, Display, Expr, Name, Op
from iterlint.lower.parse import head_of
from iterlint.lower.signature import signature_of
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

_ENDS_STREAM = re.compile(r"\bis (?!not\b)\w+\)*:")
#: How far back a guard clause is sought. Modes are tested right before the `yield`, or at the top.
_REACH = 12


class Guard(NamedTuple):
    test: Expr
    holds: bool
    #: Whether the other way raises, as a strict mode does.
    otherwise_raises: bool


def guards(statement: Statement, names: Collection[str]) -> Iterator[Guard]:
    """The simple tests that hold at a statement, from the heads that mention one of the names."""
    for place in (statement, *statement.enclosing()):
        first = place.opener
        earlier = place.parent.body[max(first.index - _REACH, 0) : first.index]
        for clause in earlier:
            ending = _ending(clause)
            if clause.keyword == "if" and ending in ("raise", "return", "continue", "break"):
                yield from _guards_in(clause, names, False, ending == "raise")
        if place is not statement and first.keyword == "if":
            clauses = place.parent.body[max(place.index - _REACH, first.index) : place.index + 2]
            raises = any(_ending(clause) == "raise" for clause in clauses if clause is not place)
            for clause in clauses:
                if clause.index <= place.index and clause.keyword != "else":
                    yield from _guards_in(clause, names, clause is place, raises)


def conditions(
    resolver: Resolver, statement: Statement, among: Collection[str] | None = None
) -> tuple[Condition, ...] | None:
    """What a function's arguments must be for a statement to run.

    `None` if an attribute decides between it and raising, since no call shows which it will be.
    """
    definition = statement.scope
    parameters = signature_of(definition).parameters
    is_method = (
        definition.scope.keyword == "class" and "staticmethod" not in definition.decorator_names
    )
    by_name = {
        p.name: (i - is_method, p)
        for i, p in enumerate(parameters)
        if i >= is_method and (among is None or p.name in among)
    }
    found = []
    for guard in guards(statement, among or [parameter.name for parameter in parameters]):
        subject, test, values = _comparison(guard)
        # A precondition, further up, is no mode.
        is_beside = (
            statement.parent is subject.statement.parent
            or statement.parent.opener is subject.statement.opener
        )
        is_switch = guard.otherwise_raises and is_beside and statement.parent is not definition
        if isinstance(subject, Attr) and is_switch and _is_own(subject) and test:
            return None
        if not isinstance(subject, Name) or subject.id not in by_name or not test:
            continue
        index, parameter = by_name[subject.id]
        default = parameter.default
        is_rebound = len(resolver.bindings.of(definition, subject.id)) > 1
        is_plain = parameter.kind not in ("*", "**") and (not default or isinstance(default, Const))
        if is_rebound or not is_plain:
            continue
        position = index if parameter.kind == "positional" else None
        usual = default.value if isinstance(default, Const) else None
        # What is passed in place of a default of `None` is seldom `None` itself.
        is_option = default is not None and usual is None and test in ("false", "equals")
        is_mode = is_option or (guard.otherwise_raises and isinstance(usual, (bool, str)))
        found += [Condition(subject.id, test, v, position, usual, not is_mode) for v in values]
    return tuple(found)


def excludes_errors(name: Name) -> bool:
    """Whether a test of a variable may keep its errors from this use."""
    for test, holds, _ in guards(name.statement, [name.id]):
        text = test.statement.code
        if not holds and not MENTIONS_ERROR.search(text) and _ENDS_STREAM.search(text):
            continue
        asks_for_error = MENTIONS_ERROR.search(text) or isinstance(test, Name)
        is_negative = isinstance(test, Op) and test.op in ("is", "!=", "not in")
        if not (asks_for_error and holds != is_negative):
            return True
    return False


def _is_own(attribute: Attr) -> bool:
    return isinstance(attribute.base, Name) and attribute.base.id == "self"


def _comparison(guard: Guard) -> tuple[Expr, str, list[object]]:
    """A guard as its subject, a condition's test (empty if there is none), and values for that."""
    test = guard.test
    if not isinstance(test, Op):
        return test, "true" if guard.holds else "false", [None]
    if test.op not in ("==", "is", "in", "!=", "is not", "not in"):
        return test, "", []
    subject, other = test.operands
    items = other.items if isinstance(other, Display) else [other]
    values = [item.value for item in items if isinstance(item, Const)]
    equals = guard.holds == (test.op in ("==", "is", "in"))
    is_null_test = isinstance(subject, Attr) and None in values
    if len(values) != len(items) or (equals and len(values) > 1) or is_null_test:
        return subject, "", []
    return subject, "equals" if equals else "differs", values


def _ending(clause: Statement) -> str:
    return clause.body[-1].keyword if clause.body else ""


def _guards_in(
    clause: Statement, names: Collection[str], holds: bool, raises: bool
) -> Iterator[Guard]:
    test = None if clause.words.isdisjoint(names) else head_of(clause).value
    pending = [(test, holds)] if test else []
    while pending:
        test, holds = pending.pop()
        if isinstance(test, Op) and test.op == "not":
            pending.append((test.operands[0], not holds))
        elif isinstance(test, Op) and test.op == ("and" if holds else "or"):
            pending += [(operand, holds) for operand in test.operands]
        else:
            yield Guard(test, holds, raises)

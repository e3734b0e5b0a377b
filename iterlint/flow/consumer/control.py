"""Compound statements: which of their blocks the error item can enter, and where those meet again.

Each function takes the clauses of one statement, and says whether its end can be reached.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from iterlint.contracts.shapes import NOBODY, Fault, Known, Shape
from iterlint.flow.consumer import access, patterns
from iterlint.flow.consumer.predicates import Verdict, is_false
from iterlint.flow.consumer.structure import has_implicit_else, is_trivial
from iterlint.flow.values import Env, carriers, is_tracked, join_envs
from iterlint.lower.nodes import Expr
from iterlint.lower.parse import head_of
from iterlint.source.outline import Statement

if TYPE_CHECKING:
    from iterlint.flow.consumer.walker import Walker

#: Enough for a value to travel through the variables of any real loop.
_MAX_ROUNDS = 4


@dataclass(slots=True)
class Round:
    """One pass through a loop's body."""

    #: The owners whose error item it is about.
    owners: Sequence[int]
    has_else: bool
    breaks: list[Env | None] = field(default_factory=list)
    continues: list[Env | None] = field(default_factory=list)


def _if(walker: Walker, clauses: list[Statement]) -> bool:
    def decide(clause: Statement) -> Verdict:
        return Known(True, NOBODY) if clause.keyword == "else" else _test(walker, clause)

    return _branches(walker, clauses, decide)


def _test(walker: Walker, clause: Statement) -> Verdict:
    head = walker.head(clause)
    return walker.test(head.value) if head and head.value else None


def _match(walker: Walker, clauses: list[Statement]) -> bool:
    head = walker.head(clauses[0])
    subject = (head and head.value) or Expr()
    with walker.testing():
        value = walker.evaluate(subject)

    def decide(clause: Statement) -> Verdict:
        case = head_of(clause) if is_tracked(value) else walker.head(clause)
        if not case or not case.pattern:
            return None
        with walker.testing():
            verdict = patterns.match(walker, case.pattern, value, subject)
        if not case.value or is_false(verdict):
            return verdict
        guard = walker.test(case.value)
        return verdict if guard and guard.value else guard

    return _branches(walker, clauses[0].body, decide)


def _branches(
    walker: Walker, clauses: Sequence[Statement], decide: Callable[[Statement], Verdict]
) -> bool:
    doubts = (walker.doubts, walker.foreign_doubts)
    ends: list[Env | None] = []
    verdicts: list[Verdict] = []
    first_check = len(walker.trace.checks)
    for clause in clauses:
        verdicts.append(verdict := decide(clause))
        if verdict is None:
            walker.doubts += 1
            walker.foreign_doubts += clause.words.isdisjoint(walker.env)
        elif verdict.basis != "field" and verdict.owner != NOBODY:
            walker.sorted_out |= {verdict.owner}
        if is_false(verdict):
            continue
        if not is_trivial(clause.body):
            first_check = _react(walker, verdicts if verdict else [], first_check)
        before, sorted_out = walker.env, walker.sorted_out
        walker.env, walker.sorted_out = dict(before), sorted_out if verdict else frozenset()
        ends.append(walker.end_of(clause.body))
        walker.env, walker.sorted_out = before, sorted_out
        if verdict:
            break
    else:
        ends.append(walker.env)
        if has_implicit_else(clauses):
            _react(walker, verdicts, first_check)
    # What follows a branch that may have left is as uncertain as that branch.
    if None not in ends:
        walker.doubts, walker.foreign_doubts = doubts
    return walker.go_on_from(ends)


def _react(walker: Walker, verdicts: Sequence[Verdict], first_check: int) -> int:
    """Notes that the tests so far have led to a branch that does something."""
    for owner in walker.trace.checks[first_check:]:
        walker.trace.consumer(owner).reacted = True
    walker.react_to(verdicts)
    return len(walker.trace.checks)


def _for(walker: Walker, clauses: list[Statement]) -> bool:
    loop = clauses[0]
    head = walker.head(loop)
    element = None
    if head and head.value:
        iterable = walker.evaluate(head.value)
        element = access.elements(walker, iterable, head.value, "loop")
        if isinstance(iterable, Known) and not iterable.value:
            return all(walker.block(clause.body) for clause in clauses[1:])
        if isinstance(element, Fault) and not is_trivial(loop.body):
            walker.check(element.owner)  # Every item is an error, so the body is the reaction.

    def begin(item: Shape) -> Verdict:
        current = walker.head(loop) if item is None else head_of(loop)
        if current and current.value:
            access.assign(walker, current.targets[0], item, current.value)
            walker.note_if_unused(current.targets[0], current.value, loop.head_end, loop.end)
        return None

    return _rounds(walker, clauses, begin, element)


def _while(walker: Walker, clauses: list[Statement]) -> bool:
    return _rounds(walker, clauses, lambda _: _test(walker, clauses[0]), None)


def _rounds(
    walker: Walker, clauses: list[Statement], begin: Callable[[Shape], Verdict], item: Shape
) -> bool:
    """One round on the error item, then rounds on ordinary items until nothing changes."""
    breaks: list[Env | None] = []
    state, calm = walker.env, walker.trace.calm
    for _ in range(_MAX_ROUNDS):
        current = Round(sorted({part.owner for part in carriers(item)}), len(clauses) > 1)
        walker.env = dict(state)
        merged = join_envs([state, *_round(walker, clauses[0], current, begin, item)]) or {}
        breaks += current.breaks
        if merged == state and item is None:
            break
        state, item = merged, None
        walker.trace.calm = calm + 1
    walker.env, walker.trace.calm = state, calm
    finished = walker.end_of(clauses[1].body) if len(clauses) > 1 else state
    return walker.go_on_from([finished, *breaks])


def _round(
    walker: Walker, loop: Statement, current: Round, begin: Callable[[Shape], Verdict], item: Shape
) -> list[Env | None]:
    with walker.in_doubt():
        walker.foreign_doubts = 0 if current.owners else walker.foreign_doubts
        walker.on_error = walker.on_error | dict.fromkeys(current.owners, walker.doubts)
        verdict = begin(item)
        ends: list[Env | None] = [dict(walker.env)] if loop.keyword == "while" else []
        if not is_false(verdict):
            walker.rounds.append(current)
            ends.append(walker.end_of(loop.body))
            walker.rounds.pop()
    return [*ends, *current.continues]


def _with(walker: Walker, clauses: list[Statement]) -> bool:
    head = walker.head(clauses[0])
    for manager, target in head.items if head else ():
        value = walker.evaluate(manager)
        if target:
            access.assign(walker, target, value, manager)
    entry, since = dict(walker.env), len(walker.history)
    if walker.block(clauses[0].body):
        return True
    walker.env = walker.at_any_time(entry, since)
    return "suppress" in clauses[0].words


def _try(walker: Walker, clauses: list[Statement]) -> bool:
    entry, since = dict(walker.env), len(walker.history)
    # A missing value is expected where its dereference is caught.
    walker.doubts += any("AttributeError" in clause.words for clause in clauses)
    ends = [walker.end_of(clauses[0].body)]
    interrupted = walker.at_any_time(entry, since)
    for clause in clauses[1:]:
        if clause.keyword == "except":
            ends.append(_handler(walker, clause, dict(interrupted)))
        elif clause.keyword == "else" and ends[0] is not None:
            walker.env = ends[0]
            ends[0] = walker.end_of(clause.body)
    if clauses[-1].keyword != "finally":
        return walker.go_on_from(ends)
    walker.go_on_from([*ends, walker.at_any_time(entry, since)])
    return walker.block(clauses[-1].body) and any(end is not None for end in ends)


def _handler(walker: Walker, clause: Statement, env: Env) -> Env | None:
    with walker.in_doubt():
        walker.env, walker.sorted_out = env, frozenset()
        walker.foreign_doubts += 1
        head = walker.head(clause)
        for target in head.targets if head else ():
            access.assign(walker, target, None, target)
        return walker.end_of(clause.body)


COMPOUND: dict[str, Callable[[Walker, list[Statement]], bool]] = {
    "if": _if,
    "match": _match,
    "for": _for,
    "while": _while,
    "with": _with,
    "try": _try,
}

"""What a producer does after a `yield`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from iterlint.lower.nodes import target_names
from iterlint.lower.parse import head_of
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import CONTINUATIONS, LOOPS, SCOPES, Statement

_EXITS = ("return", "raise", "break")
_FOR_EVER = re.compile(r"while\W*(True|1)\W*:")


class Continuation(NamedTuple):
    #: "stops", "continues", "mixed" or "raises".
    outcome: str
    endless: bool = False


def continuation(statement: Statement) -> Continuation:
    may_stop = is_bounded = False
    place = statement
    while True:
        for following in _after(place):
            keyword = following.keyword
            if keyword in ("return", "raise"):
                return Continuation("stops" if keyword == "return" else "raises")
            if keyword in ("break", "continue"):
                place = next((c for c in following.enclosing() if c.keyword in LOOPS), place.scope)
                if keyword == "continue":
                    return _continues(statement, place, may_stop, is_bounded)
                break
            inner = [] if keyword in SCOPES else [s for s in (following, *following.walk())]
            # A closing event right after the error does not make the stream go on.
            if (place is not statement or keyword in LOOPS) and any(
                "yield" in s.words for s in inner
            ):
                if not any(clause.keyword in LOOPS for clause in place.enclosing()):
                    return Continuation("mixed" if may_stop else "continues")
            is_bounded |= any(s.keyword in _EXITS for s in inner)
            if place is statement and keyword not in LOOPS:
                may_stop |= any(s.keyword in ("return", "break") for s in inner)
        else:
            place = place.parent
            if place.keyword in LOOPS:
                return _continues(statement, place, may_stop, is_bounded)
        if place.keyword in SCOPES:
            return Continuation("stops")


def unset_name(resolver: Resolver, statement: Statement) -> str | None:
    """A name that the failed `try` would have set, and that the code after its handler reads."""
    handler = statement.parent
    if handler.keyword != "except" or any(
        s.keyword in (*_EXITS, "continue") for s in handler.walk()
    ):
        return None
    attempt = handler.opener
    steps = [step for step in attempt.body if not step.keyword]
    risky = next(
        (step.start for step in attempt.body if "(" in step.text or "[" in step.text), None
    )
    names = [
        name.id
        for step in steps
        if risky is not None and step.start >= risky and "=" in step.masked_head
        for target in head_of(step).targets
        if not head_of(step).augmented
        for name, _ in target_names(target)
    ]
    handler_sets = any("=" in step.masked_head and head_of(step).targets for step in handler.walk())
    for name in names:
        bindings = resolver.bindings.of(statement.scope, name)
        end = attempt.clauses[-1].end
        is_set_elsewhere = any(
            b.statement.start < end and not attempt.contains(b.statement) for b in bindings
        )
        if not is_set_elsewhere and resolver.bindings.is_local(statement.scope, name):
            rebinders = {binding.statement for binding in bindings}
            if _is_read_next(attempt, name, rebinders, handler_sets):
                return name
    return None


def _is_read_next(attempt: Statement, name: str, rebinders: set[Statement], has_flag: bool) -> bool:
    for following in _after(attempt):
        inner = [following, *following.walk()]
        if any(step in rebinders for step in inner):
            return False
        is_unconditional = following.keyword not in (*CONTINUATIONS, *SCOPES)
        reads = following.outline.occurrences(name, following.start, following.head_end)
        masked = following.outline.mask
        if is_unconditional and any(_is_variable(masked, at, name) for at in reads):
            return not (has_flag and re.search(r"\b(if|and|or)\b", following.masked_head))
        if any(step.keyword in (*_EXITS, "continue") for step in inner):
            return False
    return False


def _is_variable(masked: str, at: int, name: str) -> bool:
    return masked[at - 1] != "." and not re.compile(r"\s*=(?!=)").match(masked, at + len(name))


def _continues(
    statement: Statement, loop: Statement, may_stop: bool, is_bounded: bool
) -> Continuation:
    retries = statement.parent.keyword == "except" and _FOR_EVER.match(loop.masked_head)
    is_bounded |= any(step.keyword in _EXITS for step in statement.parent.walk())
    return Continuation("mixed" if may_stop else "continues", bool(retries) and not is_bounded)


def _after(place: Statement) -> Iterator[Statement]:
    """The statements that follow a statement, or the compound statement that a clause is part of."""
    if place.keyword == "case":
        return
    siblings = place.parent.body
    index = place.index + 1
    while index < len(siblings) and siblings[index].keyword in CONTINUATIONS:
        index += 1
    for following in range(index, len(siblings)):
        yield siblings[following]

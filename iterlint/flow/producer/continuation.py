"""What a producer does after a `yield`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from iterlint.contracts.vocabulary import MENTIONS_ERROR
from iterlint.flow.exits import calls_dead_end, keyword_of
from iterlint.lower.nodes import target_names
from iterlint.lower.parse import head_of
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import CONTINUATIONS, LOOPS, SCOPES, Statement

_EXITS = ("return", "raise", "break")
_FOR_EVER = re.compile(r"while\W*(True|1)\W*:")
_SETS_FLAG = re.compile(r"(\w+)=\(*(?:True|False)\)*")
_TESTS_ERROR = re.compile(r"if[ (]+(\w+)(?: is not None)?\)*:")
_CALLS = re.compile(r"[\w)](?<!\byield)(?<!\breturn)\(")
_NOT_READ = re.compile(r"\s*(?:=(?!=)|in\b)")


class Continuation(NamedTuple):
    #: "stops", "continues", "mixed" or "raises".
    outcome: str
    endless: bool = False


def continuation(resolver: Resolver, statement: Statement) -> Continuation:
    if _raises_later(statement):
        return Continuation("raises")
    may_stop = is_bounded = False
    place = statement
    while place.keyword not in SCOPES:
        for following in _after(place):
            keyword = keyword_of(resolver, following)
            if _tests_what_was_yielded(following, statement):
                keyword = keyword_of(resolver, following.body[-1]) or keyword
            if keyword in ("return", "raise"):
                return Continuation("stops" if keyword == "return" else "raises")
            if keyword in ("break", "continue"):
                place = enclosing_loop(following) or place.scope
                if keyword == "continue":
                    return _continues(statement, place, may_stop, is_bounded)
                break
            inner = [] if keyword in SCOPES else [following, *following.walk()]
            # A closing event right after the error does not make the stream go on.
            is_later = place is not statement or keyword in LOOPS
            if is_later and not enclosing_loop(place) and any("yield" in s.words for s in inner):
                return Continuation("mixed" if may_stop else "continues")
            is_bounded |= any(step.keyword in _EXITS for step in inner)
            may_stop |= not is_later and any(step.keyword in ("return", "break") for step in inner)
        else:
            place = place.parent
            if place.keyword in LOOPS and not _ends_loop(statement, place):
                return _continues(statement, place, may_stop, is_bounded)
    return Continuation("stops")


def enclosing_loop(statement: Statement) -> Statement | None:
    return next((clause for clause in statement.enclosing() if clause.keyword in LOOPS), None)


def unset_name(resolver: Resolver, statement: Statement) -> str | None:
    """A name that the failed `try` would have set, and that the code after its handler reads."""
    handler, scope = statement.parent, statement.scope
    if handler.keyword != "except":
        return None
    if any(keyword_of(resolver, step) in (*_EXITS, "continue") for step in handler.walk()):
        return None
    attempt = handler.opener
    end = attempt.last_clause.end
    has_flag = any("=" in step.masked_head and head_of(step).targets for step in handler.walk())
    for name in _set_by_risky_steps(attempt):
        binders = {binding.statement for binding in resolver.bindings.of(scope, name)}
        is_set_elsewhere = any(s.start < end and not attempt.contains(s) for s in binders)
        is_private = not is_set_elsewhere and resolver.bindings.is_local(scope, name)
        if is_private and _is_read_next(attempt, name, binders, has_flag):
            return None if any(calls_dead_end(resolver, step) for step in handler.body) else name
    return None


def _set_by_risky_steps(attempt: Statement) -> Iterator[str]:
    """The names that a `try` assigns, from its first step that can fail."""
    can_fail = False
    for step in attempt.walk():
        can_fail |= _CALLS.search(step.masked_code) is not None
        is_assignment = can_fail and not step.keyword and "=" in step.masked_head
        if is_assignment and (step.parent is attempt or step.parent.keyword == "with"):
            head = head_of(step)
            for target in () if head.augmented else head.targets:
                yield from (name.id for name, _ in target_names(target))


def _is_read_next(attempt: Statement, name: str, binders: set[Statement], has_flag: bool) -> bool:
    outline = attempt.outline
    for following in _after(attempt):
        inner = [following, *following.walk()]
        if not binders.isdisjoint(inner):
            return False
        found = outline.occurrences(name, following.start, following.head_end)
        uses = [at for at in found if not outline.is_attribute(at)]
        if uses and following.keyword not in (*CONTINUATIONS, *SCOPES):
            is_guarded = has_flag and not following.words.isdisjoint(("if", "and", "or"))
            return not is_guarded and not any(
                _NOT_READ.match(outline.mask, at + len(name)) for at in uses
            )
        if any(step.keyword in (*_EXITS, "continue") for step in inner):
            return False
    return False


def _raises_later(statement: Statement) -> bool:
    """Whether the error is kept in a variable, to be raised when the loop is over."""
    loop = enclosing_loop(statement)
    for raising in statement.scope.mentioning("raise") if loop else ():
        guard = raising.parent
        if loop and guard.keyword == "if" and guard.start >= loop.end:
            names = [word for word in guard.words if MENTIONS_ERROR.search(word)]
            if any(re.search(rf"\b{name}=(?!=)", loop.full_code) for name in names):
                return True
    return False


def _tests_what_was_yielded(test: Statement, statement: Statement) -> bool:
    """For `yield value, err` and then `if err: return`."""
    found = _TESTS_ERROR.fullmatch(test.masked_code) if test.keyword == "if" and test.body else None
    return bool(found and found[1] in statement.words and MENTIONS_ERROR.search(found[1]))


def _ends_loop(statement: Statement, loop: Statement) -> bool:
    """Whether the branch that yields also sets the flag that its `while` tests."""
    flags = (_SETS_FLAG.fullmatch(step.masked_code) for step in statement.parent.body)
    is_in_branch = loop.keyword == "while" and statement.parent is not loop
    return is_in_branch and any(flag and flag[1] in loop.words for flag in flags)


def _continues(
    statement: Statement, loop: Statement, may_stop: bool, is_bounded: bool
) -> Continuation:
    retries = statement.parent.keyword == "except" and _FOR_EVER.match(loop.masked_head)
    is_bounded |= any(step.keyword in _EXITS for step in statement.parent.walk())
    return Continuation("mixed" if may_stop else "continues", bool(retries) and not is_bounded)


def _after(place: Statement) -> Iterator[Statement]:
    """The statements after a statement, or after the compound one that a clause is part of."""
    if place.keyword != "case":
        siblings = place.parent.body
        for index in range(place.opener.last_clause.index + 1, len(siblings)):
            yield siblings[index]

"""Calls that never return."""

from __future__ import annotations

import re

from iterlint.lower.nodes import Call, unawaited
from iterlint.lower.parse import head_of
from iterlint.resolve.refs import Function
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement
from iterlint.source.spelling import squeezed

_CALL_STATEMENT = re.compile(r"[\s(]*(?:await\s+)?(\w+(?:\s*\.\s*\w+)*)\s*\(")


def keyword_of(resolver: Resolver, statement: Statement) -> str:
    """A statement's keyword, with "raise" for `sys.exit(...)` and its like."""
    if statement.keyword:
        return statement.keyword
    found = _CALL_STATEMENT.match(statement.outline.mask, statement.start)
    return (
        "raise"
        if found and resolver.project.catalogue.roles.get(squeezed(found[1])) == "exits"
        else ""
    )


def calls_dead_end(resolver: Resolver, statement: Statement) -> bool:
    """Whether a statement calls one of the project's functions that always raises."""
    if statement.keyword or not _CALL_STATEMENT.match(statement.outline.mask, statement.start):
        return False
    value = head_of(statement).value
    call = unawaited(value) if value else None
    return isinstance(call, Call) and any(
        isinstance(ref, Function)
        and any(keyword_of(resolver, last) == "raise" for last in ref.definition.body[-1:])
        for ref in resolver.refs(call.func)
    )

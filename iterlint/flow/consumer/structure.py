"""Questions about the layout of a consumer's statements, answered without running them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from iterlint.source.outline import Statement

JUMPS = ("return", "raise", "break", "continue")

_DOES_NOTHING = re.compile(r'\(*(?:"+|\.\.\.)\)*|return(?:[ (]+None\)*)?')


def is_trivial(block: Sequence[Statement]) -> bool:
    """Whether a block does nothing but go on, or leave."""
    return all(
        statement.keyword in ("pass", "continue", "break")
        or _DOES_NOTHING.fullmatch(statement.masked_code)
        for statement in block
    )


def has_implicit_else(clauses: Sequence[Statement]) -> bool:
    """Whether every branch leaves, so that the statements after them are the `else`."""
    if not clauses or not all(c.body and c.body[-1].keyword in JUMPS for c in clauses):
        return False
    last = clauses[-1].parent if clauses[-1].keyword == "case" else clauses[-1]
    return not is_trivial(last.parent.body[last.index + 1 : last.index + 3])


def functions_that_mention(scope: Statement, name: str) -> list[Statement]:
    """The outermost functions below a scope whose bodies hold a name."""
    found = []
    pending = scope.definitions[::-1]
    while pending:
        inner = pending.pop()
        if next(inner.outline.occurrences(name, inner.head_end, inner.end), None) is None:
            continue
        if inner.keyword == "def":
            found.append(inner)
        else:
            pending += inner.definitions[::-1]
    return found


def is_shown_by_notebook(statement: Statement) -> bool:
    is_top_level = statement.parent.keyword == "module"
    return is_top_level and statement.outline.path.lower().endswith(".ipynb")

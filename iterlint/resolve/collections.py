"""What is put into a list or dict that starts out empty."""

from __future__ import annotations

import re

from iterlint.lower.nodes import Attr, Call, Expr, Index, last_name
from iterlint.lower.parse import head_of

_ADDITION = re.compile(r"\s*(?:\.\s*append\s*\(|\([^()]*\)\s*=(?!=))")


def added_later(empty: Expr) -> list[Expr]:
    """The values appended to a variable in its function, or to an attribute in its class."""
    head = head_of(empty.statement)
    if head.value is not empty or len(head.targets) != 1:
        return []
    name, scope = last_name(head.targets[0]), empty.statement.scope
    scope = scope.scope if isinstance(head.targets[0], Attr) else scope
    outline = scope.outline
    values = []
    for at in outline.occurrences(name, scope.head_end, scope.end) if name else ():
        if _ADDITION.match(outline.mask, at + len(name)):
            addition = head_of(outline.statement_at(at))
            value = addition.value
            if value and any(isinstance(target, Index) for target in addition.targets):
                values.append(value)
            elif isinstance(value, Call) and last_name(value.func) == "append":
                values += [argument.value for argument in value.args]
    return values

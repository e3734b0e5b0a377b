"""Other ways than the items by which a project's producer tells its caller of a failure."""

from __future__ import annotations

import re

from iterlint.contracts.vocabulary import is_error_key, names_listener
from iterlint.lower.nodes import Attr, Call, Name
from iterlint.source.outline import LOOPS
from iterlint.source.spelling import LETTER

_FIELD_READ = re.compile(rf"\s*\.\s*({LETTER}+)(?!{LETTER}|\s*=[^=]|\s*\()")


def has_listener(call: Call) -> bool:
    """`run(on_event=show)`: the items go there too, and a drain only drives the work."""
    return any(names_listener(argument.keyword) for argument in call.args)


def is_asked_afterwards(call: Call) -> bool:
    """`job.error` is read once the loop over `job.run()` or `run(job)` has ended."""
    receiver = [call.func.base] if isinstance(call.func, Attr) else []
    objects = [*receiver, *(argument.value for argument in call.args)]
    statement = call.statement
    outline = statement.outline
    start = statement.end if statement.keyword in LOOPS else statement.head_end
    for name in {found.id for found in objects if isinstance(found, Name)}:
        for at in outline.occurrences(name, start, statement.scope.end):
            read = _FIELD_READ.match(outline.mask, at + len(name))
            if read and not outline.is_attribute(at) and _tells_outcome(name, read[1]):
                return True
    return False


def _tells_outcome(name: str, field: str) -> bool:
    return is_error_key(field) or field == "errors" or (field == "status" and name != "self")

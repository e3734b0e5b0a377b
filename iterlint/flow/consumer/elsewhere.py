"""Code that leaves the items' errors alone because it knows of a failure in another way."""

from __future__ import annotations

import re
from collections.abc import Iterator

from iterlint.contracts.vocabulary import (
    is_error_key,
    names_error,
    names_listener,
    names_outcome_getter,
    words,
)
from iterlint.flow.consumer.trace import Consumer
from iterlint.flow.streams import Stream
from iterlint.lower.nodes import Attr, Call, Expr, Name
from iterlint.source.outline import LOOPS, Statement
from iterlint.source.spelling import LETTER

# An attribute that is not assigned to, and the bracket if it is called.
_MEMBER_USE = re.compile(rf"\s*\.\s*({LETTER}+)(?!{LETTER}|\s*=[^=])\s*(\(?)")
_STATUS_COMPARED = re.compile(r"""status["'\])]*(?:[=!]=| ?is | ?in\b)""")


def is_told_elsewhere(stream: Stream, consumer: Consumer) -> bool:
    call = stream.call
    if not call:
        return False
    is_discarded = not consumer.kind and stream.contract.delivery != "stream"
    is_unread = is_discarded or (consumer.drained and not consumer.touched)
    if is_unread and _is_test_of_failure(call.statement.scope):
        return True
    if stream.contract.id != "inferred":  # The catalogue says where a library's errors go.
        return False
    return _reads_failure_field(call) or (is_unread and _only_drives_the_work(call))


def _is_test_of_failure(function: Statement) -> bool:
    return (
        function.keyword == "def"
        and function.name.startswith("test")
        and names_error(function.name)
        and "without" not in words(function.name)
    )


def _reads_failure_field(call: Call) -> bool:
    """`job.error` is read once the loop over `job.run()` or `run(job)` has ended."""
    receiver = [call.func.base] if isinstance(call.func, Attr) else []
    return any(
        is_error_key(field) or field == "errors" or (field == "status" and name != "self")
        for holder in [*receiver, *(argument.value for argument in call.args)]
        for name, field, is_called in _later_uses(call, holder)
        if not is_called
    )


def _only_drives_the_work(call: Call) -> bool:
    """The items go to a listener too, or the outcome is fetched or asserted afterwards."""
    if any(names_listener(argument.keyword) for argument in call.args):
        return True
    uses = _later_uses(call, call.func.base) if isinstance(call.func, Attr) else ()
    if any(is_called and names_outcome_getter(method) for _, method, is_called in uses):
        return True
    return any(
        statement.start > call.statement.start and _STATUS_COMPARED.search(statement.code)
        for statement in call.statement.scope.mentioning("assert")
    )


def _later_uses(call: Call, holder: Expr) -> Iterator[tuple[str, str, bool]]:
    """A variable, each member of it that is used after the call's loop, and whether in a call."""
    if not isinstance(holder, Name):
        return
    statement, outline = call.statement, call.statement.outline
    start = statement.end if statement.keyword in LOOPS else statement.head_end
    for at in outline.occurrences(holder.id, start, statement.scope.end):
        use = _MEMBER_USE.match(outline.mask, at + len(holder.id))
        if use and not outline.is_attribute(at):
            yield holder.id, use[1], bool(use[2])

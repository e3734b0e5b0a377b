"""Values that reach a generator from its own workers, through a future or a queue."""

from __future__ import annotations

from iterlint.lower.nodes import Attr, Call, Comprehension, Expr, last_name
from iterlint.lower.parse import head_of
from iterlint.source.outline import Statement

_PUTS = {"get": ("put", "put_nowait"), "get_nowait": ("put", "put_nowait")}


def submitted(call: Call) -> list[Expr]:
    """For `future.result()`: the one function that the same scope submits."""
    if last_name(call.func) != "result" or not isinstance(call.func, Attr):
        return []
    work = [
        found.args[0].value for found in _calls_of(call.statement.scope, "submit") if found.args
    ]
    return work[:1] if len({last_name(function) for function in work}) == 1 else []


def spawned(scope: Statement) -> list[Call]:
    """For `await task`: the call that the same scope makes its tasks of, if there is just one."""
    tasks = [*_calls_of(scope, "create_task"), *_calls_of(scope, "as_completed")]
    given = [task.args[0].value for task in tasks if task.args]
    work = [value.results[0] if isinstance(value, Comprehension) else value for value in given]
    calls = [call for call in work if isinstance(call, Call)]
    return calls[:1] if len({last_name(call.func) for call in calls}) == 1 else []


def enqueued(call: Call) -> list[Expr]:
    """For `queue.get()`: what the same function, or one inside it, puts on that queue."""
    func = call.func
    if not isinstance(func, Attr) or any(not argument.keyword for argument in call.args):
        return []
    return [
        put.args[0].value
        for method in _PUTS.get(func.name, ())
        for put in _calls_of(call.statement.scope, method)
        if put.args
        and isinstance(put.func, Attr)
        and last_name(put.func.base) == last_name(func.base)
    ]


def _calls_of(scope: Statement, name: str) -> list[Call]:
    outline = scope.outline
    statements = map(outline.statement_at, outline.occurrences(name, scope.head_end, scope.end))
    calls = [call for statement in dict.fromkeys(statements) for call in head_of(statement).calls]
    return [call for call in calls if last_name(call.func) == name]

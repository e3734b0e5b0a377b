"""Calls that run or wait for other work: whose errors they deliver, and if there can be any."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.analysis import containers
from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import Event, Failure, Jobs
from iterlint.analysis.frame import Arguments, Frame, Raised, as_element
from iterlint.analysis.values import (
    NONE,
    UNKNOWN,
    Job,
    Lazy,
    Many,
    Record,
    Taint,
    Value,
    bounded,
    cleared,
    join_all,
    options,
    result_of,
)
from iterlint.analysis.work import function_of
from iterlint.contracts.model import Contract
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir

_KEEP_THEIR_ELEMENTS = (Role.LIST, Role.PASS_THROUGH)


def _given(frame: Frame, contract: Contract, arguments: Arguments, at: ir.Expr) -> Value:
    """Any one of the coroutines or futures that a call is given."""
    first = next(iter(arguments), UNKNOWN)
    if contract.runs in ("function", "job"):
        return Job(frame.force(first), UNKNOWN)
    if contract.runs == "futures":
        return frame.force(containers.iterable(frame, first, at).element)
    given = [*arguments.positional, *filter(None, [arguments.more_positional])]
    return frame.force(join_all(given))


def of_call(frame: Frame, contract: Contract, arguments: Arguments, at: ir.Expr) -> Jobs:
    found = options(_given(frame, contract, arguments, at))
    return Jobs(at, tuple(w for job in found if isinstance(job, Job) for w in options(job.work)))


def submitted(frame: Frame, arguments: Arguments, at: ir.Expr, position: int = 0) -> Value:
    """A worker that is given the error runs out of sight of the caller's own checks."""
    given = arguments.positional[position:] or [arguments.more_positional or UNKNOWN]
    work = frame.force(given[0])
    rest = arguments.skipping(position + 1)
    try:
        return Job(work, result_of(frame.call_for(work, rest, at, lambda f: Job(work, f.value))))
    except Raised:
        return Job(work, UNKNOWN)


def results_of(frame: Frame, contract: Contract, arguments: Arguments, at: ir.Expr) -> Value:
    """What the call gives, apart from the errors that its own contract adds."""
    if contract.runs == "job":
        return submitted(frame, arguments, at)
    if contract.runs == "function":
        streams = [containers.iterable(frame, each, at) for each in arguments.positional[1:]]
        try:
            work = next(iter(arguments), UNKNOWN)
            given = Arguments([stream.element for stream in streams])
            element = result_of(frame.call_for(work, given, at, as_element))
        except Raised:
            element = UNKNOWN
    else:
        element = _given(frame, contract, arguments, at)
        element = result_of(element) if contract.runs == "awaitables" else element
    if element.taint is Taint.ERROR and contract.runs == "futures":
        frame.note(Event.WAITED_FOR, at)
    value: Value = Many(bounded(element))
    for key in reversed(contract.at):
        value = Record("tuple" if isinstance(key, int) else "object", ((key, value),))
    if isinstance(value, Record) and contract.runs == "futures" and contract.at == (0,):
        return value.with_field(1, Many(bounded(cleared(element))))  # Those that are not done.
    return value


def give_nothing(frame: Frame, contract: Contract, arguments: Arguments, at: ir.Expr) -> bool:
    """Whether every job returns `None`, so that only an exception is true."""
    return (
        contract.runs == "awaitables" and result_of(_given(frame, contract, arguments, at)) == NONE
    )


def exemption(
    frame: Frame, contract: Contract, arguments: Arguments, at: ir.Expr
) -> Exemption | None:
    if contract.runs == "nothing":
        return None
    if isinstance(at, ir.Call) and contract.runs in ("futures", "awaitables"):
        if _is_called_on_jobs(frame, at, Role.CANCEL, is_before=True):
            return Exemption.JOBS_CANCELLED
        if contract.runs == "awaitables" and _is_called_on_jobs(frame, at, Role.ASK):
            return Exemption.JOBS_ASKED
    is_safe = _cannot_fail(frame, _given(frame, contract, arguments, at))
    return Exemption.WORK_CANNOT_FAIL if is_safe else None


def _cannot_fail(frame: Frame, jobs: Value) -> bool:
    found = options(jobs)
    return bool(found) and all(
        isinstance(job, Job) and not frame.analysis.can_fail(job.work) for job in found
    )


def _is_called_on_jobs(frame: Frame, waiter: ir.Call, role: Role, is_before: bool = False) -> bool:
    """Whether a method with this role is called on something from the same collection."""
    body = frame.body
    held = body.sources_of(argument.value for argument in waiter.arguments if not argument.keyword)
    roles = frame.analysis.catalogue.method_roles
    for scope in (frame.scope, *[child for child in frame.scope.children if child.is_anonymous]):
        inner = body if scope is frame.scope else frame.analysis.project.body(scope)
        for call in inner.calls:
            if not isinstance(call.func, ir.Attr) or roles.get(call.func.name) is not role:
                continue
            if call.func.name == "exception" and any(not a.keyword for a in call.arguments):
                continue  # With a message, it logs.
            if is_before and call.unit is waiter.unit and call.ordinal > waiter.ordinal:
                continue
            receivers = [call.func.base] if inner is body else _iterated_by(scope)
            if not held.isdisjoint(body.sources_of(receivers) - {"self"}):
                return True
    return False


def _iterated_by(comprehension: ir.Scope) -> list[ir.Expr]:
    return [loop.site for loop in comprehension.body if isinstance(loop, ir.For)]


def follow_futures(frame: Frame, failure: Failure, arguments: Arguments, waiter: ir.Expr) -> None:
    """Sends a failed future from where it is made, so that asking it anywhere counts.

    Futures that the function is given, or gets from a helper, are for that other code to ask.
    """
    failure = failure._replace(stream=failure.stream and failure.stream._replace(waiter=waiter))
    for maker, value in _makers(frame, next(iter(arguments), UNKNOWN), failure.value, True):
        is_safe = not failure.exemption and _cannot_fail(frame, frame.analysis.value_at(maker))
        exemption = Exemption.WORK_CANNOT_FAIL if is_safe else failure.exemption
        frame.futures[maker] = (failure._replace(value=value, exemption=exemption),)


def _makers(
    frame: Frame, held: Value, future: Value, is_collection: bool
) -> Iterator[tuple[ir.Expr, Value]]:
    """The expressions that make these futures, each with what it gives if one of them fails."""
    for option in options(held):
        if isinstance(option, Many):
            for part in filter(None, (option.element, option.values)):
                yield from _makers(frame, part, future, False)
        elif isinstance(option, Record):
            for _, part in option.fields:
                yield from _makers(frame, part, future, False)
        elif isinstance(option, Lazy) and option.context is frame.context:
            yield from _made_by(frame, option, future, is_collection)


def _made_by(
    frame: Frame, lazy: Lazy, future: Value, is_collection: bool
) -> Iterator[tuple[ir.Expr, Value]]:
    expr = lazy.expr
    if lazy.operand is not None:  # The elements of a collection that was added whole.
        yield from _makers(frame, lazy.operand, future, True)
    elif isinstance(expr, ir.Comprehension):
        parts = (
            expr.element.operands if expr.function.comprehension_kind == "dict" else [expr.element]
        )
        made = [future if _makes_future(frame, part) else UNKNOWN for part in parts]
        if future in made:
            yield expr, Many(made[0], made[1] if made[1:] else None, is_own=True)
    elif isinstance(expr, ir.Call) and is_collection and (inner := _unwrapped(frame, expr)):
        yield from _makers(frame, frame.within(lazy).evaluate(inner), future, True)
    elif _makes_future(frame, expr) and lazy.step is None:
        yield expr, Many(future, is_own=True) if is_collection else future


def _unwrapped(frame: Frame, call: ir.Call) -> ir.Expr | None:
    """`futures` in `list(futures)` or `futures.values()`."""
    if isinstance(call.func, ir.Attr) and call.func.name in ("keys", "values", "copy"):
        return call.func.base
    is_wrapper = frame.analysis.names.role_of(call.func) in _KEEP_THEIR_ELEMENTS
    return call.arguments[0].value if is_wrapper and call.arguments else None


def _makes_future(frame: Frame, expr: ir.Expr) -> bool:
    if not isinstance(expr, ir.Call):
        return False
    callees = options(frame.analysis.value_at(expr.func))
    # A coroutine has no future until the call that waits for it makes one.
    return all(function.scope.is_async for function in map(function_of, callees) if function)

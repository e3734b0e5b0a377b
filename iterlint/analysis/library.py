"""Calls that the catalogue has a contract for, by their name or by their shape."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from iterlint.analysis import agent_tools, jobs
from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import Failure, Result, Stream
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.items import delivered, failure_of, item_of, value_of
from iterlint.analysis.values import (
    UNKNOWN,
    Const,
    Record,
    Symbol,
    Value,
    options,
)
from iterlint.contracts.model import ITERATION, CallShape, Condition, Contract
from iterlint.ir import nodes as ir


def call_by_name(
    frame: Frame, name: str, receiver: Value, arguments: Arguments, at: ir.Expr
) -> Value | None:
    """`None` if the catalogue has nothing to say about the result."""
    catalogue = frame.analysis.catalogue
    healthy = None
    if runner := catalogue.runners.get(name):
        healthy = jobs.results_of(frame, runner, arguments, at)
    candidates = [(contract, True) for contract in catalogue.by_call.get(name, ())]
    failures = _failures(frame, _short_name(name), candidates, receiver, arguments, at)
    if not failures and healthy is None:
        return None
    return frame.take(Result(UNKNOWN if healthy is None else healthy, failures), at)


def call_by_shape(
    frame: Frame, call: ir.Call, arguments: Arguments, library: str | None = None
) -> Value | None:
    """For a method of something that cannot be followed, or of which only the library is known."""
    if not isinstance(call.func, ir.Attr):
        return None
    return _by_shape(frame, call.func.base, call.func.name, arguments, call, library)


def iterated_by_shape(frame: Frame, attribute: ir.Attr) -> Value | None:
    """For an attribute that cannot be followed, and that a loop iterates."""
    return _by_shape(frame, attribute, ITERATION, Arguments(), attribute)


def _by_shape(
    frame: Frame,
    receiver: ir.Expr,
    method: str,
    arguments: Arguments,
    call: ir.Expr,
    library: str | None = None,
) -> Value | None:
    candidates: list[tuple[Contract, bool]] = []
    for contract in frame.analysis.catalogue.by_method.get(method, ()):
        shapes = [shape for shape in contract.call_shapes if shape.attributes[-1] == method]
        fits = [_fits(frame, shape, receiver, arguments, call) for shape in shapes]
        if (True in fits or None in fits) and library in (None, contract.library):
            candidates.append((contract, True in fits))
    if not candidates:
        return None
    contract = candidates[0][0]
    known = [name for name in contract.calls if name.endswith(f".{method}")]
    written = [".".join(s.attributes) for s in contract.call_shapes if s.attributes[-1] == method]
    name = _short_name(known[0]) if known else written[0]
    if method == ITERATION:
        name = ir.last_name(receiver)
    failures = _failures(frame, name, candidates, UNKNOWN, arguments, call)
    return frame.take(Result(UNKNOWN, failures), call) if failures else None


def _short_name(canonical: str) -> str:
    """`Runner.run_async` for a method, and the whole name for a function."""
    steps = canonical.split(".")
    first = next((index for index, step in enumerate(steps) if step[0].isupper()), 0)
    return ".".join(steps[first:])


def _fits(
    frame: Frame, shape: CallShape, receiver: ir.Expr, arguments: Arguments, call: ir.Expr
) -> bool | None:
    """`None` if that depends on what a `**` holds. The function must name the keywords itself."""
    if not _ends_in(frame, receiver, shape.attributes[:-1]):
        return False
    if shape.is_async and not _may_be_asynchronous(frame, call):
        return False
    if shape.imports and not frame.analysis.project.file(frame.scope.path).imports(shape.imports):
        return False
    if shape.keywords and not frame.body.keywords.issuperset(shape.keywords):
        return False
    if all(keyword in arguments.keywords for keyword in shape.keywords):
        return True
    return None if arguments.more_keywords else False


def _ends_in(frame: Frame, expr: ir.Expr, steps: tuple[str, ...], is_direct: bool = False) -> bool:
    """Whether an expression is written with these last steps, or is a variable that holds one."""
    if not steps:
        return True
    if isinstance(expr, ir.Name):
        origins = frame.body.assigned.get(expr.id, ()) if not is_direct else ()
        return any(_ends_in(frame, origin, steps, is_direct=True) for origin in origins)
    is_called = isinstance(expr, ir.Call)
    attribute = expr.func if isinstance(expr, ir.Call) else expr
    if not isinstance(attribute, ir.Attr) or attribute.name + "()" * is_called != steps[-1]:
        return False
    return _ends_in(frame, attribute.base, steps[:-1], is_direct)


def _may_be_asynchronous(frame: Frame, call: ir.Expr) -> bool:
    node = frame.body.node_of.get(call)
    loop = getattr(node, "statement", None)
    if isinstance(loop, ir.For):
        return loop.is_async
    return frame.scope.named.is_async or frame.scope.named.is_namespace


def _failures(
    frame: Frame,
    name: str,
    candidates: list[tuple[Contract, bool]],
    receiver: Value,
    arguments: Arguments,
    at: ir.Expr,
) -> tuple[Failure, ...]:
    """Those of the first contract that holds, or else of the first that may."""
    if frame.state.has_stream_error:
        return ()
    possible = None
    for contract, is_sure in candidates:
        met = [_is_met(frame, condition, name, arguments) for condition in contract.when]
        if is_sure and all(met):
            return tuple(_of_contract(frame, Stream(name, contract), receiver, arguments, at))
        if False not in met:
            possible = possible or contract
    if not possible:
        return ()
    first = next(_of_contract(frame, Stream(name, possible), receiver, arguments, at), None)
    return (first._replace(exemption=Exemption.DEPENDS_ON_A_SETTING),) if first else ()


def _is_met(frame: Frame, condition: Condition, name: str, arguments: Arguments) -> bool | None:
    """`None` if that cannot be told."""
    value = arguments.keywords.get(condition.argument)
    position = condition.position_in(name.rpartition(".")[2])
    if value is None and position is not None and position < len(arguments.positional):
        value = arguments.positional[position]
    if value is None:
        if arguments.more_keywords or (position is not None and arguments.more_positional):
            return None
        return condition.test == "absent" or condition.holds_for(condition.default)
    if condition.test == "absent":
        return False
    found = options(frame.force(value))
    answers = {
        condition.holds_for(o.value) if isinstance(o, Const | Symbol) else None for o in found
    }
    return answers.pop() if len(answers) == 1 else None


def _of_contract(
    frame: Frame, stream: Stream, receiver: Value, arguments: Arguments, at: ir.Expr
) -> Iterator[Failure]:
    contract = stream.contract
    exemption = jobs.exemption(frame, contract, arguments, at)
    if contract.runs in ("awaitables", "job"):
        stream = stream._replace(jobs=jobs.of_call(frame, contract, arguments, at))
    if not contract.errors:
        yield Failure(delivered(contract, None, UNKNOWN), stream, None, exemption)
    for form in contract.errors:
        item = item_of(contract, form)
        if isinstance(item, Record) and jobs.give_nothing(frame, contract, arguments, at):
            item = replace(item, truth_tells=True)
        failure = failure_of(stream, form, item)._replace(exemption=exemption)
        if contract.runs != "futures":
            yield failure
        else:
            jobs.follow_futures(frame, failure._replace(value=item), arguments, at)
    tools = contract.tool_errors
    if tools and agent_tools.is_unbounded(frame, tools, receiver, arguments):
        value = delivered(
            contract,
            contract.errors[0] if contract.errors else tools.form,
            value_of(tools.form.shape),
        )
        yield Failure(value, stream, tools.form, is_tool_response=True)

"""A consumer that learns of a failure from the state of an object, and not from an item."""

from __future__ import annotations

from iterlint.analysis.facts import Failure, Written
from iterlint.analysis.frame import Analysis
from iterlint.analysis.values import Function, Record, options
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.ir.walk import expressions_in
from iterlint.resolve.names import Variable


def reads_failure_state(
    analysis: Analysis, body: Body, source: ir.Expr, failures: list[Failure]
) -> ir.Expr | None:
    """Where the function, once the stream has begun, reads such state of the producer's objects."""
    written = frozenset().union(*[failure.state for failure in failures])
    if not written or not isinstance(source, ir.Call):
        return None
    receiver = source.func.base if isinstance(source.func, ir.Attr) else None
    for holder in filter(None, [receiver, *[argument.value for argument in source.arguments]]):
        uses = body.attributes_of(ir.dotted_name(holder)) if ir.dotted_name(holder) else []
        changes = [change for change in written if holder is receiver or not change.is_of_self]
        later = [use for use in uses if _is_after(use, source)] if changes else []
        if not later:
            continue
        classes = [
            o.cls for o in options(analysis.value_at(holder)) if isinstance(o, Record) and o.cls
        ]
        state = set().union(*[_set_by(analysis, classes, change) for change in changes])
        for use in later:
            is_called = isinstance(use.parent, ir.Call) and use.parent.func is use
            if is_called and use.parent and body.is_discarded(use.parent):
                continue
            if (use.name in state and not is_called) or state & _read_by(
                analysis, classes, use.name
            ):
                return use
    return None


def demands_state(body: Body, iterable: ir.Expr) -> ir.Expr | None:
    """Where the function raises, after a loop, for the state of an object that got the items.

    `parser.feed(frame)` in the loop, and then `if not parser.is_complete: raise`.
    """
    start = body.node_of.get(iterable)
    if not isinstance(start, cfg.LoopStart):
        return None
    held = start.statement.target.names
    fed = {
        ir.dotted_name(expr.func.base)
        for expr in expressions_in(start.statement.body)
        if isinstance(expr, ir.Call) and isinstance(expr.func, ir.Attr)
        if not held.isdisjoint(body.sources_of(argument.value for argument in expr.arguments))
    }
    for node in body.graph.nodes[start.loop.last.index :]:
        if isinstance(node, cfg.Branch) and any(suite.ends_in_raise for suite in node.suites):
            test = node.test.operands[0] if isinstance(node.test, ir.Compare) else node.test
            if isinstance(test, ir.Attr) and ir.dotted_name(test.base) in fed:
                return test
    return None


def seen_from_caller(state: frozenset[Written], source: ir.Expr | None) -> frozenset[Written]:
    """What a producer does to its own `self` is, for a relay, done to any object but its own."""
    func = source.func if isinstance(source, ir.Call) else None
    if isinstance(func, ir.Attr) and ir.last_name(ir.root_of(func)) in (
        func.scope.receiver_name,
        "",
    ):
        return state
    return frozenset(change._replace(is_of_self=False) for change in state)


def _is_after(use: ir.Expr, source: ir.Expr) -> bool:
    return use.unit is not source.unit or use.ordinal > source.ordinal


def _methods(analysis: Analysis, classes: list[ir.Scope], name: str) -> list[Body]:
    found = []
    for cls in classes:
        owners = [a for a in analysis.classes.ancestry(cls).own if analysis.names.binds(a, name)]
        for method in options(analysis.variable(Variable(owners[0], name)).value) if owners else ():
            if isinstance(method, Function):
                found.append(analysis.project.body(method.stands_for or method.scope))
    return found


def _set_by(analysis: Analysis, classes: list[ir.Scope], change: Written) -> set[str]:
    """The attribute, or those that a method such as `mark_failed` sets."""
    if not change.is_call:
        return {change.name}
    bodies = _methods(analysis, classes, change.name)
    return {target.name for body in bodies for target in body.stores if isinstance(target, ir.Attr)}


def _read_by(analysis: Analysis, classes: list[ir.Scope], name: str) -> set[str]:
    """The attributes of `self` that a getter or property reads."""
    return {
        use.name
        for body in _methods(analysis, classes, name)
        if body.scope.parameters and not body.scope.is_generator
        for use in body.attributes_of(body.scope.parameters[0].name)
    }

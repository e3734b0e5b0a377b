"""Whether a piece of work can fail, or catches its own exceptions."""

from __future__ import annotations

from iterlint.analysis.frame import Analysis
from iterlint.analysis.functions import is_stub
from iterlint.analysis.values import (
    Bound,
    Const,
    External,
    Function,
    Overrides,
    Purpose,
    Record,
    Union,
    Vague,
    Value,
    options,
)
from iterlint.contracts.roles import Role
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.resolve.annotations import NONE_TYPE, types_of
from iterlint.resolve.names import Library, Variable

#: How many calls deep a leak is sought.
_DEEPEST_PROOF = 4
_HARMLESS = (
    *(Role.CANNOT_FAIL, Role.LOG, Role.DEBUG_LOG, Role.LOG_AT_LEVEL, Role.LEN, Role.INERT),
    *(Role.ISINSTANCE, Role.TRACEBACK, Role.TYPE, Role.NUMBER, Role.SUPPRESS),
)


def can_fail(analysis: Analysis, work: Value) -> bool:
    match work:
        case Bound():
            return can_fail(analysis, work.callee)
        case Overrides():
            methods = _overriding(analysis, work)
            return methods is None or any(can_fail(analysis, method) for method in methods)
        case Union():
            return any(can_fail(analysis, option) for option in work.options)
        case Const(value=None):  # There is no work, only waiting.
            return False
        case External():
            return analysis.catalogue.roles.get(work.name) not in _HARMLESS
        case Function():
            scope = work.scope
            return analysis.project.solver.solve(
                ("can fail", scope), lambda: _leaks(analysis, scope), False
            )
    return True


def _overriding(analysis: Analysis, work: Overrides) -> list[Value] | None:
    owners = analysis.classes.overrides(work.cls, work.method)
    methods = [analysis.variable(Variable(o, work.method.name)).value for o in owners or ()]
    return None if owners is None else [option for m in methods for option in options(m)]


def _leaks(analysis: Analysis, scope: ir.Scope) -> bool:
    body = analysis.project.body(scope)
    reached = body.graph.reachable(lambda node: True)
    exposed = [
        node for node in body.graph.nodes if node in reached and not _is_caught(analysis, node)
    ]
    # A function with a catch-all has thought of failure. What it does around that is taken to be
    # safe, unless it waits for other work or raises.
    is_guarded = any(node.values and node not in exposed for node in reached)
    return not scope.body or any(_may_fail(analysis, node, is_guarded) for node in exposed)


def _is_caught(analysis: Analysis, node: cfg.Node) -> bool:
    for manager in node.managers:
        is_suppress = (
            isinstance(manager, ir.Call) and analysis.names.role_of(manager.func) is Role.SUPPRESS
        )
        if is_suppress and {"Exception", "BaseException"} & {*map(ir.last_name, manager.operands)}:
            return True
    is_raise = isinstance(getattr(node, "statement", None), ir.Raise)
    target = node.successors[0] if is_raise else node.on_error
    while target and not isinstance(target, cfg.Exit):
        if isinstance(target, cfg.Dispatch) and _has_catch_all(target):
            return True
        target = target.successors[-1]  # Past the clauses that do not fit, or through a `finally`.
    return False


def _may_fail(analysis: Analysis, node: cfg.Node, is_guarded: bool) -> bool:
    if isinstance(getattr(node, "statement", None), ir.Raise):
        classes = node.handler.classes if node.handler else None
        return ir.last_name(classes) not in ("CancelledError", "KeyboardInterrupt")
    if is_guarded and (node.handler or node.is_cleanup):
        return False
    for value in node.values:
        for expr in value.walk():
            is_awaited = isinstance(expr.parent, ir.Await)
            if (
                isinstance(expr, ir.Call)
                and (is_awaited or not is_guarded)
                and _call_may_fail(analysis, expr)
            ):
                return True
            if is_awaited and not isinstance(expr, ir.Call):
                return True
            if isinstance(expr, ir.Index | ir.Operation | ir.Comprehension) and not is_guarded:
                return True
    return isinstance(node, cfg.LoopStart) and node.statement.is_async


def is_harmless(analysis: Analysis, call: ir.Call) -> bool:
    return analysis.names.role_of(call.func) in _HARMLESS and not isinstance(call.parent, ir.Await)


def _call_may_fail(analysis: Analysis, call: ir.Call) -> bool:
    if is_harmless(analysis, call):
        return False
    callees = options(analysis.value_at(call.func))
    return not callees or any(can_fail(analysis, callee) for callee in callees)


def function_of(work: Value) -> Function | None:
    work = work.callee if isinstance(work, Bound) else work
    return work if isinstance(work, Function) else None


def surely_leaks(analysis: Analysis, work: Value, depth: int = _DEEPEST_PROOF) -> bool:
    """Whether it reaches a `raise`, or awaits a library, with no handler on the way."""
    if isinstance(work, Overrides):
        methods = _overriding(analysis, work) or []
        return any(surely_leaks(analysis, method, depth) for method in methods)
    function = function_of(work)
    if not function or function.is_wrapped or function.stands_for or not depth:
        return False
    scope = function.scope
    return not is_stub(scope) and analysis.project.solver.solve(
        ("surely leaks", scope, depth), lambda: _has_leak(analysis, scope, depth), False
    )


def _has_leak(analysis: Analysis, scope: ir.Scope, depth: int) -> bool:
    graph = analysis.project.body(scope).graph
    if any(isinstance(n, cfg.Dispatch) and _has_catch_all(n) for n in graph.nodes):
        return False
    reached = graph.reachable(lambda node: True)
    bare = [node for node in graph.nodes if node in reached and _is_bare(analysis, node)]
    if any(isinstance(getattr(node, "statement", None), ir.Raise) for node in bare):
        return True
    calls = [e for node in bare for value in node.values for e in value.walk() if _is_awaited(e)]
    return any(
        _is_of_library(analysis, call.func, callee) or surely_leaks(analysis, callee, depth - 1)
        for call in calls
        if isinstance(call, ir.Call)
        for callee in options(analysis.value_at(call.func))
    )


def _has_catch_all(dispatch: cfg.Dispatch) -> bool:
    return any(map(cfg.catches_everything, dispatch.statement.handlers))


def _is_awaited(expr: ir.Expr) -> bool:
    return isinstance(expr.parent, ir.Await)


def _is_bare(analysis: Analysis, node: cfg.Node) -> bool:
    """Whether no `except` clause, and no context manager that may have one, is around a node."""
    is_raise = isinstance(getattr(node, "statement", None), ir.Raise)
    target = node.successors[0] if is_raise else node.on_error
    if node.handler or isinstance(target, cfg.Dispatch):
        return False
    calls = [manager for manager in node.managers if isinstance(manager, ir.Call)]
    return not _is_caught(analysis, node) and all(
        _lets_errors_through(analysis, call.func, callee)
        for call in calls
        for callee in options(analysis.value_at(call.func))
    )


def _lets_errors_through(analysis: Analysis, func: ir.Expr, manager: Value) -> bool:
    if isinstance(manager, Overrides):
        return True
    if function := function_of(manager):
        nodes = analysis.project.body(function.scope).graph.nodes
        return function.purpose is Purpose.ENTER and not any(
            isinstance(node, cfg.Dispatch) and _has_catch_all(node) for node in nodes
        )
    return _is_of_library(analysis, func, manager)


def _is_of_library(analysis: Analysis, func: ir.Expr, callee: Value) -> bool:
    """Whether a call is known to go to a library, and may fail there."""
    catalogue = analysis.catalogue
    if catalogue.method_roles.get(ir.last_name(func)) is Role.IDLE:
        return False
    if isinstance(callee, External):
        return callee.name not in catalogue.roles and callee.name not in catalogue.runners
    if not isinstance(func, ir.Attr) or not isinstance(callee, Vague):
        return False
    found = options(analysis.value_at(func.base))
    if any(isinstance(o, Record) and o.kind == "object" and o.classes and not o.cls for o in found):
        return True
    stated = [p.annotation for p in func.scope.parameters if p.name == ir.dotted_name(func.base)]
    types = [t for a in stated if a for t in types_of(analysis.names, a) if t != NONE_TYPE]
    return bool(types) and all(isinstance(t.of, Library) and not t.role for t in types)

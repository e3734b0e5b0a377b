"""Whether a piece of work can fail, or catches its own exceptions."""

from __future__ import annotations

from iterlint.analysis.frame import Analysis
from iterlint.analysis.values import Bound, External, Function, Overrides, Union, Value, options
from iterlint.contracts.roles import Role
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.resolve.names import Variable

_HARMLESS = (
    *(Role.CANNOT_FAIL, Role.LOG, Role.DEBUG_LOG, Role.LOG_AT_LEVEL, Role.LEN, Role.INERT),
    *(Role.ISINSTANCE, Role.TRACEBACK, Role.TYPE, Role.NUMBER, Role.SUPPRESS),
)


def can_fail(analysis: Analysis, work: Value) -> bool:
    match work:
        case Bound():
            return can_fail(analysis, work.callee)
        case Overrides():
            owners = analysis.classes.overrides(work.cls, work.method)
            methods = [analysis.variable(Variable(o, work.method.name)).value for o in owners or ()]
            return owners is None or any(can_fail(analysis, o) for m in methods for o in options(m))
        case Union():
            return any(can_fail(analysis, option) for option in work.options)
        case External():
            return analysis.catalogue.roles.get(work.name) not in _HARMLESS
        case Function():
            scope = work.scope
            return analysis.project.solver.solve(
                ("can fail", scope), lambda: _leaks(analysis, scope), False
            )
    return True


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
        if isinstance(target, cfg.Dispatch) and any(
            map(cfg.catches_everything, target.statement.handlers)
        ):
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


def _call_may_fail(analysis: Analysis, call: ir.Call) -> bool:
    if analysis.names.role_of(call.func) in _HARMLESS and not isinstance(call.parent, ir.Await):
        return False
    callees = options(analysis.value_at(call.func))
    return not callees or any(can_fail(analysis, callee) for callee in callees)

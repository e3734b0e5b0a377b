"""Whether work whose outcome nobody asks for is sure to lose an error that matters."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.analysis import work
from iterlint.analysis.facts import Jobs
from iterlint.analysis.frame import Analysis
from iterlint.analysis.values import Function, Param
from iterlint.contracts.roles import Role
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.ir.walk import expressions_in, statements_in
from iterlint.resolve.names import Variable


def join_of(analysis: Analysis, jobs: Jobs) -> ir.Expr | None:
    """Where the function that makes a job's pool waits for it, and so counts on the work.

    That is a call such as `pool.join()`, or else the manager of a `with`.
    """
    func = jobs.call.func if isinstance(jobs.call, ir.Call) else None
    pool = func.base if isinstance(func, ir.Attr) else None
    variable = analysis.names.lookup(pool.scope, pool.id) if isinstance(pool, ir.Name) else None
    if not isinstance(variable, Variable):
        return None
    if variable.scope.is_namespace and variable.scope is not jobs.call.scope.named:
        return None
    body = analysis.project.body(variable.scope)
    if variable.name in body.parameter_names:
        return None
    joins: list[ir.Expr] = [u for u in body.attributes_of(variable.name) if _is_join(analysis, u)]
    managers = [
        s.manager
        for s in statements_in(body.block)
        if isinstance(s, ir.With)
        and variable.name in (ir.last_name(s.target), ir.dotted_name(s.manager))
    ]
    later = [join for join in joins if join.ordinal > jobs.call.ordinal]
    around = [manager for manager in managers[::-1] if manager.ordinal < jobs.call.ordinal]
    return next(iter([*later, *around, *managers, *joins]), None)


def _is_join(analysis: Analysis, method: ir.Attr) -> bool:
    """`pool.shutdown()`, but not `pool.shutdown(wait=False)`."""
    call = method.parent
    if not isinstance(call, ir.Call) or analysis.names.role_of(method) is not Role.JOIN:
        return False
    given = [a.value for a in call.arguments if a.keyword in ("", "wait")]
    return all(isinstance(value, ir.Const) and value.value for value in given)


def may_be_guarded(jobs: Jobs) -> bool:
    """Whether other code chooses the worker, or decorates it, and may catch what it raises."""
    functions = filter(None, map(work.function_of, jobs.workers))
    is_given = any(isinstance(worker, Param) for worker in jobs.workers)
    return is_given or any(function.is_wrapped for function in functions)


def is_leak_proved(analysis: Analysis, body: Body, jobs: Jobs) -> bool:
    """For awaitables whose list of results is discarded."""
    node = body.node_at(jobs.call) if jobs.call.scope is body.scope else None
    if not node or _is_winding_down(analysis, body, node, jobs.call):
        return False
    earlier = [call for call in _calls(analysis, body) if call.ordinal < jobs.call.ordinal]
    called = {ir.last_name(call.func) for call in earlier}
    functions = [(worker, work.function_of(worker)) for worker in jobs.workers]
    started = [(w, f) for w, f in functions if f and (f.stands_for or f.scope).name in called]
    if _has_dead_handler(analysis, body, jobs.call):
        return any(analysis.can_fail(worker) for worker, _ in started)
    return any(_has_input(f) and work.surely_leaks(analysis, worker) for worker, f in started)


def is_best_effort(node: cfg.Node | None) -> bool:
    """Whether the code throws away every exception here, so that it wants to hear of no failure."""
    dispatch = node.on_error if node else None
    return isinstance(dispatch, cfg.Dispatch) and any(
        cfg.catches_everything(handler) and not handler.body
        for handler in dispatch.statement.handlers
    )


def _calls(analysis: Analysis, body: Body) -> Iterator[ir.Call]:
    """Those of a function, and of its comprehensions."""
    yield from body.calls
    for child in body.scope.children:
        if child.is_anonymous:
            yield from _calls(analysis, analysis.project.body(child))


def _is_winding_down(analysis: Analysis, body: Body, node: cfg.Node, waiter: ir.Expr) -> bool:
    """Whether something else has ended the work, and the call only waits until it has stopped."""
    if node.is_cleanup or (node.handler and isinstance(node.handler.body[-1], ir.Raise)):
        return True
    roles = analysis.catalogue.method_roles
    return any(
        roles.get(ir.last_name(call.func)) is Role.CANCEL and call.ordinal < waiter.ordinal
        for call in _calls(analysis, body)
    )


def _has_input(worker: Function) -> bool:
    """A method with no arguments changes its own object's state, and has no data to lose."""
    scope = worker.stands_for or worker.scope
    return not scope.owner or len(scope.parameters) > 1


def _has_dead_handler(analysis: Analysis, body: Body, waiter: ir.Expr) -> bool:
    """Whether a catch-all around the call is there for these jobs, whose errors never reach it."""
    node = body.node_at(waiter)
    dispatch = node.on_error if node else None
    if not isinstance(dispatch, cfg.Dispatch):
        return False
    statement, own = dispatch.statement, set(waiter.walk())
    others = [e for e in expressions_in(statement.body) if isinstance(e, ir.Call) and e not in own]
    is_alone = all(work.is_harmless(analysis, call) for call in others)
    return is_alone and any(map(cfg.catches_everything, statement.handlers))

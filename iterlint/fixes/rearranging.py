"""The fixes that add no check: moving one, leaving after a `yield`, and limiting a run."""

from __future__ import annotations

from contextlib import suppress

import libcst as cst

from iterlint.analysis.summaries import Summaries
from iterlint.analysis.verdicts import Verdict
from iterlint.fixes import imports, statements
from iterlint.fixes.checks import free_names, parse_check
from iterlint.fixes.code import spelled
from iterlint.fixes.draft import Advice, Draft, Unsafe
from iterlint.ir import nodes as ir
from iterlint.ir.syntax import nodes_in
from iterlint.rules.wording import fill

_TYPE_TESTS = {"isinstance", "hasattr", "type"}


def move_check(analysis: Summaries, verdict: Verdict) -> Advice:
    """Raises `Unsafe` unless the check is an `if` in the loop that needs nothing above it."""
    if not verdict.unreached_check or verdict.consumer.via:
        raise Unsafe
    draft = Draft(analysis, verdict.consumer.site)
    check, loop = (
        draft.statement_of(draft.node_of(verdict.unreached_check)),
        draft.parent(draft.node),
    )
    if not isinstance(loop, cst.For) or not isinstance(check, cst.If) or check.orelse:
        raise Unsafe
    # It must hold for no ordinary item, or those would skip what is above it now.
    own = parse_check(verdict.form.check).test
    if statements.contains(check.test, cst.Or) or _is_negated(check.test) != bool(
        own and _is_negated(own)
    ):
        raise Unsafe
    body: list[cst.CSTNode] = list(loop.body.body)
    above = body[: body.index(check)] if check in body else []
    kind = verdict.consumer.route and verdict.consumer.route.kind
    above = above[statements.leading_guards(above, free_names(loop.target), kind) :]
    if not above:
        raise Unsafe
    start, end = draft.syntax.offsets(above[0])[0], draft.syntax.offsets(check)[0]
    for name in free_names(check):
        bound = [draft.syntax.offsets(draft.node_of(b))[0] for b in _bindings(draft, name)]
        if any(start <= at < end for at in bound):
            raise Unsafe
    # A test of an item's type may be what keeps the check from crashing on other items.
    tests = [n.test for s in above for n in nodes_in(s) if isinstance(n, cst.If)]
    if any(not _TYPE_TESTS.isdisjoint(free_names(test)) for test in tests):
        raise Unsafe
    draft.move_before(check, above[0])
    draft.say(f"put `if {' '.join(spelled(check.test).split())}:` at the start of the loop")
    return draft.advice("move", "move the check up")


def leave_after(analysis: Summaries, emitter: ir.Expr) -> Advice:
    with suppress(Unsafe):
        draft = Draft(analysis, emitter)
        statement = draft.statement_of(draft.node)
        loop = next(iter(statements.loops_around(draft, statement)), None)
        # In a `while`, `continue` could skip the step that ends the loop.
        is_last = getattr(draft.parent(statement), "body", [None])[-1] is statement
        statements.require_free_to_leave(draft, statement)
        if is_last and not isinstance(loop, cst.While) and _is_needed_at_once(draft, statement):
            jump = "continue" if loop else "return"
            draft.insert_after(statement, [jump])
            draft.say(f"follow the `yield` with `{jump}`")
            return draft.advice("leave", "skip what needs the failed step")
    return Advice("follow the `yield` with `return`, or in a loop with `continue`")


def limit_run(analysis: Summaries, verdict: Verdict) -> Advice:
    tools = verdict.stream.contract.tool_errors
    assert tools
    other_way = fill(tools.help, verdict)
    if not tools.settings_class or not tools.limit:
        return Advice(other_way)
    settings = f"{tools.settings_class.rpartition('.')[2]}({tools.limit_argument}={tools.limit})"
    argument = f"{tools.settings_argument}={settings}"
    with suppress(Unsafe):
        draft = Draft(analysis, verdict.source)
        call = draft.node
        if not isinstance(call, cst.Call) or not call.args or any(a.star for a in call.args):
            raise Unsafe
        if tools.settings_argument in [a.keyword.value for a in call.args if a.keyword]:
            raise Unsafe
        imports.import_library(draft, tools.settings_class)
        draft.insert_before(draft.statement_of(call), draft.prelude)
        draft.append_argument(call, argument)
        draft.say(f"pass `{argument}`")
        advice = draft.advice("limit", "bound the run")
        return advice._replace(help=f"{advice.help}; or {other_way}")
    return Advice(f"bound the run: pass `{argument}`; or {other_way}")


def _is_negated(test: cst.BaseExpression) -> bool:
    if isinstance(test, cst.Comparison):
        operator, other = test.comparisons[0].operator, test.comparisons[0].comparator
        return isinstance(operator, cst.NotEqual | cst.NotIn | cst.IsNot) != (
            spelled(other) == "None"
        )
    return isinstance(test, cst.UnaryOperation)


def _is_needed_at_once(draft: Draft, statement: cst.CSTNode) -> bool:
    """Whether the next statement uses what the failed step makes. Another may be a clean-up."""
    outer = next(
        n for n in (*draft.around(statement), None) if n is None or isinstance(n, cst.Try | cst.If)
    )
    block: list[cst.CSTNode] = list(getattr(draft.parent(outer), "body", ())) if outer else []
    if not outer or outer not in block[:-1]:
        return False
    loops = statements.loops_around(draft, statement)[:1] if isinstance(outer, cst.If) else []
    targets = [n.target for n in nodes_in(outer) if isinstance(n, cst.AssignTarget | cst.AnnAssign)]
    made = {
        n
        for node in (*targets, *[getattr(s, "target", s) for s in loops])
        for n in free_names(node)
    }
    return not made.isdisjoint(free_names(block[block.index(outer) + 1]))


def _bindings(draft: Draft, name: str) -> list[ir.Name]:
    return [
        target
        for target in draft.body.bindings.get(name, ())
        if name not in draft.body.parameter_names
    ]

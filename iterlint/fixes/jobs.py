"""Keeping the futures of a pool's jobs, and asking them once all have been started."""

from __future__ import annotations

import libcst as cst

from iterlint.analysis.unasked import join_of
from iterlint.contracts.roles import Role
from iterlint.fixes import statements
from iterlint.fixes.checks import Subject
from iterlint.fixes.code import in_words, spelled
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.fixes.slots import Handling, Request, Slot
from iterlint.ir import nodes as ir


def after_jobs(draft: Draft, request: Request) -> Slot:
    """To ask a future at once would run the jobs one by one."""
    jobs = request.verdict.stream.jobs
    join = jobs and join_of(draft.analysis, jobs)
    if not join or any(_may_cancel(draft, call) for call in draft.body.calls):
        raise Unsafe
    first, last, is_before = _stretch(draft, draft.node_of(join))
    futures, is_new = _collection(draft, first)
    name = draft.new_name(*request.wishes)

    def write(handling: Handling) -> None:
        code = [*draft.prelude, *handling.around(f"for {name} in {futures}")]
        if is_new:
            draft.insert_before(first, [f"{futures} = []"])
        (draft.insert_before if is_before else draft.insert_after)(last, code)
        draft.say(f"once all are started, run `{in_words(code)}`")

    return Slot(Subject(draft, cst.Name(name)), write, last)


def _may_cancel(draft: Draft, call: ir.Call) -> bool:
    """A cancelled future raises when it is asked."""
    role = draft.analysis.catalogue.method_roles.get(ir.last_name(call.func))
    return role is Role.CANCEL or (role is Role.JOIN and any(a.keyword for a in call.arguments))


def _stretch(draft: Draft, join: cst.CSTNode) -> tuple[cst.CSTNode, cst.CSTNode, bool]:
    """The statements of one block that start the jobs and wait for them.

    The futures are asked after the second, or before it if that is said.
    """
    around, waiting = draft.around(draft.node), [join, *draft.around(join)]
    pool = draft.statement_of(join)
    # Inside the `with`, since some pools stop their workers at its end.
    is_managed = isinstance(pool, cst.With) and pool.body in around
    blocks = [pool.body] if isinstance(pool, cst.With) and is_managed else waiting
    block = next((b for b in blocks if b in around and isinstance(b, cst.IndentedBlock)), None)
    if not isinstance(block, cst.IndentedBlock):
        raise Unsafe
    first = around[around.index(block) - 1]
    last = block.body[-1] if is_managed else waiting[waiting.index(block) - 1]
    is_before = is_managed and last is not first and statements.ends_in_jump(block)
    body: list[cst.CSTNode] = list(block.body)
    between = body[body.index(first) : body.index(last) + (not is_before)]
    if not between or any(
        statements.contains(statement, cst.Return, cst.Del) for statement in between
    ):
        raise Unsafe
    if any(isinstance(node, cst.While) for node in around[: around.index(block)]):
        raise Unsafe  # The list might grow for as long as the program runs.
    return first, last, is_before


def _collection(draft: Draft, first: cst.CSTNode) -> tuple[str, bool]:
    """The name of what holds the futures, and whether it has to be made."""
    value, is_many = draft.node, False
    parent = draft.parent(value)
    if isinstance(parent, cst.ListComp | cst.SetComp | cst.DictComp):
        if getattr(parent, "value", None) is value and isinstance(parent, cst.DictComp):
            raise Unsafe
        value, is_many = parent, True
        parent = draft.parent(value)
    statement = draft.statement_of(value)
    assigned = parent.targets[0].target if isinstance(parent, cst.Assign) else None
    assigned = parent.target if isinstance(parent, cst.AnnAssign) else assigned
    if isinstance(assigned, cst.Name) and is_many and statement is first:
        return assigned.value, False
    if not is_many and (holder := _appended_to(draft, parent, first)):
        return holder, False
    name, method = draft.new_name("futures", "pending"), "extend" if is_many else "append"
    draft.say(f"keep the futures in `{name}`")
    if isinstance(parent, cst.Expr) and is_many and statement is first:
        draft.enclose(value, f"{name} = ")
        return name, False
    if isinstance(parent, cst.Expr):
        statements.enclose_in_call(draft, value, f"{name}.{method}")
    elif isinstance(assigned, cst.Name):
        draft.insert_after(statement, [f"{name}.{method}({assigned.value})"])
    else:
        raise Unsafe
    return name, True


def _appended_to(draft: Draft, argument: cst.CSTNode, first: cst.CSTNode) -> str:
    """The list in `futures.append(future)`, if it is made once, before the jobs, for them alone."""
    call = draft.parent(argument)
    func = call.func if isinstance(call, cst.Call) else None
    if not isinstance(func, cst.Attribute) or func.attr.value not in ("append", "add"):
        return ""
    name = spelled(func.value)
    bindings = draft.body.bindings.get(name, [])
    if len(bindings) != 1 or len(draft.body.attributes_of(name)) != 1:
        return ""
    made = draft.statement_of(draft.node_of(bindings[0]))
    return name if draft.parent(made) in draft.around(first) and made is not first else ""

"""Turning a comprehension into a loop, so that a check can go in it."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from iterlint.contracts.shapes import ELEMENTS
from iterlint.fixes import imports, statements
from iterlint.fixes.checks import Subject, free_names
from iterlint.fixes.code import Block, Code, in_words, spelled
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.fixes.slots import Handling, Request, Slot

#: These take every item of a generator expression, and do the same with a list.
_EXHAUSTING = ("list", "tuple", "set", "frozenset", "dict", "sorted", "sum", "min", "max")


def in_unrolled_loop(draft: Draft, request: Request) -> Slot:
    clause, around = draft.parent(draft.node), draft.around(draft.node)
    comprehension = next((node for node in around if isinstance(node, cst.BaseComp)), None)
    path = request.path(request.verdict.consumer.route)
    if not isinstance(clause, cst.CompFor) or not comprehension or ELEMENTS in path:
        raise Unsafe
    statement = draft.statement_of(comprehension)
    _require_safe(draft, comprehension, statement)
    own_name = _assigned_name(draft, comprehension)
    name = own_name or draft.new_name("values", "collected")
    empty, addition = _collecting(draft, comprehension, name)
    subject = Subject(draft, clause.target, path, request.wishes, is_copied=True)

    def write(handling: Handling) -> None:
        code: Code = [addition]
        for inner in reversed(list(_clauses(comprehension))):
            for condition in reversed(inner.ifs):
                code = [Block(f"if {statements.copied(draft, condition.test)}", code)]
            target = subject.target if inner is clause else spelled(inner.target)
            iterable = statements.copied(draft, inner.iter)
            header = f"{'async ' * bool(inner.asynchronous)}for {target} in {iterable}"
            code = handling.around(header, code) if inner is clause else [Block(header, code)]
        if own_name:
            draft.insert_before(statement, draft.prelude)
            draft.replace(comprehension, empty)
            draft.insert_after(statement, code)
        else:
            draft.insert_before(statement, [*draft.prelude, f"{name} = {empty}", *code])
            draft.replace(comprehension, name)
        draft.say("make it a `for` loop")
        if handling.before:
            draft.say(f"put `{in_words(handling.before)}` before that")
        draft.say(f"begin the loop with `{in_words(handling.check)}`")
        if handling.after:
            draft.say(f"follow it with `{in_words(handling.after)}`")

    sorts_items = bool(clause.ifs) or statements.contains(comprehension, cst.IfExp)
    must_skip = bool(request.verdict.crash) or not sorts_items
    keeps_step = isinstance(comprehension, cst.ListComp) and not clause.ifs
    return Slot(subject, write, statement, must_skip=must_skip, keeps_step=keeps_step)


def _clauses(comprehension: cst.BaseComp) -> Iterator[cst.CompFor]:
    clause: cst.CompFor | None = comprehension.for_in
    while clause:
        yield clause
        clause = clause.inner_for_in


def _require_safe(draft: Draft, comprehension: cst.BaseComp, statement: cst.CSTNode) -> None:
    statements.require_first(draft, comprehension, statement)
    if "#" in spelled(comprehension) or statements.contains(comprehension, cst.Lambda):
        raise Unsafe
    if isinstance(comprehension, cst.GeneratorExp):
        call = next(iter(draft.around(comprehension)[1:2]), None)
        func = call.func if isinstance(call, cst.Call) else None
        is_method = isinstance(func, cst.Attribute) and func.attr.value == "join"
        if not (is_method or (isinstance(func, cst.Name) and func.value in _EXHAUSTING)):
            raise Unsafe
    # Its variables become the function's.
    body = draft.body
    taken = {*body.captured, *[name for expr in body.expressions for name in expr.names]}
    taken |= body.bindings.keys() - {"_"}
    variables = {name for clause in _clauses(comprehension) for name in free_names(clause.target)}
    if draft.scope.is_namespace or not taken.isdisjoint(variables):
        raise Unsafe


def _assigned_name(draft: Draft, comprehension: cst.BaseComp) -> str:
    """The variable that it is assigned to, if that can be filled item by item."""
    parent = draft.parent(comprehension)
    targets = [t.target for t in parent.targets] if isinstance(parent, cst.Assign) else []
    targets += [parent.target] if isinstance(parent, cst.AnnAssign) else []
    name = targets[0].value if len(targets) == 1 and isinstance(targets[0], cst.Name) else ""
    # After an exception, a handler would find it half filled.
    is_tried = any(isinstance(node, cst.Try) for node in draft.around(comprehension))
    is_rebound = len(draft.body.bindings.get(name, ())) != 1 or name not in draft.body.variables
    return "" if (is_tried and is_rebound) or name in free_names(comprehension) else name


def _collecting(draft: Draft, comprehension: cst.BaseComp, name: str) -> tuple[str, str]:
    """The empty collection, and the statement that adds to it."""
    if isinstance(comprehension, cst.DictComp):
        # An assignment works out the value first, and a comprehension the key.
        if all(
            statements.contains(n, cst.Call, cst.Await)
            for n in (comprehension.key, comprehension.value)
        ):
            raise Unsafe
        key, value = (statements.copied(draft, n) for n in (comprehension.key, comprehension.value))
        return "{}", f"{name}[{key}] = {value}"
    assert isinstance(comprehension, cst.BaseSimpleComp)
    element = statements.copied(draft, comprehension.elt)
    if isinstance(comprehension, cst.SetComp):
        imports.import_like(draft, "set", ())
        return "set()", f"{name}.add({element})"
    return "[]", f"{name}.append({element})"

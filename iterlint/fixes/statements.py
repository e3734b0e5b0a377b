"""Questions about the code that a fix goes into."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise

import libcst as cst

from iterlint.analysis.verdicts import Verdict
from iterlint.fixes.checks import free_names
from iterlint.fixes.code import spelled
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.ir import nodes as ir
from iterlint.ir.syntax import children_of, nodes_in

_JUMPS = (cst.Continue, cst.Break, cst.Return, cst.Raise)
_EFFECTS = (cst.Call, cst.Await, cst.Yield, cst.NamedExpr)
#: What is inside these may run later, often, or not at all.
_CONDITIONAL = (
    *(cst.Lambda, cst.IfExp, cst.BaseComp, cst.FormattedString),
    *(cst.While, cst.Assert, cst.With, cst.MatchCase),
)
#: What tells nothing of what is in a dict.
_SORTS = {"isinstance", "dict", "list", "str", "None"}


def contains(node: cst.CSTNode, *kinds: type[cst.CSTNode]) -> bool:
    return any(isinstance(inner, kinds) for inner in nodes_in(node))


def ends_in_jump(suite: cst.BaseSuite) -> bool:
    last = suite.body[-1]
    return isinstance(last.body[-1] if isinstance(last, cst.SimpleStatementLine) else last, _JUMPS)


def can_leave(draft: Draft, loop: cst.CSTNode) -> bool:
    """Whether its body has a `return`, or a `break` that is not an inner loop's."""
    breaks = [node for node in nodes_in(loop) if isinstance(node, cst.Break)]
    return contains(loop, cst.Return) or any(loops_around(draft, b)[:1] == [loop] for b in breaks)


def loops_around(draft: Draft, node: cst.CSTNode) -> list[cst.For | cst.While]:
    """Those in whose bodies it is. An `else` clause is not in its loop."""
    steps = pairwise([node, *draft.around(node)])
    return [o for inner, o in steps if isinstance(o, cst.For | cst.While) and inner is o.body]


def require_free_to_leave(draft: Draft, node: cst.CSTNode) -> None:
    """A jump out of `except*` does not compile, and one out of `finally` drops an exception."""
    if any(isinstance(o, cst.ExceptStarHandler | cst.Finally) for o in draft.around(node)):
        raise Unsafe


def enclose_in_call(draft: Draft, node: cst.CSTNode, function: str) -> None:
    """An expression of several lines is indented within the call, as a formatter would have it."""
    if "\n" not in spelled(node):
        return draft.enclose(node, f"{function}(", ")")
    indent = draft.indent(draft.statement_of(node))
    inner = f"\n{copied(draft, node)}".replace("\n", f"\n{indent}{draft.style.step}")
    return draft.replace(node, f"{function}({inner}\n{indent})")


def is_endless(loop: cst.CSTNode) -> bool:
    return isinstance(loop, cst.While) and spelled(loop.test) in ("True", "1")


def leading_guards(block: Sequence[cst.CSTNode], names: Collection[str], kind: str | None) -> int:
    """How many statements at the start of a block skip an item that a check could not look into.

    The error item itself gets past each of them.
    """

    def is_passed(test: cst.BaseExpression) -> bool:
        if kind == "mapping":
            looks_in = contains(test, cst.Attribute, cst.Subscript, cst.In, cst.NotIn)
            return not looks_in and set() < set(free_names(test)) - _SORTS <= set(names)
        tests = [f"{name} is None" for name in names if kind != "missing"]
        return spelled(test) in [*tests, *[f"not {name}" for name in names if kind == "tuple"]]

    for count, guard in enumerate(block):
        if not (isinstance(guard, cst.If) and ends_in_jump(guard.body) and is_passed(guard.test)):
            return count
    return len(block)


def end_of_attempt(draft: Draft, statement: cst.CSTNode, frame: str) -> cst.CSTNode:
    """The statement after which a frame has been decoded, and is known to be a dict.

    That is outside a `try` which is only there for the decoding.
    """
    block, *outer = draft.around(statement)
    attempt = outer[0] if outer else None
    if (
        isinstance(attempt, cst.Try)
        and attempt.body.body[-1] is statement
        and not attempt.orelse
        and all(ends_in_jump(handler.body) for handler in attempt.handlers)
    ):
        statement, block = attempt, draft.parent(attempt)
    siblings: list[cst.CSTNode] = list(getattr(block, "body", [statement]))
    at = siblings.index(statement)
    return siblings[at + leading_guards(siblings[at + 1 :], [frame], "mapping")]


def require_first(draft: Draft, node: cst.CSTNode, statement: cst.CSTNode) -> None:
    """An expression can be taken out of its statement only if nothing happens there before it."""
    chain = [node, *draft.around(node)]
    chain = chain[: chain.index(statement) + 1]
    start = draft.syntax.offsets(node)[0]
    for inner, outer in pairwise(chain):
        is_later_operand = isinstance(outer, cst.BooleanOperation) and outer.left is not inner
        is_chained = isinstance(outer, cst.Comparison) and inner in outer.comparisons[1:]
        if isinstance(outer, _CONDITIONAL) or is_later_operand or is_chained:
            raise Unsafe
        earlier = [
            c for c in children_of(outer) if c is not inner and draft.syntax.offsets(c)[0] < start
        ]
        if any(contains(child, *_EFFECTS) for child in earlier):
            raise Unsafe
        # What is read before it may be what it changes. Targets and callees come later, or stay.
        callee = outer.func if isinstance(outer, cst.Call) else None
        is_stored = isinstance(outer, cst.Assign | cst.AnnAssign | cst.For)
        read = [child for child in earlier if child is not callee and not is_stored]
        if any(contains(child, cst.Attribute, cst.Subscript) for child in read):
            raise Unsafe
    is_elif = getattr(draft.parent(statement), "orelse", None) is statement
    if is_elif or isinstance(statement, cst.Try | cst.FunctionDef | cst.ClassDef):
        raise Unsafe


def copied(draft: Draft, node: cst.CSTNode, into: cst.CSTNode | None = None) -> str:
    """The code of an expression, for another place. `into` is a statement that it goes in."""
    strings = [n for n in nodes_in(node) if isinstance(n, cst.SimpleString | cst.FormattedString)]
    if any("\n" in spelled(string) for string in strings):  # Indenting it would change its text.
        raise Unsafe
    code = spelled(node)
    if "\n" in code and not _stands_alone(code):
        code = f"({code})"
    return code.replace("\n", f"\n{draft.indent(into)}") if into else code


def is_async_stream(draft: Draft, verdict: Verdict) -> bool:
    """For a stream that nothing iterates yet."""
    emitter = verdict.form.emitter
    is_own = isinstance(emitter, ir.Yield) and verdict.stream.name.endswith(emitter.scope.name)
    if is_own and isinstance(emitter, ir.Yield):
        if emitter.scope.is_async and not draft.scope.is_async:
            raise Unsafe
        return emitter.scope.is_async
    if draft.scope.is_async and verdict.stream.contract.runs != "function":
        raise Unsafe
    return False


def _stands_alone(code: str) -> bool:
    """Whether its line breaks are inside its own brackets."""
    try:
        cst.parse_expression(code)
    except cst.ParserSyntaxError:
        return False
    return True

"""Parsing one statement head with LibCST, which is imported only when the first is parsed."""

from __future__ import annotations

import ast
import warnings
from typing import TYPE_CHECKING

from iterlint.lower.limits import exceeded_limit
from iterlint.lower.nodes import Expr, Head
from iterlint.source.outline import Outline, Statement

if TYPE_CHECKING:
    from libcst import Module

    from iterlint.lower.statements import StatementVisitor

#: The keyword of a part of a head that is parsed as if it were a statement.
EXPRESSION = "expression"
#: What makes each kind of head a whole statement: text before it, and text after it.
_WRAPPERS = {
    **dict.fromkeys(("if", "while", "for", "with", "def", "class"), ("", " 0")),
    EXPRESSION: ("(", "\n)"),
    "elif": ("", " 0"),
    "else": ("if 0: 0\n", " 0"),
    "try": ("", " 0\nfinally: 0"),
    "except": ("try: 0\n", " 0"),
    "finally": ("try: 0\n", " 0"),
    "match": ("", "\n case _: 0"),
    "case": ("match 0:\n ", " 0"),
}
#: How much of a head is left out: `elif` is parsed as `if`, and a decorator as an expression.
_SKIPPED = {"elif": 2, "@": 1}
#: In a longer file, only the statements that the analysis needs are checked.
_CHECKED_WHOLE = 20_000


class ParseCounter:
    """How much has reached LibCST in this process, for the benchmark."""

    lines = 0


def head_of(statement: Statement) -> Head:
    """The lowered head. If it cannot be parsed it is opaque, and its file has a `problem`."""
    if isinstance(statement.lowered, Head):
        return statement.lowered
    head = statement.lowered = Head() if statement.keyword == "module" else _lower(statement)
    return head


def quoted_annotation(text: str, statement: Statement) -> Expr | None:
    """The expression in a string that is used as a type."""
    if exceeded_limit(text.replace("[", "(").replace("]", ")")):
        return None
    try:
        return _visit(statement, f"({text})\n")[0].head.value
    except Exception:  # Not every string in an annotation is a type.
        return None


def span_of(expr: Expr) -> tuple[int, int]:
    """An expression's offsets. This parses its statement again, so it is for findings only."""
    from libcst.metadata import MetadataWrapper, PositionProvider

    statement = expr.statement
    code, origin = _standalone(statement)
    try:
        visitor, module = _visit(statement, code)
    except Exception:  # It was lowered from its respelling.
        return statement.start, statement.head_end
    positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    where = positions[visitor.originals[expr.ordinal]]
    lines = code.split("\n")
    start, end = (
        origin + sum(map(len, lines[: point.line - 1])) + point.line - 1 + point.column
        for point in (where.start, where.end)
    )
    return start, end


def check_syntax(outline: Outline) -> None:
    """Sets `outline.problem` if a file of moderate size is not Python.

    The host's parser is several times faster than LibCST, which has the last word on what the host
    rejects, since the file may be written for a newer Python.
    """
    if len(outline.text) <= _CHECKED_WHOLE and _host_tree(outline.text) is None:
        for statement in outline.root.walk(into_scopes=True):
            head_of(statement)


def _lower(statement: Statement) -> Head:
    if reason := exceeded_limit(statement.masked_head):
        statement.outline.report(statement.start, reason)
        return Head(opaque=True)
    code, _ = _standalone(statement)
    try:
        return _visit(statement, code)[0].head
    except MemoryError:
        raise
    except Exception:  # LibCST fails in many ways besides `ParserSyntaxError`.
        tree = _host_tree(code)
    if tree is None:
        statement.outline.report(statement.start, "this statement is not valid Python")
        return Head(opaque=True)
    try:
        # LibCST rejects a few valid spellings, and takes the same code in its usual one.
        return _visit(statement, ast.unparse(_PlainTargets().visit(tree)) + "\n")[0].head
    except Exception:
        statement.outline.report(statement.start, "LibCST cannot parse this statement")
        return Head(opaque=True)


class _PlainTargets(ast.NodeTransformer):
    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.simple = 1  # `(x): int` as `x: int`.
        return node


def _standalone(statement: Statement) -> tuple[str, int]:
    """A head as a whole statement, and the offset in the file at which that text would start."""
    before, after = _WRAPPERS.get(statement.keyword, ("", ""))
    head = statement.head[_SKIPPED.get(statement.keyword, 0) :].lstrip()
    return f"{before}{head}{after}\n", statement.head_end - len(head) - len(before)


def _visit(statement: Statement, code: str) -> tuple[StatementVisitor, Module]:
    import libcst

    from iterlint.lower.statements import StatementVisitor

    ParseCounter.lines += code.count("\n")
    module = libcst.parse_module(code)
    visitor = StatementVisitor(statement)
    (node,) = module.body
    visitor.lower(node)
    return visitor, module


def _host_tree(code: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

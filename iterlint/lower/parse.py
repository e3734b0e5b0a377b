"""Parsing one statement head with LibCST, which is imported only when the first is parsed."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from iterlint.lower.limits import exceeded_limit
from iterlint.lower.nodes import Expr, Head
from iterlint.lower.structure import is_misplaced
from iterlint.lower.tables import thinned
from iterlint.source.mask import row_starts, with_plain_brackets
from iterlint.source.outline import Outline, Statement

if TYPE_CHECKING:
    from libcst import Module

    from iterlint.lower.statements import StatementVisitor

#: The keyword of a part of a head that is parsed as if it were a statement.
EXPRESSION = "expression"
#: What makes each kind of head a whole statement: text before it, and text after it.
_WRAPPERS = {
    **dict.fromkeys(("if", "while", "for", "with", "def", "class"), ("", " 0")),
    **dict.fromkeys((EXPRESSION, "@"), ("(", "\n)")),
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
    if exceeded_limit(text, with_plain_brackets(text)):
        return None
    try:
        return _visit(statement, f"({text})\n")[0].head.value
    except Exception:  # Not every string in an annotation is a type.
        return None


def span_of(expr: Expr) -> tuple[int, int]:
    """An expression's offsets. This parses its statement again, so it is for findings only."""
    return _spans(expr.statement)[expr.ordinal]


def check_syntax(outline: Outline) -> None:
    """Sets `outline.problem` if a file of moderate size is not Python.

    The host's parser is several times faster than LibCST, which has the last word on what the host
    rejects, since the file may be written for a newer Python.
    """
    if len(outline.text) > _CHECKED_WHOLE or _host_tree(outline.text):
        return
    for statement in outline.root.walk(into_scopes=True):
        head_of(statement)
        if is_misplaced(statement):
            outline.report(statement.start, "this statement is out of place")


def _lower(statement: Statement) -> Head:
    head, masked = thinned(statement.head, statement.masked_head)
    if reason := exceeded_limit(head, masked, statement.keyword):
        statement.outline.report(statement.start, reason)
        return Head(opaque=True)
    code, _ = _standalone(statement, head)
    try:
        return _parse(statement, code)[0].head
    except MemoryError:
        raise
    except Exception:
        is_valid = _host_tree(code) is not None
    reason = (
        "LibCST cannot parse this statement" if is_valid else "this statement is not valid Python"
    )
    statement.outline.report(statement.start, reason)
    return Head(opaque=True)


def _parse(statement: Statement, code: str) -> tuple[StatementVisitor, Module]:
    """LibCST rejects a few valid spellings, and takes the same code in its usual one."""
    try:
        return _visit(statement, code)
    except MemoryError:
        raise
    except Exception:  # LibCST fails in many ways besides `ParserSyntaxError`.
        if (tree := _host_tree(code)) is None:
            raise
    for node in tree.body:
        if isinstance(node, ast.AnnAssign):
            node.simple = 1  # `(x): int` as `x: int`.
    return _visit(statement, ast.unparse(tree) + "\n")


@lru_cache(maxsize=1)  # One table may hold many findings.
def _spans(statement: Statement) -> list[tuple[int, int]]:
    """The offsets of a head's expressions, by ordinal."""
    from libcst.metadata import MetadataWrapper, PositionProvider

    code, origin = _standalone(statement, thinned(statement.head, statement.masked_head)[0])
    visitor, module = _parse(statement, code)
    positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    parsed = module.code  # Positions are in this text, and LibCST drops a few kinds of space.
    starts = _line_starts(parsed)
    spans = [
        (starts[at.start.line] + at.start.column, starts[at.end.line] + at.end.column)
        for at in map(positions.__getitem__, visitor.originals)
    ]
    if parsed != code:
        written = dict(zip(_host_spans(parsed), _host_spans(code), strict=False))
        spans = [written.get(span, span) for span in spans]
    return [(origin + start, origin + end) for start, end in spans]


def _line_starts(code: str) -> list[int]:
    """By row, which counts from 1."""
    return [0, *row_starts(code)]


def _host_spans(code: str) -> Iterator[tuple[int, int]]:
    lines, starts = code.split("\n"), _line_starts(code)

    def offset(row: int, size: int) -> int:  # `ast` counts columns in bytes.
        return starts[row] + len(lines[row - 1].encode()[:size].decode(errors="ignore"))

    for node in ast.walk(_host_tree(code) or ast.Pass()):
        if isinstance(node, ast.expr) and node.end_lineno and node.end_col_offset:
            yield offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)


def _standalone(statement: Statement, head: str) -> tuple[str, int]:
    """A head as a whole statement, and the offset in the file at which that text would start."""
    before, after = _WRAPPERS.get(statement.keyword, ("", ""))
    head = head[_SKIPPED.get(statement.keyword, 0) :].lstrip()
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

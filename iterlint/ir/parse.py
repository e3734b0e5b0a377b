"""Parsing a piece of a file with LibCST, which is imported only when the first is parsed."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from iterlint.errors import SourceError
from iterlint.finding import Span
from iterlint.ir import nodes as ir
from iterlint.ir.limits import exceeded_limit, long_statements, may_exceed_limit
from iterlint.ir.tables import thinned
from iterlint.source import filters
from iterlint.source.mask import error_at, row_starts, with_plain_brackets
from iterlint.source.outline import Outline, Piece

if TYPE_CHECKING:
    from libcst import CSTNode, Module

    from iterlint.ir.statements import StatementLowering
    from iterlint.ir.syntax import Syntax

#: Makes a block of a member of a class, so that it keeps its indentation.
_BLOCK = "if 1:\n"
_SLOWEST_QUOTED_TYPE = 2_000
#: A tree is many times the size of its code, so only the last few are kept.
_MOST_KEPT_SYNTAXES = 2
#: Enough for the common imports, and for the definition whose findings are being placed.
_MOST_KEPT_SHORT, _MOST_KEPT_LONG = 256, 4
_LONGEST_SHORT = 500
#: In a longer piece, a search for each of many findings would not take linear time.
_LONGEST_SEARCHED = 20_000


class ParsedPiece:
    """A piece, lowered. Raises `SourceError` if it is not Python, or is past a limit."""

    def __init__(self, piece: Piece, scope: ir.Scope, may_defer: bool) -> None:
        """With `may_defer`, the body of a long function is left until it is needed."""
        self.piece = piece
        self.scope = scope
        self._quoted: dict[ir.Const, ir.Expr | None] = {}
        self._known_offsets: dict[int, tuple[int, int]] = {}
        self._broken_body: SourceError | None = None
        header_end = filters.end_of_header(piece) if may_defer else 0
        header_end = header_end if header_end and _can_stand_apart(piece, header_end) else 0
        self.statements, lowering, _ = self.lower(scope, header_end)
        if header_end and isinstance(definition := self.statements[0], ir.Define):
            function = definition.scope
            function.deferred = partial(
                self._lower_body, function, header_end, len(lowering.originals)
            )

    def span_of(self, ordinal: int) -> Span:
        return self.piece.outline.span(*self._offsets(ordinal))

    def text_of(self, ordinal: int) -> str:
        return self.piece.outline.text[slice(*self._offsets(ordinal))]

    def quoted_type(self, quoted: ir.Const) -> ir.Expr | None:
        if quoted not in self._quoted:
            self._quoted[quoted] = self._lower_quoted(quoted)
        return self._quoted[quoted]

    def _lower_quoted(self, quoted: ir.Const) -> ir.Expr | None:
        import libcst

        from iterlint.ir.expressions import ExpressionLowering

        text = str(quoted.value)
        if len(text) > _SLOWEST_QUOTED_TYPE or exceeded_limit(text, with_plain_brackets(text)):
            return None
        try:
            node = libcst.parse_expression(f"({text})")
        except Exception:  # Not every string in an annotation is a type.
            return None
        expr = ExpressionLowering(self, quoted.scope).expression(node)
        for part in expr.walk():
            part.ordinal = quoted.ordinal
        return expr

    def lower(
        self, scope: ir.Scope, header_end: int = 0
    ) -> tuple[list[ir.Statement], StatementLowering, Module]:
        """With a `header_end`, only that much of a function."""
        from iterlint.ir.statements import StatementLowering

        code, origin = _standalone(self.piece, header_end)
        module = _parse(code, self.piece.outline, origin)
        lowering = StatementLowering(self, scope)
        statements = lowering.statements(module.body)
        if origin < self.piece.start and isinstance(statements[0], ir.If):
            statements = list(statements[0].branches[0][1])
        return statements, lowering, module

    def _lower_body(self, function: ir.Scope, start: int, first_ordinal: int) -> ir.Block:
        from libcst import If, ensure_type

        from iterlint.ir.statements import StatementLowering

        outline, opening = self.piece.outline, _BLOCK.rstrip()
        if not self._broken_body:
            try:
                code = f"{opening}{_code_between(outline, start, self.piece.end)}\n"
                block = ensure_type(_parse(code, outline, start - len(opening)).body[0], If).body
                return StatementLowering(self, function, first_ordinal).statements(block.body)
            except SourceError as problem:
                self._broken_body, problem.path = problem, outline.path
        raise self._broken_body.with_traceback(None)

    def _offsets(self, ordinal: int) -> tuple[int, int]:
        if ordinal not in self._known_offsets:
            found = self._only_place_of(ordinal) or _syntax(self).offsets_of(ordinal)
            self._known_offsets[ordinal] = found
        return self._known_offsets[ordinal]

    def _only_place_of(self, ordinal: int) -> tuple[int, int] | None:
        """Most expressions stand only once in their piece, and a search is quicker than LibCST."""
        from libcst import BaseExpression

        piece, (lowering, module) = self.piece, _tree(self)
        node, text = lowering.originals[ordinal], piece.outline.text
        is_long = piece.own_end - piece.start > _LONGEST_SEARCHED
        if is_long or not isinstance(node, BaseExpression) or node.lpar:
            return None
        code = r"\s+".join(map(re.escape, module.code_for_node(node).split()))
        pattern = re.compile(rf"in\s+({code})\s*:" if node in lowering.iterables else f"({code})")
        first = pattern.search(text, piece.start, piece.own_end)
        if not first or pattern.search(text, first.start() + 1, piece.own_end):
            return None
        return first.span(1) if piece.outline.is_code(first.start()) else None


def syntax_of(expr: ir.Expr) -> Syntax:
    """The tree of the piece that an expression is in."""
    assert isinstance(expr.unit, ParsedPiece)
    return _syntax(expr.unit)


@lru_cache(maxsize=_MOST_KEPT_SYNTAXES)
def _tree(unit: ParsedPiece) -> tuple[StatementLowering, Module]:
    """The piece lowered again, for the nodes that its expressions were made from."""
    return unit.lower(ir.Scope(unit.scope.kind, "", None))[1:]


@lru_cache(maxsize=_MOST_KEPT_SYNTAXES)
def _syntax(unit: ParsedPiece) -> Syntax:
    from iterlint.ir.syntax import Syntax

    lowering, module = _tree(unit)
    return Syntax(unit.piece, module, lowering.originals, *_standalone(unit.piece), _host_spans)


def compiles(text: str) -> bool:
    """On this Python. It also finds what no parser does, such as a `continue` outside a loop."""
    return _compiled(text, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT) is not None


def is_python(text: str) -> bool:
    """Whether a whole file can be parsed. LibCST is asked too, since it knows newer Pythons."""
    if is_valid_on_host(text):
        return True
    with suppress(SourceError):
        for piece in Outline("", text).root.walk():
            if not is_valid_on_host(code := _standalone(piece)[0]):
                _parse(code, piece.outline, 0)
        return True
    return False


@lru_cache(maxsize=1)
def is_valid_on_host(text: str) -> bool:
    """Several times faster than LibCST. False may only mean that the file is for a newer Python."""
    return _host_tree(text) is not None


def _code_between(outline: Outline, start: int, end: int) -> str:
    masked = outline.mask[start:end].rstrip()  # A lone backslash belongs to the next piece.
    code = outline.text[start : start + len(masked)]
    return _within_limits(code, masked, outline, start) if may_exceed_limit(masked) else code


def _standalone(piece: Piece, header_end: int = 0) -> tuple[str, int]:
    """A piece as a whole module, and the offset in the file at which that text would start."""
    outline, start = piece.outline, piece.start
    code = _code_between(outline, start, header_end or piece.own_end)
    width = start - outline.mask.rfind("\n", 0, start) - 1
    indent = outline.text[start - width : start]
    before = _BLOCK + (indent if indent.isspace() else " " * width) if width else ""
    after = " pass" if piece.has_members or header_end else ""
    return f"{before}{code}{after}\n", start - len(before)


def _within_limits(code: str, masked: str, outline: Outline, origin: int) -> str:
    """The code with its tables thinned out."""
    kept, position = [], 0
    for start, end in long_statements(masked):
        statement, its_mask = thinned(code[start:end], masked[start:end])
        if reason := exceeded_limit(statement, its_mask):
            indent = len(its_mask) - len(its_mask.lstrip())
            raise error_at(outline.text, origin + start + indent, reason)
        kept += [code[position:start], statement]
        position = end
    return "".join([*kept, code[position:]])


def _can_stand_apart(piece: Piece, header_end: int) -> bool:
    """Whether a header and its body, lowered apart, number their expressions as the whole does.

    Code that LibCST rejects is respelled, which regroups the parts of its strings.
    """
    from libcst import ConcatenatedString, FormattedString

    from iterlint.ir.syntax import children_of

    def has_parts(node: CSTNode) -> bool:
        is_composed = isinstance(node, ConcatenatedString | FormattedString)
        return is_composed or any(map(has_parts, children_of(node)))

    header = _parse_as_written(code := _standalone(piece, header_end)[0])
    has_quotes = '"' in code or "'" in code
    return not isinstance(header, int) and not (has_quotes and has_parts(header))


def _parse_as_written(code: str) -> Module | int:
    return (_parse_short if len(code) <= _LONGEST_SHORT else _parse_long)(code)


def _parse(code: str, outline: Outline, origin: int) -> Module:
    module = _parse_as_written(code)
    if not isinstance(module, int):
        return module
    # LibCST rejects a few valid spellings, and takes the same code in its usual one.
    if tree := _host_tree(code):
        for node in ast.walk(tree):
            if isinstance(node, ast.AnnAssign):
                node.simple = 1  # `(x): int` as `x: int`.
        if not isinstance(usual := _try_to_parse(ast.unparse(tree) + "\n"), int):
            return usual
    reason = "LibCST cannot parse this code" if tree else "this code is not valid Python"
    starts = _line_starts(code)
    offset = min(starts[min(max(module, 1), len(starts) - 1)], len(code.rstrip()) - 1)
    raise error_at(outline.text, max(origin + offset, 0), reason)


def _try_to_parse(code: str) -> Module | int:
    """The tree, or else the row of the fault."""
    import libcst

    try:
        return libcst.parse_module(code)
    except (MemoryError, RecursionError):
        raise
    except Exception as error:  # LibCST fails in many ways besides `ParserSyntaxError`.
        return int(getattr(error, "raw_line", 1))


_parse_short = lru_cache(maxsize=_MOST_KEPT_SHORT)(_try_to_parse)
_parse_long = lru_cache(maxsize=_MOST_KEPT_LONG)(_try_to_parse)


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


def _host_tree(code: str) -> ast.Module | None:
    tree = _compiled(code, ast.PyCF_ONLY_AST)
    return tree if isinstance(tree, ast.Module) else None


def _compiled(code: str, flags: int) -> object:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return compile(code, "<source>", "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

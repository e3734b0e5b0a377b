"""One fix in the making: its edits, and the words for each.

LibCST says where things are, and the edits go into the file's own text, so all else stays as it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

import libcst as cst

from iterlint.analysis.summaries import Summaries
from iterlint.finding import Edit, Fix
from iterlint.fixes.code import Code, Style, laid_out
from iterlint.ir import nodes as ir
from iterlint.ir.parse import syntax_of
from iterlint.source.mask import STRING, TEMPLATE
from iterlint.source.outline import Piece

#: Lines are wrapped at the first, or further out if the code around them is, up to the second.
_WIDTHS = (88, 120)
_COMMENT = re.compile("#.*")


class Unsafe(Exception):
    """The code is not of a form that this fix is sure to be right for."""


class Advice(NamedTuple):
    help: str
    fixes: tuple[Fix, ...] = ()


class Draft:
    """It changes the piece that `at` is in, and may add to the file's imports."""

    def __init__(self, analysis: Summaries, at: ir.Expr, is_sketch: bool = False) -> None:
        self.analysis = analysis
        self.scope = at.scope.named
        self.body = analysis.project.body(self.scope)
        self.file = analysis.project.file(self.scope.path)
        self.syntax = syntax_of(at)
        self.node = self.syntax.node(at)
        #: Whether only its words are wanted.
        self.is_sketch = is_sketch
        #: The statements that must run first, within the function: imports, as a rule.
        self.prelude: list[str] = []
        self._at = at
        self._text, self._mask = self.file.outline.text, self.file.outline.mask
        self._edits: list[tuple[int, int, str]] = []
        self._steps: list[str] = []
        self._names: set[str] = set()
        if not is_sketch and (not self.syntax.is_exact or self.scope.kind is ir.ScopeKind.CLASS):
            raise Unsafe

    def node_of(self, expr: ir.Expr) -> cst.CSTNode:
        if expr.unit is not self._at.unit or expr.scope.named is not self.scope:
            raise Unsafe
        return self.syntax.node(expr)

    def around(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        """The nodes around one, from the innermost, within its function."""
        ancestors = self.syntax.ancestors(node)
        ends = (at for at, outer in enumerate(ancestors) if isinstance(outer, cst.FunctionDef))
        return ancestors[: next(ends, len(ancestors))]

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        return self.syntax.ancestors(node)[0]

    def statement_of(self, node: cst.CSTNode) -> cst.BaseStatement:
        """The innermost statement around a node. It must have its lines to itself."""
        for outer in (node, *self.around(node)):
            if isinstance(outer, cst.SimpleStatementSuite):
                break
            if isinstance(outer, cst.BaseStatement):
                if isinstance(outer, cst.SimpleStatementLine) and len(outer.body) > 1:
                    break
                return outer
        raise Unsafe

    def new_name(self, *wishes: str) -> str:
        """The first that the function does not mention, or else the first with a number."""
        numbered = (f"{wishes[0]}_{number}" for number in count(2))
        name = next(name for name in chain(wishes, numbered) if not self.is_in_use(name))
        self._names.add(name)
        return name

    def is_in_use(self, name: str, anywhere: bool = False) -> bool:
        piece = self.syntax.piece
        start, end = (0, None) if anywhere or self.scope.is_namespace else (piece.start, piece.end)
        mentions = self.file.outline.occurrences(name, start, end)
        return name in self._names or any(self._mask[at - 1 : at] != "." for at in mentions)

    @cached_property
    def style(self) -> Style:
        piece, blocks = self.syntax.piece, self.syntax.ancestors(self.node)
        block = next((outer for outer in blocks if isinstance(outer, cst.IndentedBlock)), None)
        text = self._text[piece.start : piece.own_end]
        longest = max(map(len, text.split("\n")))
        quotes = [text[at] for at in _string_starts(self._mask[piece.start : piece.own_end], text)]
        return Style(
            (block and block.indent) or self.syntax.module.default_indent,
            min(max(longest, _WIDTHS[0]), _WIDTHS[1]),
            "'" if quotes.count("'") > quotes.count('"') else '"',
        )

    def indent(self, statement: cst.CSTNode) -> str:
        start = self.syntax.offsets(statement)[0]
        indent = self._text[self._mask.rfind("\n", 0, start) + 1 : start]
        if indent.strip(" \t"):
            raise Unsafe
        return indent

    def say(self, step: str) -> None:
        self._steps.append(step)

    def replace(self, node: cst.CSTNode, text: str) -> None:
        start, end = self.syntax.offsets(node)
        marks = _COMMENT.finditer(self._text, start, end)
        if any(self._mask[mark.start()] == " " and mark[0] not in text for mark in marks):
            raise Unsafe
        self._edits.append((start, end, f"{self._gap(start - 1)}{text}{self._gap(end)}"))

    def _gap(self, offset: int) -> str:
        """In `return[x]`, a name in place of the list must not run into the keyword."""
        return " " * (offset >= 0 and self._text[offset : offset + 1].isalnum())

    def enclose(self, node: cst.CSTNode, before: str, after: str = "") -> None:
        start, end = self.syntax.offsets(node)
        self._edits += [(start, start, before), (end, end, after)]

    def insert_before(self, statement: cst.CSTNode, code: Code) -> None:
        """Above the comments that belong to it."""
        start = self._lines_of(statement)[0]
        self._edits.append((start, start, self._lines(code, self.indent(statement), "{}\n")))

    def insert_after(self, statement: cst.CSTNode, code: Code, is_inside: bool = False) -> None:
        """With `is_inside`, the code is indented under it."""
        end = self._lines_of(statement)[1]
        indent = self.indent(statement) + (self.style.step if is_inside else "")
        self._edits.append((end, end, self._lines(code, indent, "\n{}")))

    def insert_into(self, loop: cst.For, position: int, code: Code) -> None:
        """As the statement of its body with this index. It takes the place of a lone `pass`."""
        first = loop.body.body[position]
        smalls = first.body if isinstance(first, cst.SimpleStatementLine) else [first]
        is_idle = len(loop.body.body) == len(smalls) == 1 and _does_nothing(smalls[0])
        start, end = self.syntax.offsets(first)
        if isinstance(loop.body, cst.SimpleStatementSuite):  # `for item in items: pass`
            indent = self.indent(loop) + self.style.step
            lines = self._lines(code, indent, "\n{}") + ("" if is_idle else f"\n{indent}")
            colon = len(self._mask[:start].rstrip(" "))
            self._edits.append((colon, end if is_idle else start, lines))
        elif is_idle and self._text[end : self._line_end(end)].strip() == "":
            self._edits.append((start, end, self._lines(code, self.indent(first), "\n{}").lstrip()))
        else:
            self.insert_before(first, code)

    def append_argument(self, call: cst.Call, argument: str) -> None:
        """On a line of its own, if the closing parenthesis has that."""
        end = self.syntax.offsets(call.args[-1].value)[1]
        line_end = self._line_end(end)
        rest = self._mask[end:line_end].strip()
        if rest not in ("", ","):
            self._edits.append((end, end, f", {argument}"))
            return
        start = self.syntax.offsets(call.args[-1].keyword or call.args[-1].value)[0]
        line = self._text[self._mask.rfind("\n", 0, start) + 1 : start]
        indent = line.removesuffix(line.lstrip())
        self._edits.append((end, end, "," * (not rest)))
        self._edits.append((line_end, line_end, f"\n{indent}{argument}{rest}"))

    def move_before(self, moved: cst.CSTNode, statement: cst.CSTNode) -> None:
        """Both are statements of one block, and `moved` is the later."""
        start, end = self._lines_of(moved)
        target = self._lines_of(statement)[0]
        self._edits.append((target, target, f"{self._text[start:end]}\n"))
        self._edits.append((len(self._text[:start].rstrip("\n")), end, ""))

    def insert_beside(self, piece: Piece, text: str, is_after: bool) -> None:
        """Whole lines, next to a statement of the module."""
        end = self._line_end(len(self._mask[: piece.end].rstrip()))
        at = end if is_after else self._with_comments_above(piece.start)
        self._edits.append((at, at, f"\n{text}" if is_after else f"{text}\n"))

    def words(self, title: str) -> str:
        *first, last = self._steps
        return f"{title}: {', '.join(first)}, and {last}" if first else f"{title}: {last}"

    def advice(self, kind: str, title: str) -> Advice:
        """For the only fix of a finding."""
        fix = self.finished(kind, title, is_preferred=True)
        return Advice(fix.message, (fix,))

    def finished(self, kind: str, title: str, is_preferred: bool) -> Fix:
        merged: list[tuple[int, int, str]] = []
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            if merged and start < merged[-1][1]:
                raise Unsafe
            if merged and start == merged[-1][1]:
                merged[-1] = (merged[-1][0], end, merged[-1][2] + text)
            elif text or start < end:
                merged.append((start, end, text))
        span = self.file.outline.span
        edits = tuple(Edit(*span(start, end)[1:], text) for start, end, text in merged)
        return Fix(kind, title, self.words(title), edits, is_preferred)

    def _lines(self, code: Code, indent: str, template: str) -> str:
        return "".join(map(template.format, laid_out(code, indent, self.style)))

    def _lines_of(self, statement: cst.CSTNode) -> tuple[int, int]:
        """From the comments above it to the end of its last line, or of the comments under it."""
        start, end = self.syntax.offsets(statement)
        indent, end = self.indent(statement), self._line_end(end)
        while end < len(self._text):
            line = self._text[end + 1 : self._line_end(end + 1)]
            is_under = line.startswith(indent) and line[len(indent) :][:1].isspace()
            if not (is_under and line.lstrip().startswith("#")):
                break
            end += len(line) + 1
        return self._with_comments_above(start - len(indent), indent), end

    def _with_comments_above(self, start: int, indent: str = "") -> int:
        """Those at the very top are about the file: a licence, a coding line."""
        top = start
        while top:
            above = self._mask.rfind("\n", 0, top - 1) + 1
            if not self._text.startswith(f"{indent}#", above) or self._mask[above:top].strip():
                return top
            top = above
        return start

    def _line_end(self, offset: int) -> int:
        end = self._mask.find("\n", offset)
        return end if end >= 0 else len(self._mask)


def _does_nothing(statement: cst.CSTNode) -> bool:
    is_dots = isinstance(statement, cst.Expr) and isinstance(statement.value, cst.Ellipsis)
    return is_dots or isinstance(statement, cst.Pass | cst.Continue)


def _string_starts(masked: str, text: str) -> Iterator[int]:
    """Not those of docstrings, which have double quotes whatever the other strings have."""
    starts = (found.start() for found in re.finditer(f"{STRING}+|{TEMPLATE}+", masked))
    return (at for at in starts if not text.startswith(text[at] * 3, at))

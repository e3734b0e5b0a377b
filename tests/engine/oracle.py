"""Holds the cutting of a file, and its lowering, against the host's own parser."""

import ast
import re
import sys
import unicodedata
import warnings
from collections import Counter

from iterlint.ir import nodes as ir
from iterlint.ir.files import File
from iterlint.ir.walk import statements_in, targets_of, values_of
from iterlint.source.imports import from_imports, plain_imports, split_names
from iterlint.source.outline import Outline

KINDS = {ast.FunctionDef: "def", ast.AsyncFunctionDef: "def", ast.ClassDef: "class"}
#: Parts that are read as types, or not at all, and so are not among a block's expressions.
NOT_RUN = {"annotation", "returns", "type_params", "type", "bases"}


def parse(text):
    """The host's tree, or `None` if it rejects the text."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError):
            return None


class Positions:
    """Turns `ast`'s rows and UTF-8 columns into offsets."""

    def __init__(self, text):
        self._lines = text.split("\n")
        self._starts = [0, *(newline.end() for newline in re.finditer("\n", text))]

    def offset(self, row, column):
        return self._starts[row - 1] + column - 1

    def of(self, node):
        edges = ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset))
        return tuple(
            self._starts[row - 1] + len(self._lines[row - 1].encode()[:size].decode())
            for row, size in edges
        )


class Oracle:
    """`check` raises `AssertionError` at the first disagreement."""

    def __init__(self, text, tree, span_every=1):
        self._text, self._tree, self._span_every = text, tree, span_every
        self._positions = Positions(text)
        self.statements = 0

    def check(self):
        outline = Outline("sample.py", self._text)
        assert len(outline.mask) == len(self._text)
        self._members(File(outline, (), None), outline.root, self._tree.body)
        for source in (self._text, outline.mask):
            self._imports(source)

    def _members(self, file, parent, nodes):
        by_piece = {}
        for node in nodes:
            start, end = self._positions.of(node)
            piece = parent.member_at(start)
            assert piece and end <= piece.end, self._text[start:end]
            by_piece.setdefault(piece, []).append(node)
        assert list(by_piece) == parent.members
        for piece, held in by_piece.items():
            self.statements += 1
            first, text = held[0], self._text[piece.start : piece.end]
            assert piece.kind == KINDS.get(type(first), "statement"), text
            assert normal(piece.name) == (first.name if type(first) in KINDS else ""), text
            block = file.statements_of(piece)
            if piece.has_members:
                self._members(file, piece, first.body)
            else:
                self._calls(block, held, text)
            if piece.kind == "def":
                self._signature(block[0].scope, first.args)

    def _signature(self, function, given):
        expected = [(argument, "") for argument in (*given.posonlyargs, *given.args)]
        expected += [(given.vararg, "*"), *[(a, "keyword") for a in given.kwonlyargs]]
        expected += [(given.kwarg, "**")]
        found = [(normal(parameter.name), parameter.kind) for parameter in function.parameters]
        assert found == [(argument.arg, kind) for argument, kind in expected if argument]

    def _calls(self, block, nodes, text):
        """Every call that the code runs is lowered, and knows where it stands."""
        theirs = [call for node in nodes for call in host_calls(node)]
        ours = [expr for expr in set(lowered(block)) if isinstance(expr, ir.Call)]
        expected = Counter((ast_name(c.func), len(c.args) + len(c.keywords)) for c in theirs)
        found = Counter((normal(ir.last_name(c.func)), len(c.arguments)) for c in ours)
        assert not expected - found, text
        # Before 3.12, `ast` misplaces what is inside an f-string.
        is_placed = sys.version_info >= (3, 12) or not re.search("[fF][rR]?['\"]", text)
        if is_placed and self.statements % self._span_every == 0:
            edges = [call.span[1:] for call in ours]
            spans = {tuple(self._positions.offset(*edge) for edge in pair) for pair in edges}
            assert spans >= set(map(self._positions.of, theirs)), text

    def _imports(self, source):
        """Raw text may show imports that are none, but must show every real one."""
        found = {("", normal(name), normal(alias)) for name, alias in plain_imports(source)} | {
            (normal(module), normal(name), normal(alias))
            for module, names in from_imports(source)
            for name, alias in split_names(names)
        }
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
                expected = {(module, alias.name, alias.asname or "") for alias in node.names}
                assert expected <= found, self._text[slice(*self._positions.of(node))]


def lowered(block):
    """Every expression of a block, and of the functions and classes in it."""
    for statement in statements_in(block):
        for outermost in (*values_of(statement), *targets_of(statement)):
            for expr in outermost.walk():
                yield expr
                if isinstance(expr, ir.Lambda):
                    yield from lowered(expr.function.body)
        if isinstance(statement, ir.Define):
            yield from lowered(statement.scope.body)


def host_calls(node):
    if isinstance(node, ast.Call) and ast_name(node.func) not in ("locals", "vars"):
        yield node
    skipped = NOT_RUN | {"keywords"} if isinstance(node, ast.ClassDef) else NOT_RUN
    for field, value in ast.iter_fields(node) if not isinstance(node, ast.Delete) else ():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.AST) and field not in skipped:
                yield from host_calls(part)


def ast_name(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def normal(name):
    """Python compares names in this form."""
    return unicodedata.normalize("NFKC", name)

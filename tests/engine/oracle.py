"""Holds the splitter and the lowering against the host's own parser."""

import ast
import re
import sys
import unicodedata
import warnings

from iterlint.lower.nodes import Attr, Call, Index, Name, last_name
from iterlint.lower.parse import head_of, span_of
from iterlint.lower.signature import signature_of
from iterlint.source.imports import from_imports, plain_imports, split_names
from iterlint.source.outline import Outline

KEYWORDS = {
    **{name: name.lower() for name in ("If", "For", "While", "Try", "With", "Match", "Return")},
    **{name: name.lower() for name in ("Raise", "Break", "Continue", "Pass", "Import", "Assert")},
    **{"Global": "global", "Nonlocal": "nonlocal", "Delete": "del", "ImportFrom": "from"},
    **{"AsyncFor": "for", "AsyncWith": "with", "TryStar": "try", "ExceptHandler": "except"},
    **{"FunctionDef": "def", "AsyncFunctionDef": "def", "ClassDef": "class", "match_case": "case"},
}
#: Fields that are statements of their own, or that are not lowered with the head.
NOT_IN_HEAD = (
    *("body", "orelse", "finalbody", "handlers", "cases", "decorator_list"),
    *("type_params", "returns", "args", "keywords"),
)
SPANNED = {ast.Call: Call, ast.Name: Name, ast.Attribute: Attr, ast.Subscript: Index}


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
        self._block(outline.root, self._tree.body)
        assert not outline.problem, outline.problem
        for source in (self._text, outline.mask):
            self._imports(source)

    def _clauses(self, node):
        """The keyword, the node of the head and the body of each clause of a statement."""
        for decorator in getattr(node, "decorator_list", ()):
            yield "@", decorator, []
        body = getattr(node, "cases", None) or getattr(node, "body", [])
        yield KEYWORDS.get(type(node).__name__, ""), node, body
        while isinstance(node, ast.If) and node.orelse and self._is_elif(node.orelse[0]):
            (node,) = node.orelse
            yield "elif", node, node.body
        for handler in getattr(node, "handlers", ()):
            yield "except", handler, handler.body
        for keyword, field in (("else", "orelse"), ("finally", "finalbody")):
            if body := getattr(node, field, None):
                yield keyword, None, body

    def _is_elif(self, node):
        return isinstance(node, ast.If) and self._text[self._positions.of(node)[0]] == "e"

    def _block(self, parent, nodes):
        clauses = [clause for node in nodes for clause in self._clauses(node)]
        assert [s.keyword for s in parent.body] == [c[0] for c in clauses], parent.span
        for statement, (keyword, node, body) in zip(parent.body, clauses, strict=True):
            self.statements += 1
            self._position(statement, node, body)
            if keyword in ("def", "class"):
                assert same_name(statement.name, node.name), statement.head
            if keyword == "def":
                self._signature(statement, node)
            self._head(statement, node)
            self._block(statement, body)

    def _position(self, statement, node, body):
        assert statement.outline.statement_at(statement.start) is statement, statement.head
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            start, end = self._positions.of(node)
            assert statement.start == start, statement.head
            assert body or statement.head_end == end, statement.head
        else:
            assert statement.head.startswith(statement.keyword), statement.head
        assert not body or statement.head.endswith(":"), statement.head

    def _signature(self, statement, node):
        signature, given = signature_of(statement), node.args
        positional = [*given.posonlyargs, *given.args]
        defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
        expected = [
            *zip(positional, ["positional"] * len(positional), defaults, strict=True),
            (given.vararg, "*", None),
            *[(a, "keyword", d) for a, d in zip(given.kwonlyargs, given.kw_defaults, strict=True)],
            (given.kwarg, "**", None),
        ]
        expected = [entry for entry in expected if entry[0]]
        assert len(signature.parameters) == len(expected), statement.head
        for found, (argument, kind, default) in zip(signature.parameters, expected, strict=True):
            assert same_name(found.name, argument.arg) and found.kind == kind, statement.head
            self._part(found.default_source, default)
            self._part(found.annotation_source, None if "*" in kind else argument.annotation)
        self._part(signature.returns_source, node.returns)

    def _part(self, source, node):
        assert (source is None) == (node is None), node and ast.dump(node)
        if node:
            start, end = self._positions.of(node)
            assert source.start <= start and end <= source.end, source.head
            self._head(source, node)

    def _head(self, statement, node):
        head = head_of(statement)
        assert not head.opaque, (statement.outline.problem, statement.head[:200])
        calls = [part for part in head_nodes(node) if isinstance(part, ast.Call)]
        expected = [(ast_name(call.func), len(call.args) + len(call.keywords)) for call in calls]
        found = [(normal(last_name(call.func)), len(call.args)) for call in head.calls]
        assert sorted(found) == sorted(expected), statement.head
        # Before 3.12, `ast` misplaces what is inside an f-string.
        is_placed = sys.version_info >= (3, 12) or "'" not in statement.masked_head
        if is_placed and self.statements % self._span_every == 0:
            spans = {
                (SPANNED[type(part)], self._positions.of(part))
                for part in head_nodes(node)
                if type(part) in SPANNED
            }
            for expr in (head.value, *head.calls[:1], *head.calls[-1:]):
                if type(expr) in SPANNED.values():
                    assert (type(expr), span_of(expr)) in spans, statement.head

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


def head_nodes(node):
    """Every node in the head of a clause."""
    if node is None or isinstance(node, ast.expr):
        parts = [node]
    else:
        parts = [value for field, value in ast.iter_fields(node) if field not in NOT_IN_HEAD]
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            parts += [node.args.defaults, node.args.kw_defaults]
    flat = [item for part in parts for item in (part if isinstance(part, list) else [part])]
    return [found for item in flat if isinstance(item, ast.AST) for found in ast.walk(item)]


def ast_name(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def normal(name):
    """Python compares names in this form."""
    return unicodedata.normalize("NFKC", name)


def same_name(written, parsed):
    return normal(written) == parsed

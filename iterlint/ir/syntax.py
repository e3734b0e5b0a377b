"""The LibCST tree of a piece, with its positions. Only findings and their fixes pay for those."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from iterlint.ir import nodes as ir
from iterlint.source.mask import row_starts
from iterlint.source.outline import Piece

Offsets = tuple[int, int]

#: The fields of a node that hold only space, comments and punctuation.
_LAYOUT = ("whitespace", "line", "lpar", "rpar", "comma", "semicolon", "header", "footer", "dot")


class _Unvisited(cst.Module):
    """Resolving metadata also takes each node to the batched providers, even if there are none."""

    def visit(self, visitor: cst.CSTVisitorT) -> _Unvisited:
        return self


class Syntax:
    """`code` is what `module` was parsed from, and would start at `origin` in the file."""

    def __init__(
        self,
        piece: Piece,
        module: cst.Module,
        originals: Sequence[cst.CSTNode],
        code: str,
        origin: int,
        host_spans: Callable[[str], Iterator[Offsets]],
    ) -> None:
        self.piece = piece
        self.module = module
        self._originals = originals
        self._code = code
        self._origin = origin
        self._host_spans = host_spans
        self._ancestors: dict[cst.CSTNode, list[cst.CSTNode]] = {}
        fields = {field.name: getattr(module, field.name) for field in dataclasses.fields(module)}
        wrapper = MetadataWrapper(_Unvisited(**fields), unsafe_skip_copy=True)
        self._positions = wrapper.resolve(PositionProvider)
        # Positions are in this text, and LibCST drops a few kinds of space.
        self._parsed = module.code
        self._line_starts = [0, *row_starts(self._parsed)]

    @property
    def is_exact(self) -> bool:
        """Whether `offsets` holds for every node, and not only for expressions."""
        return self._parsed == self._code

    def node(self, expr: ir.Expr) -> cst.CSTNode:
        return self._originals[expr.ordinal]

    def offsets_of(self, ordinal: int) -> Offsets:
        """In the file, for an expression of the IR. A function stands for its header's start."""
        node = self._originals[ordinal]
        last = node.name if isinstance(node, cst.FunctionDef) else node
        span = (self._in_tree(node)[0], self._in_tree(last)[1])
        start, end = span if self.is_exact else self._as_written.get(span, span)
        return self._origin + start, self._origin + end

    def offsets(self, node: cst.CSTNode) -> Offsets:
        """In the file, with an expression's own parentheses and a definition's decorators."""
        first, last = next(iter(getattr(node, "decorators", ())), node), node
        if isinstance(node, cst.BaseExpression) and node.lpar:
            first, last = node.lpar[0], node.rpar[-1]
        return self._origin + self._in_tree(first)[0], self._origin + self._in_tree(last)[1]

    def ancestors(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        """The nodes around one, from the innermost."""
        if node not in self._ancestors:
            self._ancestors[node] = self._find_ancestors(node)
        return self._ancestors[node]

    def _find_ancestors(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        start, end = self._in_tree(node)

        def path_from(parent: cst.CSTNode) -> list[cst.CSTNode] | None:
            for child in children_of(parent):
                if child is node:
                    return [parent]
                first, last = self._in_tree(child) if child in self._positions else (start, end)
                is_decorated = bool(getattr(child, "decorators", ()))
                if (is_decorated or first <= start) and end <= last and (path := path_from(child)):
                    return [*path, parent]
            return None

        return path_from(self.module) or []

    def _in_tree(self, node: cst.CSTNode) -> Offsets:
        found, starts = self._positions[node], self._line_starts
        start, end = found.start, found.end
        return starts[start.line] + start.column, starts[end.line] + end.column

    @cached_property
    def _as_written(self) -> dict[Offsets, Offsets]:
        spans = map(self._host_spans, (self._parsed, self._code))
        return dict(zip(*spans, strict=False))


def children_of(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Those that are code. `node.children` builds the node again, and takes ten times as long."""
    found: list[cst.CSTNode] = []
    for name in _code_fields(type(node)):
        part = getattr(node, name)
        if isinstance(part, list | tuple):
            found += part
        elif isinstance(part, cst.CSTNode):
            found.append(part)
    return found


@cache
def _code_fields(kind: type[cst.CSTNode]) -> list[str]:
    names = [field.name for field in dataclasses.fields(kind)]
    return [name for name in names if not any(word in name for word in _LAYOUT)]


def nodes_in(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """A node and all in it, without the insides of the functions and classes that it defines."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        if not isinstance(current, cst.FunctionDef | cst.ClassDef | cst.Lambda):
            pending += reversed(children_of(current))

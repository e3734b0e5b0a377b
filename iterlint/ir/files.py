"""A file whose definitions are lowered when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.ir.parse import ParsedPiece, is_valid_on_host
from iterlint.ir.walk import definitions_in, names_bound_in, statements_in
from iterlint.source import filters
from iterlint.source.outline import Outline, Piece
from iterlint.source.read import read_source

#: In a longer file, only the definitions that the analysis needs are checked.
_CHECKED_WHOLE = 20_000


class File:
    """Whatever lowers a piece raises `SourceError` if that piece cannot be parsed."""

    def __init__(self, outline: Outline, cell_starts: Sequence[int], stub: File | None) -> None:
        #: It gives the annotations that the functions lack.
        self.stub = stub
        self._cell_starts = cell_starts
        self.outline = outline
        self.path = outline.path
        self.scope = ir.Scope(ir.ScopeKind.MODULE, "", None, outline.path)
        self._pieces: dict[ir.Scope, Piece] = {self.scope: outline.root}
        self._lowered: dict[Piece, ir.Block | SourceError] = {}

    def statements_of(self, piece: Piece, is_all_needed: bool = False) -> ir.Block:
        """`is_all_needed` only saves time: a function's header and body then take one parse."""
        if piece not in self._lowered:
            lowered = self._lower(piece, may_defer=not is_all_needed)
            # Its header may be sound, and others must find that whichever was asked for first.
            is_in_doubt = is_all_needed and isinstance(lowered, SourceError)
            self._lowered[piece] = self._lower(piece, may_defer=True) if is_in_doubt else lowered
        lowered = self._lowered[piece]
        if isinstance(lowered, SourceError):
            raise lowered.with_traceback(None)
        return lowered

    def scope_of(self, piece: Piece) -> ir.Scope:
        """The module, class or function that a piece is, or else the one that it stands in."""
        if not piece.parent:
            return self.scope
        statement = next(iter(self.statements_of(piece)), None)
        return statement.scope if isinstance(statement, ir.Define) else self.scope_of(piece.parent)

    def about(self, namespace: ir.Scope, name: str) -> ir.Block:
        """The statements of a module or class that may bind a name, or change its value."""
        return self._selected(namespace, filters.binders, name)

    def storing(self, cls: ir.Scope, attribute: str) -> ir.Block:
        """The methods of a class that may store into an attribute, or add to it."""
        return self._selected(cls, filters.storing, attribute)

    def declaring_global(self, name: str) -> ir.Block:
        """The definitions in which a function may declare a name `global`."""
        return self._all(filters.declaring_global(self.outline, name))

    def defining(self, name: str) -> ir.Block:
        """The pieces in which a function of this name may be defined."""
        return self._all(filters.defining(self.outline, name))

    def calling(self, name: str, most: int) -> ir.Block:
        """The pieces that may call something by this name, unless there are more than `most`."""
        pieces = filters.calling(self.outline, name)
        return self._all(pieces) if len(pieces) <= most else ()

    def imports(self, package: str) -> bool:
        """Whether it has an import of a top-level package, or from one."""
        block = self._all(filters.importing(self.outline, package))
        blocks = [block, *[scope.body for scope in definitions_in(block)]]
        return any(
            isinstance(statement, ir.Import) and statement.module.partition(".")[0] == package
            for inner in blocks
            for statement in statements_in(inner)
        )

    def own_statements(self, scope: ir.Scope) -> ir.Block:
        """What a scope runs. For a module or class, that leaves out its definitions."""
        piece = self._pieces.get(scope)
        return self._all(p for p in piece.members if p.kind == "statement") if piece else scope.body

    def method_names(self, cls: ir.Scope) -> list[str]:
        if piece := self._pieces.get(cls):
            return [member.name for member in piece.members if member.kind == "def"]
        return [child.name for child in cls.children if child.kind is ir.ScopeKind.FUNCTION]

    def names_in(self, namespace: ir.Scope) -> list[str]:
        """What a module or class binds."""
        piece = self._pieces.get(namespace)
        defined = [member.name for member in piece.members if member.name] if piece else []
        return [*defined, *sorted(names_bound_in(self.own_statements(namespace)))]

    def assigned_names(self, cls: ir.Scope) -> list[str]:
        """The first name of each statement of a class, which it may assign."""
        if piece := self._pieces.get(cls):
            return filters.first_names(piece)
        return sorted(names_bound_in(cls.body))

    def definitions_like(self, other: Piece) -> list[ir.Scope]:
        """Those with the same dotted name as a piece of another file."""
        return [self.scope_of(piece) for piece in self._pieces_like(other)]

    def _pieces_like(self, other: Piece) -> list[Piece]:
        if not other.parent:
            return [self.outline.root]
        return [p for owner in self._pieces_like(other.parent) for p in owner.named(other.name)]

    def check_syntax(self) -> None:
        """Raises `SourceError` if a file of moderate size is not Python."""
        text = self.outline.text
        if len(text) <= _CHECKED_WHOLE and not is_valid_on_host(text):
            list(definitions_in(self._all(self.outline.root.walk())))

    def _selected(self, namespace: ir.Scope, select: filters.Selector, word: str) -> ir.Block:
        piece = self._pieces.get(namespace)
        return self._all(select(piece, word)) if piece else namespace.body

    def _all(self, pieces: Iterable[Piece]) -> ir.Block:
        return [statement for piece in pieces for statement in self.statements_of(piece)]

    def _lower(self, piece: Piece, may_defer: bool) -> ir.Block | SourceError:
        if not piece.parent or piece.is_docstring:
            return ()
        try:
            piece.members  # noqa: B018  # A class that cannot be cut is as bad as a bad header.
            statements = ParsedPiece(piece, self.scope_of(piece.parent), may_defer).statements
        except SourceError as problem:
            problem.path = self.path
            return problem
        if piece.has_members and isinstance(statements[0], ir.Define):
            self._pieces[statements[0].scope] = piece
        if self.stub and piece.kind == "def" and isinstance(statements[0], ir.Define):
            with suppress(SourceError):
                _annotate(statements[0].scope, self.stub.definitions_like(piece))
        last = statements[-1] if statements else None
        if isinstance(last, ir.Evaluate) and self._is_displayed(piece):
            statements[-1] = ir.Evaluate(ir.opaque(last.value))
        return statements

    def _is_displayed(self, piece: Piece) -> bool:
        """A notebook shows the last expression of a cell, unless a semicolon follows it."""
        if not self._cell_starts or piece.parent is not self.outline.root:
            return False
        following = self.outline.mask[piece.end :]
        end = len(self.outline.mask) - len(following.lstrip())
        first, after = (at.row for at in self.outline.span(piece.start, end)[1:])
        is_last = not following.strip() or any(first < row <= after for row in self._cell_starts)
        return is_last and not self.outline.mask[piece.start : piece.end].rstrip().endswith(";")


def _annotate(function: ir.Scope, declarations: list[ir.Scope]) -> None:
    """Overloads are passed over, since each is true of only some calls."""
    if len(declarations) == 1:
        declared = {p.name: p.annotation for p in declarations[0].parameters}
        function.returns = function.returns or declarations[0].returns
        function.parameters = [
            p._replace(annotation=p.annotation or declared.get(p.name)) for p in function.parameters
        ]


def open_file(path: str, content: bytes | str | None, stub: File | None = None) -> File:
    """`content` stands in for the file on disk. Raises `SourceError` if it cannot be cut."""
    source = read_source(path, content)
    return File(Outline(path, source.text), source.cell_starts, stub)

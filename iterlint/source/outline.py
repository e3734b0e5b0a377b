"""Cutting a file into pieces that can be parsed alone, without parsing it.

A piece is a whole function, a whole statement of a module or class, or a class, whose members are
pieces of their own. So a file costs only as much as the analysis needs of it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Literal, TypeVar

from iterlint.errors import SourceError
from iterlint.finding import Span
from iterlint.source.mask import STRING, error_at, location_at, mask, row_starts
from iterlint.source.words import LETTER, WORD, Words

T = TypeVar("T")
PieceKind = Literal["module", "def", "class", "statement"]

_OPENING = re.compile(
    rf"(?:async +)?(?P<kind>def|class) +(?P<name>{LETTER}+)"
    r"|(?P<clause>elif|else|except|finally)\b"
    # The markers of a merge conflict are the usual way for a line to begin like this.
    r"|(?P<stray>[<>=|])"
)
_CODE = re.compile(r"\S")
_BRACKET_OR_LINE_END = re.compile(r"[()\n]")
_start_of = attrgetter("start")


class Outline:
    """One file. Raises `SourceError` if its top level cannot be cut."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.mask = mask(text)
        self._words = Words(text)
        self._facts: dict[object, Any] = {}
        if self.mask.count("(") != self.mask.count(")"):
            raise self._unbalanced()
        self.root = Piece(self, None, "module", "", 0, 0)
        self.root.end = len(text)
        self.root.members  # noqa: B018  # A fault here makes the whole file unreadable.

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, *[location_at(self._line_starts, at) for at in (start, end)])

    def occurrences(self, word: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Where a word stands in code or in an f-string, and not in a comment or string."""
        return (at for at in self._words.find(word, start, end) if self.is_code(at))

    def mentions(self, word: str) -> Iterable[int]:
        """Where a word stands, in strings and comments too."""
        return self._words.find(word)

    def remembered(self, work_out: Callable[[Outline], T]) -> T:
        """Something about the whole file, worked out once."""
        if work_out not in self._facts:
            self._facts[work_out] = work_out(self)
        fact: T = self._facts[work_out]
        return fact

    def is_code(self, offset: int) -> bool:
        return self.mask[offset] not in (" ", STRING)

    def piece_at(self, offset: int) -> Piece:
        """The innermost piece that holds an offset."""
        piece = self.root
        while member := piece.member_at(offset):
            piece = member
        return piece

    def piece_on(self, row: int) -> Piece:
        """The innermost piece that holds the code of a line."""
        code = _CODE.search(self.mask, self._line_starts[min(row, len(self._line_starts)) - 1])
        return self.piece_at(code.start()) if code else self.root

    @cached_property
    def _line_starts(self) -> list[int]:
        return row_starts(self.text)

    def _unbalanced(self) -> SourceError:
        opened = []
        for found in re.finditer(r"[()]", self.mask):
            if found[0] == "(":
                opened.append(found.start())
            elif opened:
                opened.pop()
            else:
                return error_at(self.text, found.start(), f"unmatched `{self.text[found.start()]}`")
        return error_at(self.text, opened[-1], f"`{self.text[opened[-1]]}` is never closed")


@cache
def _line_at_most(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,{indent}}}(?=\S)")


class Piece:
    """It starts at its first decorator, and ends where the next piece's line does."""

    __slots__ = (
        "_index",
        "_members",
        "body_start",
        "end",
        "kind",
        "name",
        "outline",
        "parent",
        "start",
    )

    def __init__(
        self,
        outline: Outline,
        parent: Piece | None,
        kind: PieceKind,
        name: str,
        start: int,
        body_start: int = -1,
    ) -> None:
        self.outline = outline
        self.parent = parent
        self.kind = kind
        self.name = name
        self.start = self.end = start
        #: Where its members begin. Only a module, and a class with an indented body, have any.
        self.body_start = body_start
        self._members: list[Piece] | None = None
        self._index: dict[str, list[Piece]] | None = None

    @property
    def has_members(self) -> bool:
        return self.body_start >= 0

    @property
    def is_docstring(self) -> bool:
        return not self.outline.mask[self.start : self.end].strip(f"{STRING} \n")

    @property
    def own_end(self) -> int:
        """The end of the text that is parsed for it. A class leaves out its members."""
        return self.body_start if self.has_members else self.end

    @property
    def members(self) -> list[Piece]:
        """Raises `SourceError` if they cannot be cut."""
        if self._members is None:
            self._members = self._cut() if self.has_members else []
        return self._members

    def named(self, name: str) -> list[Piece]:
        """Its functions and classes of this name."""
        return [piece for piece in self._by_word().get(name, ()) if piece.kind != "statement"]

    def statements_with(self, word: str) -> list[Piece]:
        """Its other members that have a word in their code."""
        return [piece for piece in self._by_word().get(word, ()) if piece.kind == "statement"]

    def _by_word(self) -> dict[str, list[Piece]]:
        if self._index is None:
            self._index = {}
            for piece in self.members:
                is_statement = piece.kind == "statement"
                words = (
                    WORD.findall(self.outline.mask, piece.start, piece.end) if is_statement else ()
                )
                for word in set(words) or [piece.name]:
                    self._index.setdefault(word, []).append(piece)
        return self._index

    def member_at(self, offset: int) -> Piece | None:
        index = bisect_right(self.members, offset, key=_start_of)
        return self.members[index - 1] if index else None

    def walk(self) -> Iterator[Piece]:
        """Every piece below this one."""
        for member in self.members:
            yield member
            yield from member.walk()

    def _cut(self) -> list[Piece]:
        pieces: list[Piece] = []
        is_decorated = False
        for line_start, start in self._lines():
            opening = _OPENING.match(self.outline.mask, start)
            if opening and opening["stray"]:
                raise error_at(self.outline.text, start, "this line is not valid Python")
            if not (is_decorated or (pieces and opening and opening["clause"])):
                if pieces:
                    pieces[-1].end = line_start
                pieces.append(Piece(self.outline, self, "statement", "", start))
            is_decorated = self.outline.mask[start] == "@"
            if opening and opening["name"]:
                pieces[-1].name = opening["name"]
                pieces[-1].kind = "def" if opening["kind"] == "def" else "class"
                if opening["kind"] == "class":
                    pieces[-1].body_start = self.block_after(start)
        if pieces:
            pieces[-1].end = self.end
        return pieces

    def _lines(self) -> Iterator[tuple[int, int]]:
        """Where the line before ends, and where the code starts, for each line of this block."""
        masked, text = self.outline.mask, self.outline.text
        first = _CODE.search(masked, self.body_start, self.end)
        if not first:
            if self.parent:
                raise error_at(text, self.start, "this class has no body")
            return
        counted = first.start()
        indent = counted - masked.rfind("\n", 0, counted) - 1
        yield counted, counted
        depth = 0
        for line in _line_at_most(indent).finditer(masked, counted, self.end):
            line_start, start = line.span()
            depth += masked.count("(", counted, line_start) - masked.count(")", counted, line_start)
            counted = line_start
            if not depth:
                if start - line_start - 1 != indent:
                    raise error_at(text, start, "the indentation matches no outer level")
                yield line_start, start

    def block_after(self, start: int) -> int:
        """The end of the logical line at `start` if a block must follow it, or else -1."""
        masked, depth = self.outline.mask, 0
        for found in _BRACKET_OR_LINE_END.finditer(masked, start):
            depth += (found[0] == "(") - (found[0] == ")")
            if found[0] == "\n" and not depth:
                line = masked[start : found.start()].rstrip()
                return start + len(line) if line.endswith(":") else -1
        return -1

"""The splitter: a file as a tree of statements, cut from its mask without parsing.

Blocks are cut when first asked for, and a statement's head (all of a simple statement, or a
compound one up to its colon) is parsed on its own. So a file costs only as much as matters in it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from operator import attrgetter

from iterlint.errors import SourceError
from iterlint.finding import Location, Span
from iterlint.source.mask import STRING, error_at, mask, row_starts
from iterlint.source.spelling import LETTER, squeezed, without_layout
from iterlint.source.words import WORD, Words

SCOPES = ("module", "def", "class")
LOOPS = ("for", "while")
#: Clauses that continue the compound statement before them.
CONTINUATIONS = ("elif", "else", "except", "finally")
_COMPOUND = frozenset((*SCOPES, *LOOPS, *CONTINUATIONS, "if", "try", "with", "match", "case"))
_KEYWORD = re.compile(
    r"(?:async\s+)?(if|elif|else|for|while|try|except|finally|with|def|class|match|case|return"
    r"|raise|break|continue|pass|import|from|global|nonlocal|assert|del)\b|(@)"
)
_CODE = re.compile(r"\S")
_HEAD_MARK = re.compile(r"[()\n]|:(?!=)|\blambda\b")
# The usual head: brackets at most three deep, and nothing after its colon.
_PLAIN_HEAD = re.compile(
    r"[^():\n]*(?:\([^()]*(?:\([^()]*(?:\([^()]*\)[^()]*)*\)[^()]*)*\)[^():\n]*)*:(?= *\n)"
)
_DEFINED_NAME = re.compile(rf"(?:async\s+)?\w+\s+({LETTER}+)")
_DECORATOR_NAME = re.compile(r"@(?:\w+\.)*(\w+)(?:\(|\Z)")
_LOOK_BACK = 80
_start_of = attrgetter("start")


class Outline:
    """One file. Raises `SourceError` if its strings or brackets are not closed."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.mask = mask(text)
        self._words = Words(text)
        self.root = Statement(self, None, 0, 0, len(text), "module")
        #: By scope and word, what `Statement.mentioning` has found.
        self.mentions: dict[tuple[Statement, str], tuple[Statement, ...]] = {}
        #: The first fault that cutting or parsing has met.
        self.problem: SourceError | None = None
        if self.mask.count("(") != self.mask.count(")"):
            raise self._unbalanced()

    def report(self, offset: int, reason: str) -> None:
        problem = error_at(self.text, offset, reason)
        if not self.problem or problem.row < self.problem.row:
            self.problem = problem

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, self._location(start), self._location(end))

    def is_code(self, offset: int) -> bool:
        """Whether a word at this offset is in code or an f-string, not in a comment or string."""
        return self.mask[offset] not in (" ", STRING)

    def occurrences(self, word: str, start: int, end: int) -> Iterator[int]:
        return filter(self.is_code, self._words.find(word, start, end))

    def is_attribute(self, offset: int) -> bool:
        """Whether the word at this offset follows a dot."""
        if self.mask[offset - 1 : offset] == ".":
            return True
        before = self.mask[max(0, offset - _LOOK_BACK) : offset].rstrip()
        return before.endswith(".") and before[-2:-1] not in ".0123456789"

    def statement_at(self, offset: int) -> Statement:
        """The statement whose head holds the offset."""
        statement = self.root
        while offset >= statement.head_end and (body := statement.body):
            index = bisect_right(body, offset, key=_start_of)
            if not index:
                break
            statement = body[index - 1]
        return statement

    @cached_property
    def _line_starts(self) -> list[int]:
        return row_starts(self.text)

    def _location(self, offset: int) -> Location:
        row = bisect_right(self._line_starts, offset)
        return Location(row, offset - self._line_starts[row - 1] + 1)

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
    return re.compile(rf"\n[ \t]{{0,{indent}}}(?=\S)")


class Statement:
    """A simple statement, or one clause of a compound statement, or a whole module."""

    __slots__ = (
        *("outline", "parent", "index", "start", "end", "keyword", "scope", "opener"),
        "last_clause",
        *("lowered", "signature", "_head_end", "_body", "_words", "_own"),
    )

    def __init__(
        self,
        outline: Outline,
        parent: Statement | None,
        index: int,
        start: int,
        end: int,
        keyword: str,
    ) -> None:
        self.outline = outline
        self.parent = parent or self
        self.index = index
        self.start = start
        self.end = end
        #: The first keyword, without `async`; "@" for a decorator; else empty.
        self.keyword = keyword
        #: The module, function or class in which the head is evaluated.
        self.scope: Statement = self.parent if self.parent.keyword in SCOPES else self.parent.scope
        #: The first clause of the compound statement, which knows the last.
        self.opener: Statement = self
        if keyword in CONTINUATIONS and index:
            self.opener = self.parent.body[index - 1].opener
        self.last_clause: Statement = self
        self.opener.last_clause = self
        #: What later stages have made of the head.
        self.lowered: object = None
        self.signature: object = None
        self._own: tuple[list[tuple[int, int]], list[Statement]] | None = None
        self._head_end = -1 if parent else 0
        self._body: list[Statement] | None = None
        self._words: frozenset[str] | None = None

    @property
    def head_end(self) -> int:
        if self._head_end < 0:
            if self.keyword in _COMPOUND:
                self._head_end = self._after_colon()
            else:
                self._head_end = self.start + len(self.outline.mask[self.start : self.end].rstrip())
        return self._head_end

    @property
    def head(self) -> str:
        return self.outline.text[self.start : self.head_end]

    @property
    def masked_head(self) -> str:
        return self.outline.mask[self.start : self.head_end]

    @property
    def code(self) -> str:
        """The head without comments, and with a space only between words. Test text on this."""
        return without_layout(self.head, self.masked_head)

    @property
    def masked_code(self) -> str:
        return squeezed(self.masked_head)

    @property
    def full_code(self) -> str:
        """The `code` of this statement and of all below it, one on each line."""
        return "\n".join(statement.code for statement in (self, *self.walk(into_scopes=True)))

    @property
    def text(self) -> str:
        """The head and the body."""
        return self.outline.text[self.start : self.end]

    @property
    def words(self) -> frozenset[str]:
        """Every name in the head, and perhaps some words from its strings and comments."""
        if self._words is None:
            self._words = frozenset(WORD.findall(self.outline.text, self.start, self.head_end))
        return self._words

    @property
    def span(self) -> Span:
        return self.outline.span(self.start, self.head_end)

    @property
    def name(self) -> str:
        """The name of a function or class."""
        found = _DEFINED_NAME.match(self.outline.mask, self.start)
        return found[1] if found and self.keyword != "module" else ""

    @property
    def qualified_name(self) -> str:
        """The dotted name of a function or class within its module."""
        if self.scope.keyword == "module":
            return self.name
        return f"{self.scope.qualified_name}.{self.name}"

    @property
    def decorators(self) -> list[Statement]:
        first = self.index
        while first and self.parent.body[first - 1].keyword == "@":
            first -= 1
        return self.parent.body[first : self.index]

    @property
    def decorator_names(self) -> list[str]:
        """The last name of each decorator: `fixture` for `@pytest.fixture()`."""
        found = (_DECORATOR_NAME.match(decorator.masked_code) for decorator in self.decorators)
        return [name[1] if name else "" for name in found]

    @property
    def body(self) -> list[Statement]:
        if self._body is None:
            self._body = []
            if self.keyword in _COMPOUND:
                self._cut(self._body)
        return self._body

    @property
    def clauses(self) -> list[Statement]:
        """This clause, and the `elif`, `else`, `except` and `finally` clauses that follow it."""
        return self.parent.body[self.index : self.opener.last_clause.index + 1]

    def enclosing(self) -> Iterator[Statement]:
        """The clauses around this statement, innermost first, up to but without its scope."""
        clause = self.parent
        while clause.keyword not in SCOPES:
            yield clause
            clause = clause.parent

    def contains(self, other: Statement) -> bool:
        return self.start <= other.start < self.end

    def walk(self, into_scopes: bool = False) -> Iterator[Statement]:
        """The statements below this one, in source order."""
        pending = self.body[::-1]
        while pending:
            statement = pending.pop()
            yield statement
            if into_scopes or statement.keyword not in SCOPES:
                pending += statement.body[::-1]

    @property
    def definitions(self) -> list[Statement]:
        """The functions and classes that this scope defines."""
        return self._own_parts()[1]

    def occurrences(self, word: str) -> Iterator[int]:
        """Where a word stands in this scope, outside the functions and classes that it defines."""
        for start, end in self._own_parts()[0]:
            yield from self.outline.occurrences(word, start, end)

    def mentioning(self, word: str) -> tuple[Statement, ...]:
        """This scope's own statements whose heads hold a word."""
        known = self.outline.mentions
        if (self, word) not in known:
            found = map(self.outline.statement_at, self.occurrences(word))
            known[self, word] = tuple(dict.fromkeys(found))
        return known[self, word]

    def starting_with(self, word: str) -> list[Statement]:
        """This scope's own statements that may store into a variable, or call a method of it."""
        return [found for found in self.mentioning(word) if found.code.lstrip("(").startswith(word)]

    @property
    def is_in_handler(self) -> bool:
        return any(clause.keyword == "except" for clause in self.enclosing())

    def _own_parts(self) -> tuple[list[tuple[int, int]], list[Statement]]:
        if self._own is None:
            definitions: list[Statement] = []
            masked = self.outline.mask
            pending = [self]
            while pending:
                statement = pending.pop()
                if statement.keyword in SCOPES and statement is not self:
                    definitions.append(statement)
                elif statement.keyword in _COMPOUND and (
                    masked.find("def ", statement.head_end, statement.end) >= 0
                    or masked.find("class ", statement.head_end, statement.end) >= 0
                ):
                    pending += statement.body[::-1]
            edges = [
                self.head_end,
                *(edge for d in definitions for edge in (d.start, d.end)),
                self.end,
            ]
            ranges = [(s, e) for s, e in zip(edges[::2], edges[1::2], strict=True) if e - s > 1]
            self._own = ranges, definitions
        return self._own

    def _after_colon(self) -> int:
        if plain := _PLAIN_HEAD.match(self.outline.mask, self.start, self.end):
            return plain.end()
        depth = lambdas = 0
        for found in _HEAD_MARK.finditer(self.outline.mask, self.start, self.end):
            mark = found[0]
            if mark in "()":
                depth += 1 if mark == "(" else -1
            elif depth:
                continue
            elif mark == "\n":
                break
            elif mark == "lambda":
                lambdas += 1
            elif lambdas:
                lambdas -= 1
            else:
                return found.end()
        self.outline.report(self.start, f"this `{self.keyword}` has no colon")
        return self.end

    def _cut(self, body: list[Statement]) -> None:
        masked = self.outline.mask
        first = _CODE.search(masked, self.head_end, self.end)
        if not first:
            if self.keyword != "module":
                self.outline.report(self.start, f"this `{self.keyword}` has no body")
            return
        start = counted = first.start()
        indent = start - masked.rfind("\n", 0, start) - 1
        if start - indent < self.head_end:
            self._add_simple(body, start, self.end)
            return
        depth = 0
        for line in _line_at_most(indent).finditer(masked, start, self.end):
            line_start, code_start = line.span()
            depth += masked.count("(", counted, line_start) - masked.count(")", counted, line_start)
            counted = line_start
            if not depth:
                if code_start - line_start - 1 != indent:
                    self.outline.report(code_start, "the indentation matches no outer level")
                self._add(body, start, line_start)
                start = code_start
        self._add(body, start, self.end)

    def _add(self, body: list[Statement], start: int, end: int) -> None:
        masked = self.outline.mask
        keyword = self._keyword_at(start)
        is_name = keyword == "match" and not self._line_ends_in_colon(start, end)
        if is_name or (keyword == "case" and self.keyword != "match"):
            keyword = ""
        if keyword in _COMPOUND or masked.find(";", start, end) < 0:
            body.append(Statement(self.outline, self, len(body), start, end, keyword))
        else:
            self._add_simple(body, start, end)

    def _add_simple(self, body: list[Statement], start: int, end: int) -> None:
        masked = self.outline.mask
        while first := _CODE.search(masked, start, end):
            semicolon = masked.find(";", start, end)
            start = end if semicolon < 0 else semicolon
            keyword = self._keyword_at(first.start())
            keyword = "" if keyword in _COMPOUND else keyword
            body.append(Statement(self.outline, self, len(body), first.start(), start, keyword))
            start += 1

    def _keyword_at(self, start: int) -> str:
        found = _KEYWORD.match(self.outline.mask, start)
        return (found[1] or found[2]) if found else ""

    def _line_ends_in_colon(self, start: int, end: int) -> bool:
        masked = self.outline.mask
        depth = 0
        for found in _HEAD_MARK.finditer(masked, start, end):
            depth += (found[0] == "(") - (found[0] == ")")
            if found[0] == "\n" and not depth:
                return masked[start : found.start()].rstrip().endswith(":")
        return False

"""The logical lines of a file: each statement, or header of one, however it is wrapped."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from iterlint.errors import SourceError
from iterlint.finding import Location
from iterlint.source.mask import location_at, mask, row_starts
from iterlint.source.words import LETTER


class Lines:
    """They are numbered from 0. A blank line or a comment is one too."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def mask(self) -> str:
        """Lines that a backslash or a string joins are one line in it."""
        try:
            return mask(self.text)
        except SourceError:  # Broken code that the engine had no reason to parse.
            return re.sub(r"#.*", lambda comment: " " * len(comment[0]), self.text)

    def offset(self, location: Location) -> int:
        return self._row_starts[location.row - 1] + location.column - 1

    def location(self, offset: int) -> Location:
        return location_at(self._row_starts, offset)

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def bounds(self, number: int) -> tuple[int, int]:
        """Where one starts and ends, without its line end."""
        return self._starts[number], self._starts[number + 1] - 1

    def neighbour(self, number: int, step: int) -> int | None:
        """The nearest line of code before one, with a step of -1, or after it."""
        others = range(number + step, len(self._starts) - 1 if step > 0 else -1, step)
        return next((other for other in others if self._indent(other) is not None), None)

    def end_of_block(self, number: int) -> int:
        """The last line that is indented under one, or else that one."""
        indent = self._indent(number) or 0
        while (after := self.neighbour(number, 1)) and (self._indent(after) or 0) > indent:
            number = after
        return number

    def has_loop_on(self, row: int) -> bool:
        """Whether a row is in the header of a `for`, or has the `for` of a comprehension."""
        if row > len(self._row_starts):
            return False
        start = self._row_starts[row - 1]
        header = self.mask[slice(*self.bounds(self.number_at(start)))]
        line = self.mask[start : (*self._row_starts, None)[row]]
        return bool(re.match(r" *(?:async +)?for\b", header) or re.search(r"\bfor\b", line))

    @cached_property
    def definitions(self) -> set[str]:
        """The dotted names of the functions and classes."""
        header = re.compile(rf" *(?:async +)?(?:def|class) +({LETTER}+)")
        names: set[str] = set()
        around: list[tuple[int, str]] = []
        for number, start in enumerate(self._starts[:-1]):
            if (indent := self._indent(number)) is not None:
                around = [outer for outer in around if outer[0] < indent]
                if found := header.match(self.mask, start):
                    around.append((indent, found[1]))
                    names.add(".".join(name for _, name in around))
        return names

    def _indent(self, number: int) -> int | None:
        line = self.mask[slice(*self.bounds(number))]
        return len(line) - len(line.lstrip(" ")) if line.strip() else None

    @cached_property
    def _starts(self) -> list[int]:
        """With one more, past the end."""
        starts, offset, depth = [], 0, 0
        for line in self.mask.split("\n"):
            if not depth:
                starts.append(offset)
            depth = max(0, depth + line.count("(") - line.count(")"))
            offset += len(line) + 1
        return [*starts, offset]

    @cached_property
    def _row_starts(self) -> list[int]:
        return row_starts(self.text)

"""Text for people: made harmless, coloured, and fitted to the window."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

BOLD, RED, GREEN, YELLOW, BLUE, CYAN = "1", "1;31", "32", "33", "1;34", "1;36"


def printable(text: str) -> str:
    """`text` with each control character spelled out, so that it cannot act on what shows it."""
    if text.isprintable():
        return text
    from unicodedata import category

    return "".join(c if c.isprintable() or category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def width_of(text: str) -> int:
    """How many columns printable text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def is_terminal(stream: TextIO | None) -> bool:
    """A standard stream that was closed is `None`."""
    return stream is not None and stream.isatty()


def _columns(stream: TextIO | None) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns if stream and stream.isatty() else 0
    except OSError:  # On Windows, `NUL` passes for a terminal and has no size.
        return 0


class Terminal(NamedTuple):
    """What the place where output goes can do. The default is a file or a pipe."""

    colour: bool = False
    columns: int | None = None

    @classmethod
    def of(cls, stream: TextIO | None) -> Terminal:
        capable = is_terminal(stream) and os.environ.get("TERM") != "dumb"
        colour = not os.environ.get("NO_COLOR") and (capable or bool(os.environ.get("FORCE_COLOR")))
        return cls(colour, _columns(stream) or None)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def wrap(self, text: str, start: int, indent: int) -> str:
        """`text` from column `start`, after a space, with further lines at `indent`."""
        if self.columns is None:
            return f" {text}"
        pieces, column = [], start
        for word in _words(text, self.columns - indent):
            if column > indent and column + 1 + width_of(word) > self.columns:
                pieces.append("\n" + " " * (indent - 1))
                column = indent - 1
            pieces.append(f" {word}")
            column += 1 + width_of(word)
        return "".join(pieces)


def _words(text: str, room: int) -> Iterator[str]:
    """`code` is one word if it fits. If not, it is split after its colon, or else at each space."""
    for word in re.findall(r"(?:`[^`]*`|\S)+", text):
        for clause in [word] if width_of(word) <= room else re.split("(?<=:) ", word):
            yield from [clause] if width_of(clause) <= room else clause.split()

"""A progress bar for runs that are long enough to need one."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

_FIRST_DRAW_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_WIDTH = 24


class ProgressBar:
    def __init__(
        self, write: Callable[[str], object], clock: Callable[[], float] = monotonic
    ) -> None:
        self._write = write
        self._clock = clock
        self._next_draw = clock() + _FIRST_DRAW_SECONDS
        self._shown = ""

    def update(self, done: int, total: int) -> None:
        now = self._clock()
        if total and now >= self._next_draw:
            self._next_draw = now + _REDRAW_SECONDS
            bar = "#" * (_WIDTH * done // total)
            self._draw(f"Checking [{bar:<{_WIDTH}}] {done / total:.0%}")

    def clear(self) -> None:
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        self._write(f"{line.ljust(len(self._shown))}\r")
        self._shown = line

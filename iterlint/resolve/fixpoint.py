"""Memoisation for questions that may depend on themselves."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any

from iterlint.resolve.refs import NOTHING, Refs

#: Only a name that keeps growing, as in `node = node.parent`, needs more.
_MAX_ROUNDS = 8


class Fixpoint:
    """Solves each cycle as a whole, so that no answer depends on which question came first."""

    def __init__(self) -> None:
        self._solved: dict[Hashable, Refs] = {}
        self._guesses: dict[Hashable, Refs] = {}
        #: Questions that are open, or that rest on an open one, in the order they were asked.
        self._unsettled: dict[Hashable, int] = {}
        self._oldest_needed = sys.maxsize
        self._changes = 0

    def is_open(self, compute: Callable[..., Refs], *arguments: Any) -> bool:
        """Whether the answer to a question is still a guess."""
        return (compute, arguments) in self._unsettled

    def solve(self, compute: Callable[..., Refs], *arguments: Any) -> Refs:
        key = (compute, arguments)
        answer = self._solved.get(key)
        if answer is not None:
            return answer
        if key in self._unsettled:
            self._oldest_needed = min(self._oldest_needed, self._unsettled[key])
            return self._guesses.get(key, NOTHING)
        age = self._unsettled[key] = len(self._unsettled)
        needed_by_caller = self._oldest_needed
        for rounds_left in reversed(range(_MAX_ROUNDS)):
            self._oldest_needed = sys.maxsize
            changes = self._changes
            answer = compute(*arguments)
            if self._oldest_needed <= age and answer != self._guesses.get(key, NOTHING):
                self._changes += 1
            self._guesses[key] = answer
            if self._oldest_needed != age or self._changes == changes or not rounds_left:
                break
            while len(self._unsettled) > age + 1:
                self._unsettled.popitem()
        if self._oldest_needed < age:
            self._oldest_needed = min(self._oldest_needed, needed_by_caller)
        else:
            while len(self._unsettled) > age:
                settled, _ = self._unsettled.popitem()
                self._solved[settled] = self._guesses.pop(settled)
            self._oldest_needed = needed_by_caller
        return self._guesses[key] if key in self._unsettled else self._solved[key]

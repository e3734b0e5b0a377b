"""The one fixpoint: remembered answers to questions that may depend on each other, or themselves.

Each answer also keeps the inputs that it rested on, which is what the cache needs.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

#: Real recursion settles in two or three rounds. Items that nest deeper each time never would.
_MOST_ROUNDS = 3
_SETTLED = sys.maxsize


class _Answer:
    __slots__ = ("depth", "has_changed", "inputs", "is_fresh", "rests_on", "value", "was_read")

    def __init__(self, value: Any) -> None:
        self.value = value
        #: A bit for each input.
        self.inputs = 0
        #: Its place on the stack while it is being worked out, and otherwise -1.
        self.depth = -1
        #: The depth of the outermost open question that it depends on.
        self.rests_on = _SETTLED
        #: False for a guess, which is the value to start from in the next round.
        self.is_fresh = False
        self.was_read = False
        #: Whether a guess that was used inside it has turned out to be wrong.
        self.has_changed = False


class Solver:
    def __init__(self) -> None:
        self._answers: dict[Hashable, _Answer] = {}
        self._open = [_Answer(None)]
        #: The answers that rest on an open question.
        self._provisional: list[tuple[Hashable, _Answer]] = []
        self._input_bits: dict[Hashable, int] = {}

    def solve(self, question: Hashable, work_out: Callable[[], T], guess: T) -> T:
        """A question that is asked while it is open gets `guess`, and then its last answer."""
        answer = self._answers.get(question)
        if answer is None:
            answer = self._answers[question] = _Answer(guess)
        asker = self._open[-1]
        if answer.depth >= 0:
            answer.was_read = True
            asker.rests_on = min(asker.rests_on, answer.depth)
        else:
            if not answer.is_fresh:
                self._work_out(question, answer, work_out)
            asker.inputs |= answer.inputs
            if answer.rests_on != _SETTLED:
                asker.rests_on = min(asker.rests_on, answer.rests_on)
                asker.has_changed |= answer.has_changed
        value: T = answer.value
        return value

    def depend_on(self, source: Hashable) -> None:
        """Notes an input of the open question: a file, say."""
        self._open[-1].inputs |= 1 << self._input_bits.setdefault(source, len(self._input_bits))

    def take_inputs(self) -> list[Hashable]:
        """The inputs of all that has been asked from outside since the last call."""
        bits, self._open[0].inputs = f"{self._open[0].inputs:b}"[::-1], 0
        sources, found, at = list(self._input_bits), [], bits.find("1")
        while at >= 0:
            found.append(sources[at])
            at = bits.find("1", at + 1)
        return found

    def _work_out(self, question: Hashable, answer: _Answer, work_out: Callable[[], Any]) -> None:
        depth, first = len(self._open), len(self._provisional)
        answer.depth = depth
        self._open.append(answer)
        try:
            for round_number in range(_MOST_ROUNDS):
                if round_number:
                    for _, member in self._provisional[first:]:
                        member.is_fresh = False
                answer.rests_on, answer.was_read, answer.has_changed = _SETTLED, False, False
                value = work_out()
                answer.has_changed |= answer.was_read and value != answer.value
                answer.value = value
                if answer.rests_on < depth or not answer.has_changed:
                    break
        except BaseException:
            for key, _ in [(question, answer), *self._provisional[first:]]:
                self._answers.pop(key, None)
            del self._provisional[first:]
            self._open[-2].inputs |= answer.inputs
            raise
        finally:
            self._open.pop()
            answer.depth = -1
        answer.is_fresh = True
        self._provisional.append((question, answer))
        if answer.rests_on < depth:
            for _, member in self._provisional[first:]:
                member.rests_on = answer.rests_on
            return
        for key, member in self._provisional[first:]:
            member.rests_on, member.inputs = _SETTLED, answer.inputs
            if not member.is_fresh:
                self._answers.pop(key, None)
        del self._provisional[first:]

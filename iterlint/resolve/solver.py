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
    __slots__ = (
        *("depth", "has_changed", "inputs", "is_fresh", "rests_on", "revision", "value"),
        "was_read",
    )

    def __init__(self, value: Any, revision: int) -> None:
        self.value = value
        #: The last one in which it was known to hold.
        self.revision = revision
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


#: Answers, by their questions.
Table = dict[Hashable, _Answer]


class Solver:
    def __init__(self) -> None:
        self._answers: Table = {}
        self._revision = 0
        #: For the bit of each input that has changed, the revision that its last change began.
        self._changes: dict[int, int] = {}
        self._open = [_Answer(None, 0)]
        #: The answers that rest on an open question.
        self._provisional: list[tuple[Table, Hashable, _Answer]] = []
        self._input_bits: dict[Hashable, int] = {}

    def solve(
        self, question: Hashable, work_out: Callable[[], T], guess: T, table: Table | None = None
    ) -> T:
        """A question that is asked while it is open gets `guess`, and then its last answer.

        An answer that is kept in the asker's own `table` lives only as long as that does.
        """
        table = self._answers if table is None else table
        answer = table.get(question)
        if answer is None or (answer.revision != self._revision and self._is_outdated(answer)):
            answer = table[question] = _Answer(guess, self._revision)
        asker = self._open[-1]
        if answer.depth >= 0:
            answer.was_read = True
            asker.rests_on = min(asker.rests_on, answer.depth)
        else:
            if not answer.is_fresh:
                self._work_out(table, question, answer, work_out)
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

    def forget(self, has_changed: Callable[[Hashable], bool]) -> None:
        """Withdraws every answer that rests on an input which has changed."""
        self._revision += 1
        changed = [1 << bit for source, bit in self._input_bits.items() if has_changed(source)]
        self._changes |= dict.fromkeys(changed, self._revision)
        bits = sum(changed)
        for question in [q for q, answer in self._answers.items() if answer.inputs & bits]:
            del self._answers[question]

    def _is_outdated(self, answer: _Answer) -> bool:
        known, answer.revision = answer.revision, self._revision
        return any(answer.inputs & bit for bit, at in self._changes.items() if at > known)

    def _work_out(
        self, table: Table, question: Hashable, answer: _Answer, work_out: Callable[[], Any]
    ) -> None:
        depth, first = len(self._open), len(self._provisional)
        answer.depth = depth
        self._open.append(answer)
        try:
            for round_number in range(_MOST_ROUNDS):
                if round_number:
                    for _, _, member in self._provisional[first:]:
                        member.is_fresh = False
                answer.rests_on, answer.was_read, answer.has_changed = _SETTLED, False, False
                value = work_out()
                answer.has_changed |= answer.was_read and value != answer.value
                answer.value = value
                if answer.rests_on < depth or not answer.has_changed:
                    break
        except BaseException:
            for holder, key, _ in [(table, question, answer), *self._provisional[first:]]:
                holder.pop(key, None)
            del self._provisional[first:]
            self._open[-2].inputs |= answer.inputs
            raise
        finally:
            self._open.pop()
            answer.depth = -1
        answer.is_fresh = True
        self._provisional.append((table, question, answer))
        if answer.rests_on < depth:
            for _, _, member in self._provisional[first:]:
                member.rests_on = answer.rests_on
            return
        for holder, key, member in self._provisional[first:]:
            member.rests_on, member.inputs = _SETTLED, answer.inputs
            if not member.is_fresh:
                holder.pop(key, None)
        del self._provisional[first:]

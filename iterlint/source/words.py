"""Where a word stands in a text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

#: A character of a name. `\w` lacks the combining marks that many scripts need.
LETTER = r"[^\0-/:-@[-^`{-\x7f]"
WORD = re.compile(rf"{LETTER}+")
#: Indexing a text costs about as much as searching all of it this many times.
_SEARCHES_PER_INDEX = 100


class Words:
    """Searches the text, until so much has been asked that an index of it is cheaper."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._allowance = _SEARCHES_PER_INDEX * len(text)

    def find(self, word: str, start: int = 0, end: int | None = None) -> Iterable[int]:
        end = len(self.text) if end is None else end
        self._allowance -= end - start
        if self._allowance >= 0 or not WORD.fullmatch(word):
            return self._search(word, start, end)
        offsets = self._index.get(word, [])
        return offsets[bisect_left(offsets, start) : bisect_left(offsets, end - len(word) + 1)]

    def _search(self, word: str, start: int, end: int) -> Iterator[int]:
        text = self.text
        at = text.find(word, start, end)
        while at >= 0:
            after = at + len(word)
            if not WORD.search(text[at - 1 : at] + text[after : after + 1]):
                yield at
            at = text.find(word, after, end)

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for found in WORD.finditer(self.text):
            index.setdefault(found[0], []).append(found.start())
        return index

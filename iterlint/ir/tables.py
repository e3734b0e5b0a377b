"""Thinning out tables of constants, which would take LibCST seconds and say nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass

_SHORTEST_TABLE = 20_000
#: In each pair of brackets, this many items are kept whatever they are.
_KEPT_ITEMS = 64
# Brackets and commas, and whatever makes an item more than a constant.
_MARK = re.compile(r"""[(),'*]|\b(?!(?:None|True|False)\b|[bru]+")[^\W\d]\w*""")


@dataclass(slots=True)
class _Bracket:
    item_start: int
    items: int = 0


def thinned(text: str, masked: str) -> tuple[str, str]:
    """A long statement and its mask, with spaces in place of the later constant items."""
    if len(text) < _SHORTEST_TABLE:
        return text, masked
    brackets: list[_Bracket] = []
    cuts: list[tuple[int, int]] = []
    last_code = -1
    for found in _MARK.finditer(masked):
        if found[0] == "(":
            brackets.append(_Bracket(found.end()))
        elif found[0] == ")":
            del brackets[-1:]
        elif found[0] != ",":
            last_code = found.start()
        elif brackets:
            bracket = brackets[-1]
            if bracket.items >= _KEPT_ITEMS and last_code < bracket.item_start:
                while cuts and cuts[-1][0] >= bracket.item_start:
                    cuts.pop()
                cuts.append((bracket.item_start, found.end()))
            bracket.items += 1
            bracket.item_start = found.end()
    return _blanked(text, cuts), _blanked(masked, cuts)


def _blanked(text: str, cuts: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in cuts:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])

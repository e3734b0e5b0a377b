"""What makes a finding the same one after its code has been moved or reformatted."""

from __future__ import annotations

import re
import zlib
from typing import NamedTuple

from iterlint.finding import Finding
from iterlint.source.lines import Lines
from iterlint.source.mask import mask


class Identity(NamedTuple):
    """A finding within its file, in words that a reviewer can read."""

    function: str
    code: str
    source: str

    @classmethod
    def of(cls, finding: Finding) -> Identity:
        return cls(finding.function, finding.code, _on_one_line(finding.source))

    def key(self) -> tuple[str, str, str]:
        return self.function, self.code, _letters(self.source)


def context_of(finding: Finding, lines: Lines) -> str:
    """Checksums of a finding's statement with its block, and of the lines before and after."""
    first = lines.number_at(lines.offset(finding.location))
    last = lines.end_of_block(first)
    before, after = lines.neighbour(first, -1), lines.neighbour(last, 1)
    checksums = []
    for top, bottom in ((first, last), (before, before), (after, after)):
        text = ""
        if top is not None and bottom is not None:
            part = slice(lines.bounds(top)[0], lines.bounds(bottom)[1])
            text = _letters(_without_comments(lines.text[part], lines.mask[part]))
        checksums.append(f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}")
    return "-".join(checksums)


def likeness(context: str, other: str) -> int:
    """The statement itself counts for more than both of its neighbours."""
    pairs = zip((3, 1, 1), context.split("-"), other.split("-"), strict=False)
    return sum(weight for weight, ours, theirs in pairs if ours == theirs)


def _letters(code: str) -> str:
    """Keeps only letters and digits, as formatters change quotes, commas and brackets too."""
    unquoted = re.sub(r"""(?:\b[bfrtu]{1,2})?(['"])(.*?)\1""", r"\2", code.lower())
    return re.sub(r"\W", "", unquoted)


def _without_comments(source: str, masked: str) -> str:
    """And without backslashes, which the mask also turns into spaces."""
    return "".join(" " if m == " " else char for char, m in zip(source, masked, strict=True))


def _on_one_line(source: str) -> str:
    code = _without_comments(source, mask(source))
    return re.sub(r"(?<=[(\[{]) |,? (?=[)\]}])", "", " ".join(code.split()))

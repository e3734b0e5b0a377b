"""What makes a finding the same one after its code has been moved or reformatted."""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.finding import Finding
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
        """Keeps only letters and digits, as formatters change quotes, commas and brackets too."""
        unquoted = re.sub(r"""(?:\b[bfrtu]{1,2})?(['"])(.*?)\1""", r"\2", self.source.lower())
        return self.function, self.code, re.sub(r"\W", "", unquoted)


def _on_one_line(source: str) -> str:
    """Without comments and backslashes, which the mask turns into spaces."""
    code = "".join(" " if m == " " else char for char, m in zip(source, mask(source), strict=True))
    return re.sub(r"(?<=[(\[{]) |,? (?=[)\]}])", "", " ".join(code.split()))

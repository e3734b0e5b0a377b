"""Code without its layout, so that a test of its text holds however it is formatted."""

from __future__ import annotations

import re

from iterlint.source.mask import STRING, TEMPLATE

#: A character of a name. `\w` lacks the combining marks that many scripts need.
LETTER = r"[^\0-/:-@[-^`{-\x7f]"

_PIECE = re.compile(rf"([{STRING}{TEMPLATE}]+)|[^{STRING}{TEMPLATE}]+")
_LAYOUT = re.compile(r"#.*|\\")
_NEEDLESS_SPACE = re.compile(rf" (?:(?!{LETTER})|(?<!{LETTER} ))")


def squeezed(masked: str) -> str:
    """With one space between two words, and none elsewhere."""
    return _NEEDLESS_SPACE.sub("", " ".join(masked.split()))


def without_layout(text: str, masked: str) -> str:
    """Squeezed and without comments, but with its strings and brackets as they are written."""
    pieces = ((text[slice(*found.span())], found[1]) for found in _PIECE.finditer(masked))
    return "".join(
        piece if is_string else squeezed(_LAYOUT.sub("", piece)) for piece, is_string in pieces
    )

"""The fast path: the few facts about a file's raw text that decide whether to look closer.

Strings and comments are not told from code here, so each fact errs on the side of too much. Every
pattern starts with a literal, which lets the regular expression engine skip ahead at full speed.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.source.imports import ImportLine, find_imports

#: The name of a type that declares a stream ends in one of these.
ITERABLE_TYPES = ("Iterator", "Iterable", "Generator")
#: The subscripted types that a type alias is followed through, besides those.
ALIAS_TYPES = ("Union", "Optional", "Tuple", "tuple", "Annotated")

_LETTER = rb"0-9A-Z_a-z\x80-\xff"
_WORD = re.compile(rb"[%b]+" % _LETTER)
_BRACKETS = rb"\[(?:[^][]|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\])*"
_CALLED_BACKWARDS = re.compile(rb"\([ \t\f\n\\)]*([%b]+)" % _LETTER)
_ANNOTATED = re.compile(rb"era(?:tor|ble)[\s\\]*(%b)" % _BRACKETS)
# The right side of an assignment that may make an alias: a dotted name alone, or a type.
_ALIASED = re.compile(
    rb"=[\s\\(\"']*(?=([%b.]+))\1(?:[ \t]*[\n#;]|((?:%b)%b|[\s\\]*\|.*(?:\n\s*\|.*)*))"
    % (_LETTER, b"|".join(b"(?<=%b)" % name.encode() for name in ALIAS_TYPES), _BRACKETS)
)


class Scan(NamedTuple):
    """What a file mentions. Names are separated by spaces: one string is cheap to store."""

    #: The names that it calls, imports, or assigns to another name.
    names: str
    #: The words in its stream annotations and type aliases.
    types: str
    imports: tuple[ImportLine, ...]
    yields: bool


def scan(text: str) -> Scan:
    data = bytearray(text, "utf-8", "replace")
    imports = tuple(dict.fromkeys(find_imports(text)))
    types = _ANNOTATED.findall(data)
    aliased = set()
    for name, rest_of_type in _ALIASED.findall(data):
        if rest_of_type:
            types += (name, rest_of_type)
        else:
            aliased.add(name.rpartition(b".")[2])
    data.reverse()
    called = b" ".join(set(_CALLED_BACKWARDS.findall(data)))[::-1]
    imported = [" ".join(names) for module, names in imports if module]
    return Scan(
        " ".join([b" ".join([called, *aliased]).decode(), *imported]),
        b" ".join(set(_WORD.findall(b" ".join(types)))).decode(),
        imports,
        "yield" in text,
    )

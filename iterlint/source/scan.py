"""The fast path: the few facts about a file's raw text that decide whether to look closer.

Strings and comments are not told from code here, so each fact errs on the side of too much. Every
pattern starts with a literal, which lets the regular expression engine skip ahead at full speed.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.source.imports import ImportLine, find_imports, split_alias

#: The name of a type that declares a stream ends in one of these.
ITERABLE_TYPES = ("Iterator", "Iterable", "Generator")

_LETTER = rb"0-9A-Z_a-z\x80-\xff"
_WORD = re.compile(rb"[%b]+" % _LETTER)
_BRACKETS = r"\[(?:[^][]|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\])*"
#: What the three names end in, and their type arguments.
ITERABLE_ANNOTATION = rf"era(?:tor|ble)[\s\\]*({_BRACKETS})"
_ANNOTATED = re.compile(ITERABLE_ANNOTATION.encode())
_CALLED_BACKWARDS = re.compile(rb"\([ \t\f\n\\)]*([%b]+)" % _LETTER)
# The right side of an assignment that may make an alias: a dotted name alone, or a type.
_ALIASED = re.compile(
    rb"=[\s\\(\"']*(?=([%b.]+))\1(?:[ \t]*[\n#;]|(%b.*|[\s\\]*\|.*(?:\n\s*\|.*)*))"
    % (_LETTER, _BRACKETS.encode())
)
_TYPE_NAME_BEFORE = re.compile(rb"[ \t]*(?:type +)?(_*[A-Z]\w*) *(?:\[.*\])? *(?::.*)?")


class Scan(NamedTuple):
    """What a file mentions. Names are separated by spaces: one string is cheap to store."""

    #: The names that it calls, imports, or assigns to another name.
    names: str
    #: The words in the type arguments of its iterators.
    item_types: str
    #: Each with the words of the type that it stands for.
    type_aliases: tuple[tuple[str, str], ...]
    imports: tuple[ImportLine, ...]
    yields: bool


def is_type_name(name: str) -> bool:
    """Only an alias that is named like a class is followed."""
    return name.lstrip("_")[:1].isupper()


def scan(text: str) -> Scan:
    data = bytearray(text, "utf-8", "replace")
    imports = tuple(dict.fromkeys(find_imports(text)))
    imported = " ".join([" ".join(names) for module, names in imports if module])
    type_aliases = []
    if " as " in imported:
        renamed = (split_alias(name) for _, names in imports for name in names if " as " in name)
        type_aliases = [(new, old) for old, new in renamed if new != old and is_type_name(new)]
    assigned = set()
    for found in _ALIASED.finditer(data):
        name = found[1].rpartition(b".")[2]
        if not found[2]:
            assigned.add(name)
        if name.lstrip(b"_")[:1].isupper() or (found[2] and name.islower()):
            start = found.start()
            if target := _TYPE_NAME_BEFORE.fullmatch(data, data.rfind(b"\n", 0, start) + 1, start):
                type_aliases.append((target[1].decode(), _words([name, found[2] or b""])))
    item_types = _words(_ANNOTATED.findall(data))
    data.reverse()
    called = b" ".join(set(_CALLED_BACKWARDS.findall(data)))[::-1]
    names = f"{b' '.join([called, *assigned]).decode()} {imported}"
    return Scan(names, item_types, tuple(type_aliases), imports, "yield" in text)


def _words(pieces: list[bytes]) -> str:
    return b" ".join(sorted(set(_WORD.findall(b" ".join(pieces))))).decode() if pieces else ""

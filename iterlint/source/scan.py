"""The fast path: the few facts about a file's raw text that decide whether to look closer.

Strings and comments are not told from code here, so each fact errs on the side of too much. Every
pattern starts with a literal, which lets the regular expression engine skip ahead at full speed.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from iterlint.source.imports import from_imports, split_names

#: The name of a type that declares a stream ends in one of these.
ITERABLE_TYPES = ("Iterator", "Iterable", "Generator")

#: A `yield` of a value, and not that word in a sentence.
YIELD = re.compile(r"yield(?<!\wyield)(?<!\w yield)(?!\w| +from\b| *\n)")

_LETTER = rb"0-9A-Z_a-z\x80-\xff"
_WORD = re.compile(rb"[%b]+" % _LETTER)
_BRACKETS = r"\[(?:[^][]|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\])*"
#: What the three names end in, and their type arguments.
ITERABLE_ANNOTATION = rf"era(?:tor|ble)(?:[\s\\]|#.*\n)*({_BRACKETS})"
_ANNOTATED = re.compile(ITERABLE_ANNOTATION.encode())
_CALLED_BACKWARDS = re.compile(rb"\([ \t\f\\)]*(?:\n(?:.*#)?[ \t\f\\)]*)*([%b]+)" % _LETTER)
# An assignment of a dotted name alone.
_ALIASED = re.compile(
    rb"=[\s\\(]*(?:[%b]+[\s\\]*\.[\s\\]*)*(?=([%b]+))\1[ \t\n)]*[\n#;]" % (_LETTER, _LETTER)
)
# An assignment, at the margin, of a type to a name that is spelled like a class.
_TYPE_ALIAS = re.compile(
    rb"\n(?=[A-Z_t\f])\f*(?:type[ \\\n]+)?(_*[A-Z]\w*)[ \\\n]*"
    rb"(?:\[[^][]*(?:\[[^][]*\][^][]*)*\][ \\\n]*)?"
    rb"(?::(?:[^=\n]|(?<=\\)\n)*)?=[\s\\(\"']*([A-Z_a-z][\w.]*)"
    rb"([ \\\n]*%b.*(?:\n\s*\|.*)*|[\s\\]*\|(?:.*\\\n)*.*(?:\n\s*\|.*)*|[ \t]*(?=[\n#;]))"
    % _BRACKETS.encode()
)
# A type can be used with no import of its own name: through its module, or after a star import.
_QUALIFIED_TYPE = re.compile(rb"\.(_*[A-Z]\w*)(?![\w(.])")
_ANY_TYPE = re.compile(rb"\b_*[A-Z]\w*")
_TYPE_CHECKING = re.compile(rb"TYPE_CHECKING[ \\\n)]*:(.*(?:\n[ \t\f#].*|(?<=\\)\n.*|\n(?=\n))*)")
_AS = re.compile(r"as(?<!\was)\b")
_INDENT = re.compile(rb"\n[ \t\f]+")


class Scan(NamedTuple):
    """What a file mentions. Names are separated by spaces: one string is cheap to store."""

    #: The names that it calls, or gives another name to.
    names: str
    #: The names that it may use as a type.
    types: str
    #: The words in the type arguments of its iterators.
    item_types: str
    #: Each with the words of the type that it stands for.
    type_aliases: tuple[tuple[str, str], ...]
    from_imports: list[tuple[str, str]]
    yields: bool


def is_type_name(name: str) -> bool:
    """Only an alias that is named like a class is followed."""
    return name.lstrip("_")[:1].isupper()


def scan(text: str) -> Scan:
    data = bytearray(f"\n{text}\n", "utf-8", "replace")
    imports = from_imports(text)
    imported = ",".join([f"{names}\n" for _, names in imports])
    renamed = split_names(imported) if _AS.search(imported) else ()
    type_aliases = [(new, old) for old, new in renamed if new != old and is_type_name(new)]
    for_checkers = _INDENT.sub(b"\n", b"\n".join([b"", *_TYPE_CHECKING.findall(data)])) + b"\n"
    for name, first, rest in _TYPE_ALIAS.findall(data) + _TYPE_ALIAS.findall(for_checkers):
        type_aliases.append((name.decode(), _words([first, rest])))
    aliased = b" ".join(set(_ALIASED.findall(data)))
    item_types = _words(_ANNOTATED.findall(data))
    has_star = any(names.startswith("*") for _, names in imports)
    types = b" ".join(set((_ANY_TYPE if has_star else _QUALIFIED_TYPE).findall(data)))
    data.reverse()
    called = b" ".join(set(_CALLED_BACKWARDS.findall(data)))[::-1]
    return Scan(
        " ".join([(b"%b %b" % (called, aliased)).decode(), *[old for old, new in renamed if new]]),
        f"{types.decode()} {imported}",
        item_types,
        tuple(type_aliases),
        imports,
        YIELD.search(text) is not None,
    )


def _words(pieces: list[bytes]) -> str:
    return b" ".join(sorted(set(_WORD.findall(b" ".join(pieces))))).decode() if pieces else ""

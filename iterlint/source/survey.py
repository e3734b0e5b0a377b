"""The first look at a file: what its raw text mentions, declares and imports.

Strings and comments are not told from code here, so each fact errs on the side of too much. Every
pattern starts with a literal, which lets the regular expression engine skip ahead at full speed.
"""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from iterlint.source.imports import from_imports, plain_imports, split_names
from iterlint.source.layout import Layout
from iterlint.source.modules import is_file

#: The name of a type that declares a stream ends in one of these.
ITERABLE_TYPES = ("Iterator", "Iterable", "Generator")
#: A `yield` of a value, and not that word in a sentence.
YIELD = re.compile(r"yield(?<!\wyield)(?<!\w yield)(?!\w| +from\b| *\n)")

_LETTER = rb"0-9A-Z_a-z\x80-\xff"
_ONLY_LETTERS = re.sub(rb"[^%b]" % _LETTER, b" ", bytes(range(256)))
_BRACKETS = r"\[(?:[^][]|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\])*"
#: What the three names end in, and their type arguments.
ITERABLE_ANNOTATION = rf"era(?:tor|ble)(?:[\s\\]|#.*\n)*({_BRACKETS})"
_ANNOTATED = re.compile(ITERABLE_ANNOTATION.encode())
# An assignment, at the margin, of a type to a name that is spelled like a class.
_TYPE_ALIAS = re.compile(
    rb"\n(?=[A-Z_t\f])\f*(?:type[ \\\n]+)?(_*[A-Z]\w*)[ \\\n]*"
    rb"(?:\[[^][]*(?:\[[^][]*\][^][]*)*\][ \\\n]*)?"
    rb"(?::(?:[^=\n]|(?<=\\)\n)*)?=[\s\\(\"']*([A-Z_a-z][\w.]*)"
    rb"([ \\\n]*%b.*(?:\n\s*\|.*)*|[\s\\]*\|(?:.*\\\n)*.*(?:\n\s*\|.*)*|[ \t]*(?=[\n#;]))"
    % _BRACKETS.encode()
)
_TYPE_CHECKING = re.compile(rb"TYPE_CHECKING[ \\\n)]*:(.*(?:\n[ \t\f#].*|(?<=\\)\n.*|\n(?=\n))*)")
_CLASS = re.compile(
    rb"class[ \t\\\n]+([%b]+)"
    rb"(?:[ \t\\\n]*((?:\[[^]]{0,500}\])?[ \t\\\n]*\((?:#.*\n|[^:#]){0,2000}))?" % _LETTER
)
_DEFINED = re.compile(rb"def[ \t\\\n]+([%b]+)" % _LETTER)
_AS = re.compile(r"as(?<!\was)\b")
_INDENT = re.compile(rb"\n[ \t\f]+")

#: A name, with the words of what it is declared as.
Declaration = tuple[str, str]


class Survey(NamedTuple):
    """Names are separated and surrounded by spaces: one string is cheap to store and to search."""

    words: str = ""
    #: The names of its functions and methods.
    functions: str = ""
    #: The words in the type arguments of its iterators.
    item_types: str = ""
    #: Its classes, with their bases.
    classes: tuple[Declaration, ...] = ()
    #: Its type aliases, and the classes that it imports under another name.
    aliases: tuple[Declaration, ...] = ()
    yields: bool = False
    #: The project's files that it imports.
    imported: tuple[str, ...] = ()
    #: The top-level packages that it imports or belongs to.
    packages: tuple[str, ...] = ()
    is_readable: bool = True

    @property
    def declarations(self) -> object:
        """All that the search for overrides goes by."""
        return self.classes, self.aliases, self.functions if self.classes else ""


def survey(path: str, text: str, layout: Layout) -> Survey:
    data = f"\n{text}\n".encode(errors="replace")
    sources, plain = from_imports(text), [module for module, _ in plain_imports(text)]
    packages = {name.partition(".")[0] for name in (*plain, *[module for module, _ in sources])}
    packages.update(layout.enclosing_names(path))  # A library's own source does not name it.
    imported = [m for m in layout.imported(path, plain, sources) if is_file(m)]
    imported += filter(None, [layout.stub_of(path)])
    return Survey(
        _words([data]),
        _words(_DEFINED.findall(data)),
        _words(_ANNOTATED.findall(data)),
        tuple((name.decode(), _words([bases])) for name, bases in _CLASS.findall(data)),
        tuple(_aliases(data, ",".join([f"{names}\n" for _, names in sources]))),
        YIELD.search(text) is not None,
        # Interned, so that each is stored and sent once.
        tuple(sorted(map(sys.intern, imported))),
        tuple(sorted(map(sys.intern, packages))),
    )


def _aliases(data: bytes, imported: str) -> list[Declaration]:
    renamed = split_names(imported) if _AS.search(imported) else ()
    aliases = [(new, f" {old} ") for old, new in renamed if new.lstrip("_")[:1].isupper()]
    for_checkers = _INDENT.sub(b"\n", b"\n".join([b"", *_TYPE_CHECKING.findall(data)])) + b"\n"
    for name, first, rest in _TYPE_ALIAS.findall(data) + _TYPE_ALIAS.findall(for_checkers):
        aliases.append((name.decode(), _words([first, rest])))
    return aliases


def _words(pieces: list[bytes]) -> str:
    found = dict.fromkeys(b" ".join(pieces).translate(_ONLY_LETTERS).split())
    return f" {b' '.join(found).decode(errors='replace')} " if found else ""

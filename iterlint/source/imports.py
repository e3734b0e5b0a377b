"""Import statements, read from text. Their grammar is regular, and every file's are needed."""

from __future__ import annotations

import re

_GAP = r"(?:[ \t\f]|\\\n)"
_NAMES = r"(?:[\w.,* \t\f]+|\\\n)*"
_FROM = re.compile(
    rf"from\b{_GAP}*((?:\w+|{_GAP}*\.{_GAP}*)(?:(?<!\w)\w+|{_GAP}*\.{_GAP}*)*?){_GAP}*\bimport\b{_GAP}*"
    rf"(\([^)#]*(?:#.*\n[^)#]*)*|{_NAMES})"
)
_PLAIN = re.compile(rf"import(?<![\w.]import)(?<![\w.] import){_GAP}+({_NAMES})")
_NOISE = re.compile(r"#.*|[\\(]")
_DOT = re.compile(r"\s*\.\s*")


def from_imports(text: str) -> list[tuple[str, str]]:
    """The module, with its leading dots, and the list of names of each `from` import.

    Like `plain_imports`, it may add some that stand in strings and comments.
    """
    return [
        (module if " " not in module else "".join(module.replace("\\", "").split()), names)
        for module, names in _FROM.findall(text)
    ]


def plain_imports(text: str) -> list[tuple[str, str]]:
    """Each module that `import` names, with its alias."""
    return split_names(",".join(_PLAIN.findall(text)))


def split_names(names: str) -> list[tuple[str, str]]:
    """`a.b as c, d` as `[("a.b", "c"), ("d", "")]`."""
    names = _NOISE.sub("", names)
    if " ." in names or ". " in names:
        names = _DOT.sub(".", names)
    entries = [entry.split() for entry in names.split(",")]
    return [(words[0], words[2] if len(words) > 2 else "") for words in entries if words]

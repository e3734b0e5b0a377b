"""Import statements, read from text. Their grammar is regular, and every file's are needed."""

from __future__ import annotations

import re

from iterlint.source.words import LETTER

_GAP = r"(?:[ \t\f]|\\\n)"
_NAMES = rf"(?:{LETTER}+|[.,* \t\f]+|\\\n)*"
_DOTTED = rf"{LETTER}+{_GAP}*(?:\.{_GAP}*{LETTER}+{_GAP}*)*"
_LISTED = r"""[^()#"']*"""
_FROM = re.compile(
    rf"from(?<![\w.]from)\b{_GAP}*(?!import\b)((?:\.{_GAP}*)*(?:{_DOTTED})?)\bimport\b{_GAP}*"
    rf"(\({_LISTED}(?:#.*\n{_LISTED})*(?=\))|{_NAMES})"
)
_PLAIN = re.compile(rf"import(?<![\w.]import)(?<![\w.] import){_GAP}+({_NAMES})")
_SPACED_DOT = re.compile(r" ?\. ?")
_NOISE = re.compile(r"#.*|[\\(]")


def from_imports(text: str) -> list[tuple[str, str]]:
    """The module, with its leading dots, and the list of names of each `from` import.

    Like `plain_imports`, it may add some that stand in strings and comments.
    """
    return [
        ("".join(module.replace("\\", "").split()), names) for module, names in _FROM.findall(text)
    ]


def plain_imports(text: str) -> list[tuple[str, str]]:
    """Each module that `import` names, with its alias."""
    return split_names(",".join(_PLAIN.findall(text)))


def split_names(names: str) -> list[tuple[str, str]]:
    """`a.b as c, d` as `[("a.b", "c"), ("d", "")]`."""
    names = _NOISE.sub("", names)
    if "." in names:
        names = _SPACED_DOT.sub(".", " ".join(names.split()))
    entries = [entry.split() for entry in names.split(",")]
    return [(words[0], words[2] if len(words) > 2 else "") for words in entries if words]

"""Import statements, read from text. Their grammar is regular, and every file's are needed."""

from __future__ import annotations

import re
from collections.abc import Iterator

_IMPORT = re.compile(r"import\b[ \t\f\\\n]*(?:\(((?:[^)#]|#.*\n)*)\)|((?:[\w.,* \t\f]+|\\\n)*))")
_FROM = re.compile(r"from(?![\w])([\w.\s\\]+)\Z")
_NOISE = re.compile(r"#.*|\\")
_DOT = re.compile(r"\s*\.\s*")

#: The module after `from`, with its leading dots (empty for a plain `import`), and the names as
#: written, each perhaps with ` as alias`.
ImportLine = tuple[str, tuple[str, ...]]


def find_imports(text: str) -> Iterator[ImportLine]:
    """Every import statement, and perhaps some that stand in strings and comments."""
    for found in _IMPORT.finditer(text):
        start = found.start()
        line_start = text.rfind("\n", 0, start)
        while line_start > 0 and text[line_start - 1] == "\\":
            line_start = text.rfind("\n", 0, line_start)
        before = text[max(line_start + 1, start - 500) : start].rstrip(" \t\f\\\n")
        if not before or before[-1] in ":;":
            module = ""
        elif source := _FROM.search(before):
            module = "".join(source[1].replace("\\", "").split())
        else:
            continue
        names = found[1] or found[2] or ""
        if "#" in names or "\\" in names:
            names = _NOISE.sub("", names)
        if "." in names:
            names = _DOT.sub(".", names)
        yield (
            module,
            tuple(
                filter(
                    None, " ".join(names.split()).replace(" ,", ",").replace(", ", ",").split(",")
                )
            ),
        )


def split_alias(name: str) -> tuple[str, str]:
    """`a.b as c` as `("a.b", "c")`. The alias is empty if there is none."""
    imported, _, alias = name.partition(" as ")
    return imported, alias

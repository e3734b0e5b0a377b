"""A copy of a file, of the same length, in which only the structure of the code is left.

Comments become spaces, and strings become runs of one filler. Every bracket becomes a parenthesis,
and continued lines are joined. So a regular expression can find statements and names in the mask,
and each offset holds in the text too.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from iterlint.errors import SourceError
from iterlint.finding import Location

STRING = '"'
#: The filler of an f-string or t-string that has fields, and so may hold code.
TEMPLATE = "'"

_LITERAL = re.compile(
    r"(#[^\n]*"
    + "".join(
        rf"|{q}{q}{q}[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*{q}{q}{q}"
        rf"|{q}(?!{q}{q})[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}"
        rf"|{q}"
        for q in "\"'"
    )
    + ")",
    re.DOTALL,
)
_TEMPLATE_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])\Z", re.IGNORECASE)
_PLAIN_FIELD = re.compile(r"""\{(?:[^{}"'#]|'[^'"{}\n]*'|"[^'"{}\n]*")*\}""")
_TEMPLATE_MARK = re.compile(r"""\\[^{}]|[][(){}"'#:]""")
# Indentation counts from the last form feed, or from the line that a lone backslash continues.
_FORM_FEED = re.compile(r"(?<!\\\n)^[ \t\f]*\f", re.MULTILINE)
_LONE_BACKSLASH = re.compile(r"(?<!\\\n)^([ \t]*)\\\n(?:[ \t]*\\\n)*([ \t]*)", re.MULTILINE)


def mask(text: str) -> str:
    """Raises `SourceError` for a string that never ends."""
    parts = _LITERAL.split(text)
    if not _fill(parts, trusted=False):
        parts = _split_nested_templates(text)
        _fill(parts, trusted=True)
    masked = "".join(parts)
    if "\f" in masked:
        masked = _FORM_FEED.sub(lambda found: "\n" * len(found[0]), masked).replace("\f", " ")
    masked = masked.replace("\t", " ")  # Indentation that is valid compares alike at any tab width.
    if "\\" in masked:
        masked = _LONE_BACKSLASH.sub(_indent_after_backslash, masked).replace("\\\n", "  ")
    return with_plain_brackets(masked)


def with_plain_brackets(code: str) -> str:
    return code.replace("[", "(").replace("{", "(").replace("]", ")").replace("}", ")")


def location_at(starts: list[int], offset: int) -> Location:
    """`starts` is what `row_starts` gives."""
    row = bisect_right(starts, offset)
    return Location(row, offset - starts[row - 1] + 1)


def error_at(text: str, offset: int, reason: str) -> SourceError:
    return SourceError(
        reason, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    )


def _indent_after_backslash(found: re.Match[str]) -> str:
    return (found[1] or found[2]).rjust(len(found[0]), "\n")


def _fill(parts: list[str], trusted: bool) -> bool:
    """Blanks the literals, which are the odd parts. False if one may have been cut short."""
    for index in range(1, len(parts), 2):
        literal = parts[index]
        if literal[0] == "#":
            filler = " "
        elif "{" in literal and _TEMPLATE_PREFIX.search(parts[index - 1][-3:]):
            if not trusted and "{" in _PLAIN_FIELD.sub("", literal.replace("{{", "")):
                return False
            filler = TEMPLATE
        elif len(literal) == 1:
            return False
        else:
            filler = STRING
        parts[index] = filler * len(literal)
    return True


def _split_nested_templates(text: str) -> list[str]:
    """The slow split, for f-strings whose fields hold their own quotes, comments or newlines."""
    parts = []
    position = 0
    while found := _LITERAL.search(text, position):
        end = _literal_end(text, found.start())
        parts += [text[position : found.start()], text[found.start() : end]]
        position = end
    return [*parts, text[position:]]


def _literal_end(text: str, start: int) -> int:
    if text[start] != "#" and _TEMPLATE_PREFIX.search(text[max(0, start - 3) : start]):
        end = _template_end(text, start)
    else:
        found = _LITERAL.match(text, start)
        end = found.end() if found and found[0] not in "\"'" else None
    if end is None:
        raise error_at(text, start, "a string is never closed")
    return end


def _template_end(text: str, start: int) -> int | None:
    quote = text[start] * (3 if text.startswith(text[start] * 3, start) else 1)
    position = start + len(quote)
    # "{" is a field, ":" a field whose format has begun, and "(" a bracket inside a field.
    open_marks: list[str] = []
    while found := _TEMPLATE_MARK.search(text, position):
        mark, position = found[0], found.end()
        if open_marks and open_marks[-1] != ":":
            if mark in "\"'#":
                position = _literal_end(text, found.start())
            elif mark in "([{":
                open_marks.append("(")
            elif mark in ")]}":
                open_marks.pop()
            elif mark == ":" and open_marks[-1] == "{":
                open_marks[-1] = ":"
        elif text.startswith(quote, found.start()):
            return found.start() + len(quote)
        elif mark == "{" and not open_marks and text.startswith("{", position):
            position += 1
        elif mark == "{":
            open_marks.append("{")
        elif mark == "}" and open_marks:
            open_marks.pop()
    return None


def row_starts(text: str) -> list[int]:
    """The offset of each line, from the first."""
    return [0, *(newline.end() for newline in re.finditer("\n", text))]

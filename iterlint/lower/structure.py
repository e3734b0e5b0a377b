"""The syntax errors that lie between statements, which parsing each head alone cannot see."""

from __future__ import annotations

from iterlint.source.outline import Statement

_MUST_FOLLOW = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}
_MUST_PRECEDE = {"try": ("except", "finally"), "@": ("@", "def", "class")}


def is_misplaced(statement: Statement) -> bool:
    keyword, parent = statement.keyword, statement.parent
    before, after = (_keyword(parent, statement.index + step) for step in (-1, 1))
    if before not in _MUST_FOLLOW.get(keyword, [before]):
        return True
    if after not in _MUST_PRECEDE.get(keyword, [after]):
        return True
    if keyword == "finally":
        return statement.opener.keyword != "try"
    expected = 0 if parent.keyword == "module" else _indent(parent.body[0])
    if _indent(statement) not in (None, expected):
        return True
    return parent.keyword == "match" and keyword != "case"


def _keyword(parent: Statement, index: int) -> str:
    return parent.body[index].keyword if 0 <= index < len(parent.body) else ""


def _indent(statement: Statement) -> int | None:
    """`None` if it does not start its line."""
    masked = statement.outline.mask
    before = masked[masked.rfind("\n", 0, statement.start) + 1 : statement.start]
    return None if before.strip() else len(before)

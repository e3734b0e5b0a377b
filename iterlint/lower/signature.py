"""A function's parameters, cut from its head. Annotations and defaults are parsed on demand."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from iterlint.lower.nodes import Expr
from iterlint.lower.parse import EXPRESSION, head_of
from iterlint.source.outline import Statement
from iterlint.source.spelling import LETTER

_MARK = re.compile(r"[(),]|:(?!=)|(?<![=!<>:])=(?!=)|\blambda\b")
_DECLARED = re.compile(rf"\s*(\*{{0,2}})\s*({LETTER}*)")


class Parameter(NamedTuple):
    name: str
    #: "positional", "keyword" (only), "*" or "**".
    kind: str
    annotation_source: Statement | Expr | None = None
    default_source: Statement | Expr | None = None

    @property
    def annotation(self) -> Expr | None:
        return _parsed(self.annotation_source)

    @property
    def default(self) -> Expr | None:
        return _parsed(self.default_source)


class Signature(NamedTuple):
    parameters: Sequence[Parameter]
    returns_source: Statement | None

    @property
    def returns(self) -> Expr | None:
        return _parsed(self.returns_source)


def signature_of(definition: Statement) -> Signature:
    if not isinstance(definition.signature, Signature):
        definition.signature = _cut(definition)
    return definition.signature


def _parsed(source: Statement | Expr | None) -> Expr | None:
    return head_of(source).value if isinstance(source, Statement) else source


def _expression(definition: Statement, start: int, end: int) -> Statement:
    return Statement(
        definition.outline, definition.parent, definition.index, start, end, EXPRESSION
    )


def _cut(definition: Statement) -> Signature:
    masked, text = definition.outline.mask, definition.outline.text
    parameters: list[Parameter] = []
    depth = lambdas = start = 0
    marks: dict[str, int] = {}
    kind = "positional"
    for found in _MARK.finditer(masked, definition.start, definition.head_end):
        mark, at = found[0], found.start()
        depth += (mark == "(") - (mark == ")")
        if mark == "(":
            # Square brackets here are type parameters.
            start = start or (at + 1 if depth == 1 and text[at] == "(" else 0)
        elif not start or depth > 1 or (mark == ")" and depth):
            continue
        elif mark == "lambda" or (lambdas and depth):
            lambdas += (mark == "lambda") - (mark == ":")
        elif mark in ":=":
            marks.setdefault(mark, at)
        else:
            declared = _DECLARED.match(masked, start, at)
            star, name = declared.groups() if declared else ("", "")
            if name:
                equals = marks.get("=", at)
                annotation = (
                    _expression(definition, marks[":"] + 1, equals) if ":" in marks else None
                )
                default = _expression(definition, equals + 1, at) if "=" in marks else None
                parameters.append(
                    Parameter(name, star or kind, None if star else annotation, default)
                )
            kind = "keyword" if star else kind
            start, marks = at + 1, {}
            if not depth:
                break
    arrow = masked.find("->", start, definition.head_end)
    returns = _expression(definition, arrow + 2, definition.head_end - 1) if arrow > 0 else None
    return Signature(parameters, returns)

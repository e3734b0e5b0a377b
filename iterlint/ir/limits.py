"""What code may hold. Past these limits LibCST's parser can take the process down."""

from __future__ import annotations

import re
from collections.abc import Iterator

from iterlint.source.mask import TEMPLATE, with_plain_brackets

MAX_BRACKET_DEPTH = 200  # CPython's own limit.
MAX_PATTERN_DEPTH = 16  # LibCST 1.9 takes twice as long for each level.
MAX_CHAIN = 20_000
MAX_STATEMENT_TOKENS = 500_000

_CASE = re.compile(r" *case\b")
_BRACKET = re.compile(r"[()]")
_BRACES = re.compile(r"\{+|\}+")
_LONG_TEMPLATE = re.compile(f"{TEMPLATE}{{{MAX_BRACKET_DEPTH},}}")
_TOKEN = re.compile(r"""\w+|"+|'+|\S""")


def long_statements(masked: str) -> Iterator[tuple[int, int]]:
    """The start and end of each logical line that is long enough to be past a limit."""
    start = position = depth = 0
    for line in masked.split("\n"):
        position += len(line) + 1
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            if position - start > MAX_PATTERN_DEPTH * 2:
                yield start, position - 1
            start = position


def may_exceed_limit(masked: str) -> bool:
    """False for most definitions, and much cheaper than a look at each of their statements."""
    return (
        len(masked) > MAX_CHAIN
        or masked.count("(") > MAX_BRACKET_DEPTH
        or "case" in masked
        or TEMPLATE * MAX_BRACKET_DEPTH in masked
    )


def exceeded_limit(text: str, masked: str) -> str | None:
    """Why this statement must not be parsed, if it must not."""
    deepest = MAX_PATTERN_DEPTH if _CASE.match(masked) else MAX_BRACKET_DEPTH
    for code in (masked, *_fields(text, masked)):
        if reason := _too_deep(code, deepest) or _too_long(code):
            return reason
    return None


def _fields(text: str, masked: str) -> Iterator[str]:
    """The code in long f-strings, which the mask hides."""
    for template in _LONG_TEMPLATE.finditer(masked):
        depth = start = 0
        for braces in _BRACES.finditer(text, *template.span()):
            count = len(braces[0])
            if braces[0][0] == "{":
                start = start if depth else braces.start()
                depth += count if depth else count % 2  # In the text, `{{` is a brace.
            elif depth and not (depth := max(depth - count, 0)):
                yield with_plain_brackets(text[start : braces.start()])
        if depth:
            yield with_plain_brackets(text[start : template.end()])


def _too_deep(masked: str, deepest: int) -> str | None:
    if masked.count("(") > deepest:
        depth = 0
        for bracket in _BRACKET.findall(masked):
            depth += 1 if bracket == "(" else -1
            if depth > deepest:
                return f"brackets are nested deeper than the limit of {deepest}"
    return None


def _too_long(masked: str) -> str | None:
    if len(masked) <= MAX_CHAIN:
        return None
    # The tokens since the last `,` or `;`, at each open bracket, bound the depth of the tree.
    chains = [0]
    total = lambdas = 0
    for count, found in enumerate(_TOKEN.finditer(masked)):
        token = found[0]
        lambdas = max(0, lambdas + (token == "lambda") - (token == ":"))
        if token in (",", ";") and not lambdas:
            total -= chains[-1]
            chains[-1] = 0
        elif token == ")" and len(chains) > 1:
            total -= chains.pop()
        else:
            chains[-1] += 1
            total += 1
            if token == "(":
                chains.append(0)
        if total > MAX_CHAIN:
            return f"an expression is longer than the limit of {MAX_CHAIN:,} tokens"
        if count > MAX_STATEMENT_TOKENS:
            return f"a statement is longer than the limit of {MAX_STATEMENT_TOKENS:,} tokens"
    return None

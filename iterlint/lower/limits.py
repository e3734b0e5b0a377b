"""What a statement may hold. Past these limits LibCST's parser can take the process down."""

from __future__ import annotations

import re

MAX_BRACKET_DEPTH = 200  # CPython's own limit.
MAX_CHAIN = 20_000
MAX_STATEMENT_TOKENS = 2_000_000

_BRACKET = re.compile(r"[()]")
_TOKEN = re.compile(r"""\w+|"+|'+|\S""")


def exceeded_limit(masked: str) -> str | None:
    """Why the statement with this mask must not be parsed, if it must not."""
    if masked.count("(") > MAX_BRACKET_DEPTH:
        depth = 0
        for bracket in _BRACKET.findall(masked):
            depth += 1 if bracket == "(" else -1
            if depth > MAX_BRACKET_DEPTH:
                return f"brackets are nested deeper than the limit of {MAX_BRACKET_DEPTH}"
    if len(masked) <= MAX_CHAIN:
        return None
    # The tokens since the last comma, at each open bracket, bound the depth of the tree.
    chains = [0]
    total = 0
    for count, found in enumerate(_TOKEN.finditer(masked)):
        token = found[0]
        if token == ",":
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

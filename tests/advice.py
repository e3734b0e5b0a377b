"""Doing to a source file what a finding's help line says."""

import ast
import re

from iterlint import Finding


def follow_help(source: str, finding: Finding) -> str:
    """`source` with the suggested check at the start of the loop that `finding` is on."""
    advice = re.search(r"begin the loop with `(.+?)`", finding.help)
    assert advice, f"no check is suggested: {finding.help!r}"
    (loop,) = (
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.For | ast.AsyncFor) and node.iter.lineno == finding.location.row
    )
    first = loop.body[0]
    lines = source.splitlines(keepends=True)
    if renaming := re.search(r"name the item `(\w+)`", finding.help):
        line, target = lines[loop.lineno - 1], loop.target
        lines[loop.lineno - 1] = (
            line[: target.col_offset] + renaming[1] + line[target.end_col_offset :]
        )
    lines.insert(first.lineno - 1, f"{' ' * first.col_offset}{advice[1]}\n")
    return "".join(lines)

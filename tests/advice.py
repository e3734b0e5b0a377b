"""Doing to a source file what a finding's help line says."""

import ast
import re

from iterlint import Finding


def follow_help(source: str, finding: Finding) -> str:
    """`source` with the suggested statements in and around the loop that `finding` is on."""
    (loop,) = (
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.For | ast.AsyncFor) and node.iter.lineno == finding.location.row
    )
    lines = source.splitlines(keepends=True)
    if renaming := re.search(r"name the item `(\w+)`", finding.help):
        line, target = lines[loop.lineno - 1], loop.target
        lines[loop.lineno - 1] = (
            line[: target.col_offset] + renaming[1] + line[target.end_col_offset :]
        )
    decoding = next(filter(_is_decoding, ast.walk(loop)), loop)
    # From the bottom up: the words before a statement, the row after which it goes, and its peer.
    places = [
        ("follow it with", loop.end_lineno, loop),
        ("follow its decoding with", decoding.end_lineno, decoding),
        ("begin the loop with", loop.body[0].lineno - 1, loop.body[0]),
        ("put", loop.lineno - 1, loop),
    ]
    count = len(lines)
    for words, row, peer in places:
        if advice := re.search(f"{words} `(.+?)`", finding.help):
            lines.insert(row, f"{' ' * peer.col_offset}{advice[1]}\n")
    assert len(lines) > count, f"no check is suggested: {finding.help!r}"
    return "".join(lines)


def _is_decoding(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("json.loads(")

"""Other ways to write a program that leave its tree as it is, or change only its names."""

import ast
import io
import re
import tokenize

from oracle import Positions

from iterlint.contracts.vocabulary import is_error_key
from iterlint.source.mask import mask


def in_code(pattern, replacement):
    """A substitution that sees the mask, so it leaves strings and comments alone."""

    def respell(text):
        pieces, end = [], 0
        for found in re.finditer(pattern, mask(text), re.MULTILINE):
            pieces += [text[end : found.start()], replacement.format(text[slice(*found.span())])]
            end = found.end()
        return "".join([*pieces, text[end:]])

    return respell


def between_tokens(outside, inside):
    """Every statement with these gaps between its tokens, outside and inside brackets."""

    def respell(text):
        text = unparsed(text)
        masked, positions, pieces, end, depth = mask(text), Positions(text), [], 0, 0
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            start = token.string.strip() and positions.offset(token.start[0], token.start[1] + 1)
            if not start or masked[start - 1 : start + 1] == "''":
                continue
            if depth or masked[masked.rfind("\n", 0, start) + 1 : start].strip():
                pieces += [text[end:start].rstrip(" "), inside if depth else outside]
                end = start
            depth += (masked[start] == "(") - (masked[start] == ")")
        return "".join([*pieces, text[end:]])

    return respell


def parenthesised(text):
    """With brackets around what is assigned, returned, yielded, tested or iterated."""
    positions, marks = Positions(text), []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt | ast.Yield | ast.YieldFrom | ast.comprehension):
            for part in (getattr(node, field, None) for field in ("value", "test", "iter")):
                if part and "'" not in mask(text[slice(*positions.of(part))]):
                    marks += zip(positions.of(part), "()", strict=True)
    for offset, mark in sorted(marks, reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text


def unparsed(text):
    return ast.unparse(ast.parse(text)) + "\n"


def after_unparsing(respell):
    return lambda text: respell(unparsed(text))


_SIMPLE = r"(?!(?:async|if|elif|else|for|while|try|except|finally|with|def|class|match|case)\b|@)\S"
SPELLINGS = {
    "one line each, no comments": unparsed,
    "tabs": after_unparsing(in_code(r"    ", "\t")),
    "form feeds": after_unparsing(in_code(r"^(?=.)", "\f")),
    "trailing comments": after_unparsing(in_code(r"(?<=.)$", "  # def f(: it's 名前")),
    "comment lines": after_unparsing(in_code(r"^(?=.)", "\n# else: return (\n")),
    "one-line bodies": after_unparsing(in_code(rf"(?<=:)\n( +)(?={_SIMPLE}.*\n(?!\n*\1))", " ")),
    "semicolons": after_unparsing(in_code(r"^ *[^@ \n].*[^:\n]$", "{};")),
    "spaces between tokens": between_tokens(" ", " "),
    "backslashes": between_tokens(" \\\n", " "),
    "the margin inside brackets": between_tokens(" ", "\n"),
    "comments inside brackets": between_tokens(" ", "  # )\n  "),
    "redundant brackets": parenthesised,
}


def renamed(text, prefix):
    """With a prefix on each local variable and function that no other name or string must match."""
    tree = ast.parse(text)
    bound, fixed = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            bound |= {
                name.id
                for name in ast.walk(node)
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
            }
        if not isinstance(node, ast.Name):
            texts = [value for _, value in ast.iter_fields(node)] + getattr(node, "names", [])
            fixed.update(re.findall(r"\w+", " ".join(t for t in texts if isinstance(t, str))))
        if isinstance(node, ast.ClassDef):
            fixed.update(re.findall(r"\w+", ast.unparse(node)))
    fixed |= set(filter(is_error_key, bound))  # Such a name is evidence.
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in bound - fixed:
            node.id = re.sub(r"(?=[^_])", prefix, node.id, count=1)
    return ast.unparse(tree) + "\n"

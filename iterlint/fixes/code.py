"""New statements: how they are laid out in a file, and how a help line spells them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import libcst as cst

_EMPTY_MODULE = cst.Module([])


class Block(NamedTuple):
    """A clause of a compound statement. The header lacks its colon."""

    header: str
    body: Code


Code: TypeAlias = "Sequence[str | Block]"


class Style(NamedTuple):
    """The habits of the code around a fix."""

    #: One level of indentation.
    step: str
    width: int
    quote: str


def spelled(node: cst.CSTNode) -> str:
    """Its later lines, if it has any, are indented as if it stood at the margin."""
    return _EMPTY_MODULE.code_for_node(node)


def in_words(code: Code) -> str:
    """On one line."""
    parts = [f"{s.header}: {in_words(s.body)}" if isinstance(s, Block) else s for s in code]
    return " ".join("; ".join(parts).split())


def laid_out(code: Code, indent: str, style: Style) -> Iterator[str]:
    """Line by line."""
    for statement in code:
        line = f"{statement.header}:" if isinstance(statement, Block) else statement
        is_long = len(f"{indent}{line}".expandtabs(4)) > style.width and "\n" not in line
        room = style.width - len((indent + style.step).expandtabs(4))
        lines = _wrapped(line, style.step, room) if is_long else line.split("\n")
        yield from (f"{indent}{part}" if part else "" for part in lines)
        if isinstance(statement, Block):
            yield from laid_out(statement.body, indent + style.step, style)


def with_quotes(node: cst.CSTNode, quote: str) -> str:
    """The code of a node, with its plain strings in these quotes where they can be."""

    class Requoting(cst.CSTTransformer):
        def leave_SimpleString(
            self, original_node: cst.SimpleString, updated_node: cst.SimpleString
        ) -> cst.SimpleString:
            text = updated_node.raw_value
            if quote in text or "\\" in text or updated_node.prefix:
                return updated_node
            return cst.SimpleString(f"{quote}{text}{quote}")

    code = spelled(node)
    is_uniform = not {"'", '"'}.difference(quote).intersection(code)
    return code if is_uniform else spelled(transformed(node, Requoting()))


def transformed(node: cst.CSTNode, transformer: cst.CSTTransformer) -> cst.CSTNode:
    changed = node.visit(transformer)
    assert isinstance(changed, cst.CSTNode)
    return changed


def _wrapped(line: str, step: str, room: int) -> list[str]:
    """An `if` is broken at its `or`s or `and`s, and a call before its arguments."""
    if line.startswith("if "):
        test = cst.parse_expression(line[3:-1]).with_changes(lpar=(), rpar=())
        if isinstance(test, cst.BooleanOperation | cst.IfExp):
            parts = [spelled(test)] if len(spelled(test)) <= room else _operands(test, room)
            return ["if (", *[step + part for part in parts], "):"]
    elif line.endswith(")") and not line.startswith(("for ", "async ")):
        statement = cst.ensure_type(cst.parse_statement(line), cst.SimpleStatementLine).body[0]
        call = getattr(statement, "exc", None) or getattr(statement, "value", None)
        arguments = list(map(spelled, call.args)) if isinstance(call, cst.Call) else []
        together = "".join(arguments)
        if arguments and line.endswith(f"({together})"):
            apart = [f"{argument.rstrip(', ')}," for argument in arguments]
            parts = [together] if len(together) <= room or not arguments[1:] else apart
            return [line.removesuffix(f"{together})"), *[step + part for part in parts], ")"]
    return [line]


def _operands(test: cst.BaseExpression, room: int, opening: str = "") -> list[str]:
    if isinstance(test, cst.IfExp) and not test.lpar:
        parts = [(opening, test.body), ("if ", test.test), ("else ", test.orelse)]
    elif isinstance(test, cst.BooleanOperation) and not test.lpar:
        parts = [(opening, test.left), (f"{spelled(test.operator).strip()} ", test.right)]
    else:
        return [opening + spelled(test)]
    lines = []
    for word, part in parts:
        is_run = type(getattr(part, "operator", None)) is type(getattr(test, "operator", test))
        is_long = len(word + spelled(part)) > room
        lines += _operands(part, room, word) if is_run or is_long else [word + spelled(part)]
    return lines

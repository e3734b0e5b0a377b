"""A contract's check, spelled for the variables that hold the item."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import libcst as cst

from iterlint.contracts.describe import ITEM
from iterlint.contracts.shapes import Key
from iterlint.fixes.code import Block, Code, spelled, transformed, with_quotes
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.ir.syntax import children_of

_PLACEHOLDER = "__item__"
_WRAPPER = "RuntimeError"

#: Gives the code for the item, or for the slot of it that some indexes lead to.
Speller = Callable[[Sequence[int]], str]


class Check(NamedTuple):
    """`if test: raise error`, `raise error` if every item is one, or else any statement."""

    statement: cst.CSTNode
    test: cst.BaseExpression | None = None
    error: cst.BaseExpression | None = None

    @property
    def detail(self) -> cst.BaseExpression | None:
        """What tells of the failure, without the exception that is made to carry it."""
        error = self.error
        if isinstance(error, cst.Call) and spelled(error.func) == _WRAPPER and len(error.args) == 1:
            return error.args[0].value
        return error


@lru_cache(maxsize=256)
def parse_check(template: str) -> Check:
    try:
        statement = cst.parse_statement(template.replace(ITEM, _PLACEHOLDER))
    except cst.ParserSyntaxError:  # A config may have words there.
        raise Unsafe from None
    if isinstance(statement, cst.If) and not statement.orelse and len(statement.body.body) == 1:
        action = statement.body.body[0]
        if isinstance(action, cst.Raise) and action.exc:
            return Check(statement, statement.test, action.exc)
    first = statement.body[0] if isinstance(statement, cst.SimpleStatementLine) else None
    return Check(statement, None, first.exc if isinstance(first, cst.Raise) else None)


class Subject:
    """The item, as the target of a loop or assignment reaches it.

    A slot that the target throws away is given a name when the check first needs it.
    """

    def __init__(
        self,
        draft: Draft,
        target: cst.BaseExpression,
        path: Sequence[Key] = (),
        wishes: Sequence[str] = ("item",),
        by_key: bool = False,
        is_copied: bool = False,
    ) -> None:
        """`wishes` are names for the item. `by_key` says that the path's words are dict keys.

        With `is_copied`, the fix writes the target anew, and so it is not edited in place.
        """
        self._is_copied = is_copied
        self._draft = draft
        self._target = target
        self._path = tuple(path)
        self._wishes = wishes
        self._by_key = by_key
        self._renamed: dict[tuple[cst.CSTNode, int], str] = {}
        #: The variables that it has been spelled with.
        self.names: set[str] = set()
        #: Whether the first slot to be named says that all went well.
        self.starts_with_flag = False

    @property
    def is_unpacked(self) -> bool:
        node = self._target
        with suppress(AttributeError, IndexError, TypeError):
            for step in self._path:
                node = node.elements[step].value  # type: ignore[attr-defined]
            return isinstance(node, cst.Tuple | cst.List)
        return False

    @property
    def target(self) -> str:
        """With the names that it has been given so far."""
        return self._respelled(self._target)

    def _respelled(self, node: cst.CSTNode) -> str:
        if not isinstance(node, cst.Tuple | cst.List):
            return self._renamed.get((node, 0)) or spelled(node)
        parts = [_star(element) + self._respelled(element.value) for element in node.elements]
        text = ", ".join(parts) + "," * (len(parts) == 1)
        return text if node is self._target else f"({text})"

    def spell(self, slots: Sequence[int] = ()) -> str:
        return self._reach(self._target, (*self._path, *slots), bool(slots))

    def fill(self, node: cst.CSTNode, quote: str = "") -> str:
        """A part of a check, with the item in it."""
        return with_quotes(_filled(node, self.spell), quote or self._draft.style.quote)

    def statement(self, node: cst.CSTNode) -> Code:
        """A whole statement of a check, with its body on lines of its own."""
        if isinstance(node, cst.If | cst.For) and isinstance(node.body, cst.SimpleStatementSuite):
            header = self.fill(node.with_changes(body=cst.SimpleStatementSuite([cst.Pass()])))
            body = [self.fill(small).rstrip("; ") for small in node.body.body]
            return [Block(header.rstrip().removesuffix(": pass"), body)]
        return [self.fill(node).rstrip()]

    def _reach(self, node: cst.BaseExpression, path: tuple[Key, ...], is_slot: bool) -> str:
        if not isinstance(node, cst.Tuple | cst.List):
            return self._variable(node, is_slot and not path) + "".join(map(self._step, path))
        if not path:
            parts = [_star(e) + self._reach(e.value, (), True) for e in node.elements]
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        index, elements = path[0], node.elements
        stars = [at for at, e in enumerate(elements) if isinstance(e, cst.StarredElement)]
        if not isinstance(index, int) or (index >= len(elements) and not stars):
            raise Unsafe
        if not stars or index < stars[0]:
            return self._reach(elements[index].value, path[1:], is_slot)
        if stars[0] != len(elements) - 1:
            raise Unsafe
        return self._in_rest(elements[-1], index - stars[0]) + "".join(map(self._step, path[1:]))

    def _in_rest(self, starred: cst.BaseElement, index: int) -> str:
        """`*_` becomes `err, *_`."""
        if not self._is_thrown_away(starred.value):
            return f"{self._variable(starred.value, False)}[{index}]"
        if (starred, index) not in self._renamed:
            if self._is_copied or any(node is starred for node, _ in self._renamed):
                raise Unsafe
            name = self._renamed[starred, index] = self._slot_name()
            self._draft.enclose(starred, "_, " * index + f"{name}, ")
            self._draft.say(f"unpack `{name}` too")
        self.names.add(self._renamed[starred, index])
        return self._renamed[starred, index]

    def _variable(self, node: cst.BaseExpression, is_slot: bool) -> str:
        if not isinstance(node, cst.Name | cst.Attribute):
            raise Unsafe
        if (node, 0) not in self._renamed and self._is_thrown_away(node):
            own = [name for name in [spelled(node).lstrip("_")] if name.isidentifier()]
            name = self._slot_name(*own) if is_slot else self._draft.new_name(*own, *self._wishes)
            self._renamed[node, 0] = name
            if not self._is_copied:
                self._draft.replace(node, name)
            self._draft.say(f"rename `{spelled(node)}` to `{name}`")
        self.names.add(name := self._renamed.get((node, 0)) or spelled(node))
        return name

    def _slot_name(self, *own: str) -> str:
        is_flag = self.starts_with_flag and not self._renamed and not self.names
        wishes = ("ok", "succeeded") if is_flag else ("err", "error", "failure")
        return self._draft.new_name(*own, *wishes)

    def _is_thrown_away(self, node: cst.BaseExpression) -> bool:
        if not isinstance(node, cst.Name) or not node.value.startswith("_"):
            return False
        body = self._draft.body
        is_read = node.value in body.captured or any(
            node.value in e.names for e in body.expressions
        )
        return not is_read and not self._draft.is_sketch

    def _step(self, key: Key) -> str:
        quote = self._draft.style.quote
        if isinstance(key, int):
            return f"[{key}]"
        return f"[{quote}{key}{quote}]" if self._by_key else f".{key}"


def _star(element: cst.BaseElement) -> str:
    return "*" if isinstance(element, cst.StarredElement) else ""


def free_names(node: cst.CSTNode) -> list[str]:
    """The variables that a part of a check reads, besides the item."""
    if isinstance(node, cst.Name):
        return [node.value] if node.value != _PLACEHOLDER else []
    children = [node.value] if isinstance(node, cst.Attribute | cst.Arg) else children_of(node)
    return [name for child in children for name in free_names(child)]


def renamed(node: cst.CSTNode, old: str, new: str) -> cst.CSTNode:
    """With another name for a variable."""

    class Renaming(cst.CSTTransformer):
        def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
            return (
                updated_node.with_changes(value=new) if updated_node.value == old else updated_node
            )

        def leave_Attribute(
            self, original_node: cst.Attribute, updated_node: cst.Attribute
        ) -> cst.Attribute:
            return updated_node.with_changes(attr=original_node.attr)

        def leave_Arg(self, original_node: cst.Arg, updated_node: cst.Arg) -> cst.Arg:
            return updated_node.with_changes(keyword=original_node.keyword)

    return transformed(node, Renaming())


def _filled(node: cst.CSTNode, spell: Speller) -> cst.CSTNode:
    class Filling(cst.CSTTransformer):
        def on_visit(self, node: cst.CSTNode) -> bool:
            return _slots_of(node) is None

        def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
            slots = _slots_of(original_node)
            return updated_node if slots is None else cst.parse_expression(spell(slots))  # type: ignore[return-value]

    return transformed(node, Filling())


def _slots_of(node: cst.CSTNode) -> list[int] | None:
    """`[0, 1]` for `{item}[0][1]`. `None` for what is not the item, nor a slot of it."""
    if isinstance(node, cst.Name):
        return [] if node.value == _PLACEHOLDER else None
    if not isinstance(node, cst.Subscript) or (slots := _slots_of(node.value)) is None:
        return None
    index = getattr(node.slice[0].slice, "value", None)
    return [*slots, index.evaluated_value] if isinstance(index, cst.Integer) else None

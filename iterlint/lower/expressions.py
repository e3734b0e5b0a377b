"""The visitor for LibCST's expressions.

It dispatches on the node's type and descends only into meaningful children. LibCST's stock visitor
rebuilds every node and visits whitespace too, which costs more than parsing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from iterlint.lower.nodes import (
    Argument,
    Attr,
    Call,
    Clause,
    Comprehension,
    Const,
    Dict,
    Display,
    Expr,
    Head,
    Index,
    Lambda,
    Name,
    Op,
    target_names,
)
from iterlint.source.outline import Statement

_NAMED_CONSTANTS = {"True": True, "False": False, "None": None}
_OPERATORS: dict[type, str] = {
    **{cst.Equal: "==", cst.NotEqual: "!=", cst.Is: "is", cst.IsNot: "is not"},
    **{cst.In: "in", cst.NotIn: "not in", cst.And: "and", cst.Or: "or", cst.Not: "not"},
    **{cst.LessThan: "<", cst.LessThanEqual: "<", cst.GreaterThan: "<", cst.GreaterThanEqual: "<"},
    **{cst.Add: "+", cst.Modulo: "%", cst.BitOr: "|", cst.Minus: "neg"},
}
_LONGEST_INTEGER = 20


class ExpressionVisitor:
    """Lowers the expressions of one statement, and notes its calls and effects in `head`."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.head = Head()
        #: The LibCST node of each expression, by ordinal.
        self.originals: list[cst.CSTNode] = []
        self._binders: dict[str, Clause | Lambda] = {}

    def visit(self, node: cst.CSTNode) -> Expr:
        return self._place(_VISITORS.get(type(node), ExpressionVisitor._other)(self, node), node)

    def _place(self, expr: Expr, node: cst.CSTNode) -> Expr:
        expr.statement = self.statement
        expr.ordinal = len(self.originals)
        self.originals.append(node)
        return expr

    def visit_optional(self, node: cst.CSTNode | None) -> Expr | None:
        return None if node is None else self.visit(node)

    def visit_all(self, nodes: Sequence[cst.CSTNode | None]) -> list[Expr]:
        return [self.visit(node) for node in nodes if node is not None]

    def visit_defaults(self, node: cst.Parameters) -> list[Expr]:
        return self.visit_all([parameter.default for parameter in _parameters(node)])

    def _other(self, node: cst.CSTNode) -> Expr:
        return Op("other", [])

    def _name(self, node: cst.Name) -> Expr:
        if node.value in _NAMED_CONSTANTS:
            return Const(_NAMED_CONSTANTS[node.value])
        return Name(node.value, self._binders.get(node.value))

    def _integer(self, node: cst.Integer) -> Expr:
        return Const(int(node.value, 0) if len(node.value) <= _LONGEST_INTEGER else 1)

    def _float(self, node: cst.Float) -> Expr:
        return Const(float(node.value))

    def _string(self, node: cst.SimpleString) -> Expr:
        return Const(node.raw_value)  # Tags and keys have no escapes, and bytes compare alike.

    def _concatenation(self, node: cst.ConcatenatedString) -> Expr:
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(left, Const) and isinstance(right, Const):
            return Const(f"{left.value}{right.value}")
        return Op("format", [left, right])

    def _template(self, node: cst.FormattedString | cst.TemplatedString) -> Expr:
        return Op("format", self.visit_all(node.parts))

    def _template_text(self, node: cst.FormattedStringText | cst.TemplatedStringText) -> Expr:
        return Const(node.value)

    def _template_field(
        self, node: cst.FormattedStringExpression | cst.TemplatedStringExpression
    ) -> Expr:
        return Op("format", self.visit_all([node.expression, *(node.format_spec or ())]))

    def _attribute(self, node: cst.Attribute) -> Expr:
        return Attr(self.visit(node.value), node.attr.value)

    def _subscript(self, node: cst.Subscript) -> Expr:
        return Index(self.visit(node.value), self._key(node))

    def _key(self, node: cst.Subscript) -> Expr:
        keys = [
            self.visit(key.value if isinstance(key, cst.Index) else key)
            for key in [element.slice for element in node.slice]
        ]
        return keys[0] if len(keys) == 1 else self._place(Display("tuple", keys), node)

    def _slice(self, node: cst.Slice) -> Expr:
        return Op("slice", self.visit_all([node.lower, node.upper, node.step]))

    def _call(self, node: cst.Call) -> Expr:
        func = self.visit(node.func)
        arguments = [
            Argument(self.visit(arg.value), arg.keyword.value if arg.keyword else "", arg.star)
            for arg in node.args
        ]
        call = Call(func, arguments)
        self.head.calls.append(call)
        return call

    def _display(self, node: cst.Tuple | cst.List | cst.Set) -> Expr:
        items = [item.value if isinstance(item, cst.Element) else item for item in node.elements]
        return Display(type(node).__name__.lower(), self.visit_all(items))

    def _starred(self, node: cst.StarredElement) -> Expr:
        return Op("star", [self.visit(node.value)])

    def _dict(self, node: cst.Dict) -> Expr:
        return Dict(
            [
                (self.visit_optional(getattr(pair, "key", None)), self.visit(pair.value))
                for pair in node.elements
            ]
        )

    def _comprehension(self, node: cst.ListComp | cst.SetComp | cst.GeneratorExp) -> Expr:
        return self._comprehend(node.for_in, [node.elt])

    def _dict_comprehension(self, node: cst.DictComp) -> Expr:
        return self._comprehend(node.for_in, [node.key, node.value])

    def _comprehend(self, loop: cst.CompFor | None, results: Sequence[cst.CSTNode]) -> Expr:
        outer = self._binders
        clauses = []
        while loop:
            clause = Clause()
            clause.iterable = self.visit(loop.iter)
            clause.target = self.visit(loop.target)
            names = [name for name, _ in target_names(clause.target)]
            for name in names:
                name.binder = clause
            self._binders = self._binders | {name.id: clause for name in names}
            clause.tests = self.visit_all([test.test for test in loop.ifs])
            clauses.append(clause)
            loop = loop.inner_for_in
        comprehension = Comprehension(self.visit_all(results), clauses)
        self._binders = outer
        return comprehension

    def _lambda(self, node: cst.Lambda) -> Expr:
        function = Lambda([parameter.name.value for parameter in _parameters(node.params)], Expr())
        defaults = self.visit_defaults(node.params)
        outer = self._binders
        self._binders = outer | dict.fromkeys(function.parameters, function)
        function.body = self.visit(node.body)
        self._binders = outer
        if defaults:  # `lambda e=event: ...` uses `event` in a way that is not followed.
            return Op("other", [self._place(function, node), *defaults])
        return function

    def _binary(self, node: cst.BinaryOperation | cst.BooleanOperation) -> Expr:
        operator = _OPERATORS.get(type(node.operator), "arithmetic")
        return Op(operator, [self.visit(node.left), self.visit(node.right)])

    def _unary(self, node: cst.UnaryOperation) -> Expr:
        operator = _OPERATORS.get(type(node.operator), "arithmetic")
        operand = self.visit(node.expression)
        if operator == "neg" and isinstance(operand, Const) and type(operand.value) is int:
            return Const(-operand.value)
        return Op("not" if operator == "not" else "arithmetic", [operand])

    def _comparison(self, node: cst.Comparison) -> Expr:
        operands = self.visit_all([node.left, *[target.comparator for target in node.comparisons]])
        operator = _OPERATORS[type(node.comparisons[0].operator)]
        return Op(operator if len(operands) == 2 else "<", operands)

    def _conditional(self, node: cst.IfExp) -> Expr:
        return Op("if", self.visit_all([node.test, node.body, node.orelse]))

    def _await(self, node: cst.Await) -> Expr:
        return Op("await", [self.visit(node.expression)])

    def _yield(self, node: cst.Yield) -> Expr:
        if isinstance(node.value, cst.From):
            return self._effect("yield from", [node.value.item])
        return self._effect("yield", [node.value])

    def _named(self, node: cst.NamedExpr) -> Expr:
        return self._effect(":=", [node.target, node.value])

    def _effect(self, op: str, operands: Sequence[cst.CSTNode | None]) -> Expr:
        effect = Op(op, self.visit_all(operands))
        self.head.effects.append(effect)
        return effect


def _parameters(node: cst.Parameters) -> list[cst.Param]:
    found = (
        *node.posonly_params,
        *node.params,
        node.star_arg,
        *node.kwonly_params,
        node.star_kwarg,
    )
    return [parameter for parameter in found if isinstance(parameter, cst.Param)]


_VISITORS: dict[type, Callable[[ExpressionVisitor, Any], Expr]] = {
    cst.Name: ExpressionVisitor._name,
    cst.Integer: ExpressionVisitor._integer,
    cst.Float: ExpressionVisitor._float,
    cst.SimpleString: ExpressionVisitor._string,
    cst.ConcatenatedString: ExpressionVisitor._concatenation,
    cst.FormattedString: ExpressionVisitor._template,
    cst.TemplatedString: ExpressionVisitor._template,
    cst.FormattedStringText: ExpressionVisitor._template_text,
    cst.TemplatedStringText: ExpressionVisitor._template_text,
    cst.FormattedStringExpression: ExpressionVisitor._template_field,
    cst.TemplatedStringExpression: ExpressionVisitor._template_field,
    cst.Attribute: ExpressionVisitor._attribute,
    cst.Subscript: ExpressionVisitor._subscript,
    cst.Slice: ExpressionVisitor._slice,
    cst.Call: ExpressionVisitor._call,
    cst.Tuple: ExpressionVisitor._display,
    cst.List: ExpressionVisitor._display,
    cst.Set: ExpressionVisitor._display,
    cst.StarredElement: ExpressionVisitor._starred,
    cst.Dict: ExpressionVisitor._dict,
    cst.ListComp: ExpressionVisitor._comprehension,
    cst.SetComp: ExpressionVisitor._comprehension,
    cst.GeneratorExp: ExpressionVisitor._comprehension,
    cst.DictComp: ExpressionVisitor._dict_comprehension,
    cst.Lambda: ExpressionVisitor._lambda,
    cst.BinaryOperation: ExpressionVisitor._binary,
    cst.BooleanOperation: ExpressionVisitor._binary,
    cst.UnaryOperation: ExpressionVisitor._unary,
    cst.Comparison: ExpressionVisitor._comparison,
    cst.IfExp: ExpressionVisitor._conditional,
    cst.Await: ExpressionVisitor._await,
    cst.Yield: ExpressionVisitor._yield,
    cst.NamedExpr: ExpressionVisitor._named,
}

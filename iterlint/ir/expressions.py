"""The LibCST visitor that lowers expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

import libcst as cst

from iterlint.ir import nodes as ir
from iterlint.ir.walk import free_names

E = TypeVar("E", bound=ir.Expr)

_KEYWORDS = {"None": None, "True": True, "False": False}
#: Tags, keys and separators have no others.
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_OPERATORS: dict[str, str] = {"Add": "+", "Subtract": "-", "Modulo": "%", "BitOr": "|"}
#: Each comparison's relation, and whether it is negated.
_RELATIONS: dict[type[cst.BaseCompOp], tuple[ir.Relation, bool]] = {
    cst.Equal: ("==", False),
    cst.NotEqual: ("==", True),
    cst.Is: ("is", False),
    cst.IsNot: ("is", True),
    cst.In: ("in", False),
    cst.NotIn: ("in", True),
}


def operator_of(operator: cst.CSTNode) -> str:
    return _OPERATORS.get(type(operator).__name__.removesuffix("Assign"), "")


class ExpressionLowering(cst.CSTVisitor):
    """Each `visit_` method lowers its node's children itself, and so returns False."""

    def __init__(self, unit: ir.Unit, scope: ir.Scope, first_ordinal: int = 0) -> None:
        super().__init__()
        self._unit = unit
        self.scope = scope
        #: By ordinal, the node that each expression was made from.
        self.originals: list[cst.CSTNode] = []
        self._first_ordinal = first_ordinal
        self._lowered: ir.Expr

    def expression(self, node: cst.CSTNode) -> ir.Expr:
        self.on_visit(node)  # `node.visit` adds only the way back up, where there is nothing to do.
        return self._lowered

    def optional(self, node: cst.CSTNode | None) -> ir.Expr | None:
        return None if node is None else self.expression(node)

    def place(self, expr: E, node: cst.CSTNode) -> E:
        """Gives an expression the position of a node."""
        expr.unit, expr.scope = self._unit, self.scope
        expr.ordinal = self._first_ordinal + len(self.originals)
        self.originals.append(node)
        return expr

    def temporary(self, node: cst.CSTNode) -> ir.Name:
        """A new variable, with a name that code cannot have."""
        return self.place(ir.Name(f"<{id(node)}>"), node)

    def open_scope(self, kind: ir.ScopeKind, name: str = "") -> ir.Scope:
        self.scope = self.scope.open_child(kind, name)
        return self.scope

    def close_scope(self) -> None:
        self.scope = self.scope.parent or self.scope

    def parameters(self, node: cst.Parameters) -> list[ir.Parameter]:
        found = [self._parameter(p) for p in (*node.posonly_params, *node.params)]
        if isinstance(node.star_arg, cst.Param):
            found.append(self._parameter(node.star_arg)._replace(kind="*"))
        found += [self._parameter(p)._replace(kind="keyword") for p in node.kwonly_params]
        if node.star_kwarg:
            found.append(self._parameter(node.star_kwarg)._replace(kind="**"))
        return found

    def _parameter(self, node: cst.Param) -> ir.Parameter:
        annotation = self.optional(node.annotation and node.annotation.annotation)
        target = self.place(ir.Name(node.name.value), node.name)
        return ir.Parameter(target, "", annotation, self.optional(node.default))

    def _give(self, expr: ir.Expr, node: cst.CSTNode) -> bool:
        self._lowered = self.place(expr, node)
        return False

    def _all(self, nodes: Sequence[cst.CSTNode]) -> list[ir.Expr]:
        return [self.expression(node) for node in nodes]

    def visit_Name(self, node: cst.Name) -> bool:
        name = node.value
        return self._give(ir.Const(_KEYWORDS[name]) if name in _KEYWORDS else ir.Name(name), node)

    def visit_Integer(self, node: cst.Integer) -> bool:
        # A longer one is no flag or index, and Python refuses to convert a very long one.
        is_short = len(node.value) < 20
        return self._give(ir.Const(node.evaluated_value if is_short else float("inf")), node)

    def visit_Float(self, node: cst.Float) -> bool:
        return self._give(ir.Const(float(node.value)), node)

    def visit_Imaginary(self, node: cst.Imaginary) -> bool:
        return self._give(ir.Const(complex(node.value)), node)

    def visit_Ellipsis(self, node: cst.Ellipsis) -> bool:
        return self._give(ir.Const(...), node)

    def visit_SimpleString(self, node: cst.SimpleString) -> bool:
        text = node.raw_value
        if "\\" in text and "r" not in node.prefix:
            text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text)
        return self._give(ir.Const(text), node)

    def visit_ConcatenatedString(self, node: cst.ConcatenatedString) -> bool:
        parts, rest = [self.expression(node.left)], node.right
        while isinstance(rest, cst.ConcatenatedString):
            parts.append(self.expression(rest.left))
            rest = rest.right
        parts.append(self.expression(rest))
        literals = [str(part.value) for part in parts if isinstance(part, ir.Const)]
        is_literal = len(literals) == len(parts)
        return self._give(ir.Const("".join(literals)) if is_literal else ir.Text(parts), node)

    def visit_FormattedString(self, node: cst.FormattedString | cst.TemplatedString) -> bool:
        return self._give(ir.Text(list(self._parts(node.parts))), node)

    def visit_TemplatedString(self, node: cst.TemplatedString) -> bool:
        return self.visit_FormattedString(node)

    def _parts(self, parts: Sequence[cst.CSTNode]) -> Iterator[ir.Expr]:
        for part in parts:
            if isinstance(part, cst.FormattedStringExpression | cst.TemplatedStringExpression):
                yield self.expression(part.expression)
                yield from self._parts(part.format_spec or ())
            elif isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                yield self.place(ir.Const(part.value), part)

    def visit_Attribute(self, node: cst.Attribute) -> bool:
        return self._give(ir.Attr(self.expression(node.value), node.attr.value), node)

    def visit_Subscript(self, node: cst.Subscript) -> bool:
        base, keys = self.expression(node.value), self._all([part.slice for part in node.slice])
        key = keys[0] if len(keys) == 1 else self.place(ir.Display(keys, True), node)
        return self._give(ir.Index(base, key), node)

    def visit_Index(self, node: cst.Index) -> bool:
        self.expression(node.value)
        return False

    def visit_Slice(self, node: cst.Slice) -> bool:
        ends = [
            self.optional(end) or self.place(ir.Const(None), node)
            for end in (node.lower, node.upper)
        ]
        return self._give(ir.Slice(ends), node)

    def visit_Call(self, node: cst.Call) -> bool:
        func = self.expression(node.func)
        if isinstance(func, ir.Name) and func.id in ("locals", "vars") and not node.args:
            return self._give(ir.Locals(), node)
        arguments = [
            ir.Argument(self.expression(a.value), a.keyword.value if a.keyword else "", a.star)
            for a in node.args
        ]
        return self._give(ir.Call(func, arguments), node)

    def visit_Tuple(self, node: cst.Tuple | cst.List | cst.Set) -> bool:
        items = self._all([e.value if isinstance(e, cst.Element) else e for e in node.elements])
        return self._give(ir.Display(items, isinstance(node, cst.Tuple)), node)

    def visit_List(self, node: cst.List) -> bool:
        return self.visit_Tuple(node)

    def visit_Set(self, node: cst.Set) -> bool:
        return self.visit_Tuple(node)

    def visit_StarredElement(self, node: cst.StarredElement) -> bool:
        return self._give(ir.Starred((self.expression(node.value),)), node)

    def visit_Dict(self, node: cst.Dict) -> bool:
        items = [
            (self.optional(getattr(element, "key", None)), self.expression(element.value))
            for element in node.elements
        ]
        return self._give(ir.Dict(items), node)

    def visit_UnaryOperation(self, node: cst.UnaryOperation) -> bool:
        operand = self.expression(node.expression)
        if isinstance(node.operator, cst.Not):
            return self._give(ir.Not((operand,)), node)
        number = operand.value if isinstance(operand, ir.Const) else None
        if isinstance(node.operator, cst.Minus) and isinstance(number, int | float):
            return self._give(ir.Const(-number), node)
        return self._give(ir.Operation("", (operand,)), node)

    def visit_BinaryOperation(self, node: cst.BinaryOperation) -> bool:
        return self._give(ir.Operation(operator_of(node.operator), self._run(node)), node)

    def visit_BooleanOperation(self, node: cst.BooleanOperation) -> bool:
        return self._give(ir.BoolOp(isinstance(node.operator, cst.And), self._run(node)), node)

    def _run(self, node: cst.BinaryOperation | cst.BooleanOperation) -> list[ir.Expr]:
        """The operands of `a + b + c`, which LibCST nests to the left."""
        operands, left = [node.right], node.left
        while isinstance(left, type(node)) and type(left.operator) is type(node.operator):
            operands.append(left.right)
            left = left.left
        return self._all([left, *reversed(operands)])

    def visit_Comparison(self, node: cst.Comparison) -> bool:
        tests: list[ir.Expr] = []
        left = self.expression(node.left)
        for step in node.comparisons:
            relation, is_negated = _RELATIONS.get(type(step.operator), ("order", False))
            right = self.expression(step.comparator)
            test = self.place(ir.Compare(relation, left, right), node)
            tests.append(self.place(ir.Not((test,)), node) if is_negated else test)
            left = right
        self._lowered = tests[0] if len(tests) == 1 else self.place(ir.BoolOp(True, tests), node)
        return False

    def visit_IfExp(self, node: cst.IfExp) -> bool:
        return self._give(ir.Conditional(self._all([node.test, node.body, node.orelse])), node)

    def visit_Await(self, node: cst.Await) -> bool:
        return self._give(ir.Await((self.expression(node.expression),)), node)

    def visit_NamedExpr(self, node: cst.NamedExpr) -> bool:
        target, value = self._all([node.target, node.value])
        if self.scope.kind is ir.ScopeKind.COMPREHENSION:
            self.scope.leaked.add(ir.last_name(target))
        return self._give(ir.Walrus((target, value)), node)

    def visit_Yield(self, node: cst.Yield) -> bool:
        self.scope.is_generator = True
        if isinstance(node.value, cst.From):  # As a statement of its own, it becomes a loop.
            return self._give(ir.Opaque((self.expression(node.value.item),)), node)
        value = self.optional(node.value) or self.place(ir.Const(None), node)
        return self._give(ir.Yield((value,)), node)

    def visit_Lambda(self, node: cst.Lambda) -> bool:
        parameters = self.parameters(node.params)
        function = self.open_scope(ir.ScopeKind.LAMBDA)
        function.take_parameters(parameters)
        function.body = [ir.Return(self.expression(node.body))]
        self.close_scope()
        defaults = [parameter.default for parameter in parameters if parameter.default]
        return self._give(ir.Lambda(function, defaults, free_names(function)), node)

    def visit_GeneratorExp(self, node: cst.GeneratorExp) -> bool:
        return self._comprehension(node, "generator", [node.elt])

    def visit_ListComp(self, node: cst.ListComp) -> bool:
        return self._comprehension(node, "list", [node.elt])

    def visit_SetComp(self, node: cst.SetComp) -> bool:
        return self._comprehension(node, "list", [node.elt])

    def visit_DictComp(self, node: cst.DictComp) -> bool:
        return self._comprehension(node, "dict", [node.key, node.value])

    def _comprehension(
        self,
        node: cst.BaseSimpleComp | cst.DictComp,
        kind: ir.ComprehensionKind,
        results: Sequence[cst.BaseExpression],
    ) -> bool:
        iterable = self.expression(node.for_in.iter)
        function = self.open_scope(ir.ScopeKind.COMPREHENSION)
        function.is_generator, function.comprehension_kind = True, kind
        function.parameters = [ir.Parameter(self.temporary(node.for_in))]
        parts = self._all(results)
        element = self.place(ir.Display(parts, True), node) if kind == "dict" else parts[0]
        body = [ir.Evaluate(self.place(ir.Yield((element,)), node))]
        loop = self._clause(node.for_in, self.temporary(node.for_in), body)
        loop.site = iterable
        function.body = [loop]
        self.close_scope()
        comprehension = ir.Comprehension(function, (iterable,), free_names(function))
        comprehension.element = element
        return self._give(comprehension, node)

    def _clause(self, node: cst.CompFor, iterable: ir.Expr, body: ir.Block) -> ir.For:
        target = self.expression(node.target)
        tests = self._all([condition.test for condition in node.ifs])
        if inner := node.inner_for_in:
            body = [self._clause(inner, self.expression(inner.iter), body)]
        if tests:
            body = [ir.If([(self.place(ir.BoolOp(True, tests), node), body)])]
        return ir.For(target, iterable, body, (), node.asynchronous is not None)

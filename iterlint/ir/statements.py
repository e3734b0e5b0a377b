"""The LibCST visitor that lowers statements and whole definitions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import libcst as cst

from iterlint.ir import nodes as ir
from iterlint.ir.expressions import ExpressionLowering, operator_of
from iterlint.ir.patterns import PatternLowering


class StatementLowering(ExpressionLowering):
    def __init__(self, unit: ir.Unit, scope: ir.Scope, first_ordinal: int = 0) -> None:
        super().__init__(unit, scope, first_ordinal)
        self._block: list[ir.Statement] = []
        #: What the `for` statements iterate.
        self.iterables: set[cst.CSTNode] = set()

    def statements(self, nodes: Sequence[cst.CSTNode]) -> list[ir.Statement]:
        outer, self._block = self._block, []
        for node in nodes:
            self.on_visit(node)
        block, self._block = self._block, outer
        return block

    def _suite(self, suite: cst.BaseSuite) -> ir.Block:
        return self.statements(suite.body)

    def _clause_body(self, clause: cst.Else | cst.Finally | None) -> ir.Block:
        return self._suite(clause.body) if clause else ()

    def _add(self, *statements: ir.Statement) -> bool:
        self._block += statements
        return False

    def _name(self, node: cst.Name) -> ir.Name:
        return self.place(ir.Name(node.value), node)

    def _value(self, node: cst.BaseExpression) -> ir.Expr:
        """The value of a statement. `yield from` first adds the loop that it stands for."""
        if not (isinstance(node, cst.Yield) and isinstance(node.value, cst.From)):
            return self.expression(node)
        self.scope.is_generator = True
        iterable = self.expression(node.value.item)
        relay = ir.Evaluate(self.place(ir.Yield((self.temporary(node),)), node))
        self._add(ir.For(self.temporary(node), iterable, [relay], (), False))
        return self.place(ir.Opaque(), node)

    def visit_SimpleStatementLine(self, node: cst.SimpleStatementLine) -> bool:
        for statement in node.body:
            self.on_visit(statement)
        return False

    def visit_Pass(self, node: cst.Pass) -> bool:
        return False

    def visit_Del(self, node: cst.Del) -> bool:
        return False

    def visit_Expr(self, node: cst.Expr) -> bool:
        value = self._value(node.value)
        is_idle = isinstance(value, ir.Const | ir.Opaque) and not value.operands
        return False if is_idle else self._add(ir.Evaluate(value))

    def visit_Assign(self, node: cst.Assign) -> bool:
        value = self._value(node.value)
        return self._add(ir.Assign([self.expression(t.target) for t in node.targets], value))

    def visit_AnnAssign(self, node: cst.AnnAssign) -> bool:
        annotation = self.expression(node.annotation.annotation)
        value = None if node.value is None else self._value(node.value)
        return self._add(ir.Assign([self.expression(node.target)], value, annotation))

    def visit_TypeAlias(self, node: cst.TypeAlias) -> bool:
        return self._add(ir.Assign([self._name(node.name)], self.expression(node.value)))

    def visit_AugAssign(self, node: cst.AugAssign) -> bool:
        value, operator = self._value(node.value), operator_of(node.operator)
        return self._add(ir.Accumulate(self.expression(node.target), operator, value))

    def visit_Return(self, node: cst.Return) -> bool:
        value = self.place(ir.Const(None), node) if node.value is None else self._value(node.value)
        return self._add(ir.Return(value))

    def visit_Raise(self, node: cst.Raise) -> bool:
        parts = (node.exc, node.cause and node.cause.item)
        return self._add(ir.Raise([self.expression(part) for part in parts if part]))

    def visit_Assert(self, node: cst.Assert) -> bool:
        test, message = self.expression(node.test), self.optional(node.msg)
        return self._add(ir.If([(test, ())], [ir.Raise([message] if message else [])]))

    def visit_Break(self, node: cst.Break) -> bool:
        return self._add(ir.Break())

    def visit_Continue(self, node: cst.Continue) -> bool:
        return self._add(ir.Continue())

    def visit_Global(self, node: cst.Global) -> bool:
        self.scope.globals.update(item.name.value for item in node.names)
        return False

    def visit_Nonlocal(self, node: cst.Nonlocal) -> bool:
        self.scope.nonlocals.update(item.name.value for item in node.names)
        return False

    def visit_Import(self, node: cst.Import) -> bool:
        for alias in node.names:
            module, bound = alias.evaluated_name, alias.evaluated_alias
            top = module.partition(".")[0]
            target = self.place(ir.Name(bound or top), alias)
            self._add(ir.Import(target, module if bound else top, submodule=module))
        return False

    def visit_ImportFrom(self, node: cst.ImportFrom) -> bool:
        name = ir.dotted_name(self.expression(node.module)) if node.module else ""
        module = "." * len(node.relative) + name
        if isinstance(node.names, cst.ImportStar):
            return self._add(ir.Import(self.place(ir.Name("*"), node), module, "*"))
        for alias in node.names:
            member = alias.evaluated_name
            target = self.place(ir.Name(alias.evaluated_alias or member), alias)
            self._add(ir.Import(target, module, member))
        return False

    def visit_If(self, node: cst.If) -> bool:
        branches = []
        clause: cst.If | cst.Else | None = node
        while isinstance(clause, cst.If):
            branches.append((self.expression(clause.test), self._suite(clause.body)))
            clause = clause.orelse
        return self._add(ir.If(branches, self._clause_body(clause)))

    def visit_Match(self, node: cst.Match) -> bool:
        value = self.expression(node.subject)
        subject = partial(self.temporary, node.subject)
        keep, patterns, branches = ir.Assign([subject()], value), PatternLowering(self), []
        for case in node.cases:
            test = patterns.test(case.pattern, subject)
            if case.guard:
                test = self.place(ir.BoolOp(True, [test, self.expression(case.guard)]), case.guard)
            branches.append((test, self._suite(case.body)))
        last = node.cases[-1]
        is_default = isinstance(last.pattern, cst.MatchAs) and not last.pattern.pattern
        if is_default and not last.guard and len(branches) > 1:
            test, body = branches.pop()
            captures = [ir.Assign(c.operands[:1], c.operands[1]) for c in test.operands]
            return self._add(keep, ir.If(branches, [*captures, *body]))
        return self._add(keep, ir.If(branches))

    def visit_While(self, node: cst.While) -> bool:
        test = self.expression(node.test)
        return self._add(ir.While(test, self._suite(node.body), self._clause_body(node.orelse)))

    def visit_For(self, node: cst.For) -> bool:
        self.iterables.add(node.iter)
        iterable, target = self.expression(node.iter), self.expression(node.target)
        body, otherwise = self._suite(node.body), self._clause_body(node.orelse)
        return self._add(ir.For(target, iterable, body, otherwise, node.asynchronous is not None))

    def visit_With(self, node: cst.With) -> bool:
        items = [
            (self.expression(item.item), self.optional(item.asname and item.asname.name))
            for item in node.items
        ]
        body = self._suite(node.body)
        for manager, target in reversed(items):
            body = [ir.With(manager, target, body)]
        return self._add(*body)

    def visit_Try(self, node: cst.Try | cst.TryStar) -> bool:
        body = self._suite(node.body)
        handlers = [self._handler(handler) for handler in node.handlers]
        otherwise, final = self._clause_body(node.orelse), self._clause_body(node.finalbody)
        return self._add(ir.Try(body, handlers, otherwise, final))

    def visit_TryStar(self, node: cst.TryStar) -> bool:
        return self.visit_Try(node)

    def _handler(self, node: cst.ExceptHandler | cst.ExceptStarHandler) -> ir.Handler:
        name = node.name and node.name.name
        target = self._name(name) if isinstance(name, cst.Name) else self.temporary(node)
        return ir.Handler(self.optional(node.type), target, self._suite(node.body))

    def visit_FunctionDef(self, node: cst.FunctionDef) -> bool:
        parameters = self.parameters(node.params)
        returns = self.optional(node.returns and node.returns.annotation)
        function = self._define(ir.ScopeKind.FUNCTION, node)
        function.take_parameters(parameters)
        function.returns = returns
        function.is_async = node.asynchronous is not None
        return False

    def visit_ClassDef(self, node: cst.ClassDef) -> bool:
        bases = [self.expression(base.value) for base in node.bases]
        self._define(ir.ScopeKind.CLASS, node).bases = bases
        return False

    def _define(self, kind: ir.ScopeKind, node: cst.FunctionDef | cst.ClassDef) -> ir.Scope:
        decorators = [self.expression(decorator.decorator) for decorator in node.decorators]
        title = self._name(node.name)
        scope = self.open_scope(kind, title.id)
        scope.title, scope.decorators = self.place(ir.Opaque(), node), decorators
        scope.body = self._suite(node.body)
        self.close_scope()
        self._add(ir.Define(title, scope))
        return scope

"""Evaluating expressions with an error item among the variables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Fault, Item, Key, Known, Many, Shape, Tag
from iterlint.flow.consumer import access, calls, predicates
from iterlint.flow.consumer.frame import Frame
from iterlint.flow.consumer.predicates import Verdict, for_each, is_false, negated
from iterlint.flow.names import constants
from iterlint.flow.values import (
    Env,
    built,
    carriers,
    is_tracked,
    join,
    join_envs,
    many,
    maybe,
    options,
)
from iterlint.lower.nodes import (
    Attr,
    Call,
    Clause,
    Comprehension,
    Const,
    Dict,
    Display,
    Expr,
    Index,
    Lambda,
    Name,
    Op,
    is_op,
    target_names,
)
from iterlint.resolve.refs import Function
from iterlint.source.outline import Statement

_COMPARISONS = ("==", "is", "in", "!=", "is not", "not in")


class Evaluator(Frame, ABC):
    """`None` is any value that does not come from the stream."""

    @abstractmethod
    def invoke(self, definition: Statement, env: Env, where: Expr) -> Shape:
        """Runs a helper with these parameters, and gives its result."""

    def invoke_method(self, method: Function, item: Item, where: Expr) -> Shape:
        return calls.call_function(self, method, [], [], where, item)

    def constants(self, expr: Expr) -> list[object] | None:
        return constants(self.resolver, expr)

    def test(self, expr: Expr) -> Verdict:
        with self.testing():
            return self.truth(self.evaluate(expr))

    def evaluate(self, expr: Expr) -> Shape:
        if isinstance(expr, Name):
            return self.load(expr)
        if isinstance(expr, Const):
            return Known(expr.value, NOBODY)
        if isinstance(expr, Attr):
            return access.attribute(self, self.evaluate(expr.base), expr.name, expr)
        if isinstance(expr, Call):
            return calls.call(self, expr)
        if isinstance(expr, Op):
            return self._operation(expr)
        if isinstance(expr, Index):
            return self._subscript(expr)
        if isinstance(expr, Display):
            return self._display(expr)
        if isinstance(expr, Dict):
            return self._dict(expr)
        if isinstance(expr, Comprehension):
            return self._comprehension(expr)
        if isinstance(expr, Lambda):
            self.trace.pass_on(self.apply(expr, None))
        return None

    def apply(self, function: Lambda, argument: Shape) -> Shape:
        outer = self.env
        self.env = {name: value for name, value in outer.items() if name not in function.parameters}
        if function.parameters:
            self.store(function.parameters[0], argument)
        with self.in_doubt():
            result = self.evaluate(function.body)
        self.env = outer
        return result

    def equals(self, value: Shape, other: Expr) -> Verdict:
        """`value == other`, and `value in other`."""
        candidates = self.constants(other)
        if candidates is None:
            self.pass_on([option for option in options(value) if isinstance(option, (Item, Many))])
        elif not isinstance(other, Const):
            self.pass_on([option for option in options(value) if isinstance(option, Many)])
        return for_each(value, lambda option: predicates.is_among(option, candidates, self.check))

    def _subscript(self, expr: Index) -> Shape:
        base, key = self.evaluate(expr.base), self.evaluate(expr.key)
        if not carriers(key) and not self.is_keyed_by_future(expr.base):
            return access.lookup(self, base, expr.key, expr)
        # A table that is keyed by the tag may have an entry for the error.
        self.pass_on([part for part in options(key) if isinstance(part, (Tag, Many))])
        return None

    def _display(self, expr: Display) -> Shape:
        values = [self.evaluate(item) for item in expr.items]
        if expr.kind == "tuple" and not any(is_op(item, "star") for item in expr.items):
            return built("tuple", enumerate(values), len(values))
        return many(join([value for value in values if carriers(value)]))

    def _dict(self, expr: Dict) -> Shape:
        fields: dict[Key, Shape] = {}
        for key, value_expr in expr.pairs:
            key_value = self.evaluate(key) if key else None
            value = self.evaluate(value_expr)
            if isinstance(key_value, Known) and isinstance(key_value.value, (str, int)):
                fields[key_value.value] = value
            elif key is None and isinstance(value, Item) and value.kind == "mapping":
                fields.update(value.fields)
            else:
                self.pass_on([key_value, value])
        return built("mapping", fields.items())

    def _comprehension(self, expr: Comprehension) -> Shape:
        bound = {name.id for clause in expr.clauses for name, _ in target_names(clause.target)}
        outer, doubts, on_error = dict(self.env), self.doubts, dict(self.on_error)
        if not all(self._enter(clause) for clause in expr.clauses):
            # The other items get through, and may meet what the variables outside hold.
            self.env = {name: value for name, value in outer.items() if name not in bound}
        results = [self.evaluate(result) for result in expr.results]
        self.env = {name: value for name, value in self.env.items() if name not in bound}
        self.env |= {name: value for name, value in outer.items() if name in bound}
        self.doubts, self.on_error = doubts, on_error
        tracked = join([result for result in results if is_tracked(result)])
        return None if tracked is None else Many(tracked)

    def _enter(self, clause: Clause) -> bool:
        """Binds a comprehension's target, and says whether the error item can pass its tests."""
        source = clause.iterable
        element = access.elements(self, self.evaluate(source), source, "comprehension")
        self.doubts += element is None
        self.on_error |= {part.owner: self.doubts for part in carriers(element)}
        access.assign(self, clause.target, element, source)
        self.note_if_unused(
            clause.target, source, source.statement.start, source.statement.head_end
        )
        in_assert, self.in_assert = self.in_assert, False  # A filter fails no assertion.
        verdicts = []
        for test in clause.tests:
            verdicts.append(verdict := self.test(test))
            self.doubts += verdict is None
            if is_false(verdict):
                break
        else:
            self.react_to(verdicts)
        self.in_assert = in_assert
        return not any(map(is_false, verdicts))

    def _operation(self, expr: Op) -> Shape:
        op, operands = expr.op, expr.operands
        if op in _COMPARISONS:
            return self._comparison(expr)
        if op in ("and", "or"):
            return self._short_circuit(expr)
        if op == "if":
            return self._conditional(expr)
        if op == "star":
            return access.elements(self, self.evaluate(operands[0]), operands[0], "collect")
        values = [self.evaluate(operand) for operand in operands]
        if op == "not":
            return negated(self.truth(values[0]))
        if op == "await":
            return access.awaited(self, values[0])
        if op == ":=":
            access.assign(self, operands[0], values[1], operands[1])
            return values[1]
        if op in ("yield", "yield from"):
            if values:
                self._yield(expr, values[0])
            return None
        if op in ("format", "%", "+", "|"):
            return self.combine(values, is_text=op in ("format", "%"))
        if op == "other":
            self.pass_on(values)
        return None

    def combine(self, values: Sequence[Shape], is_text: bool) -> Shape:
        """Concatenation and formatting."""
        found: list[Shape] = []
        for value in values:
            for option in options(value):
                if isinstance(option, Tag):
                    found.append(Many(option))
                elif isinstance(option, Item) and option.kind == "exception" and not is_text:
                    continue  # It raises a TypeError that hides the error.
                elif carriers(option):
                    found.append(self.encoded(option) if is_text else option)
        return join(found)

    def encoded(self, value: Shape) -> Shape:
        """A value as text. Someone can read the error in it, so the duty has moved on."""
        if all(isinstance(part, (Tag, Fault)) for part in carriers(value)):
            return value if carriers(value) else None
        self.trace.pass_on(value)
        is_record = isinstance(value, Item) and value.kind in ("mapping", "text", "object")
        return value._replace(kind="text") if isinstance(value, Item) and is_record else None

    def _yield(self, expr: Op, value: Shape) -> None:
        if expr.op == "yield from":
            value = access.elements(self, value, expr.operands[0], "collect")
        self.yields.append((value, expr.statement))
        for part in carriers(value):
            if part.owner != UNCLAIMED and self.on_error.get(part.owner) == self.doubts:
                self.trace.consumer(part.owner).yielded_at = expr.statement

    def _short_circuit(self, expr: Op) -> Shape:
        left = self.evaluate(expr.operands[0])
        verdict = self.truth(left)
        stops_on = expr.op == "or"
        if verdict and verdict.value == stops_on:
            return left
        before = dict(self.env)
        self.doubts += verdict is None
        right = self.evaluate(expr.operands[1])
        self.doubts -= verdict is None
        if verdict:
            return right
        self.env = join_envs([before, self.env]) or {}
        if isinstance(right, Known) and bool(right.value) == stops_on and not carriers(left):
            return right._replace(value=stops_on)
        return join([left if carriers(left) else None, right])

    def _conditional(self, expr: Op) -> Shape:
        test, body, otherwise = expr.operands
        if verdict := self.test(test):
            self.react_to([verdict])
            return self.evaluate(body if verdict.value else otherwise)
        with self.in_doubt():
            return join([self.evaluate(body), self.evaluate(otherwise)])

    def is_per_item(self, expr: Expr) -> bool:
        """Whether an expression is about a comprehension's variable, as in `any(...)`."""
        while isinstance(expr, (Attr, Index, Call)):
            expr = expr.func if isinstance(expr, Call) else expr.base
        return isinstance(expr, Name) and expr.binder is not None

    def _comparison(self, expr: Op) -> Shape:
        left_expr, right_expr = expr.operands
        left, right = self.evaluate(left_expr), self.evaluate(right_expr)
        is_membership = expr.op.endswith("in")
        if is_membership and carriers(right) and isinstance(right_expr, Display):
            verdict = self.equals(
                maybe(access.elements(self, right, right_expr, "collect")), left_expr
            )
        elif is_membership and carriers(right):
            keys = self.constants(left_expr)
            verdict = for_each(right, lambda option: predicates.contains(option, keys, self.check))
        elif is_tracked(left):
            verdict = self.equals(left, right_expr)
            self.pass_on([right])
        elif is_tracked(right) and not is_membership:
            verdict = self.equals(right, left_expr)
        else:
            return None
        if self.in_assert and not self.is_per_item(left_expr):
            for tag in options(left):
                if isinstance(tag, Tag):
                    self.check(tag.owner)  # The assertion fails if that item is the error.
        if verdict is None and isinstance(right, Known) and right.value is True:
            # For `return results[0] is True`: the answer says whether that one has failed.
            failed = [o for o in options(left) if isinstance(o, Item) and o.kind == "exception"]
            return join([None, *[Known(False, item.owner, "outcome") for item in failed]])
        if expr.op in ("==", "is", "in"):
            return verdict
        if verdict and verdict.basis == "outcome" and isinstance(left, Tag):
            self.check(verdict.owner)  # `!= completed` singles the failures out.
        return negated(verdict)

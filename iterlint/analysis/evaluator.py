"""The one evaluator of expressions. It puts off all that has nothing to do with the error."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from iterlint.analysis import (
    calls,
    containers,
    library,
    members,
    methods,
    operators,
    predicates,
    stores,
)
from iterlint.analysis.evidence import LIST, built, constant, named
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Analysis, Arguments, Context, Frame, Raised
from iterlint.analysis.functions import call_unknown
from iterlint.analysis.state import State
from iterlint.analysis.typed import instance
from iterlint.analysis.values import (
    EITHER,
    NONE,
    NOTHING,
    UNKNOWN,
    Basis,
    Broken,
    Class,
    Const,
    External,
    Function,
    Lazy,
    Many,
    Named,
    Record,
    Residue,
    Symbol,
    Taint,
    Union,
    Vague,
    Value,
    bounded,
    join,
    join_all,
    options,
    result_of,
    tuple_of,
    without,
)
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import AWAITED, Key
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir

#: A longer literal is kept as a collection, with no fields.
_MOST_SLOTS = 48


class Evaluator(Frame):
    def __init__(self, analysis: Analysis, context: Context, state: State) -> None:
        super().__init__(analysis, context, state)
        #: The source of the flight that is about to begin, and what it gives.
        self.starting: tuple[ir.Expr, Value] | None = None

    def evaluate(self, expr: ir.Expr) -> Value:
        if self.starting and self.starting[0] is expr:
            value, self.starting = self.starting[1], None
            return value
        env = self.state.env
        if type(expr) is ir.Name and expr.id in env:
            return self._variable(expr)
        is_eager = expr in self.eager and (self.starting or not self.state.has_stream_error)
        if type(expr) in _CHEAP or expr.has_effect or is_eager or self.is_tracked(expr.names):
            return self.compute(expr)
        captured = {name: env[name] for name in expr.names if name in env}
        return Lazy(self.context, expr, None, lambda f: f.compute(expr), captured, self.run)

    def is_tracked(self, names: frozenset[str]) -> bool:
        """Whether one of these variables has to do with the error in flight."""
        if self.state.flight:
            env = self.state.env
            for name in names:
                if name in env and env[name].taint:
                    return True
        return False

    def compute(self, expr: ir.Expr) -> Value:
        try:
            value = _RULES[type(expr)](self, expr)
        except SourceError as problem:
            return Broken(problem.path, problem.reason)
        if expr in self.futures and not self.state.has_stream_error:
            self.sources[expr] = self.sources.get(expr, ()) + self.futures[expr]
        return value

    def call(self, callee: Value, arguments: Arguments, at: ir.Expr) -> Value:
        callee = self.force(callee)
        if isinstance(callee, Union):
            callee = without(callee, NONE)
        if callee is NOTHING:
            return call_unknown(self, arguments, at) if arguments.taint else NOTHING
        return self.each(callee, lambda option: calls.call_value(self, option, arguments, at))

    def within(self, lazy: Lazy) -> Evaluator:
        return frame_for(self.analysis, lazy)

    def receiver(self, method: ir.Scope) -> Value:
        name = method.parameters[0].name
        known = self.state.env.get(name) or dict(self.context.given).get(name)
        if known is not None or not method.owner:
            return known or UNKNOWN
        roles = {self.analysis.names.role_of(decorator) for decorator in method.decorators}
        if Role.STATIC_METHOD in roles:
            return UNKNOWN
        is_class = Role.CLASS_METHOD in roles or method.name in ("__new__", "__init_subclass__")
        return Class(method.owner, is_exact=False) if is_class else instance(self, method.owner)

    def closure(self, names: frozenset[str]) -> Named:
        """The variables of this function that one inside it is made with."""
        env = self.state.env
        known = [(name, env[name]) for name in sorted(names) if name in env]
        return tuple((name, bounded(without(value, Vague.ABSENT))) for name, value in known)

    def yield_value(self, expr: ir.Yield) -> Value:
        """Only the interpreter meets a `yield`, since one is never put off."""
        return UNKNOWN

    def _variable(self, name: ir.Name) -> Value:
        value = self.state.env[name.id]
        if type(value) is not Union and value is not Vague.ABSENT and value is not Residue.UNSET:
            return value
        value = without(without(value, Vague.ABSENT), Residue.UNSET)
        return UNKNOWN if value is NOTHING and not self.scope.is_namespace else value

    def _outer(self, name: ir.Name) -> Value:
        if name.id in self.state.env:
            return self._variable(name)
        if name.id in self.body.variables and not self.scope.is_namespace:
            return UNKNOWN
        is_own_subject = name.id == self.body.subject
        return members.located(
            self, self.analysis.names.lookup(self.scope, name.id, is_own_subject), name
        )

    def _attribute(self, expr: ir.Attr) -> Value:
        value = members.attribute(self, self.evaluate(expr.base), expr.name, expr)
        if isinstance(value, Vague | External) and self.body.is_iterated(expr):
            return library.iterated_by_shape(self, expr) or value
        return value

    def _index(self, expr: ir.Index) -> Value:
        base = self.evaluate(expr.base)
        if isinstance(expr.key, ir.Slice):
            return containers.sliced(self, base, *map(self.evaluate, expr.key.operands))
        return containers.item(self, base, self.evaluate(expr.key), expr)

    def _display(self, expr: ir.Display) -> Value:
        parts: list[Value] = []
        is_exact = len(expr.operands) <= _MOST_SLOTS
        for item in expr.operands:
            if not isinstance(item, ir.Starred):
                value = self.evaluate(item)
                parts.append(named(self, item, value) if expr.is_tuple else value)
                continue
            spread = self.evaluate(item.operands[0])
            if isinstance(spread, Record) and spread.length is not None and spread.closed:
                parts += [part for _, part in spread.fields]
            else:
                parts.append(methods.elements_of(self, spread, item.operands[0]))
                is_exact = False
        if not is_exact or not (parts or expr.is_tuple):
            return Many(join_all(map(containers.stored_form, parts)), is_own=True)
        return (
            tuple_of(parts)
            if expr.is_tuple
            else replace(tuple_of(parts), classes=LIST, is_own=True)
        )

    def _dict(self, expr: ir.Dict) -> Value:
        parts: list[Value] = []
        fields: dict[Key, Value] = {}
        others = Many(NOTHING, NOTHING, is_own=True)
        for key_expr, value_expr in expr.items:
            value = self.evaluate(value_expr)
            if key_expr is None:
                parts += [Record("mapping", tuple(fields.items()), closed=True), value]
                fields = {}
                continue
            key = self.evaluate(key_expr)
            name = _field_name(constant(self, key) if len(expr.items) <= _MOST_SLOTS else key)
            if name is not None and (len(fields) < _MOST_SLOTS or value.taint):
                fields[name] = bounded(value)
            else:
                others = Many(
                    join(others.element, bounded(key)),
                    join(others.values or NOTHING, bounded(value)),
                    is_own=True,
                )
        is_complete = others.element is NOTHING
        if others.taint or not (is_complete or fields or parts):
            return replace(others, values=join_all([others.values or NOTHING, *fields.values()]))
        record = Record("mapping", tuple(fields.items()), closed=is_complete, is_own=True)
        return operators.merged(self, [*parts, record]) if parts else built(self, record)

    def _operation(self, expr: ir.Operation) -> Value:
        return operators.operate(
            self, expr.operator, [self.evaluate(o) for o in expr.operands], expr
        )

    def _boolean(self, expr: ir.BoolOp) -> Value:
        """The operands that can be the result. Those that the error item rules out are not run."""
        found: Value = NOTHING
        for position, operand in enumerate(expr.operands):
            try:
                value = self.evaluate(operand)
            except Raised:
                if found is NOTHING:
                    raise
                return found
            if position == len(expr.operands) - 1:
                return join(found, value)
            goes_on = False
            for option in options(value) or [UNKNOWN]:
                answer = predicates.truth(self, option, operand)
                goes_on |= predicates.may_be(answer, expr.is_and)
                if predicates.may_be(answer, not expr.is_and):
                    found = join(found, _as_falsy(option) if expr.is_and else option)
            if not goes_on:
                break
        return found

    def _not(self, expr: ir.Not) -> Value:
        return predicates.negated(self.test(expr.operands[0]))

    def test(self, expr: ir.Expr) -> Value:
        value = self.compute(expr) if isinstance(expr, ir.Compare) else self.evaluate(expr)
        return predicates.truth(self, result_of(value), expr)

    def _compare(self, expr: ir.Compare) -> Value:
        left, right = map(self.evaluate, expr.operands)
        return predicates.compare(self, expr.relation, left, right, expr)

    def _conditional(self, expr: ir.Conditional) -> Value:
        test, *branches = expr.operands
        answer = self.test(test)
        taken = [
            b
            for b, way in zip(branches, (True, False), strict=True)
            if predicates.may_be(answer, way)
        ]
        value = self.either([partial(self.evaluate, branch) for branch in taken])
        basis = max(option.basis for option in predicates.answers(answer))
        if basis < Basis.OUTCOME or value.taint >= Taint.TAG or not self.state.has_stream_error:
            return value
        # What is chosen by a test for the error tells of it.
        return Const(value.value if isinstance(value, Const) else EITHER, basis)

    def _await(self, expr: ir.Await) -> Value:
        def awaited(value: Value) -> Value:
            is_future = isinstance(value, Record) and value.get(AWAITED) is not None
            return members.asked(self, expr) if is_future else result_of(value)

        return self.each(self.evaluate(expr.operands[0]), awaited)

    def _walrus(self, expr: ir.Walrus) -> Value:
        target, origin = expr.operands
        value = self.evaluate(origin)
        self.bind(target, value, origin)
        return Const(True) if isinstance(expr, ir.Capture) else value

    def bind(self, target: ir.Expr, value: Value, origin: ir.Expr) -> None:
        stores.assign(self, target, value, origin)

    def _locals(self, expr: ir.Locals) -> Value:
        held = [(name, value) for name, value in self.state.env.items() if value.taint >= Taint.TAG]
        return Many(UNKNOWN, join_all([UNKNOWN, *[value for _, value in held]]))

    def _opaque(self, expr: ir.Expr) -> Value:
        for operand in expr.operands:
            self.pass_on(self.evaluate(operand), expr, Event.PASSED_ON)
        return UNKNOWN

    def _lambda(self, expr: ir.Lambda) -> Value:
        self._opaque(expr)  # Its defaults.
        return Function(expr.function, self.closure(expr.free))

    def _comprehension(self, expr: ir.Comprehension) -> Value:
        source = expr.operands[0]
        stream = containers.iterable(self, self.evaluate(source), source)
        function = Function(expr.function, self.closure(expr.free))
        return self.call(function, Arguments([stream]), expr)


def frame_for(analysis: Analysis, lazy: Lazy) -> Evaluator:
    frame = Evaluator(analysis, lazy.context, State(dict(lazy.env)))
    frame.run = lazy.run
    return frame


def _field_name(key: Value) -> Key | None:
    if isinstance(key, Symbol) and not isinstance(key.value, str):
        return key.spelling.rpartition(".")[2]
    return containers.key_of(key) if not key.taint else None


def _as_falsy(value: Value) -> Value:
    """What `a and b` gives if `a` is false is not `a`'s error."""
    return value if isinstance(value, Const) else Const(False) if not value.taint else value


_RULES: dict[type[ir.Expr], Callable[[Any, Any], Value]] = {
    ir.Const: lambda frame, expr: Const(expr.value),
    ir.Name: Evaluator._outer,
    ir.Attr: Evaluator._attribute,
    ir.Index: Evaluator._index,
    ir.Call: calls.evaluate_call,
    ir.Display: Evaluator._display,
    ir.Dict: Evaluator._dict,
    ir.Text: lambda frame, e: operators.formatted(frame, [*map(frame.evaluate, e.operands)]),
    ir.Operation: Evaluator._operation,
    ir.BoolOp: Evaluator._boolean,
    ir.Not: Evaluator._not,
    ir.Compare: Evaluator._compare,
    ir.Conditional: Evaluator._conditional,
    ir.Await: Evaluator._await,
    ir.Yield: lambda frame, expr: frame.yield_value(expr),
    ir.Walrus: Evaluator._walrus,
    ir.Capture: Evaluator._walrus,
    ir.Locals: Evaluator._locals,
    ir.Lambda: Evaluator._lambda,
    ir.Comprehension: Evaluator._comprehension,
    **dict.fromkeys((ir.Opaque, ir.Slice, ir.Starred), Evaluator._opaque),
}
#: Evaluating these resolves nothing, so it costs no more than putting them off.
_CHEAP = frozenset((ir.Const, ir.Display, ir.Dict, ir.Lambda))

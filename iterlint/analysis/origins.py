"""Where the items of a loop come from, if that is no stream that the analysis knows."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from iterlint.analysis.containers import ITERATION_METHODS, STEP_METHODS
from iterlint.analysis.functions import is_stub, producer_name
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.typed import is_unknown
from iterlint.analysis.values import (
    Bound,
    Broken,
    Class,
    External,
    Function,
    Overrides,
    Purpose,
    Value,
    options,
)
from iterlint.contracts.model import Contract
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.ir.walk import expressions_in, statements_in, targets_of, values_of
from iterlint.resolve.names import Library, Unreadable, Variable

_MOST_STEPS = 6
#: Their items are those of their arguments.
_RELAYS = (
    *(Role.PASS_THROUGH, Role.CHAIN, Role.ENUMERATE, Role.FILTER, Role.FLATTEN, Role.LIST),
    *(Role.MAP, Role.NEXT, Role.SLICE, Role.ZIP),
)


class Origin(Enum):
    WRITTEN_OUT = auto()
    PARAMETER = auto()
    #: A generator none of whose own items is an error.
    GENERATOR = auto()
    FUNCTION = auto()
    NO_BODY = auto()
    TOO_MANY_OVERRIDES = auto()
    #: It gives a stream to other callers.
    ELSEWHERE = auto()
    STANDARD = auto()
    LIBRARY = auto()
    SWITCHED_OFF = auto()
    NO_PROTOCOL = auto()
    OTHER_ARGUMENTS = auto()
    UNKNOWN_RECEIVER = auto()
    UNRESOLVED = auto()
    UNREADABLE = auto()


class Step(NamedTuple):
    origin: Origin
    name: str
    place: ir.Expr | None
    #: For an entry of the catalogue that does not apply.
    contract: Contract | None = None


def steps_to(analysis: Summaries, expr: ir.Expr) -> list[Step]:
    """From an iterable back to where its items come from."""
    steps = islice(_Tracer(analysis).of(expr), _MOST_STEPS)
    return list({step[:2]: step for step in steps}.values())


class _Tracer:
    def __init__(self, analysis: Summaries) -> None:
        self._analysis = analysis
        self._seen: set[object] = set()

    def of(self, expr: ir.Expr) -> Iterator[Step]:
        if expr in self._seen:
            return
        self._seen.add(expr)
        match expr:
            case ir.Name():
                yield from self._of_name(expr)
            case ir.Call():
                yield from self._of_call(expr)
            case ir.Attr():
                yield from self._of_attribute(expr)
            case ir.Await() | ir.Index() | ir.Starred() | ir.Comprehension():
                yield from self.of(expr.operands[0])
            case ir.Conditional() | ir.Walrus():
                yield from self._of_all(expr.operands[1:])
            case ir.BoolOp() | ir.Operation():
                yield from self._of_all(expr.operands)
            case ir.Const(value=None):
                return
            case _:
                yield Step(Origin.WRITTEN_OUT, "", expr)

    def _of_all(self, exprs: Iterable[ir.Expr]) -> Iterator[Step]:
        for expr in exprs:
            yield from self.of(expr)

    def _of_name(self, name: ir.Name) -> Iterator[Step]:
        variable = self._analysis.names.lookup(name.scope, name.id)
        if not isinstance(variable, Variable):
            yield Step(Origin.UNRESOLVED, name.id, name)
            return
        scope = variable.scope
        for parameter in [p for p in scope.parameters if p.name == name.id]:
            yield from self._of_parameter(parameter)
        block = (
            self._analysis.names.statements_about(scope, name.id)
            if scope.is_namespace
            else scope.body
        )
        for statement in statements_in(block):
            if any(isinstance(t, ir.Name) and t.id == name.id for t in targets_of(statement)):
                yield from self._of_binding(statement, name)

    def _of_parameter(self, parameter: ir.Parameter) -> Iterator[Step]:
        """A class from a library says more than that it is a parameter."""
        parts = parameter.annotation.walk() if parameter.annotation else ()
        libraries = [
            referent.name
            for part in parts
            if ir.dotted_name(part) and not isinstance(part.parent, ir.Attr)
            for referent in self._analysis.names.referents(part)
            if isinstance(referent, Library) and not _is_standard(referent.name)
        ]
        yield Step(Origin.PARAMETER, parameter.name, parameter.target)
        yield from (self._of_library(name, None) for name in libraries[:1])

    def _of_binding(self, statement: ir.Statement, name: ir.Name) -> Iterator[Step]:
        if isinstance(statement, ir.For):
            yield from self.of(statement.site)
        elif not isinstance(statement, ir.Import):
            yield from self._of_all(values_of(statement))
        elif not (referents := self._analysis.names.referents(name)):
            yield Step(
                Origin.UNRESOLVED, f"{statement.module}.{statement.member}", statement.target
            )
        else:
            for referent in referents:
                if isinstance(referent, Library):
                    yield self._of_library(referent.name, name)
                elif isinstance(referent, Unreadable):
                    yield Step(Origin.UNREADABLE, referent.reason, name)
                elif isinstance(referent, ir.Expr):
                    yield from self.of(referent)

    def _of_attribute(self, attribute: ir.Attr) -> Iterator[Step]:
        method = attribute.scope.named.method
        if not (method and method.owner and ir.dotted_name(attribute.base) == method.receiver_name):
            yield from self.of(attribute.base)
            return
        stored: list[ir.Expr] = []
        for cls in self._analysis.classes.ancestry(method.owner).own:
            file = self._analysis.project.file(cls.path)
            blocks = [
                s.scope.body for s in file.storing(cls, attribute.name) if isinstance(s, ir.Define)
            ]
            for block in (*blocks, self._analysis.names.statements_about(cls, attribute.name)):
                for statement in statements_in(block):
                    if attribute.name in map(ir.last_name, targets_of(statement)):
                        if isinstance(statement, ir.Define):
                            yield from self._of_function(statement.scope)
                        stored += (
                            values_of(statement) if not isinstance(statement, ir.Define) else ()
                        )
                        self._seen.add(attribute.name)
        if attribute.name not in self._seen:
            yield Step(Origin.UNRESOLVED, ir.dotted_name(attribute), attribute)
        yield from self._of_all(stored)

    def _of_call(self, call: ir.Call) -> Iterator[Step]:
        for callee in options(self._analysis.value_at(call.func)):
            if not is_unknown(callee):
                yield from self._of_callee(callee, call)
        if all(map(is_unknown, options(self._analysis.value_at(call.func)))):
            yield from self._of_unknown(call)

    def _of_unknown(self, call: ir.Call) -> Iterator[Step]:
        func = call.func
        if not isinstance(func, ir.Attr):
            yield from self.of(func)
            return
        if not any(hasattr(kind, func.name) for kind in (dict, list, str)):
            shaped = [
                contract
                for contract in self._analysis.catalogue.contracts
                if not contract.enabled
                and any(s.attributes[-1] == func.name for s in contract.call_shapes)
            ]
            name = ir.dotted_name(func) or f".{func.name}"
            yield Step(Origin.UNKNOWN_RECEIVER, name, func, next(iter(shaped), None))
        is_of_self = (
            ir.dotted_name(func.base) == (call.scope.named.method or call.scope).receiver_name
        )
        yield from self.of(func if is_of_self else func.base)

    def _of_callee(self, callee: Value, call: ir.Call) -> Iterator[Step]:
        classes = self._analysis.classes
        match callee:
            case Bound():
                yield from self._of_callee(callee.callee, call)
            case Function():
                yield from self._of_function(callee.stands_for or callee.scope)
            case Overrides():
                owners = classes.overrides(callee.cls, callee.method)
                if owners is None:
                    yield Step(
                        Origin.TOO_MANY_OVERRIDES, producer_name(callee.method), callee.method.title
                    )
                for owner in owners or ():
                    yield from self._of_methods(owner, [callee.method.name])
            case Class():
                for owner in classes.ancestry(callee.scope).own:
                    yield from self._of_methods(owner, [*ITERATION_METHODS, *STEP_METHODS])
            case Broken():
                yield Step(Origin.UNREADABLE, callee.reason, call)
            case External() if self._analysis.catalogue.roles.get(callee.name) in _RELAYS:
                yield from self._of_all(a.value for a in call.arguments if not a.keyword)
            case External() if self._analysis.catalogue.roles.get(callee.name) is Role.GETATTR:
                yield Step(Origin.UNKNOWN_RECEIVER, "getattr(...)", call)
            case External():
                yield self._of_library(callee.name, call)

    def _of_methods(self, cls: ir.Scope, names: list[str]) -> Iterator[Step]:
        for name in names:
            for statement in self._analysis.names.statements_about(cls, name):
                if isinstance(statement, ir.Define):
                    yield from self._of_function(statement.scope)

    def _of_function(self, scope: ir.Scope) -> Iterator[Step]:
        if scope in self._seen:
            return
        self._seen.add(scope)
        name, statements = producer_name(scope), list(statements_in(scope.body))
        if any(f.stream for f in self._analysis.summary(scope, Purpose.CALL, ()).result.failures):
            yield Step(Origin.ELSEWHERE, name, scope.title)
        elif scope.is_generator:
            yield Step(Origin.GENERATOR, name, scope.title)
            yield from self._of_all(
                s.site for s in statements if isinstance(s, ir.For) and _relays(s)
            )
        elif is_stub(scope):
            yield Step(Origin.NO_BODY, name, scope.title)
        else:
            yield Step(Origin.FUNCTION, name, scope.title)
            yield from self._of_all(s.value for s in statements if isinstance(s, ir.Return))

    def _of_library(self, name: str, place: ir.Expr | None) -> Step:
        catalogue = self._analysis.catalogue
        if contracts := catalogue.by_call.get(name):
            origin = Origin.OTHER_ARGUMENTS if contracts[0].when else Origin.ELSEWHERE
            return Step(origin, name, place, contracts[0])
        for contract in catalogue.contracts:
            types = () if contract.enabled and not contract.transport else contract.stream_types
            if name in map(catalogue.canonical, (*contract.calls, *types)):
                origin = Origin.NO_PROTOCOL if contract.transport else Origin.SWITCHED_OFF
                return Step(origin, name, place, contract)
        origin = Origin.STANDARD if _is_standard(name) else Origin.LIBRARY
        return Step(origin, name.removeprefix("builtins."), place)


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in (*sys.stdlib_module_names, "typing_extensions")


def _relays(loop: ir.For) -> bool:
    """Whether a generator's loop yields as it goes."""
    return any(isinstance(expr, ir.Yield) for expr in expressions_in(loop.body))

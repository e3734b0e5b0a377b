"""The names by which other code can get at a stream that a scope makes or hands on."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.analysis.containers import ITERATION_METHODS, STEP_METHODS
from iterlint.analysis.facts import Result
from iterlint.analysis.frame import Everything
from iterlint.analysis.summaries import Summaries
from iterlint.analysis.values import (
    Bound,
    Broken,
    Class,
    External,
    Function,
    Job,
    Lazy,
    Many,
    Purpose,
    Record,
    Value,
    options,
    result_of,
)
from iterlint.analysis.verdicts import ScopeFacts
from iterlint.ir import nodes as ir
from iterlint.ir.walk import statements_in, targets_of, values_of
from iterlint.resolve.names import Variable
from iterlint.source.leads import Lead

_STREAM_METHODS = frozenset((*ITERATION_METHODS, *STEP_METHODS, "__call__"))
_CALLED_BY_SYNTAX = _STREAM_METHODS | {"__enter__", "__aenter__", "__getitem__"}


def exports_of_function(
    analysis: Summaries, facts: ScopeFacts, focus: Everything, with_excused: bool
) -> Iterator[Lead]:
    scope = facts.scope
    gives = _Giving(analysis, focus, with_excused)
    if not scope.is_anonymous and not scope.is_namespace:
        is_producer = gives.result(facts.result)
        if scope.name in STEP_METHODS and not is_producer:
            is_producer = gives.result(analysis.summary(scope, Purpose.ITERATE, ()).result)
        if not is_producer and scope.parent and any(map(focus.covers, scope.decorators)):
            is_producer = gives.result(analysis.variable(Variable(scope.parent, scope.name)))
        if is_producer:
            yield from _leads_to(analysis, scope)
    method = scope.named.method
    cls = method and method.owner
    for statement in statements_in(analysis.project.body(scope).block):
        if not _may_store_stream(statement, focus):
            continue
        for target in targets_of(statement):
            if isinstance(target, ir.Attr) and cls:
                if gives.result(analysis.stored_attribute(cls, target.name)):
                    yield Lead(target.name, "attribute", _homes(analysis, cls))
            elif isinstance(target, ir.Name) and (scope.is_namespace or target.id in scope.globals):
                owner = scope if scope.is_namespace else scope.module
                if gives.result(analysis.variable(Variable(owner, target.id))):
                    yield _lead_to_variable(owner, target.id)


def exports_of_name(
    analysis: Summaries, namespace: ir.Scope, name: str, with_excused: bool
) -> Iterator[Lead]:
    """For a name that a module or class binds to something which mentions a lead."""
    if _Giving(analysis, Everything(), with_excused).result(
        analysis.variable(Variable(namespace, name))
    ):
        yield _lead_to_variable(namespace, name)


def gives_stream(analysis: Summaries, value: Value) -> bool:
    """Whether a value that is no stream may give one, or stands for code that cannot be read."""
    is_broken = any(isinstance(option, Broken) for option in options(result_of(value)))
    return is_broken or _Giving(analysis, Everything(), True).result(Result(value))


def _lead_to_variable(namespace: ir.Scope, name: str) -> Lead:
    return Lead(name, "attribute" if namespace.parent else "name", (namespace.path,))


def _may_store_stream(statement: ir.Statement, focus: Everything) -> bool:
    if not isinstance(statement, ir.Assign | ir.With):
        return False
    annotation = statement.annotation if isinstance(statement, ir.Assign) else None
    return any(focus.covers(expr) for expr in (*values_of(statement), annotation) if expr)


def _leads_to(analysis: Summaries, function: ir.Scope) -> Iterator[Lead]:
    owner = function.owner
    if not owner:
        # A function inside another is only reached through that one.
        if function.parent and function.parent.is_namespace:
            yield Lead(function.name, "name", (function.path,), is_function=True)
        return
    homes = _homes(analysis, owner)
    if function.name not in _CALLED_BY_SYNTAX:
        yield Lead(function.name, "attribute", homes, is_function=True)
        return
    for cls in analysis.classes.ancestry(owner).own:
        if cls is owner or analysis.names.binds(cls, function.name):
            yield Lead(cls.name, "class", homes)


def _homes(analysis: Summaries, cls: ir.Scope) -> tuple[str, ...]:
    """A method can be reached by code that knows only a base class."""
    return tuple(dict.fromkeys(ancestor.path for ancestor in analysis.classes.ancestry(cls).own))


class _Giving:
    """Whether a value is a stream, or gives one when it is called or iterated."""

    def __init__(self, analysis: Summaries, focus: Everything, with_excused: bool) -> None:
        """`with_excused` counts a stream too that no consumer can be reported for."""
        self._with_excused = with_excused
        self._focus = focus
        self._analysis = analysis
        self._seen: set[Value] = set()

    def result(self, result: Result) -> bool:
        return self._has_stream(result) or self._value(result.value)

    def _has_stream(self, result: Result) -> bool:
        return any(f.can_be_reported or (self._with_excused and f.stream) for f in result.failures)

    def _value(self, value: Value) -> bool:
        fresh = [option for option in options(value) if option not in self._seen]
        self._seen.update(fresh)
        return any(map(self._option, fresh))

    def _option(self, value: Value) -> bool:
        analysis = self._analysis
        match value:
            case Function():
                return self.result(
                    analysis.summary(value.scope, value.purpose, value.captured).result
                )
            case Bound():
                return self._value(value.callee)
            case Job():
                return self._value(value.result)
            case External():
                return not value.is_called and bool(analysis.catalogue.by_call.get(value.name))
            case Lazy() if ir.dotted_name(value.expr) and self._focus.covers(value.expr):
                return self._value(analysis.forced(value).value)
            case Record(cls=ir.Scope() as cls) | Class(scope=cls):
                return self._is_stream_class(cls)
            case Record():
                return any(self._value(part) for _, part in value.fields)
            case Many():
                return self._value(value.values or value.element)
        return False

    def _is_stream_class(self, cls: ir.Scope) -> bool:
        analysis = self._analysis
        for ancestor in analysis.classes.ancestry(cls).own:
            for name in _STREAM_METHODS.intersection(
                analysis.project.file(ancestor.path).method_names(ancestor)
            ):
                for method in options(analysis.variable(Variable(ancestor, name)).value):
                    purpose = Purpose.ITERATE if name in STEP_METHODS else Purpose.CALL
                    if isinstance(method, Function) and self._has_stream(
                        analysis.summary(method.scope, purpose, method.captured).result
                    ):
                        return True
        return False

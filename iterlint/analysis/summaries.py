"""The remembered answers to what one run asks about other code."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from iterlint.analysis import methods, work
from iterlint.analysis.containers import STEP_METHODS
from iterlint.analysis.evaluator import Evaluator, frame_for
from iterlint.analysis.evidence import settled
from iterlint.analysis.facts import Result, Summary
from iterlint.analysis.frame import FULL_REACH, ITEM_REACH, Context, Forced, Raised, Reach
from iterlint.analysis.interpreter import Goal, run
from iterlint.analysis.outputs import given_back, summarise
from iterlint.analysis.record import Output, RunRecord
from iterlint.analysis.state import State
from iterlint.analysis.statements import Executor
from iterlint.analysis.stores import opened
from iterlint.analysis.typed import resolved
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Bound,
    Broken,
    Class,
    Const,
    External,
    Function,
    Lazy,
    Many,
    Named,
    Purpose,
    Record,
    Value,
    bounded,
    cleared,
    join_all,
    options,
    result_of,
)
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.ir.walk import definitions_in, expressions_in, statements_in, targets_of, values_of
from iterlint.resolve.classes import Classes
from iterlint.resolve.names import Names, Variable
from iterlint.resolve.project import Project

#: A function with more callers in its file than this is generic, and they say nothing about it.
_MOST_CALLERS = 8
#: What is stored comes from a constructor or a factory, and seldom from further away.
_REACH_FOR_STORES = Reach(2, is_for_items=True)
_REACH_FOR_NAMES = Reach(2)


class Summaries:
    """The analysis of one project. `frame.Analysis` says what each question means."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.catalogue = project.catalogue
        self.names = Names(project)
        self.classes = Classes(self.names)
        self._solve = project.solver.solve
        self._contexts: dict[object, Context] = {}

    def forget(self, paths: Collection[str], have_classes_changed: bool) -> None:
        """These files have changed."""
        gone = self.project.forget(paths, have_classes_changed)
        self._contexts = {k: c for k, c in self._contexts.items() if gone.isdisjoint(c.paths)}

    def context(
        self,
        scope: ir.Scope,
        purpose: Purpose,
        given: Named = (),
        is_from_stream: bool = False,
        reach: Reach = FULL_REACH,
    ) -> Context:
        if reach == FULL_REACH and (scope.is_generator or scope.name in STEP_METHODS):
            reach = ITEM_REACH
        key, body = (scope, purpose, given, is_from_stream, reach), self.project.body(scope)
        found = self._contexts.get(key)
        if found is None:
            found = self._contexts[key] = Context(body, purpose, given, is_from_stream, reach)
        return found

    def summary(
        self,
        scope: ir.Scope,
        purpose: Purpose,
        given: Named,
        is_from_stream: bool = False,
        reach: Reach = FULL_REACH,
    ) -> Summary:
        context = self.context(scope, purpose, given, is_from_stream, reach)
        return self._solve(None, lambda: self._summarise(context), Summary(), context.answers)

    def _summarise(self, context: Context) -> Summary:
        record, frame = run(self, context, Goal())
        frame.state = State({})
        return summarise(frame, record)

    def forced(self, lazy: Lazy) -> Forced:
        return self._solve((lazy.expr, lazy.step), lambda: self._force(lazy), Forced(), lazy.run)

    def _force(self, lazy: Lazy) -> Forced:
        frame = frame_for(self, lazy)
        try:
            value = frame.force(lazy.work_out(frame))
        except Raised:
            value = NOTHING
        except SourceError as problem:
            value = Broken(problem.path, problem.reason)
        sources = {*frame.sources, *frame.missed, *frame.futures}
        if value.taint:  # The code has built an error.
            sources.add(lazy.expr)
        has_stream = any(f.stream for failures in frame.sources.values() for f in failures)
        has_stream |= frame.has_missed_stream or bool(frame.futures)
        return Forced(cleared(value), frozenset(sources), has_stream, tuple(frame.futures.items()))

    def can_fail(self, job: Value) -> bool:
        return work.can_fail(self, job)

    def variable(self, variable: Variable) -> Result:
        return self._solve(variable, lambda: self._variable(*variable), Result())

    def _variable(self, scope: ir.Scope, name: str) -> Result:
        if not scope.is_namespace:
            writers = [s for s in scope.walk() if s is scope or name in s.nonlocals]
            places = [
                target for s in writers for target in self.project.body(s).bindings.get(name, ())
            ]
            return self._stored(places, self._additions(list(scope.walk()), name))
        result = self._at_end_of(scope, name)
        if not scope.parent:
            file = self.project.file(scope.path)
            writers = [s for s in definitions_in(file.declaring_global(name)) if name in s.globals]
            places = [
                target for s in writers for target in self.project.body(s).bindings.get(name, ())
            ]
            result = result.plus(self._stored(places, []))
            if declared := self.names.declared_name(Variable(scope, name)):
                result = result.plus(Result(External(declared)))
        return result

    def _at_end_of(self, namespace: ir.Scope, name: str) -> Result:
        """Runs the statements of a module or class that are about one name."""
        block = self.names.statements_about(namespace, name)
        if not block:
            return self._lazy_attribute(namespace, name)
        model = next(e for s in statements_in(block) for e in (*targets_of(s), *values_of(s)))
        body = Body(namespace, [*block, ir.Return(ir.like(model, name))], subject=name)
        record, frame = run(self, Context(body, Purpose.CALL, reach=_REACH_FOR_NAMES), Goal())
        return _shared(given_back(frame, record.returns.values()))

    def _lazy_attribute(self, module: ir.Scope, name: str) -> Result:
        """What a module's `__getattr__` gives."""
        if module.parent or not self.names.binds(module, "__getattr__"):
            return Result()
        found = options(self.variable(Variable(module, "__getattr__")).value)
        getters = [f.scope for f in found if isinstance(f, Function) and f.scope.parameters]
        results = [
            self.summary(g, Purpose.CALL, ((g.parameters[0].name, Const(name)),)) for g in getters
        ]
        return results[0].result if results else Result(UNKNOWN)

    def stored_attribute(self, cls: ir.Scope, name: str) -> Result:
        return self._solve(
            ("stored", cls, name), lambda: self._stored_attribute(cls, name), Result()
        )

    def _stored_attribute(self, cls: ir.Scope, name: str) -> Result:
        places: list[ir.Expr] = []
        entries: list[ir.Expr] = []
        additions: list[ir.Call] = []
        for statement in self.project.file(cls.path).storing(cls, name):
            if isinstance(statement, ir.Define) and statement.scope.parameters:
                scopes = list(statement.scope.walk())
                path = f"{statement.scope.parameters[0].name}.{name}"
                stores = [target for scope in scopes for target in self.project.body(scope).stores]
                places += [target for target in stores if ir.dotted_name(target) == path]
                entries += [
                    t for t in stores if isinstance(t, ir.Index) and ir.dotted_name(t.base) == path
                ]
                additions += self._additions(scopes, path)
        # Of a table's entries, only objects are kept: they are what has methods.
        held = [o for t in entries for o in options(self._observed(t).value) if _is_object(o)]
        table = Result(Many(UNKNOWN, join_all([*held, UNKNOWN]))) if held else Result()
        return self._stored(places, additions).plus(table)

    def _additions(self, scopes: list[ir.Scope], path: str) -> list[ir.Call]:
        """The calls that add one element to the collection at a dotted name."""
        return [
            call
            for scope in scopes
            for call in self.project.body(scope).calls
            if isinstance(call.func, ir.Attr) and call.func.name in methods.ADD_ONE
            if ir.dotted_name(call.func.base) == path
        ]

    def _stored(self, places: list[ir.Name] | list[ir.Expr], additions: list[ir.Call]) -> Result:
        result = Result()
        for place in places:
            result = result.plus(self._observed(place))
        return _shared(result.plus(self.added(additions)))

    def additions_to(self, function: ir.Scope, name: str) -> list[ir.Call]:
        inner = [s for s in function.walk() if s is not function and not s.is_anonymous]
        return self._additions(
            [s for s in inner if name not in self.project.body(s).variables], name
        )

    def added(self, additions: list[ir.Call]) -> Result:
        result = Result()
        for call in additions:
            value, failures = self._observed(call)
            own = [f._replace(value=Many(bounded(f.value))) for f in failures if not f.stream]
            result = result.plus(Result(Many(bounded(value)), tuple(own)))
        return result

    def _observed(self, place: ir.Expr) -> Result:
        """What is stored at one place, when its function is run for its own sake."""
        record, frame = self._watched(place.scope, frozenset())
        probe = Evaluator(self, frame.context, State({}))
        for output in _at(record, place):
            settled(probe, output.value)
        if sources := frozenset({*probe.missed, *probe.sources}):
            record, frame = self._watched(place.scope, sources)
        outputs = []
        for output in _at(record, place):
            probe = Evaluator(self, frame.context, State({}))
            value = settled(probe, output.value)
            outputs.append(replace(output, value=value, flight=output.flight or probe.state.flight))
        return given_back(probe, outputs, is_store=True)

    def _watched(self, scope: ir.Scope, sources: frozenset[ir.Expr]) -> tuple[RunRecord, Executor]:
        context = self.context(scope, Purpose.GENERAL, reach=_REACH_FOR_STORES)
        goal = Goal(is_watching=True, sources=sources)
        guess = (RunRecord(), Executor(self, context, False))
        return self._solve(sources, lambda: run(self, context, goal), guess, context.answers)

    def value_at(self, expr: ir.Expr) -> Value:
        return self._solve(("value", expr), lambda: self._value_at(expr), NOTHING)

    def _value_at(self, expr: ir.Expr) -> Value:
        scope = expr.scope
        env: dict[str, Value] = {}
        if scope.is_namespace:  # Its names are looked up one by one, so nothing else need be run.
            context = Context(Body(scope, ()), Purpose.CALL, reach=_REACH_FOR_NAMES)
        else:
            context = self.context(scope, Purpose.GENERAL, reach=_REACH_FOR_STORES)
            node = context.body.node_at(expr)
            used = expr.names & context.body.variables
            if used and used == {
                p.name for p in scope.parameters[:1] if scope.owner and not p.kind
            }:
                env = dict.fromkeys(used, Evaluator(self, context, State({})).receiver(scope))
            elif node and used:
                env = self._watched(scope, frozenset())[0].variables.get(node, {})
        frame = Evaluator(self, context, State(dict(env)))
        try:
            return cleared(resolved(frame, frame.compute(expr)))
        except Raised:
            return NOTHING

    def passed_arguments(self, function: ir.Scope, name: str) -> Value:
        return self._solve(
            ("passed", function, name), lambda: self._passed(function, name), NOTHING
        )

    def _passed(self, function: ir.Scope, name: str) -> Value:
        called = (
            function.owner.name if function.owner and function.name == "__init__" else function.name
        )
        block = self.project.file(function.path).calling(called, _MOST_CALLERS) if called else ()
        scopes = [scope for scope in definitions_in(block) if not scope.is_namespace]
        calls = [e for e in expressions_in(block) if isinstance(e, ir.Call)]
        calls += [call for scope in scopes for call in self.project.body(scope).calls]
        calls = [call for call in dict.fromkeys(calls) if ir.last_name(call.func) == called]
        found: Value = NOTHING
        for call in calls if len(calls) <= _MOST_CALLERS else ():
            if (argument := self._argument_for(call, function, name)) is not None:
                given = options(result_of(self.value_at(argument)))
                found = join_all([found, *[o for o in given if _is_object(o)]])
        return found

    def _argument_for(self, call: ir.Call, function: ir.Scope, name: str) -> ir.Expr | None:
        names = [p.name for p in function.parameters if not p.kind]
        for callee in options(self.value_at(call.func)):
            skipped = (
                len(callee.positional)
                if isinstance(callee, Bound)
                else int(isinstance(callee, Class))
            )
            target = callee.callee if isinstance(callee, Bound) else callee
            is_ours = isinstance(target, Function) and function in (target.scope, target.stands_for)
            if is_ours or (isinstance(target, Class) and target.scope is function.owner):
                for position, (value, keyword, star) in enumerate(call.arguments, skipped):
                    if not star and (keyword or "".join(names[position : position + 1])) == name:
                        return value
        return None


def _at(record: RunRecord, place: ir.Expr) -> list[Output]:
    return [output for (at, _), output in record.stores.items() if at is place]


def _is_object(value: Value) -> bool:
    return isinstance(value, External) or (isinstance(value, Record) and value.cls is not None)


def _shared(result: Result) -> Result:
    """A value as code finds it that runs at some other time.

    Only a stream that has not been read is still to be checked: whoever stored a list may have.
    """
    value = join_all(map(opened, options(result.value)))
    failures = [
        failure._replace(
            stream=failure.stream
            and failure.stream._replace(
                contract=failure.stream.contract._replace(dropped="allowed")
            )
        )
        for failure in result.failures
        if not failure.stream or (isinstance(failure.value, Many) and failure.value.after_error)
    ]
    return Result(value, tuple(failures))

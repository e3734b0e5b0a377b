"""What each statement that does not branch does to the state."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from iterlint.analysis import members, methods, operators, stores
from iterlint.analysis.containers import STEP_METHODS
from iterlint.analysis.decorators import decorated
from iterlint.analysis.evaluator import Evaluator
from iterlint.analysis.evidence import settled
from iterlint.analysis.facts import Consumer, Event
from iterlint.analysis.frame import Analysis, Arguments, Context, Everything, Frame
from iterlint.analysis.items import route_to_item
from iterlint.analysis.record import RunRecord, Sequel, note_output
from iterlint.analysis.state import Round, State
from iterlint.analysis.typed import declared, resolved, with_declared
from iterlint.analysis.values import (
    EITHER,
    NOTHING,
    UNKNOWN,
    Basis,
    Bound,
    Class,
    Const,
    Error,
    External,
    Function,
    Lazy,
    Many,
    Record,
    Residue,
    Standing,
    Taint,
    Vague,
    Value,
    cleared,
    disowned,
    join_all,
    options,
    result_of,
)
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.ir.walk import free_names, names_bound_in
from iterlint.resolve.classes import library_class_names

#: The expressions that make a new object, and not another name for one.
_MAKERS = (ir.Display, ir.Dict, ir.Comprehension, ir.Call, ir.Operation, ir.Await)
_NOT_ERRORS = frozenset(("StopIteration", "StopAsyncIteration", "GeneratorExit"))


class Executor(Evaluator):
    can_fork = True

    def __init__(
        self,
        analysis: Analysis,
        context: Context,
        is_watching: bool,
        focus: Everything | None = None,
    ) -> None:
        super().__init__(analysis, context, State({}))
        self.record = RunRecord()
        self.node = self.body.graph.entry
        self._is_watching = is_watching
        self.focus = focus

    def execute(self, statement: ir.Statement) -> None:
        match statement:
            case ir.Evaluate():
                self._evaluate_for_effect(statement.value)
            case ir.Assign():
                self._assign(statement)
            case ir.Accumulate():
                self._accumulate(statement)
            case ir.Return():
                self._return(statement.value)
            case ir.Raise():
                self._raise(statement)
            case ir.With():
                self._enter(statement)
            case ir.Import():
                self._import(statement)
            case ir.Define():
                self._define(statement)

    def may_be_stream(self, loop: cfg.Loop, iterable: ir.Expr) -> bool:
        """Whether an iterable is worth working out now. A generator may relay it."""
        if self.state.has_stream_error or self._is_watching:
            return False
        return self.focus.covers(iterable) if self.focus else self.body.yields_in(loop)

    def watch(self, place: ir.Expr, value: Value) -> None:
        if self._is_watching and (value.taint or not self.state.has_stream_error):
            note_output(self.record.stores, place, self.node, value, self.state)

    def yield_value(self, expr: ir.Yield) -> Value:
        state = self.state
        value = self.evaluate(expr.operands[0])
        if self._is_watching:  # Such a run is not about what the function gives.
            return UNKNOWN
        if value.taint or not state.has_stream_error:
            value = settled(
                self, value if self.scope.is_anonymous else result_of(self.force(value))
            )
        is_error = value.taint >= Taint.TAG
        self.sequel(Sequel.RESUMES if self.node.in_loop or is_error else Sequel.CLOSES)
        if state.has_stream_error and not is_error and not self.scope.is_anonymous:
            self.pass_on(value, expr, Event.GIVEN_BACK)
            return UNKNOWN
        if state.is_in(Round.EARLIER):
            return UNKNOWN
        if state.has_stream_error and not value.taint:
            self.record.counts_failed_item |= state.is_in(Round.ERROR)
            return UNKNOWN
        output = note_output(self.record.yields, expr, self.node, value, state)
        self._give_back(value, expr)
        if output.flight:
            state.emitted, state.guard = expr, None
        return UNKNOWN

    def sequel(self, sequel: Sequel) -> None:
        """Notes what follows the error that has just been yielded."""
        state = self.state
        output = state.emitted and self.record.yields.get((state.emitted, state.flight))
        if output:
            output.sequels.add(sequel)
            output.written |= state.written
            output.is_told |= state.is_told
        if sequel is not Sequel.CLOSES:
            state.emitted = None

    def _give_back(self, value: Value, at: ir.Expr) -> None:
        """An error that came as an argument goes back to the caller's own path."""
        if self.state.flight and self.state.flight is not self.record.given:
            self.pass_on(value, at, Event.GIVEN_BACK, tags_count=True)

    def _evaluate_for_effect(self, expr: ir.Expr) -> None:
        call = expr.operands[0] if isinstance(expr, ir.Await) else expr
        func = call.func if isinstance(call, ir.Call) else None
        if isinstance(func, ir.Attr) and (
            func.name in methods.ADD_ONE or isinstance(func.base, ir.Name)
        ):
            self.note_written(
                func if isinstance(func.base, ir.Name) else func.base,
                is_call=isinstance(func.base, ir.Name),
            )
        value = self.evaluate(expr)
        if not (
            isinstance(value, Lazy) and isinstance(call, ir.Call) and isinstance(func, ir.Attr)
        ):
            return
        held = stores.held_locally(self, func.base)
        is_change = func.name in (*methods.ADD_ONE, *methods.ADD_ALL)
        is_container = any(
            isinstance(o, Many) or (isinstance(o, Record) and not o.cls)
            for o in options(held or NOTHING)
        )
        if (is_change and is_container) or (
            func.name == "__init__" and isinstance(func.base, ir.Call)
        ):
            self.compute(call)
        elif func.name in methods.ADD_ONE and call.arguments and self._is_watching:
            self.watch(call, self.evaluate(call.arguments[-1].value))

    def _assign(self, statement: ir.Assign) -> None:
        origin, annotation = statement.value, statement.annotation
        if origin is None:
            if annotation and (
                self.scope.is_namespace or not isinstance(statement.targets[0], ir.Name)
            ):
                lazy = self.later(annotation, "declared", lambda f: declared(f, annotation))
                stores.assign(self, statement.targets[0], lazy, annotation)
            return
        value = self.evaluate(origin)
        if (
            isinstance(origin, ir.Const)
            and self.state.is_in(Round.ERROR)
            and isinstance(value, Const)
        ):
            value = Const(value.value, Basis.SIGHTING if self.state.is_singled_out else Basis.FIELD)
        if not isinstance(origin, _MAKERS) or len(statement.targets) > 1:
            value = disowned(value)
        if (
            annotation
            and not value.taint
            and _needs_annotation(value, self.scope, statement.targets[0])
        ):
            given = value
            value = self.later(origin, "annotated", lambda f: with_declared(f, given, annotation))
        for target in statement.targets:
            self.bind(
                target, self._with_closures(target, self._as_kept(target, value), origin), origin
            )

    def _with_closures(self, target: ir.Expr, value: Value, origin: ir.Expr) -> Value:
        """A queue or list also holds what the functions inside this one put into it."""
        name = ir.last_name(target) if isinstance(target, ir.Name) else ""
        if (
            name not in self.body.captured
            or value.taint
            or not self.analysis.additions_to(self.scope, name)
        ):
            return value

        def filled(frame: Frame) -> Value:
            added = frame.take(
                frame.analysis.added(frame.analysis.additions_to(self.scope, name)), origin
            )
            return disowned(join_all([frame.force(value), added]))

        return filled(self) if origin in self.eager else self.later(origin, "filled", filled)

    def _as_kept(self, target: ir.Expr, value: Value) -> Value:
        """A list or dict that other code may change is not taken to stay as it is written."""
        if not isinstance(target, ir.Name) or not isinstance(value, Record) or not value.is_own:
            return value
        is_changed = not methods.READ_ONLY.issuperset(self.body.receivers.get(target.id, ()))
        if value.kind == "tuple" and (is_changed or target.id in self.body.stored_into):
            return Many(join_all(part for _, part in value.fields), is_own=True)
        unknown_methods = (
            self.body.receivers.get(target.id, set())
            - methods.READ_ONLY
            - {"update", "append", "extend"}
        )
        return (
            stores.opened(value)
            if unknown_methods or target.id in self.body.passed_to_calls
            else value
        )

    def bind(self, target: ir.Expr, value: Value, origin: ir.Expr) -> None:
        stores.assign(self, target, value, origin)
        flight = self.state.flight
        if flight and value.taint >= Taint.TAG:
            while isinstance(origin, ir.Await):
                origin = origin.operands[0]
            known = flight.trace.consumers.get(origin)
            if (
                known
                and known.kind in ("take", "value", "decode")
                and not isinstance(origin, ir.Name)
            ):
                flight.trace.consumers[origin] = self.named(known, target, value)

    def named(self, consumer: Consumer, target: ir.Expr, item: Value) -> Consumer:
        """A consumer, with what is known once its item has been bound to a target."""
        names = [leaf.id for leaf in target.walk() if isinstance(leaf, ir.Name)]
        env, onward = self.state.env, self.node.successors
        onward = onward[:1] if isinstance(self.node, cfg.Loop) else onward
        errors = [n for n in names if any(_is_error_slot(o) for o in options(env.get(n, UNKNOWN)))]
        holders = [n for n in names if env.get(n, UNKNOWN).taint >= Taint.TAG]
        is_pair = bool(errors) and isinstance(target, ir.Display)
        watched = _beside(target, errors[0]) if is_pair else holders
        is_used = (
            any(name in self.body.live_at(node) for name in watched for node in onward)
            or not holders
        )
        if is_pair or not isinstance(target, ir.Display):
            slots = target.operands if isinstance(target, ir.Display) else ()
            is_flat = isinstance(item, Record | type(NOTHING)) and all(
                isinstance(s, ir.Name) for s in slots
            )
            consumer = consumer._replace(
                slot_names=tuple(map(ir.last_name, slots)) if is_flat else ()
            )
        if (
            isinstance(target, ir.Display)
            and isinstance(item, Record)
            and item.standing is Standing.ITEM
        ):
            consumer = consumer._replace(slot_names=tuple(map(ir.last_name, target.operands)))
        elif len(holders) == 1 and not is_pair:
            consumer = consumer._replace(item_name=holders[0] if holders[0][0] != "<" else "")
        return consumer._replace(
            error_name=errors[0] if is_pair else "", is_item_used=is_used, route=route_to_item(item)
        )

    def _accumulate(self, statement: ir.Accumulate) -> None:
        target, state = statement.target, self.state
        added = self.evaluate(statement.value)
        is_known = isinstance(target, ir.Name) or added.taint or self.is_tracked(target.names)
        held = self.evaluate(target) if is_known else stores.held_locally(self, target) or UNKNOWN
        if isinstance(held, Many) and statement.operator in ("+", "|"):
            element = methods.elements_of(self, added, statement.value)
            stores.update(self, target, stores.extended(self, held, element), element)
            return
        value: Value = UNKNOWN
        if held is Residue.COUNT and not added.taint and not state.is_in(Round.ERROR):
            value = held
        elif (
            added.taint
            or held.taint >= Taint.TAG
            or (isinstance(held, Record) and held.kind == "mapping")
        ):
            value = operators.operate(
                self,
                statement.operator,
                [UNKNOWN if held is Residue.COUNT else held, added],
                target,
            )
        elif state.is_singled_out and state.is_in(Round.ERROR) and isinstance(added, Const):
            value = Const(EITHER, Basis.SIGHTING)  # A count of the failures.
        elif isinstance(held, Const) and held.basis is Basis.SIGHTING:
            value = held
        stores.assign(self, target, value, statement.value)

    def _return(self, expr: ir.Expr) -> None:
        value = self.evaluate(expr)
        if self.state.is_spent and isinstance(value, Many) and value.after_error:
            value = cleared(value)
        if self.scope.is_generator or self._is_watching:
            self.pass_on(value, expr, Event.PASSED_ON)
            return
        is_given = self.state.flight is self.record.given and self.state.flight is not None
        if value.taint or not self.state.has_stream_error or is_given:
            if value.taint or (
                not self.state.has_stream_error
                and (not self.focus or self.focus.covers(expr) or self.scope.name in STEP_METHODS)
            ):
                value = settled(self, value)
            if is_given and self.state.has_stream_error:
                value = self._as_answer(value)
            note_output(self.record.returns, expr, self.node, value, self.state)
            self._give_back(value, expr)

    def _as_answer(self, value: Value) -> Value:
        """What a helper returns for the error item owes something to it."""
        if value.taint:
            return value
        is_told = self.state.is_singled_out
        if isinstance(value, Const):
            return Const(
                value.value, Basis.SIGHTING if is_told and value.value is not None else Basis.FIELD
            )
        return Const(EITHER, Basis.SIGHTING) if is_told else value

    def _raise(self, statement: ir.Raise) -> None:
        for expr in statement.operands:
            if self.is_tracked(expr.names) or expr in self.eager:
                value = self.evaluate(expr)
                if value.taint >= Taint.TAG:
                    self.note(Event.READ, expr)
                    self.note(Event.ACTED_ON, expr)
        if self.state.is_in(Round.ERROR) or self.state.flight is self.record.given:
            self.note(Event.ABORTED, statement.operands[0] if statement.operands else self.anchor)

    @property
    def anchor(self) -> ir.Expr:
        """Some expression of this function, for an event that has none of its own."""
        return self.scope.title or next(iter(self.body.node_of))

    def _enter(self, statement: ir.With) -> None:
        manager = self.evaluate(statement.manager)
        if statement.target is None:
            return
        at = statement.manager
        enter = partial(entered, manager=manager, at=at)
        is_eager = manager.taint or at in self.eager
        self.bind(statement.target, enter(self) if is_eager else self.later(at, "enter", enter), at)

    def catch(self, handler: ir.Handler, tried: ir.Try) -> None:
        """Enters an `except` clause."""
        state = self.state
        classes = handler.classes
        written = classes.operands if isinstance(classes, ir.Display) else [classes]
        names = {ir.last_name(name) for name in written}
        if names <= _NOT_ERRORS or not self.arise():
            stores.assign(self, handler.target, UNKNOWN, handler.target)
            return
        state.modes, state.guard, state.written = (), None, frozenset()
        known = tuple(
            n for name in sorted(names) if name for n in library_class_names(f"builtins.{name}")
        )
        is_built_in = all(
            len(library_class_names(f"builtins.{name}")) > 1 for name in names if name
        )
        caught = Record(
            "exception", classes=known, standing=Standing.SUSPECT, is_inferred=not is_built_in
        )
        stores.assign(self, handler.target, caught, handler.target)
        if self.scope.is_generator:
            for name in names_bound_in(tried.body) & self.body.variables:
                if Vague.ABSENT in options(state.env.get(name, Vague.ABSENT)):
                    state.env[name] = join_all([state.env.get(name, NOTHING), Residue.UNSET])

    def _import(self, statement: ir.Import) -> None:
        target = statement.target

        def load(frame: Frame) -> Value:
            return members.located(frame, frame.analysis.names.imported(statement), target)

        is_eager = target in self.eager
        stores.assign(
            self, target, load(self) if is_eager else self.later(target, "import", load), target
        )

    def _define(self, statement: ir.Define) -> None:
        scope, target = statement.scope, statement.target
        for expr in self.node.values:
            if self.is_tracked(expr.names):
                self.pass_on(self.evaluate(expr), expr, Event.PASSED_ON)
        if scope.kind is ir.ScopeKind.CLASS:
            stores.assign(self, target, Class(scope), target)
            return
        fixed = frozenset(
            name for name, _ in self.context.given if len(self.body.bindings.get(name, ())) <= 1
        )
        captured = self.closure(fixed & free_names(scope)) if fixed else ()
        function = Function(scope, captured)
        env = {name: self.state.env[name] for name in self.node.names if name in self.state.env}
        value: Value = function
        if function.taint or not (scope.decorators or self.scope.is_namespace):
            value = decorated(self, function)
        else:
            value = replace(self.later(target, "define", lambda f: _defined(f, function)), env=env)
        stores.assign(self, target, value, target)


def _defined(frame: Frame, function: Function) -> Value:
    """A function that the catalogue or the config describes is taken at their word."""
    name, catalogue = frame.analysis.names.catalogued_name(function.scope), frame.analysis.catalogue
    if name in catalogue.by_call or name in catalogue.roles:
        return External(name)
    value = decorated(frame, function)
    # `connect`, for a contract on `acme.connect.jobs.watch`, may also lead to other streams.
    return join_all([value, External(name)]) if name in catalogue.declared_prefixes else value


def _needs_annotation(value: Value, scope: ir.Scope, target: ir.Expr) -> bool:
    """A local list, dict or constant is followed as it is."""
    return (
        isinstance(value, Lazy)
        or not isinstance(value, Const | Record | Many)
        or (scope.is_namespace or not isinstance(target, ir.Name))
    )


def _is_error_slot(value: Value) -> bool:
    return isinstance(value, Error) or (
        isinstance(value, Many) and Error in map(type, options(value.element))
    )


def _beside(target: ir.Expr, name: str) -> list[str]:
    """The names in the innermost tuple of targets that has this one."""
    leaf = next(part for part in target.walk() if isinstance(part, ir.Name) and part.id == name)
    holder = leaf.parent
    while holder and not isinstance(holder, ir.Display):
        holder = holder.parent
    return sorted((holder or target).names)


def entered(frame: Frame, manager: Value, at: ir.Expr) -> Value:
    """What a `with` binds. Most context managers give themselves."""

    def enter(option: Value) -> Value:
        for name in (
            ("__enter__", "__aenter__") if isinstance(option, Record) and option.cls else ()
        ):
            method = members.attribute(frame, option, name, at)
            if any(isinstance(found, Bound) for found in options(method)):
                return result_of(frame.call(method, Arguments(), at))
        return option

    return frame.each(resolved(frame, result_of(frame.force(manager))), enter)

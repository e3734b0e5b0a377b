"""The abstract interpreter: it runs a function's graph, with one path for each error in flight.

The paths with no error run first and put off nearly everything. When a value that was put off turns
out to hold a failure, the function is run again, and that expression then starts a path of its own.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from iterlint.analysis import declared, items
from iterlint.analysis.branches import Branches
from iterlint.analysis.facts import Consumer, Event, Failure, Trace
from iterlint.analysis.frame import Analysis, Context, Everything, Raised
from iterlint.analysis.loops import Loops, Paths
from iterlint.analysis.record import RunRecord, Sequel
from iterlint.analysis.state import Flight, Round, State
from iterlint.analysis.statements import Executor
from iterlint.analysis.values import (
    UNKNOWN,
    Lazy,
    Param,
    Purpose,
    Record,
    Residue,
    Taint,
    Value,
    cleared,
    frames_in,
    join_all,
    options,
    without,
)
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.source.survey import ITERABLE_TYPES

#: Values only grow, and each visit to a node adds less. This ends the run if one never settles.
_MOST_VISITS = 6
#: An error sets out with values that have settled.
_MOST_VISITS_IN_FLIGHT = 3
_MOST_RUNS = 4
#: Once a generator is known to go on after an error, other sequels are sought only nearby.
_MOST_JOINS_AFTER_YIELD = 6
_PROBED = (ir.Call, ir.Attr, ir.Comprehension)
#: The classes of what an item raises if it lacks what the code takes for granted.
_CATCH_CRASHES = {
    base.__name__
    for crash in (KeyError, IndexError, AttributeError, TypeError)
    for base in crash.__mro__
}


@dataclass(frozen=True, slots=True)
class Goal:
    """What a run is for, beyond a summary."""

    #: With this, every stream in the function is sought, among the expressions that it covers.
    focus: Everything | None = None
    #: Whether to keep what is stored, and the variables at each node.
    is_watching: bool = False
    #: Whether to leave open what error items lack, to find checks behind guards.
    is_unguarded: bool = False
    #: Expressions that are already known to give failures.
    sources: frozenset[ir.Expr] = frozenset()
    #: Those that a run has worked out, and found to give no stream. The next need not try them.
    fruitless: set[ir.Expr] = field(default_factory=set)


def run(analysis: Analysis, context: Context, goal: Goal) -> tuple[RunRecord, Executor]:
    sources = set(goal.sources)
    futures: dict[ir.Expr, tuple[Failure, ...]] = {}
    for number in range(1, _MOST_RUNS + 1):
        interpreter = Interpreter(analysis, context, goal)
        interpreter.futures.update(futures)
        interpreter.start(_with_ancestors(sources))
        if number == _MOST_RUNS or not interpreter.overlooked:
            interpreter.follow_streams()
            break
        sources |= interpreter.overlooked
        futures = interpreter.futures
    return interpreter.record, interpreter


def _with_ancestors(exprs: Iterable[ir.Expr]) -> frozenset[ir.Expr]:
    found: set[ir.Expr] = set()
    for start in exprs:
        expr: ir.Expr | None = start
        while expr and expr not in found:
            found.add(expr)
            expr = expr.parent
    return frozenset(found)


class Interpreter(Executor):
    def __init__(self, analysis: Analysis, context: Context, goal: Goal) -> None:
        super().__init__(analysis, context, goal.is_watching, goal.focus)
        self._goal = goal
        self._branches = Branches(self)
        self._loops = Loops(self, self._branches)
        self._waiting: dict[tuple[object, ...], State] = {}
        self._visits: dict[tuple[object, ...], int] = {}
        self._queue: list[tuple[int, int, cfg.Node, tuple[object, ...]]] = []
        self._queued: set[tuple[object, ...]] = set()
        self._order = count()
        #: The variable that holds what is being built, which is wanted at the end.
        is_building = context.purpose is Purpose.CONSTRUCT
        self._instance = frozenset(p.name for p in self.scope.parameters[:1] if is_building)
        self._last_thrown: tuple[cfg.Node, State, dict[str, Value]] | None = None
        self._probed: set[cfg.Node] = set()
        self._tried: dict[ir.Handler, ir.Try] = {}
        #: Where each stream's error sets out, and with which variables.
        self._departures: dict[tuple[cfg.Node, ir.Expr, Failure], State] = {}

    def start(self, eager: frozenset[ir.Expr]) -> None:
        """Runs the paths that have no stream's error."""
        self.eager = eager
        self._enqueue(self.body.graph.entry, self._entry_state())
        self._work()

    @property
    def overlooked(self) -> set[ir.Expr]:
        """The expressions that were put off, although they give failures."""
        return {*self.missed, *self.futures} - self.eager

    def follow_streams(self) -> None:
        """Sends the error of each stream on its way, from where the function gets that stream."""
        for parameter, failure in self._declared_failures():
            self.state = state = self._entry_state()
            state.flight = self._flight(parameter.target, failure)
            self.bind(parameter.target, self._value_of(failure), parameter.target)
            self._enqueue(self.body.graph.entry, state)
        probed: set[tuple[cfg.Node, ir.Expr, Value]] = set()
        for (node, source, failure), state in self._departures.items():
            if self._goal.is_unguarded and failure.frame:  # Most frames make the same probe.
                if (probe := (node, source, self._value_of(failure))) in probed:
                    continue
                probed.add(probe)
            state.flight = flight = self._flight(source, failure)
            delivery = failure.stream.contract.delivery if failure.stream else None
            state.is_unseen = delivery != "stream"
            if delivery == "value":
                is_used = not self.body.is_discarded(source)
                flight.trace.consumers.setdefault(
                    source, Consumer(source, "value", is_item_used=is_used)
                )
            self._walk(node, state, (source, self._value_of(failure)))
        self._work()

    def _work(self) -> None:
        while self._queue:
            _, _, node, key = heapq.heappop(self._queue)
            self._queued.discard(key)
            self._walk(node, self._waiting[key].copy())
        # Lazy values keep a run alive, and the states of its nodes are most of its size.
        self._waiting.clear()
        self._visits.clear()

    def _entry_state(self) -> State:
        scope, context = self.scope, self.context
        state = self.state = State(dict(context.given))
        for position, parameter in enumerate(scope.parameters if not self.body.subject else ()):
            if parameter.name not in state.env:
                is_receiver = not position and scope.owner and not parameter.kind
                known = self.receiver(scope) if is_receiver else UNKNOWN
                state.env[parameter.name] = (
                    Param(scope, parameter.name) if known is UNKNOWN else known
                )
            self.watch(parameter.target, state.env[parameter.name])
        if context.purpose is Purpose.CONSTRUCT and scope.parameters:
            blank = state.env[scope.parameters[0].name]
            if isinstance(blank, Record):
                state.env[scope.parameters[0].name] = Record(
                    blank.kind, cls=blank.cls, classes=blank.classes, is_own=True
                )
        if any(value.taint for _, value in context.given):
            is_frame = any(any(frames_in(value)) for _, value in context.given)
            given = Flight(True, is_frame=is_frame)
            self.record.given = given if context.is_from_stream else self.own_flight
            state.flight, state.is_unseen = self.record.given, True
        return state

    def _declared_failures(self) -> list[tuple[ir.Parameter, Failure]]:
        """The errors of the parameters that are annotated as streams."""
        self.state = State({})
        return [
            (parameter, failure)
            for parameter in self.scope.parameters
            if self.context.purpose is Purpose.GENERAL and self._may_be_declared(parameter)
            for failure in declared.of_parameter(self, parameter)
        ]

    def _may_be_declared(self, parameter: ir.Parameter) -> bool:
        """A run that only watches needs a parameter's stream if other code can get at it."""
        if self.focus:
            return parameter.annotation is not None and self.focus.covers(parameter.annotation)
        parts = parameter.annotation.walk() if parameter.annotation else ()
        names = (
            *ITERABLE_TYPES,
            *[n.rpartition(".")[2] for n in self.analysis.catalogue.by_stream_type],
        )
        return any(ir.last_name(part).endswith(names) for part in parts)

    def _flight(self, source: ir.Expr, failure: Failure) -> Flight:
        flights = self.record.flights
        if (source, failure) not in flights:
            flights[source, failure] = Flight(
                True, failure, Trace(source=source), bool(failure.frame)
            )
        return flights[source, failure]

    def _value_of(self, failure: Failure) -> Value:
        return items.unguarded(failure.value) if self._goal.is_unguarded else failure.value

    def _enqueue(self, node: cfg.Node, state: State) -> None:
        """Joins a path with the others that reach a node, unless it has nothing left to follow."""
        live = self.body.live_at(node)
        state.keep_only(live | self._instance if self._instance else live)
        if state.flight and not self._is_in_flight(node, state):
            if state.has_stream_error:
                return self._finish(state)
            state.env = {n: cleared(without(v, Residue.UNSET)) for n, v in state.env.items()}
            state.flight, state.modes, state.is_told = None, (), False
        key = (node, *state.key)
        known = self._waiting.get(key)
        if known is None:
            self._waiting[key] = state
        elif not known.absorb(state):
            return None
        most = _MOST_VISITS_IN_FLIGHT if state.flight else _MOST_VISITS
        if key not in self._queued and self._visits.get(key, 0) < most:
            self._visits[key] = self._visits.get(key, 0) + 1
            self._queued.add(key)
            heapq.heappush(self._queue, (node.index, next(self._order), node, key))
        return None

    def _is_in_flight(self, node: cfg.Node, state: State) -> bool:
        output = state.emitted and self.record.yields.get((state.emitted, state.flight))
        if output and Sequel.RESUMES in output.sequels:
            output.joins_passed += 1
            state.emitted = (
                state.emitted if output.joins_passed <= _MOST_JOINS_AFTER_YIELD else None
            )
        if state.emitted or state.rounds or state.flight is self.record.given:
            return True
        if state.has_stream_error:
            return any(value.taint for value in state.env.values())
        return bool(node.handler) or any(value.taint >= Taint.TAG for value in state.env.values())

    def _finish(self, state: State) -> None:
        """A path of a stream's error ends."""
        self.state = state
        if state.is_unseen and state.flight and state.flight.source:
            self.note(Event.LOST, state.flight.source)

    def _walk(
        self, node: cfg.Node, state: State, start: tuple[ir.Expr, Value] | None = None
    ) -> None:
        """Runs on from a node for as long as no other path can join."""
        while True:
            paths = self._step(node, state, start)
            start = None
            if len(paths) != 1 or paths[0][0].is_join or paths[0][0].index <= node.index:
                break
            node, state = paths[0]
        for successor, path in paths:
            self._enqueue(successor, path)

    def _step(self, node: cfg.Node, state: State, start: tuple[ir.Expr, Value] | None) -> Paths:
        # A frame is well-formed, so a handler that shows malformed lines never shows it.
        is_frame = state.flight and state.flight.is_frame
        if node.on_error and not (start or is_frame or self._only_logs(node)):
            self._throw(node.on_error, state)
        self.node, self.state, self.starting, self.sources = node, state, start, {}
        can_fork = not state.has_stream_error and not start
        before = state.copy() if can_fork and self._may_fork(node, state) else None
        if can_fork:
            self._look_around(node)
        if state.emitted:
            self._check_unset(node, state)
        try:
            paths = self._execute(node)
        except Raised:
            paths = self._aborted(node, state)
        sources, self.starting = self.sources, None
        if can_fork and sources:
            self._fork(node, before, sources)
        return paths

    def _only_logs(self, node: cfg.Node) -> bool:
        """A generator's `except` clause is not there for its log lines."""
        if not self.scope.is_generator or not isinstance(node, cfg.Simple):
            return False
        calls = [e for value in node.values for e in value.walk() if isinstance(e, ir.Call)]
        return len(calls) == 1 and self._branches.is_log(node.statement)

    def _may_fork(self, node: cfg.Node, state: State) -> bool:
        if isinstance(node, cfg.Loop | cfg.LoopStart):
            return True
        return any(v in self.eager or v.has_effect or state.flight for v in node.values)

    def _throw(self, handler: cfg.Node, state: State) -> None:
        """Something else may raise here. That neither loses the error nor ends the stream."""
        last = self._last_thrown
        if last and last[0] is handler and last[1] is state and last[2] == state.env:
            return
        self._last_thrown = (handler, state, state.env.copy())
        state = state.copy()
        state.is_unseen, state.emitted, state.rounds = (
            False,
            None,
            tuple(r for r in state.rounds if _is_inside(handler, r[0])),
        )
        self._enqueue(handler, state)

    def _aborted(self, node: cfg.Node, state: State) -> Paths:
        """The error item has made the code raise."""
        flight = state.flight
        if state.emitted and flight and Event.CRASHED_ON_VALUE in flight.trace.events:
            self.record.fell_through.setdefault(state.emitted, flight)
        self.state = state
        if node.on_error:
            return [(node.on_error, state)]
        self.sequel(Sequel.RAISES)
        return []

    def _fork(
        self, node: cfg.Node, before: State | None, sources: dict[ir.Expr, tuple[Failure, ...]]
    ) -> None:
        """Runs a node again for each failure that one of its expressions can give."""
        for source, failures in sources.items():
            if before is None or source not in self.eager:
                self.missed.add(source)
                continue
            if own := [failure.value for failure in failures if not failure.stream]:
                state = before.copy()
                state.flight = self.own_flight
                state.written = state.written.union(*[f.state for f in failures if not f.stream])
                self._walk(node, state, (source, join_all(own)))
            for failure in failures:
                if failure.stream:
                    state = State({name: cleared(value) for name, value in before.env.items()})
                    self._departures.setdefault((node, source, failure), state).absorb(state)

    def _look_around(self, node: cfg.Node) -> None:
        env = self.state.env
        if self._goal.is_watching:
            known = self.record.variables.setdefault(node, {})
            for name in node.names & env.keys():
                known[name] = (
                    join_all([known.get(name, env[name]), cleared(env[name])])
                    if name in known
                    else cleared(env[name])
                )
        if (
            self.focus
            and node.values
            and node not in self._probed
            and not self.is_tracked(node.names)
        ):
            self._probed.add(node)
            for expr in [part for value in node.values for part in value.walk()]:
                if type(expr) in _PROBED and expr not in self.eager and not expr.has_effect:
                    self._probe(expr, self.focus)
        elif not self.focus and self.scope.is_generator and (node.in_loop or node.is_loop_test):
            self._find_frames(node)

    def _find_frames(self, node: cfg.Node) -> None:
        """What a decoder yields has been through a buffer, which hides where it came from."""
        readers = self.analysis.catalogue.frame_readers
        for expr in [part for value in node.values for part in value.walk()]:
            is_read = isinstance(expr, ir.Call) and ir.last_name(expr.func) in readers
            if is_read and not (expr in self.eager or expr.has_effect or self.state.flight):
                self.force(self.evaluate(expr))

    def _probe(self, expr: ir.Expr, focus: Everything) -> None:
        """Works a call out, in case it gives a stream that nothing else would look at."""
        if isinstance(expr, ir.Comprehension) and self._starts_jobs(expr, focus):
            self.force(self.evaluate(expr))
        call = expr if isinstance(expr, ir.Call) else None
        if not (focus.is_source(call) if call else focus.is_mention(expr)):
            return
        if expr in self._goal.fruitless or not isinstance(lazy := self.evaluate(expr), Lazy):
            return
        if (
            call
            and focus.wants_callee(call)
            and not focus.may_give_stream(self, self._callee(call))
        ):
            focus.rule_out(call, UNKNOWN)
        elif not (forced := self.analysis.forced(lazy)).has_stream:
            focus.rule_out(expr, forced.value)
        else:
            if call:
                self.force(lazy)
            return
        self._goal.fruitless.add(expr)

    def _starts_jobs(self, comprehension: ir.Comprehension, focus: Everything) -> bool:
        starters = self.analysis.catalogue.job_starters
        return any(
            isinstance(part, ir.Call)
            and ir.last_name(part.func) in starters
            and focus.is_source(part)
            for part in comprehension.element.walk()
        )

    def _callee(self, call: ir.Call) -> Value:
        value = self.evaluate(call.func)
        return self.analysis.forced(value).value if isinstance(value, Lazy) else value

    def _check_unset(self, node: cfg.Node, state: State) -> None:
        if state.emitted and not state.guard and not node.is_cleanup:
            for name in sorted(node.names):
                if Residue.UNSET in options(state.env.get(name, UNKNOWN)):
                    self.record.unset.setdefault(state.emitted, name)

    def _execute(self, node: cfg.Node) -> Paths:
        state = self.state
        match node:
            case cfg.Simple(statement=ir.Handler() as handler):
                self._note_rejection(node, handler)
                self.catch(handler, self._tried[handler])
            case cfg.Simple():
                self.execute(node.statement)
                if state.emitted and self._branches.never_returns(node):
                    self.abort()
            case cfg.Branch():
                return self._branches.follow(node)
            case cfg.LoopStart():
                self._loops.start(node)
            case cfg.Loop():
                return self._loops.step(node)
            case cfg.LoopEnd():
                self._loops.end(node)
            case cfg.Dispatch():
                self._tried.update(dict.fromkeys(node.statement.handlers, node.statement))
                is_frame = state.flight and state.flight.is_frame
                onward = filter(_may_catch_crash, node.successors) if is_frame else node.successors
                return [(successor, state.copy()) for successor in onward]
            case cfg.Exit():
                self._exit(node)
        return [(successor, state) for successor in node.successors]

    def _note_rejection(self, node: cfg.Node, handler: ir.Handler) -> None:
        """`except KeyError: raise BadFrame` makes a crash on the error frame a deliberate one."""
        is_frame = self.state.flight and self.state.flight.is_frame
        if is_frame and not cfg.catches_everything(handler) and self._branches.always_raises(node):
            self.note(Event.RAISED_FOR, handler.target)

    def _exit(self, node: cfg.Exit) -> None:
        state, record = self.state, self.record
        self.sequel(Sequel.RAISES if node.by_exception else Sequel.STOPS)
        if node.by_exception:
            return
        for loop, phase in state.rounds:
            if phase is Round.ERROR and isinstance(loop.statement, ir.For):
                self.note(Event.LEFT_LOOP, loop.statement.site)
        if state.flight is record.given or not state.has_stream_error:
            if record.final is None:
                record.final = state.copy()
            else:
                record.final.absorb(state)
        else:
            self._finish(state)


def _may_catch_crash(node: cfg.Node) -> bool:
    handler = getattr(node, "statement", None)
    if not isinstance(handler, ir.Handler) or not handler.classes:
        return True
    return any(ir.last_name(part) in _CATCH_CRASHES for part in handler.classes.walk())


def _is_inside(node: cfg.Node, loop: cfg.Loop) -> bool:
    return loop.index < node.index < loop.last.index

"""Which ways a test can go, and what taking one says about the error."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import predicates
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Frame, Raised
from iterlint.analysis.functions import is_stub
from iterlint.analysis.state import State, assuming
from iterlint.analysis.statements import Executor
from iterlint.analysis.typed import instance, resolved
from iterlint.analysis.values import (
    EITHER,
    UNKNOWN,
    Basis,
    Bound,
    Class,
    Const,
    External,
    Function,
    Overrides,
    Param,
    Record,
    Standing,
    Union,
    Value,
    is_withheld,
    join_all,
    options,
)
from iterlint.contracts.roles import Role
from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.ir.walk import expressions_in, statements_in

_LOGS = (Role.LOG, Role.DEBUG_LOG, Role.LOG_AT_LEVEL)
_WAYS = (True, False)


class Branches:
    def __init__(self, frame: Executor) -> None:
        self._frame = frame
        self._raising: dict[cfg.Node, bool] = {}

    def follow(self, node: cfg.Branch) -> list[tuple[cfg.Node, State]]:
        frame, state = self._frame, self._frame.state
        is_related = frame.is_tracked(node.test.names)
        name = self._variable_to_narrow(node.test)
        cases = (
            self._answers_by_option(node.test, name) if name else [(None, frame.test(node.test))]
        )
        answer = join_all(found for _, found in cases)
        ways = [way for way in _WAYS if predicates.may_be(answer, way)]
        paths = []
        for way in ways:
            frame.state = path = state if way == ways[-1] else state.copy()
            if name:
                kept = [o for o, found in cases if o and predicates.may_be(found, way)]
                path.env[name] = join_all(kept)
            if state.has_stream_error:
                self._steer(node, way, answer)
                if answer == Const(not way, Basis.WITHHELD):  # An earlier item has set it.
                    path.env.update(
                        {
                            n: UNKNOWN
                            for n in node.test.names
                            if is_withheld(path.env.get(n, UNKNOWN))
                        }
                    )
            if len(ways) == 2:
                self._assume(node, way, is_related)
                self._narrow_class(node, way)
            paths.append((node.successors[not way], path))
        return paths

    def _variable_to_narrow(self, test: ir.Expr) -> str | None:
        env = self._frame.state.env
        for name in () if test.has_effect else sorted(test.names):
            value = env.get(name)
            if isinstance(value, Union) and (value.taint or Const(None) in value.options):
                return name
        return None

    def _answers_by_option(self, test: ir.Expr, name: str) -> list[tuple[Value | None, Value]]:
        """Runs a test for each thing that a variable may be."""
        frame, cases = self._frame, list[tuple[Value | None, Value]]()
        whole = frame.state.env[name]
        for option in options(whole):
            frame.state.env[name] = option
            try:
                cases.append((option, frame.test(test)))
            except Raised:
                continue
        frame.state.env[name] = whole
        if not cases:
            frame.abort()
        return cases

    def _steer(self, node: cfg.Branch, way: bool, answer: Value) -> None:
        """Notes what the code does on a way that the error has sent it down."""
        frame = self._frame
        found = [a.basis for a in predicates.answers(answer) if a.value is EITHER or a.value is way]
        basis = max(found, default=Basis.NONE)
        if not basis:
            return
        if self.always_raises(node.successors[not way]) and not self.always_raises(
            node.successors[way]
        ):
            if not any(_is_switched_on(*known) for known in frame.state.unrelated):
                frame.note(Event.RAISED_FOR, node.test)
                frame.note(Event.ACTED_ON, node.test)
        elif basis >= Basis.COUNT and (reaction := self.reaction(node.suites[not way])):
            frame.note(Event.SINGLED_OUT, node.test)
            frame.note(reaction, node.test)

    def reaction(self, suite: cfg.Suite) -> Event | None:
        reaction = None
        for statement in statements_in(suite.statements):
            if self.is_log(statement) or isinstance(statement, ir.Accumulate):
                reaction = Event.NOTED
            elif not isinstance(statement, ir.If | ir.Break | ir.Continue):
                return Event.ACTED_ON
        return reaction

    def is_log(self, statement: ir.Statement | None) -> bool:
        call = statement.value if isinstance(statement, ir.Evaluate) else None
        if not isinstance(call, ir.Call):
            return False
        func = call.func
        # `exception` asks a future, and with a message it logs.
        return (
            self._frame.analysis.names.role_of(func) in _LOGS or ir.last_name(func) == "exception"
        )

    def _assume(self, node: cfg.Branch, way: bool, is_related: bool) -> None:
        """Notes a way that was taken without knowing why."""
        state = self._frame.state
        other = node.suites[way].statements if not node.suites[way].start else ()
        is_way_out = bool(other) and isinstance(other[-1], ir.Return | ir.Raise | ir.Break)
        if state.has_stream_error and not (is_related or is_way_out or node.is_loop_test):
            state.unrelated = assuming(state.unrelated, (node, way))
        if not is_related and self._is_mode(node, way):
            state.modes = assuming(state.modes, (node, way))
        elif not state.flight:
            state.modes, state.written = (), frozenset()
        state.guard = node.test

    def _is_mode(self, node: cfg.Branch, way: bool) -> bool:
        """Whether a test asks a setting what to do with an error, as `if strict: raise` does."""
        frame, state, test = self._frame, self._frame.state, node.test
        subject = test.operands[0] if isinstance(test, ir.Compare) else test
        if isinstance(subject, ir.Call) and ir.last_name(subject.func) == "get":
            subject = subject.func
        root = ir.root_of(subject)
        if not isinstance(root, ir.Name) or root.id not in frame.body.parameter_names:
            return False
        is_parameter = subject is root and isinstance(state.env.get(root.id), Param)
        is_error_in_hand = node.handler is not None or state.is_singled_out
        is_strict = node.suites[way].ends_in_raise
        return (is_parameter and is_error_in_hand) or (
            is_strict and (is_error_in_hand or not state.has_stream_error)
        )

    def _narrow_class(self, node: cfg.Branch, way: bool) -> None:
        """After `isinstance(source, Table)`, a method of `source` is that class's."""
        frame, test = self._frame, node.test
        match test:
            case ir.Call(operands=(ir.Name(id="isinstance"), ir.Name(id=name), written)):
                value = frame.state.env.get(name)
            case _:
                return
        if value is None or value.taint:
            return
        classes = frame.evaluate(written)
        is_given_out = way and frame.scope.is_generator and _is_yielded(name, node.suites[0])
        if is_given_out and _are_exceptions(frame, classes):
            if frame.arise():
                frame.state.env[name] = Record(
                    "exception", standing=Standing.SUSPECT, is_inferred=True
                )
        elif name in frame.body.receivers:
            lazy = frame.later(test, way, lambda f: _narrowed(f, value, classes, way, test))
            frame.state.env[name] = replace(lazy, wider=value)

    def always_raises(self, node: cfg.Node) -> bool:
        """Whether every path from a node raises on purpose, before the next round of any loop."""
        if node not in self._raising:
            self._raising[node] = False
            self._raising[node] = self._raises(node)
        return self._raising[node]

    def _raises(self, node: cfg.Node) -> bool:
        if isinstance(node, cfg.LoopStart):
            return self.always_raises(node.loop.last)
        if isinstance(node, cfg.Exit | cfg.Loop):
            return False
        statement = node.statement if isinstance(node, cfg.Simple) else None
        if isinstance(statement, ir.Raise):
            raised = [e.func if isinstance(e, ir.Call) else e for e in statement.operands[:1]]
            return not any(
                ir.last_name(e) in ("StopIteration", "StopAsyncIteration") for e in raised
            )
        if isinstance(statement, ir.Return):
            return False
        return self.never_returns(node) or all(map(self.always_raises, node.successors))

    def never_returns(self, node: cfg.Node) -> bool:
        """Whether a node is a call such as `sys.exit(1)`, or of a helper that only raises."""
        if not (
            isinstance(node, cfg.Simple)
            and node.is_last
            and isinstance(node.statement, ir.Evaluate)
        ):
            return False
        call = node.statement.value
        call = call.operands[0] if isinstance(call, ir.Await) else call
        if not isinstance(call, ir.Call) or not ir.dotted_name(call.func):
            return False
        frame = self._frame
        variables = (call.func.names & frame.body.variables) - {frame.scope.receiver_name}
        if isinstance(call.func, ir.Attr) and variables:
            return False  # Finding out what a variable holds would take a run of its own.
        callees = [
            o for o in options(frame.analysis.value_at(call.func)) if not isinstance(o, Overrides)
        ]
        return bool(callees) and all(_only_raises(frame, callee) for callee in callees)


def _is_switched_on(node: cfg.Branch, way: bool) -> bool:
    """What is demanded only under an option says nothing of the runs without it."""
    return way and isinstance(node.test, ir.Name)


def _is_yielded(name: str, suite: cfg.Suite) -> bool:
    yields = [expr for expr in expressions_in(suite.statements) if isinstance(expr, ir.Yield)]
    return any(ir.dotted_name(expr.operands[0]) == name for expr in yields)


def _are_exceptions(frame: Frame, classes: Value) -> bool:
    named = predicates.classes_in(frame, classes)
    return bool(named) and all(predicates.is_exception_class(frame, cls) for cls in named)


def _only_raises(frame: Frame, callee: Value) -> bool:
    callee = callee.callee if isinstance(callee, Bound) else callee
    if isinstance(callee, External):
        return frame.role_of(callee.name) is Role.EXIT
    if not isinstance(callee, Function) or callee.scope.is_generator or is_stub(callee.scope):
        return False
    return frame.analysis.project.body(callee.scope).only_raises


def _narrowed(frame: Frame, value: Value, classes: Value, way: bool, at: ir.Expr) -> Value:
    found = options(resolved(frame, value))
    answers = [(o, predicates.is_instance(frame, o, classes, at)) for o in found]
    if not way:
        return join_all(o for o, answer in answers if predicates.may_be(answer, False))
    sure = [o for o, answer in answers if o.taint or not predicates.may_be(answer, False)]
    if sure:
        return join_all(sure)
    named = [
        instance(frame, cls.scope) if isinstance(cls, Class) else External(cls.name, is_called=True)
        for cls in predicates.classes_in(frame, classes)
        if isinstance(cls, Class)
        or (isinstance(cls, External) and cls.name in frame.analysis.catalogue.owners)
    ]
    return join_all(named or found)

"""A loop over a stream: the round that has the error, and the rounds before and after it."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import containers, predicates
from iterlint.analysis.branches import Branches
from iterlint.analysis.facts import Consumer, ConsumerKind, Event
from iterlint.analysis.frame import Raised
from iterlint.analysis.record import Sequel
from iterlint.analysis.state import Round, State
from iterlint.analysis.statements import Executor
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Basis,
    Broken,
    Const,
    Error,
    Many,
    Residue,
    Taint,
    Value,
    cleared,
    disowned,
    is_undecoded,
    join,
    options,
)
from iterlint.contracts.model import AfterError
from iterlint.ir import cfg
from iterlint.ir import nodes as ir

Paths = list[tuple[cfg.Node, State]]

_SEQUELS: dict[AfterError | None, tuple[Sequel, ...]] = {
    "stops": (),
    "raises": (Sequel.RAISES,),
    "mixed": (Sequel.STOPS, Sequel.RESUMES),
    "unknown": (Sequel.UNKNOWN,),
}


class Loops:
    def __init__(self, frame: Executor, branches: Branches) -> None:
        self._frame = frame
        self._branches = branches

    def start(self, node: cfg.LoopStart) -> None:
        frame, loop, at = self._frame, node.loop, node.statement.iterable
        state = frame.state
        value = frame.evaluate(at)
        if value.taint or frame.may_be_stream(loop, at):
            value = containers.iterable(frame, value, at)
            for option in options(value.element):
                if isinstance(option, Broken):
                    frame.record.broken.setdefault(node.statement.site, option)
            if value.is_pending:
                frame.note_consumer(Consumer(node.statement.site, "loop"))
        state.env[loop.iterator] = value
        state.set_round(loop, None)
        if _has_error(value) and state.has_stream_error:
            self._forget_earlier_rounds(loop, value)
        elif state.has_stream_error and not state.rounds:
            for name in frame.body.changed_in(loop) & state.env.keys():
                if state.env[name].taint is Taint.DERIVED:  # This loop has its own count to keep.
                    state.env[name] = cleared(state.env[name])

    def _forget_earlier_rounds(self, loop: cfg.Loop, stream: Value) -> None:
        """Any number of items may come before the error. If none does, nothing has been set."""
        frame, env = self._frame, self._frame.state.env
        for name in frame.body.changed_in(loop) & env.keys():
            value = env[name]
            if isinstance(value, Many):
                env[name] = replace(value, element=join(value.element, UNKNOWN), is_short=True)
            elif isinstance(value, Const) and name in frame.body.accumulators:
                env[name] = Residue.COUNT if value.value == 0 else UNKNOWN
            elif isinstance(value, Const) and _can_withhold(stream):
                env[name] = Const(value.value, Basis.WITHHELD)
            elif isinstance(value, Const):
                env[name] = join(value, UNKNOWN)

    def step(self, loop: cfg.Loop) -> Paths:
        frame, state, statement = self._frame, self._frame.state, loop.statement
        if isinstance(statement, ir.While):
            self._note_retry(loop, statement)
            return [(loop.successors[0], state)]
        stream = state.env.get(loop.iterator, UNKNOWN)
        if not (isinstance(stream, Many) and _has_error(stream) and state.has_stream_error):
            if frame.body.yields_in(loop):
                frame.sequel(Sequel.RESUMES)
            state.modes = state.modes if state.flight else ()
            at = statement.iterable
            element = containers.iterable(frame, stream, at).element if stream.taint else None
            item = element or frame.later(
                at, "item", lambda f: containers.iterable(f, stream, at).element
            )
            return [(loop.last, state.copy()), *self._round(loop, state, item, None)]
        if state.round_of(loop) in (Round.ERROR, Round.LATER):
            return self._after_error(loop, statement, stream)
        state.set_round(loop, None)
        paths = []
        if stream.ordinary is not None and stream.ordinary is not NOTHING:
            paths = self._round(loop, state.copy(), stream.ordinary, Round.EARLIER)
        if stream.after_error:
            state.unrelated, state.is_unseen, state.is_singled_out = (), True, False
        return paths + self._round(loop, state, stream.element, Round.ERROR)

    def _round(self, loop: cfg.Loop, state: State, item: Value, phase: Round | None) -> Paths:
        frame, statement = self._frame, loop.statement
        assert isinstance(statement, ir.For)
        frame.state = state
        if phase:
            state.set_round(loop, phase)
        kind: ConsumerKind = "comprehension" if frame.scope.is_anonymous else "loop"
        stream = state.env.get(loop.iterator)
        is_first_hand = isinstance(stream, Many) and stream.after_error is not None
        consumer = Consumer(
            statement.site, kind, is_first_hand=is_first_hand, is_undecoded=is_undecoded(item)
        )
        try:
            frame.bind(statement.target, disowned(item), statement.iterable)
        except Raised:
            frame.note_consumer(consumer)
            return []
        if phase is Round.ERROR:
            frame.note_consumer(frame.named(consumer, statement.target, item))
            # If every item is an error, whatever the body does is done about one.
            if isinstance(item, Error) and (
                reaction := self._branches.reaction(cfg.Suite(statement.body))
            ):
                frame.note(Event.SINGLED_OUT, statement.site)
                frame.note(reaction, statement.site)
        return [(loop.successors[0], state)]

    def _after_error(self, loop: cfg.Loop, statement: ir.For, stream: Many) -> Paths:
        frame, state = self._frame, self._frame.state
        is_just_after = state.round_of(loop) is Round.ERROR
        if is_just_after and state.emitted:
            emitted = state.emitted
            for sequel in _SEQUELS.get(stream.after_error, (Sequel.RESUMES,)):
                state.emitted = emitted
                frame.sequel(sequel)
        if stream.after_error == "raises":
            return []
        # `for event in events: if done: return` and then `raise`: only success gets out.
        may_miss_exit = is_just_after and _can_withhold(stream) and frame.body.can_leave(loop)
        if may_miss_exit and self._branches.always_raises(loop.last):
            frame.note(Event.RAISED_FOR, statement.site)
        paths: Paths = []
        kept = [v for n, v in state.env.items() if n != loop.iterator and v.taint >= Taint.TAG]
        if kept and stream.after_error != "stops":  # A later round may look at what was kept.
            paths = self._round(loop, state.copy(), UNKNOWN, Round.LATER)
        state.set_round(loop, None)
        state.is_spent |= stream.after_error is not None
        return [*paths, (loop.last, state)]

    def _note_retry(self, loop: cfg.Loop, statement: ir.While) -> None:
        frame, test = self._frame, statement.test
        if not frame.state.flight:
            frame.state.modes = ()
        if frame.state.emitted and frame.body.yields_in(loop):
            is_simple = not test.has_effect and not any(isinstance(e, ir.Call) for e in test.walk())
            if not is_simple or predicates.may_be(frame.test(test), True):
                frame.sequel(Sequel.RETRIES if isinstance(test, ir.Const) else Sequel.RESUMES)

    def end(self, node: cfg.LoopEnd) -> None:
        frame, statement = self._frame, node.loop.statement
        if frame.state.round_of(node.loop) is Round.ERROR and isinstance(statement, ir.For):
            frame.note(Event.LEFT_LOOP, statement.site)
        frame.state.set_round(node.loop, None)


def _has_error(stream: Value) -> bool:
    return isinstance(stream, Many) and (
        stream.element.taint >= Taint.TAG
        or any(isinstance(o, Const) and o.basis >= Basis.OUTCOME for o in options(stream.element))
    )


def _can_withhold(stream: Value) -> bool:
    """False if the producer is known to go on after the error, and so to send all its markers."""
    return not (
        isinstance(stream, Many)
        and stream.ordinary is not None
        and stream.after_error == "continues"
    )

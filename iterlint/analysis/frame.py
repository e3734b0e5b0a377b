"""What every part of the interpreter works with: the running function, and the whole analysis.

The parts call each other through these two interfaces, so that none has to import another that
imports it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, NoReturn, Protocol

from iterlint.analysis.facts import (
    HANDLING,
    PASSING,
    SIGHTINGS,
    Consumer,
    Event,
    Failure,
    Result,
    Summary,
    Written,
)
from iterlint.analysis.state import Flight, Round, State
from iterlint.analysis.values import (
    NOTHING,
    Basis,
    Const,
    Error,
    Lazy,
    Many,
    Named,
    Purpose,
    Tag,
    Taint,
    Union,
    Value,
    cleared,
    join,
    join_all,
    options,
    parts_of,
    result_of,
    scopes_in,
)
from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.resolve.classes import Classes
from iterlint.resolve.names import Names, Variable
from iterlint.resolve.project import Project
from iterlint.resolve.solver import Table


class Reach(NamedTuple):
    """How far calls are followed. With no limit, one loop would lead through the whole project."""

    #: Generators and thin wrappers use none, so a stream is followed through any number of those.
    steps: int
    #: Whether a result may become an item of a stream, so that it matters what is in it.
    is_for_items: bool = False


FULL_REACH = Reach(4)
ITEM_REACH = Reach(4, is_for_items=True)


@dataclass(slots=True, eq=False)
class Context:
    """A block, with what is known of its parameters and of the variables that it captures."""

    body: Body
    purpose: Purpose
    given: Named = ()
    #: Whether the error in `given`, if there is one, is a stream's.
    is_from_stream: bool = False
    reach: Reach = FULL_REACH
    #: What is known of its runs.
    answers: Table = field(default_factory=dict)
    _paths: frozenset[str] = frozenset()

    @property
    def paths(self) -> frozenset[str]:
        """The files of the block, and of all that it is given."""
        if not self._paths:
            given = [scope for _, value in self.given for scope in scopes_in(value)]
            self._paths = frozenset(scope.path for scope in (self.body.scope, *given))
        return self._paths


@dataclass(slots=True)
class Arguments:
    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    #: What a `*` or a `**` may add to those.
    more_positional: Value | None = None
    more_keywords: Value | None = None

    def __iter__(self) -> Iterator[Value]:
        yield from self.positional
        yield from self.keywords.values()
        yield from filter(None, (self.more_positional, self.more_keywords))

    @property
    def taint(self) -> Taint:
        return max((value.taint for value in self), default=Taint.NONE)

    def after(self, *first: Value) -> Arguments:
        positional = [*first, *self.positional]
        return Arguments(positional, self.keywords, self.more_positional, self.more_keywords)

    def skipping(self, count: int) -> Arguments:
        positional = self.positional[count:]
        return Arguments(positional, self.keywords, self.more_positional, self.more_keywords)


class Forced(NamedTuple):
    """A lazy value, worked out."""

    value: Value = NOTHING
    #: The expressions on the way that can give an error. To follow it, they must not be put off.
    sources: frozenset[ir.Expr] = frozenset()
    has_stream: bool = False
    futures: tuple[tuple[ir.Expr, tuple[Failure, ...]], ...] = ()


class Analysis(Protocol):
    """The questions that a run can ask about other code. `summaries.py` answers them."""

    project: Project
    catalogue: Catalogue
    names: Names
    classes: Classes

    def summary(
        self,
        scope: ir.Scope,
        purpose: Purpose,
        given: Named,
        is_from_stream: bool = False,
        reach: Reach = FULL_REACH,
    ) -> Summary: ...

    def forced(self, lazy: Lazy) -> Forced: ...

    def variable(self, variable: Variable) -> Result:
        """What a variable holds, for code that is outside its scope."""

    def stored_attribute(self, cls: ir.Scope, name: str) -> Result:
        """What the methods of one class store in an attribute of `self`."""

    def additions_to(self, function: ir.Scope, name: str) -> list[ir.Call]:
        """The calls by which the functions inside one add to a collection of its own."""

    def added(self, additions: list[ir.Call]) -> Result:
        """A collection of what these calls add."""

    def passed_arguments(self, function: ir.Scope, name: str) -> Value:
        """What the calls in a function's own file give for a parameter."""

    def value_at(self, expr: ir.Expr) -> Value:
        """An expression's value, on the paths with no error."""

    def can_fail(self, work: Value) -> bool: ...


class Everything:
    """The expressions of a scope that are worth working out in search of streams: here, all."""

    def covers(self, expr: ir.Expr) -> bool:
        return True

    def is_source(self, call: ir.Call) -> bool:
        return True

    def wants_callee(self, call: ir.Call) -> bool:
        """Whether to ask `may_give_stream` before a call is worked out."""
        return False

    def may_give_stream(self, frame: Frame, callee: Value) -> bool:
        return True

    def is_mention(self, expr: ir.Expr) -> bool:
        """Whether it may be a stream or a producer, and is not called here."""
        return False

    def rule_out(self, expr: ir.Expr, value: Value) -> None:
        """Told of a call or mention that gives no stream, but this value."""


#: What a helper gives if the function that it calls has a failure. `None` drops that failure.
Wrapper = Callable[[Failure], Value | None]


def as_element(failure: Failure) -> Value | None:
    """An error among the results. A stream among them is no error item."""
    return None if failure.stream else Many(result_of(failure.value))


class Raised(Exception):
    """The path goes on only in an `except` or `finally` block."""


class Frame(ABC):
    #: False while a lazy value is worked out, when there are no paths to follow.
    can_fork = False

    def __init__(self, analysis: Analysis, context: Context, state: State) -> None:
        self.analysis = analysis
        self.context = context
        self.body = context.body
        self.scope = context.body.scope
        self.state = state
        #: The flight of every error that the function catches or builds itself.
        self.own_flight = Flight(False)
        #: The lazy values of this run that have been worked out.
        self.run: Table = {}
        self.focus: Everything | None = None
        #: The expressions that are known to give failures, and those around them.
        self.eager: frozenset[ir.Expr] = frozenset()
        #: The failures that the statement in hand can give, by the expression that gives them.
        self.sources: dict[ir.Expr, tuple[Failure, ...]] = {}
        #: The expressions that were put off, and have turned out to give failures.
        self.missed: set[ir.Expr] = set()
        self.has_missed_stream = False
        #: The expressions that make the futures which a later call waits for.
        self.futures: dict[ir.Expr, tuple[Failure, ...]] = {}

    @abstractmethod
    def evaluate(self, expr: ir.Expr) -> Value:
        """It is lazy unless it has to do with the error."""

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments, at: ir.Expr) -> Value: ...

    @abstractmethod
    def receiver(self, method: ir.Scope) -> Value:
        """The `self` or `cls` of the method that is running, or that this scope is in."""

    @abstractmethod
    def within(self, lazy: Lazy) -> Frame:
        """A frame with the variables that a lazy value was made with."""

    def watch(self, place: ir.Expr, value: Value) -> None:  # noqa: B027
        """Told of each value that is stored, or added to a collection."""

    def need(self, expr: ir.Expr) -> Value:
        return self.force(self.evaluate(expr))

    def force(self, value: Value) -> Value:
        """The value with nothing lazy at its top."""
        if type(value) is Lazy:
            forced = self.analysis.forced(value)
            if forced.sources and value.context is self.context:
                self.missed |= forced.sources
                self.has_missed_stream |= forced.has_stream
                self.futures.update(forced.futures)
            return forced.value
        if type(value) is Union and any(type(option) is Lazy for option in value.options):
            return join_all(map(self.force, value.options))
        return value

    def later(self, at: ir.Expr, step: Hashable, work_out: Callable[[Frame], Value]) -> Lazy:
        """Puts off a step, which `at` and `step` identify."""
        return Lazy(self.context, at, step, work_out, {}, self.run)

    def each(self, value: Value, work: Callable[[Value], Value]) -> Value:
        """Applies an operation to each thing that a value may be. It raises only if all do."""
        found = options(self.force(value))
        if len(found) == 1:
            return work(found[0])
        return self.either([partial(work, option) for option in found])

    def either(self, ways: list[Callable[[], Value]]) -> Value:
        joined: Value = NOTHING
        raised = 0
        for way in ways:
            try:
                joined = join(joined, way())
            except Raised:
                raised += 1
        if raised and joined is NOTHING:
            raise Raised
        return joined

    def is_in_focus(self, expr: ir.Expr) -> bool:
        return not self.focus or self.focus.covers(expr)

    def role_of(self, name: str) -> Role | None:
        return self.analysis.catalogue.roles.get(name)

    def take(self, result: Result, at: ir.Expr) -> Value:
        """The value on this path. The failures get paths of their own, which start at `at`."""
        value, failures = result
        if not failures:
            return value
        if self.state.has_stream_error or not self.can_fork:
            value = join_all([value, *[cleared(f.value) for f in failures if not f.stream]])
        if self.state.has_stream_error:
            return value
        if self.state.flight and self.can_fork:
            value = join_all([value, *[f.value for f in failures if not f.stream]])
            failures = tuple(failure for failure in failures if failure.stream)
        if failures:
            self.sources[at] = self.sources.get(at, ()) + failures
        return value

    def call_for(self, callee: Value, arguments: Arguments, at: ir.Expr, wrap: Wrapper) -> Value:
        """Calls a function for a helper such as `map`, which gives the result inside something."""
        earlier = self.sources.pop(at, ())
        try:
            return self.call(callee, arguments, at)
        finally:
            found = [(failure, wrap(failure)) for failure in self.sources.pop(at, ())]
            wrapped = [failure._replace(value=value) for failure, value in found if value]
            if earlier or wrapped:
                self.sources[at] = (*earlier, *wrapped)

    def arise(self) -> bool:
        """Puts an error of the function's own in flight, unless a stream's error is.

        It can matter only as an item, so a function whose result is none has no such errors.
        """
        if not self.context.reach.is_for_items:
            return False
        if not self.state.flight:
            self.state.flight = self.own_flight
        return not self.state.has_stream_error

    def note(self, event: Event, at: ir.Expr) -> None:
        state = self.state
        if not state.flight or state.is_in(Round.EARLIER):
            return
        events = state.flight.trace.events
        events.setdefault(event, at)
        if event in HANDLING or event in PASSING:
            if not state.unrelated and (event in HANDLING or not state.is_singled_out):
                events.setdefault(Event.SEEN_FOR_SURE, at)
            if event is not Event.GIVEN_BACK and self._is_up_to_caller(at):
                events.setdefault(Event.UP_TO_CALLER, at)
            state.is_unseen = False
            state.is_singled_out |= event in SIGHTINGS

    def _is_up_to_caller(self, at: ir.Expr) -> bool:
        given = self.body.parameter_names - {self.scope.receiver_name}
        is_called = isinstance(at, ir.Call) and ir.dotted_name(at.func) in given
        return is_called or any(not given.isdisjoint(b.test.names) for b, _ in self.state.unrelated)

    def note_written(self, place: ir.Expr, is_call: bool = False) -> None:
        """Notes that an attribute of a parameter is set, or that a method of one is called."""
        if self.state.is_in(Round.EARLIER) or self.state.is_in(Round.LATER):
            return  # Other items are not the error's doing.
        while isinstance(place, ir.Attr | ir.Index) and not isinstance(place.base, ir.Name):
            place = place.base
        if isinstance(place, ir.Attr) and ir.last_name(place.base) in self.body.parameter_names:
            is_self = ir.last_name(place.base) == self.scope.receiver_name
            self.state.written |= {Written(place.name, is_self, is_call)}

    def note_consumer(self, consumer: Consumer) -> None:
        if self.state.flight:
            self.state.flight.trace.consumers.setdefault(consumer.site, consumer)

    def pass_on(self, value: Value, at: ir.Expr, event: Event, tags_count: bool = False) -> None:
        """Notes that a value leaves the function's hands.

        A tag that is only printed or used as a label tells nobody, unless `tags_count`.
        """
        if value.taint is Taint.ERROR or (value.taint is Taint.TAG and _tells(value, tags_count)):
            if any(isinstance(option, Error) for option in options(value)):
                self.note(Event.READ, at)
            self.note(event, at)
        elif value.taint and _holds_verdict(value):
            self.note(Event.SINGLED_OUT, at)
            self.note(Event.NOTED if event is Event.LOGGED else Event.ACTED_ON, at)

    def crash(self, at: ir.Expr, event: Event = Event.CRASHED) -> Value:
        """The error item lacks what the code takes for granted."""
        if not self.state.has_stream_error:
            return NOTHING
        self.note(event, at)
        raise Raised

    def abort(self) -> NoReturn:
        raise Raised


def _tells(value: Value, tags_count: bool) -> bool:
    if isinstance(value, Tag):
        return bool(value.success) or (tags_count and bool(value.values))
    return any(_tells(part, tags_count) for part in parts_of(value) if part.taint)


def _holds_verdict(value: Value) -> bool:
    if isinstance(value, Const):
        return value.basis >= Basis.OUTCOME
    return any(_holds_verdict(part) for part in parts_of(value) if part.taint)

"""Calling one of the project's functions: binding its arguments, and applying its summary."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import containers, stores
from iterlint.analysis.evidence import constant, is_tag_key
from iterlint.analysis.facts import HANDLING, PASSING, Event, Failure, Result, Summary, Trace
from iterlint.analysis.frame import FULL_REACH, ITEM_REACH, Analysis, Arguments, Frame, Reach
from iterlint.analysis.typed import declared, gives_iterator, is_inert
from iterlint.analysis.values import (
    DERIVED_ERROR,
    NONE,
    UNKNOWN,
    Bound,
    Broken,
    Class,
    Const,
    Error,
    Function,
    Job,
    Lazy,
    Many,
    Named,
    Param,
    Purpose,
    Record,
    Symbol,
    Tag,
    Taint,
    Union,
    Vague,
    Value,
    disowned,
    join_all,
    options,
    result_of,
    tuple_of,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body

_LONGEST_MODE = 40
#: A longer function is costly to run, so few of its settings are told apart.
_MOST_SPECIALISED_NODES = 100
_MOST_NODES_OF_A_SHORT_FUNCTION = 10


def call_function(frame: Frame, function: Function, arguments: Arguments, at: ir.Expr) -> Value:
    scope, taint = function.scope, max(arguments.taint, function.taint)
    if not taint and _is_enough_declared(frame, scope):
        return _as_declared(frame, function)
    reach = _reach_inside(frame, scope, taint)
    if taint and not scope.is_anonymous and (reach.steps < 0 or _is_out_of_hand(frame, at)):
        frame.note(Event.NOT_FOLLOWED, at)
        return call_unknown(frame, arguments.after(function), at)
    if taint and _only_rewords(frame, scope, arguments, at):
        frame.note(Event.NOT_FOLLOWED, at)
        return DERIVED_ERROR if frame.state.has_stream_error else Error()
    if not taint and reach.steps < 0:
        return _as_declared(frame, function)
    given = (*function.captured, *bind(frame, scope, arguments))
    if function.is_wrapped or is_stub(scope):
        call_unknown(frame, arguments, at)
    is_from_stream = bool(taint) and frame.state.has_stream_error
    summary = frame.analysis.summary(
        scope, function.purpose, given, is_from_stream, reach._replace(steps=max(reach.steps, 0))
    )
    if summary.trace:
        _replay(frame, summary, summary.trace, scope, at)
    value, failures = summary.result
    if scope.is_async and not scope.is_generator and function.purpose is Purpose.CALL:
        value = value if value.taint else Job(function, value)
        failures = tuple(
            f if f.stream else f._replace(value=Job(function, f.value)) for f in failures
        )
    if not scope.is_anonymous:
        failures = tuple(_under_name_of(function, failure, at) for failure in failures)
    return frame.take(Result(value, failures), at)


def _as_declared(frame: Frame, function: Function) -> Value:
    returns = function.scope.returns
    is_none = isinstance(returns, ir.Const) and returns.value is None
    value = NONE if is_none else declared(frame, returns) if returns else UNKNOWN
    return Job(function, value) if function.scope.is_async else value


def _is_enough_declared(frame: Frame, scope: ir.Scope) -> bool:
    """Whether the annotation of a function says all that matters of its result."""
    if scope.is_generator or not scope.returns:
        return False
    return is_inert(frame, scope.returns, frame.context.reach.is_for_items)


def _only_rewords(frame: Frame, scope: ir.Scope, arguments: Arguments, call: ir.Expr) -> bool:
    """Whether a helper is given nothing of the error but its text, which has been read already."""
    tainted = [option for value in arguments for option in options(value) if option.taint]
    if scope.is_anonymous or not all(isinstance(option, Error) for option in tainted):
        return False
    flight = frame.state.flight
    if flight and flight.is_from_stream:
        return Event.READ in flight.trace.events and not frame.body.is_discarded(call)
    return ir.last_name(scope.returns) == "str" and not any(isinstance(v, Const) for v in arguments)


def _reach_inside(frame: Frame, scope: ir.Scope, taint: Taint) -> Reach:
    reach = frame.context.reach
    if scope.is_generator and not scope.is_anonymous and not taint:
        return ITEM_REACH
    body = frame.analysis.project.body(scope)
    if scope.is_anonymous or body.is_thin or (body.is_recursive and frame.scope is scope):
        return reach
    if not taint and gives_iterator(frame, scope):
        return reach
    if taint < Taint.TAG or not frame.state.has_stream_error:
        is_short = not taint and len(body.graph.nodes) <= _MOST_NODES_OF_A_SHORT_FUNCTION
        return reach._replace(steps=reach.steps - (1 if is_short else 2))
    # A stream's error is followed twice as deep, counted from where it arrives.
    return Reach((reach if frame.context.is_from_stream else FULL_REACH).steps - 1)


def _is_out_of_hand(frame: Frame, call: ir.Expr) -> bool:
    """Whether nothing that one more helper does with the error can change a verdict."""
    flight = frame.state.flight
    if flight and flight.is_from_stream:
        return flight.trace.first(Event.PASSED_ON, Event.LOGGED) is not None
    # The function's own error only matters if it comes back.
    return frame.body.is_discarded(call) and ir.last_name(getattr(call, "func", None)) != "__init__"


def is_stub(scope: ir.Scope) -> bool:
    """A function with no body of its own stands for code that is elsewhere."""
    if scope.deferred:
        return False
    if not scope.body:
        return True
    *before, last = scope.body
    if not isinstance(last, ir.Raise) or not all(isinstance(s, ir.Evaluate) for s in before):
        return False
    raised = last.operands[:1]
    names = [ir.last_name(e.func if isinstance(e, ir.Call) else e) for e in raised]
    return names == ["NotImplementedError"]


def is_interface(analysis: Analysis, callee: Value) -> bool:
    """Whether it is a method of a protocol, which any class may have."""
    method = callee.callee if isinstance(callee, Bound) else None
    if not isinstance(method, Function) or not method.scope.owner or not is_stub(method.scope):
        return False
    return Role.PROTOCOL_BASE in analysis.classes.ancestry(method.scope.owner).roles


def producer_name(scope: ir.Scope) -> str:
    owner = scope.owner.name if scope.owner else ""
    if scope.name in (*containers.ITERATION_METHODS, *containers.STEP_METHODS, "__call__"):
        return owner or scope.name
    return f"{owner}.{scope.name}".lstrip(".")


def _under_name_of(function: Function, failure: Failure, at: ir.Expr) -> Failure:
    if not failure.stream:
        return failure
    name = producer_name(function.stands_for or function.scope)
    if function.captured and not function.stands_for and isinstance(at, ir.Call):
        name = ir.last_name(at.func) or name  # A wrapper goes by the name that it was given.
    stream = failure.stream._replace(name=name)
    if function.is_wrapped:  # The decorator may consume the stream itself.
        stream = stream._replace(may_be_other=True)
    return failure._replace(stream=stream)


def _replay(frame: Frame, summary: Summary, trace: Trace, callee: ir.Scope, at: ir.Expr) -> None:
    """Lets what happens to the error in a callee happen on this path."""
    state = frame.state
    was_unseen, unrelated = state.is_unseen, state.unrelated
    for event, place in trace.events.items():
        if event is Event.ARGUMENT_CHANGED:
            state.env = {name: stores.opened(value) for name, value in state.env.items()}
        elif event is Event.CRASHED_ON_VALUE and not callee.is_anonymous:
            frame.note(Event.CRASHED, at)
        elif event not in (Event.LOST, Event.SEEN_FOR_SURE):
            frame.note(event, place)
    if (
        state.flight
        and trace.first(*HANDLING, *PASSING)
        and Event.SEEN_FOR_SURE not in trace.events
    ):
        state.is_unseen = was_unseen and not summary.always_sees
        if not unrelated and frame.state.flight:
            _withdraw_certainty(frame.state.flight.trace, trace)
    if state.flight:
        state.flight.trace.keys |= trace.keys
        state.flight.trace.tags |= trace.tags
    for consumer in trace.consumers.values():
        if (consumer.via or consumer.site).scope.path != frame.scope.path:
            consumer = consumer._replace(via=at)
        frame.note_consumer(consumer)
    state.is_spent |= summary.spends
    if not summary.returns:
        frame.abort()


def _withdraw_certainty(ours: Trace, theirs: Trace) -> None:
    if ours.events.get(Event.SEEN_FOR_SURE) in theirs.events.values():
        del ours.events[Event.SEEN_FOR_SURE]


def bind(frame: Frame, scope: ir.Scope, arguments: Arguments) -> Named:
    """The parameters whose values can matter to the callee. It knows nothing of the others."""
    positional, keywords = list(arguments.positional), dict(arguments.keywords)
    given: dict[str, Value] = {}
    for parameter in scope.parameters:
        name = parameter.name
        if parameter.kind == "*":
            more = arguments.more_positional
            given[name] = Many(join_all([*positional, more])) if more else tuple_of(positional)
            positional = []
        elif parameter.kind == "**":
            rest = Record("mapping", tuple(keywords.items()), not arguments.more_keywords)
            is_item = arguments.more_keywords and arguments.more_keywords.taint
            given[name] = arguments.more_keywords if is_item and arguments.more_keywords else rest
        elif positional and not parameter.kind:
            given[name] = positional.pop(0)
        elif name in keywords:
            given[name] = keywords.pop(name)
        elif arguments.more_positional and not parameter.kind:
            given[name] = join_all([arguments.more_positional, UNKNOWN])
        elif not arguments.more_keywords and isinstance(parameter.default, ir.Const):
            given[name] = Const(parameter.default.value)
        elif (
            not arguments.more_keywords and parameter.default and ir.dotted_name(parameter.default)
        ):
            given[name] = frame.analysis.value_at(parameter.default)
    body = frame.analysis.project.body(scope)
    known = []
    for parameter in scope.parameters:
        value = given.get(parameter.name)
        is_receiver = parameter.name == scope.receiver_name
        if value is None or not (value.taint or is_receiver or _matters(body, parameter, value)):
            continue
        is_passed_through = parameter.name in body.passed_through
        if scope.kind is ir.ScopeKind.COMPREHENSION and not value.taint:
            known.append((parameter.name, frame.force(value)))
            continue
        value = frame.force(value) if is_passed_through else constant(frame, value)
        is_data = (is_passed_through and not parameter.annotation) or parameter.kind in ("*", "**")
        if (value := _as_argument(frame, value, is_receiver, is_data)) is not UNKNOWN:
            known.append((parameter.name, value))
    return tuple(known)


def _matters(body: Body, parameter: ir.Parameter, value: Value) -> bool:
    """Whether an argument with no error in it is worth a summary of its own."""
    if body.is_recursive:  # Each level would have other arguments.
        return isinstance(value, Const) and type(value.value) is bool
    if len(body.graph.nodes) > _MOST_SPECIALISED_NODES:
        is_flag = isinstance(value, Const) and type(value.value) is bool
        is_switch = parameter.name in body.modes or (is_flag and not body.scope.is_generator)
        return is_switch or not isinstance(value, Const | Record)
    return True


def _as_argument(frame: Frame, value: Value, is_receiver: bool, is_data: bool) -> Value:
    """As little of a value as the callee's summary needs, so that many calls share one."""
    match value:
        case Union():
            found = [_as_argument(frame, o, is_receiver, is_data) for o in value.options]
            return UNKNOWN if not value.taint and UNKNOWN in found else join_all(found)
        case Job():
            return _as_argument(frame, result_of(value), is_receiver, is_data)
        case _ if value.taint:
            return disowned(plain(frame, value))
        case Const(value=str(text)) if " " in text or len(text) > _LONGEST_MODE:
            return Const("some text")
        case Const(value=float()):
            return Vague.NUMBER
        case Const() | Symbol() | Function() | Bound() | Broken() | Vague.TEXT:
            return value
        case Record(cls=ir.Scope()) if is_receiver:
            return Record(value.kind, cls=value.cls, is_exact=value.is_exact, classes=value.classes)
        case Class() if is_receiver:
            return value
        case Record() if is_data:
            return disowned(plain(frame, replace(value, cls=None) if not value.fields else value))
    return UNKNOWN


def plain(frame: Frame, value: Value) -> Value:
    """The value with nothing lazy in it, and nothing that belongs to one function's run."""
    match value:
        case Lazy() | Param():
            return UNKNOWN
        case Union():
            return join_all(plain(frame, option) for option in value.options)
        case Record():
            fields = [
                (key, plain(frame, constant(frame, part) if _may_be_constant(key, value) else part))
                for key, part in value.fields
            ]
            return replace(value, fields=tuple(fields))
        case Many():
            values = value.values and plain(frame, value.values)
            return replace(value, element=plain(frame, value.element), values=values)
    return value


def _may_be_constant(key: str | int, record: Record) -> bool:
    return is_tag_key(key) or vocabulary.is_success_key(key) or record.kind == "mapping"


def call_unknown(frame: Frame, arguments: Arguments, at: ir.Expr) -> Value:
    """Code that cannot be read may do anything with the error, and its result may tell of it."""
    for value in arguments:
        frame.pass_on(value, at, Event.PASSED_ON)
    taint = arguments.taint
    if taint is Taint.ERROR:
        return DERIVED_ERROR if not frame.state.has_stream_error else UNKNOWN
    return Tag() if taint is Taint.TAG else UNKNOWN

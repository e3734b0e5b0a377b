"""What the helpers in the catalogue's `[roles]` do with their arguments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from iterlint.analysis import containers, jobs, members, methods, operators, predicates
from iterlint.analysis.evidence import built, constant
from iterlint.analysis.facts import Consumer, Event
from iterlint.analysis.frame import Arguments, Frame, Raised, as_element
from iterlint.analysis.functions import call_unknown
from iterlint.analysis.typed import resolved, with_declared
from iterlint.analysis.values import (
    DERIVED_ERROR,
    EITHER,
    NONE,
    NOTHING,
    UNKNOWN,
    Basis,
    Bound,
    Const,
    Error,
    External,
    Job,
    Many,
    Record,
    Residue,
    Super,
    Taint,
    TupleClass,
    Vague,
    Value,
    bounded,
    is_undecoded,
    join,
    join_all,
    options,
    result_of,
    tuple_of,
)
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir

_DEBUG_LEVEL = 10


class Call(NamedTuple):
    frame: Frame
    arguments: Arguments
    at: ir.Expr

    def argument(self, position: int, default: Value = UNKNOWN) -> Value:
        given = self.arguments.positional
        return (
            given[position] if position < len(given) else self.arguments.more_positional or default
        )

    def place(self, position: int) -> ir.Expr:
        """An argument as it is written."""
        written = self.at.arguments if isinstance(self.at, ir.Call) else ()
        return written[position].value if position < len(written) else self.at

    def stream(self, position: int = 0) -> Many:
        return containers.iterable(self.frame, self.argument(position), self.place(position))

    def streams(self, first: int = 0) -> list[Many]:
        return [self.stream(at) for at in range(first, max(len(self.arguments.positional), 1))]

    def collected(self) -> Many:
        """The first argument, read to its end."""
        stream = self.stream()
        containers.consume(self.frame, stream, self.place(0), "collect")
        if "key" in self.arguments.keywords and stream.taint:
            self.frame.call(self.arguments.keywords["key"], Arguments([stream.element]), self.at)
        element = UNKNOWN if stream.after_error == "raises" else stream.element
        return Many(element, is_short=stream.is_short, is_own=True)

    def pass_on(self, event: Event) -> None:
        for value in self.arguments:
            self.frame.pass_on(value, self.at, event)


def _pass_through(call: Call) -> Value:
    first = call.argument(0, next(iter(call.arguments.keywords.values()), UNKNOWN))
    for other in call.arguments:
        if other is not first:
            call.frame.pass_on(other, call.at, Event.PASSED_ON)
    return first


def _decode(call: Call) -> Value:
    def decoded(value: Value) -> Value:
        if not isinstance(value, Record) or not value.is_frame:
            return value
        call.frame.note_consumer(Consumer(call.at, "decode"))
        return replace(value, kind="mapping")

    text = _pass_through(call)
    return call.frame.each(text, decoded) if text.taint else text


def _transcode(call: Call) -> Value:
    if is_undecoded(call.argument(0)):
        return call.argument(0)
    return call_unknown(call.frame, call.arguments, call.at)


def _cast(call: Call) -> Value:
    value = call.argument(1)
    return value if value.taint else with_declared(call.frame, value, call.place(0))


def _list(call: Call) -> Value:
    if not call.arguments.positional and not call.arguments.more_positional:
        return Many(NOTHING, is_own=True)
    given = call.frame.force(call.argument(0))
    if (
        predicates.members_of(given) is not None
        and isinstance(given, Record)
        and given.kind == "tuple"
    ):
        return given
    collected = call.collected()
    is_bottomless = Const(0) in (call.argument(1), call.arguments.keywords.get("maxlen"))
    return Many(NOTHING) if is_bottomless else collected


def _dict(call: Call) -> Value:
    frame, arguments = call.frame, call.arguments
    parts = [frame.force(given) for given in arguments.positional[:1]]
    if parts and any(isinstance(o, Many) and o.values is None for o in options(parts[0])):
        pairs = call.collected().element
        keys, values = (containers.slot(frame, pairs, at, 2, -1, call.at) for at in (0, 1))
        return Many(containers.stored_form(keys), values, is_own=True)
    parts.append(
        Record("mapping", tuple((k, bounded(v)) for k, v in arguments.keywords.items()), True)
    )
    return operators.merged(frame, [*parts, *filter(None, [arguments.more_keywords])])


def _namespace(call: Call) -> Value:
    fields = tuple((key, bounded(value)) for key, value in call.arguments.keywords.items())
    return built(call.frame, Record("object", fields, is_inferred=True, is_own=True))


def _namedtuple(call: Call) -> Value:
    names = call.frame.force(call.argument(1))
    if isinstance(names, Const):
        return TupleClass(tuple(str(names.value).replace(",", " ").split()))
    listed = predicates.members_of(names) or []
    return (
        TupleClass(tuple(str(n.value) for n in listed if isinstance(n, Const)))
        if listed
        else UNKNOWN
    )


def _with_elements(streams: list[Many], element: Value) -> Many:
    leader = max(streams, key=lambda stream: stream.taint)
    return replace(leader, element=bounded(element), ordinary=None, is_own=False)


def _zip(call: Call) -> Value:
    if call.arguments.more_positional:  # `zip(*pairs)` gives the columns.
        row = call.arguments.more_positional
        found = [o for o in options(row) if isinstance(o, Record) and o.length and o.taint]
        return found[0].mapped(Many) if found else Many(Many(row))
    streams = call.streams()
    return _with_elements(streams, tuple_of(stream.element for stream in streams))


def _enumerate(call: Call) -> Value:
    stream = call.stream()
    return _with_elements([stream], tuple_of([Vague.NUMBER, stream.element]))


def _chain(call: Call) -> Value:
    streams = call.streams()
    chained = _with_elements(streams, join_all(stream.element for stream in streams))
    return replace(chained, after_error="continues") if chained.after_error == "stops" else chained


def _flatten(call: Call) -> Value:
    return containers.iterable(call.frame, call.stream().element, call.at)


def _map(call: Call) -> Value:
    streams = call.streams(first=1) or [Many(UNKNOWN)]
    elements = Arguments([stream.element for stream in streams])
    for stream in streams:
        containers.consume(call.frame, stream, call.place(1), "comprehension")
    try:
        return _with_elements(
            streams, call.frame.call_for(call.argument(0), elements, call.at, as_element)
        )
    except Raised:
        return Many(UNKNOWN)


def _filter(call: Call) -> Value:
    frame, stream, test = call.frame, call.stream(1), call.argument(0)
    if not stream.element.taint:
        return stream
    answer = (
        stream.element if test == NONE else frame.call(test, Arguments([stream.element]), call.at)
    )
    if predicates.may_be(predicates.truth(frame, answer, call.at), True):
        return stream
    containers.consume(frame, stream, call.place(1), "comprehension")
    return Many(UNKNOWN, is_short=True)


def _next(call: Call) -> Value:
    stream = call.stream()
    if not isinstance(call.at, ir.Call):
        return containers.one_of(stream)
    item = methods.next_item(call.frame, stream, call.at)
    if stream.is_short and isinstance(default := call.argument(1), Const):
        return join(item, Const(default.value, Basis.WITHHELD))
    return item


def _len(call: Call) -> Value:
    def length(value: Value) -> Value:
        if isinstance(value, Error):
            return predicates.sighting(call.frame, EITHER, call.at)
        if isinstance(value, Record) and value.kind == "exception" and value.taint:
            return call.frame.crash(call.at)
        if isinstance(value, Many) and _holds_only_failures(value):
            return predicates.sighting(call.frame, EITHER, call.at)
        if isinstance(value, Many):
            containers.consume(call.frame, value, call.place(0), "collect")
        return Residue.COUNT if isinstance(value, Many) and value.is_short else UNKNOWN

    value = call.argument(0)
    return call.frame.each(result_of(value), length) if value.taint else UNKNOWN


def _holds_only_failures(collection: Many) -> bool:
    return isinstance(collection.element, Error)


def _any(call: Call) -> Value:
    collected = call.collected()
    answers = predicates.answers(predicates.truth(call.frame, collected.element, call.at))
    return Const(EITHER, max(answer.basis for answer in answers))


def _sum(call: Call) -> Value:
    collected = call.collected()
    found = [o.basis for o in options(collected.element) if isinstance(o, Const) and o.basis]
    if Basis.SIGHTING in found or isinstance(collected.element, Error):
        return predicates.sighting(call.frame, EITHER, call.at)
    if collected.element.taint >= Taint.TAG:
        return operators.operate(call.frame, "+", [call.argument(1), collected.element], call.at)
    return Residue.COUNT if collected.is_short or found else UNKNOWN


def _max(call: Call) -> Value:
    if len(call.arguments.positional) != 1:
        return join_all([UNKNOWN, *[value for value in call.arguments if value.taint]])
    return containers.one_of(call.collected())


def _getattr(call: Call) -> Value:
    frame, name = call.frame, constant(call.frame, call.argument(1))
    has_default = len(call.arguments.positional) > 2

    def look_up(value: Value) -> Value:
        if not isinstance(name, Const):
            return containers.item(frame, value, name, call.at) if value.taint else _dispatch(name)
        is_lacking = (isinstance(value, Const) and value.basis) or (
            isinstance(value, Record) and _lacks(value, str(name.value))
        )
        if has_default and is_lacking:
            default = call.argument(2)
            return Const(default.value, Basis.FIELD) if isinstance(default, Const) else default
        return members.attribute(frame, value, str(name.value), call.at)

    return frame.each(result_of(resolved(frame, call.argument(0))), look_up)


def _dispatch(name: Value) -> Value:
    """What `getattr` finds under a name that is made from the error's tag depends on that tag."""
    return name if name.taint >= Taint.TAG else UNKNOWN


def _lacks(record: Record, name: str) -> bool:
    if record.get(name) is not None or not record.taint:
        return False
    is_bare = record.kind == "exception" and not record.cls and not record.is_inferred
    return (
        name in record.absent
        or record.kind == "missing"
        or (is_bare and not hasattr(BaseException, name))
    )


def _hasattr(call: Call) -> Value:
    name = constant(call.frame, call.argument(1))

    def test(value: Value) -> Value:
        if isinstance(value, Const) and value.value is None and value.basis:
            return Const(False, value.basis)
        if not isinstance(value, Record) or value.taint < Taint.TAG:
            return (
                predicates.sighting(call.frame, EITHER, call.at)
                if isinstance(value, Error)
                else predicates.UNDECIDED
            )
        if not isinstance(name, Const) or (
            value.kind in ("mapping", "text", "tuple") and value.is_inferred
        ):
            return predicates.UNDECIDED
        return predicates.has_field(call.frame, value, str(name.value), call.at)

    value = call.argument(0)
    return call.frame.each(result_of(value), test) if value.taint else predicates.UNDECIDED


def _super(call: Call) -> Value:
    method = call.frame.scope.method
    if not method or not method.owner or not method.parameters:
        return UNKNOWN
    return Super(call.frame.receiver(method), method.owner)


def _schedule(call: Call) -> Value:
    return call.frame.each(call.argument(0), _as_job)


def _as_job(awaitable: Value) -> Job:
    if isinstance(awaitable, Job):
        return awaitable
    return Job(awaitable if isinstance(awaitable, External) else UNKNOWN, awaitable)


def _idle(call: Call) -> Value:
    if any(call.arguments):
        return call_unknown(call.frame, call.arguments, call.at)
    return Job(NONE, UNKNOWN)


def _log(call: Call) -> Value:
    call.pass_on(Event.LOGGED)
    return NONE


def _log_at_level(call: Call) -> Value:
    level = constant(call.frame, call.argument(0)) if call.arguments.taint else UNKNOWN
    is_named = isinstance(level, External) and call.frame.role_of(level.name) is Role.DEBUG_LEVEL
    return NONE if is_named or level in (Const(_DEBUG_LEVEL), Const("DEBUG")) else _log(call)


def _exit(call: Call) -> Value:
    call.pass_on(Event.LOGGED)
    call.frame.note(Event.ABORTED, call.at)
    call.frame.abort()


def _handler(call: Call) -> Value:
    if call.arguments.taint >= Taint.TAG:
        call.frame.note(Event.READ, call.at)
        call.frame.note(Event.ACTED_ON, call.at)
    return UNKNOWN


def _traceback(call: Call) -> Value:
    if call.arguments.taint:
        return operators.text_of(call.frame, list(call.arguments))
    node = call.frame.body.node_at(call.at)
    return Error() if node and node.handler and call.frame.arise() else UNKNOWN


def _field(call: Call) -> Value:
    keywords = call.arguments.keywords
    if factory := keywords.get("default_factory") or keywords.get("factory"):
        return call.frame.call(factory, Arguments(), call.at)
    return keywords.get("default") or call.argument(0)


def _number(call: Call) -> Value:
    return DERIVED_ERROR if call.arguments.taint is Taint.ERROR else Vague.NUMBER


def _partial(call: Call) -> Value:
    given = call.arguments.skipping(1)
    if given.more_positional or given.more_keywords:
        call.pass_on(Event.PASSED_ON)
        return UNKNOWN
    keywords = tuple((key, bounded(value)) for key, value in given.keywords.items())
    return Bound(
        bounded(call.frame.force(call.argument(0))), tuple(map(bounded, given.positional)), keywords
    )


def _empty(call: Call) -> Value:
    is_mapping = any(
        isinstance(o, External) for o in options(constant(call.frame, call.argument(0)))
    )
    return Many(NOTHING, NOTHING if is_mapping else None, is_own=True)


MODELS: dict[Role, Callable[[Call], Value]] = {
    Role.PASS_THROUGH: _pass_through,
    Role.SLICE: lambda call: call.stream(),
    Role.LAST_ARGUMENT: _cast,
    Role.ENCODE: lambda c: operators.text_of(c.frame, [c.frame.force(c.argument(0))]),
    Role.DECODE: _decode,
    Role.TRANSCODE: _transcode,
    Role.NUMBER: _number,
    Role.PROCESS_OUTPUT: lambda call: Vague.PROCESS_OUTPUT,
    Role.TRACEBACK: _traceback,
    Role.INERT: lambda call: UNKNOWN,
    Role.ANY: _any,
    Role.BOOL: lambda call: predicates.truth(call.frame, call.argument(0), call.at),
    Role.CHAIN: _chain,
    Role.COUNTER: lambda call: Many(call.collected().element, Vague.NUMBER, is_own=True),
    Role.DICT: _dict,
    Role.EMPTY: _empty,
    Role.ENUMERATE: _enumerate,
    Role.FILTER: _filter,
    Role.FLATTEN: _flatten,
    Role.GETATTR: _getattr,
    Role.HASATTR: _hasattr,
    Role.ISINSTANCE: lambda c: predicates.is_instance(c.frame, c.argument(0), c.argument(1), c.at),
    Role.LEN: _len,
    Role.LIST: _list,
    Role.MAP: _map,
    Role.MAX: _max,
    Role.NAMEDTUPLE: _namedtuple,
    Role.NAMESPACE: _namespace,
    Role.NEXT: _next,
    Role.PARTIAL: _partial,
    Role.SUM: _sum,
    Role.SUPER: _super,
    Role.TYPE: lambda call: call.frame.each(call.argument(0), members.type_of),
    Role.ZIP: _zip,
    Role.SUBMIT: lambda call: jobs.submitted(*call),
    Role.SUBMIT_SECOND: lambda call: jobs.submitted(*call, position=1),
    Role.SCHEDULE: _schedule,
    Role.IDLE: _idle,
    Role.LOG: _log,
    Role.DEBUG_LOG: lambda call: NONE,
    Role.LOG_AT_LEVEL: _log_at_level,
    Role.EXIT: _exit,
    Role.HANDLER: _handler,
    Role.FIELD: _field,
    Role.TEST_DOUBLE: lambda call: Vague.TEST_DOUBLE,
}

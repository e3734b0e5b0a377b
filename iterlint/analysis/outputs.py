"""From the record of a run to the function's summary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from iterlint.analysis import containers, declared
from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import HANDLING, Event, Failure, Result, Summary, Trace, distinct
from iterlint.analysis.frame import Frame
from iterlint.analysis.functions import is_stub, plain, producer_name
from iterlint.analysis.inference import after_error, infer
from iterlint.analysis.record import Output, RunRecord
from iterlint.analysis.told import seen_from_caller
from iterlint.analysis.typed import is_unknown, with_declared
from iterlint.analysis.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Error,
    Many,
    Purpose,
    Record,
    Standing,
    Taint,
    Value,
    bounded,
    cleared,
    disowned,
    join,
    join_all,
    options,
    result_of,
)
from iterlint.ir import nodes as ir
from iterlint.ir.walk import statements_in


def summarise(frame: Frame, record: RunRecord) -> Summary:
    scope, purpose = frame.scope, frame.context.purpose
    if purpose is Purpose.CONSTRUCT:
        env = record.final.env if record.final else {}
        result = Result(env.get(scope.parameters[0].name, UNKNOWN) if scope.parameters else UNKNOWN)
    elif record.given:
        result = Result(_with_given_error(frame, record))
    elif scope.kind is ir.ScopeKind.COMPREHENSION:
        found = given_back(frame, record.yields.values(), keeps_streams=True)
        wrapped = [f._replace(value=_collected(frame, f.value, f)) for f in found.failures]
        result = Result(_collected(frame, found.value, None), tuple(wrapped))
    elif purpose is Purpose.ENTER:
        result = given_back(frame, record.yields.values())
    elif scope.is_generator or purpose is Purpose.ITERATE:
        outputs = record.yields if scope.is_generator else record.returns
        result = _with_annotation(frame, record, infer(frame, outputs.values()))
    else:
        result = _with_annotation(frame, record, _returned(frame, record))
    if not record.given:
        return Summary(result)
    trace = record.given.trace
    # A comprehension that leaves items out is where they are lost.
    is_filter = scope.is_anonymous and any(isinstance(s, ir.If) for s in statements_in(scope.body))
    if result.value.taint >= Taint.TAG and not is_filter:
        relays = {at: c._replace(is_relay=True) for at, c in trace.consumers.items()}
        trace = replace(trace, consumers=relays)
    returns = record.final is not None or scope.is_generator or is_stub(scope)
    if not record.final or scope.is_generator:
        return Summary(result, trace, returns, bool(record.final and not record.final.is_unseen))
    return Summary(result, trace, returns, not record.final.is_unseen, record.final.is_spent)


def _with_given_error(frame: Frame, record: RunRecord) -> Value:
    """What the function gives for arguments that carry an error."""
    scope = frame.scope
    if not scope.is_generator:
        found = [output.value for output in record.returns.values() if _is_ours(output, record)]
        return disowned(join_all(found)) if found else NONE if not is_stub(scope) else UNKNOWN
    outputs = [output for output in record.yields.values() if output.flight is record.given]
    element = join_all(output.value for output in outputs)
    if frame.context.purpose is Purpose.ENTER:
        return element if outputs else UNKNOWN
    if not element.taint:
        return replace(_collected(frame, UNKNOWN, None), is_short=not record.counts_failed_item)
    stream = _collected(frame, element, None)
    was_lazy = any(isinstance(v, Many) and v.after_error for _, v in frame.context.given)
    outcome = after_error(set().union(*[output.sequels for output in outputs]))
    if scope.comprehension_kind == "generator" and (was_lazy or not scope.is_anonymous):
        return replace(stream, after_error=outcome)
    return Many(UNKNOWN) if outcome == "raises" else stream


def _is_ours(output: Output, record: RunRecord) -> bool:
    return output.flight is None or output.flight is record.given


def _collected(frame: Frame, element: Value, failure: Failure | None) -> Many:
    """The list, dict or generator that a comprehension makes of its elements."""
    kind = frame.scope.comprehension_kind
    if kind == "dict" and frame.scope.body and isinstance(loop := frame.scope.body[0], ir.For):
        keys, values = (containers.slot(frame, element, at, 2, -1, loop.site) for at in (0, 1))
        return Many(containers.stored_form(keys), containers.stored_form(values), is_own=True)
    is_lazy = kind == "generator" and failure is not None and failure.form is not None
    after = failure.form.after_error if is_lazy and failure and failure.form else None
    return Many(containers.stored_form(element), after_error=after, is_own=kind != "generator")


def _returned(frame: Frame, record: RunRecord) -> Result:
    result = given_back(frame, record.returns.values())
    if frame.body.can_fall_off and not is_stub(frame.scope):
        result = Result(join(result.value, NONE), result.failures)
    # A function that returns a stream on some paths may return a finished result on others.
    streaming = {o.at for o in record.returns.values() if o.flight and o.flight.failure}
    if any(o.at not in streaming and o.value != NONE for o in record.returns.values()):
        failures = [
            f._replace(stream=f.stream and f.stream._replace(may_be_other=True))
            for f in result.failures
        ]
        return Result(result.value, tuple(failures))
    return result


def given_back(
    frame: Frame, outputs: Iterable[Output], keeps_streams: bool = False, is_store: bool = False
) -> Result:
    """What these returns or stores give. A stream stays one; a single item is only an error."""
    value: Value = NOTHING
    failures: list[Failure] = []
    for output in outputs:
        for option in options(disowned(output.value)):
            origin = output.flight.failure if output.flight else None
            if option.taint >= Taint.TAG:
                found = list(
                    _failure(frame, output, bounded(option), origin, keeps_streams, is_store)
                )
                failures += found
                value = value if found or origin else join(value, bounded(cleared(option)))
            elif not origin:
                value = join(value, bounded(cleared(option)))
    return Result(value, distinct(failures))


def _failure(
    frame: Frame,
    output: Output,
    value: Value,
    origin: Failure | None,
    keeps_streams: bool,
    is_store: bool,
) -> Iterator[Failure]:
    if not origin or not origin.stream or not output.flight:
        if is_store or keeps_streams or _is_error_itself(value):
            yield Failure(value, state=output.written)
        return
    stream, form, trace = origin.stream, origin.form, output.flight.trace
    contract = stream.contract._replace(tool_errors=None)
    held = result_of(value)
    if (
        origin.is_tool_response
        or (contract.runs == "job" and not keeps_streams)
        or (stream.waiter and not trace.first(Event.WAITED_FOR))
        or (stream.is_parameter and frame.context.purpose is not Purpose.GENERAL)
    ):
        return
    if keeps_streams:
        is_lazy = frame.scope.comprehension_kind == "generator"
        contract = contract._replace(delivery="stream" if is_lazy else "list", dropped="allowed")
    elif isinstance(held, Many) and not held.after_error and contract.delivery == "stream":
        contract = contract._replace(delivery="list", dropped="results-discarded")
    elif not isinstance(held, Many) and contract.delivery != "value" and not contract.at:
        # Raw text in an object of any class would make a stream of half of an HTTP client.
        if not _has_collection(held) or (origin.frame and _is_object(held)):
            return
        contract = contract._replace(dropped="allowed")
    exemption = origin.exemption or (Exemption.DEPENDS_ON_A_SETTING if output.is_modal else None)
    report = trace.first(*HANDLING, *(() if is_store else (Event.PASSED_ON, Event.LOGGED)))
    if not exemption and report and not _only_read(trace, output):
        exemption, is_open = Exemption.REPORTED_UPSTREAM, Event.UP_TO_CALLER in trace.events
        origin = origin._replace(excused_at=report, is_excuse_open=is_open)
    if form and not form.emitter and not keeps_streams:
        form = form._replace(emitter=output.at)
    stream = stream._replace(contract=contract, waiter=None)
    state = seen_from_caller(origin.state, output.flight.source)
    yield origin._replace(
        value=plain(frame, value), stream=stream, form=form, exemption=exemption, state=state
    )


def _is_error_itself(value: Value) -> bool:
    """Whether a result could be told for an error. Text, or something deep inside it, could not."""
    value = result_of(value)
    if isinstance(value, Many):
        return any(map(_is_error_itself, options(value.element)))
    if not isinstance(value, Record):
        return False
    parts = [option for _, part in value.fields for option in options(part)]
    return value.standing is not Standing.PLAIN or any(
        isinstance(part, Error)
        or (isinstance(part, Record) and part.standing is not Standing.PLAIN)
        for part in parts
    )


def _only_read(trace: Trace, output: Output) -> bool:
    """`return errors` reads the error only to hand it over."""
    return all(
        place is output.at
        for event, place in trace.events.items()
        if event in (*HANDLING, Event.PASSED_ON, Event.LOGGED)
    )


def _is_object(value: Value) -> bool:
    return isinstance(value, Record) and value.kind == "object"


def _has_collection(value: Value) -> bool:
    if isinstance(value, Many):
        return value.taint >= Taint.TAG
    return (
        isinstance(value, Record)
        and value.standing is Standing.PLAIN
        and any(_has_collection(p) for _, p in value.fields)
    )


def _with_annotation(frame: Frame, record: RunRecord, result: Result) -> Result:
    """An annotation is believed where the body cannot be followed."""
    scope = frame.scope
    annotation = scope.returns
    if annotation is None or not frame.is_in_focus(annotation):
        is_elsewhere = is_stub(scope) and not scope.is_generator
        return Result(UNKNOWN, result.failures) if is_elsewhere else result
    declaration = declared.read(frame, annotation)
    if declaration.errors and not declaration.has_others:  # Every item is an error.
        return Result(Many(NOTHING), tuple(f for f in result.failures if not f.form))
    value = result.value
    if not scope.is_generator:
        receiver = frame.receiver(scope) if scope.receiver_name else UNKNOWN
        value = with_declared(frame, value, annotation, receiver)
    taken = [failure for _, failure in record.flights if not failure.frame]
    takes_stream = any(not (f.stream and f.stream.is_parameter) for f in taken)
    if takes_stream or any(f.stream and not f.frame for f in result.failures):
        return Result(value, result.failures)
    return Result(value, result.failures + _stated(frame, result.value, declaration, annotation))


def _stated(
    frame: Frame, value: Value, declaration: declared.Declaration, annotation: ir.Expr
) -> tuple[Failure, ...]:
    """The failures that only the annotation tells of."""
    library = declaration.library
    if not (declaration.errors or library) or (library and library.calls):
        return ()
    is_opaque = is_stub(frame.scope) or _is_opaque(frame, value, declaration)
    if not is_opaque or _passes_on_parameter(frame, declaration):
        return ()
    tested = _classes_tested(frame)
    errors = tuple(e for e in declaration.errors if tested.isdisjoint(e.error_classes[:1]))
    name = producer_name(frame.scope)
    return declared.failures(declaration._replace(errors=errors), name, annotation)


def _is_opaque(frame: Frame, value: Value, declaration: declared.Declaration) -> bool:
    """Whether the body leaves open what the items are, or what is in their error slot."""
    found = options(result_of(frame.force(value)))
    items = [o for m in found if isinstance(m, Many) for o in options(frame.force(m.element))]
    slots = {key for e in declaration.errors if e.length for key, part in e.fields if part.taint}
    parts = [item.get(key) or NONE for item in items if isinstance(item, Record) for key in slots]
    held = [option for part in parts for option in options(frame.force(part))]
    return any(map(is_unknown, (*found, *items, *held)))


def _passes_on_parameter(frame: Frame, declaration: declared.Declaration) -> bool:
    """Whether it takes a stream like the one that it gives. Its caller knows what that holds."""
    taken = [declared.read(frame, p.annotation) for p in frame.scope.parameters if p.annotation]
    return any(d.errors == declaration.errors and d.library == declaration.library for d in taken)


def _classes_tested(frame: Frame) -> set[str]:
    """A function that tests for an error's class has its own plans for that error."""
    tests = [c.operands[-1] for c in frame.body.calls if ir.last_name(c.func) == "isinstance"]
    tests += [
        e.operands[1]
        for e in frame.body.expressions
        if isinstance(e, ir.Compare) and e.relation == "instance of"
    ]
    return {ir.last_name(part) for test in tests for part in test.walk()}

"""The methods of lists, dicts, queues, strings and streams."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis import containers, operators, predicates, probes, stores
from iterlint.analysis.evidence import constant
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.values import (
    DERIVED_ERROR,
    NONE,
    NOTHING,
    UNKNOWN,
    Const,
    Error,
    Job,
    Many,
    Probe,
    Record,
    Tag,
    Taint,
    TypeOf,
    Vague,
    Value,
    disowned,
    join,
    join_all,
    options,
    tuple_of,
)
from iterlint.contracts.roles import Role
from iterlint.contracts.vocabulary import normalised
from iterlint.ir import nodes as ir

ADD_ONE = ("append", "appendleft", "add", "insert", "put", "put_nowait")
ADD_ALL = ("extend", "extendleft", "update")
#: The methods that leave a dict's keys as they are.
READ_ONLY = frozenset(("get", "items", "keys", "values", "copy"))
_TAKE = ("get", "get_nowait", "pop", "popleft")
_NEXT = ("__next__", "__anext__", "asend")
_SAME_TEXT = (
    *("decode", "encode", "strip", "lstrip", "rstrip", "lower", "upper", "casefold", "replace"),
    *("removeprefix", "removesuffix"),
)
_SPLIT = ("split", "rsplit", "splitlines", "partition", "rpartition")
_SEARCH = ("startswith", "endswith", "find", "rfind", "count")


def call_method(frame: Frame, receiver: Value, call: ir.Call, arguments: Arguments) -> Value | None:
    """`None` if the method is not one of these."""
    assert isinstance(call.func, ir.Attr)
    name, place = call.func.name, call.func.base
    match receiver:
        case Job():
            is_asked = frame.analysis.catalogue.method_roles.get(name) is Role.ASK
            if is_asked and name != "result":
                frame.pass_on(receiver, call, Event.PASSED_ON)
            return receiver.result if name == "result" else None
        case Many():
            return _of_collection(frame, receiver, name, place, arguments, call)
        case Record() if receiver.get(name) is None and not receiver.cls:
            return _of_record(frame, receiver, name, place, arguments, call)
        case Probe():
            return _of_probe(frame, receiver, name, arguments.positional)
        case Tag() | TypeOf():
            return _of_tag(frame, receiver, name, arguments, call)
        case Const(value=str()) | Vague.TEXT if name in ("join", "format"):
            parts = list(arguments)
            if name == "join" and parts:
                joined = containers.iterable(frame, parts[0], call)
                containers.consume(frame, joined, call.arguments[0].value, "collect")
                parts = [joined]
            return operators.formatted(frame, [receiver, *parts])
        case Vague.PROCESS_OUTPUT if name in frame.analysis.catalogue.frame_readers:
            return None
        case Vague.PROCESS_OUTPUT | Vague.TEXT if not arguments.taint:
            return receiver if name in _SAME_TEXT else UNKNOWN
    return None


def _of_collection(
    frame: Frame, held: Many, name: str, place: ir.Expr, arguments: Arguments, call: ir.Call
) -> Value | None:
    given = arguments.positional
    if name in (*ADD_ONE, *ADD_ALL) and given and not held.after_error:
        return _add(frame, held, name, place, given[-1], call)
    if name in _NEXT or (name in _TAKE and held.values is None and not held.after_error):
        return next_item(frame, held, call)
    role = frame.analysis.catalogue.method_roles.get(name) if held.after_error else None
    if role is Role.DRAIN:
        containers.consume(frame, held, call, "collect")
        return held
    if name in (*containers.ITERATION_METHODS, "copy", "keys") or role is Role.SAME_STREAM:
        return replace(held, values=None) if name == "keys" else held
    if held.values is not None and name in ("values", "items"):
        return Many(held.values if name == "values" else tuple_of([held.element, held.values]))
    if held.values is not None and name in _TAKE and given:
        return disowned(containers.item(frame, held, given[0], call))
    if name in ("count", "index") and given:
        return predicates.compare(frame, "in", given[0], held, call)
    if name == "sort" and "key" in arguments.keywords:
        frame.call(arguments.keywords["key"], Arguments([held.element]), call)
    return NONE if name in ("sort", "reverse", "clear") else None


def next_item(frame: Frame, stream: Many, call: ir.Call) -> Value:
    """In a loop, one call meets every item. Otherwise the failed item may be for a later call."""
    containers.consume(frame, stream, call, "take")
    node = frame.body.node_at(call)
    is_repeated = node is not None and (node.in_loop or node.is_loop_test)
    return disowned(stream.element) if is_repeated else containers.one_of(stream)


def _add(frame: Frame, held: Many, name: str, place: ir.Expr, added: Value, call: ir.Call) -> Value:
    if name in ADD_ALL and held.values is not None:
        frame.pass_on(added, call, Event.PASSED_ON)
        return NONE
    if name in ADD_ALL:
        added = elements_of(frame, added, call.arguments[-1].value)
    stores.update(frame, place, stores.extended(frame, held, added), added)
    return NONE


def elements_of(frame: Frame, value: Value, at: ir.Expr) -> Value:
    """The elements of an iterable, which is only looked into if they are needed."""
    if not value.taint:
        lazy = frame.later(at, "elements", lambda f: containers.iterable(f, value, at).element)
        return replace(lazy, operand=value)
    stream = containers.iterable(frame, value, at)
    containers.consume(frame, stream, at, "collect")
    return stream.element if stream.after_error != "raises" else UNKNOWN


def _of_record(
    frame: Frame, record: Record, name: str, place: ir.Expr, arguments: Arguments, call: ir.Call
) -> Value | None:
    given = arguments.positional
    if record.kind == "tuple" and name in (*ADD_ONE, *ADD_ALL) and given:
        held = replace(containers.iterable(frame, record, call), is_own=record.is_own)
        return _add(frame, held, name, place, given[-1], call)
    is_library_object = record.kind == "object" and not record.taint
    if record.kind in ("exception", "missing", "tuple") or is_library_object:
        return None
    if name in ("get", "pop", "setdefault") and given:
        default = given[1] if given[1:] else arguments.keywords.get("default", NONE)
        found = containers.item(frame, record, given[0], call, default)
        if name == "setdefault":
            frame.pass_on(default, call, Event.PASSED_ON)
        return disowned(found)
    if name == "update" and record.kind == "mapping":
        parts = [*given, Record("mapping", tuple(arguments.keywords.items()), closed=True)]
        parts += [arguments.more_keywords] if arguments.more_keywords else []
        changed = operators.merged(frame, [record, *parts])
        if isinstance(changed, Record | Many):
            changed = replace(changed, is_own=record.is_own)
        stores.update(frame, place, changed, join_all(parts))
        return NONE
    if name in ("items", "values", "keys"):
        return _entries(frame, record, name, call)
    if record.kind != "object" and record.taint:
        return _of_text(frame, record, name, given, call)
    return record if record.kind == "text" and name in _SAME_TEXT else None


def _entries(frame: Frame, record: Record, name: str, call: ir.Call) -> Value:
    parts = join_all([*[part for _, part in record.fields], NOTHING if record.closed else UNKNOWN])
    if name == "keys":
        return record
    if record.taint is Taint.ERROR and not record.is_own:
        frame.note(Event.READ, call)
    return Many(parts if name == "values" else tuple_of([UNKNOWN, parts]))


def _of_text(
    frame: Frame, record: Record, name: str, given: list[Value], call: ir.Call
) -> Value | None:
    """A record may still be encoded, and is then handled as text."""
    if name in _SAME_TEXT:
        return record
    if name in _SPLIT:
        return Many(record)
    if name in _SEARCH and given:
        answer = predicates.has_part(
            frame, replace(record, kind="text"), constant(frame, given[0]), call
        )
        return join(answer, predicates.UNDECIDED)
    return None


def _of_probe(frame: Frame, probe: Probe, name: str, given: list[Value]) -> Value:
    if name in _TAKE and given:
        return probes.read(frame, probe, constant(frame, given[0]))
    if name in _SEARCH:
        sought = [part for value in given[:1] for part in predicates.members_of(value) or [value]]
        probes.compare(frame, [constant(frame, part) for part in sought])
    return probe if name in _SAME_TEXT else Many(probe) if name in _SPLIT else UNKNOWN


def _of_tag(
    frame: Frame, tag: Tag | TypeOf, name: str, arguments: Arguments, call: ir.Call
) -> Value:
    for argument in arguments:
        frame.pass_on(argument, call, Event.PASSED_ON)
    if name in _SAME_TEXT and name not in ("replace", "removeprefix", "removesuffix"):
        return tag
    if name not in ("startswith", "endswith") or not arguments.positional:
        return Tag()
    wanted = frame.force(arguments.positional[0])
    affixes = [constant(frame, affix) for affix in predicates.members_of(wanted) or options(wanted)]
    texts = tuple(normalised(a.value) for a in affixes if isinstance(a, Const))
    if isinstance(tag, TypeOf):
        tag = Tag(tag.record.error_classes)
    if len(texts) < len(affixes):
        return Tag()
    return predicates.matches_text(frame, tag, lambda value: getattr(value, name)(texts), call)


def by_role(frame: Frame, receiver: Value, name: str, call: ir.Call) -> Value | None:
    """A method that an error item has from a library, such as `model_dump`."""
    role = frame.analysis.catalogue.method_roles.get(name)
    if isinstance(receiver, Error):
        frame.note(Event.READ, call)
        return DERIVED_ERROR
    if not isinstance(receiver, Record) or receiver.kind == "exception" or name in receiver.absent:
        return None
    if role is Role.COPY:
        is_mapping = receiver.kind == "object" and "copy" not in name and name != "_replace"
        return (
            replace(receiver, kind="mapping", cls=None, closed=False, length=None)
            if is_mapping
            else receiver
        )
    if role is Role.ENCODE:
        return operators.text_of(frame, [receiver])
    return receiver if role is Role.ASK else None

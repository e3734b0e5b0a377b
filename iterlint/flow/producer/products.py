"""The contract of one of the project's functions: its own errors, and those that it passes on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from iterlint.contracts.describe import describe
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Either, Fault, Item, Key, Many, Shape, Tag
from iterlint.contracts.vocabulary import is_error_key
from iterlint.flow.consumer.fates import Outcome
from iterlint.flow.producer.continuation import continuation, enclosing_loop
from iterlint.flow.producer.declared import Declared
from iterlint.flow.producer.guards import conditions
from iterlint.flow.producer.inference import OwnErrors
from iterlint.flow.values import (
    carriers,
    depth,
    field,
    is_unclaimed,
    options,
    parts,
    sort_key,
    with_owner,
)
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

#: A recursive wrapper could nest its items for ever.
_MAX_NESTING = 5
_NEVER_ITERATED = "stream-never-iterated"


def generated(
    resolver: Resolver,
    scope: Statement,
    own: OwnErrors,
    declared: Declared,
    outcomes: Sequence[Outcome],
) -> Contract | None:
    if own.are_all or declared.are_all_errors:
        return Contract("inferred", ())
    forms = list(own.forms)
    note = ""
    for outcome in outcomes:
        upstream = outcome.stream.contract
        for form, trace in outcome.traces if upstream.errors else ():
            for value, statement in trace.yielded:
                # A future's result is read through its channel, and is no error.
                shapes = [
                    s for s in _whole_items(value) if upstream.runs != "futures" or s == form.shape
                ]
                if statement not in own.statements:
                    note = note or ("" if forms or not shapes else upstream.note)
                    forms += _relayed(resolver, form, shapes, statement)
    if declared.contract and not own.forms:
        if not forms:
            return declared.contract
        forms += declared.contract.errors
    return Contract("inferred", _merged(forms, scope), note=note) if forms else None


def returned(
    resolver: Resolver, scope: Statement, declared: Declared, outcomes: Sequence[Outcome]
) -> Contract | None:
    contract: Contract | None = None
    forms: list[ErrorForm] = []
    returns: set[Statement] = set()
    for outcome in outcomes:
        upstream = outcome.stream.contract
        for form, trace in outcome.traces:
            for at, stream, statement in _returned_streams(trace.returned):
                found = upstream.relayed()._replace(id="inferred", at=at)
                if not is_unclaimed(stream):
                    if outcome.is_seen_at_home:
                        continue
                    if upstream.delivery == "stream":
                        found = found._replace(delivery="list", dropped="results-discarded")
                contract = contract or found
                if (found.at, found.delivery) == (contract.at, contract.delivery):
                    returns.add(statement)
                    shapes = _whole_items(stream.element) if upstream.errors else []
                    forms += _relayed(resolver, form, shapes, statement)
    if contract is None or not (forms or contract.dropped == _NEVER_ITERATED):
        return declared.contract and declared.contract._replace(dropped="allowed")
    if contract.at or len(returns) < len(scope.mentioning("return")):
        contract = contract._replace(dropped="allowed")  # The call may be made for the rest.
    if not forms and contract.dropped != _NEVER_ITERATED:
        return None
    return contract._replace(errors=_merged(forms, scope))


def _relayed(
    resolver: Resolver, form: ErrorForm, shapes: Sequence[Shape], statement: Statement
) -> Iterator[ErrorForm]:
    when = conditions(resolver, statement) if shapes else None
    if when is None:
        return
    form = form._replace(when=when, emitter=form.emitter or statement.span)
    if statement.keyword != "return" and form.after_error != "raises":
        outcome = continuation(resolver, statement).outcome
        if "from" in statement.words:  # It goes on after the inner stream has stopped.
            is_last = outcome != "continues" or form.after_error != "stops"
            form = (
                form
                if is_last or not enclosing_loop(statement)
                else form._replace(after_error=outcome)
            )
        elif outcome in ("stops", "raises"):
            form = form._replace(after_error=outcome, endless=False)
    for shape in shapes:
        channel, check = (form.channel, form.check) if shape == form.shape else describe(shape)
        yield form._replace(shape=shape, channel=channel, check=check)


def _whole_items(value: Shape) -> list[Shape]:
    """The error items in a value, as a new consumer meets them. An error's text alone is none."""
    found: list[Shape] = []
    for item in options(value):
        if not isinstance(item, Item) or not carriers(item) or depth(item) > _MAX_NESTING:
            continue
        if item.owner == NOBODY:
            fields = [(key, _surely(part)) for key, part in item.fields]
            held = [part for _, part in fields if carriers(part)]
            is_named = item.kind == "tuple" or any(
                is_error_key(k) and carriers(p) for k, p in fields
            )
            kinds = (Item, Fault) if is_named else Item
            if not any(isinstance(p, kinds) for p in held) or any(
                isinstance(p, Many) for p in held
            ):
                continue
            item = item._replace(fields=tuple(fields), inferred=True)
        found.append(with_owner(item, {part.owner: UNCLAIMED for part in parts(item)}))
    return found


def _surely(part: Shape) -> Shape:
    """A part that may hold the error, on the path where it does."""
    return next(filter(carriers, options(part)), None) if isinstance(part, Either) else part


def _returned_streams(
    values: Iterable[tuple[Shape, Statement]], at: tuple[Key, ...] = ()
) -> Iterator[tuple[tuple[Key, ...], Many, Statement]]:
    for value, statement in values:
        for option in options(value):
            if isinstance(option, Many) and carriers(option):
                yield at, option, statement
            elif isinstance(option, Item) and option.owner == NOBODY:
                for key, part in option.fields:
                    yield from _returned_streams([(part, statement)], (*at, key))


def _merged(forms: Iterable[ErrorForm], scope: Statement) -> tuple[ErrorForm, ...]:
    """One form of each kind, the function's own first, in an order that no run can change."""

    def rank(form: ErrorForm) -> tuple[object, ...]:
        is_foreign = not form.emitter or form.emitter.filename != scope.outline.path
        is_narrow = (
            isinstance(form.shape, Item) and form.shape.kind == "exception" and form.shape.closed
        )
        return (
            form.secondary,
            is_narrow,
            is_foreign,
            form.emitter or (),
            sort_key(form.shape),
            repr(form[1:]),
        )

    ranked = sorted(set(forms), key=rank)
    shapes: dict[object, Shape] = {}
    for form in ranked:
        kind = _kind(form.shape)
        shapes[kind] = _common(shapes.get(kind, form.shape), form.shape)
    unique: dict[object, ErrorForm] = {}
    for form in ranked:
        form = form._replace(shape=shapes[_kind(form.shape)])
        unique.setdefault(form._replace(emitter=None, channel="", check=""), form)
    return tuple(unique.values())


def _kind(shape: Shape) -> object:
    """What a consumer tells one form of error from another by."""
    if not isinstance(shape, Item) or not shape.inferred:
        return shape
    marks: list[tuple[Key, Shape]] = [
        (key, part) for key, part in shape.fields if isinstance(part, (Tag, Item))
    ]
    if not marks and not shape.error_classes:
        marks = [(key, part) for key, part in shape.fields if isinstance(part, Fault)]
    return shape._replace(fields=(), closed=False), frozenset(marks)


def _common(one: Shape, other: Shape) -> Shape:
    """What holds for two errors of one kind."""
    if one == other or not isinstance(one, Item) or not isinstance(other, Item):
        return one
    fields: list[tuple[Key, Shape]] = []
    for key in dict.fromkeys(key for key, _ in (*one.fields, *other.fields)):
        both = (field(one, key), field(other, key))
        if both[0] == both[1] or (faults := [part for part in both if isinstance(part, Fault)]):
            fields.append((key, both[0] if both[0] == both[1] else faults[0]))
    closed = one.closed and other.closed and len(fields) == len(one.fields) == len(other.fields)
    return one._replace(fields=tuple(fields), closed=closed)

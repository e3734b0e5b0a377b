"""Matching an error item against the patterns of a `case`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from iterlint.contracts.shapes import NOBODY, Item, Known, Shape
from iterlint.flow.consumer import access, predicates
from iterlint.flow.consumer.evaluator import Evaluator
from iterlint.flow.consumer.predicates import Verdict, for_each
from iterlint.flow.names import class_names
from iterlint.flow.values import is_tracked
from iterlint.lower.nodes import Expr, Pattern

_MATCHES = Known(True, NOBODY)


def match(frame: Evaluator, pattern: Pattern, value: Shape, subject: Expr) -> Verdict:
    """Binds the pattern's names, and says whether it matches."""
    if pattern.name:
        frame.store(pattern.name, value)
    if pattern.kind in ("as", "star"):
        return match(frame, pattern.parts[0], value, subject) if pattern.parts else _MATCHES
    if not is_tracked(value):
        for part in pattern.parts:
            match(frame, part, None, subject)
        return None
    if pattern.kind == "value" and pattern.value:
        return frame.equals(frame.read(value), pattern.value)
    if pattern.kind == "or":
        verdicts = [match(frame, part, value, subject) for part in pattern.parts]
        return predicates.negated(_all([predicates.negated(verdict) for verdict in verdicts]))
    if pattern.kind == "sequence":
        return _sequence(frame, pattern, value, subject)
    if pattern.kind == "mapping":
        return _mapping(frame, pattern, value, subject)
    return _instance(frame, pattern, value, subject)


def _all(verdicts: Sequence[Verdict]) -> Verdict:
    decided = [verdict for verdict in verdicts if verdict]
    for verdict in decided:
        if not verdict.value:
            return verdict
    return decided[0] if decided and len(decided) == len(verdicts) else None


def _sequence(frame: Evaluator, pattern: Pattern, value: Shape, subject: Expr) -> Verdict:
    if isinstance(value, Item) and value.kind in ("exception", "mapping"):
        return Known(False, value.owner, "variant")
    stars = [part.kind == "star" for part in pattern.parts]
    slots = access.unpack(frame, value, stars, subject)
    return _all(
        [match(frame, p, slot, subject) for p, slot in zip(pattern.parts, slots, strict=True)]
    )


def _mapping(frame: Evaluator, pattern: Pattern, value: Shape, subject: Expr) -> Verdict:
    verdicts = []
    for key, part in zip(pattern.keys, pattern.parts, strict=True):
        if isinstance(key, Expr):
            contains = partial(predicates.contains, keys=frame.constants(key), check=frame.check)
            verdicts.append(for_each(value, contains))
            verdicts.append(match(frame, part, access.lookup(frame, value, key, subject), subject))
    return _all(verdicts)


def _instance(frame: Evaluator, pattern: Pattern, value: Shape, subject: Expr) -> Verdict:
    classes = class_names(frame.resolver, pattern.value) if pattern.value else None
    frame.read(value)
    verdicts = [
        for_each(value, lambda option: predicates.is_instance(option, classes, frame.check))
    ]
    if predicates.is_false(verdicts[0]):
        return verdicts[0]
    for key, part in zip(pattern.keys, pattern.parts, strict=True):
        if isinstance(key, str):
            field = access.attribute(frame, value, key, subject)
        else:  # Which field a position stands for is not followed.
            frame.trace.pass_on(value)
            field = None
        verdicts.append(match(frame, part, field, subject))
    return _all(verdicts)

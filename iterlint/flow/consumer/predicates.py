"""Tests on an error item: which way each goes, and whether it singles the error out.

Each returns a `Known` truth value, or `None` if the test may go either way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from iterlint.contracts.shapes import NOBODY, Fault, Item, Known, Many, Shape, Tag
from iterlint.contracts.vocabulary import (
    names_error,
    names_exception_class,
    names_success,
    normalised,
)
from iterlint.flow.names import ClassName
from iterlint.flow.values import field, has_field, options

#: Called with an owner when a test singles its error out.
Check = Callable[[int], None]
Verdict = Known | None

_BUILTIN_CLASSES = {
    "tuple": ("tuple", "Sequence", "Iterable"),
    "mapping": ("dict", "Dict", "Mapping", "MutableMapping"),
    "text": ("str", "bytes"),
}
_ANY_EXCEPTION = ("Exception", "BaseException")


def for_each(value: Shape, test: Callable[[Shape], Verdict]) -> Verdict:
    """Runs a test on every alternative of a value. It is decided only if they all agree."""
    verdicts = [test(option) for option in options(value)]
    first = verdicts[0]
    return first if first and all(v and v.value == first.value for v in verdicts) else None


def is_false(verdict: Verdict) -> bool:
    return verdict is not None and not verdict.value


def negated(verdict: Verdict) -> Verdict:
    return verdict and verdict._replace(value=not verdict.value)


def truth(value: Shape, check: Check) -> Verdict:
    if isinstance(value, Known):
        return value._replace(value=bool(value.value))
    if isinstance(value, Fault):
        check(value.owner)
        return Known(value.truthy, value.owner, "outcome")
    if isinstance(value, Item) and value.owner != NOBODY:
        if value.truth_tells:
            check(value.owner)
        is_unsure = value.truth_tells and value.kind == "object"
        return None if is_unsure else Known(value.kind != "missing", value.owner)
    if isinstance(value, Many) and isinstance(value.element, Fault):
        check(value.element.owner)
    return Known(True, value.owner) if isinstance(value, Tag) else None


def is_among(value: Shape, candidates: Sequence[object] | None, check: Check) -> Verdict:
    """Whether a value equals one of the candidates, which are `None` if they are not known."""
    if isinstance(value, Tag):
        return _tag_among(value, candidates, check)
    if candidates is None or value is None or isinstance(value, Many):
        return None
    if isinstance(value, Known):
        return value._replace(value=value.value in candidates)
    if isinstance(value, Fault):
        if all(c is None or (isinstance(c, int) and bool(c) != value.truthy) for c in candidates):
            return Known(False, value.owner, "outcome") if value.truthy else None
        return None
    if not isinstance(value, Item) or value.kind == "text":
        return None
    if value.truth_tells and None in candidates:
        check(value.owner)
    if value.kind == "missing":
        return Known(None in candidates, value.owner, "outcome")
    sorts = value.kind == "exception" and None not in candidates
    return Known(False, value.owner, "outcome" if sorts else "field")


def _tag_among(tag: Tag, candidates: Sequence[object] | None, check: Check) -> Verdict:
    if candidates is None:
        check(tag.owner)
        return None
    spellings = {normalised(candidate) for candidate in candidates if candidate is not None}
    if spellings & {normalised(value) for value in tag.values}:
        check(tag.owner)
        return Known(True, tag.owner, "variant")
    if not tag.values and any(map(names_error, spellings)):
        check(tag.owner)
        return None
    if spellings & {normalised(value) for value in tag.success}:
        return Known(False, tag.owner, "outcome")
    return Known(False, tag.owner, "variant" if spellings else "field")


def holds_text(tag: Tag, pieces: Sequence[object] | None, check: Check) -> Verdict:
    """`piece in tag`, and `startswith` and `endswith`."""
    if pieces is None or any(names_error(str(piece)) for piece in pieces):
        check(tag.owner)
        return None
    values = [value.lower() for value in tag.values]
    if any(str(piece).lower() in value for piece in pieces for value in values):
        return None
    is_outcome = bool(tag.success) and any(names_success(str(piece)) for piece in pieces)
    return Known(False, tag.owner, "outcome" if is_outcome else "variant")


def contains(value: Shape, keys: Sequence[object] | None, check: Check) -> Verdict:
    """`key in value`, and `hasattr`."""
    if isinstance(value, Tag):
        return holds_text(value, keys, check)
    if isinstance(value, Many):
        for element in options(value.element):
            is_among(element, keys, check)
    if not isinstance(value, Item):
        return None
    if keys is None or len(keys) != 1:
        if keys is None or any(names_error(str(key)) for key in keys):
            check(value.owner)
        return None
    (key,) = keys
    if isinstance(key, str) and has_field(value, key):
        if isinstance(part := field(value, key), Fault):
            check(part.owner)
        return Known(True, value.owner)
    if names_error(str(key)) and not (value.kind == "mapping" and value.inferred and value.closed):
        check(value.owner)
        return None
    if value.kind == "exception":
        return Known(False, value.owner, "outcome")
    is_absent = value.closed and value.kind == "mapping"
    return Known(False, value.owner, "variant") if is_absent else None


def is_instance(value: Shape, classes: Sequence[ClassName] | None, check: Check) -> Verdict:
    if isinstance(value, Known) and value.value is None and classes is not None:
        return value._replace(value=False)
    if not isinstance(value, Item):
        return None
    if classes is None:
        check(value.owner)
        return None
    test = _exception_is if value.kind == "exception" else _event_is
    answers = [test(value, cls, check) for cls in classes]
    if None in answers and True not in answers:
        return None
    is_bare = value.kind == "object" and not (value.classes or value.error_classes)
    sorts = (is_bare or value.kind in ("exception", "missing")) and True not in answers
    sorts = sorts and not any(cls.is_exception for cls in classes)
    return Known(True in answers, value.owner, "outcome" if sorts else "variant")


def _exception_is(item: Item, cls: ClassName, check: Check) -> bool | None:
    is_own = cls.name in item.error_classes
    if not is_own and (item.closed or not (cls.is_exception or names_error(cls.name))):
        return cls.name == "object"
    check(item.owner)
    return True if is_own or cls.name in _ANY_EXCEPTION else None


def _event_is(item: Item, cls: ClassName, check: Check) -> bool | None:
    if cls.name in item.error_classes:
        check(item.owner)
        return True
    if (
        cls.is_exception
        and not item.definition
        and any(map(names_exception_class, item.error_classes))
    ):
        check(item.owner)
        return None
    if cls.name in item.classes or cls.name == "object":
        return True
    if item.kind == "mapping" and not item.inferred:
        return None  # A library's record may be decoded or raw.
    if cls.name in _BUILTIN_CLASSES.get(item.kind, ()):
        return None if item.kind == "text" else True
    own = (*item.error_classes, *item.classes)
    if not own and item.kind == "object":
        if names_error(cls.name):
            check(item.owner)
        is_outcome = any(isinstance(part, Tag) and part.success for _, part in item.fields)
        return False if is_outcome and names_success(cls.name) else None
    if not own:
        return False if item.inferred else None
    # The bases of a library's class are not known.
    may_be_base = cls.name.startswith("Base") or any(name.endswith(cls.name) for name in own)
    return None if may_be_base and not item.definition and item.inferred else False

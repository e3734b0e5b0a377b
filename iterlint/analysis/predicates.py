"""Tests of values. The answer is a `Const`, whose basis says what it owes to the error."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from iterlint.analysis import probes
from iterlint.analysis.evidence import constant, tag_of
from iterlint.analysis.facts import Event
from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.values import (
    EITHER,
    UNKNOWN,
    Basis,
    Bound,
    Class,
    Const,
    Error,
    External,
    Function,
    Job,
    Lazy,
    Many,
    Probe,
    Record,
    Residue,
    Standing,
    Symbol,
    Tag,
    Taint,
    TypeOf,
    Vague,
    Value,
    join_all,
    options,
    result_of,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.vocabulary import normalised
from iterlint.ir import nodes as ir
from iterlint.resolve.classes import is_library_exception
from iterlint.resolve.names import Variable

UNDECIDED = Const(EITHER)
_BUILT_IN_CLASSES = {
    "tuple": ("tuple", "Sequence"),
    "mapping": ("dict", "Mapping", "MutableMapping"),
    "text": ("str", "bytes"),
}
#: A longer union that has the error's class in it lists every event, and singles out none.
_MOST_CLASSES_SINGLED_OUT = 6


def sighting(frame: Frame, answer: object, at: ir.Expr) -> Const:
    frame.note(Event.SINGLED_OUT, at)
    return Const(answer, Basis.SIGHTING)


def answers(value: Value) -> list[Const]:
    return [option if isinstance(option, Const) else UNDECIDED for option in options(value)]


def may_be(truth: Value, wanted: bool) -> bool:
    """Whether a test can go one way. One that a withheld value decides can go the other too."""
    return any(
        answer.value is EITHER or answer.basis is Basis.WITHHELD or answer.value is wanted
        for answer in answers(truth)
    )


def negated(truth: Value) -> Value:
    return join_all(
        answer if answer.value is EITHER else Const(not answer.value, answer.basis)
        for answer in answers(truth)
    )


def truth(frame: Frame, value: Value, at: ir.Expr) -> Value:
    return (
        join_all(_truth(frame, option, at) for option in options(value))
        if options(value)
        else UNDECIDED
    )


def _truth(frame: Frame, value: Value, at: ir.Expr) -> Value:
    match value:
        case Const():
            return _answer(value.value if value.value is EITHER else bool(value.value), value)
        case Error():
            return sighting(frame, EITHER if value.truthy is None else value.truthy, at)
        case Tag():
            return Const(True, Basis.FIELD) if value.values else sighting(frame, EITHER, at)
        case Record() if value.taint is Taint.ERROR:
            return _record_truth(frame, value, at)
        case Many() if isinstance(value.element, Error) and not value.after_error:
            return sighting(frame, True, at)
        case Many(element=Const(basis=Basis.SIGHTING | Basis.OUTCOME)):
            return sighting(frame, True, at)
        case Many() if value.taint is Taint.ERROR and not value.after_error:
            return Const(True)
        case Function() | Class() | Bound():
            return Const(True)
    return UNDECIDED


def _record_truth(frame: Frame, record: Record, at: ir.Expr) -> Value:
    if record.truth_tells:
        return sighting(frame, record.kind != "missing", at)
    for cls in frame.analysis.classes.ancestry(record.cls).own if record.cls else ():
        for name in {"__bool__", "__len__"} & {
            *frame.analysis.project.file(cls.path).method_names(cls)
        }:
            method = frame.analysis.variable(Variable(cls, name)).value
            return truth(frame, frame.call(method, Arguments([record]), at), at)
    return Const(True)


def _answer(answer: object, *operands: Const) -> Const:
    """A test of the empty slot of a pair is one that only successes pass."""
    basis = max(operand.basis for operand in operands)
    return Const(answer, Basis.OUTCOME if basis is Basis.SLOT else basis)


def compare(frame: Frame, relation: ir.Relation, left: Value, right: Value, at: ir.Expr) -> Value:
    if relation == "instance of":
        return is_instance(frame, left, right, at)
    if left.taint or right.taint or _is_known(left) or _is_known(right):
        # A lazy value is worth working out only if it may be a constant to compare with.
        if left.taint or _is_known(left):
            right = (
                frame.force(right) if left.taint and relation == "in" else constant(frame, right)
            )
        if right.taint or (_is_known(right) and _is_name_of_constant(left)):
            left = constant(frame, left)
    test = {"in": _contains, "order": _order, "has length": _has_length}.get(relation, _equals)
    pairs = [(a, b) for a in options(result_of(left)) for b in options(result_of(right))]
    return join_all(test(frame, a, b, at) for a, b in pairs) if pairs else UNDECIDED


def _is_known(value: Value) -> bool:
    return isinstance(value, Const | Symbol)


def _is_name_of_constant(value: Value) -> bool:
    """A setting can be changed from outside, so a constant is only believed beside an argument."""
    return not isinstance(value, Lazy)


def _equals(frame: Frame, left: Value, right: Value, at: ir.Expr) -> Value:
    if right.taint > left.taint:
        left, right = right, left
    match left:
        case Error():
            is_none = isinstance(right, Const) and right.value is None
            return sighting(frame, False if is_none and left.truthy is not None else EITHER, at)
        case Tag():
            return _tag_among(frame, left, [right], at)
        case Probe():
            probes.compare(frame, [right])
        case Record(kind="text", is_frame=True) if _is_text(right):
            return _line_among(frame, left, [right], at)
        case TypeOf():
            return _class_among(frame, left.record, [right], at)
        case Residue.COUNT if not isinstance(right, Const) or isinstance(right.value, int):
            return _order(frame, left, right, at)
        case Record() | Many() if left.taint >= Taint.TAG:
            return _whole_equals(frame, left, right, at)
        case Const() if isinstance(right, Const):
            is_open = EITHER in (left.value, right.value)
            return _answer(EITHER if is_open else left.value == right.value, left, right)
    if isinstance(left, Symbol) and isinstance(right, Symbol):
        return Const(left == right) if _owner(left) == _owner(right) != "" else UNDECIDED
    is_none = Const(None) in (left, right)
    if is_none and any(isinstance(v, Record | Function | Symbol | Bound) for v in (left, right)):
        is_declared = any(isinstance(v, Record) and v.cls and not v.is_exact for v in (left, right))
        return UNDECIDED if is_declared else Const(False)
    return UNDECIDED


def _is_text(value: Value) -> bool:
    return isinstance(value, Const | Symbol) and isinstance(value.value, str)


def _line_among(frame: Frame, line: Record, candidates: list[Value], at: ir.Expr) -> Value:
    """The text of a frame stands for its `event:` line too, which holds its tag."""
    tags = [part for _, part in line.fields if isinstance(part, Tag)] or [Tag(("error",))]
    spellings = {spelling for value in candidates for spelling in _spellings(value) or ()}
    is_named = any(s.endswith(normalised(value)) for s in spellings for value in tags[0].values)
    return sighting(frame, EITHER, at) if is_named else Const(False)


def _owner(symbol: Symbol) -> str:
    return symbol.spelling.rpartition(".")[0]


def _whole_equals(frame: Frame, item: Record | Many, other: Value, at: ir.Expr) -> Value:
    if isinstance(other, Const) and other.value is None:
        if isinstance(item, Record) and item.truth_tells:
            return sighting(frame, item.kind == "missing", at)
        return Const(False, Basis.NONE if frame.state.has_stream_error else Basis.SIGHTING)
    if isinstance(item, Record) and item.kind == "exception" and isinstance(other, Const):
        return Const(False, Basis.OUTCOME if other.value is True else Basis.FIELD)
    if isinstance(other, Const) and isinstance(item, Record):
        return UNDECIDED if item.kind in ("text", "mapping") else Const(False, Basis.FIELD)
    if isinstance(item, Many) or (isinstance(other, Record) and other != item):  # What is expected.
        return sighting(frame, EITHER, at)
    return UNDECIDED  # With a sentinel, say.


def _spellings(value: Value) -> set[str] | None:
    """The ways to spell a constant, or `None` for what is not one."""
    if isinstance(value, Const):
        return None if value.value is EITHER else {normalised(value.value)}
    tag = tag_of(value)
    return {normalised(spelling) for spelling in tag.values} if tag else None


def _tag_among(frame: Frame, tag: Tag, candidates: Iterable[Value], at: ir.Expr) -> Value:
    spellings = [_spellings(option) for value in candidates for option in options(value)]
    named = {spelling for found in spellings for spelling in found or ()}
    if named == {"none"} and None not in spellings:
        return Const(False) if tag.values else UNDECIDED
    if not tag.values or None in spellings:
        return sighting(frame, EITHER, at)
    if any(_is_spelling_of(value, name) for value in tag.values for name in named):
        is_passed_by_all = len(tag.others) > 0 and named >= tag.others
        return Const(True, Basis.FIELD) if is_passed_by_all else sighting(frame, True, at)
    is_success = any(_is_spelling_of(value, name) for value in tag.success for name in named)
    return Const(False, Basis.OUTCOME if is_success else Basis.FIELD)


def _is_spelling_of(value: str, name: str) -> bool:
    return normalised(value) == name


def _order(frame: Frame, left: Value, right: Value, at: ir.Expr) -> Value:
    if right.taint > left.taint:
        left, right = right, left
    if left is Residue.COUNT:
        # "At least one" does not tell that all went well.
        is_bound = isinstance(right, Const) and right.value == 0
        return UNDECIDED if is_bound else Const(EITHER, Basis.COUNT)
    if isinstance(left, Error | Tag):
        return sighting(frame, EITHER, at)
    return _answer(EITHER, left) if isinstance(left, Const) else UNDECIDED


def _has_length(frame: Frame, value: Value, length: Value, at: ir.Expr) -> Value:
    if not isinstance(value, Record) or not value.taint or not isinstance(length, Const):
        return UNDECIDED
    if value.length is None:
        return UNDECIDED if value.kind == "tuple" else Const(False, Basis.FIELD)
    return Const(length.value in (None, value.length))


def members_of(container: Value) -> list[Value] | None:
    """What `in` compares with, if all of it is known."""
    if isinstance(container, Record) and container.closed and container.taint < Taint.TAG:
        if container.kind == "tuple":
            return [part for _, part in container.fields]
        if container.kind == "mapping" and all(
            Vague.ABSENT not in options(p) for _, p in container.fields
        ):
            return [Const(key) for key, _ in container.fields]
    return None


def _contains(frame: Frame, needle: Value, container: Value, at: ir.Expr) -> Value:
    if isinstance(container, Probe):
        probes.read(frame, container, needle)
        return UNDECIDED
    if container.taint >= Taint.TAG:
        return has_part(frame, container, needle, at)
    if isinstance(container, Many) and container.is_short:
        return Const(EITHER, Basis.COUNT)
    members = members_of(container)
    if members is not None and (needle.taint or _is_known(needle)):
        members = [constant(frame, member) for member in members]
    if isinstance(needle, Probe):
        probes.compare(frame, members or [container])
        return UNDECIDED
    if isinstance(needle, Tag):
        if isinstance(container, Const) and isinstance(container.value, str):
            return matches_text(
                frame, needle, lambda value: value in normalised(container.value), at
            )
        return _tag_among(frame, needle, [UNKNOWN] if members is None else members, at)
    if isinstance(needle, TypeOf):
        return _class_among(frame, needle.record, [UNKNOWN] if members is None else members, at)
    if isinstance(needle, Error):
        return sighting(frame, EITHER, at)
    if not members or not (needle.taint or _is_known(needle)):
        return UNDECIDED
    found = [a for m in members for o in options(m) for a in answers(_equals(frame, needle, o, at))]
    ranked = sorted(found, key=lambda a: (a.value is True, a.value is EITHER, a.basis))
    return ranked[-1] if ranked else UNDECIDED


def matches_text(frame: Frame, tag: Tag, fits: Callable[[str], bool], at: ir.Expr) -> Value:
    """A test of a part of a tag, such as `startswith`. `fits` takes a normalised value."""
    if not tag.values:
        return sighting(frame, EITHER, at)
    if not any(fits(normalised(value)) for value in tag.values):
        return Const(
            False, Basis.OUTCOME if any(map(fits, map(normalised, tag.success))) else Basis.FIELD
        )
    # `kind.startswith("response.")` lets ordinary events through too.
    is_shared = any(map(fits, tag.others)) if tag.others else False
    return Const(True, Basis.FIELD) if is_shared else sighting(frame, True, at)


def has_part(frame: Frame, container: Value, needle: Value, at: ir.Expr) -> Value:
    """`needle in container`, where the container carries the error."""
    text = needle.value if isinstance(needle, Const) and isinstance(needle.value, str) else None
    match container:
        case Tag() if text is not None:
            return matches_text(frame, container, lambda value: normalised(text) in value, at)
        case TypeOf() if text is not None:
            is_found = any(text in name for name in container.record.error_classes)
            return sighting(frame, True, at) if is_found else UNDECIDED
        case Many():
            found = [_equals(frame, option, needle, at) for option in options(container.element)]
            return Const(EITHER, max(a.basis for a in answers(join_all([UNDECIDED, *found]))))
        case Record(kind="mapping" | "text" | "object") if text is not None:
            return _has_key(frame, container, text, at)
    return sighting(frame, EITHER, at)


def _has_key(frame: Frame, record: Record, text: str, at: ir.Expr) -> Value:
    part = record.get(text)
    if part is None and _is_in_encoding(record, normalised(text)):
        return sighting(frame, EITHER, at)
    if part is None and record.kind == "text":
        return UNDECIDED
    return has_field(frame, record, text, at)


def _is_in_encoding(record: Record, needle: str) -> bool:
    """Whether a search of an item's text, as in `'"error"' in line`, would find the error."""
    for key, part in record.fields:
        marks = part.values if isinstance(part, Tag) else [key] if isinstance(part, Error) else []
        if any(needle and (needle in normalised(m) or normalised(m) in needle) for m in marks):
            return True
        if isinstance(part, Record) and _is_in_encoding(part, needle):
            return True
    return False


def has_field(frame: Frame, record: Record, name: str, at: ir.Expr) -> Value:
    part = record.get(name)
    is_marked = record.error_classes or any(isinstance(p, Tag) for _, p in record.fields)
    if (
        isinstance(part, Error)
        and record.kind == "object"
        and not (record.is_inferred or is_marked)
    ):
        # Every item of a library's class has the attribute, whatever it holds.
        return UNDECIDED if record.is_unguarded else Const(True, Basis.FIELD)
    if part is not None and any(isinstance(option, Error) for option in options(part)):
        return sighting(frame, EITHER if Vague.ABSENT in options(part) else True, at)
    if record.is_unguarded:
        return UNDECIDED
    if part is not None:
        is_certain = Vague.ABSENT not in options(part) and record.is_inferred
        return Const(True, Basis.FIELD) if is_certain or isinstance(part, Tag) else UNDECIDED
    if record.kind == "exception":
        return Const(False, Basis.OUTCOME) if not hasattr(BaseException, name) else UNDECIDED
    if record.is_inferred and vocabulary.is_error_key(name) and not record.closed:
        return sighting(frame, EITHER, at)
    is_missing = (record.closed and record.kind != "object") or name in record.absent
    return Const(False, Basis.FIELD) if is_missing else UNDECIDED


def is_instance(frame: Frame, value: Value, classes: Value, at: ir.Expr) -> Value:
    if not value.taint and not isinstance(value, Const | Record):
        return UNDECIDED
    named = classes_in(frame, classes)

    def test(option: Value) -> Value:
        match option:
            case TypeOf():
                return _class_among(frame, option.record, named, at)
            case Record():
                return _class_among(frame, option, named, at)
            case Error():
                return sighting(frame, EITHER, at)
            case Const(value=None) if not any(map(_is_open, named)):
                return _answer(False, option)
            case Job():
                return is_instance(frame, option.result, classes, at)
        return UNDECIDED

    return join_all([*map(test, options(value))] or [UNDECIDED])


def classes_in(frame: Frame, value: Value) -> list[Value]:
    """The members of a tuple or union of classes."""
    found: list[Value] = []
    for option in options(frame.force(value)):
        members = members_of(option)
        found += [option] if members is None else [c for m in members for c in classes_in(frame, m)]
    return found


def _is_open(cls: Value) -> bool:
    return not isinstance(cls, Class | External) or _name_of(cls) in ("object", "NoneType")


def _name_of(cls: Value) -> str:
    match cls:
        case Class():
            return cls.scope.name
        case External():
            return cls.name.rpartition(".")[2]
        case Const(value=str(name)):
            return name
    return ""


def is_exception_class(frame: Frame, cls: Value) -> bool:
    if isinstance(cls, Class):
        return frame.analysis.classes.ancestry(cls.scope).is_exception
    if isinstance(cls, External):
        return is_library_exception(cls.name)
    return vocabulary.names_exception_class(_name_of(cls))


def _class_among(frame: Frame, record: Record, classes: Iterable[Value], at: ir.Expr) -> Value:
    candidates = [c for value in classes for c in options(value) if c != Const(None)]
    names = {_name_of(cls) for cls in candidates}
    is_error = record.standing in (Standing.SUSPECT, Standing.ITEM)
    if "object" in names:
        return Const(True)
    if "" in names or not names:
        return sighting(frame, EITHER, at) if is_error and names else UNDECIDED
    if record.kind == "exception":
        return _exception_among(frame, record, candidates, at)
    if not names.isdisjoint(record.error_classes):
        is_passed_by_all = names >= record.others if record.others else False
        if is_passed_by_all or len(names) > _MOST_CLASSES_SINGLED_OUT:
            return Const(True, Basis.FIELD)
        return sighting(frame, True, at)
    basis = Basis.FIELD if is_error else Basis.NONE
    if not names.isdisjoint(record.classes):
        return Const(True, basis)
    if not names.isdisjoint(_BUILT_IN_CLASSES.get(record.kind, ())):
        # A dict among strings stands out by its class alone.
        stands_out = is_error and record.others and names.isdisjoint(record.others)
        return sighting(frame, True, at) if stands_out else Const(True, basis)
    return Const(False, basis) if _is_ruled_out(frame, record, candidates) else UNDECIDED


def _is_ruled_out(frame: Frame, record: Record, candidates: list[Value]) -> bool:
    if record.cls:
        ancestry = frame.analysis.classes.ancestry(record.cls)
        if not record.is_exact and not record.taint:
            own = [c.scope for c in candidates if isinstance(c, Class)]
            relatives = [a for cls in own for a in frame.analysis.classes.ancestry(cls).order]
            return len(own) == len(candidates) and record.cls not in relatives
        return ancestry.is_complete or all(_is_foreign_to(c) for c in candidates)
    if not record.is_inferred:
        return bool(record.classes or record.error_classes)
    if record.kind != "object":
        return record.kind != "text" or "dict" not in map(_name_of, candidates)
    # The bases of a library's class are not known, but its siblings are not among them.
    return all(_is_foreign_to(c) or not _may_be_base(c, record) for c in candidates)


def _is_foreign_to(cls: Value) -> bool:
    """Whether a class cannot be a base of a library's class."""
    return isinstance(cls, Class) or (
        isinstance(cls, External) and cls.name.startswith("builtins.")
    )


def _may_be_base(cls: Value, record: Record) -> bool:
    """`Event` and `BaseEvent` may be bases of `RunErrorEvent`; `TextEvent` is taken not to be."""
    own = {word for name in record.classes for word in vocabulary.words(name)}
    return own.issuperset(set(vocabulary.words(_name_of(cls))) - {"base", "model"})


def _exception_among(frame: Frame, record: Record, classes: list[Value], at: ir.Expr) -> Value:
    names = {_name_of(cls) for cls in classes}
    own = {*record.error_classes, *record.classes, "BaseException"}
    if not names.isdisjoint(own if record.closed else own | {"Exception"}):
        return sighting(frame, True, at)
    if not any(is_exception_class(frame, cls) for cls in classes):
        return Const(False, Basis.OUTCOME)
    return Const(False, Basis.FIELD) if record.closed else sighting(frame, EITHER, at)

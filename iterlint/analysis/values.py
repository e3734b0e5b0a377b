"""The abstract values. Each knows how much of the error in flight it carries."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, is_dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Any, TypeAlias

from iterlint.contracts.model import AfterError
from iterlint.contracts.shapes import ItemKind, Key
from iterlint.ir import nodes as ir
from iterlint.resolve import names
from iterlint.resolve.solver import Table

_MOST_OPTIONS = 12
#: The most parts, at any depth, of a value that is put inside another.
_LARGEST = 40


class Taint(IntEnum):
    NONE = 0
    #: It is what it is because of the error, such as the `None` beside it.
    DERIVED = 1
    TAG = 2
    ERROR = 3


class Basis(IntEnum):
    """What a constant owes to the error. A higher one says more."""

    NONE = 0
    #: A field that the error item is known to have, or the answer to a test of one.
    FIELD = 1
    #: The empty value slot of a failed pair.
    SLOT = 2
    #: A variable that only ordinary items set, and so may have kept its first value.
    WITHHELD = 3
    #: A comparison of the number of successes with something else.
    COUNT = 4
    #: The answer to a test that only successes pass.
    OUTCOME = 5
    #: The answer to a test that singles out the error.
    SIGHTING = 6


class Value:
    __slots__ = ()
    taint = Taint.NONE
    size = 1


def _summed(parts: Iterable[Value]) -> tuple[Taint, int]:
    taint, size = Taint.NONE, 1
    for part in parts:
        if part.taint > taint:
            taint = part.taint
        size += part.size
    return taint, size


class Vague(Value, Enum):
    """A value of which at most its sort is known."""

    ANY = auto()
    TEXT = auto()
    NUMBER = auto()
    PROCESS_OUTPUT = auto()
    #: It was kept under a name such as `err`.
    NAMED_ERROR = auto()
    #: No value: a variable that is not bound, or a key that is not there.
    ABSENT = auto()
    #: One of too many. It absorbs what is joined with it, so that loops settle.
    WIDE = auto()
    TEST_DOUBLE = auto()


class Residue(Value, Enum):
    """What an error has left behind."""

    #: The number of the items that did not fail.
    COUNT = auto()
    #: A variable that the step which failed should have set.
    UNSET = auto()

    @property
    def taint(self) -> Taint:  # type: ignore[override]
        return Taint.DERIVED


UNKNOWN = Vague.ANY
#: As the value of a `Const`: the answer to a test that may go either way.
EITHER = object()


@dataclass(slots=True, unsafe_hash=True)
class Const(Value):
    value: object
    basis: Basis = Basis.NONE

    @property
    def taint(self) -> Taint:  # type: ignore[override]
        return Taint.DERIVED if self.basis else Taint.NONE


NONE = Const(None)


@dataclass(slots=True, unsafe_hash=True)
class Symbol(Value):
    """A member of an enum, or a named number."""

    #: As code writes it: `Kind.ERROR`.
    spelling: str
    value: object = None


@dataclass(slots=True, unsafe_hash=True)
class Param(Value):
    """A parameter whose argument is not known."""

    scope: ir.Scope
    name: str


@dataclass(slots=True, unsafe_hash=True)
class Broken(Value):
    """Something from a file that cannot be analysed."""

    path: str
    reason: str


@dataclass(slots=True, unsafe_hash=True)
class Error(Value):
    """The error itself, or something made from it."""

    #: `None` if it may be true or false.
    truthy: bool | None = True
    is_exception: bool = False
    taint = Taint.ERROR


DERIVED_ERROR = Error(None)


@dataclass(slots=True, unsafe_hash=True)
class Tag(Value):
    """The discriminator of an error item. With no `values`, any test may single it out."""

    values: tuple[str, ...] = ()
    success: tuple[str, ...] = ()
    symbol: str = ""
    #: The tags of ordinary items, if they are all known.
    others: frozenset[str] = frozenset()
    taint = Taint.TAG


@dataclass(slots=True, unsafe_hash=True)
class Probe(Value):
    """Any frame of a wire stream, or a part of one. It shows what the code reads of those."""

    path: tuple[str, ...] = ()
    taint = Taint.TAG


class Standing(Enum):
    PLAIN = auto()
    #: The code has built something that looks like an error.
    SUSPECT = auto()
    #: It is an error item of a stream, or a part of one.
    ITEM = auto()
    #: It is one of the items that come before the error.
    EARLIER = auto()


@dataclass(slots=True, unsafe_hash=True)
class Record(Value):
    """A value with parts: a tuple, a dict, an instance. `contracts.shapes.Item` has the terms."""

    kind: ItemKind = "object"
    fields: tuple[tuple[Key, Value], ...] = ()
    closed: bool = False
    length: int | None = None
    #: Its class in the project, and whether it is of just that class and no subclass.
    cls: ir.Scope | None = None
    is_exact: bool = False
    classes: tuple[str, ...] = ()
    error_classes: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    truth_tells: bool = False
    standing: Standing = Standing.PLAIN
    #: Whether its fields were worked out from code, so that it may have other channels.
    is_inferred: bool = False
    #: The classes of the stream's ordinary items, if they are all known.
    others: frozenset[str] = frozenset()
    #: Whether the running function made it, so that what is stored in it stays there.
    is_own: bool = False
    #: Whether tests of which fields it has are left open, to see what lies behind them.
    is_unguarded: bool = False
    #: Whether it is an error frame from the wire. It is of the kind "text" until it is decoded.
    is_frame: bool = False
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.taint, self.size = _summed([part for _, part in self.fields])
        if self.standing is not Standing.PLAIN:
            self.taint = Taint.DERIVED if self.standing is Standing.EARLIER else Taint.ERROR

    def get(self, key: object) -> Value | None:
        for name, part in self.fields:
            if name == key:
                return part
        return None

    def with_field(self, key: Key, part: Value) -> Record:
        return replace(self, fields=tuple({**dict(self.fields), key: bounded(part)}.items()))

    def mapped(self, change: Callable[[Value], Value]) -> Record:
        return replace(self, fields=tuple([(key, change(part)) for key, part in self.fields]))


@dataclass(slots=True, unsafe_hash=True)
class TypeOf(Value):
    """The class of an error item, or the name of that class."""

    record: Record
    taint = Taint.TAG


@dataclass(slots=True, unsafe_hash=True)
class Many(Value):
    """A stream or collection with `element` among its items."""

    element: Value
    #: For a mapping, whose keys are the elements.
    values: Value | None = None
    #: For a stream that is read once: what it does after an error.
    after_error: AfterError | None = None
    #: The items that can come before the error, if they are known.
    ordinary: Value | None = None
    #: Whether the failed item has been left out of it.
    is_short: bool = False
    #: Whether it must be consumed, although its items carry no error.
    is_pending: bool = False
    #: Its attributes that tell of the errors.
    settled_by: tuple[str, ...] = ()
    is_own: bool = False
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.taint, self.size = _summed([self.element, self.values or UNKNOWN])
        if self.is_short or self.is_pending:
            self.taint = max(self.taint, Taint.ERROR if self.is_pending else Taint.DERIVED)


@dataclass(slots=True, unsafe_hash=True)
class Union(Value):
    options: tuple[Value, ...]
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.taint, self.size = _summed(self.options)


#: The value of what never gives one.
NOTHING: Value = Union(())


class Purpose(Enum):
    """Why a function is run."""

    #: For its own sake, with nothing known of its arguments.
    GENERAL = auto()
    CALL = auto()
    #: For what it yields to a `with`.
    ENTER = auto()
    #: For what it returns as a `__next__`.
    ITERATE = auto()
    #: For what it makes of `self`.
    CONSTRUCT = auto()


class Binding(Enum):
    """What a function becomes when it is reached through an instance."""

    METHOD = auto()
    STATIC = auto()
    CLASS_METHOD = auto()
    PROPERTY = auto()


Named: TypeAlias = "tuple[tuple[str, Value], ...]"


@dataclass(slots=True, unsafe_hash=True)
class Function(Value):
    scope: ir.Scope
    #: The variables of the enclosing functions, as far as they are known.
    captured: Named = ()
    binding: Binding = Binding.METHOD
    purpose: Purpose = Purpose.CALL
    #: Whether a decorator that cannot be read sees its arguments.
    is_wrapped: bool = False
    #: The definition that messages name, if a decorator has put this function in its place.
    stands_for: ir.Scope | None = None
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.taint, self.size = _summed([part for _, part in self.captured])


@dataclass(slots=True, unsafe_hash=True)
class Bound(Value):
    """Something callable with its first arguments given: a bound method, or a `partial`."""

    callee: Value
    positional: tuple[Value, ...]
    keywords: Named = ()
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        parts = [self.callee, *self.positional, *[part for _, part in self.keywords]]
        self.taint, self.size = _summed(parts)


@dataclass(slots=True, unsafe_hash=True)
class Class(Value):
    scope: ir.Scope
    is_exact: bool = True


@dataclass(slots=True, unsafe_hash=True)
class Overrides(Value):
    """The methods that may be called in place of one. They are sought when that matters."""

    receiver: Value
    cls: ir.Scope
    method: ir.Scope


@dataclass(slots=True, unsafe_hash=True)
class Super(Value):
    instance: Value
    after: ir.Scope


@dataclass(slots=True, unsafe_hash=True)
class TupleClass(Value):
    """What `namedtuple` makes."""

    names: tuple[str, ...]


@dataclass(slots=True, unsafe_hash=True)
class Module(Value):
    module: names.Module


@dataclass(slots=True, unsafe_hash=True)
class External(Value):
    """Something from a library. Calling it leaves its name as it is."""

    name: str
    is_called: bool = False
    #: The arguments that it was called with, and the attributes that have been set on it.
    #: A key of "**" says that there may be more.
    settings: tuple[tuple[Key, Value], ...] = ()
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        _, self.size = _summed([part for _, part in self.settings])


@dataclass(slots=True, unsafe_hash=True)
class Job(Value):
    """A coroutine or a future."""

    #: The function that does the work.
    work: Value
    result: Value
    taint: Taint = field(init=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.taint, self.size = _summed([self.result])


@dataclass(slots=True, unsafe_hash=True)
class Lazy(Value):
    """A value that is not worked out unless it is needed. It never carries the error."""

    context: Any = field(repr=False)
    expr: ir.Expr
    #: `None` for the value of the expression. Otherwise it names a step that is taken there.
    step: Hashable
    #: Takes the frame to work in.
    work_out: Callable[[Any], Value] = field(compare=False, repr=False)
    #: The variables that it needs.
    env: dict[str, Value] = field(compare=False, repr=False)
    #: The answers of the run that made it. Another run of the function may know more.
    run: Table = field(compare=False, repr=False)
    #: The collection that it is an element of.
    operand: Value | None = field(default=None, compare=False, repr=False)
    #: The value that it is, before an `isinstance` test narrowed it.
    wider: Value | None = field(default=None, compare=False, repr=False)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def parts_of(value: Value) -> list[Value]:
    match value:
        case Union():
            return list(value.options)
        case Record():
            return [part for _, part in value.fields]
        case Many():
            return [value.values or value.element]
    return []


def scopes_in(value: Value) -> Iterator[ir.Scope]:
    """The definitions that a value refers to, at any depth."""
    pending: list[object] = [value]
    while pending:
        match part := pending.pop():
            case ir.Scope():
                yield part
            case Lazy():
                yield part.expr.scope
            case tuple():
                pending += part
            case Value() if is_dataclass(part):
                pending += [getattr(part, name) for name in part.__dataclass_fields__]


def frames_in(value: Value) -> Iterator[Record | Probe]:
    """The frames from the wire that a value is or holds."""
    if isinstance(value, Probe) or (isinstance(value, Record) and value.is_frame):
        yield value
    elif value.taint:
        for part in parts_of(value):
            yield from frames_in(part)


def is_undecoded(value: Value) -> bool:
    """Whether it has to do with frames from the wire, and only with their text."""
    kinds = {f.kind if isinstance(f, Record) else f.path or "text" for f in frames_in(value)}
    return kinds == {"text"}


def bounded(value: Value) -> Value:
    """A value that may be put inside another. In a loop, they would otherwise nest without end."""
    if value.size <= (_LARGEST * 2 if value.taint else _LARGEST):
        return value
    outlined = _outline(value)
    if outlined.size <= _LARGEST * 2:
        return outlined
    return DERIVED_ERROR if value.taint >= Taint.TAG else UNKNOWN


def _outline(value: Value) -> Value:
    """What sort of thing a value is, with only its simplest parts and those that have the error."""
    match value:
        case Union():
            return join_all(map(_outline, value.options))
        case Record():
            kept = [(k, p) for k, p in value.fields if p.taint or isinstance(p, Const | Symbol)]
            kept = [(k, p if p.size < _LARGEST // 2 else DERIVED_ERROR) for k, p in kept]
            return replace(value, fields=tuple(kept), closed=False)
        case Many():
            return replace(
                value,
                element=_outline(value.element),
                values=value.values and _outline(value.values),
                ordinary=None,
            )
        case Job():
            return Job(value.work, _outline(value.result))
        case External():
            return External(value.name, value.is_called)
    return value


def tuple_of(parts: Iterable[Value]) -> Record:
    fields = tuple(enumerate(map(bounded, parts)))
    return Record("tuple", fields, closed=True, length=len(fields))


def result_of(value: Value) -> Value:
    """What a coroutine or future gives. Any other value is its own result."""
    if isinstance(value, Union) and Job in map(type, value.options):
        return join_all(map(result_of, value.options))
    return result_of(value.result) if isinstance(value, Job) else value


def without(value: Value, unwanted: Value) -> Value:
    if value is unwanted:
        return NOTHING
    if isinstance(value, Union) and unwanted in value.options:
        rest = tuple(option for option in value.options if option != unwanted)
        return rest[0] if len(rest) == 1 else Union(rest)
    return value


def join_all(values: Iterable[Value]) -> Value:
    joined: Value = NOTHING
    for value in values:
        joined = join(joined, value)
    return joined


def join(left: Value, right: Value) -> Value:
    """What may be either. It is `left` itself if `right` adds nothing."""
    if left is right or left is NOTHING:
        return right
    if right is NOTHING:
        return left
    merged = list(options(left))
    is_wide, has_changed = merged[0] is Vague.WIDE, False
    held = set(map(id, merged))
    for option in options(right):
        if id(option) in held or (is_wide and not _survives_widening(option)):
            continue
        for index, known in enumerate(merged):
            if type(known) is type(option) or type(known) is Lazy or type(option) is Lazy:
                both = _merged(known, option)
                if both is not None:
                    merged[index], has_changed = both, has_changed or both is not known
                    break
        else:
            merged.append(option)
            has_changed = True
    if not has_changed:
        return left
    if len(merged) > _MOST_OPTIONS or id(Vague.WIDE) in map(id, merged):
        merged = [Vague.WIDE, *list(filter(_survives_widening, merged))[: 2 * _MOST_OPTIONS]]
        if tuple(merged) == options(left):
            return left
    return merged[0] if len(merged) == 1 else Union(tuple(merged))


def _survives_widening(value: Value) -> bool:
    return value is Vague.ABSENT or (bool(value.taint) and not is_withheld(value))


def widest(value: Value) -> Value:
    return widest(value.wider) if isinstance(value, Lazy) and value.wider else value


def is_withheld(value: Value) -> bool:
    return isinstance(value, Const) and value.basis is Basis.WITHHELD


def _merged(left: Value, right: Value) -> Value | None:
    """One value for both, if little is lost by that. It is `left` itself if that will do."""
    if type(left) is Lazy or type(right) is Lazy:
        if getattr(left, "wider", None) or getattr(right, "wider", None):
            return (
                left if left == right else widest(left) if widest(left) == widest(right) else None
            )
        is_same = type(left) is type(right) is Lazy and left == right
        return left if is_same else None
    if type(left) is Many and type(right) is Many:
        return _merged_collections(left, right)
    if type(left) is Record and type(right) is Record:
        return _merged_records(left, right)
    return left if left == right else None


def _merged_collections(left: Many, right: Many) -> Many | None:
    if (left.values is None) != (right.values is None):
        return None
    leader = right if right.taint > left.taint else left
    element = join(left.element, right.element)
    values = left.values and right.values and join(left.values, right.values)
    is_own = left.is_own and right.is_own
    if (
        leader is left
        and element is left.element
        and values is left.values
        and is_own == left.is_own
    ):
        return left
    return replace(leader, element=element, values=values, is_own=is_own)


def _merged_records(left: Record, right: Record) -> Record | None:
    if left.cls is not right.cls or left.standing is not right.standing:
        return None
    if left == right:
        return left
    if not _are_alike(left, right):
        return None
    ours, theirs = dict(left.fields), dict(right.fields)
    fields = tuple(
        (key, join(ours.get(key, Vague.ABSENT), theirs.get(key, Vague.ABSENT)))
        for key in ours | theirs
    )
    closed, is_own = left.closed and right.closed, left.is_own and right.is_own
    if (fields, closed, is_own) == (left.fields, left.closed, left.is_own):
        return left
    return replace(left, fields=fields, closed=closed, is_own=is_own)


def _are_alike(left: Record, right: Record) -> bool:
    if (left.kind, left.length, left.cls, left.is_exact, left.classes, left.standing) != (
        (right.kind, right.length, right.cls, right.is_exact, right.classes, right.standing)
    ):
        return False
    if not (left.taint or right.taint):
        return True
    # Two errors stay apart unless they agree on where the error is, and on their tags.
    return left.standing is not Standing.ITEM and _marks(left) == _marks(right)


def _marks(record: Record) -> list[tuple[Key, Value]]:
    return [
        (key, part if isinstance(part, Const | Symbol) else UNKNOWN)
        for key, part in record.fields
        if part.taint or isinstance(part, Symbol) or (isinstance(part, Const) and part.value)
    ]


def _changed(value: Union, change: Callable[[Value], Value]) -> Value:
    """Joining costs more than most changes, and most options stay as they are."""
    found = list(map(change, value.options))
    return value if all(map(operator.is_, found, value.options)) else join_all(found)


def cleared(value: Value) -> Value:
    """The value as it is on a path with no error in flight."""
    if not value.taint:
        return value
    match value:
        case Union():
            return _changed(value, cleared)
        case Record(standing=Standing.PLAIN | Standing.SUSPECT):
            return replace(value.mapped(cleared), standing=Standing.PLAIN)
        case Record():
            return Record(value.kind, cls=value.cls, classes=value.classes)
        case Many():
            values = value.values and cleared(value.values)
            return Many(cleared(value.element), values, is_own=value.is_own)
        case Job():
            return Job(value.work, cleared(value.result))
    return UNKNOWN


def disowned(value: Value) -> Value:
    """The value as code sees it that did not make it."""
    if isinstance(value, Union):
        return _changed(value, disowned)
    if isinstance(value, Job):
        result = disowned(value.result)
        return value if result is value.result else Job(value.work, result)
    if isinstance(value, Record | Many) and value.is_own:
        return replace(value, is_own=False)
    return value

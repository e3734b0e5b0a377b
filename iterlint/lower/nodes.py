"""The plain form of a statement's head: only what the analysis reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from iterlint.source.outline import Statement


class Expr:
    """An expression. Nodes compare by identity."""

    __slots__ = ("ordinal", "statement")
    statement: Statement
    #: Its place in the order of lowering, by which its position is found when a finding needs it.
    ordinal: int


@dataclass(eq=False, repr=False, slots=True)
class Name(Expr):
    id: str
    #: The comprehension clause or lambda that binds it, if one does.
    binder: Clause | Lambda | None = None


@dataclass(eq=False, repr=False, slots=True)
class Const(Expr):
    value: object


@dataclass(eq=False, repr=False, slots=True)
class Attr(Expr):
    base: Expr
    name: str


@dataclass(eq=False, repr=False, slots=True)
class Index(Expr):
    base: Expr
    key: Expr


class Argument(NamedTuple):
    value: Expr
    keyword: str
    star: str


@dataclass(eq=False, repr=False, slots=True)
class Call(Expr):
    func: Expr
    args: list[Argument]


@dataclass(eq=False, repr=False, slots=True)
class Display(Expr):
    """A "tuple", "list" or "set" written out."""

    kind: str
    items: list[Expr]


@dataclass(eq=False, repr=False, slots=True)
class Dict(Expr):
    #: The key is `None` for `**other`.
    pairs: list[tuple[Expr | None, Expr]]


class Clause:
    """One `for` of a comprehension."""

    __slots__ = ("iterable", "target", "tests")
    target: Expr
    iterable: Expr
    tests: list[Expr]


@dataclass(eq=False, repr=False, slots=True)
class Comprehension(Expr):
    #: The element, or the key and the value.
    results: list[Expr]
    clauses: list[Clause]


@dataclass(eq=False, repr=False, slots=True)
class Op(Expr):
    """Any operator, by its spelling.

    Beside Python's own there are "if" (test, body, else), "star", "slice", "format" (an f-string),
    "<" (any ordering), "arithmetic" and "other".
    """

    op: str
    operands: list[Expr]


@dataclass(eq=False, repr=False, slots=True)
class Lambda(Expr):
    parameters: list[str]
    body: Expr


class Pattern(NamedTuple):
    """A `case` pattern of kind "value", "as", "star", "or", "sequence", "mapping" or "class"."""

    kind: str
    value: Expr | None = None
    #: The name that it binds, if any.
    name: str = ""
    parts: Sequence[Pattern] = ()
    #: For each part of a mapping, its key; of a class, its keyword or `None`.
    keys: Sequence[Expr | str | None] = ()


@dataclass(eq=False, repr=False, slots=True)
class Head:
    """A simple statement, or a compound one up to its colon. `Statement.keyword` says which."""

    #: What is assigned, returned, raised, tested, iterated, matched or caught; a `case`'s guard.
    value: Expr | None = None
    targets: Sequence[Expr] = ()
    annotation: Expr | None = None
    augmented: bool = False
    #: The manager and the target of each `with` item.
    items: Sequence[tuple[Expr, Expr | None]] = ()
    pattern: Pattern | None = None
    #: A class's bases, a function's defaults, an assertion's message, the cause of a `raise`,
    #: what `del` deletes.
    others: Sequence[Expr] = ()
    calls: list[Call] = field(default_factory=list)
    #: The `yield`, `yield from` and `:=` expressions.
    effects: list[Op] = field(default_factory=list)
    #: Set when the statement could not be parsed.
    opaque: bool = False


def last_name(expr: Expr | None) -> str:
    """`c` for `c` and for `a.b.c`; otherwise empty."""
    if isinstance(expr, Name):
        return expr.id
    return expr.name if isinstance(expr, Attr) else ""


def is_op(expr: Expr | None, op: str) -> bool:
    return isinstance(expr, Op) and expr.op == op


def unawaited(expr: Expr) -> Expr:
    while isinstance(expr, Op) and expr.op == "await":
        expr = expr.operands[0]
    return expr


def target_names(target: Expr) -> list[tuple[Name, tuple[int | None, ...]]]:
    """The names that a target binds, each with its indexes. `None` is one that is not fixed."""
    if isinstance(target, Name):
        return [(target, ())]
    if isinstance(target, Op) and target.op == "star":
        return target_names(target.operands[0])
    if not isinstance(target, Display):
        return []
    names = []
    starred = False
    for index, item in enumerate(target.items):
        starred = starred or is_op(item, "star")
        step = None if starred else index
        names += [(name, (step, *path)) for name, path in target_names(item)]
    return names


def stored_key(target: Expr) -> str | None:
    """`key` for `x.key` and for `x["key"]`."""
    if isinstance(target, Index) and isinstance(target.key, Const):
        return target.key.value if isinstance(target.key.value, str) else None
    return target.name if isinstance(target, Attr) else None

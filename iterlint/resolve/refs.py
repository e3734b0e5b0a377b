"""What an expression can refer to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from iterlint.lower.nodes import Call, Expr
from iterlint.source.outline import Statement


@dataclass(frozen=True, repr=False, slots=True)
class Module:
    """A module of the project."""

    path: str
    #: The absolute name that it was imported by; empty after a relative import.
    name: str
    importer: str


@dataclass(frozen=True, repr=False, slots=True)
class Function:
    definition: Statement
    #: The class that it was looked up on, if its first parameter is already bound.
    bound_to: Statement | None = None


@dataclass(frozen=True, repr=False, slots=True)
class Class:
    definition: Statement


@dataclass(frozen=True, repr=False, slots=True)
class Instance:
    definition: Statement


@dataclass(frozen=True, repr=False, slots=True)
class External:
    """Something outside the project, by its canonical name. A class and its instances share one."""

    name: str
    #: The call that made it, if it is the result of one.
    call: Call | None = None


@dataclass(frozen=True, repr=False, slots=True)
class Literal:
    """A constant, display, comprehension or lambda."""

    expr: Expr


@dataclass(frozen=True, repr=False, slots=True)
class Container:
    """A collection or tuple, by the annotation that declares it."""

    #: "sequence", "mapping" or "tuple".
    kind: str
    parts: tuple[Expr, ...]


#: `None` is something that could not be followed.
Ref: TypeAlias = "Module | Function | Class | Instance | External | Literal | Container | None"
Refs: TypeAlias = "frozenset[Ref]"

NOTHING: Refs = frozenset()
UNKNOWN: Refs = frozenset([None])

"""What one run of a function has met, for summaries and verdicts to be made from."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from iterlint.analysis.facts import Failure, Written
from iterlint.analysis.state import Flight, State
from iterlint.analysis.values import NOTHING, Broken, Value, join
from iterlint.ir import cfg
from iterlint.ir import nodes as ir


class Sequel(Enum):
    """What a generator can do after it has yielded an error."""

    STOPS = auto()
    RAISES = auto()
    #: It yields something more, outside any loop: a summary, say.
    CLOSES = auto()
    RESUMES = auto()
    #: It resumes in a loop that has no end of its own.
    RETRIES = auto()
    #: It depends on a stream of which that is not known.
    UNKNOWN = auto()


@dataclass(slots=True, eq=False)
class Output:
    """What one `yield`, `return` or store gives on the paths of one flight."""

    at: ir.Expr
    node: cfg.Node
    flight: Flight | None
    value: Value = NOTHING
    #: Whether it happens only under some setting, as the error of a lenient mode does.
    is_modal: bool = False
    is_told: bool = False
    #: Set once it is known to be an error item.
    is_error: bool = False
    guard: ir.Expr | None = None
    written: frozenset[Written] = frozenset()
    sequels: set[Sequel] = field(default_factory=set)
    joins_passed: int = 0

    def add(self, value: Value, state: State) -> None:
        self.value = join(self.value, value)
        self.is_modal, self.guard = bool(state.modes), state.guard
        self.is_told |= state.is_told
        self.written = state.written


Outputs = dict[tuple[ir.Expr, Flight | None], Output]


@dataclass(slots=True, eq=False)
class RunRecord:
    yields: Outputs = field(default_factory=dict)
    returns: Outputs = field(default_factory=dict)
    #: What is stored in each variable, attribute and collection.
    stores: Outputs = field(default_factory=dict)
    #: The variables that each node mentions, on the paths with no stream's error.
    variables: dict[cfg.Node, dict[str, Value]] = field(default_factory=dict)
    #: The error of each stream that the function takes from a source.
    flights: dict[tuple[ir.Expr, Failure], Flight] = field(default_factory=dict)
    #: The error that it was given in its arguments.
    given: Flight | None = None
    #: The state in which it returns, if it can.
    final: State | None = None
    #: Whether a comprehension gives an element for the failed item, although not its error.
    counts_failed_item: bool = False
    #: The loops that depend on a file which cannot be analysed.
    broken: dict[ir.Expr, Broken] = field(default_factory=dict)
    #: For each `yield` of an error, a variable that is used after it and was never set.
    unset: dict[ir.Expr, str] = field(default_factory=dict)
    #: The `yield`s of an error after which the empty value beside that error is used.
    fell_through: dict[ir.Expr, Flight] = field(default_factory=dict)


def note_output(
    outputs: Outputs, at: ir.Expr, node: cfg.Node, value: Value, state: State
) -> Output:
    flight = state.flight if value.taint or (not state.has_stream_error and node.handler) else None
    key = (at, flight)
    if key not in outputs:
        outputs[key] = Output(at, node, flight)
    outputs[key].add(value, state)
    return outputs[key]

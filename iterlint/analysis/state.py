"""What is known on one path through a function, and how paths are joined."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from iterlint.analysis.facts import Failure, Trace, Written
from iterlint.analysis.values import Vague, Value, join
from iterlint.ir import cfg
from iterlint.ir import nodes as ir

#: Deeper conditions are not told apart, so that a long chain of them costs no more than a short.
_MOST_ASSUMPTIONS = 8


@dataclass(slots=True, eq=False)
class Flight:
    """One error on its way through a function. A path has at most one."""

    #: Whether it is a stream's, or else one that the code has caught or built itself.
    is_from_stream: bool
    failure: Failure | None = None
    trace: Trace = field(default_factory=Trace)
    #: Whether it is a frame from the wire.
    is_frame: bool = False

    @property
    def source(self) -> ir.Expr | None:
        return self.trace.source


class Round(Enum):
    """Which item a loop over the stream is working on."""

    EARLIER = auto()
    ERROR = auto()
    LATER = auto()


#: A branch, and the way that was taken.
Assumption = tuple[cfg.Branch, bool]


@dataclass(slots=True, eq=False)
class State:
    env: dict[str, Value]
    # Paths that differ in these three are kept apart.
    flight: Flight | None = None
    rounds: tuple[tuple[cfg.Loop, Round], ...] = ()
    #: The `yield` that has just given an error, until it is known what follows.
    emitted: ir.Expr | None = None

    #: Whether the error has arrived, and nothing has seen it or passed it on.
    is_unseen: bool = False
    #: Whether a test has singled the error out.
    is_singled_out: bool = False
    #: The open conditions that have nothing to do with the item.
    unrelated: tuple[Assumption, ...] = ()
    #: The open conditions on a parameter or setting that decide what is done with an error.
    modes: tuple[Assumption, ...] = ()
    #: The last test that could have gone either way, and the attributes that were set since.
    guard: ir.Expr | None = None
    written: frozenset[Written] = frozenset()
    #: Whether the error has been given to a callback that the caller supplied.
    is_told: bool = False
    #: Whether the stream has been read to its end, so that the error is no longer in it.
    is_spent: bool = False
    #: The variables of the path that was last joined into it. Most are the same the next time.
    absorbed: dict[str, Value] | None = None

    @property
    def key(self) -> tuple[object, ...]:
        return self.flight, self.rounds, self.emitted

    @property
    def has_stream_error(self) -> bool:
        return self.flight is not None and self.flight.is_from_stream

    def is_in(self, wanted: Round) -> bool:
        return any(phase is wanted for _, phase in self.rounds)

    def round_of(self, loop: cfg.Loop) -> Round | None:
        return next((phase for known, phase in self.rounds if known is loop), None)

    def set_round(self, loop: cfg.Loop, phase: Round | None) -> None:
        others = tuple(entry for entry in self.rounds if entry[0] is not loop)
        self.rounds = (*others, (loop, phase)) if phase else others

    def copy(self) -> State:
        return State(
            *(self.env.copy(), self.flight, self.rounds, self.emitted, self.is_unseen),
            *(self.is_singled_out, self.unrelated, self.modes, self.guard, self.written),
            *(self.is_told, self.is_spent),
        )

    def keep_only(self, names: frozenset[str]) -> None:
        for name in self.env.keys() - names:
            del self.env[name]

    def absorb(self, other: State) -> bool:
        """Joins another path into this one, and says whether that has changed anything."""
        has_changed = False
        env, theirs = self.env, other.env
        last = self.absorbed or env
        changed = [name for name, value in theirs.items() if last.get(name) is not value]
        for name in (*changed, *[name for name in last if name not in theirs]):
            known = env.get(name, Vague.ABSENT)
            if (joined := join(known, theirs.get(name, Vague.ABSENT))) is not known:
                env[name], has_changed = joined, True
        self.absorbed = theirs.copy()
        before = self._flags()
        self.is_unseen |= other.is_unseen
        self.is_singled_out |= other.is_singled_out
        self.is_told |= other.is_told
        self.is_spent &= other.is_spent
        self.unrelated = _shared(self.unrelated, other.unrelated)
        self.modes = _shared(self.modes, other.modes)
        if self.flight:
            self.written |= other.written
        else:
            self.written &= other.written
        if self.guard is not other.guard:
            self.guard = None
        return has_changed or before != self._flags()

    def _flags(self) -> tuple[object, ...]:
        return (
            *(self.is_unseen, self.is_singled_out, self.is_told, self.is_spent),
            *(self.unrelated, self.modes, self.guard, self.written),
        )


def assuming(known: tuple[Assumption, ...], new: Assumption) -> tuple[Assumption, ...]:
    return known if len(known) >= _MOST_ASSUMPTIONS or new in known else (*known, new)


def _shared(left: tuple[Assumption, ...], right: tuple[Assumption, ...]) -> tuple[Assumption, ...]:
    return left if left == right else tuple(entry for entry in left if entry in right)

"""What the interpreter's runs find out: failures that a value can hold, and what became of one."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.values import NOTHING, Value, is_undecoded, join
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import ItemKind, Key, Shape
from iterlint.ir import nodes as ir

#: More ways to fail than this say nothing new, and each costs a run through every consumer.
_MOST_FAILURES = 8
_MOST_EXEMPT = 2
#: Past this many, one that has its error in the same place as another is left out.
_MOST_ALIKE = 4


class Jobs(NamedTuple):
    """The work that a call runs, and whose errors it delivers."""

    call: ir.Expr
    #: The functions that do the work, as far as they are known.
    workers: tuple[Value, ...]


class Stream(NamedTuple):
    """A producer as its consumer meets it."""

    #: As a message names it.
    name: str
    contract: Contract
    is_parameter: bool = False
    #: Whether the call may give something else in its place.
    may_be_other: bool = False
    #: For futures, which are followed from where they are made: the call that waits for them.
    waiter: ir.Expr | None = None
    jobs: Jobs | None = None


class Written(NamedTuple):
    """A change that a function makes to one of its arguments."""

    #: The attribute that it sets, or the method that it calls.
    name: str
    is_of_self: bool
    is_call: bool


class WireFrame(NamedTuple):
    transport: str
    shape: Shape


class Failure(NamedTuple):
    """What an expression gives when one error occurs."""

    value: Value
    #: `None` for an error that is no stream's item, such as the pair that a helper returns.
    stream: Stream | None = None
    #: `None` for a stream that only has to be consumed.
    form: ErrorForm | None = None
    exemption: Exemption | None = None
    #: The attributes that the producer sets because of this error.
    state: frozenset[Written] = frozenset()
    #: Whether it is named as the failure of one step, such as a tool's, and not of the stream.
    names_a_step: bool = False
    #: Whether it is the response of an agent's tool, which is the contract's second channel.
    is_tool_response: bool = False
    #: For an error frame from the wire. It is an error only if the stream is of its protocol.
    frame: WireFrame | None = None
    #: The code that has earned the exemption, if it is in a producer.
    excused_at: ir.Expr | None = None
    #: Whether other arguments might take the exemption away.
    is_excuse_open: bool = False

    @property
    def can_be_reported(self) -> bool:
        """For some consumer, with some arguments."""
        is_open = self.is_excuse_open or self.exemption is Exemption.DEPENDS_ON_A_SETTING
        return self.stream is not None and (is_open or not self.exemption)


class Result(NamedTuple):
    """What an expression gives when all goes well, and when it does not."""

    value: Value = NOTHING
    failures: tuple[Failure, ...] = ()

    def plus(self, other: Result) -> Result:
        return Result(join(self.value, other.value), distinct(self.failures + other.failures))


def distinct(failures: tuple[Failure, ...] | list[Failure]) -> tuple[Failure, ...]:
    """One of each, with those that can be reported first."""
    found: dict[object, Failure] = {}
    frames: dict[WireFrame, Failure] = {}
    for failure in failures:
        if failure.frame:  # One of each will do, but any may be the one that matters.
            if (known := frames.get(failure.frame)) is None or _says_more(failure, known):
                frames[failure.frame] = failure
            continue
        form = failure.form and failure.form.after_error
        found.setdefault((failure.value, form, failure.exemption, not failure.stream), failure)
    live = sorted([f for f in found.values() if not f.exemption], key=lambda f: not f.stream)
    exempt = [failure for failure in found.values() if failure.exemption]
    if len(live) > _MOST_ALIKE:
        firsts = {(f.form.channel, f.form.after_error) if f.form else id(f): f for f in live[::-1]}
        unlike = set(map(id, firsts.values()))
        spare = [f for f in live if id(f) not in unlike][: max(_MOST_ALIKE - len(unlike), 0)]
        kept = unlike | set(map(id, spare))
        live = [failure for failure in live if id(failure) in kept]
    return (*live[:_MOST_FAILURES], *exempt[:_MOST_EXEMPT], *frames.values())


def _says_more(failure: Failure, other: Failure) -> bool:
    """A consumer works with the frame that has been decoded, and is not exempt."""
    ranks = [(not f.exemption, not is_undecoded(f.value)) for f in (failure, other)]
    return ranks[0] > ranks[1]


class Event(Enum):
    """Something that happens to the error on one of its paths."""

    # It is handled.
    READ = auto()
    SINGLED_OUT = auto()
    RAISED_FOR = auto()  # The function raises because of it, whether or not it has been seen.
    SETTLED = auto()  # An attribute of the result that tells of the errors is read.
    # The duty moves on.
    GIVEN_BACK = auto()
    PASSED_ON = auto()
    LOGGED = auto()
    # What follows a sighting.
    ACTED_ON = auto()
    NOTED = auto()  # A log line or a counter.
    SEEN_FOR_SURE = auto()  # Under no condition that is unrelated to the item.
    UP_TO_CALLER = auto()  # Under a test of a parameter, or by calling one.
    # The rest.
    LOST = auto()  # A path ends with the error unseen.
    CRASHED = auto()
    CRASHED_ON_VALUE = auto()  # On the empty value slot of a pair.
    LEFT_LOOP = auto()  # In the round that has the error.
    ABORTED = auto()  # The function raises in that round, for whatever reason.
    USED_AS_OTHER = auto()  # The stream is treated as an object of another kind.
    NOT_FOLLOWED = auto()  # A helper was not looked into: it is too deep, or cannot matter.
    WAITED_FOR = auto()
    ARGUMENT_CHANGED = auto()


SIGHTINGS = (Event.READ, Event.SINGLED_OUT, Event.SETTLED)
HANDLING = (*SIGHTINGS, Event.RAISED_FOR)
PASSING = (Event.GIVEN_BACK, Event.PASSED_ON, Event.LOGGED)

#: "take" is `next`, an index or unpacking; "collect" is `list` and the like; "decode" is
#: `json.loads` of a frame; "none" is no code.
ConsumerKind = Literal["loop", "comprehension", "take", "collect", "value", "decode", "none"]


class Route(NamedTuple):
    """The way from a value to the error item in it: slots, fields, and `ELEMENTS` for a loop."""

    path: tuple[Key, ...]
    #: What sort of thing the item is there. `None` if it is the bare error.
    kind: ItemKind | None


class Consumer(NamedTuple):
    """Code that takes a stream's items."""

    site: ir.Expr
    kind: ConsumerKind
    #: What the item is bound to: one name, or one for each slot.
    item_name: str = ""
    slot_names: tuple[str, ...] = ()
    #: The variable that the error slot is bound to.
    error_name: str = ""
    is_item_used: bool = True
    #: If it is in another file: the call by which the stream leaves this one.
    via: ir.Expr | None = None
    #: Whether it is in a helper that hands the items back.
    is_relay: bool = False
    #: Whether it takes the items from the stream itself, which can be read only once.
    is_first_hand: bool = False
    #: Whether its items are the text of frames from the wire.
    is_undecoded: bool = False
    #: From what its target is given.
    route: Route | None = None


@dataclass(slots=True)
class Trace:
    """What became of one error. Each event is kept with the first place where it happens."""

    events: dict[Event, ir.Expr] = field(default_factory=dict)
    consumers: dict[ir.Expr, Consumer] = field(default_factory=dict)
    #: For a probe: the paths that are read, and the tags that are looked for.
    keys: set[tuple[str, ...]] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    #: The expression that the error came from. `None` if it was an argument, or arose here.
    source: ir.Expr | None = None

    def first(self, *events: Event) -> ir.Expr | None:
        return next((place for event, place in self.events.items() if event in events), None)


class Summary(NamedTuple):
    """What a function does with one shape of arguments."""

    result: Result = Result()
    #: What becomes of the error in its arguments.
    trace: Trace | None = None
    #: False if it raises or crashes on every path.
    returns: bool = True
    #: Whether every path through it sees the error.
    always_sees: bool = False
    #: Whether every path through it reads the stream to its end.
    spends: bool = False

"""The contract type, shared by the catalogue, the user's config and inference."""

from __future__ import annotations

from typing import Literal, NamedTuple, Protocol

from iterlint.contracts.shapes import Key, Shape
from iterlint.finding import Span

#: "raises": the producer raises when it is asked for the next item.
AfterError = Literal["stops", "continues", "mixed", "raises", "unknown"]
#: A stream is read once, a list is finished, and a value is the one item.
Delivery = Literal["stream", "list", "value"]
#: The name of the rule that reports a result which nobody uses.
Dropped = Literal["stream-never-iterated", "results-discarded", "error-swallowed", "allowed"]
#: "function" is called for each of some inputs, and "job" once, for a future.
Runs = Literal["nothing", "futures", "awaitables", "function", "job"]
#: "defer" remembers the error, and raises it after the loop.
Reaction = Literal["raise", "log", "defer", "yield"]
ConditionTest = Literal["true", "false", "absent", "equals", "differs"]
#: The last part of a call shape that stands for a loop over an attribute.
ITERATION = "__iter__"


class Place(Protocol):
    """Something in the project's code. Its position is costly, so it is worked out on demand."""

    @property
    def span(self) -> Span: ...


class Condition(NamedTuple):
    """What an argument must be for errors to arrive as items."""

    argument: str
    test: ConditionTest
    value: object = None
    #: By the last name of the call. "" stands for every call.
    positions: tuple[tuple[str, int], ...] = ()
    default: object = None

    def position_in(self, call: str) -> int | None:
        return next((at for name, at in self.positions if name in ("", call)), None)

    def holds_for(self, value: object) -> bool:
        if self.test in ("true", "false"):
            return bool(value) == (self.test == "true")
        return (value == self.value) == (self.test == "equals")


class ErrorForm(NamedTuple):
    """One way in which a producer reports an error."""

    shape: Shape
    #: Where the error is, and a statement that looks at it. `{item}` stands for the item.
    channel: str
    check: str
    #: A lesser form: testing it is a partial check, and passing it on excuses nothing.
    secondary: bool = False
    after_error: AfterError = "unknown"
    #: Whether the producer retries without bound after this error.
    endless: bool = False
    #: The `yield` or annotation in the project that emits the error.
    emitter: Place | None = None
    #: The check for a loop that unpacks its items, if `check` cannot be used there.
    unpacked_check: str = ""
    #: Statements to put before and after the loop, for a check that only remembers the error.
    before: str = ""
    after: str = ""
    #: The full names of what those statements use.
    imports: tuple[str, ...] = ()
    #: What a fix should do about the error, if `after_error` alone would choose wrongly.
    reaction: Reaction | None = None


class CallShape(NamedTuple):
    """A call that is distinctive enough to stand for a producer when its receiver is not known."""

    #: The last attributes of the callee, such as `("api", "pull")`. A call among them has "()".
    attributes: tuple[str, ...]
    keywords: tuple[str, ...]
    #: Whether only asynchronous code can be calling it.
    is_async: bool = False
    #: A package that the file must import.
    imports: str = ""


class Fingerprint(NamedTuple):
    """What code reads of the frames of one protocol, and of no other."""

    #: All of these paths, without list indexes: `choices.delta`.
    keys: tuple[str, ...] = ()
    #: Any of these, if there are some. A last `*` stands for any ending.
    tags: tuple[str, ...] = ()


class WireProtocol(NamedTuple):
    """How to know a stream of JSON frames by the code that decodes it."""

    title: str
    fingerprints: tuple[Fingerprint, ...]
    transports: tuple[str, ...]
    #: Keys in which some services report errors instead.
    vendor_keys: tuple[str, ...] = ()


class Transport(NamedTuple):
    """A stream of undecoded frames, of any protocol."""

    name: str
    #: Where in an item the text is. With none, it is the item.
    frame_at: tuple[Key, ...] = ()


class ToolErrors(NamedTuple):
    """A second channel, in which an agent's tool failures arrive as ordinary events."""

    form: ErrorForm
    #: Constructor arguments that lead from the receiver to its agents.
    agent_arguments: tuple[str, ...]
    tools_argument: str
    #: Tools that run on the model's side, and so send no response.
    hosted_tools: tuple[str, ...]
    #: Constructor arguments that watch the responses.
    watcher_arguments: tuple[str, ...]
    #: The argument of the call that holds the run's settings, and the limit among those.
    settings_argument: str
    limit_argument: str
    note: str
    help: str
    #: The full name of the class of those settings, and the limit that a fix sets.
    settings_class: str = ""
    limit: int = 0


class Contract(NamedTuple):
    """Where a producer's errors go, and under which arguments."""

    #: The catalogue id, "config" or "inferred".
    id: str
    errors: tuple[ErrorForm, ...]
    calls: tuple[str, ...] = ()
    call_shapes: tuple[CallShape, ...] = ()
    #: Classes that make a stream of any iterator which is annotated with them.
    item_types: tuple[str, ...] = ()
    #: Classes that make a stream of any parameter which is annotated with them.
    stream_types: tuple[str, ...] = ()
    protocol: WireProtocol | None = None
    transport: Transport | None = None
    when: tuple[Condition, ...] = ()
    delivery: Delivery = "stream"
    #: Where in the call's result the items are.
    at: tuple[Key, ...] = ()
    dropped: Dropped = "stream-never-iterated"
    #: Attributes of the result that surface the error without its items.
    settled_by: tuple[str, ...] = ()
    #: What the arguments are, if the errors are theirs.
    runs: Runs = "nothing"
    tool_errors: ToolErrors | None = None
    note: str = ""
    enabled: bool = True
    library: str = ""
    version: str = ""
    #: Where the library's behaviour was read.
    source: str = ""

    @property
    def after_error(self) -> AfterError:
        """What follows an error, over all of its forms."""
        outcomes = {form.after_error for form in self.errors}
        if len(outcomes) > 1:
            outcomes.discard("raises")
        if len(outcomes) == 1:
            return outcomes.pop()
        return "mixed" if "mixed" in outcomes or {"stops", "continues"} <= outcomes else "unknown"

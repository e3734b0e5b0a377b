"""The contract type, shared by the catalogue, the user's config and inference."""

from __future__ import annotations

from typing import NamedTuple

from iterlint.contracts.shapes import Key, Shape
from iterlint.finding import Span


class Condition(NamedTuple):
    """What an argument must be for errors to arrive as items."""

    argument: str
    #: "true", "false", "absent", "equals" or "differs".
    test: str
    value: object = None
    position: int | None = None
    default: object = None
    #: Whether the condition holds when the argument is not a literal.
    if_unknown: bool = False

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
    #: "stops", "continues", "mixed", "raises" or "unknown".
    after_error: str = "unknown"
    #: Whether the producer retries without bound after this error.
    endless: bool = False
    when: tuple[Condition, ...] = ()
    #: The statement in the project that emits the error.
    emitter: Span | None = None


class CallShape(NamedTuple):
    """A call that is distinctive enough to stand for a producer when its receiver is not known."""

    #: The last attributes of the callee, such as `("api", "pull")`.
    attributes: tuple[str, ...]
    keywords: tuple[str, ...]
    #: Whether only asynchronous code can be calling it.
    is_async: bool = False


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


class Contract(NamedTuple):
    """Where a producer's errors go, and under which arguments."""

    #: The catalogue id, "config" or "inferred".
    id: str
    errors: tuple[ErrorForm, ...]
    calls: tuple[str, ...] = ()
    call_shapes: tuple[CallShape, ...] = ()
    #: Classes that make a stream of any iterator which is annotated with them.
    item_types: tuple[str, ...] = ()
    when: tuple[Condition, ...] = ()
    #: "stream" (read once), "list" (finished) or "value" (one item).
    delivery: str = "stream"
    #: Where in the call's result the items are.
    at: tuple[Key, ...] = ()
    #: The name of the rule that reports a dropped result, or "allowed".
    dropped: str = "stream-never-iterated"
    #: Attributes of the result that surface the error without its items.
    settled_by: tuple[str, ...] = ()
    #: What the arguments are, if the errors are theirs: "futures", "awaitables" or "function".
    runs: str = "nothing"
    tool_errors: ToolErrors | None = None
    note: str = ""
    enabled: bool = True
    library: str = ""
    version: str = ""

    def relayed(self) -> Contract:
        """This contract without what holds only for a direct call."""
        return self._replace(
            calls=(), call_shapes=(), when=(), at=(), runs="nothing", tool_errors=None
        )

    @property
    def after_error(self) -> str:
        """What follows an error, over all of its forms."""
        outcomes = {form.after_error for form in self.errors}
        if len(outcomes) > 1:
            outcomes.discard("raises")
        if len(outcomes) == 1:
            return outcomes.pop()
        return "mixed" if "mixed" in outcomes or {"stops", "continues"} <= outcomes else "unknown"

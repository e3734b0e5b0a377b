"""The record of one error item's way through the code."""

from __future__ import annotations

from dataclasses import dataclass, field

from iterlint.contracts.model import Contract
from iterlint.contracts.shapes import UNCLAIMED, Known, Shape
from iterlint.flow.values import carriers, parts
from iterlint.lower.nodes import Call, Expr
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement


@dataclass(eq=False, repr=False, slots=True)
class Consumer:
    """What one loop, or the readers of one list, did with the error item."""

    #: The iterable expression; `None` for a list that nothing has read yet.
    site: Expr | None = None
    #: "loop", "comprehension", "collect", "next" or "value".
    kind: str = ""
    #: The call through which the stream left its file, if the site is in another.
    via: Expr | None = None
    #: The variables that first held the whole item, and its error.
    item_name: str = ""
    error_name: str = ""
    #: The names of a tuple's slots, if it was unpacked.
    slot_names: tuple[str, ...] = ()
    checked: bool = False
    passed_on: bool = False
    #: Whether anything came of a check beyond skipping the item.
    reacted: bool = False
    #: Whether any variable that holds the item, or a part of it, was read.
    touched: bool = False
    drained: bool = False
    #: Whether the length of its list was taken, which counts failures as results.
    counted: bool = False
    #: Whether the error item may end the loop, and whether it surely does.
    may_leave: bool = False
    leaves: bool = False
    #: A dereference of the missing value before the check.
    early_use: Expr | None = None
    #: The statement that yielded the error on, and whether the missing value was used after it.
    yielded_at: Statement | None = None
    fell_through: Expr | None = None

    @property
    def seen(self) -> bool:
        return self.checked or self.passed_on


@dataclass(eq=False, repr=False, slots=True)
class Trace:
    resolver: Resolver
    contract: Contract
    #: The call that makes the stream, or `None` for a parameter.
    origin: Call | None
    #: What that call gives.
    value: Shape = None
    #: An owner is an index here, plus one.
    consumers: list[Consumer] = field(default_factory=list)
    owners_by_site: dict[Expr, int] = field(default_factory=dict)
    #: Variables that hold the same futures as the stream, whatever is assigned to them.
    pinned: dict[str, Shape] = field(default_factory=dict)
    are_pinned_keys: bool = False
    #: What was done with the futures through those variables.
    holder: Consumer | None = None
    #: Whether the error is seen before the function's own result is counted.
    is_seen_at_home: bool = False
    #: Whether the code gets as far as the origin.
    is_reached: bool = False
    #: Whether the stream itself went where it is not followed, or was asked for its errors.
    stream_passed_on: bool = False
    settled: bool = False
    #: What the origin's own function yields and returns.
    yielded: list[tuple[Shape, Statement]] = field(default_factory=list)
    returned: list[tuple[Shape, Statement]] = field(default_factory=list)
    #: The owner of each check, in order, so that a test can tell which checks it made.
    checks: list[int] = field(default_factory=list)
    helper_results: dict[object, Shape] = field(default_factory=dict)
    raising_helpers: set[object] = field(default_factory=set)
    #: Positive while a loop is rerun for the ordinary items that follow the error.
    calm: int = 0

    @property
    def gives_back(self) -> bool:
        return any(carriers(value) for value, _ in (*self.yielded, *self.returned))

    def add_consumer(self, consumer: Consumer) -> int:
        self.consumers.append(consumer)
        return len(self.consumers)

    def consumer(self, owner: int) -> Consumer:
        # Values that the code built itself, and unread streams, belong to no consumer.
        return self.consumers[owner - 1] if owner > 0 else Consumer()

    def check(self, owner: int, reacted: bool) -> None:
        consumer = self.consumer(owner)
        consumer.checked = True
        consumer.reacted |= reacted
        self.checks.append(owner)

    def pass_on(self, value: Shape) -> None:
        for part in parts(value):
            # So is the answer to "did it succeed?".
            if not isinstance(part, Known) or part.basis == "outcome":
                self.stream_passed_on |= part.owner == UNCLAIMED
                self.consumer(part.owner).passed_on = True

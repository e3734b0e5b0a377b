"""What became of each stream that a function takes: the facts that the rules ask about."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from iterlint.analysis.exemptions import Exemption
from iterlint.analysis.facts import (
    HANDLING,
    PASSING,
    SIGHTINGS,
    Consumer,
    Event,
    Failure,
    Result,
    Stream,
    Trace,
)
from iterlint.analysis.functions import producer_name
from iterlint.analysis.values import Broken
from iterlint.contracts.model import ErrorForm
from iterlint.ir import nodes as ir

_NO_FORM = ErrorForm(None, "", "")


class Outcome(Enum):
    CHECKED = "checked"
    PASSED_ON = "passed on"
    EXCUSED = "excused"
    DROPPED = "dropped"


class Followed(NamedTuple):
    """One form of a stream's error, and what became of it."""

    failure: Failure
    trace: Trace


@dataclass(slots=True, eq=False)
class Verdict:
    stream: Stream
    #: The call or variable that gives the stream.
    source: ir.Expr
    #: The forms that can be lost, with the one that a message speaks of first.
    forms: list[Followed]
    #: Every form, also those that are exempt or minor.
    all_forms: list[Followed]
    consumer: Consumer
    outcome: Outcome = Outcome.DROPPED
    exemption: Exemption | None = None
    #: A check that would see the error if the item got past what comes before it.
    unreached_check: ir.Expr | None = None
    are_tools_unwatched: bool = False
    #: The code that decided the outcome, if that is no event of the error's own.
    decided_at: ir.Expr | None = None

    @property
    def form(self) -> ErrorForm:
        return self.forms[0].failure.form or _NO_FORM

    @property
    def site(self) -> ir.Expr:
        """Where a finding goes."""
        return self.consumer.via or self.consumer.site

    @property
    def is_certain(self) -> bool:
        """False if it is not even known that errors arrive as items here."""
        return self.exemption not in (Exemption.DEPENDS_ON_A_SETTING, Exemption.UNKNOWN_PROTOCOL)

    @property
    def decoder(self) -> Consumer | None:
        """Where the frames that the consumer takes as text are decoded."""
        found = [c for _, trace in self.forms for c in trace.consumers.values()]
        return next((c for c in found if c.kind == "decode"), None)

    @property
    def is_dropped(self) -> bool:
        return self.outcome is Outcome.DROPPED

    @property
    def is_dropped_whole(self) -> bool:
        """Whether the call's result is never looked into."""
        consumer = self.consumer
        return consumer.kind == "none" or (consumer.kind == "value" and not consumer.is_item_used)

    @property
    def is_drained(self) -> bool:
        """Whether the items are taken, and none is looked at."""
        found = [c for _, trace in self.forms for c in trace.consumers.values() if not c.is_relay]
        return not any(c.is_item_used for c in (self.consumer, *found) if c.kind != "none")

    @property
    def crash(self) -> ir.Expr | None:
        return self.first(Event.CRASHED, Event.CRASHED_ON_VALUE)

    @property
    def early_use(self) -> ir.Expr | None:
        """Where the empty value beside the error is used."""
        return None if self.consumer.via else self.first(Event.CRASHED_ON_VALUE)

    @property
    def untested_form(self) -> ErrorForm | None:
        """A form of the error that is not tested, although another is."""
        untested = [
            f.form for f, trace in self.forms if not f.exemption and not trace.first(*HANDLING)
        ]
        return untested[0] if untested and self.first(*SIGHTINGS) and self._can_lose else None

    @property
    def is_checked_conditionally(self) -> bool:
        return self._can_lose and any(
            Event.LOST in trace.events
            and trace.first(*SIGHTINGS)
            and Event.SEEN_FOR_SURE not in trace.events
            for _, trace in self.forms
        )

    @property
    def is_cause_lost(self) -> bool:
        return (
            self._can_lose
            and bool(self.first(Event.RAISED_FOR))
            and not self.first(*SIGHTINGS, *PASSING)
        )

    @property
    def is_swallowed(self) -> bool:
        """Whether the error is seen, and nothing comes of that."""
        reactions = (Event.ACTED_ON, Event.NOTED, Event.SETTLED, *PASSING)
        return self._can_lose and bool(self.first(*SIGHTINGS)) and not self.first(*reactions)

    @property
    def is_only_noted(self) -> bool:
        """Whether the error is seen, and all that comes of that is a log line or a count."""
        actions = (Event.ACTED_ON, Event.SETTLED, Event.GIVEN_BACK, Event.PASSED_ON, Event.ABORTED)
        is_noted = self.first(*SIGHTINGS) and self.first(Event.NOTED, Event.LOGGED)
        return self._can_lose and bool(is_noted) and not self.first(*actions)

    @property
    def is_endless(self) -> bool:
        """Whether the producer retries for ever, and the loop never leaves on an error."""
        # A wrapper such as `islice` may end the loop.
        site = self.consumer.site
        is_direct = self.consumer.kind == "loop" and (
            site is self.source or isinstance(site, ir.Name)
        )
        return is_direct and any(
            failure.form
            and failure.form.endless
            and not trace.first(Event.LEFT_LOOP, Event.ABORTED, Event.GIVEN_BACK)
            for failure, trace in self.forms
        )

    @property
    def _can_lose(self) -> bool:
        is_known = not self.first(Event.NOT_FOLLOWED)
        return is_known and any(not f.failure.exemption and can_be_lost(f) for f in self.forms)

    def first(self, *events: Event) -> ir.Expr | None:
        """Where one of these events first happens, to any form."""
        return first_of(self.all_forms, *events)


@dataclass(slots=True, eq=False)
class ScopeFacts:
    scope: ir.Scope
    verdicts: list[Verdict]
    #: What it gives when nothing is known of its arguments.
    result: Result
    #: The loops that depend on a file which cannot be analysed.
    broken: dict[ir.Expr, Broken]
    #: For each `yield` of an error, a variable that is used after it and was never set.
    unset: dict[ir.Expr, str]
    #: For each `yield` of a stream's error, that stream, if its empty value is used afterwards.
    fell_through: dict[ir.Expr, Stream] = field(default_factory=dict)

    @property
    def own_forms(self) -> list[ErrorForm]:
        """The errors that this function itself yields."""
        forms = [f.form for f in self.result.failures if f.form and not f.frame]
        return [
            f for f in forms if isinstance(f.emitter, ir.Yield) and f.emitter.scope is self.scope
        ]

    @property
    def producer_name(self) -> str:
        return producer_name(self.scope)


def first_of(followed: list[Followed], *events: Event) -> ir.Expr | None:
    return next(filter(None, (trace.first(*events) for _, trace in followed)), None)


def can_be_lost(followed: Followed) -> bool:
    """An error that is raised next is lost only by a consumer that does not ask for more."""
    form, trace = followed.failure.form, followed.trace
    if not form or form.after_error != "raises" or not trace.consumers:
        return True
    return Event.LEFT_LOOP in trace.events or all(
        c.kind == "take" for c in trace.consumers.values()
    )

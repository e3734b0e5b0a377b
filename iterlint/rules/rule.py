"""A rule, and what it reports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import Verdict
    from iterlint.contracts.model import ErrorForm, Place
    from iterlint.ir.nodes import Expr


class Rule(NamedTuple):
    """`--explain`, the docs and SARIF are made from this."""

    code: str
    name: str
    default: bool
    summary: str
    #: Markdown.
    explanation: str
    #: Whole programs. The tests require this rule, and no other, on `bad`, and nothing on `good`.
    bad: str
    good: str


class AddCheck(NamedTuple):
    """Look for one form of a stream's error."""

    verdict: Verdict
    form: ErrorForm


class MoveCheck(NamedTuple):
    """Put the consumer's own check where the error reaches it."""

    verdict: Verdict


class LimitRun(NamedTuple):
    """Bound how often an agent may try its tools."""

    verdict: Verdict


class LeaveAfter(NamedTuple):
    """Keep a producer from going on after a `yield`."""

    emitter: Expr


#: What has to change. `fixes/` works out how.
Remedy = AddCheck | MoveCheck | LimitRun | LeaveAfter


class Report(NamedTuple):
    """A finding whose position has not been worked out yet."""

    rule: Rule
    where: Expr
    message: str
    note: str = ""
    #: Advice in words, for what no edit can do.
    remedy: Remedy | str = ""
    related: Place | None = None

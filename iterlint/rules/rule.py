"""A rule, and what it reports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from iterlint.finding import Span

if TYPE_CHECKING:
    from iterlint.lower.nodes import Expr
    from iterlint.source.outline import Statement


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


class Report(NamedTuple):
    """A finding whose position has not been worked out yet."""

    rule: Rule
    where: Expr | Statement
    message: str
    note: str = ""
    help: str = ""
    related: Span | None = None

"""A rule, and what it reports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from iterlint.contracts.model import Place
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


class Report(NamedTuple):
    """A finding whose position has not been worked out yet."""

    rule: Rule
    where: Expr
    message: str
    note: str = ""
    help: str = ""
    related: Place | None = None

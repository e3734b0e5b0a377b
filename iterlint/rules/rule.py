"""The description of a rule. `--explain`, the docs and SARIF are made from it."""

from typing import NamedTuple


class Rule(NamedTuple):
    code: str
    name: str
    default: bool
    summary: str
    #: Markdown.
    explanation: str
    #: Whole programs. The tests require this rule, and no other, on `bad`, and nothing on `good`.
    bad: str
    good: str

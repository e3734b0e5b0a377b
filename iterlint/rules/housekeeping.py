"""ITL9xx: findings about the check itself."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from iterlint.rules.rule import Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import ScopeFacts

UNUSED_NOQA = Rule(
    "ITL901",
    "unused-noqa",
    False,
    "A `# noqa: ITL...` comment suppresses nothing.",
    """\
A stale suppression hides the next real finding on its line.

Remove the code from the comment.""",
    bad="for name in ['a', 'b']:  # noqa: ITL201\n    print(name)\n",
    good="for name in ['a', 'b']:\n    print(name)\n",
)

_ROWS = """\
def rows(source):
    try:
        yield source.read(), None
    except OSError as exc:
        yield None, exc
"""

NOT_ANALYSED = Rule(
    "ITL999",
    "not-analysed",
    True,
    "A file that had to be analysed could not be read or parsed, or is past a limit.",
    """\
Such a file is never counted as clean, and neither is a loop over something that comes from it. The
message names the cause; other files are still checked.

iterlint is not a syntax checker: it parses only the files that may produce or consume a stream. Fix
the file, or exclude it.""",
    bad=_ROWS.replace("as exc:", "as exc"),
    good=_ROWS,
)


def loops_not_analysed(facts: ScopeFacts) -> Iterator[Report]:
    for site, broken in facts.broken.items():
        name = os.path.relpath(broken.path, os.path.dirname(site.scope.path)).replace(os.sep, "/")
        message = f"this loop was not analysed, because `{name}` could not be: {broken.reason}"
        yield Report(NOT_ANALYSED, site, message)

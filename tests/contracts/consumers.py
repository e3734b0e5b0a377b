"""Linting and repairing the consumers that the contract tests run."""

import inspect
from collections.abc import Callable
from pathlib import Path

from advice import fixed

import iterlint


def findings(consumer: Callable, source: str | None = None) -> list[iterlint.Finding]:
    """The findings in a top-level function, or in its namesake in an edited `source`."""
    path = Path(inspect.getfile(consumer))
    found = iterlint.check_source(source or path.read_text("utf-8"), path, isolated=True)
    return [finding for finding in found if finding.function == consumer.__name__]


def codes(consumer: Callable) -> list[str]:
    return [finding.code for finding in findings(consumer)]


def repaired(consumer: Callable, code: str, kind: str | None = None) -> Callable:
    """The consumer with iterlint's preferred fix applied, or the one of this kind.

    Fails unless its one finding is `code`, and the repair clears that.
    """
    found = findings(consumer)
    assert [finding.code for finding in found] == [code]
    source = fixed(Path(inspect.getfile(consumer)).read_text("utf-8"), found[0], kind)
    assert findings(consumer, source) == []
    namespace = {"__name__": consumer.__module__}
    exec(compile(source, f"<repaired {consumer.__name__}>", "exec"), namespace)
    return namespace[consumer.__name__]

"""What happens to a probe: every operation succeeds, and is noted."""

from __future__ import annotations

from collections.abc import Iterable

from iterlint.analysis.frame import Frame
from iterlint.analysis.values import UNKNOWN, Const, Probe, Symbol, Value, options

#: No fingerprint looks deeper, and a loop could otherwise descend without end.
_DEEPEST = 4


def read(frame: Frame, probe: Probe, key: Value) -> Value:
    """`probe[key]`. An index into a list leaves no trace in the path."""
    names = _texts([key])
    if not names:
        return probe
    path = (*probe.path, names[0])
    if frame.state.flight:
        frame.state.flight.trace.keys.add(path)
    return Probe(path) if len(path) < _DEEPEST else UNKNOWN


def compare(frame: Frame, values: Iterable[Value]) -> None:
    """A probe is compared with these, or searched for them."""
    if frame.state.flight:
        frame.state.flight.trace.tags.update(_texts(values))


def _texts(values: Iterable[Value]) -> list[str]:
    found = [option for value in values for option in options(value)]
    return [o.value for o in found if isinstance(o, Const | Symbol) and isinstance(o.value, str)]

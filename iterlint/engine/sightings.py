"""Where a file's raw text has what the leads name. A file with no sighting is never cut."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from iterlint.engine.records import Lead
from iterlint.engine.triggers import Trigger, Triggers
from iterlint.source.outline import whole_words
from iterlint.source.scan import ITERABLE_ANNOTATION

_CALL_FOLLOWS = re.compile(r"[\s\\)]*\(")
_ALIAS_FOLLOWS = re.compile(r"\s+as\b|[ \t]*[\n#;]")
_ASSIGNED_BEFORE = re.compile(r"=[\s\\(]*[\w.]*\Z")
_ITERABLE = re.compile(ITERABLE_ANNOTATION)
_LOOK_BACK = 200


class Sighting(NamedTuple):
    #: "yield", "type", "call" or "alias".
    kind: str
    name: str
    offset: int
    #: For a catalogued call: one of these must fit the statement.
    triggers: Sequence[Trigger] = ()


def sightings(
    text: str, leads: Iterable[Lead], triggers: Triggers, libraries: frozenset[str]
) -> Iterator[Sighting]:
    for kind, name in leads:
        if kind == "item":
            found = _ITERABLE.finditer(text)
            yield from (Sighting("type", name, at.start()) for at in found if name in at[1])
        elif kind in ("yield", "stream"):
            label = "type" if kind == "stream" else kind
            yield from (Sighting(label, name, at) for at in whole_words(text, name, 0, len(text)))
        elif kind == "call":
            yield from _uses(text, name, ())
        else:
            applicable = triggers.applicable(name, libraries)
            fitting = [trigger for trigger in applicable if trigger.fits(text)]
            # Another file may call an alias with the arguments that this one lacks.
            if fitting or any(trigger.library for trigger in applicable):
                yield from (
                    use for use in _uses(text, name, fitting) if fitting or use.kind == "alias"
                )


def _uses(text: str, name: str, triggers: Sequence[Trigger]) -> list[Sighting]:
    found = []
    #: Unless the file binds the name, a bare call of it is a builtin's.
    may_be_bound = False
    bare_calls = []
    for at in whole_words(text, name, 0, len(text)):
        end = at + len(name)
        if _CALL_FOLLOWS.match(text, end):
            before = text[max(at - _LOOK_BACK, 0) : at].rstrip()
            if before.endswith(("def", "class")):
                may_be_bound = True
            else:
                (found if before.endswith(".") else bare_calls).append(
                    Sighting("call", name, at, triggers)
                )
            continue
        may_be_bound = True
        following = _ALIAS_FOLLOWS.match(text, end)
        if following and (
            following[0].endswith("as")
            or _ASSIGNED_BEFORE.search(text, max(at - _LOOK_BACK, 0), at)
        ):
            found.append(Sighting("alias", name, at))
    return found + bare_calls if may_be_bound or "import *" in text or "import*" in text else found

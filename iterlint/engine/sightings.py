"""Where a file's raw text has what the leads name. A file with no sighting is never cut."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from iterlint.engine.records import Lead
from iterlint.engine.triggers import Trigger, Triggers
from iterlint.source.imports import from_imports
from iterlint.source.scan import ITERABLE_ANNOTATION, YIELD
from iterlint.source.words import Words

_CALL_FOLLOWS = re.compile(r"(?:[\s\\)]|#.*\n)*\(")
_ALIAS_FOLLOWS = re.compile(r"[\s\\]+(as)\b|[ \t)]*[\n#;]")
_ASSIGNED_BEFORE = re.compile(r"=[\s\\(]*(?:\w+[\s\\]*\.[\s\\]*)*\Z")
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
    words: Words, leads: Iterable[Lead], triggers: Triggers, libraries: frozenset[str]
) -> Iterator[Sighting]:
    text = words.text
    for kind, name in leads:
        if kind == "item":
            found = _ITERABLE.finditer(text)
            yield from (Sighting("type", name, at.start()) for at in found if name in at[1])
        elif kind == "yield":
            yield from (Sighting(kind, name, at.start()) for at in YIELD.finditer(text))
        elif kind == "stream":
            yield from (Sighting("type", name, at) for at in words.find(name))
        elif kind == "call":
            yield from _uses(words, name, ())
        else:
            applicable = triggers.applicable(name, libraries)
            fitting = [trigger for trigger in applicable if trigger.fits(text)]
            # Another file may call an alias with the arguments that this one lacks.
            if fitting or any(trigger.library for trigger in applicable):
                yield from (
                    use for use in _uses(words, name, fitting) if fitting or use.kind == "alias"
                )


def _uses(words: Words, name: str, triggers: Sequence[Trigger]) -> Iterator[Sighting]:
    text = words.text
    may_be_bare = not hasattr(builtins, name) or _binds(text, name)
    for at in words.find(name):
        end = at + len(name)
        before = text[max(at - _LOOK_BACK, 0) : at].rstrip(" \t\f\n\\")
        if not _CALL_FOLLOWS.match(text, end):
            following = _ALIAS_FOLLOWS.match(text, end)
            if following and (following[1] or _ASSIGNED_BEFORE.search(before)):
                yield Sighting("alias", name, at)
        elif not before.endswith("."):
            if may_be_bare and not before.endswith((" def", "\tdef", "\ndef", "\nclass")):
                yield Sighting("call", name, at, triggers)
        elif not _is_other_module(text, before, triggers):
            yield Sighting("call", name, at, triggers)


def _binds(text: str, name: str) -> bool:
    """Whether a file may give a builtin's name another meaning."""
    is_imported = any(name in names or "*" in names for _, names in from_imports(text))
    return is_imported or any(form in text for form in (f"def {name}", f"{name} =", f"{name}="))


def _is_other_module(text: str, before: str, triggers: Sequence[Trigger]) -> bool:
    """For `subprocess.run(...)`, when the lead is some library's `run`."""
    owner = before[:-1].rpartition(" ")[2].rpartition("(")[2]
    is_standard = (
        bool(triggers) and owner in sys.stdlib_module_names and f"import {owner}\n" in text
    )
    return is_standard and all(trigger.library != owner for trigger in triggers)

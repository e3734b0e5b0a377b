"""The analysis of one file, brought up to date each time that there is a new lead for it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, MutableMapping

from iterlint.contracts.model import Contract
from iterlint.engine.records import Exports, Lead, Task
from iterlint.engine.sightings import Sighting, sightings
from iterlint.engine.triggers import Trigger, Triggers
from iterlint.flow.scopes import ScopeFacts
from iterlint.flow.streams import ITERATION_METHODS, key_of
from iterlint.lower.nodes import Attr, Name, last_name
from iterlint.lower.parse import head_of
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Class, External, Function, Refs
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement
from iterlint.source.spelling import LETTER
from iterlint.source.words import Words

_PLAIN_ASSIGNMENT = re.compile(r"[^(]*=\(*[^()=]+\)*")
_RENAMED = re.compile(rf"{LETTER}+\s+as\s+({LETTER}+)")
_NOT_RUN = ("def", "class", "@", "import", "from")
#: No real contract changes this often. It ends a cycle of wrappers that would never settle.
_MAX_REVISIONS = 200


class Analyst:
    def __init__(
        self,
        resolver: Resolver,
        triggers: Triggers,
        producers: MutableMapping[tuple[str, int], Contract],
        path: str,
    ) -> None:
        self._resolver = resolver
        self._triggers = triggers
        self._table = producers
        self.path = path
        self.facts: dict[Statement, ScopeFacts] = {}
        self.producers: dict[int, tuple[str, Contract]] = {}
        #: Whether the file has had to be cut into statements.
        self.is_opened = False
        self._has_begun = False
        self._words: Words | None = None
        self._aliases: set[tuple[str, str]] = set()
        self._revisions: Counter[Statement] = Counter()

    @property
    def exports(self) -> Exports:
        return Exports(dict(self.producers), frozenset(self._aliases))

    def pursue(self, task: Task) -> None:
        """Looks at the file's generators, the first time, and at the places that the leads name."""
        leads = sorted(task.leads)
        if task.yields and not self._has_begun:
            leads.insert(0, ("yield", "yield"))
        self._has_begun = True
        while changed := self._follow(leads, task.libraries):
            leads = [("call", name) for name in changed]

    def _follow(self, leads: list[Lead], libraries: frozenset[str]) -> list[str]:
        """Gives the names of the producers that are new or have changed."""
        project = self._resolver.project
        text = project.text(self.path)
        words = self._words or Words(text or "")
        found = list(sightings(words, leads, self._triggers, libraries))
        if found or text is None:
            self.is_opened, self._words = True, words
        outline = project.outline(self.path) if found else None
        if not outline:
            return []
        changed: dict[Statement, None] = {}
        for sighting in found:
            if sighting.kind == "type" or outline.is_code(sighting.offset):
                changed |= dict.fromkeys(
                    self._inspect(sighting, outline.statement_at(sighting.offset))
                )
        return sorted({_lead_name(scope) for scope in changed if self._publish(scope)})

    def exhaust(self) -> None:
        """Looks at everything, with no lead to go by."""
        self.is_opened = True
        outline = self._resolver.project.outline(self.path)
        statements = list(outline.root.walk(into_scopes=True)) if outline else []
        for statement in statements:
            if statement.keyword == "def" and statement not in self.facts:
                if is_generator(statement):
                    self._facts_of(statement).add_own_errors()
                self._facts_of(statement).add_annotations("")
        for statement in statements:
            for call in () if statement.keyword in _NOT_RUN else head_of(statement).calls:
                self._facts_of(statement.scope).add_call(call, self._table)
        for scope in self.facts:
            self._publish(scope)

    def _inspect(self, sighting: Sighting, statement: Statement) -> Iterator[Statement]:
        """Gives the scopes whose facts have been updated."""
        kind, name, scope = sighting.kind, sighting.name, statement.scope
        if kind == "yield" and scope.keyword == "def":
            self._facts_of(scope).add_own_errors()
            yield scope
        elif kind == "type" and statement.keyword == "def":
            self._facts_of(statement).add_annotations(name)
            yield statement
        elif kind == "call" and statement.keyword not in _NOT_RUN:
            if not sighting.triggers or any(_fits(t, statement) for t in sighting.triggers):
                for call in head_of(statement).calls:
                    if last_name(call.func) == name:
                        self._facts_of(scope).add_call(call, self._table)
                        yield scope
        elif kind == "alias":
            self._inspect_alias(sighting, statement)

    def _inspect_alias(self, sighting: Sighting, statement: Statement) -> None:
        """`import run_async as run` and `run = runner.run_async` make a lead of `run`."""
        resolver = self._resolver
        if statement.keyword == "from":
            if renamed := _RENAMED.match(statement.outline.mask, sighting.offset):
                refs = resolver.of_bindings(resolver.bindings.of(statement.scope, renamed[1]))
                self._alias_if_producer(sighting.name, refs, [renamed[1]])
        elif not statement.keyword and _PLAIN_ASSIGNMENT.fullmatch(statement.masked_code):
            head = head_of(statement)
            if isinstance(head.value, (Name, Attr)):
                names = [last_name(target) for target in head.targets]
                self._alias_if_producer(sighting.name, resolver.aliased(head.value), names)

    def _alias_if_producer(self, name: str, refs: Refs, aliases: Iterable[str]) -> None:
        by_call = self._resolver.project.catalogue.by_call
        for ref in refs:
            is_catalogued = isinstance(ref, External) and not ref.call and ref.name in by_call
            is_own = isinstance(ref, Function) and key_of(ref.definition) in self._table
            if is_catalogued or is_own or isinstance(ref, Class):
                self._aliases.update((name, alias) for alias in aliases if alias not in ("", name))

    def _facts_of(self, scope: Statement) -> ScopeFacts:
        if scope not in self.facts:
            self.facts[scope] = ScopeFacts(self._resolver, scope)
        return self.facts[scope]

    def _publish(self, scope: Statement) -> bool:
        """Says whether the scope's contract has changed."""
        if scope.keyword != "def" or self._revisions[scope] == _MAX_REVISIONS:
            return False
        contract = self.facts[scope].contract()
        if contract == self._table.get(key_of(scope)):
            return False
        self._revisions[scope] += 1
        if contract:
            self.producers[scope.start] = (_lead_name(scope), contract)
            self._table[key_of(scope)] = contract
        else:
            del self.producers[scope.start], self._table[key_of(scope)]
        return True


def _lead_name(function: Statement) -> str:
    return function.scope.name if function.name in ITERATION_METHODS else function.name


def _fits(trigger: Trigger, statement: Statement) -> bool:
    is_spelled_out = "**" not in statement.masked_head and all(len(g) == 1 for g in trigger.words)
    return trigger.fits(statement.head if is_spelled_out else statement.scope.text)

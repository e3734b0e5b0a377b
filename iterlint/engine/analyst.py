"""The analysis of one file, brought up to date each time that there is a new lead for it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, MutableMapping

from iterlint.contracts.model import Contract
from iterlint.engine.records import Exports, Lead, Task
from iterlint.engine.triggers import Trigger, Triggers
from iterlint.flow.inference import may_make_errors
from iterlint.flow.scopes import ScopeFacts
from iterlint.flow.streams import ITERATION_METHODS, key_of
from iterlint.lower.nodes import Attr, Name, last_name
from iterlint.lower.parse import head_of
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Class, External, Function, Refs
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Outline, Statement
from iterlint.source.scan import ALIAS_TYPES, ITERABLE_TYPES

_CALL_FOLLOWS = re.compile(r"[\s\\)]*\(")
_RENAMED = re.compile(r"\s+as\s+(\w+)")
_ALIAS_STATEMENT = re.compile(
    r"(?:type\s+)?(\w+)\s*(?:\([^=]*\))?\s*(?::[^=]*)?=[\s(]*([\w.\"]+)\s*(.?)"
)
_ITERABLE = re.compile("|".join(ITERABLE_TYPES))
#: No real contract changes this often. It ends a cycle of wrappers that would never settle.
_MAX_REVISIONS = 200


class Analyst:
    def __init__(
        self,
        resolver: Resolver,
        triggers: Triggers,
        producers: MutableMapping[tuple[str, int], Contract],
        outline: Outline,
    ) -> None:
        self._resolver = resolver
        self._triggers = triggers
        self._table = producers
        self.outline = outline
        self.facts: dict[Statement, ScopeFacts] = {}
        self.producers: dict[int, tuple[str, Contract]] = {}
        self._aliases: set[tuple[Lead, Lead]] = set()
        self._revisions: Counter[Statement] = Counter()

    @property
    def exports(self) -> Exports:
        return Exports(dict(self.producers), frozenset(self._aliases))

    def begin(self, task: Task) -> None:
        """Looks at what makes a stream by itself."""
        outline = self.outline
        found = outline.occurrences("yield", 0, len(outline.text)) if task.yields else ()
        for scope in dict.fromkeys(outline.statement_at(at).scope for at in found):
            if scope.keyword == "def" and may_make_errors(scope):
                self._facts_of(scope).add_own_errors()
                self._publish(scope)

    def pursue(self, task: Task) -> None:
        changed: dict[Statement, None] = {}
        for kind, name in sorted(task.leads):
            if kind in ("item", "stream"):
                changed |= dict.fromkeys(self._pursue_type(kind, name))
            else:
                triggers = (
                    self._triggers.applicable(name, task.libraries) if kind == "library" else None
                )
                changed |= dict.fromkeys(self._pursue_call((kind, name), triggers))
        for scope in changed:
            self._publish(scope)

    def exhaust(self) -> None:
        """Looks at everything, with no lead to go by."""
        statements = list(self.outline.root.walk(into_scopes=True))
        for statement in statements:
            if statement.keyword == "def" and statement not in self.facts:
                if is_generator(statement):
                    self._facts_of(statement).add_own_errors()
                self._facts_of(statement).add_annotations()
        for statement in statements:
            for call in (
                head_of(statement).calls if statement.keyword not in ("def", "class", "@") else ()
            ):
                self._facts_of(statement.scope).add_call(call, self._table)
        for scope in self.facts:
            self._publish(scope)

    def _facts_of(self, scope: Statement) -> ScopeFacts:
        if scope not in self.facts:
            self.facts[scope] = ScopeFacts(self._resolver, scope)
        return self.facts[scope]

    def _publish(self, scope: Statement) -> None:
        contract = self.facts[scope].contract()
        name = scope.scope.name if scope.name in ITERATION_METHODS else scope.name
        entry = (name, contract) if contract else None
        if entry != self.producers.get(scope.start) and self._revisions[scope] < _MAX_REVISIONS:
            self._revisions[scope] += 1
            if entry:
                self.producers[scope.start] = entry
                self._table[key_of(scope)] = entry[1]
            elif scope.keyword == "def":
                del self.producers[scope.start], self._table[key_of(scope)]

    def _mentions(self, name: str) -> Iterator[tuple[Statement, int]]:
        """Each statement that holds a name, and where the name ends."""
        outline = self.outline
        for at in outline.occurrences(name, 0, len(outline.text)):
            yield outline.statement_at(at), at + len(name)

    def _pursue_call(self, lead: Lead, triggers: list[Trigger] | None) -> Iterator[Statement]:
        name, outline = lead[1], self.outline
        callers: dict[Statement, None] = {}
        for statement, end in self._mentions(name):
            if statement.keyword == "from":
                if renamed := _RENAMED.match(outline.mask, end):
                    bindings = self._resolver.bindings.of(statement.scope, renamed[1])
                    self._alias_if_producer(
                        lead, self._resolver.of_bindings(bindings), [renamed[1]]
                    )
            elif statement.keyword in ("def", "class", "@", "import"):
                continue
            elif _CALL_FOLLOWS.match(outline.text, end):
                if triggers is None or any(_fits(trigger, statement) for trigger in triggers):
                    callers[statement] = None
            elif not statement.keyword and not outline.mask[end : statement.end].strip(" \t\n)"):
                self._pursue_assignment(lead, statement)
        for statement in callers:
            for call in head_of(statement).calls:
                if last_name(call.func) == name:
                    self._facts_of(statement.scope).add_call(call, self._table)
                    yield statement.scope

    def _pursue_assignment(self, lead: Lead, statement: Statement) -> None:
        """`run = runner.run_async` makes a lead of `run`."""
        if not re.fullmatch(r"[^(]*=[\s(]*[\w.\s]+[\s)]*", statement.masked_head):
            return
        head = head_of(statement)
        if isinstance(head.value, (Name, Attr)):
            names = [last_name(target) for target in head.targets]
            self._alias_if_producer(lead, self._resolver.aliased(head.value), names)

    def _alias_if_producer(self, lead: Lead, refs: Refs, names: Iterable[str]) -> None:
        by_call = self._resolver.project.catalogue.by_call
        for ref in refs:
            is_catalogued = isinstance(ref, External) and not ref.call and ref.name in by_call
            is_own = isinstance(ref, Function) and key_of(ref.definition) in self._table
            if is_catalogued or is_own or isinstance(ref, Class):
                self._aliases.update((lead, ("call", name)) for name in names if name)

    def _pursue_type(self, kind: str, name: str) -> Iterator[Statement]:
        outline = self.outline
        # An annotation may be quoted, so strings are searched too.
        found = re.finditer(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})", outline.text)
        for mention in found:
            statement = outline.statement_at(mention.start())
            if statement.keyword == "def":
                if kind == "stream" or _ITERABLE.search(statement.head):
                    self._facts_of(statement).add_annotations()
                    yield statement
            elif statement.keyword == "from":
                if renamed := _RENAMED.match(outline.mask, mention.end()):
                    self._aliases.add(((kind, name), (kind, renamed[1])))
            elif not statement.keyword and statement.scope.keyword != "def":
                if alias := _type_alias(statement):
                    is_stream = kind == "stream" or _ITERABLE.search(statement.head)
                    self._aliases.add(((kind, name), ("stream" if is_stream else "item", alias)))


def _fits(trigger: Trigger, statement: Statement) -> bool:
    is_spelled_out = "**" not in statement.masked_head and all(
        len(group) == 1 for group in trigger.words
    )
    return trigger.fits(statement.head if is_spelled_out else statement.scope.text)


def _type_alias(statement: Statement) -> str | None:
    """The name that a statement defines, if it looks like a type alias."""
    found = _ALIAS_STATEMENT.match(statement.masked_head)
    if found and (found[3] in ("", "|") or found[2].endswith((*ALIAS_TYPES, *ITERABLE_TYPES))):
        return found[1]
    return None

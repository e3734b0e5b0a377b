"""The catalogue as text to look for: each call's last name, and the words that must go with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.model import Condition, Contract


class Trigger(NamedTuple):
    #: The top-level package that the file's imports must reach; empty for a call shape.
    library: str
    #: From each group, one word must be in the call, or in its function if it spreads arguments.
    words: tuple[tuple[str, ...], ...]

    def fits(self, text: str) -> bool:
        return all(any(word in text for word in group) for group in self.words)


class Triggers:
    def __init__(self, catalogue: Catalogue) -> None:
        self.by_name: dict[str, set[Trigger]] = {}
        spellings = {name: name for name in catalogue.by_call}
        spellings |= {a: name for a, name in catalogue.aliases.items() if name in catalogue.by_call}
        for spelling, name in spellings.items():
            for contract in catalogue.by_call[name]:
                self._add(spelling, Trigger(name.partition(".")[0], tuple(_required(contract))))
        for contracts in catalogue.by_method.values():
            for contract in contracts:
                for shape in contract.call_shapes:
                    words = [(word,) for word in (*shape.attributes[:-1], *shape.keywords)]
                    self._add(shape.attributes[-1], Trigger("", (*words, *_required(contract))))
        #: The last names of the types whose iterators are streams.
        self.item_types = {
            spelling.rpartition(".")[2]
            for spelling in (*catalogue.by_item_type, *catalogue.aliases)
            if catalogue.aliases.get(spelling, spelling) in catalogue.by_item_type
        }
        #: The library that each top-level package leads to.
        self.libraries = {
            name.partition(".")[0]: {name.partition(".")[0]} for name in spellings.values()
        }
        for spelling, name in catalogue.aliases.items():
            self.libraries.setdefault(spelling.partition(".")[0], set()).add(name.partition(".")[0])

    def applicable(self, name: str, libraries: frozenset[str]) -> list[Trigger]:
        return [t for t in self.by_name.get(name, ()) if not t.library or t.library in libraries]

    def _add(self, dotted_name: str, trigger: Trigger) -> None:
        self.by_name.setdefault(dotted_name.rpartition(".")[2], set()).add(trigger)


def _required(contract: Contract) -> Iterator[tuple[str, ...]]:
    for condition in contract.when:
        if condition.test != "absent" and not condition.holds_for(condition.default):
            if condition.position is None:
                yield (condition.argument,)
            elif literals := _literals(condition):
                yield (condition.argument, *literals)


def _literals(condition: Condition) -> tuple[str, ...]:
    return {"true": ("True", "1"), "false": ("False", "None", "0")}.get(condition.test, ())

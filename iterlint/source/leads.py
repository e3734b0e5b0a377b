"""Leads: the names whose mention makes a definition worth parsing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.model import Condition, Contract

#: "name" is any mention, and "attribute" one after a dot. "class" brings in a subclass's methods
#: too. "item type" is one among an iterator's type arguments. "everything" has no name.
LeadKind = Literal["name", "attribute", "class", "item type", "everything"]


class Lead(NamedTuple):
    name: str
    kind: LeadKind
    #: A file can only mean it if its imports reach one of these files, or this library.
    homes: tuple[str, ...] = ()
    library: str = ""
    #: From each group, one word must be in the call, unless that spreads its arguments.
    keywords: tuple[tuple[str, ...], ...] = ()
    #: Words that must be in the same definition.
    context: tuple[str, ...] = ()
    #: The module, class or attribute that a library's call belongs to.
    owner: str = ""
    is_catalogued: bool = False


EVERYTHING = Lead("", "everything")


def catalogue_leads(catalogue: Catalogue) -> Iterator[Lead]:
    spellings = {name: name for name in catalogue.by_call}
    spellings |= {a: name for a, name in catalogue.aliases.items() if name in catalogue.by_call}
    shared = _namespaces(catalogue)
    for spelling, name in spellings.items():
        *owners, last = spelling.split(".")
        kind: LeadKind = "attribute" if any(step[0].isupper() for step in owners) else "name"
        for contract in catalogue.by_call[name]:
            library, keywords = _library_of(name, shared), tuple(_required(contract))
            yield Lead(last, kind, (), library, keywords, owner=owners[-1], is_catalogued=True)
    for contracts in catalogue.by_method.values():
        for contract in contracts:
            for shape in contract.call_shapes:
                keywords = (*[(keyword,) for keyword in shape.keywords], *_required(contract))
                yield Lead(
                    shape.attributes[-1],
                    "attribute",
                    (),
                    "",
                    keywords,
                    shape.attributes[:-1],
                    is_catalogued=True,
                )


def libraries_by_package(catalogue: Catalogue) -> dict[str, set[tuple[str, str]]]:
    """The catalogued libraries that importing each top-level package can lead to.

    Each comes after the subpackage that must be named as well, if there is one.
    """
    found: dict[str, set[tuple[str, str]]] = {}
    shared = _namespaces(catalogue)
    for spelling, name in (
        *[(name, name) for name in catalogue.by_call],
        *catalogue.aliases.items(),
    ):
        package, _, below = _library_of(spelling, shared).partition(".")
        found.setdefault(package, set()).add((below, _library_of(name, shared)))
    return found


def _namespaces(catalogue: Catalogue) -> set[str]:
    """The top-level packages that several libraries share."""
    libraries: dict[str, set[str]] = {}
    for name, contracts in catalogue.by_call.items():
        libraries.setdefault(name.partition(".")[0], set()).update(c.library for c in contracts)
    return {package for package, found in libraries.items() if len(found - {""}) > 1}


def _library_of(name: str, namespaces: set[str]) -> str:
    steps = name.split(".")
    return ".".join(steps[: 2 if steps[0] in namespaces else 1])


def catalogued_item_types(catalogue: Catalogue) -> set[str]:
    return {
        spelling.rpartition(".")[2]
        for spelling in (*catalogue.by_item_type, *catalogue.aliases)
        if catalogue.aliases.get(spelling, spelling) in catalogue.by_item_type
    }


def _required(contract: Contract) -> Iterator[tuple[str, ...]]:
    for condition in contract.when:
        if condition.test != "absent" and not condition.holds_for(condition.default):
            if condition.position is None:
                yield (condition.argument,)
            elif literals := _literals(condition):
                yield (condition.argument, *literals)


def _literals(condition: Condition) -> tuple[str, ...]:
    return {"true": ("True", "1"), "false": ("False", "None", "0")}.get(condition.test, ())

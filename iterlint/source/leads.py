"""Leads: the names whose mention makes a definition worth parsing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.model import ITERATION, CallShape, Condition, Contract

#: "name" is any mention, and "attribute" one after a dot. "class" brings in a subclass's methods
#: too. "item type" is one among an iterator's type arguments. "iterable" is an attribute that a
#: `for` statement iterates. "everything" has no name.
LeadKind = Literal["name", "attribute", "class", "item type", "iterable", "everything"]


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
    #: Whether it is to a function of the project. The first of its homes defines that.
    is_function: bool = False


#: A function of the project, by its file and its bare name.
Definition = tuple[str, str]


def definitions_of(leads: Iterable[Lead]) -> set[Definition]:
    return {(lead.homes[0], lead.name) for lead in leads if lead.is_function}


def leads_to(definitions: Iterable[Definition], leads: Iterable[Lead]) -> set[Lead]:
    """Those of `leads` by which a call of one of these functions was found."""
    names = {name for _, name in definitions}
    return {lead for lead in leads if lead.name in names} if names else set()


EVERYTHING = Lead("", "everything")


def catalogue_leads(catalogue: Catalogue) -> Iterator[Lead]:
    shared = _namespaces(catalogue)
    for spelling, name in _spellings(catalogue, catalogue.by_call):
        *owners, last = spelling.split(".")
        kind: LeadKind = "attribute" if any(step[0].isupper() for step in owners) else "name"
        for contract in catalogue.by_call[name]:
            library, keywords = _library_of(name, shared), tuple(_required(contract))
            yield Lead(last, kind, (), library, keywords, owner=owners[-1], is_catalogued=True)
    for contracts in catalogue.by_method.values():
        for contract in contracts:
            for shape in contract.call_shapes:
                yield _lead_to_shape(shape, contract)
    for spelling, name in _spellings(catalogue, catalogue.by_stream_type):
        library = _library_of(name, shared)
        yield Lead(spelling.rpartition(".")[2], "name", (), library, is_catalogued=True)


def _spellings(catalogue: Catalogue, names: Collection[str]) -> list[tuple[str, str]]:
    """Each way to write one of these names, with that name."""
    aliases = [(alias, name) for alias, name in catalogue.aliases.items() if name in names]
    return [*zip(names, names, strict=True), *aliases]


def _lead_to_shape(shape: CallShape, contract: Contract) -> Lead:
    *context, name = [attribute.removesuffix("()") for attribute in shape.attributes]
    if name == ITERATION:
        words = (*context[:-1], "async" if shape.is_async else "for")
        return Lead(context[-1], "iterable", context=words, is_catalogued=True)
    keywords = (*[(keyword,) for keyword in shape.keywords], *_required(contract))
    return Lead(
        name, "attribute", (), "", keywords, (*context, *shape.keywords), is_catalogued=True
    )


def libraries_by_package(catalogue: Catalogue) -> dict[str, set[tuple[str, str]]]:
    """The catalogued libraries that importing each top-level package can lead to.

    Each comes after the subpackage that must be named as well, if there is one.
    """
    found: dict[str, set[tuple[str, str]]] = {}
    shared = _namespaces(catalogue)
    for spelling, name in (
        *[(name, name) for name in (*catalogue.by_call, *catalogue.by_stream_type)],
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
    spellings = _spellings(catalogue, catalogue.by_item_type)
    return {spelling.rpartition(".")[2] for spelling, _ in spellings}


def _required(contract: Contract) -> Iterator[tuple[str, ...]]:
    for condition in contract.when:
        if condition.test != "absent" and not condition.holds_for(condition.default):
            if not condition.positions:
                yield (condition.argument,)
            elif literals := _literals(condition):
                yield (condition.argument, *literals)


def _literals(condition: Condition) -> tuple[str, ...]:
    return {"true": ("True", "1"), "false": ("False", "None", "0")}.get(condition.test, ())

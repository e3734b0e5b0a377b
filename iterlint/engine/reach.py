"""What each file can reach through its imports, and so which names can matter to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache

from iterlint.contracts.vocabulary import names_error_type
from iterlint.engine.records import Lead, State
from iterlint.engine.triggers import Triggers
from iterlint.source.scan import ITERABLE_TYPES

_SEPARATORS = str.maketrans(",(\\#", "    ")
_is_error_type = cache(names_error_type)


def closure(start: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    """These nodes, and all that the edges lead to from them."""
    found = set(start)
    wave = found
    while wave:
        wave = set().union(*[edges[node] for node in wave if node in edges]) - found
        found |= wave
    return found


class Reach:
    def __init__(self, state: State, triggers: Triggers) -> None:
        self._state = state
        self._triggers = triggers
        self._importers: dict[str, list[str]] = {}
        self._all_importers: dict[str, set[str]] = {}
        #: For each word, the aliases that have it in their type, and whether that is an iterator.
        self._aliases_with: dict[str, list[tuple[str, bool]]] = {}
        #: Types that make errors of an iterator's items, and aliases of such iterators.
        self._item_types = set(triggers.item_types)
        self._stream_types: set[str] = set()

    def add(self, paths: Iterable[str]) -> None:
        """Takes in the imports and type aliases of these files."""
        self._all_importers.clear()
        importers, surveys = self._importers, self._state.surveys
        words = set()
        for path in paths:
            for imported in surveys[path].imported:
                importers.setdefault(imported, []).append(path)
            for name, spelled in surveys[path].type_aliases:
                is_iterator = any(iterable in spelled for iterable in ITERABLE_TYPES)
                for word in spelled.split():
                    self._aliases_with.setdefault(word, []).append((name, is_iterator))
                    words.add(word)
        self._spread_types(
            [word for word in words if self._is_item_type(word) or word in self._stream_types]
        )

    def importers(self, paths: Iterable[str]) -> set[str]:
        """These files, and all that import them, however indirectly."""
        return closure(paths, self._importers)

    def reaches(self, path: str, target: str) -> bool:
        if target not in self._all_importers:
            self._all_importers[target] = self.importers([target])
        return path in self._all_importers[target]

    def spread_libraries(self, changed: Iterable[str]) -> None:
        """Notes the catalogued libraries that these files, and so their importers, reach."""
        libraries, surveys, known = (
            self._state.libraries,
            self._state.surveys,
            self._triggers.libraries,
        )
        sources: dict[str, list[str]] = {}
        for path in changed:
            own = [known[package] for package in surveys[path].packages if package in known]
            inherited = [libraries[other] for other in surveys[path].imported if other in libraries]
            libraries[path] = frozenset()
            for library in frozenset().union(*own, *inherited):
                sources.setdefault(library, []).append(path)
        for library, paths in sources.items():
            for path in self.importers(paths):
                libraries[path] |= {library}

    def type_leads(self, path: str) -> set[Lead]:
        survey = self._state.surveys[path]
        leads = {("item", name) for name in survey.item_types.split() if self._is_item_type(name)}
        if self._stream_types:
            named = [*survey.types.translate(_SEPARATORS).split(), *dict(survey.type_aliases)]
            leads.update(("stream", name) for name in self._stream_types.intersection(named))
        return leads

    def _is_item_type(self, name: str) -> bool:
        return name in self._item_types or _is_error_type(name)

    def _spread_types(self, pending: list[str]) -> None:
        while pending:
            word = pending.pop()
            for alias, is_iterator in self._aliases_with.get(word, ()):
                kinds = [self._stream_types] if word in self._stream_types else []
                if self._is_item_type(word):
                    kinds.append(self._stream_types if is_iterator else self._item_types)
                for known in kinds:
                    if alias not in known:
                        known.add(alias)
                        pending.append(alias)

"""Which leads can matter to each file, judged by what it mentions and what its imports reach."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.vocabulary import names_error_class, names_exception_class
from iterlint.source.hierarchy import closure
from iterlint.source.leads import Lead, catalogue_leads, catalogued_item_types, libraries_by_package
from iterlint.source.survey import ITERABLE_TYPES, Survey

#: A name in more files than this is sought only in those whose imports reach its home.
_COMMON = 12
#: With more names than this, splitting each file's words is cheaper than a search for each.
_MOST_SEARCHES = 30


@cache
def _is_error_name(name: str) -> bool:
    return name[:1].isupper() and (names_error_class(name) or names_exception_class(name))


class Reach:
    def __init__(self, catalogue: Catalogue) -> None:
        self.surveys: dict[str, Survey] = {}
        self._catalogue_leads = set(catalogue_leads(catalogue))
        self._libraries_of = libraries_by_package(catalogue)
        self._importers: dict[str, list[str]] = {}
        self._reaching: dict[str, set[str]] = {}
        self._protocol_files: list[str] = []
        #: For each word, the classes and aliases that are declared with it.
        self._declared_with: dict[str, set[str]] = {}
        self._iterator_aliases: set[str] = set()
        self._error_types = catalogued_item_types(catalogue)

    def add(self, surveys: Mapping[str, Survey]) -> None:
        self.surveys.update(surveys)
        self._reaching.clear()
        seeds = []
        for path, found in surveys.items():
            libraries = {
                library
                for package in found.packages
                for below, library in self._libraries_of.get(package, ())
                if not below or f" {below} " in found.words or below in found.packages
            }
            for imported in (*found.imported, *libraries):
                self._importers.setdefault(imported, []).append(path)
            for name, spelled in (*found.classes, *found.aliases):
                for word in spelled.split():
                    self._declared_with.setdefault(word, set()).add(name)
                    seeds += [word] if _is_error_name(word) else []
            self._iterator_aliases.update(
                name for name, spelled in found.aliases if any(t in spelled for t in ITERABLE_TYPES)
            )
            if any(" Protocol " in bases for _, bases in found.classes):
                self._protocol_files.append(path)
        self._error_types = closure([*self._error_types, *seeds], self._declared_with)

    def first_leads(self, paths: Collection[str], known: Iterable[Lead]) -> dict[str, set[Lead]]:
        """The catalogue's leads, those of types, and the project's that are known so far."""
        stream_types = closure(self._iterator_aliases & self._error_types, self._declared_with)
        leads = [*self._catalogue_leads, *known, *[Lead(name, "name") for name in stream_types]]
        found = self.concerning(paths, leads)
        for path in paths:
            for name in self.surveys[path].item_types.split():
                if name in self._error_types or _is_error_name(name):
                    found.setdefault(path, set()).add(Lead(name, "item type"))
        return found

    def concerning(self, paths: Collection[str], leads: Iterable[Lead]) -> dict[str, set[Lead]]:
        """For each of these files, the leads that it may mean."""
        by_name: dict[str, list[Lead]] = {}
        for lead in leads:
            by_name.setdefault(lead.name, []).append(lead)
        found: dict[str, set[Lead]] = {}
        for name, files in self._mentions(paths, by_name).items():
            for lead in by_name[name]:
                for path in self._within_reach(lead, files):
                    # Two homes of one name are one lead to a file that reaches either.
                    found.setdefault(path, set()).add(lead._replace(homes=()))
        return found

    def _mentions(self, paths: Collection[str], names: Collection[str]) -> dict[str, list[str]]:
        surveys = self.surveys
        if len(names) <= _MOST_SEARCHES:
            found = {}
            for name in names:
                word = f" {name} " if name else ""
                found[name] = [path for path in paths if word in surveys[path].words]
            return found
        found = {"": list(paths)} if "" in names else {}
        wanted = set(names)
        for path in paths:
            for name in wanted.intersection(surveys[path].words.split()):
                found.setdefault(name, []).append(path)
        return found

    def _within_reach(self, lead: Lead, files: list[str]) -> Iterable[str]:
        if lead.library:
            return self._reaching_one(lead.library).intersection(files)
        if not lead.homes or (lead.name and len(files) <= _COMMON):
            return files
        homes = list(lead.homes)
        if lead.kind == "attribute":  # A class can fit a protocol without naming it.
            word = f" {lead.name} "
            homes += [path for path in self._protocol_files if word in self.surveys[path].functions]
        return {path for home in homes for path in self._reaching_one(home).intersection(files)}

    def _reaching_one(self, target: str) -> set[str]:
        if target not in self._reaching:
            self._reaching[target] = closure([target], self._importers)
        return self._reaching[target]

"""A class's ancestors, its declared fields, and the project's overrides of its methods."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from iterlint.contracts.roles import Role
from iterlint.contracts.vocabulary import names_exception_class
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.ir.walk import definitions_in
from iterlint.resolve.names import Library, Names, Unreadable
from iterlint.source.hierarchy import OverrideQuery

#: `None` is a base that cannot be followed.
Ancestor: TypeAlias = "ir.Scope | Library | Unreadable | None"

_BASES_WITHOUT_MEMBERS = (Role.PLAIN_BASE, Role.PROTOCOL_BASE, Role.TUPLE_BASE, Role.MAPPING_BASE)
#: A method that is overridden in more files than this is taken for code that cannot be read.
_MOST_OVERRIDING_FILES = 40


class Ancestry(NamedTuple):
    #: The class itself, then its ancestors in the order in which members are sought.
    order: tuple[Ancestor, ...] = ()
    #: The roles of its bases from libraries.
    roles: frozenset[Role] = frozenset()

    @property
    def own(self) -> list[ir.Scope]:
        return [ancestor for ancestor in self.order if isinstance(ancestor, ir.Scope)]

    @property
    def names(self) -> tuple[str, ...]:
        found: list[str] = []
        for ancestor in self.order:
            if isinstance(ancestor, ir.Scope):
                found.append(ancestor.name)
            elif isinstance(ancestor, Library):
                found += library_class_names(ancestor.name)
        return tuple(dict.fromkeys(found))

    @property
    def is_exception(self) -> bool:
        return any(isinstance(a, Library) and is_library_exception(a.name) for a in self.order)

    @property
    def is_complete(self) -> bool:
        """Whether all of its members can be read."""
        return len(self.own) == len(self.order)


def _builtin_class(name: str) -> type | None:
    module, _, last = name.rpartition(".")
    found = getattr(builtins, last, None) if module == "builtins" else None
    return found if isinstance(found, type) else None


def library_class_names(name: str) -> list[str]:
    """Its last name, and for a built-in class those of its ancestors."""
    builtin = _builtin_class(name)
    return [base.__name__ for base in builtin.__mro__[:-1]] if builtin else [name.split(".")[-1]]


def is_library_exception(name: str) -> bool:
    builtin = _builtin_class(name)
    if builtin:
        return issubclass(builtin, BaseException)
    return names_exception_class(name.rpartition(".")[2])


class Classes:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._project = names.project
        self._solve = names.project.solver.solve

    def ancestry(self, cls: ir.Scope) -> Ancestry:
        return self._solve(("ancestry", cls), lambda: self._ancestry(cls), Ancestry())

    def fields(self, cls: ir.Scope) -> dict[str, ir.Assign]:
        """The annotated variables of a class and its ancestors, as a dataclass orders them."""
        nothing: dict[str, ir.Assign] = {}
        return self._solve(("fields", cls), lambda: dict(self._fields(cls)), nothing)

    def method_names(self, cls: ir.Scope) -> set[str]:
        """Its own, and those that it inherits from the project's classes."""
        ancestors = self.ancestry(cls).own
        return {name for a in ancestors for name in self._project.file(a.path).method_names(a)}

    def overrides(self, cls: ir.Scope, method: ir.Scope) -> tuple[ir.Scope, ...] | None:
        """The classes that define a method in place of `cls`'s. `None` if there are too many."""
        nothing: tuple[ir.Scope, ...] | None = ()
        return self._solve(
            ("overrides", cls, method), lambda: self._overrides(cls, method), nothing
        )

    def files_overriding(self, cls: ir.Scope, method: ir.Scope) -> Sequence[str]:
        """Those in which `overrides` looks."""
        members = tuple(self._protocol_methods(cls))
        return self._project.files_overriding(
            OverrideQuery(cls.path, cls.name, method.name, members)
        )

    def _protocol_methods(self, cls: ir.Scope) -> list[str]:
        is_protocol = Role.PROTOCOL_BASE in self.ancestry(cls).roles
        return self._project.file(cls.path).method_names(cls) if is_protocol else []

    def _ancestry(self, cls: ir.Scope) -> Ancestry:
        order: list[Ancestor] = []
        roles: set[Role] = set()
        for base in cls.bases:
            for ancestor in self._classes_named(base) or [None]:
                if isinstance(ancestor, ir.Scope):
                    inherited = self.ancestry(ancestor)
                    order += inherited.order
                    roles |= inherited.roles - {Role.PROTOCOL_BASE}
                    continue
                known = self._project.catalogue.roles
                role = known.get(ancestor.name) if isinstance(ancestor, Library) else None
                roles.update([role] if role else [])
                if role not in _BASES_WITHOUT_MEMBERS:
                    order.append(ancestor)
        # A shared base comes after all that derive from it, as in Python's own order.
        latest = reversed(dict.fromkeys(a for a in reversed(order) if a is not cls))
        return Ancestry((cls, *latest), frozenset(roles))

    def _classes_named(self, expr: ir.Expr, is_alias: bool = False) -> list[Ancestor]:
        found: list[Ancestor] = []
        for referent in self._names.referents(expr.base if isinstance(expr, ir.Index) else expr):
            if isinstance(referent, ir.Index) and not is_alias:
                found += self._classes_named(referent, is_alias=True)
            elif isinstance(referent, Library | Unreadable) or (
                isinstance(referent, ir.Scope) and referent.kind is ir.ScopeKind.CLASS
            ):
                found.append(referent)
        return found

    def _fields(self, cls: ir.Scope) -> Iterator[tuple[str, ir.Assign]]:
        for ancestor in reversed(self.ancestry(cls).own):
            for statement in self._project.file(ancestor.path).own_statements(ancestor):
                if isinstance(statement, ir.Assign) and statement.annotation:
                    yield ir.last_name(statement.targets[0]), statement

    def _overrides(self, cls: ir.Scope, method: ir.Scope) -> tuple[ir.Scope, ...] | None:
        members, paths = self._protocol_methods(cls), self.files_overriding(cls, method)
        if len(paths) > _MOST_OVERRIDING_FILES:
            return None
        found = []
        for path in paths:
            try:
                candidates = list(definitions_in(self._project.file(path).defining(method.name)))
            except SourceError:  # It is reported for its own sake, if it is checked.
                continue
            for candidate in candidates:
                owner = candidate.owner
                if not owner or candidate.name != method.name or candidate is method:
                    continue
                is_subclass = cls in self.ancestry(owner).order
                if is_subclass or (members and self._implements(candidate, method, members)):
                    found.append(owner)
        return tuple(dict.fromkeys(found))

    def _implements(self, candidate: ir.Scope, method: ir.Scope, members: list[str]) -> bool:
        """Whether a method belongs to a class that fits a protocol without naming it."""
        if [p.name for p in candidate.parameters] != [p.name for p in method.parameters]:
            return False
        return candidate.owner is not None and self.method_names(candidate.owner).issuperset(
            members
        )

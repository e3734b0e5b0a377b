"""The built-in catalogue merged with the user's contracts, indexed by name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import tomli

from iterlint.contracts import CONFIG_KEYS, SHIPPED
from iterlint.contracts.model import Contract
from iterlint.contracts.roles import Role
from iterlint.contracts.schema import (
    IDENTITY_KEYS,
    STREAM_KEYS,
    SUBJECT_KEYS,
    dotted_names,
    read_contract,
)
from iterlint.contracts.table import Table, suggestion
from iterlint.errors import UsageError

CATALOG_FOLDER = os.path.join(os.path.dirname(__file__), "catalog")


@cache
def _built_in() -> list[Table]:
    tables = []
    for name in sorted(os.listdir(CATALOG_FOLDER)):
        with open(os.path.join(CATALOG_FOLDER, name), "rb") as file:
            keys = ("library", "version", "aliases", "roles", "streams")
            tables.append(Table(tomli.load(file), name, keys))
    return tables


class Catalogue:
    """`config` is a `[tool.iterlint]` table. A mistake in it raises `UsageError`."""

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        config = dict(config or {})
        self.aliases: dict[str, str] = {}
        self.roles: dict[str, Role] = {}
        self.method_roles: dict[str, Role] = {}
        self._entries: dict[str, tuple[Table, str, str]] = {}
        for file in _built_in():
            self._add_library(file)
        #: The names that a config or a package uses, each with its key.
        self.declared: dict[str, str] = {}
        for package, values in (*config.pop(SHIPPED, {}).items(), ("", config)):
            self._add_config(Table(values, "tool.iterlint", CONFIG_KEYS), package)
        #: Every contract, also those that are switched off.
        self.contracts = [
            read_contract(self._inherit(table), library, version)
            for table, library, version in self._entries.values()
        ]
        self._calls = {name for contract in self.contracts for name in contract.calls}
        enabled = [contract for contract in self.contracts if contract.enabled]
        #: The wire protocols that are switched on, the user's first.
        self.protocols = sorted([c for c in enabled if c.protocol], key=_precedence)
        self._check_transports()
        self._index([c for c in map(self._with_frames, enabled) if c.errors or not c.transport])

    def canonical(self, name: str) -> str:
        """The one name by which the catalogue knows a dotted name."""
        known, *rest = name.split(".")
        known = self.aliases.get(known, known)
        for attribute in rest:
            known = self.member(known, attribute)
        return known

    def member(self, owner: str, attribute: str) -> str:
        """The canonical name of an attribute of the canonical `owner`."""
        name = f"{owner}.{attribute}"
        if name in self.aliases or name in self._calls:
            return self.aliases.get(name, name)
        return self.aliases.get(f"{owner}.*", name)

    def _add_library(self, file: Table) -> None:
        for name, spellings in file.get("aliases", dict, {}).items():
            self.aliases.update(dict.fromkeys(spellings, name))
        roles = Table(file.get("roles", dict, {}), f"{file.where}.roles", [r.value for r in Role])
        for role in roles.values:
            for name in roles.strings(role):
                table = self.method_roles if name.startswith(".") else self.roles
                table[name.lstrip(".")] = Role(role)
        for stream in file.tables("streams", STREAM_KEYS):
            library, version = file.required("library"), file.required("version")
            self._entries[stream.required("id")] = (stream, library, version)

    def _add_config(self, user: Table, package: str) -> None:
        handlers = dotted_names(user, "handlers")
        self.roles = dict.fromkeys(handlers, Role.HANDLER) | self.roles
        self.declared |= dict.fromkeys(handlers, "handlers")
        given = user.get("aliases", dict, {})
        aliases = Table(given, f"{user.where}.aliases", given)
        for name in given:
            self.aliases |= dict.fromkeys(dotted_names(aliases, name), name)
            self.declared |= dict.fromkeys((name, *aliases.strings(name)), "aliases")
        for name in user.strings("enable-streams"):
            if name not in self._entries:
                hint = suggestion(name, self._entries)
                user.reject("enable-streams", f"names the unknown stream `{name}`{hint}")
            self._change(name, Table({"enabled": True}, user.where, STREAM_KEYS))
        for table in user.tables("streams", STREAM_KEYS):
            name = table.get("id", str, f"{package}:{table.where}")
            for key in ("calls", "item-types", "stream-types"):
                self.declared |= dict.fromkeys(dotted_names(table, key), key)
            if name in self._entries:
                self._change(name, table)
            elif "id" in table and not any(key in table for key in SUBJECT_KEYS):
                hint = suggestion(name, self._entries)
                table.reject("id", f"names the unknown stream `{name}`{hint}")
            else:
                self._entries[name] = (table, package, "")

    def _change(self, name: str, changes: Table) -> None:
        table, library, version = self._entries[name]
        merged = Table({**table.values, **changes.values}, changes.where, STREAM_KEYS)
        self._entries[name] = (merged, library, version)

    def _inherit(self, table: Table, seen: Sequence[str] = ()) -> Table:
        if "like" not in table:
            return table
        name = table.required("like")
        if name in seen:
            raise UsageError(f"`{table.where}.like` leads back to itself")
        if name not in self._entries:
            hint = suggestion(name, self._entries)
            table.reject("like", f"names the unknown stream `{name}`{hint}")
        model = self._inherit(self._entries[name][0], [*seen, name]).values
        inherited = {key: value for key, value in model.items() if key not in IDENTITY_KEYS}
        return Table({**inherited, **table.values}, table.where, STREAM_KEYS)

    def _check_transports(self) -> None:
        known = {contract.transport.name for contract in self.contracts if contract.transport}
        for table, _, _ in self._entries.values():
            for name in set(table.strings("over")) - known:
                table.reject(
                    "over", f"names the unknown transport `{name}`{suggestion(name, known)}"
                )

    def _with_frames(self, contract: Contract) -> Contract:
        """A transport can deliver the error frame of any protocol that goes over it."""
        if not contract.transport:
            return contract
        name = contract.transport.name
        carried = [c for c in self.protocols if c.protocol and name in c.protocol.transports]
        # What follows the frame is not known yet, and a decoder may need the next line to use it.
        forms = {f.shape: f._replace(after_error="unknown") for c in carried for f in c.errors}
        return contract._replace(errors=tuple(forms.values()))

    def _index(self, enabled: list[Contract]) -> None:
        self.roles = {self.canonical(name): role for name, role in self.roles.items()}
        #: By canonical name, the user's first. A name that only has contracts which are switched
        #: off is present too, so that nothing is inferred about it.
        self.by_call: dict[str, list[Contract]] = {
            self.canonical(name): [] for contract in self.contracts for name in contract.calls
        }
        self.by_method: dict[str, list[Contract]] = {}
        self.by_item_type: dict[str, Contract] = {}
        self.by_stream_type: dict[str, list[Contract]] = {}
        for contract in sorted(enabled, key=_precedence):
            for name in dict.fromkeys(self.canonical(name) for name in contract.calls):
                self.by_call[name].append(contract)
            for method in dict.fromkeys(shape.attributes[-1] for shape in contract.call_shapes):
                self.by_method.setdefault(method, []).append(contract)
            for name in contract.item_types:
                self.by_item_type.setdefault(self.canonical(name), contract)
            for name in contract.stream_types:
                self.by_stream_type.setdefault(self.canonical(name), []).append(contract)
        #: The calls that run or wait for their arguments, whether or not their contracts are on.
        self.runners = {
            self.canonical(name): contract
            for contract in self.contracts
            for name in contract.calls
            if contract.runs != "nothing"
        }
        #: The classes and modules that producers belong to, each with its library.
        self.owners = {
            self.canonical(name).rpartition(".")[0]: contract.library
            for contract in self.contracts
            for name in contract.calls
        }
        #: The methods that give one piece of a response at a time.
        self.frame_readers = {
            shape.attributes[-1]
            for contract in enabled
            if contract.transport and contract.delivery == "value"
            for shape in contract.call_shapes
        }
        #: The last names of the calls that start a job and give its future.
        self.job_starters = {
            name.rpartition(".")[2] for c in enabled if c.runs == "job" for name in c.calls
        }
        #: Every name that leads somewhere in the catalogue.
        names = {
            *self.by_call,
            *self.by_item_type,
            *self.by_stream_type,
            *self.aliases,
            *self.roles,
        }
        self.library_prefixes = _prefixes(names - self.declared.keys())
        self.prefixes = _prefixes(names)
        #: Those that only a config or a package has brought, and the same by top-level package.
        self.declared_prefixes = self.prefixes - self.library_prefixes
        self.declared_in: dict[str, list[str]] = {}
        for name in sorted(self.declared_prefixes):
            self.declared_in.setdefault(name.partition(".")[0], []).append(name)


def _precedence(contract: Contract) -> tuple[bool, bool]:
    """The config's come first, and then those that a package ships."""
    return bool(contract.library), bool(contract.version)


def _prefixes(names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for name in names:
        while name and name not in found:
            found.add(name)
            name = name.rpartition(".")[0]
    return found

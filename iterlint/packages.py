"""`follow-packages`: where each is installed, and the contracts that it ships."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from iterlint.contracts import CONFIG_KEYS, SHIPPED
from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.table import Table, suggestion
from iterlint.errors import UsageError
from iterlint.source.environment import (
    Installed,
    default_environments,
    find_installed,
    site_folders,
)
from iterlint.source.folders import list_folder
from iterlint.source.manifest import read_toml, tool_table
from iterlint.source.modules import module_name

_CONTRACTS = "iterlint.toml"


def locate(names: Sequence[str], python: str | None, project: str) -> tuple[Installed, ...]:
    """Each comes from the first environment that has it: a hook runs in one of its own."""
    environments = [site_folders(python)] if python else list(default_environments(project))
    return tuple(_located(name, environments) for name in dict.fromkeys(names))


def _located(name: str, environments: list[list[str]]) -> Installed:
    for sites in environments:
        if found := find_installed(name, sites):
            return found
    searched = list(dict.fromkeys(folder for sites in environments for folder in sites))
    entries = {module_name(entry) for folder in searched for entry in list_folder(folder)}
    hint = suggestion(name, set(filter(str.isidentifier, entries)))
    raise UsageError(
        f"`follow-packages` names `{name}`, which is not installed with its source or stubs in "
        f"{' or '.join(searched)}{hint or '; install it, or name its environment with `--python`'}"
    )


def shipped_contracts(packages: Sequence[Installed]) -> dict[str, Any]:
    """By package, the keys of the `iterlint.toml` in it."""
    shipped: dict[str, Any] = {}
    for name, places in packages:
        paths = [os.path.join(place, _CONTRACTS) for place in places]
        if path := next(filter(os.path.lexists, paths), None):
            document = read_toml(path)
            values = tool_table(document)
            try:
                table = Table(document if values is None else values, "tool.iterlint", CONFIG_KEYS)
                shipped[name] = table.values
                Catalogue({SHIPPED: shipped})  # Raises now, while the file at fault is known.
            except UsageError as error:
                raise UsageError(f"{path}: {error}") from None
    return shipped

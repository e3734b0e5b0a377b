"""Names in contracts that the code which they are about does not have."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from iterlint.contracts.table import suggestion
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.resolve.classes import Classes
from iterlint.resolve.names import Module, Names, Referent
from iterlint.source.folders import list_folder
from iterlint.source.modules import is_file, is_package_file, module_name


def misnamed(names: Names, classes: Classes, importer: str) -> Iterator[str]:
    """A sentence for each. Nothing is said of code that cannot be read."""
    for name, key in names.project.catalogue.declared.items():
        steps = name.split(".")
        for end in range(1, len(steps)):
            owner, step = ".".join(steps[:end]), steps[end]
            if names.by_full_name(importer, f"{owner}.{step}"):
                continue
            with suppress(SourceError):
                known = [
                    _members(names, classes, r, step) for r in names.by_full_name(importer, owner)
                ]
                if known and None not in known:
                    hint = suggestion(step, {member for found in known for member in found or ()})
                    yield f"`{key}` names `{name}`, but `{owner}` has no `{step}`{hint}"
            break


def _members(names: Names, classes: Classes, owner: Referent, name: str) -> list[str] | None:
    """What a module or class defines. `None` if it may have this name after all."""
    project, entries = names.project, []
    if isinstance(owner, Module) and is_file(owner.path):
        file = project.file(owner.path)
        scopes = [file.scope]
        if is_package_file(owner.path):
            entries = list(map(module_name, list_folder(os.path.dirname(owner.path))))
        stars = [
            s for s in file.about(file.scope, name) if isinstance(s, ir.Import) and s.member == "*"
        ]
        is_compiled = any(entry.startswith(f"{name}.") for entry in entries)
        is_open = is_compiled or not all(project.layout.find(owner.path, s.module) for s in stars)
    elif isinstance(owner, ir.Scope) and owner.kind is ir.ScopeKind.CLASS:
        ancestry = classes.ancestry(owner)
        scopes = ancestry.own
        is_stored = any(project.file(cls.path).storing(cls, name) for cls in scopes)
        is_open = is_stored or not ancestry.is_complete
    else:
        return None
    if is_open or any(names.binds(s, word) for s in scopes for word in (name, "__getattr__")):
        return None
    return entries + [n for scope in scopes for n in project.file(scope.path).names_in(scope)]

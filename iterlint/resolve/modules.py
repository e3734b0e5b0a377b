"""Following a name through imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.lower.nodes import Const, Display
from iterlint.resolve.refs import NOTHING, External, Module, Refs
from iterlint.source.imports import from_imports
from iterlint.source.outline import Outline

if TYPE_CHECKING:
    from iterlint.resolve.resolver import Resolver


def imported(resolver: Resolver, importer: str, module: str, name: str) -> Refs:
    """What `from module import name` gives, or the module itself if `name` is empty."""
    project = resolver.project
    absolute = "" if module.startswith(".") else module
    if path := project.layout.find(importer, module):
        project.follow(importer, path)
        found: Module | External = Module(path, absolute, importer)
    else:
        found = External(project.catalogue.canonical(module))
    return resolver.member(found, name) if name else frozenset([found])


def module_member(resolver: Resolver, module: Module, name: str) -> Refs:
    project, catalogue = resolver.project, resolver.project.catalogue
    written = f"{module.name}.{name}"
    external = External(catalogue.canonical(written) if module.name else written)
    if external.name in catalogue.by_call or external.name in catalogue.roles:
        return frozenset([external])
    outline = project.outline(module.path) if module.path.endswith(".py") else None
    found = NOTHING
    # `from . import sub` in a package's own `__init__` is what binds `sub` there.
    submodule = project.layout.submodule(module.path, name)
    if not submodule and not outline and module.name:  # A namespace package has several folders.
        submodule = project.layout.find(module.importer, written)
    if outline and not (submodule and module.importer == module.path):
        found = resolver.solve(global_name, resolver, outline, name)
        # Inside an import cycle, a fallback would stick and hide the name's real source.
        if not found and not submodule and resolver.is_open(global_name, resolver, outline, name):
            return NOTHING
    if submodule and not found:
        # A file's findings may depend only on what it imports.
        if not any(submodule in project.imported_by(p) for p in (module.importer, module.path)):
            return frozenset([external])
        project.follow(module.importer, submodule)
        return frozenset([Module(submodule, module.name and written, module.importer)])
    # `pkg.sub.deeper` is as visible as the importer of `pkg` has made it.
    found = frozenset(
        Module(ref.path, module.name and written, module.importer)
        if isinstance(ref, Module) and ref.path == submodule
        else ref
        for ref in found
    )
    is_catalogued = external.name in catalogue.prefixes and not submodule
    return found | {external} if is_catalogued or not found else found


def global_name(resolver: Resolver, outline: Outline, name: str) -> Refs:
    """What a module binds a name to, itself or through a star import."""
    if bindings := resolver.bindings.everywhere(outline.root, name):
        return resolver.of_bindings(bindings)
    catalogue = resolver.project.catalogue
    for module in reversed(resolver.star_imports(outline)):
        if path := resolver.project.layout.find(outline.path, module):
            resolver.project.follow(outline.path, path)
        external = catalogue.canonical(f"{module}.{name}")
        if external in catalogue.prefixes:
            return imported(resolver, outline.path, module, name)
        source = resolver.project.outline(path) if path and path.endswith(".py") else None
        if (
            source
            and _exports(resolver, source, name)
            and (found := resolver.solve(global_name, resolver, source, name))
        ):
            return found
    return NOTHING


def _exports(resolver: Resolver, outline: Outline, name: str) -> bool:
    """Whether a star import takes this name."""
    lists = resolver.bindings.of(outline.root, "__all__")
    if len(lists) == 1 and isinstance(lists[0].value, Display) and "__all__." not in outline.mask:
        return any(
            not isinstance(item, Const) or item.value == name for item in lists[0].value.items
        )
    return bool(lists) or not name.startswith("_")


def find_star_imports(outline: Outline) -> list[str]:
    return [module for module, names in from_imports(outline.mask) if names.startswith("*")]

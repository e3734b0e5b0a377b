"""Which variable a name means, and where an import or a plain alias leads."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from iterlint.contracts.roles import Role
from iterlint.errors import SourceError
from iterlint.ir import nodes as ir
from iterlint.ir.walk import statements_in, targets_of
from iterlint.resolve.project import Project
from iterlint.source.modules import is_file


class Variable(NamedTuple):
    """A name, with the module, class or function that binds it."""

    scope: ir.Scope
    name: str


class Module(NamedTuple):
    """One of the project's, by the path of its file, or of its folder if it has no file."""

    path: str
    #: For such a folder, how it was reached. A namespace package may have parts elsewhere.
    importer: str = ""
    name: str = ""


class Library(NamedTuple):
    """Something from outside the project, by the name that the catalogue knows it by."""

    name: str


class Unreadable(NamedTuple):
    path: str
    reason: str


#: What a dotted name stands for. An expression is one that the name was assigned.
Referent: TypeAlias = "ir.Scope | ir.Expr | Module | Library | Unreadable"


class Names:
    """Whatever reads another file may raise `SourceError`, except for `referents`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._solve = project.solver.solve
        self._catalogue = project.catalogue

    def lookup(self, scope: ir.Scope, name: str, skip_own: bool = False) -> Variable | Library:
        """What a name means in a scope, by Python's rules."""
        current = scope.parent if skip_own else scope
        while current:
            if current.parent and name in current.globals:
                return Variable(current.module, name)
            is_visible = current is scope or current.kind is not ir.ScopeKind.CLASS
            if is_visible and self.binds(current, name):
                return Variable(current, name)
            current = current.parent
        return self._unbound(scope.module, name)

    def statements_about(self, namespace: ir.Scope, name: str) -> ir.Block:
        """The statements of a module or class that bind a name or change its value, in order."""
        nothing: ir.Block = ()
        return self._solve(
            ("about", namespace, name), lambda: tuple(self._about(namespace, name)), nothing
        )

    def imported(self, statement: ir.Import) -> Variable | Module | Library | None:
        importer, layout = statement.target.scope.path, self.project.layout
        path = layout.find(importer, statement.module)
        # A folder named like a library is not that library, unless it has what is imported.
        if path and (not statement.submodule or layout.find(importer, statement.submodule)):
            module = _module(path, importer, statement.module)
            found = self.member(module, statement.member, importer) if statement.member else module
            if found and (found != module or not self._means_library(statement, path)):
                return found
        if statement.module.startswith("."):
            return None
        name = f"{statement.module}.{statement.member}".rstrip(".")
        is_lazy = path and statement.member and self.member(Module(path), "__getattr__")
        if path and is_lazy:
            return Variable(self.project.file(path).scope, statement.member)
        return Library(self._catalogue.canonical(name))

    def member(self, module: Module, name: str, importer: str = "") -> Variable | Module | None:
        layout, dotted = self.project.layout, f"{module.name}.{name}"
        submodule = layout.submodule(module.path, name)
        if module.name and not submodule:
            submodule = layout.find(module.importer, dotted)
        # `from . import a` in a package's own file can only mean the submodule.
        if is_file(module.path) and not (submodule and importer == module.path):
            file = self.project.file(module.path)
            # A stub tells what a module loads lazily.
            for scope in [found.scope for found in (file, file.stub) if found]:
                if self.binds(scope, name):
                    return Variable(scope, name)
        return _module(submodule, module.importer, module.name and dotted) if submodule else None

    def referents(self, expr: ir.Expr) -> tuple[Referent, ...]:
        """What a dotted name stands for, as far as imports and plain aliases tell."""
        try:
            if isinstance(expr, ir.Name):
                return self.bound_to(self.lookup(expr.scope, expr.id))
            if isinstance(expr, ir.Attr):
                bases = self.referents(expr.base)
                return tuple(found for base in bases for found in self._member(base, expr.name))
        except SourceError as problem:
            return (Unreadable(problem.path, problem.reason),)
        return (expr,)

    def role_of(self, expr: ir.Expr) -> Role | None:
        """The role of a dotted name, or of its last method if that is not the project's."""
        referents = self.referents(expr) if ir.dotted_name(expr) else ()
        for referent in referents:
            if isinstance(referent, Library) and referent.name in self._catalogue.roles:
                return self._catalogue.roles[referent.name]
        if any(isinstance(referent, ir.Scope) for referent in referents):
            return None
        is_member = isinstance(expr, ir.Attr) or any(isinstance(r, Library) for r in referents)
        return self._catalogue.method_roles.get(ir.last_name(expr)) if is_member else None

    def catalogued_name(self, scope: ir.Scope) -> str:
        """The name of a definition in the catalogue or the config: a library's own source, say."""
        if not scope.parent or scope.parent.parent:
            return ""
        for module in self.project.layout.dotted_names(scope.path):
            top = module.partition(".")[0]
            if top in self._catalogue.prefixes and top not in sys.stdlib_module_names:
                name = self._catalogue.canonical(f"{module}.{scope.name}")
                if name in self._catalogue.prefixes:
                    return name
                # A contract names a definition as it is imported, and not where it is defined.
                for declared in self._catalogue.declared_in.get(top, ()):
                    if scope in self.by_full_name(scope.path, declared):
                        return self._catalogue.canonical(declared)
        return ""

    def declared_name(self, variable: Variable) -> str:
        """The same for an object in a module, such as `client` in `acme.client.jobs.watch`."""
        path, declared_in = variable.scope.path, self._catalogue.declared_in
        for module in self.project.layout.dotted_names(path) if declared_in else ():
            for name in declared_in.get(module.partition(".")[0], ()):
                found = self.by_full_name(path, name) if name.endswith(f".{variable.name}") else ()
                if found and isinstance(found[0], ir.Expr) and found == self.bound_to(variable):
                    return self._catalogue.canonical(name)
        return ""

    def by_full_name(self, importer: str, name: str) -> tuple[Referent, ...]:
        """What `package.module.name` stands for, if a file were to import it."""
        path = self.project.layout.find(importer, name)
        owner, _, last = name.rpartition(".")
        if path or not owner:
            return (_module(path, importer, name),) if path else ()
        try:
            bases = self.by_full_name(importer, owner)
            return tuple(found for base in bases for found in self._member(base, last))
        except SourceError as problem:
            return (Unreadable(problem.path, problem.reason),)

    def _means_library(self, statement: ir.Import, path: str) -> bool:
        """For `import docker`, when a folder or a sibling project has that name too."""
        is_known = statement.module in self._catalogue.library_prefixes
        is_far = statement.submodule == statement.module and (
            self.project.layout.is_of_other_project(statement.target.scope.path, path)
        )
        if is_file(path):
            return is_known and is_far
        return is_far or statement.module in self._catalogue.prefixes

    def binds(self, scope: ir.Scope, name: str) -> bool:
        if not scope.is_namespace:
            return name in self.project.body(scope).bindings and name not in scope.nonlocals
        return any(_binders(self.statements_about(scope, name), name))

    def _unbound(self, module: ir.Scope, name: str) -> Variable | Library:
        if not hasattr(builtins, name):
            file = self.project.file(module.path)
            for statement in statements_in(file.about(module, name)):
                if isinstance(statement, ir.Import) and statement.member == "*":
                    found = self._catalogue.canonical(f"{statement.module}.{name}")
                    if found in self._catalogue.prefixes:
                        return Library(found)
                    if name in sys.stdlib_module_names:  # It has come along with the rest.
                        return Library(name)
            if file.declaring_global(name):
                return Variable(module, name)
        return Library(f"builtins.{name}")

    def _about(self, namespace: ir.Scope, name: str) -> Iterator[ir.Statement]:
        for statement in self.project.file(namespace.path).about(namespace, name):
            inner = list(statements_in([statement]))
            if any(_concerns(part, name) for part in inner):
                yield statement
            for part in inner:
                if isinstance(part, ir.Import) and part.member == "*" and self._brings(part, name):
                    yield ir.Import(ir.like(part.target, name), part.module, name)

    def _brings(self, star_import: ir.Import, name: str) -> bool:
        path = self.project.layout.find(star_import.target.scope.path, star_import.module)
        if not path or not is_file(path):
            return False
        try:
            module = self.project.file(path).scope
        except SourceError:
            return not hasattr(builtins, name)  # It may, and a loop that needs it must be told.
        binders = list(_binders(self.statements_about(module, name), name))
        # In a cycle of imports, a module can only be offered its own name back.
        own, find = star_import.target.scope.path, self.project.layout.find
        if all(isinstance(b, ir.Import) and find(path, b.module) == own for b in binders):
            return False
        listed = _listed_names(self.statements_about(module, "__all__"))
        return not name.startswith("_") if listed is None else name in listed

    def bound_to(self, target: Variable | Module | Library | None) -> tuple[Referent, ...]:
        """What a variable stands for, as far as imports and plain aliases tell."""
        if not isinstance(target, Variable):
            return (target,) if target else ()
        nothing: tuple[Referent, ...] = ()
        return self._solve(("referents", target), lambda: self._bindings_followed(target), nothing)

    def _bindings_followed(self, variable: Variable) -> tuple[Referent, ...]:
        scope, name = variable
        block = self.statements_about(scope, name) if scope.is_namespace else scope.body
        found: list[Referent] = []
        for outermost in block:
            for statement in _binders([outermost], name):
                if statement is outermost:  # It replaces whatever came before.
                    found.clear()
                if isinstance(statement, ir.Define):
                    found.append(statement.scope)
                elif isinstance(statement, ir.Import):
                    found += self.bound_to(self.imported(statement))
                elif isinstance(statement, ir.Assign) and statement.value:
                    found += self.referents(statement.value)
        return tuple(dict.fromkeys(found))

    def _member(self, base: Referent, name: str) -> tuple[Referent, ...]:
        match base:
            case Library():
                return (Library(self._catalogue.member(base.name, name)),)
            case Module():
                return self.bound_to(self.member(base, name))
            case ir.Scope(kind=ir.ScopeKind.CLASS):
                return self.bound_to(Variable(base, name))
            case Unreadable():
                return (base,)
        return ()


def _module(path: str, importer: str, name: str) -> Module:
    is_named_folder = name and not is_file(path) and not name.startswith(".")
    return Module(path, importer, name) if is_named_folder else Module(path)


def _binders(block: ir.Block, name: str) -> Iterator[ir.Statement]:
    for statement in statements_in(block):
        if any(isinstance(t, ir.Name) and t.id == name for t in targets_of(statement)):
            yield statement


def _concerns(statement: ir.Statement, name: str) -> bool:
    """Whether it binds a name, stores into its value, or calls a method of that."""
    changed = targets_of(statement)
    call = statement.value if isinstance(statement, ir.Evaluate) else None
    if isinstance(call, ir.Call) and isinstance(call.func, ir.Attr):
        changed.append(call.func)
    return any(isinstance(root, ir.Name) and root.id == name for root in map(ir.root_of, changed))


def _listed_names(block: ir.Block) -> set[object] | None:
    """What `__all__` holds, if it is written out."""
    if len(block) != 1 or not isinstance(block[0], ir.Assign):
        return None
    value = block[0].value
    items = value.operands if isinstance(value, ir.Display) else [value]
    names = {item.value if isinstance(item, ir.Const) else None for item in items}
    return None if None in names else names

"""Bringing into scope what a fix uses: a library's names, the project's classes, a logger."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from iterlint.contracts.vocabulary import words
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.ir import nodes as ir
from iterlint.ir.walk import statements_in, targets_of
from iterlint.resolve.names import Library, Module, Variable
from iterlint.source.outline import Piece
from iterlint.source.read import is_notebook

_IMPORT = re.compile(r"(import|from) +([\w.]+)")
_LEVELS = ("debug", "info", "warning", "error", "exception")
_LOGGER = re.compile(
    rf"(?<![\w.])(?i:(\w*log\w*))(?:\.(?:{'|'.join(_LEVELS)})\(| *= *[\w.]*get_?[lL]ogger\()"
)


class Logger(NamedTuple):
    name: str
    #: Whether it is known to be the standard library's. Others do not fill in a `%s`.
    is_standard: bool


def import_library(draft: Draft, full_name: str) -> None:
    """Makes its last name mean it."""
    module, _, name = full_name.rpartition(".")
    package = module.partition(".")[0]
    binders = _binders(draft, name)
    if not binders:
        _add_import(draft, f"from {module} import {name}", name)
    elif not all(
        isinstance(b, ir.Import) and b.member == name and b.module.partition(".")[0] == package
        for b in binders
    ):
        _give_up(draft)
    elif not _is_sure(draft, name):
        draft.prelude.append(f"from {module} import {name}")


def import_like(draft: Draft, name: str, scopes: Iterable[ir.Scope]) -> None:
    """Makes a name mean what it does in the first of these scopes that knows it."""
    names = draft.analysis.names
    known = [v for v in (names.lookup(scope, name) for scope in scopes) if isinstance(v, Variable)]
    own = names.lookup(draft.scope, name)
    if not known:
        return None if hasattr(builtins, name) and isinstance(own, Library) else _give_up(draft)
    if isinstance(own, Variable) and names.bound_to(own) != names.bound_to(known[0]):
        return _give_up(draft)
    if isinstance(own, Variable) and _is_sure(draft, name):
        return None
    if not (found := _import_of(draft, known[0], name)):
        return _give_up(draft)
    statement, homes = found
    # An import of a module that the file does not load yet could close a cycle.
    if isinstance(own, Variable) or (homes and homes.isdisjoint(_loaded(draft))):
        draft.prelude.append(statement)
        return draft.say(f"import `{name}`")
    return _add_import(draft, statement, name)


def logger(draft: Draft) -> Logger:
    """The one that the function uses, or else the file's, or else a new one."""
    names, module = draft.analysis.names, draft.scope.module
    used = [
        call.func.base
        for call in draft.body.calls
        if isinstance(call.func, ir.Attr) and call.func.name in _LEVELS
        if _names_logger(ir.last_name(call.func.base)) and ir.dotted_name(call.func.base)
    ]
    for expr in used:
        root = ir.last_name(ir.root_of(expr))
        is_given = any(p.name == root and not p.default for p in draft.scope.parameters)
        if is_given or _is_global(draft, root):
            return Logger(ir.dotted_name(expr), _is_standard(draft, names.referents(expr)))
    for name in dict.fromkeys(_LOGGER.findall(draft.file.outline.mask)):
        if _names_logger(name) and _is_global(draft, name):
            return Logger(name, _is_standard(draft, names.bound_to(Variable(module, name))))
    if not _binders(draft, "logging"):
        _add_import(draft, "import logging", "logging")
    elif not _is_global(draft, "logging") or not _is_standard(
        draft, names.bound_to(Variable(module, "logging"))
    ):
        _give_up(draft)
    name = next(
        n for n in ("logger", "log", "_logger", "") if not n or not draft.is_in_use(n, True)
    )
    has_star = re.search(r"import\s*\*", draft.file.outline.mask)  # It may bring any name.
    if not name or has_star or is_notebook(draft.file.path):
        return Logger("logging.getLogger(__name__)", True)
    _add_to_head(draft, f"\n{name} = logging.getLogger(__name__)")
    draft.say(f"make a `{name}`")
    return Logger(name, True)


def _names_logger(name: str) -> bool:
    return not {"log", "logger", "logging"}.isdisjoint(words(name))


def _give_up(draft: Draft) -> None:
    if not draft.is_sketch:
        raise Unsafe


def _is_standard(draft: Draft, referents: Iterable[object]) -> bool:
    names = draft.analysis.names
    found = [
        f for r in referents for f in (names.referents(r.func) if isinstance(r, ir.Call) else [r])
    ]
    return bool(found) and set(found) <= {Library("logging"), Library("logging.getLogger")}


def _is_global(draft: Draft, name: str) -> bool:
    variable = draft.analysis.names.lookup(draft.scope, name)
    return variable == Variable(draft.scope.module, name) and _is_sure(draft, name)


def _binders(draft: Draft, name: str) -> list[ir.Statement]:
    variable = draft.analysis.names.lookup(draft.scope, name)
    return _binders_of(draft, variable) if isinstance(variable, Variable) else []


def _binders_of(draft: Draft, variable: Variable) -> list[ir.Statement]:
    return [s for s in statements_in(_block_of(draft, variable)) if _binds(s, variable.name)]


def _block_of(draft: Draft, variable: Variable) -> ir.Block:
    scope, name = variable
    return draft.analysis.names.statements_about(scope, name) if scope.is_namespace else scope.body


def _binds(statement: ir.Statement, name: str) -> bool:
    return any(isinstance(t, ir.Name) and t.id == name for t in targets_of(statement))


def _is_sure(draft: Draft, name: str) -> bool:
    """Whether a name is bound by the time that the fix runs, and not only for type checkers."""
    variable = draft.analysis.names.lookup(draft.scope, name)
    if not isinstance(variable, Variable):
        return False
    tried = [s.body if isinstance(s, ir.Try) else [s] for s in _block_of(draft, variable)]
    binders = [s for block in tried for s in block if _binds(s, name)]
    if not binders or (variable.scope is not draft.scope and isinstance(binders[0], ir.Define)):
        return bool(binders)
    start = draft.file.outline.span(*draft.syntax.offsets(draft.node)).location
    return targets_of(binders[0])[0].span.location < start


def _import_of(draft: Draft, variable: Variable, name: str) -> tuple[str, set[str]] | None:
    """A statement that binds `name` to a variable's value, and the project's files that have it."""
    names, layout = draft.analysis.names, draft.analysis.project.layout
    binder = next(iter(_binders_of(draft, variable)), None)
    homes = {variable.scope.path}

    def alias(own: str) -> str:
        return "" if own == name else f" as {name}"

    if isinstance(binder, ir.Import):
        target = names.imported(binder)
        if isinstance(target, Variable) and target != variable:
            found = _import_of(draft, target, name)
            return found and (found[0], found[1] and found[1] | homes)
        if isinstance(target, Library):
            member, module = binder.member, binder.submodule or binder.module
            if member:
                return f"from {module} import {member}{alias(member)}", set()
            return f"import {module}{alias(binder.module)}", set()
        if not isinstance(target, Module):
            return None
        path, member = target.path, ""
    else:
        path, member = variable.scope.path, variable.name
    if member and (variable.scope.parent or path == draft.file.path):
        return None
    for module in layout.dotted_names(path):
        if layout.find(draft.file.path, module) == path:
            module, _, member = f"{module}.{member}".rstrip(".").rpartition(".")
            start = f"from {module} " if module else ""
            return f"{start}import {member}{alias(member)}", homes | {path}
    return None


def _imports_above(draft: Draft) -> list[tuple[Piece, re.Match[str]]]:
    outline = draft.file.outline
    earlier = [piece for piece in outline.root.members if piece.end <= draft.syntax.piece.start]
    return [(p, found) for p in earlier if (found := _IMPORT.match(outline.mask, p.start))]


def _loaded(draft: Draft) -> set[str | None]:
    """The project's files that this one imports at its top."""
    find = draft.analysis.project.layout.find
    return {find(draft.file.path, found[2]) for _, found in _imports_above(draft)}


def _add_import(draft: Draft, statement: str, name: str) -> None:
    draft.say(f"import `{name}`")
    if is_notebook(draft.file.path):  # Its other cells may not have been run.
        draft.prelude.append(statement)
        return
    own = statement.split()[1]
    for piece, found in _imports_above(draft):  # In the order that an import sorter would keep.
        keyword, module = found.groups()
        is_standard = module.partition(".")[0] in sys.stdlib_module_names
        if own in sys.stdlib_module_names:
            is_later = module != "__future__" and (
                keyword == "from" or not is_standard or module > own
            )
        else:
            is_later = module.partition(".")[0] == own.partition(".")[0] and module > own
        if is_later:
            ends_group = own in sys.stdlib_module_names and not is_standard
            draft.insert_beside(piece, statement + "\n" * ends_group, is_after=False)
            return
    _add_to_head(draft, statement)


def _add_to_head(draft: Draft, text: str) -> None:
    """After the imports, or where those would be."""
    if imports := _imports_above(draft):
        draft.insert_beside(imports[-1][0], text, is_after=True)
    else:
        first = next(p for p in draft.file.outline.root.members if not p.is_docstring)
        draft.insert_beside(first, f"{text.lstrip()}\n", is_after=False)

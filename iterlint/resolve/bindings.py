"""Where a scope binds a name, and which of those bindings reach a statement."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from iterlint.lower.nodes import Expr, Name, Pattern, target_names
from iterlint.lower.parse import head_of
from iterlint.lower.signature import Parameter, signature_of
from iterlint.source.imports import from_imports, plain_imports, split_names
from iterlint.source.outline import LOOPS, SCOPES, Statement

_ASSIGNMENT_MARK = re.compile(r"[()]|(?<![=!<>])=(?!=)|\blambda\b|:")
_AFTER_TARGET = re.compile(r"\s*(?:[,):]|[-+*/|&^%@<>]*=(?!=)|in\b)")
_AFTER_AS = re.compile(r"\bas\b")
_DECLARATIONS = ("global", "nonlocal")
_DEFINITE = ("def", "class", "import")
_WALRUS = re.compile(r"\s*:=")


class Binding(NamedTuple):
    statement: Statement
    #: "assign", "for", "with", "except", "import", "def", "class", "parameter" or "other".
    kind: str
    value: Expr | None = None
    #: The indexes that lead from the value to the name, if the target unpacks it.
    path: tuple[int | None, ...] = ()
    annotation: Expr | None = None
    parameter: Parameter | None = None
    #: For an import: the module, and the name taken from it (empty for the module itself).
    imported: tuple[str, str] = ("", "")


class Bindings:
    """Only statements whose text could bind a name are parsed."""

    def __init__(self) -> None:
        self._from_functions: dict[tuple[Statement, str], list[Binding]] = {}
        self._candidates: dict[tuple[Statement, str], list[Statement]] = {}
        self._definitions: dict[Statement, dict[str, list[Statement]]] = {}
        self._in_statement: dict[tuple[Statement, str, bool], list[Binding]] = {}
        self._targets_end: dict[Statement, int] = {}

    def of(self, scope: Statement, name: str) -> list[Binding]:
        """The bindings in a scope's own statements and parameters, in source order."""
        return [
            b for statement in self._binders(scope, name) for b in self._in(statement, name, scope)
        ]

    def candidates(self, scope: Statement, name: str) -> list[Statement]:
        """The statements whose text could bind a name. None of them is parsed for this."""
        key = (scope, name)
        if key not in self._candidates:
            if scope not in self._definitions:
                by_name = self._definitions[scope] = {}
                for definition in scope.definitions:
                    by_name.setdefault(definition.name, []).append(definition)
            found = dict.fromkeys(self._definitions[scope].get(name, ()))
            outline = scope.outline
            for at in scope.occurrences(name):
                end = at + len(name)
                if _may_follow_target(outline.mask, at, end) and not outline.is_attribute(at):
                    statement = outline.statement_at(at)
                    if self.may_assign(statement, end):
                        found[statement] = None
            self._candidates[key] = sorted(found, key=lambda statement: statement.start)
        return self._candidates[key]

    def is_local(self, scope: Statement, name: str) -> bool:
        binds = any(self._in(statement, name, scope) for statement in self._binders(scope, name))
        return binds and not self.is_shared(scope, name)

    def is_shared(self, scope: Statement, name: str) -> bool:
        """Whether a function declares the name `global` or `nonlocal`."""
        first = self.candidates(scope, name)[:1]  # A declaration must come before any use.
        return scope.keyword != "module" and any(s.keyword in _DECLARATIONS for s in first)

    def visible(self, name: Name) -> list[Binding]:
        """The bindings that a use of a name may see."""
        scope = name.statement.scope
        found = self._reaching(name.statement, name.id)
        if found and self.is_local(scope, name.id):
            shared = self._shared(scope, name.id) if scope.keyword == "module" else []
            return found + shared
        while scope.keyword != "module":
            scope = scope.scope
            if scope.keyword != "class" and self.is_local(scope, name.id):
                return found + self.everywhere(scope, name.id)
        # A quoted annotation may name what is defined further down.
        return found or self.everywhere(scope, name.id)

    def everywhere(self, scope: Statement, name: str) -> list[Binding]:
        """The bindings of a scope's variable, also in functions that share it."""
        own = self.of(scope, name)
        final = [
            i for i, b in enumerate(own) if b.kind in _DEFINITE and b.statement.parent is scope
        ]
        return own[max(final, default=0) :] + self._shared(scope, name)

    def may_assign(self, statement: Statement, end: int) -> bool:
        """Whether the expression that ends at this offset may be a target."""
        masked = statement.outline.mask
        keyword = statement.keyword
        if keyword in ("import", "from", "global", "nonlocal", "case") or _WALRUS.match(
            masked, end
        ):
            return True
        if keyword in ("with", "except"):
            return bool(_AFTER_AS.search(masked, statement.start, end))
        if keyword == "for":
            return not re.search(r"\bin\b", masked[statement.start : end])
        if keyword or end > self.targets_end(statement):
            return False
        return bool(_AFTER_TARGET.match(masked, end)) or masked.startswith("type", statement.start)

    def targets_end(self, statement: Statement) -> int:
        """Where a simple statement's last `=` stands, or its annotation starts."""
        if statement not in self._targets_end:
            end = depth = 0
            masked = statement.outline.mask
            last = max(masked.rfind(mark, statement.start, statement.end) for mark in "=:")
            for found in _ASSIGNMENT_MARK.finditer(masked, statement.start, last + 2):
                if found[0] in "()":
                    depth += 1 if found[0] == "(" else -1
                elif not depth:
                    if found[0] == "lambda":
                        break
                    end = found.start()
            self._targets_end[statement] = end
        return self._targets_end[statement]

    def _shared(self, scope: Statement, name: str) -> list[Binding]:
        keyword = "global" if scope.keyword == "module" else "nonlocal"
        key = (scope, f"{keyword} {name}")
        if key not in self._from_functions:
            outline = scope.outline
            declarations = map(
                outline.statement_at, outline.occurrences(keyword, scope.start, scope.end)
            )
            sharers = [s.scope for s in declarations if name in s.words and s.scope is not scope]
            self._from_functions[key] = [
                b for inner in dict.fromkeys(sharers) for b in self.of(inner, name)
            ]
        return self._from_functions[key]

    def _binders(self, scope: Statement, name: str) -> list[Statement]:
        """The candidates, after the function itself if the name is one of its parameters."""
        candidates = self.candidates(scope, name)
        return [scope, *candidates] if self._in(scope, name, scope) else candidates

    def _in(self, statement: Statement, name: str, scope: Statement) -> list[Binding]:
        key = (statement, name, statement is scope)
        if key not in self._in_statement:
            find = _parameter if statement is scope else _bindings_in
            self._in_statement[key] = list(find(statement, name))
        return self._in_statement[key]

    def _reaching(self, use: Statement, name: str) -> list[Binding]:
        """Searches back from a use, so that only the nearest bindings are parsed."""
        scope = use.scope
        binders = self.candidates(scope, name)
        first_later = bisect_left(binders, use.start, key=lambda statement: statement.start)
        loops = [clause for clause in use.enclosing() if clause.keyword in LOOPS]
        found: list[Binding] = []
        for index in reversed(range(-1, first_later)):
            statement = binders[index] if index >= 0 else scope
            if not loops and _exclusive(statement, use):
                continue
            bindings = self._in(statement, name, scope)
            found += bindings[::-1]
            if any(_dominates(binding, use) for binding in bindings):
                loops = [loop for loop in loops if not loop.contains(statement)]
                break
        for index in range(first_later, len(binders)):
            statement = binders[index]
            is_repeated = bool(loops) and loops[-1].contains(statement)
            if statement is not use and not is_repeated:
                break
            if statement is not use or use.keyword != "for":
                bindings = self._in(statement, name, scope)
                found += [b for b in bindings if is_repeated or use.keyword or b.kind == "other"]
        return found


def _may_follow_target(masked: str, start: int, end: int) -> bool:
    """False for `name.attribute` and `name(...)`, unless imported or declared as a type."""
    if masked[end : end + 1] not in (".", "("):
        return True
    line = masked[masked.rfind("\n", 0, start) + 1 : start]
    return "import" in line or line.strip() == "type"


def _dominates(binding: Binding, use: Statement) -> bool:
    statement = binding.statement
    if binding.kind == "other" or (binding.kind == "assign" and binding.value is None):
        return False
    if binding.kind in ("for", "except", "parameter") or statement.keyword == "elif":
        return statement.contains(use)
    return statement.parent.contains(use)


def _exclusive(earlier: Statement, use: Statement) -> bool:
    """Whether two statements are in different branches of one `if` or `match`."""
    if earlier.keyword in SCOPES and earlier.contains(use):
        return False
    clause = earlier
    while not clause.parent.contains(use) and clause.parent is not clause:
        clause = clause.parent
    if clause is earlier or clause.contains(use) or clause.keyword not in ("if", "elif", "case"):
        return False
    other = next((c for c in (use, *use.enclosing()) if c.parent is clause.parent), None)
    if clause.keyword == "case":
        return True
    return other is not None and other.keyword in ("elif", "else") and other.opener is clause.opener


def _parameter(scope: Statement, name: str) -> Iterator[Binding]:
    if scope.keyword == "def":
        for parameter in signature_of(scope).parameters:
            if parameter.name == name:
                yield Binding(scope, "parameter", parameter=parameter)


def _bindings_in(statement: Statement, name: str) -> Iterator[Binding]:
    keyword = statement.keyword
    if keyword in _DECLARATIONS:
        return
    if keyword in ("def", "class"):
        yield Binding(statement, keyword)
        return
    if keyword in ("import", "from"):
        yield from _imports_in(statement, name)
        return
    head = head_of(statement)
    kind = "other" if head.augmented else keyword or "assign"
    assignments = [(kind, target, head.value) for target in head.targets]
    assignments += [(kind, target, value) for value, target in head.items if target]
    assignments += [
        ("assign", op.operands[0], op.operands[1]) for op in head.effects if op.op == ":="
    ]
    for kind, target, value in assignments:
        for bound, path in target_names(target):
            if bound.id == name:
                yield Binding(statement, kind, value, path, head.annotation)
    if head.opaque or (head.pattern and _captures(head.pattern, name)):
        yield Binding(statement, "other")


def _captures(pattern: Pattern, name: str) -> bool:
    return pattern.name == name or any(_captures(part, name) for part in pattern.parts)


def _imports_in(statement: Statement, name: str) -> Iterator[Binding]:
    text = statement.masked_head
    if statement.keyword == "import":
        for module, alias in plain_imports(text):
            if (alias or module.partition(".")[0]) == name:
                yield Binding(statement, "import", imported=(module if alias else name, ""))
        return
    for module, names in from_imports(text):
        for imported, alias in split_names(names):
            if (alias or imported) == name:
                yield Binding(statement, "import", imported=(module, imported))

"""What an expression refers to."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Sequence

from iterlint.lower.nodes import (
    Attr,
    Call,
    Clause,
    Comprehension,
    Const,
    Dict,
    Display,
    Expr,
    Index,
    Name,
    Op,
    is_op,
    last_name,
    target_names,
)
from iterlint.lower.parse import head_of, quoted_annotation
from iterlint.resolve import classes, functions, modules
from iterlint.resolve.annotations import instances_of
from iterlint.resolve.bindings import Binding, Bindings
from iterlint.resolve.collections import added_later
from iterlint.resolve.fixpoint import Fixpoint
from iterlint.resolve.project import Project
from iterlint.resolve.refs import (
    NOTHING,
    UNKNOWN,
    Class,
    Container,
    External,
    Function,
    Instance,
    Literal,
    Module,
    Ref,
    Refs,
)
from iterlint.source.outline import Outline, Statement
from iterlint.source.scan import ITERABLE_TYPES, is_type_name

_BUILTINS = frozenset(dir(builtins)) | {"ExceptionGroup", "BaseExceptionGroup"}
_GENERIC_TYPES = ("Union", "Optional", "Tuple", "tuple", "Annotated")
_TAKES_ELEMENT = ("get", "pop", "popleft", "setdefault")


class Resolver:
    """Answers on demand, and remembers. Every answer is a set: a name may have several values."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.bindings = Bindings()
        self.forget_open_questions()
        self._catalogue = project.catalogue
        self._star_imports: dict[Outline, list[str]] = {}
        self._catalogued: dict[Statement, str | None] = {}
        self._unquoted: dict[Const, Expr | None] = {}

    def forget_open_questions(self) -> None:
        """For going on after an exception has cut an answer short."""
        fixpoint = Fixpoint()
        self.solve, self.is_open = fixpoint.solve, fixpoint.is_open

    def refs(self, expr: Expr) -> Refs:
        return self.solve(self._evaluate, expr)

    def data(self, expr: Expr) -> Refs:
        """`refs`, without functions. They are followed only through imports and plain aliases,
        since those are what the search for a producer's callers can follow."""
        return frozenset(None if self._is_function(ref) else ref for ref in self.refs(expr))

    def aliased(self, value: Expr) -> Refs:
        """What an assignment of this value binds."""
        base = value
        while isinstance(base, Attr):
            base = base.base
        is_plain = isinstance(base, Name) and not value.statement.keyword
        return self.refs(value) if is_plain else self.data(value)

    def member(self, owner: Ref, name: str) -> Refs:
        if isinstance(owner, External):
            # Nothing is known of what lies below an object that the catalogue does not list.
            if owner.call and owner.name not in self._catalogue.prefixes:
                return UNKNOWN
            member = self._catalogue.member(owner.name, name)
            return frozenset([External(member)]) if member.count(".") < 10 else UNKNOWN
        if isinstance(owner, Module):
            return self.solve(modules.module_member, self, owner, name)
        if isinstance(owner, (Class, Instance)):
            return self.solve(classes.class_member, self, owner, name)
        return NOTHING if _is_none(owner) else UNKNOWN

    def result_of(self, function: Function) -> Refs:
        return self.solve(functions.function_result, self, function)

    def role(self, callee: Expr) -> str | None:
        """What the catalogue says that a function does; a builtin's name if it says nothing."""
        names = sorted(ref.name for ref in self.refs(callee) if isinstance(ref, External))
        for name in names:
            if name in self._catalogue.roles:
                return self._catalogue.roles[name]
        if len(names) == 1 and names[0].startswith("builtins."):
            return names[0].removeprefix("builtins.")
        return None

    def of_bindings(self, bindings: Iterable[Binding]) -> Refs:
        return NOTHING.union(*[self.solve(self._bound, binding) for binding in bindings])

    def elements(self, refs: Refs) -> Refs:
        """What iterating gives."""
        return NOTHING.union(*[self._part(ref, None, keyed=False) for ref in refs])

    def unpacked(self, refs: Refs, path: Sequence[int | None]) -> Refs:
        for index in path:
            refs = NOTHING.union(*[self._part(ref, index, keyed=False) for ref in refs])
        return refs

    def is_informative(self, ref: Ref) -> bool:
        """Whether this says what a value is, rather than that it is unknown or `None`."""
        return ref is not None and not _is_none(ref)

    def star_imports(self, outline: Outline) -> list[str]:
        if outline not in self._star_imports:
            self._star_imports[outline] = modules.find_star_imports(outline)
        return self._star_imports[outline]

    def catalogued_name(self, definition: Statement) -> str | None:
        if definition not in self._catalogued:
            self._catalogued[definition] = self.project.catalogued_name(definition)
        return self._catalogued[definition]

    def unquoted(self, annotation: Const) -> Expr | None:
        if annotation not in self._unquoted and isinstance(annotation.value, str):
            self._unquoted[annotation] = quoted_annotation(annotation.value, annotation.statement)
        return self._unquoted.get(annotation)

    def _is_function(self, ref: Ref) -> bool:
        if isinstance(ref, External):
            return not ref.call and ref.name in self._catalogue.by_call
        return isinstance(ref, Function)

    def _evaluate(self, expr: Expr) -> Refs:
        if isinstance(expr, Name):
            return self._name(expr)
        if isinstance(expr, Attr):
            return self._attribute(expr)
        if isinstance(expr, Call):
            return self._call(expr)
        if isinstance(expr, Index):
            return self._subscript(expr)
        if not isinstance(expr, Op) or expr.op in ("|", "format"):
            return frozenset([Literal(expr)])
        if expr.op in ("await", ":="):
            return self.data(expr.operands[-1])
        if expr.op in ("if", "and", "or"):
            return self.data(expr.operands[-2]) | self.data(expr.operands[-1])
        return UNKNOWN

    def _name(self, name: Name) -> Refs:
        if isinstance(name.binder, Clause):
            path = next(p for bound, p in target_names(name.binder.target) if bound.id == name.id)
            return self.unpacked(self.elements(self.refs(name.binder.iterable)), path)
        if name.binder:
            return UNKNOWN
        if narrowed := self._narrowed(name):
            return narrowed
        if bindings := self.bindings.visible(name):
            return self.of_bindings(bindings)
        if name.id in _BUILTINS:
            return frozenset([External(f"builtins.{name.id}")])
        return self.solve(modules.global_name, self, name.statement.outline, name.id) or UNKNOWN

    def _narrowed(self, name: Name) -> Refs:
        """What a variable is, directly under `if isinstance(name, ...)`."""
        clause = name.statement.parent
        if (
            clause.keyword not in ("if", "elif")
            or "isinstance" not in clause.words
            or f"isinstance({name.id}," not in clause.masked_code
        ):
            return NOTHING
        test = head_of(clause).value
        is_plain = isinstance(test, Call) and last_name(test.func) == "isinstance"
        if not isinstance(test, Call) or not is_plain or isinstance(test.args[-1].value, Display):
            return NOTHING
        is_rebound = any(map(clause.contains, self.bindings.candidates(clause.scope, name.id)))
        return NOTHING if is_rebound else instances_of(self, test.args[-1].value) - UNKNOWN

    def _bound(self, binding: Binding) -> Refs:
        statement, value = binding.statement, binding.value
        if binding.kind == "import":
            return modules.imported(self, statement.outline.path, *binding.imported)
        if binding.kind == "def":
            return self._function(statement)
        if binding.kind == "class":
            return frozenset([Class(statement)])
        if binding.parameter:
            return functions.parameter_value(self, statement, binding.parameter)
        declared = instances_of(self, binding.annotation) if binding.annotation else NOTHING
        if binding.kind == "assign":
            assigned = self.unpacked(self.aliased(value), binding.path) if value else NOTHING
            if assigned and all(isinstance(ref, Instance) for ref in assigned):
                return assigned  # It may be a subclass of what is declared.
            return (declared - UNKNOWN) | assigned if assigned else declared
        if binding.kind == "for" and value:
            return self.unpacked(self.elements(self.refs(value)), binding.path)
        if binding.kind == "with" and value:
            entered = NOTHING.union(*[self._entered(ref) for ref in self.data(value)])
            return self.unpacked(entered, binding.path)
        return UNKNOWN

    def _function(self, definition: Statement) -> Refs:
        known = self.catalogued_name(definition)
        if known and (known in self._catalogue.by_call or known in self._catalogue.roles):
            return frozenset([External(known)])
        for decorator, name in zip(definition.decorators, definition.decorator_names, strict=True):
            if name == "overload":
                return NOTHING
            if name in self._catalogue.alias_endings and (value := head_of(decorator).value):
                for ref in self.refs(value):
                    if isinstance(ref, External) and ref.name in self._catalogue.owners:
                        return frozenset([External(ref.name)])
        return frozenset([Function(definition)])

    def _entered(self, manager: Ref) -> Refs:
        if isinstance(manager, Instance):
            methods = self.member(manager, "__aenter__") | self.member(manager, "__enter__")
            results = [self.result_of(ref) for ref in methods if isinstance(ref, Function)]
            bases = classes.ancestry(self, manager.definition)
            # `return self` in a base class gives the subclass.
            return frozenset(
                manager if isinstance(ref, Instance) and Class(ref.definition) in bases else ref
                for ref in (NOTHING.union(*results) or [manager])
            )
        return frozenset([manager])

    def _attribute(self, expr: Attr) -> Refs:
        base = expr.base
        if isinstance(base, Call) and isinstance(base.func, Name) and base.func.id == "super":
            scope = expr.statement.scope
            while scope.keyword == "def":
                scope = scope.scope
            if scope.keyword == "class":
                return self.solve(classes.class_member, self, Instance(scope), expr.name, 1)
        return NOTHING.union(*[self.member(ref, expr.name) for ref in self.refs(base)])

    def _subscript(self, expr: Index) -> Refs:
        name = last_name(expr.base)
        if name in _GENERIC_TYPES or name.endswith(ITERABLE_TYPES):
            return frozenset([Literal(expr)])
        key = expr.key.value if isinstance(expr.key, Const) else None
        index = key if isinstance(key, int) else None
        bases = self.refs(expr.base)
        if is_type_name(name) and any(_is_type_alias(ref) for ref in bases):
            return frozenset([Literal(expr)])
        if is_op(expr.key, "slice"):
            return bases
        return NOTHING.union(*[self._part(ref, index, keyed=True) for ref in bases])

    def _part(self, ref: Ref, index: int | None, keyed: bool) -> Refs:
        """An element of a collection. Only a lookup by key gives a mapping's values."""
        if isinstance(ref, Container):
            if ref.kind == "mapping" and not keyed:
                return UNKNOWN
            parts = _selected(ref.parts, index) if ref.kind == "tuple" else ref.parts
            return NOTHING.union(*[instances_of(self, part) for part in parts])
        if isinstance(ref, Class) and keyed:  # A generic class with its arguments.
            return frozenset([ref])
        expr = ref.expr if isinstance(ref, Literal) else None
        values: Sequence[Expr] = ()
        if isinstance(expr, Display):
            values = _selected(expr.items, index)
        elif isinstance(expr, Dict) and keyed:
            values = [value for _, value in expr.pairs]
        elif isinstance(expr, Comprehension):
            values = expr.results[-1:] if keyed else expr.results[:1]
        if isinstance(expr, Display) or (isinstance(expr, Dict) and keyed):
            values = values or added_later(expr)
        return NOTHING.union(*[self.data(value) for value in values]) if values else UNKNOWN

    def _call(self, call: Call) -> Refs:
        func = call.func
        found = NOTHING
        if isinstance(func, Attr) and func.name in (*_TAKES_ELEMENT, "values"):
            for ref in self.refs(func.base):
                if func.name != "values" and isinstance(ref, (Container, Literal)):
                    found |= self._part(ref, None, keyed=True)
                elif isinstance(ref, Container):
                    found |= {Container("sequence", ref.parts)}
        role = self.role(func)
        if call.args and (role == "pass-through" or last_name(func) in _ENTERS_CONTEXT):
            return self.data(call.args[0].value)
        if role == "last-argument" and len(call.args) == 2:
            return instances_of(self, call.args[0].value) | self.data(call.args[1].value)
        return found.union(*[self._called(ref, call) for ref in self.refs(func)])

    def _called(self, callee: Ref, call: Call) -> Refs:
        if isinstance(callee, Function):
            return self.result_of(callee)
        if isinstance(callee, Class):
            return frozenset([Instance(callee.definition)])
        if isinstance(callee, External):
            return frozenset([External(callee.name, call)])
        return NOTHING if _is_none(callee) else UNKNOWN


_ENTERS_CONTEXT = ("enter_context", "enter_async_context")


def _is_none(ref: Ref) -> bool:
    return isinstance(ref, Literal) and isinstance(ref.expr, Const) and ref.expr.value is None


def _is_type_alias(ref: Ref) -> bool:
    return isinstance(ref, Literal) and (isinstance(ref.expr, Index) or is_op(ref.expr, "|"))


def _selected(parts: Sequence[Expr], index: int | None) -> Sequence[Expr]:
    if index is None or any(is_op(part, "star") for part in parts):
        return parts
    return [parts[index]] if -len(parts) <= index < len(parts) else ()

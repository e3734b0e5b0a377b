"""Where the futures or awaitables that a call is given come from."""

from __future__ import annotations

import re

from iterlint.lower.nodes import (
    Attr,
    Call,
    Comprehension,
    Dict,
    Display,
    Expr,
    Index,
    Lambda,
    Name,
    Op,
    last_name,
)
from iterlint.lower.parse import head_of
from iterlint.resolve.refs import Function
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

_CATCHES_ALL = re.compile(r"except\s*:|.*\b(Base)?Exception\b", re.DOTALL)
_ASKS = re.compile(r"\.(?:result|exception|add_done_callback)\(")
_MAY_RAISE = re.compile(r"\b(?:await|raise)\b")
_EMPTY = ("list", "set", "dict", "collect")


class Jobs:
    """The local variables that hold a collection's futures, and the calls that made those."""

    def __init__(self, resolver: Resolver, scope: Statement) -> None:
        self._resolver = resolver
        self._scope = scope
        self.collections: set[str] = set()
        self.singles: set[str] = set()
        self.calls: list[Call] = []
        #: Whether some come from where other code may hold them too.
        self.are_shared = False
        #: Whether they are the keys of a dict, whose values are then no futures.
        self.are_keys = False

    def add_collection(self, expr: Expr) -> None:
        if isinstance(expr, Name):
            self._add_variable(expr, self.collections)
        elif isinstance(expr, Display):
            for item in expr.items:
                self.add_single(item)
        elif isinstance(expr, Comprehension):
            self._add_entry(expr.results)
        elif isinstance(expr, Dict):
            for key, value in expr.pairs:
                self._add_entry([key, value] if key else [])
        elif isinstance(expr, Op) and expr.op in ("+", "|"):
            for operand in expr.operands:
                self.add_collection(operand)
        elif isinstance(expr, Call) and last_name(expr.func) in ("keys", "values"):
            self.add_collection(expr.func.base if isinstance(expr.func, Attr) else expr.func)
        elif isinstance(expr, Call) and self._resolver.role(expr.func) in (*_EMPTY, "pass-through"):
            for argument in expr.args[:1]:
                self.add_collection(argument.value)
        else:
            self.are_shared = True

    def add_single(self, expr: Expr) -> None:
        if isinstance(expr, Op) and expr.op == "star":
            self.add_collection(expr.operands[0])
        elif isinstance(expr, Name) and not expr.binder:
            self._add_variable(expr, self.singles)
        elif isinstance(expr, Call):
            self.calls.append(expr)
        else:
            self.are_shared = True

    def cannot_fail(self) -> bool:
        """Whether every job is a function that catches its own exceptions."""
        return bool(self.calls) and not self.are_shared and all(map(self._is_safe, self.calls))

    def are_asked(self) -> bool:
        """Whether the function asks some task for its outcome."""
        return _ASKS.search(self._scope.full_code) is not None

    def are_made_by_helper(self) -> bool:
        refs = [ref for call in self.calls for ref in self._resolver.refs(call.func)]
        return any(isinstance(ref, Function) for ref in refs)

    def _is_safe(self, call: Call) -> bool:
        if catches_everything(self._resolver, call.func):
            return True
        work = call.args[0].value if call.args else None
        if isinstance(work, Call) and self._resolver.role(call.func) == "submit":
            return self._is_safe(work)
        return (
            last_name(call.func) == "submit"
            and work is not None
            and catches_everything(self._resolver, work)
        )

    def _add_entry(self, parts: list[Expr]) -> None:
        """An element, or a key and a value of which one is the future."""
        futures = [part for part in parts if len(parts) == 1 or self._is_future(part)]
        self.are_shared |= not futures
        self.are_keys |= len(parts) == 2 and futures[:1] == parts[:1]
        for future in futures[:1]:
            self.add_single(future)

    def _is_future(self, expr: Expr) -> bool:
        if isinstance(expr, Name) and not expr.binder:
            return any(
                b.value and self._is_future_call(b.value)
                for b in self._resolver.bindings.visible(expr)
            )
        return self._is_future_call(expr)

    def _is_future_call(self, expr: Expr) -> bool:
        return isinstance(expr, Call) and (
            last_name(expr.func) == "submit" or self._resolver.role(expr.func) == "submit"
        )

    def _add_variable(self, name: Name, seen: set[str]) -> None:
        if name.id in seen:
            return
        seen.add(name.id)
        bindings = self._resolver.bindings
        self.are_shared |= not bindings.is_local(self._scope, name.id)
        add = self.add_single if seen is self.singles else self.add_collection
        for binding in bindings.of(self._scope, name.id):
            if binding.kind in ("assign", "other") and binding.value and not binding.path:
                add(binding.value)
            elif seen is not self.singles or binding.kind != "for":
                self.are_shared = True
        if seen is self.collections:
            for statement in self._scope.starting_with(name.id):
                self._add_stored(statement)

    def _add_stored(self, statement: Statement) -> None:
        head = head_of(statement)
        value = head.value
        for target in head.targets:
            if isinstance(target, Index) and value:
                self._add_entry([target.key, value])
        if not head.targets and isinstance(value, Call) and value.args:
            if last_name(value.func) in ("append", "add"):
                self.add_single(value.args[0].value)
            elif last_name(value.func) in ("extend", "update"):
                self.add_collection(value.args[0].value)


def catches_everything(resolver: Resolver, callee: Expr) -> bool:
    """Whether a function makes all of its calls inside a `try` that lets no exception out."""
    if isinstance(callee, Lambda):
        return isinstance(callee.body, Call) and catches_everything(resolver, callee.body.func)
    refs = resolver.refs(callee)
    return bool(refs) and all(
        isinstance(r, Function) and _is_guarded(r.definition.body) for r in refs
    )


def _is_guarded(block: list[Statement]) -> bool:
    """Setting up before a catch-all, and reporting after it, are taken not to fail."""
    is_guarded = False
    for statement in block:
        if statement.keyword == "try":
            handlers = [clause for clause in statement.clauses if clause.keyword == "except"]
            if any(step.keyword == "raise" for handler in handlers for step in handler.walk()):
                return False
            is_guarded |= any(_CATCHES_ALL.match(handler.masked_head) for handler in handlers)
        elif statement.keyword in ("with", "for", "while") and _is_guarded(statement.body):
            is_guarded = True
        elif statement.keyword not in ("except", "finally", "def") and _MAY_RAISE.search(
            statement.outline.mask, statement.start, statement.end
        ):
            return False
    return is_guarded

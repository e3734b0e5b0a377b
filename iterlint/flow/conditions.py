"""Whether a call's arguments meet a contract's conditions."""

from __future__ import annotations

from iterlint.contracts.model import Condition
from iterlint.lower.nodes import Call, Const, Dict, Expr, Index, Name
from iterlint.lower.parse import head_of
from iterlint.resolve.refs import Literal
from iterlint.resolve.resolver import Resolver


class Arguments:
    """A call's arguments, with `**params` spelled out where that is a local dict."""

    def __init__(self, resolver: Resolver, call: Call) -> None:
        self._resolver = resolver
        self._positional: list[Expr] = []
        #: Several values if the dict's key is set in several places.
        self.keywords: dict[str, list[Expr]] = {}
        self._more_positional = False
        #: Whether there may be keywords besides those.
        self.more_keywords = False
        for argument in call.args:
            if argument.keyword:
                self.keywords[argument.keyword] = [argument.value]
            elif argument.star == "**":
                self._spread(argument.value)
            elif argument.star:
                self._more_positional = True
            elif not self._more_positional:
                self._positional.append(argument.value)

    def meet(self, condition: Condition) -> bool:
        position = condition.position
        given = self.keywords.get(condition.argument, [])
        if position is not None and position < len(self._positional):
            given = [self._positional[position]]
        if not given and (self.more_keywords or (self._more_positional and position is not None)):
            return condition.if_unknown
        if condition.test == "absent":
            return all(isinstance(value, Const) and value.value is None for value in given)
        if not given:
            return condition.holds_for(condition.default)
        literals = [literal(self._resolver, value) for value in given]
        return all(
            condition.holds_for(value.value) if value else condition.if_unknown
            for value in literals
        )

    def _spread(self, mapping: Expr) -> None:
        if isinstance(mapping, Dict):
            for key, value in mapping.pairs:
                if key is None:
                    self._spread(value)
                else:
                    self._set(key, value)
        elif isinstance(mapping, Call) and self._resolver.role(mapping.func) == "dict":
            self._update(mapping)
        elif isinstance(mapping, Name) and not mapping.binder:
            self._spread_variable(mapping)
        else:
            self.more_keywords = True

    def _spread_variable(self, name: Name) -> None:
        use = name.statement
        bindings = self._resolver.bindings.visible(name)
        earlier = [
            b for b in bindings if b.statement.scope is use.scope and b.statement.start < use.start
        ]
        self.more_keywords |= not bindings or len(earlier) < len(bindings)
        for binding in earlier:
            if binding.kind == "assign" and binding.value and not binding.path:
                self._spread(binding.value)
            else:
                self.more_keywords = True
        since = min((binding.statement.start for binding in earlier), default=0)
        for statement in use.scope.starting_with(name.id):
            if since < statement.start < use.start:
                head = head_of(statement)
                for target in head.targets:
                    if isinstance(target, Index) and _is_name(target.base, name.id) and head.value:
                        self._set(target.key, head.value)
                if isinstance(head.value, Call) and statement.code.lstrip("(").startswith(
                    f"{name.id}.update"
                ):
                    self._update(head.value)

    def _update(self, call: Call) -> None:
        for argument in call.args:
            if argument.keyword:
                self.keywords.setdefault(argument.keyword, []).append(argument.value)
            else:
                self._spread(argument.value)

    def _set(self, key: Expr, value: Expr) -> None:
        if isinstance(key, Const) and isinstance(key.value, str):
            self.keywords.setdefault(key.value, []).append(value)
        else:
            self.more_keywords = True


def literal(resolver: Resolver, expr: Expr) -> Const | None:
    """The constant that an expression is, or that a variable of the same function always holds."""
    if isinstance(expr, Name) and expr.statement.scope.keyword == "def":
        values = [ref.expr if isinstance(ref, Literal) else None for ref in resolver.refs(expr)]
        if len(values) == 1 and values[0] and values[0].statement.scope is expr.statement.scope:
            expr = values[0]
    return expr if isinstance(expr, Const) else None


def _is_name(expr: Expr, name: str) -> bool:
    return isinstance(expr, Name) and expr.id == name

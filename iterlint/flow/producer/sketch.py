"""What a producer's own expressions look like, traced back through its variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from iterlint.contracts.shapes import NOBODY, Item, Key, Known, Shape, Tag
from iterlint.contracts.vocabulary import (
    is_error_key,
    names_error,
)
from iterlint.flow.names import class_names, constants, is_member
from iterlint.flow.producer.guards import conditions, excludes_errors, guards
from iterlint.flow.producer.handoffs import spawned
from iterlint.flow.producer.helpers import sketch_call
from iterlint.flow.producer.hints import Hints
from iterlint.flow.producer.instances import (
    EXCEPTION,
)
from iterlint.flow.producer.marks import (
    CAUGHT,
    NUMBER,
    SUSPECT,
    as_text,
    hints_at_error,
    stems_from_exception,
)
from iterlint.flow.values import MAX_DEPTH, depth, join, options
from iterlint.flow.values import field as part_of
from iterlint.lower.nodes import (
    Attr,
    Call,
    Const,
    Dict,
    Display,
    Expr,
    Head,
    Index,
    Name,
    Op,
    is_op,
    last_name,
    stored_key,
)
from iterlint.lower.parse import head_of
from iterlint.resolve.bindings import Binding
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

_MAX_OPTIONS = 24


class Sketcher:
    """Sketches the expressions of one function, given what its parameters hold.

    A whole item is followed into the helper that builds it. A field is followed only as far as
    the text hints at an error, unless the sketcher is thorough.
    """

    def __init__(
        self,
        resolver: Resolver,
        scope: Statement,
        parameters: Mapping[str, Shape] | None = None,
        level: int = 0,
        is_thorough: bool = False,
    ) -> None:
        self.resolver = resolver
        self._scope = scope
        self._parameters = parameters or {}
        errors = [name for name, value in self._parameters.items() if hints_at_error(value)]
        self.hints = Hints(resolver.bindings, scope, errors)
        self.level = level
        self.is_thorough = is_thorough
        self._sketches: dict[tuple[Expr, bool], Shape] = {}

    def sketch(self, expr: Expr, is_whole: bool = True) -> Shape:
        key = (expr, is_whole)
        if key not in self._sketches:
            self._sketches[key] = None  # `x = wrap(x)` in a loop leads back here.
            shape = self._sketch(expr, is_whole)
            is_sane = depth(shape) < MAX_DEPTH and len(options(shape)) <= _MAX_OPTIONS
            self._sketches[key] = shape if is_sane else None
        return self._sketches[key]

    def field(self, expr: Expr) -> Shape:
        return self.sketch(expr, is_whole=False)

    def inside(self, definition: Statement, given: Mapping[str, Shape]) -> Sketcher:
        return Sketcher(self.resolver, definition, given, self.level + 1, self.is_thorough)

    def result(self) -> Shape:
        """What the function returns."""
        returns = self._scope.mentioning("return")
        if not self.is_thorough and not any(map(self.hints.may_give_error, returns)):
            return None
        values = [head_of(statement).value for statement in returns if self._may_reach(statement)]
        return join([self.sketch(value) if value else Known(None) for value in values])

    def _sketch(self, expr: Expr, is_whole: bool) -> Shape:
        if isinstance(expr, Const):
            return Known(expr.value)
        if isinstance(expr, Name):
            return self._variable(expr, is_whole)
        if isinstance(expr, Call):
            return sketch_call(self, expr, is_whole)
        if isinstance(expr, Dict):
            return self._dict(expr)
        if isinstance(expr, Display):
            if expr.kind != "tuple" or any(is_op(item, "star") for item in expr.items):
                return None
            slots = [
                self.sketch(item, is_whole and isinstance(item, (Name, Call)))
                for item in expr.items
            ]
            return Item("tuple", tuple(enumerate(slots)), length=len(slots), inferred=True)
        if isinstance(expr, (Attr, Index)):
            return self._part(expr)
        return self._operation(expr, is_whole) if isinstance(expr, Op) else None

    def _dict(self, expr: Dict) -> Shape:
        fields: dict[Key, Shape] = {}
        closed = True
        for key, value in expr.pairs:
            if isinstance(key, Const) and isinstance(key.value, str):
                fields[key.value] = self.field(value)
            elif key is None and isinstance(spread := self.field(value), Item):
                fields.update(spread.fields)
                closed &= spread.closed
            else:
                closed = False
        return Item("mapping", tuple(fields.items()), closed=closed, inferred=True)

    def _operation(self, expr: Op, is_whole: bool) -> Shape:
        if expr.op == "await" and isinstance(expr.operands[0], Name) and is_whole:
            return join([self.sketch(call) for call in spawned(expr.statement.scope)])
        if expr.op in ("await", ":="):
            return self.sketch(expr.operands[-1], is_whole)
        if expr.op in ("if", "or"):
            return join([self.sketch(operand, is_whole) for operand in expr.operands[-2:]])
        if expr.op in ("format", "+", "%"):
            return as_text([self.field(operand) for operand in expr.operands])
        return NUMBER if expr.op in ("arithmetic", "neg") else None

    def _part(self, expr: Attr | Index) -> Shape:
        if isinstance(expr, Attr) and expr.name == "value" and is_member(expr.base):
            member = self.field(expr.base)
            return Tag(member.values[:0:-1]) if isinstance(member, Tag) else None
        if isinstance(expr, Attr) and is_member(expr):
            values = constants(self.resolver, expr) if names_error(expr.name) else None
            return Tag((f"={last_name(expr.base)}.{expr.name}", *map(str, values or [expr.name])))
        if isinstance(expr.base, (Name, Attr)) and stems_from_exception(self.field(expr.base)):
            return CAUGHT
        key = expr.name if isinstance(expr, Attr) else getattr(expr.key, "value", None)
        return SUSPECT if is_error_key(key) else None

    def _variable(self, name: Name, is_whole: bool) -> Shape:
        if name.binder:
            return None
        if is_whole and self._is_narrowed_to_exception(name):
            return EXCEPTION
        is_hinted = (
            names_error(name.id) or name.id in self._parameters or self.hints.is_spoken_of(name.id)
        )
        if not is_hinted:
            if not is_whole or not (self.is_thorough or self.hints.is_from_helper(name.id)):
                return None
            if not self.resolver.bindings.is_local(name.statement.scope, name.id):
                return None
        bindings = self.resolver.bindings.visible(name)[:_MAX_OPTIONS]
        found = options(join([self._bound(binding, name.id, is_whole) for binding in bindings]))
        if is_error_key(name.id):
            found = [SUSPECT if option is None else option for option in found]
        if any(map(hints_at_error, found)) and len(found) > 1 and excludes_errors(name):
            found = [option for option in found if not hints_at_error(option)]
        since = min((binding.statement.start for binding in bindings), default=0)
        return join([self._with_stores(option, name, since) for option in found])

    def _is_narrowed_to_exception(self, name: Name) -> bool:
        if not self.hints.is_under_type_test(name.statement):
            return False
        for test, holds, _ in guards(name.statement, ["isinstance"]):
            is_type_test = isinstance(test, Call) and last_name(test.func) == "isinstance"
            tested = [argument.value for argument in test.args] if isinstance(test, Call) else []
            if holds and is_type_test and len(tested) == 2 and last_name(tested[0]) == name.id:
                classes = class_names(self.resolver, tested[1])
                return bool(classes) and all(cls.is_exception for cls in classes or ())
        return False

    def _bound(self, binding: Binding, name: str, is_whole: bool) -> Shape:
        if binding.kind == "except":
            return EXCEPTION
        if binding.kind == "parameter":
            return self._parameters.get(name)
        if binding.kind != "assign" or not binding.value:
            return None
        shape = self.sketch(binding.value, is_whole or bool(binding.path))
        for index in binding.path:
            shape = join(
                part_of(option, index) if isinstance(option, Item) and index is not None else None
                for option in options(shape)
            )
        return shape

    def _with_stores(self, item: Shape, name: Name, since: int) -> Shape:
        """An item with what `item[key] = ...` and `item.key = ...` may have put in it."""
        if not isinstance(item, Item) or item.kind not in ("mapping", "object"):
            return item
        fields, closed = dict(item.fields), item.closed
        use = name.statement
        for statement in use.scope.starting_with(name.id):
            if since < statement.start < use.start:
                head = head_of(statement)
                closed = closed and any(isinstance(target, Name) for target in head.targets)
                for key, value in self._stores(head):
                    is_sure = head.targets and statement.parent.contains(use)
                    fields[key] = value if is_sure else join([value, fields.get(key, Known(None))])
        return item._replace(fields=tuple(fields.items()), closed=closed)

    def _stores(self, head: Head) -> Iterator[tuple[str, Shape]]:
        value = head.value
        for key in filter(None, map(stored_key, head.targets)):
            yield key, self.field(value) if value and not head.augmented else None
        if isinstance(value, Call) and isinstance(value.func, Attr) and value.func.name == "append":
            listed = stored_key(value.func.base)
            if listed and any(stems_from_exception(self.field(a.value)) for a in value.args):
                yield listed, CAUGHT

    def _may_reach(self, statement: Statement) -> bool:
        """Whether the constants among the parameters let a statement run."""
        known = {
            name: shape.value
            for name, shape in self._parameters.items()
            if isinstance(shape, Known) and shape.owner != NOBODY
        }
        needed = conditions(self.resolver, statement, known) if known else None
        return all(condition.holds_for(known[condition.argument]) for condition in needed or ())

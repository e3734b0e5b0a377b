"""What a producer's own expressions look like, traced back through locals, helpers and classes.

In a sketch, `CAUGHT` is a value that stems from a caught exception, `SUSPECT` one that is only
named like an error, and a `Tag` is an enum member.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from iterlint.contracts.shapes import NOBODY, Fault, Item, Key, Known, Shape, Tag
from iterlint.contracts.vocabulary import (
    MENTIONS_ERROR,
    is_error_key,
    names_error,
    names_error_class,
    names_exception_class,
)
from iterlint.flow.guards import conditions, guards
from iterlint.flow.names import base_names, class_name, class_names, constants, is_member
from iterlint.flow.values import MAX_DEPTH, depth, field, has_field, join, options, parts
from iterlint.lower.nodes import (
    Argument,
    Attr,
    Call,
    Const,
    Dict,
    Display,
    Expr,
    Index,
    Name,
    Op,
    is_op,
    last_name,
)
from iterlint.lower.parse import head_of
from iterlint.resolve.arguments import parameters_of, receivers
from iterlint.resolve.bindings import Binding
from iterlint.resolve.classes import constructor_parameters
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Class, External, Function
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

CAUGHT = Fault()
SUSPECT = Fault(owner=NOBODY)
NUMBER = Known(1.5, NOBODY)
EXCEPTION = Item("exception", inferred=True)
#: Text that is not a constant, but has constant words such as "Error:" in it.
ERROR_TEXT = Known("error", NOBODY)

_NUMERIC = ("abs", "float", "int", "len", "round", "sum", "max", "min")
_MAX_HELPER_DEPTH = 4
_MAX_OPTIONS = 24


class Sketcher:
    """Sketches the expressions of one function, given what its parameters hold."""

    def __init__(
        self, resolver: Resolver, parameters: Mapping[str, Shape] | None = None, level: int = 0
    ) -> None:
        self._resolver = resolver
        self._parameters = parameters or {}
        self._level = level
        self._sketches: dict[Expr, Shape] = {}

    def sketch(self, expr: Expr) -> Shape:
        if expr not in self._sketches:
            self._sketches[expr] = None  # `x = wrap(x)` in a loop leads back here.
            shape = self._sketch(expr)
            is_sane = depth(shape) < MAX_DEPTH and len(options(shape)) <= _MAX_OPTIONS
            self._sketches[expr] = shape if is_sane else None
        return self._sketches[expr]

    def _sketch(self, expr: Expr) -> Shape:
        if isinstance(expr, Const):
            return Known(expr.value)
        if isinstance(expr, Name):
            return self._variable(expr)
        if isinstance(expr, Call):
            return self._call(expr)
        if isinstance(expr, Dict):
            return self._dict(expr)
        if isinstance(expr, Display):
            items = [self.sketch(item) for item in expr.items]
            if expr.kind != "tuple" or any(is_op(item, "star") for item in expr.items):
                return None
            return Item("tuple", tuple(enumerate(items)), length=len(items), inferred=True)
        if isinstance(expr, (Attr, Index)):
            return self._part(expr)
        return self._operation(expr) if isinstance(expr, Op) else None

    def _operation(self, expr: Op) -> Shape:
        if expr.op in ("await", ":="):
            return self.sketch(expr.operands[-1])
        if expr.op in ("if", "or"):
            return join([self.sketch(operand) for operand in expr.operands[-2:]])
        if expr.op in ("format", "+", "%"):
            return _text([self.sketch(operand) for operand in expr.operands])
        return NUMBER if expr.op in ("arithmetic", "neg") else None

    def _part(self, expr: Attr | Index) -> Shape:
        if isinstance(expr, Attr) and expr.name == "value" and is_member(expr.base):
            member = self._part(expr.base) if isinstance(expr.base, Attr) else None
            return (
                member._replace(values=member.values[1:][::-1]) if isinstance(member, Tag) else None
            )
        if isinstance(expr, Attr) and is_member(expr):
            values = constants(self._resolver, expr) if names_error(expr.name) else [expr.name]
            return Tag((f"={last_name(expr.base)}.{expr.name}", *map(str, values or [expr.name])))
        if isinstance(expr.base, (Name, Attr)) and _stems_from_exception(self.sketch(expr.base)):
            return CAUGHT
        key = expr.name if isinstance(expr, Attr) else getattr(expr.key, "value", None)
        return SUSPECT if is_error_key(key) else None

    def _variable(self, name: Name) -> Shape:
        if name.binder:
            return None
        scope = name.statement.scope
        if not self._resolver.bindings.is_local(scope, name.id):
            if not names_error(name.id):
                return None
        if self._is_narrowed_to_exception(name):
            return EXCEPTION
        bindings = self._resolver.bindings.visible(name)
        shape = join([self._bound(binding, name.id) for binding in bindings[:_MAX_OPTIONS]])
        if is_error_key(name.id):
            shape = join([SUSPECT if option is None else option for option in options(shape)])
        if any(
            isinstance(option, Item) and option.kind != "exception" for option in options(shape)
        ):
            since = min(binding.statement.start for binding in bindings)
            shape = join([self._with_stores(option, name, since) for option in options(shape)])
        return shape

    def _is_narrowed_to_exception(self, name: Name) -> bool:
        for test, holds, _ in guards(name.statement, ["isinstance"]):
            if holds and isinstance(test, Call) and last_name(test.func) == "isinstance":
                if len(test.args) == 2 and last_name(test.args[0].value) == name.id:
                    classes = class_names(self._resolver, test.args[1].value)
                    return bool(classes) and all(cls.is_exception for cls in classes or ())
        return False

    def _bound(self, binding: Binding, name: str) -> Shape:
        if binding.kind == "except":
            return EXCEPTION
        if binding.kind == "parameter":
            return self._parameters.get(name)
        if binding.kind != "assign" or not binding.value:
            return None
        shape = self.sketch(binding.value)
        for index in binding.path:
            shape = join(
                field(option, index) if isinstance(option, Item) and index is not None else None
                for option in options(shape)
            )
        return shape

    def _with_stores(self, item: Shape, name: Name, since: int) -> Shape:
        """An item with what `item[key] = ...` and `item.key = ...` may have put in it."""
        if not isinstance(item, Item) or item.kind not in ("mapping", "object"):
            return item
        fields, closed = dict(item.fields), item.closed
        use = name.statement
        for statement in use.scope.mentioning(name.id):
            if since < statement.start < use.start and statement.head.startswith(name.id):
                head = head_of(statement)
                closed = closed and bool(head.targets)
                for target in head.targets:
                    if isinstance(target, (Attr, Index)) and head.value:
                        key = (
                            target.name
                            if isinstance(target, Attr)
                            else getattr(target.key, "value", None)
                        )
                        closed = False
                        if isinstance(key, str):
                            value = None if head.augmented else self.sketch(head.value)
                            is_sure = statement.parent.contains(use)
                            earlier = [] if is_sure else [fields.get(key, Known(None))]
                            fields[key] = join([value, *earlier])
        return item._replace(fields=tuple(fields.items()), closed=closed)

    def _dict(self, expr: Dict) -> Shape:
        fields: dict[Key, Shape] = {}
        closed = True
        for key, value in expr.pairs:
            if isinstance(key, Const) and isinstance(key.value, str):
                fields[key.value] = self.sketch(value)
            else:
                closed = False
        return Item("mapping", tuple(fields.items()), closed=closed, inferred=True)

    def _call(self, call: Call) -> Shape:
        func = call.func
        roles = self._resolver.project.catalogue.roles
        if isinstance(func, Attr) and isinstance(func.base, (Call, Name, Op)):
            role = roles.get(func.name)
            if role in ("copy-method", "encode-method") or func.name == "encode":
                shape = self.sketch(func.base)
                return _converted(shape) if role == "copy-method" else _text([shape])
        values = [self.sketch(argument.value) for argument in call.args]
        role = self._resolver.role(func)
        if role in ("pass-through", "last-argument") and values:
            return values[0] if role == "pass-through" else values[-1]
        if role == "encode" or last_name(func) == "format":
            return _text(values[:1] if role else values)
        if role in _NUMERIC:
            return NUMBER
        if role == "traceback":
            return CAUGHT
        if role == "dict":
            return _keywords(call.args, values)._replace(kind="mapping")
        refs = self._resolver.refs(func)
        found = [self._called(ref, call, values) for ref in refs if not isinstance(ref, External)]
        if not found or (len(refs) > len(found) and found == [None]):
            found = [self._foreign(call, values)]
        derived = CAUGHT if any(map(_stems_from_exception, values)) else None
        return join([derived if shape is None else shape for shape in options(join(found))])

    def _called(self, callee: object, call: Call, values: list[Shape]) -> Shape:
        if isinstance(callee, Class):
            return self._construct(callee.definition, call, values)
        if not isinstance(callee, Function):
            return self._foreign(call, values)
        definition = callee.definition
        speaks_of_errors = MENTIONS_ERROR.search(definition.text) or any(map(_is_errorish, values))
        if self._level == _MAX_HELPER_DEPTH or not speaks_of_errors or is_generator(definition):
            return None
        parameters = parameters_of(callee)
        given: dict[str, Shape] = {}
        if not any(argument.star for argument in call.args):
            given = {
                p.name: Known(p.default.value) for p in parameters if isinstance(p.default, Const)
            }
        filled = receivers(call.args, parameters)
        given |= {name: value for name, value in zip(filled, values, strict=True) if name}
        helper = Sketcher(self._resolver, given, self._level + 1)
        returns = [s for s in definition.mentioning("return") if helper._may_reach(s)]
        results = [head_of(statement).value for statement in returns]
        return join([helper.sketch(value) if value else Known(None) for value in results])

    def _may_reach(self, statement: Statement) -> bool:
        if not any(isinstance(value, Known) for value in self._parameters.values()):
            return True
        for condition in conditions(self._resolver, statement) or ():
            value = self._parameters.get(condition.argument)
            if (
                isinstance(value, Known)
                and value.owner != NOBODY
                and not condition.holds_for(value.value)
            ):
                return False
        return True

    def _foreign(self, call: Call, values: list[Shape]) -> Shape:
        """An instance of a class that cannot be read."""
        name = last_name(call.func)
        if not name[:1].isupper():
            return None
        if names_exception_class(name):
            return EXCEPTION._replace(error_classes=(name,))
        item = _keywords(call.args, values)._replace(closed=False)
        return item._replace(**{"error_classes" if names_error_class(name) else "classes": (name,)})  # type: ignore[arg-type]

    def _construct(self, definition: Statement, call: Call, values: list[Shape]) -> Shape:
        if not names_error(definition.name) and not any(map(_is_errorish, values)):
            if not any(is_error_key(argument.keyword) for argument in call.args):
                return _keywords(call.args, values)._replace(
                    classes=(definition.name,), closed=False
                )
        names = base_names(self._resolver, definition)
        if class_name(self._resolver, definition).is_exception:
            return EXCEPTION._replace(error_classes=names)
        parameters = constructor_parameters(self._resolver, definition)
        is_spread = any(argument.star for argument in call.args)
        fields: dict[Key, Shape] = {
            p.name: self._default(p.default) for p in parameters if p.default and not is_spread
        }
        for name, argument, value in zip(
            receivers(call.args, parameters), call.args, values, strict=True
        ):
            if name or argument.keyword:
                fields[name or argument.keyword] = value
        if "TypedDict" in names:
            return Item("mapping", tuple(fields.items()), closed=not is_spread, inferred=True)
        if "NamedTuple" in names:
            fields |= {index: fields.get(p.name) for index, p in enumerate(parameters)}
        return Item(
            "object",
            tuple(fields.items()),
            error_classes=tuple(filter(names_error_class, names)),
            classes=tuple(name for name in names if not names_error_class(name)),
            length=len(parameters) if "NamedTuple" in names else None,
            definition=(definition.outline.path, definition.start),
            inferred=True,
        )

    def _default(self, default: Expr | None) -> Shape:
        if isinstance(default, Call) and self._resolver.role(default.func) == "field":
            given = [a.value for a in default.args if a.keyword in ("", "default")]
            default = given[0] if given else None
        return self.sketch(default) if isinstance(default, (Const, Attr)) else None


def _keywords(arguments: Sequence[Argument], values: Sequence[Shape]) -> Item:
    fields = [(a.keyword, value) for a, value in zip(arguments, values, strict=True) if a.keyword]
    return Item("object", tuple(fields), closed=len(fields) == len(values), inferred=True)


def _stems_from_exception(shape: Shape) -> bool:
    return any(
        option == CAUGHT or (isinstance(option, Item) and option.kind == "exception")
        for option in options(shape)
    )


def _is_errorish(shape: Shape) -> bool:
    for part in parts(shape):
        if isinstance(part, Known):
            if part.value is False or (isinstance(part.value, str) and names_error(part.value)):
                return True
        elif isinstance(part, Tag):
            if any(map(names_error, part.values)):
                return True
        elif isinstance(part, Fault) or part.kind == "exception" or part.error_classes:
            return True
        elif has_field(part, "error"):
            return True
    return False


def _converted(shape: Shape) -> Shape:
    """An object as a dict, or a copy of it."""
    return join(
        option._replace(kind="mapping", error_classes=(), classes=(), closed=False, definition=None)
        if isinstance(option, Item) and option.kind == "object"
        else option
        for option in options(shape)
    )


def _text(pieces: list[Shape]) -> Shape:
    """A string that is made of these pieces."""
    records = [
        option._replace(kind="text", error_classes=(), classes=(), definition=None)
        for piece in pieces
        for option in options(piece)
        if isinstance(option, Item) and option.kind in ("mapping", "object", "text")
    ]
    if records:
        return join(records)
    if any(map(_stems_from_exception, pieces)):
        return CAUGHT
    if any(
        isinstance(p, Known) and isinstance(p.value, str) and names_error(p.value) for p in pieces
    ):
        return ERROR_TEXT
    return SUSPECT if SUSPECT in pieces else None

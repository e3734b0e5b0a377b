"""What a producer's own expressions look like, traced back through locals, helpers and classes.

In a sketch, `CAUGHT` is a value that stems from a caught exception, `SUSPECT` one that is only
named like an error, and a `Tag` is an enum member.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from iterlint.contracts.shapes import NOBODY, Fault, Item, Key, Known, Shape, Tag
from iterlint.contracts.vocabulary import (
    MENTIONS_ERROR,
    is_error_key,
    names_error,
)
from iterlint.flow.guards import conditions, excludes_errors, guards
from iterlint.flow.handoffs import enqueued, submitted
from iterlint.flow.hints import Hints
from iterlint.flow.instances import (
    EXCEPTION,
    constructed,
    foreign_instance,
    from_keywords,
    keyword_dict,
    named_tuple,
)
from iterlint.flow.names import class_names, constants, is_member
from iterlint.flow.values import MAX_DEPTH, depth, field, has_field, join, options, parts
from iterlint.lower.nodes import (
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
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Class, External, Function
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

CAUGHT = Fault()
SUSPECT = Fault(owner=NOBODY)
NUMBER = Known(1.5, NOBODY)
#: Text that is not a constant, but has constant words such as "Error:" in it.
ERROR_TEXT = Known("error", NOBODY)

_NUMERIC = ("abs", "float", "int", "len", "round", "sum", "max", "min")
_CONSTANT = re.compile(r'\s*(None|True|False|\d+|"+)')
_MAX_HELPER_DEPTH = 4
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
        self._resolver = resolver
        self._parameters = parameters or {}
        errors = [name for name, value in self._parameters.items() if _is_errorish(value)]
        self.hints = Hints(resolver.bindings, scope, errors)
        self._level = level
        self._is_thorough = is_thorough
        self._sketches: dict[tuple[Expr, bool], Shape] = {}

    def sketch(self, expr: Expr, is_whole: bool = True) -> Shape:
        key = (expr, is_whole)
        if key not in self._sketches:
            self._sketches[key] = None  # `x = wrap(x)` in a loop leads back here.
            shape = self._sketch(expr, is_whole)
            is_sane = depth(shape) < MAX_DEPTH and len(options(shape)) <= _MAX_OPTIONS
            self._sketches[key] = shape if is_sane else None
        return self._sketches[key]

    def _field(self, expr: Expr) -> Shape:
        return self.sketch(expr, is_whole=False)

    def _sketch(self, expr: Expr, is_whole: bool) -> Shape:
        if isinstance(expr, Const):
            return Known(expr.value)
        if isinstance(expr, Name):
            return self._variable(expr, is_whole)
        if isinstance(expr, Call):
            return self._call(expr, is_whole)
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
                fields[key.value] = self._field(value)
            elif key is None and isinstance(spread := self._field(value), Item):
                fields.update(spread.fields)
                closed &= spread.closed
            else:
                closed = False
        return Item("mapping", tuple(fields.items()), closed=closed, inferred=True)

    def _operation(self, expr: Op, is_whole: bool) -> Shape:
        if expr.op in ("await", ":="):
            return self.sketch(expr.operands[-1], is_whole)
        if expr.op in ("if", "or"):
            return join([self.sketch(operand, is_whole) for operand in expr.operands[-2:]])
        if expr.op in ("format", "+", "%"):
            return _text([self._field(operand) for operand in expr.operands])
        return NUMBER if expr.op in ("arithmetic", "neg") else None

    def _part(self, expr: Attr | Index) -> Shape:
        if isinstance(expr, Attr) and expr.name == "value" and is_member(expr.base):
            member = self._field(expr.base)
            return Tag(member.values[:0:-1]) if isinstance(member, Tag) else None
        if isinstance(expr, Attr) and is_member(expr):
            values = constants(self._resolver, expr) if names_error(expr.name) else None
            return Tag((f"={last_name(expr.base)}.{expr.name}", *map(str, values or [expr.name])))
        if isinstance(expr.base, (Name, Attr)) and _stems_from_exception(self._field(expr.base)):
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
            if not is_whole or not (self._is_thorough or self.hints.is_from_helper(name.id)):
                return None
            if not self._resolver.bindings.is_local(name.statement.scope, name.id):
                return None
        bindings = self._resolver.bindings.visible(name)[:_MAX_OPTIONS]
        found = options(join([self._bound(binding, name.id, is_whole) for binding in bindings]))
        if is_error_key(name.id):
            found = [SUSPECT if option is None else option for option in found]
        if any(map(_is_errorish, found)) and len(found) > 1 and excludes_errors(name):
            found = [option for option in found if not _is_errorish(option)]
        since = min((binding.statement.start for binding in bindings), default=0)
        return join([self._with_stores(option, name, since) for option in found])

    def _is_narrowed_to_exception(self, name: Name) -> bool:
        if "isinstance" not in name.statement.parent.words:
            return False
        for test, holds, _ in guards(name.statement, ["isinstance"]):
            is_type_test = isinstance(test, Call) and last_name(test.func) == "isinstance"
            tested = [argument.value for argument in test.args] if isinstance(test, Call) else []
            if holds and is_type_test and len(tested) == 2 and last_name(tested[0]) == name.id:
                classes = class_names(self._resolver, tested[1])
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
            if not since < statement.start < use.start or not statement.head.startswith(name.id):
                continue
            head = head_of(statement)
            closed = closed and any(isinstance(target, Name) for target in head.targets)
            call = head.value
            if (
                isinstance(call, Call)
                and isinstance(call.func, Attr)
                and call.func.name == "append"
            ):
                key = _stored_key(call.func.base)
                if key and any(_stems_from_exception(self._field(a.value)) for a in call.args):
                    fields[key] = join([CAUGHT, Known(None)])
            for target in head.targets:
                key = _stored_key(target)
                if key and head.value:
                    value = None if head.augmented else self._field(head.value)
                    earlier = (
                        [] if statement.parent.contains(use) else [fields.get(key, Known(None))]
                    )
                    fields[key] = join([value, *earlier])
        return item._replace(fields=tuple(fields.items()), closed=closed)

    def _call(self, call: Call, is_whole: bool) -> Shape:
        func, name = call.func, last_name(call.func)
        method = self._resolver.project.catalogue.roles.get(name)
        if isinstance(func, Attr) and (
            method in ("copy-method", "encode-method") or name == "encode"
        ):
            shape = self.sketch(func.base, is_whole)
            return _converted(shape) if method == "copy-method" else _text([shape])
        if is_whole and (handed := self._handed_over(call)):
            return handed
        values = [self._field(argument.value) for argument in call.args]
        derived = CAUGHT if any(map(_stems_from_exception, values)) else None
        is_hinted = bool(MENTIONS_ERROR.search(name)) or any(map(_is_errorish, values))
        if name == "format":
            return _text(values)
        if not is_hinted and not (
            _is_near(self._resolver, func) and (is_whole or name in _NUMERIC)
        ):
            return None
        role = self._resolver.role(func)
        if role in ("pass-through", "last-argument", "encode") and values:
            given = self.sketch(call.args[-1 if role == "last-argument" else 0].value, is_whole)
            return _text([given]) if role == "encode" else given
        if role == "dict":
            return keyword_dict(call.args, values)
        if role in _NUMERIC or role == "traceback":
            return CAUGHT if role == "traceback" else NUMBER
        refs = self._resolver.refs(func)
        own = [ref for ref in refs if isinstance(ref, (Class, Function))]
        found = [self._called(ref, call, values, is_hinted) for ref in own]
        if not own and name[:1].isupper():
            factories = [ref.call for ref in refs if isinstance(ref, External) and ref.call]
            found = [named_tuple(made, call, values) for made in factories]
            found = [shape for shape in found if shape] or [
                foreign_instance(name, call.args, values)
            ]
        return join([derived if shape is None else shape for shape in options(join(found))])

    def _handed_over(self, call: Call) -> Shape:
        if self._level >= _MAX_HELPER_DEPTH:
            return None
        found = [self._inside(item.statement.scope, {}).sketch(item) for item in enqueued(call)]
        for work in submitted(call):
            functions = [ref for ref in self._resolver.refs(work) if isinstance(ref, Function)]
            found += [self._inside(f.definition, {})._result(f.definition) for f in functions]
        return join(found)

    def _inside(self, definition: Statement, given: Mapping[str, Shape]) -> Sketcher:
        return Sketcher(self._resolver, definition, given, self._level + 1, self._is_thorough)

    def _called(
        self, callee: Class | Function, call: Call, values: list[Shape], is_hinted: bool
    ) -> Shape:
        definition = callee.definition
        if isinstance(callee, Class):
            is_hinted = is_hinted or bool(MENTIONS_ERROR.search(definition.head))
            if is_hinted or self._is_thorough or any(is_error_key(a.keyword) for a in call.args):
                item = constructed(self._resolver, definition, call, values, self._field)
                return self._initialised(item, definition)
            return from_keywords(call.args, values)._replace(classes=(definition.name,))
        # A helper that says nothing of errors is followed once, for what its own helpers build.
        is_hinted = is_hinted or self._is_thorough or bool(MENTIONS_ERROR.search(definition.text))
        if self._level >= (_MAX_HELPER_DEPTH if is_hinted else 1) or is_generator(definition):
            return None
        parameters = parameters_of(callee)
        filled = receivers(call.args, parameters)
        given = {name: value for name, value in zip(filled, values, strict=True) if name}
        extra = [index for index, name in enumerate(filled) if not name]
        for rest in [parameter.name for parameter in parameters if parameter.kind == "**"]:
            given[rest] = keyword_dict([call.args[i] for i in extra], [values[i] for i in extra])
        for parameter in () if any(argument.star for argument in call.args) else parameters:
            default = parameter.default_source
            if parameter.name not in given and isinstance(default, Statement):
                if _CONSTANT.fullmatch(default.masked_head) and isinstance(
                    parameter.default, Const
                ):
                    given[parameter.name] = Known(parameter.default.value)
        return self._inside(definition, given)._result(definition)

    def _initialised(self, item: Item, definition: Statement) -> Item:
        """An object with the attributes that its `__init__` makes of its arguments."""
        initialisers = self._resolver.bindings.of(definition, "__init__")
        if item.kind != "object" or not initialisers or self._level >= _MAX_HELPER_DEPTH:
            return item
        body = initialisers[-1].statement
        given = {key: value for key, value in item.fields if isinstance(key, str)}
        helper = self._inside(body, given)
        errors = [name for name, value in given.items() if _stems_from_exception(value)]
        fields: dict[Key, Shape] = dict(item.fields) if "super" in body.text else {}
        for statement in body.mentioning("self"):
            head = head_of(statement)
            for key in filter(None, map(_stored_key, head.targets if head.value else ())):
                value = (
                    helper._field(head.value) if head.value and statement.parent is body else None
                )
                is_derived = value is None and not statement.words.isdisjoint(errors)
                fields[key] = CAUGHT if is_derived else value
        return item._replace(fields=tuple(fields.items()))

    def _result(self, definition: Statement) -> Shape:
        returns = definition.mentioning("return")
        if not self._is_thorough and not any(map(self.hints.may_give_error, returns)):
            return None
        values = [head_of(statement).value for statement in returns if self._may_reach(statement)]
        return join([self.sketch(value) if value else Known(None) for value in values])

    def _may_reach(self, statement: Statement) -> bool:
        known = {
            n: v for n, v in self._parameters.items() if isinstance(v, Known) and v.owner != NOBODY
        }
        return all(
            condition.holds_for(known[condition.argument].value)
            for condition in (conditions(self._resolver, statement, known) or () if known else ())
        )


def _is_near(resolver: Resolver, callee: Expr) -> bool:
    """Whether a callee is found without working out the type of a variable."""
    if not isinstance(callee, Attr):
        return isinstance(callee, Name)
    owner = callee.base
    return isinstance(owner, Name) and (
        owner.id in ("self", "cls")
        or not resolver.bindings.is_local(owner.statement.scope, owner.id)
    )


def _stored_key(target: Expr) -> str | None:
    if isinstance(target, Index) and isinstance(target.key, Const):
        return target.key.value if isinstance(target.key.value, str) else None
    return target.name if isinstance(target, Attr) else None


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

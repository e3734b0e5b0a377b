"""The expressions of one scope that may have to do with a lead. Only those are worked out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from iterlint.analysis.frame import Everything, Frame
from iterlint.analysis.functions import is_stub
from iterlint.analysis.typed import may_give_stream
from iterlint.analysis.values import Bound, Class, Function, Overrides, Value, options
from iterlint.ir import nodes as ir
from iterlint.ir.body import Body
from iterlint.ir.walk import expressions_in, statements_in, targets_of, values_of
from iterlint.source.leads import Definition, Lead

_LONGEST_QUOTED_TYPE = 200


class LeadNames(NamedTuple):
    every: set[str]
    attributes: set[str]
    #: Those that can stand without a dot before them.
    bare: set[str]
    #: Those of the project's variables and classes, which a call of any function may stand for.
    held: set[str]
    #: The project's functions that are known to give streams.
    producers: Collection[Definition]
    #: Whether one is a class whose instances are streams, so that any parameter may be one.
    has_stream_classes: bool
    #: The attributes that matter only where a `for` statement iterates them.
    iterables: set[str]

    @classmethod
    def of(cls, leads: Collection[Lead], producers: Collection[Definition]) -> LeadNames:
        return cls(
            {lead.name for lead in leads if lead.name and lead.kind != "iterable"},
            {lead.name for lead in leads if lead.kind in ("attribute", "class")},
            {lead.name for lead in leads if lead.kind not in ("attribute", "iterable")},
            {lead.name for lead in leads if not (lead.is_catalogued or lead.is_function)},
            producers,
            any(lead.kind == "class" for lead in leads),
            {lead.name for lead in leads if lead.kind == "iterable"},
        )


class Focus(Everything):
    def __init__(
        self, body: Body, outer: list[Body], leads: LeadNames, gives_stream: Callable[[Value], bool]
    ) -> None:
        """`outer` holds the functions around it. What their variables hold is not judged here."""
        self._leads = leads
        self._body = body
        self._gives_stream = gives_stream
        self._ruled_out: set[ir.Expr] = set()
        #: The functions that it calls by the name of a lead, and that are no producers so far.
        self.passed_over: set[Definition] = set()
        #: By variable, the expressions that its value may come from.
        self._origins: dict[str, list[ir.Expr]] = {}
        #: The variables that may hold anything.
        self._open = {name for around in outer for name in around.bindings} - body.bindings.keys()
        #: The variables that are known to have nothing to do with a lead.
        self._plain: set[str] = set()
        for parameter in body.scope.parameters:
            self._origins[parameter.name] = [
                *filter(None, (parameter.annotation, parameter.default))
            ]
            if leads.has_stream_classes or body.scope.is_anonymous:
                self._open.add(parameter.name)
        for statement in statements_in(body.block):
            self._note_bindings(statement)
        for method in [body, *outer] if not leads.has_stream_classes else outer:
            if receiver := method.scope.receiver_name:
                self._plain.add(receiver)

    def covers(self, expr: ir.Expr) -> bool:
        seen: set[str] = set()
        pending = [expr]
        while pending:
            for part in _parts(pending.pop()):
                if part in self._ruled_out:
                    continue
                if self._names_lead(part):
                    return True
                if isinstance(part, ir.Name) and part.id not in seen and part.id not in self._plain:
                    if part.id in self._open:
                        return True
                    seen.add(part.id)
                    pending += self._origins.get(part.id, ())
        self._plain |= seen
        return False

    def is_source(self, call: ir.Call) -> bool:
        func = call.func
        return self._names_lead(func) if isinstance(func, ir.Attr) else self.covers(func)

    def is_mention(self, expr: ir.Expr) -> bool:
        is_called = isinstance(expr.parent, ir.Call) and expr.parent.func is expr
        return isinstance(expr, ir.Attr) and not is_called and self._names_lead(expr)

    def wants_callee(self, call: ir.Call) -> bool:
        name = ir.last_name(call.func)
        is_variable = isinstance(call.func, ir.Name) and (
            name in self._origins or name in self._open
        )
        return name in self._leads.every and name not in self._leads.held and not is_variable

    def may_give_stream(self, frame: Frame, callee: Value) -> bool:
        """A function of the project that gave one would be among the producers, now or later."""
        found = [definition for option in options(callee) for definition in _called(frame, option)]
        if any(d is None or d in self._leads.producers for d in found):
            return True
        self.passed_over.update(filter(None, found))
        return False

    def rule_out(self, expr: ir.Expr, value: Value) -> None:
        if not self._gives_stream(value):
            self._ruled_out.add(expr.func if isinstance(expr, ir.Call) else expr)

    def _note_bindings(self, statement: ir.Statement) -> None:
        is_lead_import = isinstance(statement, ir.Import) and statement.member in self._leads.every
        annotation = statement.annotation if isinstance(statement, ir.Assign) else None
        for target in targets_of(statement):
            name = ir.last_name(ir.root_of(target))
            self._origins.setdefault(name, []).extend(
                filter(None, (annotation, *values_of(statement)))
            )
            if is_lead_import or isinstance(statement, ir.Define):
                self._open.add(name)

    def _may_be_module(self, expr: ir.Expr) -> bool:
        if not isinstance(expr, ir.Name):
            return isinstance(expr, ir.Attr)
        return expr.id not in self._body.parameter_names and all(
            isinstance(origin, ir.Name | ir.Attr) for origin in self._origins.get(expr.id, ())
        )

    def _names_lead(self, expr: ir.Expr) -> bool:
        leads = self._leads
        match expr:
            case ir.Attr():
                is_iterated = expr.name in leads.iterables and self._body.is_iterated(expr)
                is_global = expr.name in leads.bare and self._may_be_module(expr.base)
                return is_iterated or is_global or expr.name in leads.attributes
            case ir.Name() if expr.scope.is_namespace:
                return expr.id in leads.every
            case ir.Name():
                return expr.id in leads.bare and expr.id not in self._origins
            case ir.Const(value=str(text), parent=ir.Call(func=ir.Name(id="getattr"))):
                return text in leads.every
            case ir.Const(value=str(text)) if len(text) < _LONGEST_QUOTED_TYPE:
                words = "".join(c if c.isalnum() or c == "_" else " " for c in text).split()
                return any(word in leads.bare and not word.islower() for word in words)
        return False


def _parts(expr: ir.Expr) -> Iterator[ir.Expr]:
    """An expression and all in it, with the code of its lambdas and comprehensions."""
    for part in expr.walk():
        yield part
        if isinstance(part, ir.Lambda):
            for inner in expressions_in(part.function.body):
                if not isinstance(inner, ir.Const):
                    yield from _parts(inner) if isinstance(inner, ir.Lambda) else (inner,)


def _called(frame: Frame, callee: Value) -> Iterator[Definition | None]:
    """The functions that a call may run. `None` stands for code that has no lead of its own."""
    match callee:
        case Bound():
            for option in options(callee.callee):
                yield from _called(frame, option)
        case Function():
            named = callee.stands_for or callee.scope
            has_lead = named.parent and named.parent.is_namespace and not is_stub(callee.scope)
            yield (named.path, named.name) if has_lead else None
        case Overrides(cls=cls, method=method):
            is_sought = may_give_stream(frame, method)
            paths = frame.analysis.classes.files_overriding(cls, method) if is_sought else ()
            yield from ((path, method.name) for path in paths)
        case Class():
            pass
        case _:
            yield None

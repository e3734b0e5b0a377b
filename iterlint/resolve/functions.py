"""What goes into the project's functions, and what comes out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.lower.nodes import Op, last_name
from iterlint.lower.parse import head_of
from iterlint.lower.signature import Parameter, signature_of
from iterlint.resolve.annotations import instances_of
from iterlint.resolve.arguments import parameters_of, receivers
from iterlint.resolve.refs import NOTHING, UNKNOWN, Class, External, Function, Instance, Ref, Refs
from iterlint.source.outline import Statement

if TYPE_CHECKING:
    from iterlint.resolve.resolver import Resolver

_BARE = ("builtins.tuple", "builtins.list", "builtins.dict")


def yields_of(definition: Statement) -> list[Op]:
    """The `yield` and `yield from` expressions of a function."""
    return [
        effect
        for statement in definition.mentioning("yield")
        for effect in head_of(statement).effects
        if effect.op != ":="
    ]


def is_generator(definition: Statement) -> bool:
    return next(definition.occurrences("yield"), None) is not None


def function_result(resolver: Resolver, function: Function) -> Refs:
    """What a call returns; for a context manager, what `with` binds."""
    definition = function.definition
    annotation = signature_of(definition).returns
    if function.bound_to and last_name(annotation) == "Self":
        return frozenset([Instance(function.bound_to)])
    found = instances_of(resolver, annotation) if annotation else NOTHING
    if is_generator(definition):
        if not resolver.project.has_decorator(definition, "not-a-stream"):
            return found or UNKNOWN
        values = [
            op.operands[0] for op in yields_of(definition) if op.op == "yield" and op.operands
        ]
        found = resolver.elements(found)
    elif any(_says_all(resolver, ref) for ref in found):
        return found
    else:
        # The body may show more than the annotation: the arguments that a client was made with.
        returns = [head_of(statement).value for statement in definition.mentioning("return")]
        values = [value for value in returns if value]
    return found.union(*[resolver.data(value) for value in values]) or UNKNOWN


def _says_all(resolver: Resolver, declared: Ref) -> bool:
    if isinstance(declared, External):
        return declared.name not in resolver.project.catalogue.owners and declared.name not in _BARE
    return declared is not None


def parameter_value(resolver: Resolver, definition: Statement, parameter: Parameter) -> Refs:
    if parameter.kind in ("*", "**"):
        return UNKNOWN
    if definition.scope.keyword == "class" and parameter is signature_of(definition).parameters[0]:
        decorators = definition.decorator_names
        if "classmethod" in decorators:
            return frozenset([Class(definition.scope)])
        if "staticmethod" not in decorators:
            return frozenset([Instance(definition.scope)])
    declared = instances_of(resolver, parameter.annotation) if parameter.annotation else NOTHING
    if any(resolver.is_informative(ref) for ref in declared):
        return declared
    return passed_in_file(resolver, definition, parameter.name) | UNKNOWN


def passed_in_file(resolver: Resolver, definition: Statement, name: str) -> Refs:
    """What calls in a function's own file pass for one of its parameters."""
    is_initialiser = definition.name == "__init__" and definition.scope.keyword == "class"
    spelling = definition.scope.name if is_initialiser else definition.name
    outline = definition.outline
    statements = map(outline.statement_at, outline.occurrences(spelling, 0, len(outline.text)))
    found = NOTHING
    for statement in dict.fromkeys(statements):
        if statement.keyword in ("import", "from", "def", "class"):
            continue
        for call in head_of(statement).calls:
            if last_name(call.func) != spelling:
                continue
            for callee in resolver.refs(call.func):
                if is_initialiser and callee == Class(definition.scope):
                    callee = Function(definition, definition.scope)
                if isinstance(callee, Function) and callee.definition is definition:
                    filled = receivers(call.args, parameters_of(callee))
                    if name in filled:
                        found |= resolver.data(call.args[filled.index(name)].value)
    return found

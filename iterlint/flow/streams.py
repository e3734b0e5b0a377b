"""Which calls and parameters are streams."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from iterlint.contracts.model import CallShape, Contract
from iterlint.flow.conditions import Arguments
from iterlint.flow.producer.declared import declared_stream
from iterlint.lower.nodes import Attr, Call, Expr, last_name
from iterlint.lower.signature import Parameter
from iterlint.resolve.refs import Class, External, Function, Refs
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement
from iterlint.source.words import Words

#: The inferred contracts of the project's functions, by file and offset.
Producers = Mapping[tuple[str, int], Contract]
_MAY_BE_REPLACED = re.compile(r"""[\s\\]*=|["']""")

ITERATION_METHODS = ("__iter__", "__aiter__")


class Stream(NamedTuple):
    """A call or parameter whose items can carry errors."""

    #: The producer as a message names it.
    name: str
    #: With only the error forms that apply here.
    contract: Contract
    call: Call | None = None
    parameter: str = ""


def key_of(definition: Statement) -> tuple[str, int]:
    return definition.outline.path, definition.start


def producer_name(definition: Statement) -> str:
    owner = definition.scope.name if definition.scope.keyword == "class" else ""
    return (
        owner if definition.name in ITERATION_METHODS else f"{owner}.{definition.name}".lstrip(".")
    )


def stream_of_call(resolver: Resolver, producers: Producers, call: Call) -> Stream | None:
    catalogue = resolver.project.catalogue
    refs = resolver.refs(call.func)
    names = sorted(ref.name for ref in refs if isinstance(ref, External) and not ref.call)
    if known := [name for name in names if name in catalogue.by_call]:
        arguments = Arguments(resolver, call)
        for contract in [contract for name in known for contract in catalogue.by_call[name]]:
            if all(map(arguments.meet, contract.when)):
                stream = Stream(_library_name(known[0]), contract, call)
                return None if _is_replaced(call) else stream
        return None
    if any(isinstance(ref, (Function, Class)) for ref in refs):
        return _own_stream(resolver, producers, call, refs)
    return _stream_by_shape(resolver, call)


def stream_of_parameter(resolver: Resolver, parameter: Parameter) -> Stream | None:
    contract = declared_stream(resolver, parameter.annotation) if parameter.annotation else None
    return contract and Stream(
        parameter.name, contract._replace(dropped="allowed"), None, parameter.name
    )


def _library_name(canonical: str) -> str:
    """`Runner.run_async` for a method, and the whole name for a function."""
    steps = canonical.split(".")
    first = next((index for index, step in enumerate(steps) if step[0].isupper()), 0)
    return ".".join(steps[first:])


def _own_stream(resolver: Resolver, producers: Producers, call: Call, refs: Refs) -> Stream | None:
    callees = [ref.definition for ref in refs if isinstance(ref, Function)]
    for ref in refs:
        if isinstance(ref, Class):
            for name in ITERATION_METHODS:
                callees += [b.statement for b in resolver.bindings.of(ref.definition, name)]
    found = sorted(
        (key_of(callee), callee) for callee in set(callees) if key_of(callee) in producers
    )
    if not found or _is_replaced(call):
        return None
    key, definition = found[0]
    contract = producers[key]
    arguments = Arguments(resolver, call)
    is_iterable = definition.name in ITERATION_METHODS
    if is_iterable and last_name(call.func) == definition.name:
        return None
    errors = tuple(form for form in contract.errors if all(map(arguments.meet, form.when)))
    if is_iterable or len(found) < len(refs):
        contract = contract._replace(dropped="allowed")
    return Stream(producer_name(definition), contract._replace(errors=errors), call)


def _is_replaced(call: Call) -> bool:
    """Whether the function that makes a call also assigns to the method, or patches it."""
    name, scope = last_name(call.func), call.statement.scope
    if scope.keyword != "def" or not name:
        return False
    statements = [*scope.decorators, scope]
    text = "\n".join(statement.text for statement in statements)
    if not any(_MAY_BE_REPLACED.match(text, at + len(name)) for at in Words(text).find(name)):
        return False
    replacement = rf"""\.{name}\s*=(?!=)|(?:patch|setattr)[^)]*["'.]{name}["']"""
    return bool(re.search(replacement, "".join(statement.full_code for statement in statements)))


def _stream_by_shape(resolver: Resolver, call: Call) -> Stream | None:
    catalogue = resolver.project.catalogue
    func = call.func
    if not isinstance(func, Attr) or func.name not in catalogue.by_method:
        return None
    receiver = func.base
    while True:
        for ref in resolver.refs(receiver):
            if isinstance(ref, External) and catalogue.roles.get(ref.name) == "test-double":
                return None
        if not isinstance(receiver, Attr):
            break
        receiver = receiver.base
    if any(
        isinstance(r, External) and r.name in catalogue.owners for r in resolver.refs(func.base)
    ):
        return None
    arguments = Arguments(resolver, call)
    for contract in catalogue.by_method[func.name]:
        for shape in contract.call_shapes:
            if _has_shape(func, arguments, shape) and all(map(arguments.meet, contract.when)):
                known = [name for name in contract.calls if name.endswith(f".{func.name}")]
                name = _library_name(known[0]) if known else ".".join(shape.attributes)
                return Stream(name, contract, call)
    return None


def _has_shape(func: Expr, arguments: Arguments, shape: CallShape) -> bool:
    statement = func.statement
    is_sync = statement.scope.head.startswith("def") or statement.head.startswith("for")
    if shape.is_async and is_sync:
        return False
    for attribute in reversed(shape.attributes):
        if not isinstance(func, Attr) or func.name != attribute:
            return False
        func = func.base
    return all(keyword in arguments.keywords for keyword in shape.keywords)

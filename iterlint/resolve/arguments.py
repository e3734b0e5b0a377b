"""Matching a call's arguments to a function's parameters."""

from __future__ import annotations

from collections.abc import Sequence

from iterlint.lower.nodes import Argument
from iterlint.lower.signature import Parameter, signature_of
from iterlint.resolve.refs import Function


def parameters_of(function: Function) -> Sequence[Parameter]:
    """The parameters that a call has to fill."""
    parameters = signature_of(function.definition).parameters
    is_bound = function.bound_to and parameters and parameters[0].kind == "positional"
    return parameters[1:] if is_bound else parameters


def receivers(arguments: Sequence[Argument], parameters: Sequence[Parameter]) -> list[str | None]:
    """The parameter that each argument fills; `None` if it is spread, or lands in `*` or `**`."""
    positional = [parameter.name for parameter in parameters if parameter.kind == "positional"]
    named = {parameter.name for parameter in parameters if parameter.kind not in ("*", "**")}
    names: list[str | None] = []
    for index, argument in enumerate(arguments):
        if argument.star:
            positional = []
            names.append(None)
        elif argument.keyword:
            names.append(argument.keyword if argument.keyword in named else None)
        else:
            names.append(positional[index] if index < len(positional) else None)
    return names

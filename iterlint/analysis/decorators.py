"""What a definition is once its decorators have been applied."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.values import (
    UNKNOWN,
    Binding,
    Bound,
    External,
    Function,
    Purpose,
    Value,
    join_all,
    options,
)
from iterlint.contracts.roles import Role
from iterlint.ir import nodes as ir

_BINDINGS = {
    Role.STATIC_METHOD: Binding.STATIC,
    Role.CLASS_METHOD: Binding.CLASS_METHOD,
    Role.PROPERTY: Binding.PROPERTY,
}


def decorated(frame: Frame, function: Function) -> Value:
    value: Value = function
    for decorator in reversed(function.scope.decorators):
        value = join_all(
            _apply(frame, decorator, option) if isinstance(option, Function) else option
            for option in options(value)
        )
    return value


def _apply(frame: Frame, decorator: ir.Expr, function: Function) -> Value:
    role = frame.analysis.names.role_of(
        decorator.func if isinstance(decorator, ir.Call) else decorator
    )
    if role is Role.TRANSPARENT_DECORATOR:
        return function
    if role in _BINDINGS:
        return replace(function, binding=_BINDINGS[role])
    if role is Role.CONTEXT_MANAGER:
        return replace(function, purpose=Purpose.ENTER)
    if role is Role.REPLACES_FUNCTION:
        return UNKNOWN
    return frame.each(frame.evaluate(decorator), lambda o: _called(frame, o, function, decorator))


def _called(frame: Frame, decorator: Value, function: Function, at: ir.Expr) -> Value:
    if isinstance(decorator, External) and decorator.name in frame.analysis.catalogue.owners:
        return External(decorator.name, is_called=True)  # It becomes one of the library's objects.
    made = (
        frame.call(decorator, Arguments([function]), at)
        if isinstance(decorator, Function | Bound)
        else UNKNOWN
    )
    original = function.stands_for or function.scope
    return join_all(
        replace(option, stands_for=original)
        if isinstance(option, Function)
        # Most decorators leave the results alone, but any may look at the arguments.
        else replace(function, is_wrapped=True)
        for option in options(frame.force(made)) or [UNKNOWN]
    )

"""Handing an error on in the way that a generator hands on its own."""

from __future__ import annotations

import libcst as cst

from iterlint.analysis import declared
from iterlint.analysis.evaluator import Evaluator
from iterlint.analysis.state import State
from iterlint.analysis.values import Purpose
from iterlint.contracts.model import ErrorForm
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import Fault, Item, Known, Shape
from iterlint.fixes import statements
from iterlint.fixes.checks import renamed
from iterlint.fixes.code import Code
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.ir import nodes as ir


def has_own_errors(draft: Draft) -> bool:
    return bool(_own_forms(draft))


def takes_as_it_is(draft: Draft, form: ErrorForm) -> bool:
    """Whether the function's own error items are like those of the stream."""
    return any(own.shape == form.shape for own in _own_forms(draft))


def yielding(draft: Draft, exception: str) -> Code:
    """The statements that yield an exception in the function's own form."""
    forms = _own_forms(draft)
    if any(_is_exception(form.shape) for form in forms):
        return [f"yield {exception}"]
    for form in forms:
        if isinstance(form.emitter, ir.Yield) and (caught := _caught_name(draft, form.emitter)):
            name = exception if exception.isidentifier() else draft.new_name("error", "failure")
            model = renamed(draft.node_of(form.emitter), caught, name)
            return [
                *[f"{name} = {exception}"] * (name != exception),
                statements.copied(draft, model),
            ]
    for shape in [form.shape for form in forms]:
        if isinstance(shape, Item) and shape.kind == "tuple" and shape.length == len(shape.fields):
            parts = [_slot(part, exception) for _, part in shape.fields]
            if parts.count("None") < len(parts) and (
                shape.length == 2 or None not in dict(shape.fields).values()
            ):
                return [f"yield {', '.join(parts)}"]
    if draft.is_sketch:
        return ["yield ..."]
    raise Unsafe


def _own_forms(draft: Draft) -> list[ErrorForm]:
    """Those that its body yields, and those that its annotation promises."""
    scope, analysis = draft.scope, draft.analysis
    if not scope.is_generator:
        return []
    failures = analysis.summary(scope, Purpose.CALL, ()).result.failures
    if scope.returns:
        frame = Evaluator(analysis, analysis.context(scope, Purpose.GENERAL), State({}))
        failures += declared.failures(declared.read(frame, scope.returns), "", scope.returns)
    return [f.form for f in failures if f.form and not f.exemption and not f.frame]


def _caught_name(draft: Draft, emitter: ir.Yield) -> str:
    """The exception in `except E as e: yield ...`, if all else in that `yield` holds anywhere."""
    node = draft.body.node_at(emitter) if emitter.scope is draft.scope else None
    caught = node.handler.target.id if node and node.handler else ""
    body, names = draft.body, draft.analysis.names
    local = (emitter.names - {caught}) & (body.bindings.keys() - body.parameter_names)
    for part in emitter.walk():
        if isinstance(part, ir.Attr) and ir.dotted_name(part.base) == caught:
            return ""  # Another exception may lack that attribute.
        if isinstance(part, ir.Const) and _is_prose(part.value):
            return ""  # It words what went wrong there.
        if isinstance(part, ir.Call) and names.role_of(part.func) is Role.TRACEBACK:
            return ""
    is_usable = caught in emitter.names and not local
    return caught if is_usable and isinstance(draft.node_of(emitter), cst.Yield) else ""


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and sum(word.isalpha() for word in value.split()) > 1


def _is_exception(shape: Shape) -> bool:
    return isinstance(shape, Item) and shape.kind == "exception"


def _slot(shape: Shape, exception: str) -> str:
    if _is_exception(shape) or (isinstance(shape, Fault) and shape.is_exception):
        return exception
    if isinstance(shape, Fault):
        return f"str({exception})" if shape.truthy else "False"
    if shape is None or isinstance(shape, Known):
        return repr(shape and shape.value)
    raise Unsafe

"""Whether something that the code builds looks like an error, before its peers are known."""

from __future__ import annotations

from dataclasses import replace

from iterlint.analysis.frame import Frame
from iterlint.analysis.values import (
    Class,
    Const,
    External,
    Job,
    Lazy,
    Param,
    Record,
    Standing,
    Symbol,
    Tag,
    Taint,
    Vague,
    Value,
    join_all,
    options,
    result_of,
)
from iterlint.contracts import vocabulary
from iterlint.contracts.shapes import Key
from iterlint.ir import nodes as ir

_LONGEST_TAG_WORDS = 6
#: The class of a list or set that is written out, and so has slots like a tuple.
LIST = ("list",)
_NO_ERRORS = (Vague.NUMBER, Vague.PROCESS_OUTPUT, Vague.ABSENT)


def is_tag_key(key: Key) -> bool:
    return isinstance(key, int) or vocabulary.is_kind_key(key) or vocabulary.is_status_key(key)


def tag_of(value: Value) -> Tag | None:
    """A constant as a tag, with each way to spell it. Prose is no tag."""
    match value:
        case Const(value=str(text)) if text and " " not in text:
            return Tag((text,)) if len(vocabulary.words(text)) <= _LONGEST_TAG_WORDS else None
        case Symbol():
            own = (value.value,) if isinstance(value.value, str) else ()
            return Tag((value.spelling.rpartition(".")[2], *own), symbol=value.spelling)
        case External(is_called=False):
            return Tag(
                (value.name.rpartition(".")[2],), symbol=".".join(value.name.split(".")[-2:])
            )
        case Tag() if value.values:
            return value
    return None


def error_tag(key: Key, value: Value) -> Tag | None:
    """The tag in a field, if it names a failure."""
    for option in options(value) if is_tag_key(key) else ():
        is_class = isinstance(option, External) and isinstance(key, int)
        tag = None if is_class else tag_of(option)
        if tag and any(map(vocabulary.names_failure, tag.values)):
            return tag
    return None


def may_hold_error(value: Value) -> bool:
    """False for what is empty, and for what provenance shows to be something else."""

    def may_be(option: Value) -> bool:
        if isinstance(option, Const):
            return bool(option.value) and not isinstance(option.value, float)
        if isinstance(option, Symbol):
            return option.value != 0 and not vocabulary.names_success(option.spelling)
        return option not in _NO_ERRORS

    return any(map(may_be, options(value)))


def is_failed_flag(key: Key, value: Value) -> bool:
    return vocabulary.is_success_key(key) and isinstance(value, Const) and value.value is False


def has_error_class(record: Record) -> bool:
    return record.kind == "object" and any(map(vocabulary.names_error_class, record.classes))


def looks_like_error(record: Record) -> bool:
    if record.kind == "exception" or has_error_class(record):
        return True
    return record.classes != LIST and any(
        error_tag(key, part)
        or (vocabulary.is_error_key(key) and may_hold_error(part))
        or (record.length and Vague.NAMED_ERROR in options(part))
        for key, part in record.fields
    )


def built(frame: Frame, record: Record) -> Record:
    """A record that the code has just made or changed. If it looks like an error, it is one."""
    if record.standing is Standing.PLAIN and looks_like_error(record) and frame.arise():
        return replace(record, standing=Standing.SUSPECT)
    return record


def named(frame: Frame, expr: ir.Expr, value: Value) -> Value:
    """The value of a slot of a tuple. Its name is evidence, unless provenance knows better."""
    key = expr.key if isinstance(expr, ir.Index) else None
    name = key.value if isinstance(key, ir.Const) else ir.last_name(expr)
    if value.taint or not vocabulary.is_error_key(name):
        return value

    def suspected(option: Value) -> Value:
        is_open = isinstance(option, Param) or option in (Vague.ANY, Vague.WIDE, Vague.TEXT)
        return Vague.NAMED_ERROR if is_open else option

    return frame.later(expr, "named", lambda inner: inner.each(value, suspected))


def settled(frame: Frame, value: Value) -> Value:
    """A value that is yielded or returned, with all worked out that could make it an error."""

    def settle(option: Value) -> Value:
        if not isinstance(option, Record) or option.standing is Standing.ITEM:
            return option
        fields = tuple((key, _settled_field(frame, key, part)) for key, part in option.fields)
        return built(frame, replace(option, fields=fields))

    return frame.each(value, settle)


def _settled_field(frame: Frame, key: Key, part: Value) -> Value:
    if isinstance(key, int) or vocabulary.is_error_key(key):
        held = frame.force(part)
        found = settled(frame, result_of(held))
        return held if isinstance(held, Job) and not found.taint else found
    if is_tag_key(key) or vocabulary.is_success_key(key):
        return constant(frame, part)
    return part if isinstance(part, Lazy) or part.taint is Taint.NONE else settled(frame, part)


def constant(frame: Frame, value: Value) -> Value:
    """The value, worked out if it is only the name of something, as a constant would be."""

    def is_name(option: Value) -> bool:
        if not isinstance(option, Lazy) or option.step is not None:
            return False
        expr = option.expr
        chosen = expr.operands[1:] if isinstance(expr, ir.Conditional) else [expr]
        return all(isinstance(e, ir.Const) or _names_constant(frame, e, option) for e in chosen)

    return join_all(frame.force(option) if is_name(option) else option for option in options(value))


def _names_constant(frame: Frame, expr: ir.Expr, lazy: Lazy) -> bool:
    """`Kind.ERROR` or `self.ERROR`, but not a field of something that the function was given."""
    held = lazy.env.get(ir.dotted_name(expr).partition(".")[0])
    if held is None or (isinstance(held, Lazy) and held.step == "import"):
        return bool(ir.dotted_name(expr))
    cls = held.cls if isinstance(held, Record) else held.scope if isinstance(held, Class) else None
    if not cls or not isinstance(expr, ir.Attr) or not isinstance(expr.base, ir.Name):
        return False
    project, ancestors = frame.analysis.project, frame.analysis.classes.ancestry(cls).own
    return any(expr.name in project.file(owner.path).assigned_names(owner) for owner in ancestors)

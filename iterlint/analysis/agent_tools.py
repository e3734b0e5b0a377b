"""Whether an agent's run has tools whose failures nothing watches or bounds."""

from __future__ import annotations

from collections.abc import Iterator

from iterlint.analysis.frame import Arguments, Frame
from iterlint.analysis.values import (
    NOTHING,
    UNKNOWN,
    Const,
    External,
    Many,
    Record,
    Symbol,
    Value,
    options,
    result_of,
)
from iterlint.contracts.model import ToolErrors
from iterlint.contracts.shapes import Key

MORE_SETTINGS = "**"
Settings = tuple[tuple[Key, Value], ...]


def is_unbounded(frame: Frame, tools: ToolErrors, runner: Value, arguments: Arguments) -> bool:
    """True only if the agent is known to have tools, and nothing watches or limits them."""
    if _may_be_limited(frame, tools, arguments):
        return False
    has_tools = False
    seen: list[Settings] = []
    pending = list(_built(frame, runner))
    while pending:
        part = pending.pop()
        if part in seen:
            continue
        seen.append(part)
        watchers = _settings(frame, part, *tools.watcher_arguments, MORE_SETTINGS)
        if not all(map(_is_empty, watchers)):
            return False
        for listed in _settings(frame, part, tools.tools_argument):
            has_tools |= any(_responds(tools, tool) for tool in _elements(frame, listed))
        for held in _settings(frame, part, 0, *tools.agent_arguments):
            pending += [
                e for agent in [held, *_elements(frame, held)] for e in _built(frame, agent)
            ]
    return has_tools


def _built(frame: Frame, value: Value) -> Iterator[Settings]:
    """The arguments of what the project has built from a library's classes."""
    for option in options(result_of(frame.force(value))):
        if isinstance(option, External) and option.settings:
            yield option.settings
        elif isinstance(option, Record) and option.kind == "object" and not option.cls:
            yield (*option.fields, *([] if option.closed else [(MORE_SETTINGS, UNKNOWN)]))


def _settings(frame: Frame, built: Settings, *names: Key) -> list[Value]:
    """What is given for these arguments, or set as these attributes afterwards."""
    wanted = {*names, *[f".{name}" for name in names]}
    return [o for key, value in built if key in wanted for o in options(frame.force(value))]


def _elements(frame: Frame, value: Value) -> list[Value]:
    parts = [part for _, part in value.fields] if isinstance(value, Record) else []
    parts += [value.element] if isinstance(value, Many) else []
    return [option for part in parts for option in options(frame.force(part))]


def _is_empty(value: Value) -> bool:
    if isinstance(value, Record):
        return value.kind == "tuple" and not value.fields
    return (isinstance(value, Const) and not value.value) or (
        isinstance(value, Many) and value.element is NOTHING
    )


def _responds(tools: ToolErrors, tool: Value) -> bool:
    """A tool that runs on the model's side sends no response."""
    names = tool.classes[:1] if isinstance(tool, Record) else ()
    names = (tool.name.rpartition(".")[2],) if isinstance(tool, External) else names
    return set(names).isdisjoint(tools.hosted_tools)


def _may_be_limited(frame: Frame, tools: ToolErrors, arguments: Arguments) -> bool:
    if arguments.more_keywords:
        return True
    for settings in options(frame.force(arguments.keywords.get(tools.settings_argument, NOTHING))):
        known = next(_built(frame, settings), None)
        if known is None and not _is_empty(settings):
            return True
        if not all(
            map(_is_no_limit, _settings(frame, known or (), tools.limit_argument, MORE_SETTINGS))
        ):
            return True
    return False


def _is_no_limit(limit: Value) -> bool:
    return isinstance(limit, Const | Symbol) and isinstance(limit.value, int) and limit.value <= 0

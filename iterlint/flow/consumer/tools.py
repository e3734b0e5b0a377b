"""Whether an agent's run can be kept going by a tool that always fails."""

from __future__ import annotations

import re

from iterlint.contracts.model import ToolErrors
from iterlint.flow.conditions import Arguments
from iterlint.lower.nodes import Attr, Call, Const, Display, Expr, last_name
from iterlint.lower.parse import head_of
from iterlint.resolve.refs import External, Literal
from iterlint.resolve.resolver import Resolver


def is_unbounded(resolver: Resolver, tools: ToolErrors, run: Call) -> bool:
    """True only if the agent is known to have tools, and nothing watches or limits them."""
    if not isinstance(run.func, Attr) or _may_be_limited(resolver, tools, run):
        return False
    has_tools = False
    seen: set[Call] = set()
    pending = _constructions(resolver, run.func.base)
    while pending:
        call = pending.pop()
        if call in seen:
            continue
        seen.add(call)
        arguments = Arguments(resolver, call)
        given = arguments.keywords
        watchers = [value for name in tools.watcher_arguments for value in given.get(name, ())]
        if arguments.more_keywords or not all(map(_is_empty, watchers)):
            return False
        for value in given.get(tools.tools_argument, ()):
            has_tools |= any(
                _responds(resolver, tools, tool) for tool in _elements(resolver, value)
            )
        holders = [value for name in tools.agent_arguments for value in given.get(name, ())]
        holders += [argument.value for argument in call.args[:1] if not argument.keyword]
        for holder in holders:
            for agent in _elements(resolver, holder) or [holder]:
                pending += _constructions(resolver, agent)
    return has_tools and not any(_is_watched_later(call, tools) for call in seen)


def _constructions(resolver: Resolver, expr: Expr) -> list[Call]:
    prefixes = resolver.project.catalogue.prefixes
    return [
        ref.call
        for ref in resolver.refs(expr)
        if isinstance(ref, External) and ref.call and _is_of_library(ref.name, prefixes)
    ]


def _is_of_library(name: str, prefixes: set[str]) -> bool:
    return name.partition(".")[0] in prefixes and not name.startswith("builtins.")


def _elements(resolver: Resolver, expr: Expr) -> list[Expr]:
    displays = [ref.expr for ref in resolver.refs(expr) if isinstance(ref, Literal)]
    return [item for display in displays if isinstance(display, Display) for item in display.items]


def _is_empty(expr: Expr) -> bool:
    return (isinstance(expr, Const) and not expr.value) or (
        isinstance(expr, Display) and not expr.items
    )


def _responds(resolver: Resolver, tools: ToolErrors, tool: Expr) -> bool:
    names = {last_name(tool.func if isinstance(tool, Call) else tool)}
    names |= {r.name.rpartition(".")[2] for r in resolver.refs(tool) if isinstance(r, External)}
    return names != {""} and names.isdisjoint(tools.hosted_tools)


def _is_watched_later(call: Call, tools: ToolErrors) -> bool:
    """Whether a watcher is set as an attribute of the variable that a call's result is kept in."""
    masked = call.statement.outline.mask
    return any(
        re.search(rf"{last_name(target)}\s*\.\s*{name}", masked)
        for target in head_of(call.statement).targets
        for name in tools.watcher_arguments
    )


def _may_be_limited(resolver: Resolver, tools: ToolErrors, run: Call) -> bool:
    arguments = Arguments(resolver, run)
    if arguments.more_keywords:
        return True
    for settings in arguments.keywords.get(tools.settings_argument, ()):
        if re.search(rf"\.\s*{tools.limit_argument}", run.statement.outline.mask):
            return True
        for ref in resolver.refs(settings):
            if isinstance(ref, Literal) and _is_empty(ref.expr):
                continue
            if not isinstance(ref, External) or not ref.call:
                return True
            options = Arguments(resolver, ref.call)
            limits = options.keywords.get(tools.limit_argument, ())
            if options.more_keywords or not all(map(_is_no_limit, limits)):
                return True
    return False


def _is_no_limit(limit: Expr) -> bool:
    return isinstance(limit, Const) and isinstance(limit.value, int) and limit.value <= 0

"""What is done about an error that a check has found, and which of those ways suits a place."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import libcst as cst

from iterlint.analysis.values import Record, Value, parts_of
from iterlint.contracts.describe import ITEM, describe
from iterlint.contracts.model import Reaction
from iterlint.fixes import imports, passing, statements
from iterlint.fixes.checks import Check, free_names, parse_check, renamed
from iterlint.fixes.code import Block, Code, spelled
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.fixes.slots import Handling, Request, Slot
from iterlint.ir import nodes as ir

TITLES: dict[Reaction, str] = {
    "raise": "raise the error",
    "log": "log the error and go on",
    "defer": "remember the error and raise it at the end",
    "yield": "pass the error on as an item",
}
_CATCH_ALL = {"Exception", "BaseException", "RuntimeError"}
_CLEAN_UP_METHODS = ("__del__", "__exit__", "__aexit__")


class Trap(NamedTuple):
    """What would catch an exception that the check raised."""

    statement: cst.CSTNode
    handler: cst.CSTNode | None


def ranked(draft: Draft, request: Request, slot: Slot) -> tuple[list[Reaction], list[Reaction]]:
    """Those that may be preferred, from the best, and the others that are worth offering."""
    form, trap = request.form, _trap(draft, slot)
    handler = trap and trap.handler
    passes_on = passing.has_own_errors(draft)
    best = _by_stream(request)
    if _is_clean_up(draft, slot):  # An exception there would hide the one that is under way.
        best = ["log"]
    elif passes_on and not (handler and statements.contains(handler, cst.Yield)):
        best = ["yield"]
    elif slot.must_skip and slot.keeps_step and best == ["log"]:
        best = ["raise"]
    elif not trap and request.verdict.stream.contract.delivery == "value":
        best = ["log"] if _is_best_effort(draft, slot) else best
    elif trap and not (handler and statements.contains(handler, cst.Raise, cst.Return, cst.Yield)):
        if slot.loop and slot.loop in draft.around(trap.statement):
            best = ["log"] if best == ["log"] else ["defer", "log"]
        elif not (handler and statements.contains(handler, cst.Call, cst.Assign, cst.AugAssign)):
            best = ["log"]
    others: list[Reaction] = ["log", "defer"] if form.after else ["raise", "log", "defer"]
    others += ["yield"] if passes_on else []
    return best, [reaction for reaction in others if reaction not in best]


def _by_stream(request: Request) -> list[Reaction]:
    form, contract = request.form, request.verdict.stream.contract
    if form.after or form.reaction == "defer":
        return ["defer", "log"]
    if form.reaction:
        return [form.reaction]
    if contract.delivery != "stream" or contract.runs != "nothing":  # The work is done, or goes on.
        return ["raise"]
    outcome = contract.after_error if contract.after_error == "mixed" else form.after_error
    if form.endless or outcome == "continues":
        return ["log"]
    return ["defer", "log"] if outcome == "mixed" else ["raise"]


def _guards(draft: Draft, slot: Slot) -> list[cst.CSTNode]:
    """The `try` and `with` statements whose own body holds the check, from the innermost."""
    return [
        outer
        for inner, outer in pairwise([slot.spot, *draft.around(slot.spot)])
        if isinstance(outer, cst.Try | cst.TryStar | cst.With) and inner is outer.body
    ]


def _trap(draft: Draft, slot: Slot) -> Trap | None:
    for outer in _guards(draft, slot):
        if isinstance(outer, cst.Try | cst.TryStar):
            for handler in outer.handlers:
                if not handler.type or not _CATCH_ALL.isdisjoint(free_names(handler.type)):
                    return Trap(outer, handler.body)
        elif isinstance(outer, cst.With):
            calls = [item.item for item in outer.items if isinstance(item.item, cst.Call)]
            for call in [call for call in calls if spelled(call.func).endswith("suppress")]:
                if not _CATCH_ALL.isdisjoint(free_names(call)):
                    return Trap(outer, None)
    return None


def _is_best_effort(draft: Draft, slot: Slot) -> bool:
    """Code that carries on when the whole call fails should not stop when a part of it does."""
    return any(
        isinstance(outer, cst.Try)
        and bool(outer.handlers)
        and not any(statements.contains(h, cst.Raise, cst.Return) for h in outer.handlers)
        for outer in _guards(draft, slot)
    )


def _is_clean_up(draft: Draft, slot: Slot) -> bool:
    return draft.scope.name in _CLEAN_UP_METHODS or any(
        isinstance(node, cst.Finally)
        or (isinstance(node, cst.ExceptHandler) and statements.contains(node, cst.Raise))
        for node in draft.around(slot.spot)
    )


class Writer:
    """The statements of each reaction, for one slot."""

    def __init__(self, draft: Draft, request: Request, slot: Slot) -> None:
        self._draft = draft
        self._request = request
        self._slot = slot
        self._subject = slot.subject
        form = request.form
        template = (slot.subject.is_unpacked and form.unpacked_check) or form.check
        if slot.subject.is_unpacked and f"{ITEM}." in template:  # It is a named tuple no more.
            raise Unsafe
        self._own = parse_check(template)
        self._check = self._own if not form.after else _plain_check(self._own, request)
        slot.subject.starts_with_flag = isinstance(self._check.test, cst.UnaryOperation)

    def handling(self, reaction: Reaction) -> Handling:
        write: dict[Reaction, Callable[[], Handling]] = {
            "raise": self._raising,
            "log": self._logging,
            "defer": self._deferring,
            "yield": self._passing,
        }
        return write[reaction]()

    def _raising(self) -> Handling:
        self._import_for(self._check.statement)
        return Handling(self._subject.statement(self._check.statement))

    def _logging(self) -> Handling:
        if self._slot.must_skip and self._slot.keeps_step:
            raise Unsafe
        skip = ["continue"] * self._slot.must_skip
        if not self._check.error:
            return Handling(self._attempt("", lambda: [self._log_line(), *skip]))
        return Handling(self._if_failed(lambda: [self._log_line(), *skip]))

    def _log_line(self) -> str:
        logger, quote = imports.logger(self._draft), self._draft.style.quote
        producer = ".".join(self._request.verdict.stream.name.split(".")[-2:])
        message = f"{quote}{producer} reported a failure"
        detail = self._check.detail
        if not detail:
            return f"{logger.name}.exception({message}{quote})"
        if logger.is_standard and detail is self._check.error:
            return f"{logger.name}.error({message}{quote}, exc_info={self._subject.fill(detail)})"
        if logger.is_standard:
            return f"{logger.name}.error({message}: %s{quote}, {self._subject.fill(detail)})"
        field = self._subject.fill(detail, "'" if quote == '"' else '"')
        if quote in field or "\\" in field or field.startswith("{"):
            return f"{logger.name}.error({message}: {quote} + repr({field}))"
        return f"{logger.name}.error(f{message}: {{{field}!r}}{quote})"

    def _deferring(self) -> Handling:
        loop = self._slot.loop
        if not self._slot.is_repeated or (loop and loop.orelse):
            raise Unsafe
        if self._request.form.after:
            return self._recovering(lambda check: [f"raise {check.error and spelled(check.error)}"])
        if loop and statements.contains(loop, cst.Return):
            raise Unsafe
        name, detail = self._draft.new_name("failures", "errors"), self._check.detail
        skip = ["continue"] * self._slot.must_skip
        if detail:
            check = self._if_failed(lambda: [f"{name}.append({self._subject.fill(detail)})", *skip])
        else:
            caught = self._draft.new_name("error", "exc")
            check = self._attempt(caught, lambda: [f"{name}.append({caught})", *skip])
        raised = f"{name}[0]" if detail is self._check.error else f"RuntimeError({name})"
        return Handling(check, [f"{name} = []"], [Block(f"if {name}", [f"raise {raised}"])])

    def _recovering(self, react: Callable[[Check], Code]) -> Handling:
        """The contract's own three statements, which let a later success undo an error."""
        form, subject, loop = self._request.form, self._subject, self._slot.loop
        parts = [parse_check(form.before or "pass"), self._own, parse_check(form.after)]
        nodes = [part.statement for part in parts]
        own_names = free_names(nodes[0])[:1]
        for old in own_names:
            new = self._draft.new_name(old, f"run_{old}")
            nodes = [renamed(node, old, new) for node in nodes]
        before, check, after = (subject.statement(node) for node in nodes)
        if (last := parse_check(spelled(nodes[2]))).test:
            after = [Block(f"if {subject.fill(last.test)}", react(last))]
        # A failed attempt must not end the loop, or there would be no other.
        if self._request.verdict.crash or (loop and statements.can_leave(self._draft, loop)):
            check = [*check, *self._if_failed(lambda: ["continue"])]
        return Handling(check, before if form.before else (), after)

    def _passing(self) -> Handling:
        draft, form, error = self._draft, self._request.form, self._check.error
        statements.require_free_to_leave(draft, self._slot.spot)
        goes_on = form.after_error in ("continues", "mixed") or self._request.form.reaction == "log"
        leave = ["continue"] * self._slot.must_skip if goes_on else ["return"]
        if passing.takes_as_it_is(draft, form):
            leave = ["continue"] * bool(self._slot.loop) if goes_on else leave
            return Handling(self._if_failed(lambda: [f"yield {self._subject.spell()}", *leave]))
        if form.after and self._slot.is_repeated:
            return self._recovering(
                lambda check: [
                    *passing.yielding(draft, spelled(check.error or cst.Name("None"))),
                    "return",
                ]
            )
        if error:
            return Handling(
                self._if_failed(
                    lambda: [*passing.yielding(draft, self._subject.fill(error)), *leave]
                )
            )
        caught = draft.new_name("error", "exc")
        return Handling(self._attempt(caught, lambda: [*passing.yielding(draft, caught), *leave]))

    def _if_failed(self, reaction: Callable[[], Code]) -> Code:
        """The test is spelled first, since it decides what the slots are called."""
        if not self._check.error:
            raise Unsafe
        if not self._check.test:
            return reaction()
        self._import_for(self._check.test)
        return [Block(f"if {self._subject.fill(self._check.test)}", reaction())]

    def _attempt(self, caught: str, reaction: Callable[[], Code]) -> Code:
        """For a check that raises by itself, as `future.result()` does."""
        attempt = Block("try", self._raising().check)
        return [attempt, Block(f"except Exception{caught and f' as {caught}'}", reaction())]

    def _import_for(self, node: cst.CSTNode) -> None:
        form = self._request.form
        declared = {name.rpartition(".")[2]: name for name in form.imports}
        own = [
            n for inner in [node] if isinstance(inner, cst.For) for n in free_names(inner.target)
        ]
        scopes = [form.emitter.scope] if isinstance(form.emitter, ir.Expr) else []
        scopes += [s for f, _ in self._request.verdict.forms for s in _classes_in(f.value)]
        for name in dict.fromkeys(free_names(node)):
            if name in declared:
                imports.import_library(self._draft, declared[name])
            elif name not in own:
                imports.import_like(self._draft, name, [*scopes, self._draft.scope])


def _plain_check(own: Check, request: Request) -> Check:
    """A test for the error, in place of a statement that only remembers it."""
    statement = own.statement
    stored = statement.body[0] if isinstance(statement, cst.SimpleStatementLine) else None
    if isinstance(stored, cst.Assign):
        value = spelled(stored.value)
        return parse_check(f"if {value}: raise RuntimeError({value})")
    return parse_check(describe(request.form.shape)[1])


def _classes_in(value: Value) -> list[ir.Scope]:
    own = [value.cls.parent] if isinstance(value, Record) and value.cls and value.cls.parent else []
    return own + [scope for part in parts_of(value) for scope in _classes_in(part)]

"""Where a check can go: in the loop, after the call, or in a loop that the fix writes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import libcst as cst

from iterlint.analysis.facts import Consumer, Route
from iterlint.analysis.items import route_to_item
from iterlint.analysis.verdicts import Verdict
from iterlint.contracts.model import ErrorForm
from iterlint.contracts.roles import Role
from iterlint.contracts.shapes import ELEMENTS, Item, Key
from iterlint.fixes import statements
from iterlint.fixes.checks import Subject, free_names
from iterlint.fixes.code import Block, Code, in_words, spelled
from iterlint.fixes.draft import Draft, Unsafe
from iterlint.ir import nodes as ir
from iterlint.ir.syntax import nodes_in


class Handling(NamedTuple):
    """What is run for each item, and before and after all of them."""

    check: Code
    before: Code = ()
    after: Code = ()

    def around(self, header: str, rest: Code = ()) -> Code:
        return [*self.before, Block(header, [*self.check, *rest]), *self.after]


@dataclass
class Slot:
    subject: Subject
    write: Callable[[Handling], None]
    #: The check runs where this node does.
    spot: cst.CSTNode
    #: The consumer's own loop, if the check is in it.
    loop: cst.For | cst.While | None = None
    #: Whether there are several items, so that an error can be kept for later.
    is_repeated: bool = True
    #: Whether code follows the check that a failed item must not reach.
    must_skip: bool = False
    #: Whether a list is made with an element for each item, which a skip would put out of step.
    keeps_step: bool = False


class Request(NamedTuple):
    verdict: Verdict
    form: ErrorForm

    @property
    def wishes(self) -> tuple[str, ...]:
        """Names for one item."""
        if self.verdict.stream.contract.runs in ("futures", "job"):
            return "future", "job"
        if self.kind == "exception":
            return "result", "outcome"
        is_lazy = self.verdict.stream.contract.delivery == "stream"
        return ("event", "item") if is_lazy and self.kind != "tuple" else ("item", "entry")

    @property
    def kind(self) -> str | None:
        return self.form.shape.kind if isinstance(self.form.shape, Item) else None

    @property
    def result_route(self) -> Route | None:
        """From what the source gives."""
        stream = self.verdict.stream
        if stream.waiter:
            return Route((*stream.contract.at, ELEMENTS), "object")
        return route_to_item(self.verdict.forms[0].failure.value)

    def path(self, route: Route | None) -> tuple[Key, ...]:
        """If the code has made something else of the item, the contract's check does not fit it."""
        if route is None or route.kind != self.kind:
            raise Unsafe
        return route.path


def in_loop(draft: Draft, request: Request) -> Slot:
    consumer, loop = request.verdict.consumer, draft.parent(draft.node)
    path = request.path(consumer.route)
    if not isinstance(loop, cst.For) or loop.iter is not draft.node or ELEMENTS in path:
        raise Unsafe
    subject = Subject(draft, loop.target, path, request.wishes)

    def write(handling: Handling) -> None:
        _write_before(draft, loop, handling)
        guards = statements.leading_guards(loop.body.body[:-1], subject.names, request.kind)
        draft.insert_into(loop, guards, handling.check)
        draft.say(f"begin the loop with `{in_words(handling.check)}`")
        _write_after(draft, loop, handling)

    must_skip = _must_skip(request, consumer, loop.body.body, loop.target)
    return Slot(
        subject,
        write,
        loop.body,
        loop,
        must_skip=must_skip,
        keeps_step=_fills_zipped_list(draft, loop),
    )


def after_decoding(draft: Draft, request: Request) -> Slot:
    target, statement, pending = _kept(draft, draft.node, ("frame", "event"))
    if isinstance(statement, cst.If):  # The test may be what keeps other values out.
        raise Unsafe
    subject = Subject(draft, target, (), ("frame",))
    loops = statements.loops_around(draft, statement)
    site = request.verdict.consumer.site
    own = [
        n
        for n in loops
        if site.scope is draft.scope and getattr(n, "iter", 0) is draft.node_of(site)
    ]
    loop = next(iter([*own, *loops[-1:]]), None)
    last = statement if pending else statements.end_of_attempt(draft, statement, spelled(target))

    def write(handling: Handling) -> None:
        if loop:
            _write_before(draft, loop, handling)
        _write_beside(draft, last, pending, handling.check)
        draft.say(f"follow its decoding with `{in_words(handling.check)}`")
        if loop:
            _write_after(draft, loop, handling)

    can_skip = bool(loops) and isinstance(loops[0], cst.For)
    return Slot(subject, write, last, loop, bool(loop), can_skip and bool(request.verdict.crash))


def after_source(draft: Draft, request: Request) -> Slot:
    """For a call whose work is done when it returns: one value, or a list."""
    verdict = request.verdict
    source = verdict.stream.waiter or verdict.source
    if not isinstance(source, ir.Call):
        raise Unsafe
    value = _finished(draft, source, verdict.stream.contract.runs == "awaitables")
    return _after(draft, request, value, request.path(request.result_route))


def after_taking(draft: Draft, request: Request) -> Slot:
    """For `next(stream)`, and for `list(stream)` if the list is kept."""
    consumer, route = request.verdict.consumer, request.result_route
    call = consumer.site if consumer.kind == "take" else consumer.site.parent
    if not isinstance(call, ir.Call) or len(call.arguments) != 1:
        raise Unsafe
    role, value = draft.analysis.names.role_of(call.func), _finished(draft, call, False)
    if role is Role.NEXT:
        return _after(draft, request, value, request.path(consumer.route))
    if role is not Role.LIST or consumer.site is not request.verdict.source:
        raise Unsafe
    return _after(draft, request, value, request.path(route))


def instead_of_draining(draft: Draft, request: Request) -> Slot:
    """For a statement that is only the stream, or only `list(stream)`."""
    verdict, stream = request.verdict, draft.node
    path = request.path(_inside(request.result_route))
    call = verdict.source.parent
    if verdict.site is not verdict.source or not draft.body.is_discarded(call or verdict.source):
        raise Unsafe
    is_drain = isinstance(call, ir.Call) and draft.analysis.names.role_of(call.func) is Role.LIST
    if call and not is_drain:
        raise Unsafe
    statement = draft.statement_of(stream)
    is_async = not call and statements.is_async_stream(draft, verdict)
    name = draft.new_name(*request.wishes)

    def write(handling: Handling) -> None:
        _write_before(draft, statement, handling)
        opening = f"{'async ' * is_async}for {name} in "
        if call:
            iterable = statements.copied(draft, stream, statement)
            draft.replace(draft.node_of(call), f"{opening}{iterable}:")
        else:
            draft.enclose(stream, opening, ":")
        draft.insert_after(statement, handling.check, is_inside=True)
        draft.say(f"loop over the items as `{name}`, with `{in_words(handling.check)}`")
        _write_after(draft, statement, handling)

    return Slot(Subject(draft, cst.Name(name), path), write, statement)


def in_words_only(draft: Draft, request: Request) -> Slot:
    """For advice where no edit is safe."""
    verdict = request.verdict
    consumer, is_one = (
        verdict.decoder or verdict.consumer,
        verdict.stream.contract.delivery == "value",
    )
    is_job = verdict.stream.contract.runs == "job"
    name = "frame" if verdict.decoder else "result" if is_one and not is_job else request.wishes[0]
    if consumer.item_name.strip("_") and consumer.kind != "collect":
        name = consumer.item_name

    def write(handling: Handling) -> None:
        if handling.before:
            draft.say(f"begin with `{in_words(handling.before)}`")
        which = "the" if is_one and not is_job and not verdict.decoder else "each"
        when = "once all jobs are started, " * is_job
        draft.say(f"{when}check {which} `{name}` with `{in_words(handling.check)}`")
        if handling.after:
            draft.say(f"end with `{in_words(handling.after)}`")

    return Slot(Subject(draft, cst.Name(name)), write, draft.node, is_repeated=not is_one)


def _after(draft: Draft, request: Request, value: cst.CSTNode, path: tuple[Key, ...]) -> Slot:
    """The item, or the list of items, is at `path` in a value."""
    by_key = request.kind == "mapping"
    is_list = ELEMENTS in path
    outer, inner = (
        (path[: path.index(ELEMENTS)], path[path.index(ELEMENTS) + 1 :]) if is_list else (path, ())
    )
    # A contract writes a method without arguments as it does an attribute.
    is_attribute = not by_key and any(
        isinstance(k, str) for k in request.verdict.stream.contract.at
    )
    if ELEMENTS in inner or is_attribute:
        raise Unsafe
    is_reply = by_key and (outer or not is_list)
    wishes = (
        ("response", "reply")
        if is_reply
        else ("results", "outcomes")
        if is_list
        else ("result", "outcome")
    )
    target: cst.BaseExpression
    pending: Code
    if outer == (0,) and is_list and isinstance(draft.parent(value), cst.Expr):
        name, outer = draft.new_name("done", "finished"), ()
        draft.enclose(value, f"{name}, *_ = ")
        draft.say(f"keep `{name}`")
        target, statement, pending = cst.Name(name), draft.statement_of(value), ()
    else:
        target, statement, pending = _kept(draft, value, wishes)
    whole = Subject(draft, target, outer, wishes, by_key)
    name = draft.new_name(*request.wishes) if is_list else ""

    def write(handling: Handling) -> None:
        code = handling.around(f"for {name} in {whole.spell()}") if is_list else handling.check
        _write_beside(draft, statement, pending, [*draft.prelude, *code])
        draft.say(f"follow the call with `{in_words(code)}`")

    if is_list:
        return Slot(Subject(draft, cst.Name(name), inner, by_key=by_key), write, statement)
    # A call in a loop of its own, as `poll` is, gives the loop its next item.
    outer_loop = draft.around(statement)[1:2]
    is_polled = bool(outer_loop) and isinstance(outer_loop[0], cst.While) and not pending
    must_skip = (
        is_polled and request.verdict.consumer.is_item_used and statements.is_endless(outer_loop[0])
    )
    return Slot(whole, write, statement, is_repeated=False, must_skip=must_skip)


def _kept(
    draft: Draft, value: cst.CSTNode, wishes: Sequence[str]
) -> tuple[cst.BaseExpression, cst.BaseStatement, Code]:
    """The target that has a value, and its statement.

    A value inside a larger expression is taken out of it, by the code that is given last.
    """
    parent, statement = draft.parent(value), draft.statement_of(value)
    if isinstance(parent, cst.Assign | cst.AnnAssign) and parent.value is value:
        target = parent.targets[0].target if isinstance(parent, cst.Assign) else parent.target
        if not isinstance(target, cst.Subscript):
            return target, statement, ()
    name = draft.new_name(*wishes)
    draft.say(f"keep the result as `{name}`")
    if isinstance(parent, cst.Expr):
        draft.enclose(value, f"{name} = ")
        return cst.Name(name), statement, ()
    statements.require_first(draft, value, statement)
    draft.replace(value, name)
    return cst.Name(name), statement, [f"{name} = {statements.copied(draft, value)}"]


def _write_beside(draft: Draft, statement: cst.CSTNode, pending: Code, code: Code) -> None:
    if pending:
        draft.insert_before(statement, [*pending, *code])
    else:
        draft.insert_after(statement, code)


def _write_before(draft: Draft, loop: cst.CSTNode, handling: Handling) -> None:
    draft.insert_before(loop, [*draft.prelude, *handling.before])
    if handling.before:
        draft.say(f"put `{in_words(handling.before)}` before the loop")


def _write_after(draft: Draft, loop: cst.CSTNode, handling: Handling) -> None:
    if handling.after:
        draft.insert_after(loop, handling.after)
        draft.say(f"follow the loop with `{in_words(handling.after)}`")


def _finished(draft: Draft, call: ir.Expr, must_be_run: bool) -> cst.CSTNode:
    """The expression that has a call's result: `await call`, `asyncio.run(call)`, or the call."""
    found, expr = (None if must_be_run else call), call
    while parent := expr.parent:
        is_helper = (
            isinstance(parent, ir.Call)
            and parent.operands[1:2] == (expr,)
            and draft.analysis.names.role_of(parent.func) is Role.PASS_THROUGH
        )
        if not is_helper and not isinstance(parent, ir.Await):
            break
        found, expr = parent if not (is_helper and draft.scope.is_async) else found, parent
    if not found or found.scope is not draft.scope:
        raise Unsafe
    return draft.node_of(found)


def _inside(route: Route | None) -> Route | None:
    """From an item of a stream."""
    return route._replace(path=route.path[1:]) if route and route.path[:1] == (ELEMENTS,) else None


def _fills_zipped_list(draft: Draft, loop: cst.For) -> bool:
    role_of = draft.analysis.names.role_of
    zips = [call for call in draft.body.calls if ir.last_name(call.func) == "zip"]
    zipped = {name for call in zips if role_of(call.func) is Role.ZIP for name in call.names}
    lines = [line for line in loop.body.body if not isinstance(line, cst.BaseCompoundStatement)]
    calls = [
        node for line in lines if zipped for node in nodes_in(line) if isinstance(node, cst.Call)
    ]
    return any(spelled(call.func) == f"{name}.append" for call in calls for name in zipped)


def _must_skip(
    request: Request, consumer: Consumer, body: Sequence[cst.CSTNode], target: cst.CSTNode
) -> bool:
    """A body that sorts its items already may count on seeing each, to keep two lists in step."""
    if request.verdict.crash or not consumer.is_item_used:
        return bool(request.verdict.crash)
    names = set(free_names(target))
    tests = [n.test for s in body for n in nodes_in(s) if isinstance(n, cst.If | cst.IfExp)]
    return all(names.isdisjoint(free_names(test)) for test in tests)

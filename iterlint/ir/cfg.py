"""The control-flow graph of a block: the one model of control flow that the analysis has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from iterlint.ir import nodes as ir
from iterlint.ir.walk import leaves_of, targets_of, values_of

#: A `finally` block is copied for each way out. One inside this many others gets a single copy.
_MOST_NESTED_FINALS = 2
_JUMPS = (ir.Return, ir.Raise, ir.Break, ir.Continue)


class Node:
    """One step. Nodes are numbered in source order, so a lower number is further upstream."""

    __slots__ = (
        *(
            "binds",
            "handler",
            "in_loop",
            "index",
            "is_cleanup",
            "is_join",
            "is_loop_test",
            "live",
            "managers",
            "names",
        ),
        *("on_error", "successors", "values"),
    )

    def __init__(self, values: Sequence[ir.Expr] = (), targets: Sequence[ir.Expr] = ()) -> None:
        #: The expressions that it evaluates.
        self.values = values
        #: The variables that it reads, and those that it binds.
        self.names = ir.NO_NAMES.union(
            *[value.names for value in values],
            *[target.names for target in targets if not isinstance(target, ir.Name)],
        )
        self.binds = [target.id for target in targets if isinstance(target, ir.Name)]
        self.successors: list[Node] = []
        #: Where an exception goes, if the function has a `try` for it.
        self.on_error: Node | None = None
        #: The `except` clause, the context managers and the loop that it stands in.
        self.handler: ir.Handler | None = None
        self.managers: tuple[ir.Expr, ...] = ()
        self.in_loop: Loop | None = None
        #: Whether it is in a `finally` block.
        self.is_cleanup = False
        #: Whether it is in the test of a `while`.
        self.is_loop_test = False
        self.index = 0
        self.is_join = False
        #: The variables that may be read from here on, as bits that `ir.liveness` assigns.
        self.live = 0


class Simple(Node):
    """A statement that does not branch, or the entry of a `with` or an `except`."""

    __slots__ = ("is_last", "statement")

    def __init__(self, statement: ir.Statement, is_last: bool = False) -> None:
        is_declaration = isinstance(statement, ir.Assign) and not statement.value
        super().__init__(values_of(statement), () if is_declaration else targets_of(statement))
        self.statement = statement
        #: Whether it ends its block, as a call that never returns would.
        self.is_last = is_last


class Branch(Node):
    """A test with no `and`, `or` or `not` in it. Its successors are for true and for false."""

    __slots__ = ("suites", "test")

    def __init__(self, test: ir.Expr, suites: tuple[Suite, Suite]) -> None:
        super().__init__((test,), targets_of(ir.Evaluate(test)))
        self.test = test
        self.suites = suites


class Suite(NamedTuple):
    """The statements that run only if a test goes one way: a block from an index on."""

    block: ir.Block = ()
    start: int = 0

    @property
    def statements(self) -> ir.Block:
        return self.block[self.start :]

    @property
    def ends_in_raise(self) -> bool:
        return self.start < len(self.block) and isinstance(self.block[-1], ir.Raise)


class Dispatch(Node):
    """An exception has been raised. Its successors are the `except` clauses."""

    __slots__ = ("statement",)

    def __init__(self, statement: ir.Try) -> None:
        super().__init__()
        self.statement = statement


class Loop(Node):
    """The head of a loop. For a `for`, its successors are the body and the end of the items."""

    __slots__ = ("iterator", "last", "statement")

    def __init__(self, statement: ir.For | ir.While) -> None:
        super().__init__((), leaves_of(statement.target) if isinstance(statement, ir.For) else ())
        self.statement = statement
        #: The hidden variable that holds what a `for` iterates.
        self.iterator = f"<loop {id(statement)}>"
        #: The node after the body, at which `break` arrives too.
        self.last: Node = self
        if isinstance(statement, ir.For):
            self.names |= {self.iterator}


class LoopStart(Node):
    """Evaluates the iterable of a `for`."""

    __slots__ = ("loop", "statement")

    def __init__(self, loop: Loop, statement: ir.For) -> None:
        super().__init__((statement.iterable,), targets_of(ir.Evaluate(statement.iterable)))
        self.binds.append(loop.iterator)
        self.loop = loop
        self.statement = statement


class LoopEnd(Node):
    __slots__ = ("loop",)

    def __init__(self, loop: Loop) -> None:
        super().__init__()
        self.loop = loop


class Exit(Node):
    __slots__ = ("by_exception",)

    def __init__(self, by_exception: bool) -> None:
        super().__init__()
        self.by_exception = by_exception


class _Surroundings(NamedTuple):
    """Where each kind of jump leads. A target behind a `finally` is built when it is needed."""

    on_return: Callable[[], Node]
    on_raise: Callable[[], Node]
    on_break: Callable[[], Node]
    on_continue: Callable[[], Node]
    is_guarded: bool = False
    handler: ir.Handler | None = None
    managers: tuple[ir.Expr, ...] = ()
    loop: Loop | None = None
    finals: int = 0


class Graph:
    """It is built backwards: each statement is given the node that follows it."""

    def __init__(self, block: ir.Block) -> None:
        self.exit, failure = Exit(False), Exit(True)
        self.nodes: list[Node] = [failure, self.exit]
        leave = lambda: self.exit  # noqa: E731
        self._around = _Surroundings(leave, lambda: failure, leave, leave)
        self.entry = self._block(block, self.exit)
        self.nodes.reverse()
        entered = {self.entry}
        for index, node in enumerate(self.nodes):
            node.index = index
            for successor in node.successors:
                successor.is_join |= successor in entered
                entered.add(successor)

    def reachable(self, is_open: Callable[[Node], bool]) -> set[Node]:
        """The nodes that the entry leads to, by way of open ones."""
        reached, pending = {self.entry}, [self.entry]
        while pending:
            node = pending.pop()
            onward = node.successors if is_open(node) else []
            if isinstance(node, Branch) and isinstance(node.test, ir.Const):
                onward = [onward[not node.test.value]] if onward else []
            fresh = {*onward, node.on_error or node} - reached
            reached |= fresh
            pending += fresh
        return reached

    def _add(self, node: Node, *successors: Node) -> Node:
        around = self._around
        node.successors += successors
        node.handler, node.managers, node.in_loop = around.handler, around.managers, around.loop
        node.is_cleanup = around.finals > 0
        if around.is_guarded and _may_raise(node):
            node.on_error = around.on_raise()
            node.on_error.is_join = True
        self.nodes.append(node)
        return node

    def _block(self, block: ir.Block, after: Node, around: _Surroundings | None = None) -> Node:
        outer = self._around
        self._around = around or outer
        for position in reversed(range(len(block))):
            after = self._statement(block[position], after, Suite(block, position + 1))
        self._around = outer
        return after

    def _statement(self, statement: ir.Statement, after: Node, rest: Suite) -> Node:
        around = self._around
        match statement:
            case ir.If():
                return self._if(statement, after, rest)
            case ir.For() | ir.While():
                return self._loop(statement, after)
            case ir.Try():
                return self._try(statement, after)
            case ir.With():
                inside = around._replace(managers=(*around.managers, statement.manager))
                after = self._block(statement.body, after, inside)
            case ir.Return():
                after = around.on_return()
            case ir.Raise():
                after = around.on_raise()
            case ir.Break():
                after = around.on_break()
            case ir.Continue():
                after = around.on_continue()
        return self._add(Simple(statement, rest.start == len(rest.block)), after)

    def _if(self, statement: ir.If, after: Node, rest: Suite) -> Node:
        otherwise = self._block(statement.otherwise, after)
        # After `if ok: continue`, the rest of the block is the `else`.
        is_guard = all(body and isinstance(body[-1], _JUMPS) for _, body in statement.branches)
        suite = rest if is_guard and not statement.otherwise else Suite(statement.otherwise)
        for test, body in reversed(statement.branches):
            otherwise = self._test(test, self._block(body, after), otherwise, Suite(body), suite)
            suite = Suite()
        return otherwise

    def _test(self, test: ir.Expr, yes: Node, no: Node, if_yes: Suite, if_no: Suite) -> Node:
        if isinstance(test, ir.Not):
            return self._test(test.operands[0], no, yes, if_no, if_yes)
        if not isinstance(test, ir.BoolOp):
            return self._add(Branch(test, (if_yes, if_no)), yes, no)
        for operand in reversed(test.operands):
            entry = self._test(operand, yes, no, if_yes, if_no)
            yes, no = (entry, no) if test.is_and else (yes, entry)
        return entry

    def _loop(self, statement: ir.For | ir.While, after: Node) -> Node:
        loop = Loop(statement)
        end = self._add(LoopEnd(loop), after)
        # The end of the items has a node of its own, at which all the rounds meet first.
        exhausted = loop.last = self._add(LoopEnd(loop), self._block(statement.otherwise, end))
        exhausted.is_join = True
        inside = self._around._replace(on_break=lambda: end, on_continue=lambda: loop, loop=loop)
        body = self._block(statement.body, loop, inside)
        if isinstance(statement, ir.For):
            return self._add(LoopStart(loop, statement), self._add(loop, body, exhausted))
        first = len(self.nodes)
        test = self._test(statement.test, body, exhausted, Suite(), Suite())
        for node in self.nodes[first:]:
            node.is_loop_test = True
        return self._add(loop, test)

    def _try(self, statement: ir.Try, after: Node) -> Node:
        around = self._through(statement.final) if statement.final else self._around
        after = self._final(statement.final, after, self._around)
        normal = self._block(statement.otherwise, after, around)
        if statement.handlers:
            outer, entries = self._around, []
            for handler in reversed(statement.handlers):
                self._around = around._replace(handler=handler)
                entries.append(self._add(Simple(handler), self._block(handler.body, after)))
            self._around = outer
            dispatch = self._add(Dispatch(statement), *reversed(entries))
            if not any(map(catches_everything, statement.handlers)):
                dispatch.successors.append(around.on_raise())
            around = around._replace(on_raise=lambda: dispatch, is_guarded=True)
        return self._block(statement.body, normal, around)

    def _final(self, final: ir.Block, after: Node, around: _Surroundings) -> Node:
        return self._block(final, after, around._replace(finals=around.finals + 1))

    def _through(self, final: ir.Block) -> _Surroundings:
        """The surroundings of a `try`, in which every jump runs its `finally` block first."""
        around = self._around
        if around.finals >= _MOST_NESTED_FINALS:
            return around

        def through(target: Callable[[], Node]) -> Callable[[], Node]:
            built: list[Node] = []

            def entry() -> Node:
                if not built:
                    built.append(self._final(final, target(), around))
                return built[0]

            return entry

        return around._replace(
            on_return=through(around.on_return),
            on_raise=through(around.on_raise),
            on_break=through(around.on_break),
            on_continue=through(around.on_continue),
            is_guarded=True,
        )


def catches_everything(handler: ir.Handler) -> bool:
    classes = handler.classes
    named = classes.operands if isinstance(classes, ir.Display) else [classes]
    return not classes or any(ir.last_name(c) in ("Exception", "BaseException") for c in named)


def _may_raise(node: Node) -> bool:
    if isinstance(node, Simple) and isinstance(node.statement, ir.Import | ir.With):
        return True
    return isinstance(node, Loop) or not all(map(_is_safe, node.values))


def _is_safe(expr: ir.Expr) -> bool:
    """A `yield` is not: an exception can be thrown in, and a context manager's is."""
    if isinstance(expr, ir.Display | ir.Dict):
        return all(map(_is_safe, expr.operands))
    return isinstance(expr, ir.Name | ir.Const)

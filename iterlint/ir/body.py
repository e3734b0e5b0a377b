"""A block that can be run: its graph, and what is known of its variables without running it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from iterlint.ir import cfg
from iterlint.ir import nodes as ir
from iterlint.ir.walk import expressions_in, free_names, statements_in, targets_of, values_of

_MOST_THIN_NODES = 6


class _LoopFacts(NamedTuple):
    yields: bool
    changed: set[str]
    can_leave: bool


class Body:
    def __init__(self, scope: ir.Scope, block: ir.Block, subject: str = "") -> None:
        """With a `subject`, the block is the part of a module or class that is about that name."""
        self.scope = scope
        self.subject = subject
        self.block = block
        self.graph = cfg.Graph(block)
        #: By name, each place that binds it.
        self.bindings: dict[str, list[ir.Name]] = {p.name: [p.target] for p in scope.parameters}
        #: The attributes and items that are stored into.
        self.stores: list[ir.Expr] = []
        #: The variables that the functions inside it read, and those that they bind.
        self.captured: set[str] = set()
        self._shared: set[str] = set()
        for statement in statements_in(block):
            for target in targets_of(statement):
                if isinstance(target, ir.Name):
                    self.bindings.setdefault(target.id, []).append(target)
                else:
                    self.stores.append(target)
            if isinstance(statement, ir.Define) and not scope.is_namespace:
                self.captured |= free_names(statement.scope)
                self._shared.update(*[inner.nonlocals for inner in statement.scope.walk()])
        outer = scope.globals | scope.nonlocals if scope.parent else set()
        #: The variables that only this block binds, so that its graph tells their values.
        self.variables = self.bindings.keys() - outer - self._shared
        self._loops: dict[cfg.Loop, _LoopFacts] = {}
        self._bits: dict[str, int] = {}
        self._find_live_variables()
        self._names = list(self._bits)
        self._live: dict[int, frozenset[str]] = {}

    def live_at(self, node: cfg.Node) -> frozenset[str]:
        """The variables that may be read at a node or after it."""
        found = self._live.get(node.live)
        if found is None:
            names, rest = [], node.live
            while rest:
                names.append(self._names[rest.bit_length() - 1])
                rest ^= 1 << rest.bit_length() - 1
            found = self._live[node.live] = frozenset(names)
        return found

    @cached_property
    def expressions(self) -> list[ir.Expr]:
        return list(expressions_in(self.block))

    @cached_property
    def calls(self) -> list[ir.Call]:
        return [expr for expr in self.expressions if isinstance(expr, ir.Call)]

    @cached_property
    def keywords(self) -> set[object]:
        """The keywords of its calls, and its constants, which may be the keys of a `**`."""
        constants = {expr.value for expr in self.expressions if isinstance(expr, ir.Const)}
        return constants | {a.keyword for call in self.calls for a in call.arguments}

    @cached_property
    def assigned(self) -> dict[str, list[ir.Expr]]:
        """By variable, the expressions that it is set to."""
        found: dict[str, list[ir.Expr]] = {}
        for statement in statements_in(self.block):
            if isinstance(statement, ir.Assign) and statement.value:
                for target in statement.targets:
                    if isinstance(target, ir.Name):
                        found.setdefault(target.id, []).append(statement.value)
        return found

    @cached_property
    def node_of(self) -> dict[ir.Expr, cfg.Node]:
        """The node that evaluates each outermost expression."""
        return {value: node for node in reversed(self.graph.nodes) for value in node.values}

    @cached_property
    def first_escape(self) -> dict[str, int]:
        """By variable, the ordinal at which other code can first get hold of its value."""
        first = dict.fromkeys(self.captured, -1)
        for statement in statements_in(self.block):
            held: list[ir.Expr] = []
            if isinstance(statement, ir.Assign) and statement.value:
                held += [statement.value, *statement.targets[1:]]
                held += statement.targets[:1] if statement.targets[1:] else ()
            for value in values_of(statement):
                for expr in value.walk():
                    if isinstance(expr, ir.Call):
                        held += [a.value for a in expr.arguments if not a.star]
                    elif isinstance(expr, ir.Display | ir.Dict | ir.Yield):
                        held += expr.operands
            for name in held:
                if isinstance(name, ir.Name):
                    first[name.id] = min(first.get(name.id, name.ordinal), name.ordinal)
        return first

    @cached_property
    def receivers(self) -> dict[str, set[str]]:
        """By variable, the methods that are called on it or on its parts."""
        found: dict[str, set[str]] = {}
        for call in self.calls:
            if isinstance(call.func, ir.Attr) and isinstance(r := ir.root_of(call.func), ir.Name):
                found.setdefault(r.id, set()).add(call.func.name)
        return found

    @property
    def is_thin(self) -> bool:
        """Whether it does little but return what another function does."""
        last = self.block[-1] if self.block else None
        value = last.value if isinstance(last, ir.Return) else None
        value = value.operands[0] if isinstance(value, ir.Await) else value
        return isinstance(value, ir.Call) and len(self.graph.nodes) <= _MOST_THIN_NODES

    @cached_property
    def is_recursive(self) -> bool:
        """Whether it calls something by its own name, other than through another object."""
        own = {self.scope.name, *[f"{name}.{self.scope.name}" for name in ("self", "cls")]}
        inner = [e for child in self.scope.children for e in expressions_in(child.body)]
        calls = [*self.calls, *[expr for expr in inner if isinstance(expr, ir.Call)]]
        return any(ir.dotted_name(call.func) in own for call in calls)

    @cached_property
    def parameter_names(self) -> set[str]:
        return {parameter.name for parameter in self.scope.parameters}

    @cached_property
    def only_raises(self) -> bool:
        """Whether no path returns."""
        return self.graph.exit not in self.graph.reachable(lambda node: True)

    @cached_property
    def can_fall_off(self) -> bool:
        """Whether a path reaches the end with no `return`."""
        is_open = lambda node: not isinstance(getattr(node, "statement", None), ir.Return)  # noqa: E731
        return self.graph.exit in self.graph.reachable(is_open)

    @cached_property
    def stored_into(self) -> set[str]:
        """The variables that have an item or attribute assigned."""
        return {ir.last_name(ir.root_of(target)) for target in self.stores}

    @cached_property
    def passed_to_calls(self) -> set[str]:
        given = [a.value for call in self.calls for a in call.arguments if not a.star]
        return {value.id for value in given if isinstance(value, ir.Name)} | self.captured

    @cached_property
    def passed_through(self) -> set[str]:
        """The variables whose values or items may be part of what is returned or yielded."""
        outputs = [s.value for s in statements_in(self.block) if isinstance(s, ir.Return)]
        outputs += [expr for expr in self.expressions if isinstance(expr, ir.Yield)]
        loops = [node for node in self.graph.nodes if isinstance(node, cfg.LoopStart)]
        outputs += [start.statement.iterable for start in loops if self.yields_in(start.loop)]
        found = {name for output in outputs for name in _wrapped(output)}
        assignments = [s for s in statements_in(self.block) if isinstance(s, ir.Assign) and s.value]
        for statement in reversed(assignments):
            if statement.value and not found.isdisjoint(map(ir.last_name, statement.targets)):
                found.update(_wrapped(statement.value))
        return found

    @cached_property
    def modes(self) -> set[str]:
        """The variables that may choose what is done about an error.

        They are tested in an `except` clause, or in a loop just before a `raise`.
        """
        return {
            name
            for node in self.graph.nodes
            if isinstance(node, cfg.Branch)
            if node.handler or (node.in_loop and any(s.ends_in_raise for s in node.suites))
            for name in node.test.names
        }

    @cached_property
    def accumulators(self) -> set[str]:
        """The variables that are changed with `+=` or the like."""
        return {
            ir.last_name(s.target)
            for s in statements_in(self.block)
            if isinstance(s, ir.Accumulate)
        }

    def node_at(self, expr: ir.Expr) -> cfg.Node | None:
        while expr.parent:
            expr = expr.parent
        return self.node_of.get(expr)

    def attributes_of(self, path: str) -> list[ir.Attr]:
        """Where an attribute of a dotted name is read."""
        return self._attribute_reads.get(path, [])

    @cached_property
    def _attribute_reads(self) -> dict[str, list[ir.Attr]]:
        found: dict[str, list[ir.Attr]] = {}
        stores = set(self.stores)
        for expr in self.expressions:
            if isinstance(expr, ir.Attr) and expr not in stores:
                found.setdefault(ir.dotted_name(expr.base), []).append(expr)
        return found

    def calls_with_text(self, name: str) -> list[ir.Call]:
        """The calls that have a string argument whose last dotted part is a name."""
        return self._calls_by_text.get(name, [])

    @cached_property
    def _calls_by_text(self) -> dict[str, list[ir.Call]]:
        found: dict[str, list[ir.Call]] = {}
        for call in self.calls:
            for text in [a.value.value for a in call.arguments if isinstance(a.value, ir.Const)]:
                found.setdefault(str(text).rpartition(".")[2], []).append(call)
        return found

    def is_discarded(self, expr: ir.Expr) -> bool:
        """Whether an expression is a statement of its own."""
        while isinstance(expr.parent, ir.Await):
            expr = expr.parent
        return isinstance(getattr(self.node_of.get(expr), "statement", None), ir.Evaluate)

    def is_iterated(self, expr: ir.Expr) -> bool:
        """Whether an expression is the iterable of a `for` statement."""
        return not expr.parent and isinstance(self.node_of.get(expr), cfg.LoopStart)

    def yields_in(self, loop: cfg.Loop) -> bool:
        return self.scope.is_generator and self._facts_of(loop).yields

    def changed_in(self, loop: cfg.Loop) -> set[str]:
        """The variables that a loop's body binds, or calls a method of."""
        return self._facts_of(loop).changed

    def can_leave(self, loop: cfg.Loop) -> bool:
        return self._facts_of(loop).can_leave

    def _facts_of(self, loop: cfg.Loop) -> _LoopFacts:
        if loop not in self._loops:
            statements = list(statements_in(loop.statement.body))
            values = [value for statement in statements for value in values_of(statement)]
            changed = [target for statement in statements for target in targets_of(statement)]
            changed += [value.func for value in values if isinstance(value, ir.Call)]
            self._loops[loop] = _LoopFacts(
                any(isinstance(e, ir.Yield) for v in values if v.has_effect for e in v.walk()),
                {ir.last_name(ir.root_of(target)) for target in changed},
                any(isinstance(statement, ir.Return | ir.Break) for statement in statements),
            )
        return self._loops[loop]

    def sources_of(self, exprs: Iterable[ir.Expr]) -> set[str]:
        """The variables and attributes whose values, or elements, can end up in these."""
        found = {name for expr in exprs for name in _holders(expr)}
        pending = list(found)
        while pending:
            fresh = self._flows.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return found

    @cached_property
    def _flows(self) -> dict[str, set[str]]:
        flows: dict[str, set[str]] = {}
        for statement in statements_in(self.block):
            sources = {name for value in values_of(statement) for name in _holders(value)}
            for target in targets_of(statement):
                holder = target.base if isinstance(target, ir.Index) else target
                flows.setdefault(ir.dotted_name(holder), set()).update(sources)
            call = statement.value if isinstance(statement, ir.Evaluate) else None
            if isinstance(call, ir.Call) and isinstance(call.func, ir.Attr):
                flows.setdefault(ir.dotted_name(call.func.base), set()).update(sources)
        return flows

    def _find_live_variables(self) -> None:
        nodes = self.graph.nodes[::-1]
        reads = [self._mask(node.names) for node in nodes]
        binds = [self._mask(node.binds) for node in nodes]
        always = self._mask(self.captured)
        for position, node in enumerate(nodes):
            if any(v.has_effect and _reads_locals(v) for v in node.values):
                reads[position] = self._mask(self.variables)
        has_changed = True
        while has_changed:
            has_changed = False
            for node, read, bound in zip(nodes, reads, binds, strict=True):
                live = always | read | (node.on_error.live if node.on_error else 0)
                for position, successor in enumerate(node.successors):
                    # A loop binds its target only on the way into its body.
                    is_bound = not (position and isinstance(node, cfg.Loop))
                    live |= successor.live & ~bound if is_bound else successor.live
                has_changed |= live != node.live
                node.live = live

    def _mask(self, names: Iterable[str]) -> int:
        mask = 0
        for name in names:
            mask |= 1 << self._bits.setdefault(name, len(self._bits))
        return mask


def _reads_locals(expr: ir.Expr) -> bool:
    return any(isinstance(part, ir.Locals) for part in expr.walk())


def _wrapped(expr: ir.Expr, may_call: bool = True) -> Iterator[str]:
    """The variables whose whole values an expression is made of, by at most one call."""
    if isinstance(expr, ir.Name):
        yield expr.id
    elif isinstance(expr, ir.Call):
        for argument in expr.arguments if may_call else ():
            yield from _wrapped(argument.value, may_call=False) if not argument.keyword else ()
    elif not isinstance(expr, ir.Attr | ir.Index | ir.Compare | ir.Not | ir.Lambda):
        for operand in expr.operands[isinstance(expr, ir.Conditional) :]:
            yield from _wrapped(operand, may_call)


def _holders(expr: ir.Expr) -> Iterator[str]:
    """The variables and dotted names whose values an expression uses. A callee is not one."""
    if name := ir.dotted_name(expr):
        yield name
        return
    operands = list(expr.operands)
    if isinstance(expr, ir.Call):
        operands[:1] = expr.func.operands
    elif isinstance(expr, ir.Lambda):
        yield from expr.names
    for operand in operands:
        yield from _holders(operand)

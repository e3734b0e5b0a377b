"""The state of one function while an error item passes through it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile

from iterlint.contracts.shapes import (
    NOBODY,
    UNCLAIMED,
    Fault,
    Item,
    Known,
    Many,
    Shape,
    Tag,
)
from iterlint.flow.consumer import predicates
from iterlint.flow.consumer.predicates import Verdict
from iterlint.flow.consumer.trace import Consumer, Trace
from iterlint.flow.values import (
    MAX_DEPTH,
    Env,
    all_owners,
    carriers,
    claimed,
    depth,
    is_tracked,
    is_unclaimed,
    join,
    options,
    parts,
)
from iterlint.lower.nodes import (
    Call,
    Comprehension,
    Dict,
    Display,
    Expr,
    Name,
    last_name,
    target_names,
)
from iterlint.lower.parse import head_of
from iterlint.source.outline import Statement

_OWN_USE = re.compile(r"\s*(?:[.(:]|\+?=)")
_EMPTY_COLLECTIONS = ("list", "dict", "set", "deque", "defaultdict", "OrderedDict")


class Frame:
    """Variables, and the marks that reading them leaves in the trace."""

    def __init__(self, trace: Trace, scope: Statement, env: Env, via: Expr | None = None) -> None:
        self.trace = trace
        self.resolver = trace.resolver
        self.scope = scope
        self.env = env
        self.via = via
        #: Every value that a variable has held, for handlers and closures: they run at any time.
        self.history: list[tuple[str, Shape]] = list(env.items())
        self.yields: list[tuple[Shape, Statement]] = []
        self.returns: list[tuple[Shape, Statement]] = []
        #: Owners whose tag or class has led to this branch.
        self.sorted_out: frozenset[int] = frozenset()
        #: How many enclosing branches may or may not be taken.
        self.doubts = 0
        #: The same, without the branches whose tests are about the item.
        self.foreign_doubts = 0
        #: For each loop that is on its error item: the owner, and `doubts` at its start.
        self.on_error: dict[int, int] = {}
        self.in_test = False
        self.in_assert = False

    @contextmanager
    def testing(self) -> Iterator[None]:
        outer, self.in_test = self.in_test, True
        yield
        self.in_test = outer

    @contextmanager
    def in_doubt(self) -> Iterator[None]:
        """For code that may not run. What is known of the path is put back afterwards."""
        saved = (self.doubts, self.foreign_doubts, self.sorted_out, self.on_error)
        self.doubts += 1
        yield
        self.doubts, self.foreign_doubts, self.sorted_out, self.on_error = saved

    def check(self, owner: int) -> None:
        self.trace.check(owner, reacted=not self.in_test)

    def truth(self, value: Shape) -> Verdict:
        return predicates.for_each(value, lambda option: predicates.truth(option, self.check))

    def read(self, value: Shape) -> Shape:
        """Notes that code has looked at a value."""
        for option in options(value):
            inner = option.element if isinstance(option, Many) else option
            if isinstance(inner, Fault) and inner.owner != UNCLAIMED:
                self.check(inner.owner)
            elif self.in_assert and isinstance(option, Item) and option.kind == "exception":
                self.check(option.owner)  # It will fail the assertion.
        return value

    def load(self, name: Name) -> Shape:
        value = self.env.get(name.id)
        for owner in all_owners(value):
            self.trace.consumer(owner).touched = True
        return self.read(value)

    def store(self, name: str, value: Shape) -> None:
        if name in self.trace.pinned and self.env.get(name) == self.trace.pinned[name]:
            value = self.trace.pinned[name]
        if not is_tracked(value):
            self.env.pop(name, None)
            return
        if depth(value) > MAX_DEPTH or self.resolver.bindings.is_shared(self.scope, name):
            self.trace.pass_on(value)
            value = None
        elif self.scope.keyword == "class":
            self.trace.pass_on(value)
        self.env[name] = value
        self.history.append((name, value))
        for option in options(value):
            if isinstance(option, Item):
                consumer = self.trace.consumer(option.owner)
                if not consumer.slot_names:
                    consumer.item_name = consumer.item_name or name
            elif isinstance(inner := option.element if isinstance(option, Many) else option, Fault):
                consumer = self.trace.consumer(inner.owner)
                consumer.error_name = consumer.error_name or name

    def take(self, iterable: Shape, site: Expr, kind: str) -> Shape:
        """The error item, if this is a stream or collection that holds it."""
        elements = [option.element for option in options(iterable) if isinstance(option, Many)]
        element = join(elements)
        if is_unclaimed(element) and claimed(element, NOBODY) != element:
            if site not in self.trace.owners_by_site:
                consumer = Consumer(site, kind, self.via)
                self.trace.owners_by_site[site] = self.trace.add_consumer(consumer)
            elif kind == "next" and self.trace.calm:
                return None
            return claimed(element, self.trace.owners_by_site[site])
        for part in carriers(element):
            consumer = self.trace.consumer(part.owner)
            if consumer.site is None:
                consumer.site, consumer.kind, consumer.via = site, kind, self.via
        return element

    def note_if_unused(self, target: Expr, iterable: Expr, start: int, end: int) -> None:
        """Notes a loop whose item is mentioned nowhere between these offsets, its target aside."""
        for name, _ in target_names(target):
            item = self.env.get(name.id)
            if isinstance(item, Item) or (isinstance(item, Fault) and name is target):
                consumer = self.trace.consumer(item.owner)
                mentions = len(list(self.scope.outline.occurrences(name.id, start, end)))
                consumer.drained |= consumer.site is iterable and mentions <= bool(name.binder)

    def is_keyed_by_future(self, collection: Expr) -> bool:
        return self.trace.are_pinned_keys and last_name(collection) in self.trace.pinned

    def dereference(self, value: Shape, where: Expr) -> None:
        """Notes that code needs this value not to be `None`."""
        if not isinstance(value, Known) or value.value is not None or last_name(where)[:2] == "__":
            return
        if self.on_error.get(value.owner) == self.doubts:
            consumer = self.trace.consumer(value.owner)
            if consumer.yielded_at:
                consumer.fell_through = consumer.fell_through or where
            elif not consumer.seen:
                consumer.early_use = consumer.early_use or where

    def log(self, values: Iterable[Shape]) -> None:
        """Printing or logging. A bare tag tells of no error, unless it has been sorted out."""
        for value in values:
            for part in parts(value):
                if not isinstance(part, Tag) or part.success or part.owner in self.sorted_out:
                    self.trace.pass_on(part)

    def pass_on(self, values: Iterable[Shape]) -> None:
        for value in values:
            self.trace.pass_on(value)

    def react_to(self, verdicts: Sequence[Verdict]) -> None:
        """Notes that a branch which these tests chose does something."""
        for verdict in verdicts:
            if verdict and verdict.basis == "outcome" and verdict.owner != NOBODY:
                self.trace.check(verdict.owner, reacted=True)

    def collect_into(self, collection: Expr, element: Shape) -> None:
        """Adds an element to a local collection. In any other, it has left the function."""
        if not carriers(element):
            return
        if not isinstance(collection, Name) or not self._is_private_collection(collection):
            self.trace.pass_on(element)
            return
        held = [
            o.element if isinstance(o, Many) else o for o in options(self.env.get(collection.id))
        ]
        self.store(collection.id, Many(join([*filter(carriers, held), element])))

    def _is_private_collection(self, name: Name) -> bool:
        if name.id in self.trace.pinned:
            return True
        bindings = self.resolver.bindings.of(self.scope, name.id)
        if not self.resolver.bindings.is_local(self.scope, name.id):
            return False
        for binding in bindings:
            value = binding.value
            is_new = isinstance(value, (Display, Dict, Comprehension)) or (
                isinstance(value, Call) and last_name(value.func) in _EMPTY_COLLECTIONS
            )
            is_sole = not binding.path and len(head_of(binding.statement).targets) == 1
            if binding.kind != "other" and not (is_new and is_sole):
                return False
        # It may have been handed out while it was still empty.
        outline = self.scope.outline
        return all(
            _OWN_USE.match(outline.mask, at + len(name.id))
            or outline.is_attribute(at)
            or outline.statement_at(at).keyword in ("if", "elif", "while")
            for at in takewhile(
                lambda at: at < name.statement.start, self.scope.occurrences(name.id)
            )
        )

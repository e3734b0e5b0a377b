"""Running a function's statements with an error item, down the branches that it can take.

A statement is parsed only if its text mentions a variable that holds part of the stream.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Fault, Known, Many, Shape
from iterlint.flow.consumer import access
from iterlint.flow.consumer.control import COMPOUND, Round
from iterlint.flow.consumer.evaluator import Evaluator
from iterlint.flow.consumer.structure import (
    JUMPS,
    functions_that_mention,
    is_shown_by_notebook,
)
from iterlint.flow.consumer.trace import Trace
from iterlint.flow.exits import keyword_of
from iterlint.flow.values import (
    Env,
    carriers,
    is_unclaimed,
    join,
    join_envs,
    many,
    maybe,
    with_owner,
)
from iterlint.lower.nodes import Display, Expr, Head, Name
from iterlint.lower.parse import head_of
from iterlint.resolve.functions import is_generator
from iterlint.source.outline import CONTINUATIONS, Statement

_ALL_LOCALS = re.compile(r"(?<!in )\blocals\(")
_JUMP = re.compile(r"\b(?:return|raise|break|continue|locals|exit|fail)\b")


class Walker(Evaluator):
    def __init__(self, trace: Trace, scope: Statement, env: Env, via: Expr | None = None) -> None:
        super().__init__(trace, scope, env, via)
        self.rounds: list[Round] = []
        #: The least `doubts` at which the current statement has called a helper that raised.
        self._raised_at: int | None = None

    def run(self) -> bool:
        """Runs the function, and says whether it can reach its end."""
        falls_off = self.block(self.scope.body)
        self._run_closures()
        return falls_off

    def invoke(self, definition: Statement, env: Env, where: Expr) -> Shape:
        results = self.trace.helper_results
        key = (definition, frozenset(env.items()))
        if key not in results:
            results[key] = None  # A recursive call adds nothing that this one will not find.
            via = self.via or (where if definition.outline is not self.scope.outline else None)
            known = len(self.trace.consumers)
            helper = Walker(self.trace, definition, env, via)
            helper.in_test = self.in_test
            falls_off = helper.run()
            if is_generator(definition):
                results[key] = helper._as_stream(known)
            else:
                returned = [value for value, _ in helper.returns]
                results[key] = join([*returned, *([Known(None, NOBODY)] if falls_off else [])])
                for owner in {part.owner for part in carriers(results[key]) if part.owner > known}:
                    # It only gathers the items, so they are the caller's to look at.
                    collector = self.trace.consumer(owner)
                    collector.site, collector.kind, collector.via = where, "collect", self.via
                if not returned and not falls_off:
                    self.trace.raising_helpers.add(key)
        if key in self.trace.raising_helpers:
            self._raised_at = min(self.doubts, self._raised_at or self.doubts)
        return results[key]

    def _as_stream(self, known: int) -> Shape:
        """What a generator helper gives. Items that it took from a stream need a new consumer."""
        self.pass_on([value for value, _ in self.returns])
        elements = []
        for value, _ in self.yields:
            taken = {part.owner for part in carriers(value) if part.owner > known}
            if taken:
                self.trace.pass_on(value)
            is_whole = not isinstance(value, Fault) and carriers(value)
            if is_whole and not any(self.trace.consumer(owner).checked for owner in taken):
                elements.append(with_owner(value, dict.fromkeys(taken, UNCLAIMED)))
        return many(join(elements))

    def _run_closures(self) -> None:
        held: dict[str, list[Shape]] = {}
        for name, value in self.history:
            held.setdefault(name, []).append(value)
        closures: dict[Statement, Env] = {}
        for name, values in held.items() if self.scope.definitions else ():
            for closure in functions_that_mention(self.scope, name):
                if carriers(join(values)) and not self.resolver.bindings.is_local(closure, name):
                    closures.setdefault(closure, {})[name] = maybe(join(values))
        for closure, env in closures.items():
            inner = Walker(self.trace, closure, env, self.via)
            inner.run()
            self.pass_on([value for value, _ in (*inner.yields, *inner.returns)])

    def block(self, statements: list[Statement]) -> bool:
        """Runs a block, and says whether its end can be reached."""
        for statement in statements:
            if statement.keyword not in CONTINUATIONS and not self._statement(statement):
                return False
        return True

    def _statement(self, statement: Statement) -> bool:
        if run := COMPOUND.get(statement.keyword):
            clauses = statement.clauses
            return not self._matters(statement, clauses[-1].end) or run(self, clauses)
        keyword = keyword_of(self.resolver, statement) if self.env else statement.keyword
        head = self.head(statement)
        if keyword in JUMPS:
            self._jump(keyword, statement, head)
            return False
        if head is None:
            return True
        if keyword == "assert" and head.value:
            self._assert(head, head.value)
        elif keyword in ("def", "@"):
            defaults = [head.value, *head.others]
            self.pass_on([self.evaluate(value) for value in defaults if value])
        elif head.value and not keyword:
            self._raised_at = None
            self._assignment(statement, head, head.value)
            if self._raised_at == self.doubts:
                self._leave(self.rounds)
                return False
        return True

    def _matters(self, first: Statement, end: int) -> bool:
        outline, origin = first.outline, self.trace.origin and self.trace.origin.statement
        if origin and origin.outline is outline and first.start <= origin.start < end:
            return True
        if any(next(outline.occurrences(name, first.start, end), 0) for name in self.env):
            return True
        return bool(self.env and _JUMP.search(outline.mask, first.start, end))

    def head(self, statement: Statement) -> Head | None:
        """The parsed head, if it has anything to do with the stream."""
        is_origin = self.trace.origin and self.trace.origin.statement is statement
        if self.env and "locals" in statement.words and _ALL_LOCALS.search(statement.masked_code):
            self.pass_on(self.env.values())
        if not is_origin and (not self.env or statement.words.isdisjoint(self.env)):
            return None
        head = head_of(statement)
        if head.opaque:
            self.pass_on(self.env.values())
        return head

    def _assignment(self, statement: Statement, head: Head, source: Expr) -> None:
        value = self.evaluate(source)
        if not head.targets and is_shown_by_notebook(statement) and not is_unclaimed(value):
            self.trace.pass_on(value)
        if not any(isinstance(target, Display) for target in head.targets):
            for consumer in [self.trace.consumer(part.owner) for part in carriers(value)]:
                # Unless a variable that holds them is read later, the items end here.
                consumer.drained |= bool(consumer.site and consumer.site.statement is statement)
        for target in head.targets:
            if head.augmented:
                value = self.combine([self.evaluate(target), value], is_text=False)
                if isinstance(target, Name) and isinstance(value, Many):
                    self.collect_into(target, value.element)
                    continue
            access.assign(self, target, value, source)
        if head.targets and self.scope.keyword == "module" and is_unclaimed(value):
            self.trace.stream_passed_on = True  # Another module may import it.

    def _assert(self, head: Head, condition: Expr) -> None:
        self.in_assert = True
        verdict = self.truth(self.evaluate(condition))
        self.in_assert = False
        is_single = self.trace.contract.delivery == "value"
        if verdict and not verdict.value and (verdict.basis != "field" or is_single):
            self.trace.check(verdict.owner, reacted=True)
        self.pass_on([self.evaluate(message) for message in head.others])

    def _jump(self, keyword: str, statement: Statement, head: Head | None) -> None:
        if keyword == "return":
            if head is None and statement.code in ("return True", "return False", "return None"):
                head = head_of(statement)
            value = self.evaluate(head.value) if head and head.value else None
            self.returns.append((value, statement))
        elif keyword == "raise":
            for owner in self.sorted_out:
                self.trace.check(owner, reacted=True)
            for owner in self.trace.checks[-1:]:  # It may be a helper that ends its caller's loop.
                self.trace.consumer(owner).may_leave = True
            raised = [head.value, *head.others] if head else []
            for value in [self.evaluate(expr) for expr in raised if expr]:
                self.trace.pass_on(value)
        elif self.rounds:
            loop = self.rounds[-1]
            (loop.breaks if keyword == "break" else loop.continues).append(dict(self.env))
            for owner in loop.owners if keyword == "break" and loop.has_else else ():
                self.trace.consumer(owner).reacted = True
        self._leave({"continue": [], "break": self.rounds[-1:]}.get(keyword, self.rounds))

    def _leave(self, loops: Sequence[Round]) -> None:
        for owner in [owner for loop in loops for owner in loop.owners]:
            consumer = self.trace.consumer(owner)
            consumer.may_leave = True
            consumer.leaves |= self.foreign_doubts == 0

    def end_of(self, block: list[Statement]) -> Env | None:
        return self.env if self.block(block) else None

    def go_on_from(self, ends: Iterable[Env | None]) -> bool:
        """Goes on where these paths meet, if any of them gets there."""
        env = join_envs(ends)
        self.env = env or {}
        return env is not None

    def at_any_time(self, entry: Env, since: int) -> Env:
        """What the variables may hold if a block is interrupted."""
        env = dict(entry)
        for name, value in dict.fromkeys(self.history[since:]):
            env[name] = join([env.get(name), value])
        return env

"""Running a function's statements with an error item, down the branches that it can take.

A statement is parsed only if its text mentions a variable that holds part of the stream.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Fault, Known, Many, Shape
from iterlint.flow import access, patterns
from iterlint.flow.branches import (
    JUMPS,
    functions_that_mention,
    has_implicit_else,
    is_shown_by_notebook,
    is_trivial,
)
from iterlint.flow.evaluator import Evaluator
from iterlint.flow.exits import keyword_of
from iterlint.flow.predicates import Verdict
from iterlint.flow.trace import Trace
from iterlint.flow.values import (
    Env,
    carriers,
    is_tracked,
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

_JUMP = re.compile(r"\b(?:return|raise|break|continue|locals|exit|fail)\b")
#: Enough for a value to travel through the variables of any real loop.
_MAX_ROUNDS = 4


@dataclass(slots=True)
class _Loop:
    #: The owners whose error item this round is about.
    owners: Sequence[int]
    has_else: bool
    breaks: list[Env | None] = field(default_factory=list)
    continues: list[Env | None] = field(default_factory=list)


class Walker(Evaluator):
    def __init__(self, trace: Trace, scope: Statement, env: Env, via: Expr | None = None) -> None:
        super().__init__(trace, scope, env, via)
        self._loops: list[_Loop] = []
        #: As `doubts`, but without the tests that are about the item.
        self._foreign_doubts = 0
        #: The least `doubts` at which the current statement has called a helper that raised.
        self._raised_at: int | None = None

    def run(self) -> bool:
        """Runs the function, and says whether it can reach its end."""
        falls_off = self._block(self.scope.body)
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

    def _block(self, statements: list[Statement]) -> bool:
        """Runs a block, and says whether its end can be reached."""
        for statement in statements:
            if statement.keyword not in CONTINUATIONS and not self._statement(statement):
                return False
        return True

    def _statement(self, statement: Statement) -> bool:
        if run := _COMPOUND.get(statement.keyword):
            clauses = statement.clauses
            return not self._matters(statement, clauses[-1].end) or run(self, clauses)
        keyword = keyword_of(self.resolver, statement) if self.env else statement.keyword
        head = self._head(statement)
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
                self._leave(self._loops)
                return False
        return True

    def _matters(self, first: Statement, end: int) -> bool:
        outline, origin = first.outline, self.trace.origin and self.trace.origin.statement
        if origin and origin.outline is outline and first.start <= origin.start < end:
            return True
        if any(next(outline.occurrences(name, first.start, end), 0) for name in self.env):
            return True
        return bool(self.env and _JUMP.search(outline.mask, first.start, end))

    def _head(self, statement: Statement) -> Head | None:
        """The parsed head, if it has anything to do with the stream."""
        is_origin = self.trace.origin and self.trace.origin.statement is statement
        if self.env and "locals" in statement.words:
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
            if head is None and statement.head in ("return True", "return False", "return None"):
                head = head_of(statement)
            value = self.evaluate(head.value) if head and head.value else None
            self.returns.append((value, statement))
        elif keyword == "raise":
            for owner in self.sorted_out:
                self.trace.check(owner, reacted=True)
            raised = [head.value, *head.others] if head else []
            for value in [self.evaluate(expr) for expr in raised if expr]:
                self.trace.pass_on(value)
        elif self._loops:
            loop = self._loops[-1]
            (loop.breaks if keyword == "break" else loop.continues).append(dict(self.env))
            for owner in loop.owners if keyword == "break" and loop.has_else else ():
                self.trace.consumer(owner).reacted = True
        self._leave({"continue": [], "break": self._loops[-1:]}.get(keyword, self._loops))

    def _leave(self, loops: Sequence[_Loop]) -> None:
        for owner in [owner for loop in loops for owner in loop.owners]:
            consumer = self.trace.consumer(owner)
            consumer.may_leave = True
            consumer.leaves |= self._foreign_doubts == 0

    def _branches(
        self, clauses: Sequence[Statement], decide: Callable[[Statement], Verdict]
    ) -> bool:
        """The clauses of an `if` or a `match`."""
        saved = (self.doubts, self._foreign_doubts, self.sorted_out)
        ends: list[Env | None] = []
        verdicts: list[Verdict] = []
        checks = len(self.trace.checks)
        for clause in clauses:
            verdict = decide(clause)
            verdicts.append(verdict)
            if verdict is None:
                self.doubts += 1
                self._foreign_doubts += clause.words.isdisjoint(self.env)
            elif verdict.basis != "field" and verdict.owner != NOBODY:
                self.sorted_out |= {verdict.owner}
            if verdict and not verdict.value:
                continue
            if not is_trivial(clause.body):
                self._react(verdicts if verdict else [], checks)
            before, sorted_out = self.env, self.sorted_out
            self.env = dict(before)
            self.sorted_out = sorted_out if verdict else frozenset()
            ends.append(self._end_of(clause.body))
            self.env, self.sorted_out = before, sorted_out
            if verdict:
                break
        else:
            ends.append(self.env)
            if has_implicit_else(clauses):
                self._react(verdicts, checks)
        env = join_envs(ends)
        self.env = env or {}
        # What follows a branch that may have left is as uncertain as that branch.
        if None not in ends:
            self.doubts, self._foreign_doubts = saved[:2]
        return env is not None

    def _react(self, verdicts: Sequence[Verdict], first_check: int) -> None:
        for owner in self.trace.checks[first_check:]:
            self.trace.consumer(owner).reacted = True
        self.react_to(verdicts)

    def _end_of(self, block: list[Statement]) -> Env | None:
        return self.env if self._block(block) else None

    def _if(self, clauses: list[Statement]) -> bool:
        def decide(clause: Statement) -> Verdict:
            if clause.keyword == "else":
                return Known(True, NOBODY)
            head = self._head(clause)
            return self.test(head.value) if head and head.value else None

        return self._branches(clauses, decide)

    def _match(self, clauses: list[Statement]) -> bool:
        head = self._head(clauses[0])
        subject = head.value if head else None
        outer, self.in_test = self.in_test, True
        value = self.evaluate(subject) if subject else None
        self.in_test = outer

        def decide(clause: Statement) -> Verdict:
            case = head_of(clause) if is_tracked(value) else self._head(clause)
            if not case or not case.pattern:
                return None
            self.in_test = True
            verdict = patterns.match(self, case.pattern, value, subject or Expr())
            self.in_test = outer
            if case.value and not (verdict and not verdict.value):
                guard = self.test(case.value)
                return verdict if guard and guard.value else guard
            return verdict

        return self._branches(clauses[0].body, decide)

    def _for(self, clauses: list[Statement]) -> bool:
        loop = clauses[0]
        head = self._head(loop)
        element = None
        if head and head.value:
            iterable = self.evaluate(head.value)
            element = access.elements(self, iterable, head.value, "loop")
            if isinstance(iterable, Known) and not iterable.value:
                return all(self._block(clause.body) for clause in clauses[1:])
            if isinstance(element, Fault) and not is_trivial(loop.body):
                self.check(element.owner)  # Every item is an error, so the body is the reaction.

        def begin(item: Shape) -> Verdict:
            current = self._head(loop) if item is None else head_of(loop)
            if current and current.value:
                access.assign(self, current.targets[0], item, current.value)
                self.note_if_unused(current.targets[0], current.value, loop.head_end, loop.end)
            return None

        return self._rounds(clauses, begin, element)

    def _while(self, clauses: list[Statement]) -> bool:
        def begin(_: Shape) -> Verdict:
            head = self._head(clauses[0])
            return self.test(head.value) if head and head.value else None

        return self._rounds(clauses, begin, None)

    def _rounds(
        self, clauses: list[Statement], begin: Callable[[Shape], Verdict], item: Shape
    ) -> bool:
        """One round on the error item, then rounds on ordinary items until nothing changes."""
        breaks: list[Env | None] = []
        state = self.env
        calm = self.trace.calm
        for _ in range(_MAX_ROUNDS):
            loop = _Loop(sorted({part.owner for part in carriers(item)}), len(clauses) > 1)
            ends = self._round(clauses[0], loop, state, begin, item)
            breaks += loop.breaks
            merged = join_envs([state, *ends]) or {}
            if merged == state and item is None:
                break
            state, item = merged, None
            self.trace.calm = calm + 1
        self.trace.calm = calm
        self.env = state
        finished = self._end_of(clauses[1].body) if len(clauses) > 1 else self.env
        env = join_envs([finished, *breaks])
        self.env = env or {}
        return env is not None

    def _round(
        self,
        clause: Statement,
        loop: _Loop,
        state: Env,
        begin: Callable[[Shape], Verdict],
        item: Shape,
    ) -> list[Env | None]:
        saved = (self.doubts, self._foreign_doubts, self.sorted_out, self.on_error)
        self.env = dict(state)
        self.doubts += 1
        if loop.owners:
            self._foreign_doubts = 0
        self.on_error = self.on_error | dict.fromkeys(loop.owners, self.doubts)
        verdict = begin(item)
        ends: list[Env | None] = [dict(self.env)] if clause.keyword == "while" else []
        if not (verdict and not verdict.value):
            self._loops.append(loop)
            ends.append(self._end_of(clause.body))
            self._loops.pop()
        self.doubts, self._foreign_doubts, self.sorted_out, self.on_error = saved
        return [*ends, *loop.continues]

    def _with(self, clauses: list[Statement]) -> bool:
        head = self._head(clauses[0])
        for manager, target in head.items if head else ():
            value = self.evaluate(manager)
            if target:
                access.assign(self, target, value, manager)
        entry, since = dict(self.env), len(self.history)
        if self._block(clauses[0].body):
            return True
        # The manager may swallow what the body raised.
        self.env = self._at_any_time(entry, since)
        return "suppress" in clauses[0].words

    def _try(self, clauses: list[Statement]) -> bool:
        entry, since = dict(self.env), len(self.history)
        has_handlers = any(clause.keyword == "except" for clause in clauses)
        self.doubts += has_handlers and "AttributeError" in clauses[1].words
        ends = [self._end_of(clauses[0].body)]
        interrupted = self._at_any_time(entry, since)
        saved = (self.doubts, self._foreign_doubts, self.sorted_out)
        for clause in clauses[1:]:
            if clause.keyword == "except":
                self.env = dict(interrupted)
                self.doubts, self._foreign_doubts = saved[0] + 1, saved[1] + 1
                self.sorted_out = frozenset()
                head = self._head(clause)
                for target in head.targets if head else ():
                    access.assign(self, target, None, target)
                ends.append(self._end_of(clause.body))
                self.doubts, self._foreign_doubts, self.sorted_out = saved
            elif clause.keyword == "else" and ends[0] is not None:
                self.env = ends[0]
                ends[0] = self._end_of(clause.body)
        env = join_envs(ends)
        if clauses[-1].keyword == "finally":
            self.env = join_envs([env, self._at_any_time(entry, since)]) or {}
            return self._block(clauses[-1].body) and env is not None
        self.env = env or {}
        return env is not None

    def _at_any_time(self, entry: Env, since: int) -> Env:
        env = dict(entry)
        for name, value in dict.fromkeys(self.history[since:]):
            env[name] = join([env.get(name), value])
        return env


_COMPOUND: dict[str, Callable[[Walker, list[Statement]], bool]] = {
    "if": Walker._if,
    "match": Walker._match,
    "for": Walker._for,
    "while": Walker._while,
    "with": Walker._with,
    "try": Walker._try,
}

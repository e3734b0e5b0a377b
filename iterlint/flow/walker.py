"""Running a function's statements with an error item, down the branches that it can take.

A statement is parsed only if its text mentions a variable that holds part of the stream.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Fault, Known, Many, Shape
from iterlint.flow import access, patterns
from iterlint.flow.evaluator import Evaluator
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
from iterlint.lower.nodes import Expr, Head, Name
from iterlint.lower.parse import head_of
from iterlint.resolve.functions import is_generator
from iterlint.source.outline import CONTINUATIONS, Statement

_JUMP = re.compile(r"\b(?:return|raise|break|continue)\b")
_JUMPS = ("return", "raise", "break", "continue")
#: Enough for a value to travel through the variables of any real loop.
_MAX_ROUNDS = 4


@dataclass(slots=True)
class _Loop:
    #: The owners whose error item this round is about.
    owners: Sequence[int]
    breaks: list[Env | None] = field(default_factory=list)
    continues: list[Env | None] = field(default_factory=list)


class Walker(Evaluator):
    def __init__(self, trace: Trace, scope: Statement, env: Env, via: Expr | None = None) -> None:
        super().__init__(trace, scope, env, via)
        self._loops: list[_Loop] = []
        #: As `doubts`, but without the tests that are about the item.
        self._foreign_doubts = 0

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
        outline, scope = self.scope.outline, self.scope
        for name, values in held.items():
            if not carriers(join(values)) or not _defines_functions(scope):
                continue
            for at in outline.occurrences(name, scope.head_end, scope.end):
                closure = _function_within(scope, outline.statement_at(at))
                if closure and not self.resolver.bindings.is_local(closure, name):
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
        keyword = statement.keyword
        if keyword in _COMPOUND:
            clauses = statement.clauses
            return not self._matters(statement, clauses[-1].end) or _COMPOUND[keyword](
                self, clauses
            )
        head = self._head(statement)
        if keyword in _JUMPS:
            self._jump(statement, head)
            return False
        if head is None:
            return True
        if keyword == "assert" and head.value:
            self._assert(head, head.value)
        elif keyword in ("def", "@"):
            defaults = [head.value, *head.others]
            self.pass_on([self.evaluate(value) for value in defaults if value])
        elif head.value and not keyword:
            self._assignment(statement, head, head.value)
        return True

    def _matters(self, first: Statement, end: int) -> bool:
        outline, origin = first.outline, self.trace.origin
        if (
            origin
            and origin.statement.outline is outline
            and first.start <= origin.statement.start < end
        ):
            return True
        if any(next(outline.occurrences(name, first.start, end), 0) for name in self.env):
            return True
        return bool(self.env and _JUMP.search(outline.mask, first.start, end))

    def _head(self, statement: Statement) -> Head | None:
        """The parsed head, if it has anything to do with the stream."""
        origin = self.trace.origin
        if not (origin and origin.statement is statement):
            if not self.env or statement.words.isdisjoint(self.env):
                return None
        head = head_of(statement)
        if head.opaque:
            self.pass_on(self.env.values())
        return head

    def _assignment(self, statement: Statement, head: Head, source: Expr) -> None:
        value = self.evaluate(source)
        if not head.targets:
            self._discard(statement, value)
        for target in head.targets:
            if head.augmented:
                value = self.combine([self.evaluate(target), value], is_text=False)
                if isinstance(target, Name) and isinstance(value, Many):
                    self.collect_into(target, value.element)
                    continue
            access.assign(self, target, value, source)
        if head.targets and self.scope.keyword == "module" and is_unclaimed(value):
            self.trace.stream_passed_on = True  # Another module may import it.

    def _discard(self, statement: Statement, value: Shape) -> None:
        if statement.parent.keyword == "module" and statement.outline.path.lower().endswith(
            ".ipynb"
        ):
            if not is_unclaimed(value):
                self.trace.pass_on(value)  # A notebook shows it.
        for part in carriers(value):
            consumer = self.trace.consumer(part.owner)
            consumer.drained |= consumer.site is not None and consumer.site.statement is statement

    def _assert(self, head: Head, condition: Expr) -> None:
        self.in_assert = True
        verdict = self.truth(self.evaluate(condition))
        self.in_assert = False
        is_single = self.trace.contract.delivery == "value"
        if verdict and not verdict.value and (verdict.basis != "field" or is_single):
            self.trace.check(verdict.owner, reacted=True)
        self.pass_on([self.evaluate(message) for message in head.others])

    def _jump(self, statement: Statement, head: Head | None) -> None:
        keyword = statement.keyword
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
        left = {"continue": [], "break": self._loops[-1:]}.get(keyword, self._loops)
        for owner in [owner for loop in left for owner in loop.owners]:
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
            if not access.is_trivial(clause.body):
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
            if _has_implicit_else(clauses):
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
            self._note_blind_loop(loop, head, element)

        def begin(item: Shape) -> Verdict:
            if (
                current := head_of(loop) if item is not None else self._head(loop)
            ) and current.value:
                access.assign(self, current.targets[0], item, current.value)
            return None

        return self._rounds(clauses, begin, element)

    def _note_blind_loop(self, loop: Statement, head: Head, element: Shape) -> None:
        target = head.targets[0]
        if isinstance(element, Fault) and not access.is_trivial(loop.body):
            self.check(element.owner)  # Every item is an error, so the body is the reaction.
        if isinstance(target, Name):
            is_unused = not next(loop.outline.occurrences(target.id, loop.head_end, loop.end), 0)
            for part in carriers(element):
                consumer = self.trace.consumer(part.owner)
                consumer.drained |= is_unused and consumer.site is head.value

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
            loop = _Loop(sorted({part.owner for part in carriers(item)}))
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


def _has_implicit_else(clauses: Sequence[Statement]) -> bool:
    """Whether every branch leaves, so that the statements after them are the `else`."""
    last = clauses[-1].parent if clauses and clauses[-1].keyword == "case" else clauses[-1]
    following = last.parent.body[last.index + 1 : last.index + 3]
    leaves = all(clause.body and clause.body[-1].keyword in _JUMPS for clause in clauses)
    return leaves and not access.is_trivial(following)


def _defines_functions(scope: Statement) -> bool:
    return next(scope.outline.occurrences("def", scope.head_end, scope.end), None) is not None


def _function_within(scope: Statement, statement: Statement) -> Statement | None:
    """The outermost function below `scope` whose body holds the statement."""
    found = None
    while statement.scope is not scope:
        statement = statement.scope
        if statement.keyword == "def":
            found = statement
    return found

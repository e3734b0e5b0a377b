"""Whether a statement or variable can have to do with an error, judged by text alone.

A sketch follows only what has a hint, which keeps it from wandering through the whole program.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from iterlint.contracts.vocabulary import MENTIONS_ERROR
from iterlint.resolve.bindings import Bindings
from iterlint.source.outline import Statement

# A call that is found without knowing any variable's type: `f(`, `self.f(`, `module.f(`.
# Or an awaited task.
_NEAR_CALL = re.compile(
    r"(?:(?:^return|yield)(?:[\s(]+\w+\s*,)?|=)[\s(]*"
    r"(?:(?:await\s+)?(?:\w+\s*\.\s*)?\w+\s*\(|await\s+\w+\)*\Z)"
)
_VARIABLE = re.compile(r"(?<![.\w\"'])[^\W\d]\w*\b(?!\s*[(=])")
_OUTER_BRACKETS = re.compile(r"(?:^|yield|return)\(+")
_STORE = re.compile(r'\s*(?:\.\s*\w+|\(\s*"+\s*\))\s*(?:=(?!=)|\.\s*append\b)')


class Hints:
    def __init__(self, bindings: Bindings, scope: Statement, errors: Collection[str] = ()) -> None:
        """`errors` are the parameters that are known to hold one."""
        self._bindings = bindings
        self._scope = scope
        self._errors = errors
        self._is_silent = not errors and not MENTIONS_ERROR.search(scope.text)
        self._variables: dict[str, bool] = dict.fromkeys(errors, True)

    def speaks(self, statement: Statement) -> bool:
        """Whether a statement speaks of an error, or stands in a handler."""
        return not self._is_silent and (
            statement.keyword == "except"
            or _mentions_error(statement)
            or not statement.words.isdisjoint(self._errors)
            or statement.is_in_handler
        )

    def is_spoken_of(self, name: str) -> bool:
        """Whether a variable is set, or added to, by a statement that speaks of an error."""
        if name not in self._variables and not self._is_silent:
            self._variables[name] = any(map(self.speaks, self._setters(name)))
        return self._variables.get(name, False)

    def is_from_helper(self, name: str) -> bool:
        return any(map(_calls_helper, self._bindings.candidates(self._scope, name)))

    def is_under_type_test(self, statement: Statement) -> bool:
        return not self._is_silent and any(
            "isinstance" in clause.words and _mentions_error(clause)
            for clause in statement.enclosing()
        )

    def may_give_error(self, statement: Statement) -> bool:
        """For a `yield` or a `return`."""
        if self.speaks(statement) or _calls_helper(statement):
            return True
        if self.is_under_type_test(statement):
            return True
        is_plain = "(" not in _OUTER_BRACKETS.sub("", statement.masked_code)
        names = _VARIABLE.findall(statement.code)
        return any(
            self.is_spoken_of(name) or (is_plain and self.is_from_helper(name))
            for name in set(names) - {"yield", "return", "None", "self"}
        )

    def _setters(self, name: str) -> list[Statement]:
        scope = self._scope
        return self._bindings.candidates(scope, name) + [
            scope.outline.statement_at(at)
            for at in scope.occurrences(name)
            if not scope.outline.is_attribute(at)
            and _STORE.match(scope.outline.mask, at + len(name))
        ]


def _mentions_error(statement: Statement) -> bool:
    return bool(MENTIONS_ERROR.search(statement.head) and MENTIONS_ERROR.search(statement.code))


def _calls_helper(statement: Statement) -> bool:
    return _NEAR_CALL.search(statement.masked_code) is not None

"""Lowering a pattern of a `match` to the tests that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import libcst as cst

from iterlint.ir import nodes as ir
from iterlint.ir.expressions import ExpressionLowering

#: Makes the expression that a pattern is matched against. Each test needs its own copy.
Subject = Callable[[], ir.Expr]


class PatternLowering:
    def __init__(self, lowering: ExpressionLowering) -> None:
        self._lowering = lowering

    def test(self, pattern: cst.CSTNode, subject: Subject) -> ir.Expr:
        tests = [self._lowering.place(test, pattern) for test in self._tests(pattern, subject)]
        return self._lowering.place(ir.BoolOp(True, tests) if tests else ir.Const(True), pattern)

    def _tests(self, pattern: cst.CSTNode, subject: Subject) -> Iterator[ir.Expr]:
        lower = self._lowering.expression
        match pattern:
            case cst.MatchValue():
                yield ir.Compare("==", subject(), lower(pattern.value))
            case cst.MatchSingleton():
                yield ir.Compare("is", subject(), lower(pattern.value))
            case cst.MatchOr():
                yield ir.BoolOp(False, [self.test(p.pattern, subject) for p in pattern.patterns])
            case cst.MatchAs() | cst.MatchStar():
                if inner := getattr(pattern, "pattern", None):
                    yield self.test(inner, subject)
                if pattern.name and pattern.name.value != "_":
                    yield ir.Capture((lower(pattern.name), subject()))
            case cst.MatchClass():
                yield ir.Compare("instance of", subject(), lower(pattern.cls))
                for position, element in enumerate(pattern.patterns):
                    yield self.test(element.value, partial(self._slot, subject, position, element))
                for keyword in pattern.kwds:
                    yield self.test(keyword.pattern, partial(self._attribute, subject, keyword))
            case cst.MatchMapping():
                for entry in pattern.elements:
                    yield ir.Compare("in", lower(entry.key), subject())
                    yield self.test(entry.pattern, partial(self._entry, subject, entry))
                if pattern.rest:
                    yield ir.Capture((lower(pattern.rest), subject()))
            case cst.MatchList() | cst.MatchTuple():
                yield from self._sequence(pattern, subject)

    def _sequence(
        self, pattern: cst.MatchList | cst.MatchTuple, subject: Subject
    ) -> Iterator[ir.Expr]:
        parts = pattern.patterns
        has_star = any(isinstance(part, cst.MatchStar) for part in parts)
        length = self._lowering.place(ir.Const(None if has_star else len(parts)), pattern)
        yield ir.Compare("has length", subject(), length)
        offset = 0
        for position, part in enumerate(parts):
            if isinstance(part, cst.MatchStar):
                offset = -len(parts)
                yield self.test(part, subject)
            else:
                yield self.test(part.value, partial(self._slot, subject, position + offset, part))

    def _slot(self, subject: Subject, position: int, node: cst.CSTNode) -> ir.Expr:
        place = self._lowering.place
        return place(ir.Index(subject(), place(ir.Const(position), node)), node)

    def _attribute(self, subject: Subject, node: cst.MatchKeywordElement) -> ir.Expr:
        return self._lowering.place(ir.Attr(subject(), node.key.value), node)

    def _entry(self, subject: Subject, node: cst.MatchMappingElement) -> ir.Expr:
        return self._lowering.place(ir.Index(subject(), self._lowering.expression(node.key)), node)

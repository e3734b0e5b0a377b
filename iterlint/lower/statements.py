"""The visitor for LibCST's statement heads and `case` patterns."""

from __future__ import annotations

import libcst as cst

from iterlint.lower.expressions import ExpressionVisitor
from iterlint.lower.nodes import Head, Pattern


class StatementVisitor(ExpressionVisitor):
    """Fills `head` from a statement that `parse` has wrapped to stand alone."""

    def lower(self, node: cst.CSTNode) -> Head:
        if isinstance(node, cst.SimpleStatementLine):
            self._simple(node.body[0])
        elif self.statement.keyword:
            self._compound(node)
        else:
            raise SyntaxError("a compound statement must start its line")
        return self.head

    def _simple(self, node: cst.BaseSmallStatement) -> None:
        head = self.head
        match node:
            case cst.Expr() | cst.Return():
                head.value = self.visit_optional(node.value)
            case cst.Assign():
                head.value = self.visit(node.value)
                head.targets = self.visit_all([target.target for target in node.targets])
            case cst.AnnAssign():
                head.value = self.visit_optional(node.value)
                head.targets = [self.visit(node.target)]
                head.annotation = self.visit(node.annotation.annotation)
            case cst.AugAssign():
                head.value = self.visit(node.value)
                head.targets = [self.visit(node.target)]
                head.augmented = True
            case cst.TypeAlias():
                head.value = self.visit(node.value)
                head.targets = [self.visit(node.name)]
            case cst.Raise():
                head.value = self.visit_optional(node.exc)
                head.others = self.visit_all([node.cause and node.cause.item])
            case cst.Assert():
                head.value = self.visit(node.test)
                head.others = self.visit_all([node.msg])
            case cst.Del():
                head.others = [self.visit(node.target)]

    def _compound(self, node: cst.CSTNode) -> None:
        head = self.head
        match node:
            case cst.If() | cst.While():
                head.value = self.visit(node.test)
            case cst.For():
                head.value = self.visit(node.iter)
                head.targets = [self.visit(node.target)]
            case cst.With():
                head.items = [
                    (self.visit(item.item), self.visit_optional(item.asname and item.asname.name))
                    for item in node.items
                ]
            case cst.Try() | cst.TryStar() if node.handlers:
                handler = node.handlers[0]
                head.value = self.visit_optional(handler.type)
                head.targets = self.visit_all([handler.name and handler.name.name])
            case cst.Match() if self.statement.keyword == "case":
                head.pattern = self._pattern(node.cases[0].pattern)
                head.value = self.visit_optional(node.cases[0].guard)
            case cst.Match():
                head.value = self.visit(node.subject)
            case cst.FunctionDef():
                head.others = self.visit_defaults(node.params)
            case cst.ClassDef():
                head.others = self.visit_all([base.value for base in node.bases])

    def _pattern(self, node: cst.CSTNode) -> Pattern:
        match node:
            case cst.MatchValue() | cst.MatchSingleton():
                return Pattern("value", self.visit(node.value))
            case cst.MatchAs():
                parts = [self._pattern(node.pattern)] if node.pattern else []
                return Pattern("as", name=_bound(node.name), parts=parts)
            case cst.MatchStar():
                return Pattern("star", name=_bound(node.name))
            case cst.MatchSequenceElement():
                return self._pattern(node.value)
            case cst.MatchOr():
                return Pattern("or", parts=[self._pattern(part.pattern) for part in node.patterns])
            case cst.MatchList() | cst.MatchTuple():
                return Pattern("sequence", parts=[self._pattern(part) for part in node.patterns])
            case cst.MatchMapping():
                return Pattern(
                    "mapping",
                    name=_bound(node.rest),
                    parts=[self._pattern(element.pattern) for element in node.elements],
                    keys=self.visit_all([element.key for element in node.elements]),
                )
            case cst.MatchClass():
                patterns = [*node.patterns, *[keyword.pattern for keyword in node.kwds]]
                return Pattern(
                    "class",
                    self.visit(node.cls),
                    parts=[self._pattern(part) for part in patterns],
                    keys=[*[None] * len(node.patterns), *[kwd.key.value for kwd in node.kwds]],
                )
        return Pattern("as")


def _bound(name: cst.Name | None) -> str:
    return name.value if name else ""

"""Everything that the rules need to know about one function, class body or module."""

from __future__ import annotations

import re
from collections.abc import Iterator

from iterlint.contracts.model import Contract
from iterlint.flow.consumer.fates import Fate, Outcome, follow
from iterlint.flow.producer import products
from iterlint.flow.producer.continuation import unset_name
from iterlint.flow.producer.declared import UNDECLARED, Declared, declared_result
from iterlint.flow.producer.inference import OwnErrors, own_errors, relays_queue
from iterlint.flow.streams import Producers, Stream, stream_of_call, stream_of_parameter
from iterlint.lower.nodes import Call
from iterlint.lower.parse import head_of
from iterlint.lower.signature import signature_of
from iterlint.resolve.functions import is_generator
from iterlint.resolve.refs import Function
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

_TESTS_FOR_ERROR = re.compile(r"^if\b(?=.*(?:[Ee]rr|Exc)).*\n(?:raise|continue)\b", re.MULTILINE)


class ScopeFacts:
    """Kept between updates, so that only what is new is followed again."""

    def __init__(self, resolver: Resolver, scope: Statement) -> None:
        self._resolver = resolver
        self.scope = scope
        self.own = OwnErrors()
        self._has_own = False
        self._declared: Declared | None = None
        self._calls: dict[Call, Outcome] = {}
        self._parameters: dict[str, Outcome] = {}

    def add_own_errors(self) -> None:
        if not self._has_own and not self._resolver.project.has_decorator(
            self.scope, "not-a-stream"
        ):
            self._has_own = True
            self.own = own_errors(self._resolver, self.scope)
            if self.own.forms or relays_queue(self._resolver, self.scope):
                self._read_return_annotation()

    def add_annotations(self, word: str) -> None:
        """Reads the annotations that have this in them."""
        signature = signature_of(self.scope)
        if signature.returns_source and word in signature.returns_source.head:
            self._read_return_annotation()
        for parameter in signature.parameters:
            source = parameter.annotation_source
            is_new = parameter.name not in self._parameters
            is_named = is_new and isinstance(source, Statement) and word in source.head
            if stream := stream_of_parameter(self._resolver, parameter) if is_named else None:
                self._parameters[parameter.name] = self._follow(stream, None)

    def add_call(self, call: Call, producers: Producers) -> None:
        stream = stream_of_call(self._resolver, producers, call)
        earlier = self._calls.get(call)
        if stream is None:
            self._calls.pop(call, None)
        elif not earlier or earlier.stream != stream:
            self._calls[call] = self._follow(stream, earlier)

    def fates(self) -> list[Fate]:
        parameters = [self._parameters[name] for name in sorted(self._parameters)]
        return [fate for outcome in (*self._outcomes(), *parameters) for fate in outcome.fates]

    def falls_through(self) -> Iterator[tuple[Statement, str]]:
        """Each `yield` of an error after which a name is used that the failure left unset."""
        for statement in self.own.statements:
            if name := unset_name(self._resolver, statement):
                yield statement, name

    def contract(self) -> Contract | None:
        """What a call of this function gives, if that is a stream."""
        resolver, scope = self._resolver, self.scope
        if self.own == OwnErrors() and not (self._declared or self._calls):
            return None
        roles = {resolver.project.catalogue.roles.get(name) for name in scope.decorator_names}
        if roles & {"not-a-stream", "property"}:
            return None
        # What a parameter brings is its caller's matter, so only the calls count here.
        outcomes = self._outcomes()
        if is_generator(scope):
            if any(trace.yielded for outcome in outcomes for _, trace in outcome.traces):
                self._read_return_annotation()
            declared = self._declared or UNDECLARED
            contract = products.generated(resolver, scope, self.own, declared, outcomes)
        else:
            contract = products.returned(resolver, scope, self._declared or UNDECLARED, outcomes)
        if contract and roles - {"transparent-decorator"}:  # A decorator may run the stream itself.
            return None if self._is_filtered() else contract._replace(dropped="allowed")
        return contract

    def _is_filtered(self) -> bool:
        """Whether one of the project's decorators looks for errors among the items."""
        values = [head_of(decorator).value for decorator in self.scope.decorators]
        callees = [value.func if isinstance(value, Call) else value for value in values if value]
        return any(
            isinstance(ref, Function) and _TESTS_FOR_ERROR.search(ref.definition.full_code)
            for callee in callees
            for ref in self._resolver.refs(callee)
        )

    def _follow(self, stream: Stream, earlier: Outcome | None) -> Outcome:
        return follow(self._resolver, self.scope, stream, earlier)

    def _read_return_annotation(self) -> None:
        self._declared = self._declared or declared_result(self._resolver, self.scope)

    def _outcomes(self) -> list[Outcome]:
        calls = sorted(self._calls, key=lambda call: (call.statement.start, call.ordinal))
        return [self._calls[call] for call in calls]

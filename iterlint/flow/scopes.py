"""Everything that the rules need to know about one function, class body or module."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from iterlint.contracts.describe import describe
from iterlint.contracts.model import Contract, ErrorForm
from iterlint.contracts.shapes import NOBODY, UNCLAIMED, Either, Fault, Item, Key, Many, Shape
from iterlint.flow.continuation import continuation, unset_name
from iterlint.flow.declared import are_all_errors, catalogued_items, declared_errors, item_types
from iterlint.flow.fates import Fate, Outcome, follow
from iterlint.flow.guards import conditions
from iterlint.flow.inference import OwnErrors, own_errors
from iterlint.flow.streams import Producers, Stream, as_relayed, stream_of_call, stream_of_parameter
from iterlint.flow.trace import Trace
from iterlint.flow.values import carriers, depth, is_unclaimed, options, parts, sort_key, with_owner
from iterlint.lower.nodes import Call, Expr
from iterlint.lower.signature import signature_of
from iterlint.resolve.functions import is_generator
from iterlint.resolve.resolver import Resolver
from iterlint.source.outline import Statement

#: A recursive wrapper could nest its items for ever.
_MAX_NESTING = 5


@dataclass(eq=False, slots=True)
class ScopeFacts:
    """Kept between updates: only a stream whose contract has changed is followed again."""

    resolver: Resolver
    scope: Statement
    own: OwnErrors = field(default_factory=OwnErrors)
    #: The item types in its return annotation.
    declared: list[Expr] = field(default_factory=list)
    outcomes: dict[Call | str, tuple[Stream, Outcome]] = field(default_factory=dict)
    _has_own: bool = False

    def add_own_errors(self) -> None:
        if not self._has_own and not self.resolver.project.has_decorator(
            self.scope, "not-a-stream"
        ):
            self._has_own = True
            self.own = own_errors(self.resolver, self.scope)
            if self.own.forms:
                self._read_return_annotation()

    def add_annotations(self, word: str) -> None:
        """Reads the annotations that have this in them."""
        signature = signature_of(self.scope)
        if signature.returns_source and word in signature.returns_source.head:
            self._read_return_annotation()
        for parameter in signature.parameters:
            source = parameter.annotation_source
            if isinstance(source, Statement) and word in source.head:
                self._update(parameter.name, stream_of_parameter(self.resolver, parameter))

    def add_call(self, call: Call, producers: Producers) -> None:
        self._update(call, stream_of_call(self.resolver, producers, call))

    def fates(self) -> list[Fate]:
        origins = [*self._calls(), *sorted(o for o in self.outcomes if isinstance(o, str))]
        return [fate for origin in origins for fate in self.outcomes[origin][1].fates]

    def falls_through(self) -> Iterator[tuple[Statement, str]]:
        """Each `yield` of an error that is followed by a use of a name which the failure left unset."""
        for statement in self.own.statements:
            if name := unset_name(self.resolver, statement):
                yield statement, name

    def contract(self) -> Contract | None:
        """What a call of this function gives, if that is a stream."""
        scope, project = self.scope, self.resolver.project
        if scope.keyword != "def" or not (
            self.own != OwnErrors() or self.declared or self.outcomes
        ):
            return None
        if project.has_decorator(scope, "not-a-stream") or project.has_decorator(scope, "property"):
            return None
        roles = project.catalogue.roles
        is_plain = all(roles.get(name) == "transparent-decorator" for name in scope.decorator_names)
        contract = self._generated() if is_generator(scope) else self._returned()
        if contract and not is_plain:  # A decorator may run the stream itself.
            return contract._replace(dropped="allowed")
        return contract

    def _update(self, origin: Call | str, stream: Stream | None) -> None:
        if stream is None:
            self.outcomes.pop(origin, None)
        elif origin not in self.outcomes or self.outcomes[origin][0] != stream:
            self.outcomes[origin] = (stream, follow(self.resolver, self.scope, stream))

    def _read_return_annotation(self) -> None:
        annotation = signature_of(self.scope).returns
        self.declared = item_types(self.resolver, annotation) if annotation else []

    def _calls(self) -> list[Call]:
        calls = [origin for origin in self.outcomes if isinstance(origin, Call)]
        return sorted(calls, key=lambda call: (call.statement.start, call.ordinal))

    def _traces(self) -> Iterator[tuple[Contract, ErrorForm, Trace]]:
        """Those of the calls, in source order. What a parameter brings is its caller's matter."""
        for call in self._calls():
            stream, outcome = self.outcomes[call]
            for form, trace in outcome.traces:
                yield stream.contract, form, trace

    def _declared_forms(self) -> list[ErrorForm]:
        forms = declared_errors(self.resolver, self.declared)
        return [form._replace(emitter=self.scope.span) for form in forms]

    def _generated(self) -> Contract | None:
        relayed = [
            (upstream, self._relayed(form, shape, statement))
            for upstream, form, trace in self._traces()
            if upstream.errors
            for value, statement in trace.yielded
            if statement not in self.own.statements
            for shape in _whole_items(value)
            # A future's result is read through its channel, and is no error.
            if upstream.runs != "futures" or shape == form.shape
        ]
        if relayed and not self.declared:
            self._read_return_annotation()
        if self.own.are_all or (self.declared and are_all_errors(self.resolver, self.declared)):
            return Contract("inferred", ())
        forms = [
            *(self.own.forms or self._declared_forms()),
            *(form for _, form in relayed if form),
        ]
        if not forms:
            library = catalogued_items(self.resolver, self.declared)
            return as_relayed(library) if library and not library.calls else None
        note = relayed[0][0].note if relayed and not self.own.forms else ""
        return Contract("inferred", _ordered(forms, self.scope), note=note)

    def _relayed(self, form: ErrorForm, shape: Shape, statement: Statement) -> ErrorForm | None:
        when = conditions(self.resolver, statement)
        if when is None:
            return None
        if shape != form.shape:
            channel, check = describe(shape)
            form = form._replace(shape=shape, channel=channel, check=check)
        if statement.parent.keyword != "for" and "from" not in statement.words:
            outcome = continuation(statement).outcome
            if outcome in ("stops", "raises") and form.after_error != "raises":
                form = form._replace(after_error=outcome, endless=False)
        return form._replace(when=when, emitter=form.emitter or statement.span)

    def _returned(self) -> Contract | None:
        contract: Contract | None = None
        forms: list[ErrorForm] = []
        returns: set[Statement] = set()
        for upstream, form, trace in self._traces():
            for value, statement in trace.returned:
                for at, stream in _streams_in(value):
                    is_lazy = is_unclaimed(stream)
                    if not is_lazy and any(consumer.checked for consumer in trace.consumers):
                        continue
                    found = as_relayed(upstream)._replace(id="inferred", at=at)
                    if not is_lazy and upstream.delivery == "stream":
                        found = found._replace(delivery="list", dropped="results-discarded")
                    contract = contract or found
                    if (found.at, found.delivery) == (contract.at, contract.delivery):
                        returns.add(statement)
                        shapes = _whole_items(stream.element) if upstream.errors else []
                        forms += filter(None, [self._relayed(form, s, statement) for s in shapes])
        if contract is None or not (forms or contract.dropped == "stream-never-iterated"):
            return self._declared_result()
        if contract.at or len(returns) < len(self.scope.mentioning("return")):
            contract = contract._replace(dropped="allowed")  # The call may be made for the rest.
        return contract._replace(errors=_ordered(forms, self.scope), enabled=True)

    def _declared_result(self) -> Contract | None:
        library = catalogued_items(self.resolver, self.declared)
        contract = (
            as_relayed(library) if library else Contract("inferred", tuple(self._declared_forms()))
        )
        return contract._replace(dropped="allowed") if contract.errors else None


def _whole_items(value: Shape) -> list[Shape]:
    """The error items in a value, as a new consumer meets them. An error's text alone is none."""
    found: list[Shape] = []
    for option in options(value):
        if not isinstance(option, Item) or not carriers(option) or depth(option) > _MAX_NESTING:
            continue
        if any(isinstance(part, Many) for _, part in option.fields):
            continue
        is_pair = option.kind == "tuple" and any(isinstance(p, Fault) for _, p in option.fields)
        if (
            option.owner == NOBODY
            and not is_pair
            and not any(isinstance(c, Item) for c in carriers(option))
        ):
            continue
        fields = [(key, _surely(part)) for key, part in option.fields]
        option = option._replace(
            fields=tuple(fields), inferred=option.inferred or option.owner == NOBODY
        )
        found.append(with_owner(option, {part.owner: UNCLAIMED for part in parts(option)}))
    return found


def _surely(part: Shape) -> Shape:
    """A part that may hold the error, on the path where it does."""
    return next(filter(carriers, options(part)), None) if isinstance(part, Either) else part


def _streams_in(value: Shape) -> Iterator[tuple[tuple[Key, ...], Many]]:
    for option in options(value):
        if isinstance(option, Many) and carriers(option):
            yield (), option
        elif isinstance(option, Item) and option.owner == NOBODY:
            for key, part in option.fields:
                yield from (((key, *at), stream) for at, stream in _streams_in(part))


def _ordered(forms: Iterable[ErrorForm], scope: Statement) -> tuple[ErrorForm, ...]:
    """One form of each kind, the function's own first, in an order that no run can change."""

    def rank(form: ErrorForm) -> tuple[object, ...]:
        is_foreign = not form.emitter or form.emitter.filename != scope.outline.path
        return form.secondary, is_foreign, form.emitter or (), sort_key(form.shape), repr(form[1:])

    unique: dict[object, ErrorForm] = {}
    for form in sorted(forms, key=rank):
        unique.setdefault(form._replace(emitter=None), form)
    return tuple(unique.values())

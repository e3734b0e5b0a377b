"""Which protocol a stream of frames is in, judged by what the code reads of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from iterlint.analysis.facts import Trace
from iterlint.contracts import vocabulary
from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.model import Contract, Fingerprint, WireProtocol
from iterlint.contracts.vocabulary import normalised


class Reads(NamedTuple):
    """What the probes of one stream have shown."""

    keys: set[tuple[str, ...]]
    tags: set[str]

    @classmethod
    def of(cls, traces: Iterable[Trace]) -> Reads:
        reads = cls(set(), set())
        for trace in traces:
            reads.keys.update(trace.keys)
            # A whole `event:` line may be compared.
            reads.tags.update(normalised(tag.removeprefix("event:")) for tag in trace.tags)
        return reads

    def protocols(self, catalogue: Catalogue, transport: str) -> list[Contract]:
        return [
            contract
            for contract in catalogue.protocols
            if contract.protocol and transport in contract.protocol.transports
            if any(map(self._fit, contract.protocol.fingerprints))
        ]

    def have_error_channel(self, protocol: WireProtocol) -> bool:
        """Whether they are evidence that this service reports errors, in whatever form."""
        keys = {key for path in self.keys for key in path}
        return any(map(vocabulary.names_failure, keys | self.tags)) or any(
            tuple(key.split(".")) in self.keys for key in protocol.vendor_keys
        )

    def _fit(self, fingerprint: Fingerprint) -> bool:
        has_keys = all(tuple(key.split(".")) in self.keys for key in fingerprint.keys)
        return has_keys and (not fingerprint.tags or any(map(self._has_tag, fingerprint.tags)))

    def _has_tag(self, pattern: str) -> bool:
        wanted = normalised(pattern)
        if pattern.endswith("*"):
            return any(tag.startswith(wanted) for tag in self.tags)
        return wanted in self.tags

import enum
from collections.abc import Iterator
from dataclasses import dataclass


class Kind(enum.Enum):
    TEXT = 1
    ERROR = 2


@dataclass
class Event:
    kind: Kind
    text: str = ""
    reason: str = ""


FATAL = {Kind.ERROR}
Chunks = Iterator[tuple[bytes, Exception | None]]


def failure(exc):
    return Event(Kind.ERROR, reason=str(exc))

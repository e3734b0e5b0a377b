"""The annotation names an error class, but the body takes it out and raises."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Audio:
    data: bytes


@dataclass
class StreamEventError:
    error: Exception


def stream(queue) -> Iterator[Audio | StreamEventError]:
    stored = None
    while True:
        event = queue.get()
        if isinstance(event, StreamEventError):
            stored = event.error
            break
        yield event
    if stored is not None:
        raise stored


def play(queue):
    for event in stream(queue):
        if isinstance(event, Audio):
            print(event.data)

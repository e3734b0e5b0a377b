"""An alias for every event of a program says nothing about one function."""

from collections.abc import AsyncIterator, Iterable, Iterator

from google.adk.events import Event
from protocol import Done, ErrorEvent, Started, Text, Usage

AnyEvent = Started | Text | Usage | Done | ErrorEvent
Reply = Text | ErrorEvent


def greeting(api) -> Iterator[AnyEvent]:
    return api.cached_greeting


def replies(api) -> Iterator[Reply]:
    yield from api.replies()


def drains_the_wide_union(api):
    for _ in greeting(api):
        pass


def drains_the_narrow_union(api):
    for _ in replies(api):  # expect: ITL301
        pass


def authors_in_a_history(events: Iterable[Event]):
    return [event.author for event in events]


async def authors_in_a_run(events: AsyncIterator[Event]):
    return [event.author async for event in events]  # expect: ITL201

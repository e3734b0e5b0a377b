"""A helper that calls a producer gives its result inside a future or an iterator."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, Union

T = TypeVar("T")
E = TypeVar("E")
Either = Union[T, E]


def rows(source):
    for key in source:
        try:
            yield source.get(key)
        except OSError as exc:
            yield exc


def all_rows(source):
    return list(rows(source))


def relays_a_future(pool: ThreadPoolExecutor, sources):
    futures = []
    for source in sources:
        futures.append(pool.submit(all_rows, source))
    for future in futures:
        yield from future.result()


def checks_each_stream(sources):
    for stream in map(rows, sources):
        for row in stream:
            if isinstance(row, Exception):
                raise row


def numbered(stream):
    for item in stream:
        yield item


def wrapped(source):
    stream = rows(source)
    return numbered(stream)


def drops_through_a_wrapper(source):
    return [row.id for row in wrapped(source)]  # expect: ITL204


def replies(channel) -> Iterator[tuple[str | None, OSError | None]]:
    for reply, problem in channel.send():
        yield reply, problem


def trusts_the_annotation_of_an_unknown_slot(channel):
    return [reply for reply, _ in replies(channel)]  # expect: ITL102


def entries(store) -> Iterator[Either[str, Exception]]:
    yield from store.entries()


def fills_in_a_generic_alias(store):
    return [entry for entry in entries(store) if isinstance(entry, str)]  # expect: ITL204


def parsed(parser):
    for event in parser.parse():
        if isinstance(event, Exception):
            yield event
            continue
        yield event.body


def knows_an_exception_by_its_test(parser):
    return [body.title for body in parsed(parser)]  # expect: ITL204


def reads_it_on_either_branch(source, is_plain):
    stream = rows(source)
    if is_plain:
        for row in stream:  # expect: ITL204
            print(row.id)
    else:
        for row in stream:  # expect: ITL204
            print(row.title)

"""Streams known from an annotation alone."""

import typing as t
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Optional, Protocol, Tuple, TypeAlias, TypeVar, Union

T = TypeVar("T")
Res = Union[T, Exception]
Pair: TypeAlias = tuple[bytes, Exception | None]
Pairs = Iterator[Pair]


class Row:
    id: int


class StoreError(Exception):
    pass


@dataclass
class TextEvent:
    text: str


@dataclass
class ErrorEvent:
    message: str


def modern(api) -> Iterator[tuple[Row, Exception | None]]:
    return api.rows()


def old_style(api) -> t.Generator[Tuple[Optional[Row], Optional[Exception]], None, None]:
    yield from api.rows()


def quoted(api) -> "Iterator[tuple[Row, OSError | None]]":
    return api.rows()


def quoted_inside(api) -> Iterable[tuple["Row", "StoreError | None"]]:
    return api.rows()


def aliased(api) -> Pairs:
    return api.rows()


def pairs_ignored(api):
    a = [row for row, _ in modern(api)]  # expect: ITL102
    b = [row for row, _ in old_style(api)]  # expect: ITL102
    c = [row for row, _ in quoted(api)]  # expect: ITL102
    d = [row for row, _ in quoted_inside(api)]  # expect: ITL102
    e = [row for row, _ in aliased(api)]  # expect: ITL102
    return a, b, c, d, e


def generic_alias(api) -> Iterator[Res[Row]]:
    return api.rows()


def ignores_generic_alias(api):
    return [row.id for row in generic_alias(api)]  # expect: ITL204


async def union(api) -> AsyncGenerator[Row | StoreError, None]:
    async for row in api.rows():
        yield row


async def ignores_union(api):
    return [row.id async for row in union(api)]  # expect: ITL204


async def checks_union(api):
    return [row.id async for row in union(api) if not isinstance(row, StoreError)]


def error_class(api) -> Iterator[TextEvent | ErrorEvent]:
    return api.events()


def ignores_error_class(api):
    return [event.text for event in error_class(api) if isinstance(event, TextEvent)]  # expect: ITL201


def parameter(rows: Iterable[tuple[Row, Exception | None]]):
    return [row for row, _ in rows]  # expect: ITL102


async def async_parameter(rows: AsyncIterator[Row | Exception]):
    return [row.id async for row in rows]  # expect: ITL204


def parameter_in_a_closure(rows: Iterator[Res[Row]]):
    def ids():
        return [row.id for row in rows]  # expect: ITL204

    return ids


def parameter_checked(rows: Pairs):
    return [row for row, err in rows if err is None]


def parameter_not_iterated(rows: Pairs):
    return "unused"


def parameter_rebound(rows: Iterable[Row | Exception], clean):
    rows = clean(rows)
    return [row.id for row in rows]


class Source(Protocol):
    def rows(self) -> Iterator[Pair]: ...


class Store(ABC):
    @abstractmethod
    def scan(self) -> Iterator[Row | StoreError]:
        raise NotImplementedError


def protocol_method(source: Source):
    return [row for row, _ in source.rows()]  # expect: ITL102


def abstract_method(store: Store):
    return [row.id for row in store.scan()]  # expect: ITL204


def only_errors(api) -> Iterator[StoreError]:
    return api.problems()


def errors_by_name(api) -> Iterator[tuple[str, Exception]]:
    return api.problems()


def exception_is_sent(api) -> Generator[Row, Exception | None, None]:
    yield from api.rows()


def exception_is_returned(api) -> Generator[Row, None, Exception | None]:
    yield from api.rows()


def exception_classes(api) -> Iterator[tuple[str, type[Exception] | None]]:
    return api.expected_failures()


def residuals(api) -> Iterator[tuple[float, float | None]]:
    return api.steps()


def single_pair(api) -> tuple[list[Row], Exception | None]:
    return api.rows()


def none_of_these_is_a_stream(api):
    print([problem.args for problem in only_errors(api)])
    print([name for name, _ in errors_by_name(api)])
    print([row.id for row in exception_is_sent(api)])
    print([row.id for row in exception_is_returned(api)])
    print([name for name, _ in exception_classes(api)])
    print([x for x, _err in residuals(api)])
    rows, _ = single_pair(api)
    print([row.id for row in rows])

"""Dataclasses, pydantic models, named tuples and plain classes with an error field."""

from collections import namedtuple
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import NamedTuple
from pydantic import BaseModel


@dataclass
class Download:
    url: str
    body: bytes | None = None
    error: Exception | None = None

    @property
    def ok(self):
        return self.error is None

    @classmethod
    def failed(cls, url, exc):
        return cls(url, None, exc)

    def unwrap(self):
        if self.error:
            raise self.error
        return self.body

    def size(self):
        return len(self.body or b"")

    def __bool__(self):
        return self.error is None


def downloads(http, urls):
    for url in urls:
        try:
            yield Download(url, http.get(url))
        except OSError as exc:
            yield Download.failed(url, exc)


def reads_the_body(http, urls):
    return [download.body for download in downloads(http, urls)]  # expect: ITL201


def method_that_ignores_the_error(http, urls):
    return [download.size() for download in downloads(http, urls)]  # expect: ITL201


def property_that_reads_the_error(http, urls):
    return [download.url for download in downloads(http, urls) if not download.ok]


def method_that_raises_the_error(http, urls):
    return [download.unwrap() for download in downloads(http, urls)]


def truth_that_reads_the_error(http, urls):
    for download in downloads(http, urls):
        if not download:
            raise RuntimeError(download.url)


def positional_pattern(http, urls):
    for download in downloads(http, urls):
        match download:
            case Download(url, _, OSError()):
                raise RuntimeError(url)


class Reply(BaseModel):
    text: str = ""
    success: bool = True
    error_message: str | None = None


async def replies(model):
    try:
        async for text in model:
            yield Reply(text=text)
    except OSError as exc:
        yield Reply(success=False, error_message=str(exc))


async def reads_the_text(model):
    return [reply.text async for reply in replies(model)]  # expect: ITL201


async def reads_the_flag(model):
    return all([reply.success async for reply in replies(model)])


async def dumps_the_model(model):
    return [reply.model_dump() async for reply in replies(model)]


class Outcome(NamedTuple):
    value: object
    error: Exception | None = None


def outcomes(api):
    for key in api:
        try:
            yield Outcome(api.get(key))
        except OSError as exc:
            yield Outcome(None, exc)


def named_tuple_unpacked(api):
    return [value for value, _ in outcomes(api)]  # expect: ITL102


def named_tuple_by_name(api):
    return [outcome.value for outcome in outcomes(api) if outcome.error is None]


def named_tuple_by_index(api):
    return [outcome.value for outcome in outcomes(api) if outcome[1] is None]


def named_tuple_unpacked_and_read(api):
    return [value for value, err in outcomes(api) if err is None]


Pair = namedtuple("Pair", "value error")


def pairs(api):
    for key in api:
        try:
            yield Pair(api.get(key), None)
        except OSError as exc:
            yield Pair(None, exc)


def old_named_tuple_unpacked(api):
    return [value for value, _ in pairs(api)]  # expect: ITL102


def old_named_tuple_by_name(api):
    return [pair.value for pair in pairs(api) if not pair.error]


class Probe:
    def __init__(self, host, latency=None, exc=None):
        self.host = host
        self.latency = latency
        self.failure = exc
        self.reachable = exc is None


def probes(network):
    for host in network:
        try:
            yield Probe(host, network.ping(host))
        except OSError as exc:
            yield Probe(host, exc=exc)


def reads_the_latency(network):
    return [probe.latency for probe in probes(network)]  # expect: ITL201


def field_is_named_by_init(network):
    return [probe.host for probe in probes(network) if probe.failure]


def field_derived_from_the_error(network):
    return [probe.host for probe in probes(network) if not probe.reachable]


def namespaces(api):
    for key in api:
        try:
            yield SimpleNamespace(value=api.get(key), error=None)
        except OSError as exc:
            yield SimpleNamespace(value=None, error=exc)


def reads_namespace_error(api):
    return [row.value for row in namespaces(api) if row.error is None]


@dataclass
class Progress:
    done: int = 0
    errors: list = field(default_factory=list)


def sync(api):
    progress = Progress()
    for key in api:
        try:
            api.copy(key)
        except OSError as exc:
            progress.errors.append(str(exc))
        progress.done += 1
        yield progress


def shows_progress_only(api):
    for progress in sync(api):  # expect: ITL201
        print(progress.done)


def reads_errors_at_the_end(api):
    for progress in sync(api):
        print(progress.done)
    return progress.errors


def assigned_field(http, urls):
    for url in urls:
        download = Download(url)
        try:
            download.body = http.get(url)
        except OSError as exc:
            download.error = exc
        yield download


def ignores_assigned_field(http, urls):
    return [download.body for download in assigned_field(http, urls)]  # expect: ITL201

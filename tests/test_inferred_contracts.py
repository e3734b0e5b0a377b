"""What `--list-streams` says about a project's own producers."""

import json
import subprocess
import sys

import pytest

# Each `yield` or annotation that emits an error is marked with its producer's name.
SOURCE = """\
from collections.abc import Iterator
from dataclasses import dataclass

from upstream import remote


def returns(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, exc  # returns
            return


def breaks(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, exc  # breaks
            break


def breaks_an_inner_loop(api):
    for shard in api:
        for key in shard:
            try:
                yield api.get(key), None
            except OSError as exc:
                yield None, exc  # breaks_an_inner_loop
                break


def error_first(api):
    for key in api:
        try:
            yield None, api.get(key)
        except OSError as exc:
            yield exc, None  # error_first


async def handler_outside_the_loop(api):
    try:
        async for key in api:
            yield key, await api.get(key), None
    except OSError as exc:
        yield None, None, exc  # handler_outside_the_loop
    finally:
        await api.close()


def reraises(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, exc  # reraises
            raise


def two_handlers(api):
    for key in api:
        try:
            yield api.get(key), None
        except KeyError as exc:
            yield None, exc  # two_handlers
        except OSError as exc:
            yield None, exc  # two_handlers
            return


def stops_if_fatal(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, exc  # stops_if_fatal
            if exc.errno:
                return


def one_yield_for_both(api):
    for key in api:
        value = err = None
        try:
            value = api.get(key)
        except OSError as exc:
            err = exc
        yield value, err  # one_yield_for_both
        if err is not None:
            return


def stops_by_a_flag(api):
    running = True
    while running:
        try:
            yield api.get(), None
        except OSError as exc:
            running = False
            yield None, exc  # stops_by_a_flag


def tagged(model):
    try:
        for text in model:
            yield {"type": "text", "text": text}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}  # tagged


def closes_with_a_summary(model):
    try:
        for text in model:
            yield {"text": text}
    except OSError as exc:
        yield {"error": str(exc)}  # closes_with_a_summary
    yield {"usage": model.usage}


@dataclass
class Result:
    value: object = None
    error: Exception | None = None


def field(api):
    for key in api:
        try:
            yield Result(api.get(key))
        except OSError as exc:
            yield Result(error=exc)  # field


def exception_items(api):
    for key in api:
        try:
            yield api.get(key)
        except OSError as exc:
            yield exc  # exception_items


def declared(api) -> Iterator[tuple[bytes, Exception | None]]:  # declared
    return api.chunks()


def delegates(api):
    yield from returns(api)


def delegates_in_a_loop(apis):
    for api in apis:
        yield from returns(api)


def returns_a_stream(api):
    return error_first(api)


def relays(api):
    for item in returns(api):
        yield item


def relays_until_an_error(api):
    for err, value in error_first(api):
        yield err, value
        if err:
            return


def relays_another_file(api):
    yield from remote(api)


def removes_the_errors(api):
    for value, err in returns(api):
        if err:
            raise err
        yield value, value.size


def residuals(solver):
    for x in solver:
        yield x, solver.error(x)


def checks(api):
    for value, err in breaks(api):
        if err:
            raise err
        print(value)


def drops(api):
    for value, _ in breaks(api):
        print(value)


def forwards(api, queue):
    for item in breaks(api):
        queue.put(item)
"""

UPSTREAM = """\
def remote(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, exc  # remote
"""

FILES = {"producers.py": SOURCE, "upstream.py": UPSTREAM}


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for name, text in {**FILES, "pyproject.toml": ""}.items():
        (project / name).write_text(text, "utf-8")
    options = ["--no-cache", "--list-streams", "--output-format", "json"]
    listing = subprocess.run(
        [sys.executable, "-m", "iterlint", *options, "producers.py"],
        cwd=project,
        capture_output=True,
        check=True,
    )
    return {stream["producer"]: stream for stream in json.loads(listing.stdout)}


@pytest.mark.parametrize(
    ("producer", "after_error"),
    [
        ("returns", "stops"),
        ("breaks", "stops"),
        ("breaks_an_inner_loop", "continues"),
        ("error_first", "continues"),
        ("handler_outside_the_loop", "stops"),
        ("reraises", "raises"),
        ("two_handlers", "mixed"),
        ("stops_if_fatal", "mixed"),
        ("one_yield_for_both", "stops"),
        ("stops_by_a_flag", "stops"),
        ("tagged", "stops"),
        ("closes_with_a_summary", "continues"),
        ("exception_items", "continues"),
        ("declared", "unknown"),
        ("delegates", "stops"),
        ("delegates_in_a_loop", "continues"),
        ("returns_a_stream", "continues"),
        ("relays", "stops"),
        ("relays_until_an_error", "stops"),
        ("relays_another_file", "continues"),
    ],
)
def test_what_follows_an_error(streams, producer, after_error):
    assert streams[producer]["after_error"] == after_error


@pytest.mark.parametrize(
    ("producer", "channel"),
    [
        ("returns", "item[1]"),
        ("error_first", "item[0]"),
        ("handler_outside_the_loop", "item[2]"),
        ("tagged", 'item["type"]'),
        ("closes_with_a_summary", 'item["error"]'),
        ("field", "item.error"),
        ("declared", "item[1]"),
        ("returns_a_stream", "item[0]"),
    ],
)
def test_channel(streams, producer, channel):
    assert streams[producer]["channel"] == channel


@pytest.mark.parametrize(
    ("producer", "emitter"),
    [
        ("returns", "returns"),
        ("handler_outside_the_loop", "handler_outside_the_loop"),
        ("two_handlers", "two_handlers"),
        ("one_yield_for_both", "one_yield_for_both"),
        ("tagged", "tagged"),
        ("field", "field"),
        ("exception_items", "exception_items"),
        ("declared", "declared"),
        ("delegates", "returns"),
        ("returns_a_stream", "error_first"),
        ("relays", "returns"),
        ("relays_another_file", "remote"),
    ],
)
def test_where_the_error_is_emitted(streams, producer, emitter):
    place = streams[producer]["emitted_at"]
    with open(place["filename"], encoding="utf-8") as file:
        line = file.read().splitlines()[place["location"]["row"] - 1]
    assert line.endswith(f"# {emitter}")
    if "yield" in line:
        assert line[place["location"]["column"] - 1 :].startswith("yield")


@pytest.mark.parametrize("function", ["removes_the_errors", "residuals", "checks"])
def test_a_function_that_yields_no_error_is_not_listed(streams, function):
    assert function not in streams


def test_each_consumer_has_its_verdict(streams):
    verdicts = {use["function"]: use["verdict"] for use in streams["breaks"]["consumers"]}
    assert verdicts == {"checks": "checked", "drops": "dropped", "forwards": "passed on"}

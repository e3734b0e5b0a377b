"""Consumers other than a plain loop, and the wrappers that are seen through."""

import asyncio
import contextlib
import itertools
import json
from contextlib import aclosing, closing
from dataclasses import dataclass
from itertools import chain, islice
import docker
from confluent_kafka import Consumer
from google.adk.runners import Runner
from google.adk.utils.context_utils import Aclosing
from tqdm import tqdm


def pages(api):
    for cursor in api.cursors():
        try:
            page = api.get(cursor)
        except OSError as exc:
            yield None, exc
            continue
        yield page, None


async def apages(api):
    async for cursor in api.cursors():
        try:
            page = await api.get(cursor)
        except OSError as exc:
            yield None, exc
            return
        yield page, None


def events(model):
    try:
        for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        return
    yield {"type": "done"}


async def aevents(model):
    try:
        async for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}


@dataclass
class Result:
    url: str
    body: str = ""
    error: Exception | None = None


def results(http, urls):
    for url in urls:
        try:
            yield Result(url, body=http.get(url))
        except OSError as exc:
            yield Result(url, error=exc)


def bound_to_a_name(api):
    stream = pages(api)
    for page, _ in stream:  # expect: ITL102
        print(page)


def from_either_producer(api, cached):
    stream = pages(api.cache) if cached else pages(api)
    for page, _ in stream:  # expect: ITL102
        print(page)


def wrappers(api, names):
    print([(n, page) for n, (page, _) in enumerate(pages(api), 1)])  # expect: ITL102
    print([(name, page) for name, (page, _) in zip(names, pages(api))])  # expect: ITL102
    print([page for page, _ in islice(pages(api), 5)])  # expect: ITL102
    print([page for page, _ in chain(names, pages(api))])  # expect: ITL102
    print([page for page, _ in tqdm(pages(api), total=9)])  # expect: ITL102
    print([page for page, _ in list(pages(api))])  # expect: ITL102
    print([page for page, _ in tuple(pages(api))])  # expect: ITL102
    print([page for page, _ in sorted(pages(api))])  # expect: ITL102
    print([page for _, (page, _) in enumerate(tqdm(islice(pages(api), 5)))])  # expect: ITL102


def wrappers_checked(api, names):
    print([err for _, (_, err) in enumerate(pages(api))])
    print([err for (_, err), _ in zip(pages(api), names)])
    print([item for _, item in enumerate(pages(api))])
    print([pair[1][1] for pair in enumerate(pages(api))])


def closed(api):
    with closing(pages(api)) as stream:
        for page, _ in stream:  # expect: ITL102
            print(page)


async def closed_async(api):
    async with aclosing(apages(api)) as stream:
        async for page, _ in stream:  # expect: ITL102
            print(page)


async def closed_by_adk(runner: Runner, message):
    async with Aclosing(runner.run_async(user_id="u", session_id="s", new_message=message)) as stream:
        async for event in stream:  # expect: ITL201
            print(event.content)


async def closed_by_an_exit_stack(api):
    async with contextlib.AsyncExitStack() as stack:
        stream = apages(api)
        stack.push_async_callback(stream.aclose)
        async for page, err in stream:
            print(page, err)


def next_unpacked(api):
    page, _ = next(pages(api))  # expect: ITL102
    return page


def next_checked(api):
    page, err = next(pages(api), (None, None))
    if err:
        raise err
    return page


async def anext_content_only(model):
    event = await anext(aevents(model))  # expect: ITL201
    return event.get("text")


async def anext_with_a_timeout(model):
    stream = aevents(model)
    while True:
        event = await asyncio.wait_for(stream.__anext__(), 5)
        if event["type"] == "error":
            raise RuntimeError(event["message"])


async def anext_in_a_task(model):
    stream = aevents(model)
    task = asyncio.create_task(stream.__anext__())
    done, _ = await asyncio.wait([task], timeout=5)
    for finished in done:
        yield finished.result()


def while_walrus(model):
    stream = events(model)
    while (event := next(stream, None)) is not None:  # expect: ITL201
        print(event.get("text"))


def while_walrus_checked(model):
    stream = events(model)
    while event := next(stream, None):
        if event["type"] == "error":
            raise RuntimeError(event["message"])


def first_match(model):
    return next((event for event in events(model) if event["type"] == "error"), None)


def unpacked_items(http, urls):
    first, second = results(http, urls)  # expect: ITL201
    return first.body + second.body


def unpacked_items_checked(http, urls):
    (only,) = results(http, urls)
    assert only.error is None


def transposed(api):
    found, errors = zip(*pages(api))
    if any(errors):
        raise RuntimeError("some pages failed")
    return found


def dict_returned(api):
    return dict(pages(api))


def dict_values_checked(api):
    outcome = dict(pages(api))
    for err in outcome.values():
        if err:
            raise err


def one_verdict_for_a_list(http, urls):
    found = list(results(http, urls))
    print([result.url for result in found])
    print([result.body for result in found])
    return [result.error for result in found]


def list_checked_first(http, urls):
    found = list(results(http, urls))
    if any(result.error for result in found):
        raise RuntimeError("a download failed")
    return [result.body for result in found]


def list_checked_at_its_end(model):
    found = list(events(model))
    assert found[-1]["type"] != "error"
    return [event.get("text") for event in found]


def list_ends_in_success(model):
    found = list(events(model))
    assert found[-1]["type"] == "done"


def test_list_is_compared_whole(model):
    assert list(events(model)) == [{"type": "done"}]


def test_tags_are_compared(model):
    assert [event["type"] for event in events(model)] == ["text", "done"]


def test_error_tag_is_absent(model):
    kinds = {event["type"] for event in events(model)}
    assert "error" not in kinds


def filtered_by_a_lambda(http, urls):
    for result in filter(lambda result: result.error is None, results(http, urls)):
        print(result.body)


def stopped_by_takewhile(api):
    for page, _ in itertools.takewhile(lambda item: item[1] is None, pages(api)):
        print(page)


def unwrap(item):
    if item[1]:
        raise item[1]
    return item[0]


def mapped_through_a_check(api):
    for page in map(unwrap, pages(api)):
        print(page.title)


def sorted_by_the_error(http, urls):
    for result in sorted(results(http, urls), key=lambda result: result.error is not None):
        print(result.url)


def grouped_by_tag(model):
    for kind, group in itertools.groupby(events(model), key=lambda event: event["type"]):
        if kind == "error":
            raise RuntimeError(list(group))


def teed(api):
    values, errors = itertools.tee(pages(api))
    print([page for page, _ in values])
    return [err for _, err in errors]


def generator_expression_checks_first(api):
    good = ((page, err) for page, err in pages(api) if not err)
    for page, _ in good:
        print(page)


def name_rebound_to_plain_pairs(api, table):
    stream = pages(api)
    yield from stream
    stream = table.items()
    for key, _ in stream:
        print(key)


def polled(consumer: Consumer):
    while True:
        message = consumer.poll(1.0)  # expect: ITL201
        if message is None:
            continue
        print(message.value())


def polled_and_checked(consumer: Consumer):
    while (message := consumer.poll(1.0)) is not None:
        if message.error():
            raise RuntimeError(message.error())
        print(message.value())


def polled_at_the_end_of_the_loop(consumer: Consumer):
    message = consumer.poll(1.0)
    while message is not None:
        if message.error():
            raise RuntimeError(message.error())
        print(message.value())
        message = consumer.poll(1.0)


def decoded(client: docker.APIClient):
    for chunk in client.build(path="."):  # expect: ITL201
        for line in chunk.decode().splitlines():
            print(json.loads(line).get("stream", ""))


def decoded_and_checked(client: docker.APIClient):
    for chunk in client.build(path="."):
        for line in chunk.decode("utf-8").strip().split("\r\n"):
            if "error" in json.loads(line):
                raise RuntimeError("the build failed")


if __name__ == "__main__":
    for page, _ in pages(None):  # expect: ITL102
        print(page)

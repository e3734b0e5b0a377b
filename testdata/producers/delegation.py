"""Streams made from other streams."""

import functools
import itertools
from contextlib import aclosing
from google.adk.runners import Runner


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


def one_step(api):
    yield from pages(api)


def two_steps(api):
    try:
        yield from one_step(api)
    finally:
        api.close()


def through_yield_from(api):
    return [page for page, _ in two_steps(api)]  # expect: ITL102


async def relay(api):
    async with aclosing(apages(api)) as stream:
        async for item in stream:
            yield item


async def through_a_re_yield(api):
    return [page async for page, _ in relay(api)]  # expect: ITL102


def swapped(api):
    for page, err in pages(api):
        yield err, page


def error_moved_to_slot_zero(api):
    return [page for _, page in swapped(api)]  # expect: ITL102


def reads_slot_zero(api):
    return [err for err, _ in swapped(api)]


def titles(api):
    for page, err in pages(api):
        if err is not None:
            yield None, err
            continue
        yield page.title, None


def upstream_error_repacked(api):
    return [title for title, _ in titles(api)]  # expect: ITL102


def as_events(api):
    for page, err in pages(api):
        yield {"page": page, "error": err}


def tuple_became_a_dict(api):
    return [event["page"] for event in as_events(api)]  # expect: ITL201


def returns_the_stream(api):
    return pages(api)


def through_a_return(api):
    return [page for page, _ in returns_the_stream(api)]  # expect: ITL102


async def returns_it_when_awaited(api):
    await api.login()
    return apages(api)


async def through_an_awaited_return(api):
    return [page async for page, _ in await returns_it_when_awaited(api)]  # expect: ITL102


def returns_an_inner_generator(api):
    def generate():
        yield from pages(api)

    return generate()


def through_an_inner_generator(api):
    return [page for page, _ in returns_an_inner_generator(api)]  # expect: ITL102


def returns_a_generator_expression(api):
    return (item for item in pages(api))


def through_a_generator_expression(api):
    return [page for page, _ in returns_a_generator_expression(api)]  # expect: ITL102


def returns_a_chain(left, right):
    return itertools.chain(pages(left), pages(right))


def through_a_chain(left, right):
    return [page for page, _ in returns_a_chain(left, right)]  # expect: ITL102


def returns_a_list(api):
    return list(pages(api))


def through_a_list(api):
    return [page for page, _ in returns_a_list(api)]  # expect: ITL102


def manual_relay(api):
    stream = pages(api)
    while True:
        try:
            yield next(stream)
        except StopIteration:
            return


def through_a_manual_relay(api):
    return [page for page, _ in manual_relay(api)]  # expect: ITL102


def traced(stream):
    for item in stream:
        yield item


def through_a_generic_wrapper(api):
    return [page for page, _ in traced(pages(api))]  # expect: ITL102


def generic_wrapper_of_plain_pairs(table):
    return [key for key, _ in traced(table.items())]


async def agent_events(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        yield event


async def library_stream_relayed(runner, message):
    return [event.content async for event in agent_events(runner, message)]  # expect: ITL201


def raising(api):
    for page, err in pages(api):
        if err:
            raise err
        yield page, page.size


def wrapper_raises(api):
    return [page for page, _ in raising(api)]


def good_events(model):
    for event in events(model):
        if event["type"] == "error":
            print(event["message"])
            continue
        yield event


def wrapper_filters(model):
    return [event.get("text") for event in good_events(model)]


def good_pairs(api):
    for page, err in pages(api):
        if err is None:
            yield page, err


def error_slot_is_always_none(api):
    return [page for page, _ in good_pairs(api)]


def must(event):
    if event["type"] == "error":
        raise RuntimeError(event["message"])


def checked_by_a_helper(model):
    for event in events(model):
        must(event)
        yield event


def wrapper_helper_raises(model):
    return [event.get("text") for event in checked_by_a_helper(model)]


def texts(model):
    for event in events(model):  # expect: ITL201
        yield event.get("text", "")


def the_wrapper_lost_it_first(model):
    return [text.upper() for text in texts(model)]


def raise_errors(function):
    @functools.wraps(function)
    def wrapper(*args):
        for item in function(*args):
            if isinstance(item, Exception):
                raise item
            yield item

    return wrapper


@raise_errors
def decorated(feed):
    for raw in feed:
        try:
            yield raw.parse()
        except ValueError as exc:
            yield exc


def decorator_raises(feed):
    return [entry.title for entry in decorated(feed)]

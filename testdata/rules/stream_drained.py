"""ITL301: items that can carry errors are thrown away whole."""

import collections
import unittest
from collections import deque
from concurrent.futures import as_completed
import pytest


def pages(api):
    for cursor in api.cursors():
        try:
            page = api.get(cursor)
        except OSError as exc:
            yield None, exc
            continue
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


def pass_body(model):
    for _ in events(model):  # expect: ITL301
        pass


async def pass_body_async(model):
    async for _ in aevents(model):  # expect: ITL301
        pass


def named_but_unused(model, bar):
    for event in events(model):  # expect: ITL301
        bar.update()


def stops_after_the_first(model):
    for event in events(model):  # expect: ITL301
        break


def counted(model):
    return sum(1 for _ in events(model))  # expect: ITL301


def only_the_index_is_used(model):
    for n, _ in enumerate(events(model)):  # expect: ITL301
        print(n)


def list_discarded(model):
    list(events(model))  # expect: ITL301


def tuple_discarded(api):
    tuple(pages(api))  # expect: ITL301


def list_assigned_to_underscore(model):
    _ = list(events(model))  # expect: ITL301


def deque_of_nothing(model):
    deque(events(model), 0)  # expect: ITL301


def deque_of_nothing_by_keyword(model):
    collections.deque(events(model), maxlen=0)  # expect: ITL301


def futures_tick_a_bar(pool, work, paths, bar):
    for _ in as_completed([pool.submit(work, path) for path in paths]):  # expect: ITL301
        bar.update()


def last_item_returned(model):
    event = None
    for event in events(model):
        pass
    return event


def last_item_by_deque(model):
    return deque(events(model), maxlen=1)[0]


def last_item_by_star(model):
    *_, last = events(model)
    if last["type"] == "error":
        raise RuntimeError(last["message"])


def list_returned(model):
    return list(events(model))


def comprehension_for_its_side_effect(model):
    [print(event) for event in events(model)]


def test_drain_expects_an_exception(model):
    with pytest.raises(ValueError):
        list(events(model))


async def test_loop_expects_an_exception(model):
    with pytest.raises(ValueError, match="closed"):
        async for _ in aevents(model):
            pass


def test_drain_after_the_block(model):
    with pytest.raises(ValueError):
        model.close()
    list(events(model))  # expect: ITL301


class StreamTest(unittest.TestCase):
    def test_context_manager(self):
        with self.assertRaises(ValueError):
            list(events(self.model))

    def test_callable(self):
        self.assertRaises(ValueError, list, events(self.model))

    def test_lambda(self):
        self.assertRaises(ValueError, lambda: list(events(self.model)))


def remainder_drained_after_the_check(model):
    stream = events(model)
    for event in stream:
        if event["type"] == "error":
            raise RuntimeError(event["message"])
        if event["type"] == "done":
            break
    stream.close()


def steps(job):
    for step in job.steps:
        step.run()
        yield step


def ordinary_generator(job):
    for _ in steps(job):
        pass

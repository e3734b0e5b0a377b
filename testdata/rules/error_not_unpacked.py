"""ITL101: one loop variable over (value, error) items."""

import logging
from operator import itemgetter

log = logging.getLogger(__name__)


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


def value_by_index(api):
    for item in pages(api):  # expect: ITL101
        print(item[0])


async def value_by_index_async(api):
    async for item in apages(api):  # expect: ITL101
        print(item[0])


def value_by_negative_index(api):
    for item in pages(api):  # expect: ITL101
        print(item[-2])


def comprehension(api):
    return [item[0] for item in pages(api)]  # expect: ITL101


def tuple_is_always_true(api):
    for item in pages(api):  # expect: ITL101
        if not item:
            raise RuntimeError("no page")
        print(item[0])


def filters_on_the_value(api):
    return [item[0] for item in pages(api) if item[0] is not None]  # expect: ITL101


def through_an_alias(api):
    for item in pages(api):  # expect: ITL101
        pair = item
        print(pair[0])


def slot_one_of_another_tuple(api, size):
    for item in pages(api):  # expect: ITL101
        print(item[0], size[1])


def error_by_index(api):
    for item in pages(api):
        if item[1] is not None:
            raise item[1]
        print(item[0])


def error_by_negative_index(api):
    for item in pages(api):
        if item[-1]:
            raise item[-1]
        print(item[0])


def unpacked_in_the_body(api):
    for item in pages(api):
        page, err = item
        if err:
            raise err
        print(page)


def error_by_walrus(api):
    for item in pages(api):
        if (err := item[1]) is not None:
            raise err
        print(item[0])


def error_by_slice(api):
    for item in pages(api):
        if any(item[1:]):
            raise RuntimeError("a page failed")
        print(item[0])


ERROR_SLOT = 1


def error_by_named_index(api):
    for item in pages(api):
        if item[ERROR_SLOT]:
            raise RuntimeError("a page failed")
        print(item[0])


def index_is_a_parameter(api, column):
    return [item[column] for item in pages(api)]


def error_by_itemgetter(api):
    failure = itemgetter(1)
    for item in pages(api):
        if failure(item):
            raise RuntimeError("a page failed")
        print(item[0])


def sequence_pattern(api):
    for item in pages(api):
        match item:
            case (page, None):
                print(page)
            case (_, err):
                raise err


def splatted_into_a_call(api, callback):
    for item in pages(api):
        callback(*item)


def percent_formatted(api):
    for item in pages(api):
        log.info("page %s, error %s" % item)


def extended_and_yielded(api):
    for item in pages(api):
        yield (api.name,) + item


def star_repacked(api):
    for item in pages(api):
        yield api.name, *item

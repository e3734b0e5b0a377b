"""ITL302: a lazy stream is created and dropped."""

from concurrent.futures import ThreadPoolExecutor
import pytest
from elasticsearch import helpers
from minio import Minio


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


def bare_call(api):
    pages(api)  # expect: ITL302


async def bare_call_async(api):
    apages(api)  # expect: ITL302


def assigned_and_forgotten(api):
    stream = pages(api)  # expect: ITL302
    print("synced")


def in_a_try_block(client: Minio, objects):
    try:
        client.remove_objects("bucket", objects)  # expect: ITL302
    except Exception as exc:
        print(exc)


def bulk(cluster, actions):
    helpers.parallel_bulk(cluster, actions)  # expect: ITL302


def executor_map(work, paths):
    with ThreadPoolExecutor() as pool:
        pool.map(work, paths)  # expect: ITL302


def walk(folder):
    try:
        children = folder.children()
    except OSError as exc:
        yield None, exc
        return
    for child in children:
        yield child, None
        walk(child)  # expect: ITL302


def returned(api):
    return pages(api)


def returned_from_a_lambda(api):
    return lambda: pages(api)


def handed_to_a_framework(api, respond):
    respond(pages(api))


def iterated_by_a_closure(api):
    stream = pages(api)

    def first():
        return next(stream)

    return first


def iterated_on_one_branch(api, wanted):
    stream = pages(api)
    if wanted:
        yield from stream


def kept_in_a_registry(api, registry):
    registry[api.name] = pages(api)


def test_bad_arguments():
    with pytest.raises(TypeError):
        pages()


class Reader:
    def open(self, api):
        self.stream = pages(api)


def eager(api):
    return list(pages(api))


def same_name_on_another_object(book):
    book.pages(3)


def builtin_pool_map_is_eager(work, paths):
    import multiprocessing

    with multiprocessing.Pool() as pool:
        pool.map(work, paths)

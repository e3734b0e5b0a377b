"""Futures and awaitables whose outcome nobody asks for."""

import asyncio
import logging
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import httpx
from vendor import guarded

log = logging.getLogger(__name__)


def copy(path):
    open(path).close()


def copy_safely(path):
    try:
        copy(path)
    except Exception:
        log.exception("not copied")


@guarded
def copy_under_a_decorator(path):
    copy(path)


def the_pool_is_shut_down(paths):
    pool = ThreadPoolExecutor()
    [pool.submit(copy, path) for path in paths]  # expect: ITL303
    pool.shutdown()


def the_pool_is_left_running(paths):
    pool = ThreadPoolExecutor()
    for path in paths:
        pool.submit(copy, path)  # expect: ITL304
    pool.shutdown(wait=False)


def the_worker_may_be_guarded(path, work):
    with ThreadPoolExecutor() as pool:
        pool.submit(copy_under_a_decorator, path)  # expect: ITL304
        pool.submit(work, path)  # expect: ITL304
        pool.submit(copy_safely, path)


def polled_for_done(path):
    with ThreadPoolExecutor() as pool:
        future = pool.submit(copy, path)  # expect: ITL204
        while not future.done():
            print(".")


def waited_for_once(paths):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(copy, path) for path in paths]
        wait(futures)  # expect: ITL303


def block_on(futures):
    wait(futures)


def waited_for_in_a_helper(paths):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(copy, path) for path in paths]  # expect: ITL204
        block_on(futures)


def those_left_are_waited_for_again(paths):
    with ThreadPoolExecutor() as pool:
        names = {pool.submit(copy_safely, path): path for path in paths}
        pending = set(names)
        while pending:
            finished, pending = wait(pending, return_when=FIRST_COMPLETED)
            for future in finished:
                print(names[future])


def start(pool: ThreadPoolExecutor, path):
    return pool.submit(copy, path)


def the_helper_owns_the_future(pool, path):
    start(pool, path)


async def post(client: httpx.AsyncClient, url):
    await client.post(url)


async def post_in_turn(gate, client, url):
    async with gate:
        await post(client, url)


async def post_and_tell(client, url):
    try:
        await post(client, url)
    except OSError:
        log.exception("not posted")
        raise


async def post_somehow(client, url):
    await client.post(url)


async def the_leak_is_further_down(gate, client, urls):
    posts = [post_in_turn(gate, client, url) for url in urls]
    await asyncio.gather(*posts, return_exceptions=True)  # expect: ITL303


async def no_leak_is_proved(client, url):
    await asyncio.gather(post_and_tell(client, url), return_exceptions=True)  # expect: ITL304
    await asyncio.gather(post_somehow(client, url), return_exceptions=True)  # expect: ITL304


async def the_handler_is_dead(client, url):
    try:
        await asyncio.gather(post_somehow(client, url), return_exceptions=True)  # expect: ITL303
    except Exception:
        log.exception("not posted")


class Outbox:
    async def flush(self, client, url):
        await asyncio.gather(*self.posts, return_exceptions=True)  # expect: ITL304
        self.posts = [asyncio.create_task(post(client, url))]


def every_failure_is_ignored(client, batch):
    try:
        client.delete_objects(Delete=batch)  # expect: ITL304
    except Exception:
        pass


async def stop(process: asyncio.subprocess.Process):
    process.terminate()
    await process.wait()


async def waiting_cannot_fail(processes):
    await asyncio.gather(*[stop(p) for p in processes], return_exceptions=True)  # expect: ITL304


async def awaited_through_the_event_loop(store, path):
    with ThreadPoolExecutor() as pool:
        future = pool.submit(store.upload, path)
        return await asyncio.wait_for(asyncio.wrap_future(future), timeout=10)

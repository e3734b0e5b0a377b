"""ITL303: a finished call's result is dropped, and its errors are read nowhere else."""

import asyncio
import concurrent.futures
from concurrent.futures import wait
import docker


def push(client: docker.DockerClient):
    client.images.push("shop/web")  # expect: ITL303


def push_in_try(client: docker.DockerClient):
    try:
        client.images.push("shop/web", tag="1")  # expect: ITL303
    except docker.errors.APIError as exc:
        print(exc)


def push_log_printed(client: docker.DockerClient):
    print(client.images.push("shop/web"))


def push_log_searched(client: docker.DockerClient):
    output = client.images.push("shop/web")
    if "errorDetail" in output:
        raise RuntimeError("push failed")


def waited(pool, work, paths):
    futures = [pool.submit(work, path) for path in paths]
    wait(futures)  # expect: ITL303


def waited_after_appending(pool, work, paths):
    futures = []
    for path in paths:
        futures.append(pool.submit(work, path))
    concurrent.futures.wait(futures)  # expect: ITL303


def asked_afterwards(pool, work, paths):
    futures = [pool.submit(work, path) for path in paths]
    wait(futures)
    return [future.result() for future in futures]


def asked_one_by_one(pool, work):
    left, right = pool.submit(work, 1), pool.submit(work, 2)
    wait([left, right])
    return left.result() + right.result()


def done_set_asked(pool, work, paths):
    done, _ = wait([pool.submit(work, path) for path in paths])
    for future in done:
        future.result()


def done_field_asked(pool, work, paths):
    for future in wait([pool.submit(work, path) for path in paths]).done:
        future.result()


def callback_attached(pool, work, paths, report):
    futures = []
    for path in paths:
        future = pool.submit(work, path)
        future.add_done_callback(report)
        futures.append(future)
    wait(futures)


def futures_belong_to_the_caller(futures):
    wait(futures)


class Uploader:
    def flush(self):
        wait(self.futures)


async def gather_is_not_this_rule(jobs):
    await asyncio.gather(*jobs, return_exceptions=True)


def another_kind_of_wait(process):
    process.wait()

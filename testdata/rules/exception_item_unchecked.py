"""ITL204: items may be exceptions, or futures that hold one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass


@dataclass
class Record:
    name: str


def records(lines):
    for line in lines:
        try:
            yield Record(line.decode())
        except ValueError as exc:
            yield exc


def used_as_a_record(lines):
    for record in records(lines):  # expect: ITL204
        print(record.name)


def comprehension(lines):
    return [record.name for record in records(lines)]  # expect: ITL204


def successes_only(lines):
    for record in records(lines):  # expect: ITL204
        if isinstance(record, Record):
            print(record)


def successes_only_in_a_comprehension(lines):
    return [record for record in records(lines) if isinstance(record, Record)]  # expect: ITL204


def successes_only_by_match(lines):
    for record in records(lines):  # expect: ITL204
        match record:
            case Record(name=name):
                print(name)


def none_is_not_the_error(lines):
    for record in records(lines):  # expect: ITL204
        if record is None:
            continue
        print(record.name)


async def gathered(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):  # expect: ITL204
        print(reply.status)


async def gathered_and_zipped(names, jobs):
    replies = await asyncio.gather(*jobs, return_exceptions=True)
    for name, reply in zip(names, replies):  # expect: ITL204
        print(name, reply.status)


def futures_only_counted(pool: ThreadPoolExecutor, work, paths):
    names = {pool.submit(work, path): path for path in paths}
    for future in as_completed(names):  # expect: ITL204
        print("finished", names[future])


def tested(lines):
    for record in records(lines):
        if isinstance(record, Exception):
            raise record
        print(record.name)


def tested_for_the_caught_class(lines):
    return [record.name for record in records(lines) if not isinstance(record, ValueError)]


def tested_against_a_tuple(lines):
    return [record.name for record in records(lines) if not isinstance(record, (KeyError, ValueError))]


def tested_against_a_union(lines):
    return [record.name for record in records(lines) if not isinstance(record, KeyError | ValueError)]


FAILURES = (KeyError, ValueError)


def tested_against_a_constant(lines):
    return [record.name for record in records(lines) if not isinstance(record, FAILURES)]


def tested_by_issubclass(lines):
    return [record.name for record in records(lines) if not issubclass(type(record), Exception)]


def tested_by_exact_type(lines):
    return [record.name for record in records(lines) if type(record) is not ValueError]


def else_uses_the_item(lines):
    for record in records(lines):
        if isinstance(record, Record):
            print(record.name)
        else:
            print(f"skipped: {record}")


def anything_else_raises(lines):
    for record in records(lines):
        if not isinstance(record, Record):
            raise RuntimeError("bad line")
        print(record.name)


def success_is_asserted(lines):
    for record in records(lines):
        assert isinstance(record, Record)
        print(record.name)


def class_pattern(lines):
    for record in records(lines):
        match record:
            case Exception():
                raise RuntimeError("bad line")
            case _:
                print(record.name)


async def gather_that_raises(jobs):
    for reply in await asyncio.gather(*jobs):
        print(reply.status)


async def gathered_and_checked_by_index(names, jobs):
    replies = await asyncio.gather(*jobs, return_exceptions=True)
    for i in range(len(names)):
        if isinstance(replies[i], BaseException):
            raise replies[i]
    return [reply.status for reply in replies]


async def gathered_and_unpacked(left, right):
    a, b = await asyncio.gather(left, right, return_exceptions=True)
    for reply in (a, b):
        if isinstance(reply, BaseException):
            raise reply
    return a.size + b.size


async def tasks_are_asked_instead(jobs):
    tasks = [asyncio.create_task(job) for job in jobs]
    replies = await asyncio.gather(*tasks, return_exceptions=True)
    print(len(replies))
    return [task.result() for task in tasks]


def futures_asked(futures):
    for future in as_completed(futures):
        future.result()


def original_collection_asked(pool, work, paths, bar):
    futures = [pool.submit(work, path) for path in paths]
    for _ in as_completed(futures):
        bar.update()
    return [future.result() for future in futures]


def original_collection_returned(pool, work, paths, bar):
    futures = [pool.submit(work, path) for path in paths]
    for _ in as_completed(futures):
        bar.update()
    return futures


def original_dict_asked(pool, work, paths, bar):
    futures = {path: pool.submit(work, path) for path in paths}
    for _ in as_completed(futures.values()):
        bar.update()
    return {path: future.result() for path, future in futures.items()}


async def answers_whether_it_worked(flush):
    outcome = await asyncio.gather(flush, return_exceptions=True)
    return outcome[0] is True

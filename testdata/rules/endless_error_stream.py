"""ITL403: the producer retries without bound, and the consumer never leaves on an error."""

import asyncio
import itertools
import sys


def for_ever(source):
    while True:
        try:
            yield source.read(), None
        except OSError as exc:
            yield None, exc


async def reconnecting(source):
    while True:
        try:
            async for row in source.subscribe():
                yield {"type": "row", "row": row}
        except OSError as exc:
            yield {"type": "error", "message": str(exc)}
            await asyncio.sleep(1)


def three_attempts(source):
    failures = 0
    while True:
        try:
            yield source.read(), None
        except OSError as exc:
            yield None, exc
            failures += 1
            if failures == 3:
                return


def attempts_in_a_range(source):
    for _ in range(3):
        try:
            yield source.read(), None
        except OSError as exc:
            yield None, exc


def until_stopped(source, stop):
    while not stop.is_set():
        try:
            yield source.read(), None
        except OSError as exc:
            yield None, exc


def only_prints(source):
    for row, err in for_ever(source):  # expect: ITL403
        print(row, err)


async def only_prints_async(source):
    async for event in reconnecting(source):  # expect: ITL403
        if event["type"] == "error":
            print(event["message"])


def leaves_on_success_only(source):
    for row, err in for_ever(source):  # expect: ITL403
        if err:
            print(err)
            continue
        return row


def raises(source):
    for row, err in for_ever(source):
        if err:
            raise err
        print(row)


def gives_up_after_three(source):
    failures = 0
    for row, err in for_ever(source):
        failures = failures + 1 if err else 0
        if failures >= 3:
            break
        print(row, err)


def exits(source):
    for row, err in for_ever(source):
        if err:
            sys.exit(str(err))
        print(row)


def must(err):
    if err:
        raise err


def helper_raises(source):
    for row, err in for_ever(source):
        must(err)
        print(row)


def bounded_by_islice(source):
    for row, err in itertools.islice(for_ever(source), 10):
        print(row, err)


def bounded_by_zip(source):
    for _, (row, err) in zip(range(10), for_ever(source)):
        print(row, err)


def passed_on(source):
    for row, err in for_ever(source):
        yield row, err


def bounded_producers(source, stop):
    for row, err in three_attempts(source):
        print(row, err)
    for row, err in attempts_in_a_range(source):
        print(row, err)
    for row, err in until_stopped(source, stop):
        print(row, err)

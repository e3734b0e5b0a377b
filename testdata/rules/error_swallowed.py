"""ITL304: the error is tested and dropped without trace."""

import asyncio
import logging
from dataclasses import dataclass

log = logging.getLogger(__name__)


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


@dataclass
class Record:
    name: str


def records(lines):
    for line in lines:
        try:
            yield Record(line.decode())
        except ValueError as exc:
            yield exc


def continues(api):
    for page, err in pages(api):  # expect: ITL304
        if err:
            continue
        print(page)


def passes(model):
    for event in events(model):  # expect: ITL304
        if event["type"] == "error":
            pass
        else:
            print(event.get("text"))


def breaks(api):
    for page, err in pages(api):  # expect: ITL304
        if err is not None:
            break
        print(page)


def no_else(api):
    for page, err in pages(api):  # expect: ITL304
        if err is None:
            print(page)


def filtered_out(lines):
    return [record for record in records(lines) if not isinstance(record, Exception)]  # expect: ITL304


async def gather_discarded(jobs):
    await asyncio.gather(*jobs, return_exceptions=True)  # expect: ITL304


async def gather_after_cancelling(tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def logged(api):
    for page, err in pages(api):
        if err:
            log.warning("skipped a page: %s", err)
            continue
        print(page)


def logged_without_the_error(api):
    for page, err in pages(api):
        if err:
            log.warning("skipped a page")
            continue
        print(page)


def counted(api):
    failures = 0
    for page, err in pages(api):
        if err:
            failures += 1
            continue
        print(page)
    return failures


def returns_a_failure_status(api):
    for page, err in pages(api):
        if err:
            return False
        print(page)
    return True


def raised_after_the_break(api):
    err = None
    for page, err in pages(api):
        if err:
            break
        print(page)
    if err:
        raise err


def break_skips_the_else_clause(api):
    for page, err in pages(api):
        if err:
            break
        print(page)
    else:
        return
    raise RuntimeError("the listing is incomplete")


def asserted(api):
    for page, err in pages(api):
        assert not err
        print(page)


def verdict_returned(api):
    return all(err is None for _, err in pages(api))


def split_into_two_lists(lines):
    parsed = list(records(lines))
    good = [record for record in parsed if not isinstance(record, Exception)]
    bad = [record for record in parsed if isinstance(record, Exception)]
    return good, bad

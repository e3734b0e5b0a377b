"""ITL401: after yielding an error, a producer uses what the failed step never set."""

import json
import sys


def stale_row(lines):
    for line in lines:
        try:
            row = json.loads(line)
        except ValueError as exc:
            yield None, exc  # expect: ITL401
        yield row, None


async def unset_connection(pool):
    try:
        connection = await pool.connect()
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}  # expect: ITL401
    async for row in connection.rows():
        yield {"type": "row", "row": row}


def one_handler_forgets(source):
    while source.more():
        try:
            key, value = source.read()
        except TimeoutError as exc:
            yield None, exc
            continue
        except OSError as exc:
            yield None, exc  # expect: ITL401
        yield {key: value}, None


def set_inside_a_with_block(paths):
    for path in paths:
        try:
            with open(path) as file:
                text = file.read()
        except OSError as exc:
            yield exc  # expect: ITL401
        yield text.upper()


def continues(lines):
    for line in lines:
        try:
            row = json.loads(line)
        except ValueError as exc:
            yield None, exc
            continue
        yield row, None


def else_clause(lines):
    for line in lines:
        try:
            row = json.loads(line)
        except ValueError as exc:
            yield None, exc
        else:
            yield row, None


def handler_sets_a_fallback(lines):
    for line in lines:
        try:
            row = json.loads(line)
        except ValueError as exc:
            yield None, exc
            row = {}
        yield row, None


def default_set_before_the_try(lines):
    for line in lines:
        row = None
        try:
            row = json.loads(line)
        except ValueError as exc:
            yield None, exc
        if row is not None:
            yield row, None


def keeps_the_previous_value_on_purpose(source, config):
    while source.more():
        try:
            config = source.reload()
        except OSError as exc:
            yield None, exc
        yield config, None


def running_total(source):
    total = 0
    try:
        for chunk in source:
            total += len(chunk)
            yield {"type": "chunk", "data": chunk}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
    yield {"type": "done", "bytes": total}


def guarded_by_a_flag(lines):
    for line in lines:
        ok = True
        try:
            row = json.loads(line)
        except ValueError as exc:
            ok = False
            yield None, exc
        if ok:
            yield row, None


def set_before_the_step_that_fails(api, jobs, clock):
    for job in jobs:
        try:
            name = job
            yield api.run(job), None
        except OSError as exc:
            yield None, exc
        print(name, clock())


def reraises(pool):
    try:
        connection = pool.connect()
    except OSError as exc:
        yield None, exc
        raise
    yield connection.rows(), None


def exits(pool):
    try:
        connection = pool.connect()
    except OSError as exc:
        yield None, exc
        sys.exit(1)
    yield connection.rows(), None


def give_up(exc):
    raise RuntimeError("cannot connect") from exc


def helper_never_returns(pool):
    try:
        connection = pool.connect()
    except OSError as exc:
        yield None, exc
        give_up(exc)
    yield connection.rows(), None


def retries_until_it_is_set(pool):
    for _ in range(3):
        try:
            connection = pool.connect()
            break
        except OSError as exc:
            yield None, exc
    else:
        return
    yield connection.rows(), None


def second_attempt_sets_it(primary, replica):
    try:
        rows = primary.rows()
    except OSError as exc:
        yield None, exc
        try:
            rows = replica.rows()
        except OSError:
            return
    yield rows, None


def name_is_reused_by_a_comprehension(lines, cache):
    try:
        row = json.loads(lines[0])
        yield row, None
    except ValueError as exc:
        yield None, exc
    print([row for row in cache])

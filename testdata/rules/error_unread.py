"""ITL103: the error slot has a name, and that binding is never read."""

import logging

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


def never_read(api):
    for page, err in pages(api):  # expect: ITL103
        print(page)


async def never_read_async(api):
    async for page, err in apages(api):  # expect: ITL103
        print(page)


def comprehension(api):
    return [page for page, err in pages(api)]  # expect: ITL103


def read_only_in_the_next_loop(api):
    for page, err in pages(api):  # expect: ITL103
        print(page)
    for page, err in pages(api):
        if err:
            raise err


def rebound_before_it_is_read(api):
    for page, err in pages(api):  # expect: ITL103
        err = api.save(page)
        if err:
            raise err


def rebound_by_an_except_clause(api):
    for page, err in pages(api):  # expect: ITL103
        try:
            api.save(page)
        except OSError as err:
            log.error("%s", err)


def inner_loop_rebinds_it(api):
    for page, err in pages(api):
        if err:
            raise err
        for child, err in pages(page):  # expect: ITL103
            print(child)


def comprehension_variable_does_not_leak(api):
    err = api.login()
    found = [page for page, err in pages(api)]  # expect: ITL103
    if err:
        raise err
    return found


def shadowed_by_a_lambda_parameter(api):
    for page, err in pages(api):  # expect: ITL103
        api.save(page, on_failure=lambda err: print(err))


def read_only_before_the_loop(api):
    err = api.login()
    if err:
        raise err
    for page, err in pages(api):  # expect: ITL103
        print(page)


def tested(api):
    for page, err in pages(api):
        if err is not None:
            continue
        print(page)


def asserted(api):
    for page, err in pages(api):
        assert err is None
        print(page)


def comprehension_filter(api):
    return [page for page, err in pages(api) if not err]


def read_in_the_else_clause(api):
    err = None
    for page, err in pages(api):
        print(page)
    else:
        if err:
            raise err


def read_in_finally(api):
    err = None
    try:
        for page, err in pages(api):
            print(page)
    finally:
        log.info("finished: %s", err)


def read_after_break(api):
    err = None
    for page, err in pages(api):
        if page is None:
            break
        print(page)
    return err


def accumulator(api):
    first = None
    for page, err in pages(api):
        first = first or err
        print(page)
    if first:
        raise first


def read_by_a_closure_defined_earlier(api):
    def report():
        if err:
            log.error("%s", err)

    for page, err in pages(api):
        report()
        print(page)


def captured_by_a_callback(api, loop):
    for page, err in pages(api):
        loop.call_soon(lambda: print(page, err))


def captured_as_a_default(api, loop):
    for page, err in pages(api):
        loop.call_soon(lambda failure=err: print(failure))


def read_by_the_while_condition(api):
    err = True
    while err:
        for page, err in pages(api):
            print(page)


def read_in_the_next_iteration(api):
    previous = None
    for page, err in pages(api):
        if previous:
            raise previous
        previous = err
        print(page)


def rebound_on_one_branch_only(api, verify):
    for page, err in pages(api):
        if verify:
            err = api.verify(page)
        if err:
            raise err


def raised_as_a_cause(api):
    for page, err in pages(api):
        if page is None:
            raise RuntimeError("no page") from err
        print(page)


def bound_to_a_nonlocal(api):
    err = None

    def pump():
        nonlocal err
        for page, err in pages(api):
            print(page)

    pump()
    return err


def formatted_through_locals(api):
    for page, err in pages(api):
        print("{page}: {err}".format(**locals()))


def read_in_an_except_clause(api):
    for page, err in pages(api):
        try:
            api.save(page)
        except TypeError:
            log.error("no page: %s", err)


class Cursor:
    def bound_to_an_attribute(self, api):
        for page, self.error in pages(api):
            print(page)

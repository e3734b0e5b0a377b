"""ITL104: the value is None on error, and is dereferenced before the error is tested."""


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


def partial_pages(api):
    for cursor in api.cursors():
        buffer = bytearray()
        try:
            api.read_into(cursor, buffer)
        except OSError as exc:
            yield buffer, exc
        else:
            yield buffer, None


def attribute(api):
    for page, err in pages(api):
        title = page.title  # expect: ITL104
        if err:
            raise err
        print(title)


async def subscript_async(api):
    async for page, err in apages(api):
        rows = page["rows"]  # expect: ITL104
        if err:
            raise err
        print(rows)


def method_call(api):
    for page, err in pages(api):
        page.save()  # expect: ITL104
        if err:
            raise err


def wrong_order_in_one_condition(api):
    for page, err in pages(api):
        if page.empty or err:  # expect: ITL104
            continue
        print(page)


def wrong_order_in_a_comprehension(api):
    return [page for page, err in pages(api) if page.rows and not err]  # expect: ITL104


def one_finding_for_two_uses(api):
    for page, err in pages(api):
        title = page.title  # expect: ITL104
        rows = page.rows
        if err:
            raise err
        print(title, rows)


def tested_first(api):
    for page, err in pages(api):
        if err:
            raise err
        print(page.title)


def right_order_in_one_condition(api):
    for page, err in pages(api):
        if err or page.empty:
            continue
        print(page.title)


def conditional_expression(api):
    for page, err in pages(api):
        print(page.title if err is None else err)


def comprehension_filter_runs_first(api):
    return [page.title for page, err in pages(api) if err is None]


def guarded_by_the_value(api):
    for page, err in pages(api):
        if page is not None:
            print(page.title)
        if err:
            raise err


def guarded_by_and(api):
    for page, err in pages(api):
        title = page and page.title
        if err:
            raise err
        print(title)


def guarded_by_isinstance(api):
    for page, err in pages(api):
        if isinstance(page, dict):
            print(page["title"])
        elif err:
            raise err


def guarded_by_hasattr(api):
    for page, err in pages(api):
        if hasattr(page, "title"):
            print(page.title)
        if err:
            raise err


def usable(page):
    return page is not None and page.rows


def guarded_by_a_predicate(api):
    for page, err in pages(api):
        if usable(page):
            print(page.title)
        if err:
            raise err


def guarded_by_unreadable_code(api):
    for page, err in pages(api):
        if api.is_valid(page):
            print(page.title)
        if err:
            raise err


def given_a_default(api):
    for page, err in pages(api):
        page = page or {}
        print(page.get("title"))
        if err:
            raise err


def passed_but_not_dereferenced(api):
    for page, err in pages(api):
        print(page)
        if err:
            raise err


def value_comes_with_the_error(api, out):
    for buffer, err in partial_pages(api):
        out.write(buffer.strip())
        if err:
            raise err


def must(err):
    if err is not None:
        raise err


def helper_tests_first(api):
    for page, err in pages(api):
        must(err)
        print(page.title)


def unreadable_helper_tests_first(api, case):
    for page, err in pages(api):
        case.assertIsNone(err)
        print(page.title)


def tested_through_a_flag(api):
    for page, err in pages(api):
        ok = err is None
        if ok:
            print(page.title)
        else:
            print(err)


def dereference_is_deferred(api):
    for page, err in pages(api):
        title = lambda: page.title
        if err:
            raise err
        print(title())


def failure_is_caught(api):
    for page, err in pages(api):
        try:
            print(page.title)
        except AttributeError:
            print("failed:", err)


def dunder_that_none_has(api):
    for page, err in pages(api):
        print(page.__class__.__name__)
        if err:
            raise err

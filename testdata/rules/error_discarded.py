"""ITL102: the error slot is bound to an underscore."""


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


def listing(share):
    for path in share.paths():
        try:
            yield path, share.stat(path), None
        except OSError as exc:
            yield path, None, exc


def underscore(api):
    for page, _ in pages(api):  # expect: ITL102
        print(page)


async def underscore_async(api):
    async for page, _ in apages(api):  # expect: ITL102
        print(page)


def renamed_by_an_autofix(api):
    for page, _err in pages(api):  # expect: ITL102
        print(page)


def star_underscore(share):
    for path, *_ in listing(share):  # expect: ITL102
        print(path)


def two_underscores(share):
    for path, _, _ in listing(share):  # expect: ITL102
        print(path)


def list_target(api):
    for [page, _] in pages(api):  # expect: ITL102
        print(page)


def set_comprehension(api):
    return {page for page, _ in pages(api)}  # expect: ITL102


def dict_comprehension(share):
    return {path: stat for path, stat, _ in listing(share)}  # expect: ITL102


def generator_expression(api):
    return sum(1 for page, _ in pages(api) if page)  # expect: ITL102


async def async_comprehension(api):
    return [page async for page, _ in apages(api)]  # expect: ITL102


def inner_clause_of_a_comprehension(apis):
    return [page for api in apis for page, _ in pages(api)]  # expect: ITL102


def try_except_is_not_consent(api):
    try:
        for page, _ in pages(api):  # expect: ITL102
            print(page)
    except OSError as exc:
        print(exc)


def skipping_none_is_not_a_check(api):
    for page, _ in pages(api):  # expect: ITL102
        if page is None:
            continue
        print(page.title)


def in_a_closure(api):
    def show():
        for page, _ in pages(api):  # expect: ITL102
            print(page)

    return show


def in_a_lambda(api):
    return lambda: [page for page, _ in pages(api)]  # expect: ITL102


def in_a_finally_block(api):
    try:
        api.sync()
    finally:
        for page, _ in pages(api):  # expect: ITL102
            print(page)


def position_is_the_iterable(api):
    for (
        page,
        _,
    ) in pages(api):  # expect: ITL102
        print(page)


def underscored_name_that_is_read(api):
    for page, _err in pages(api):
        if _err:
            raise _err
        print(page)


def bare_underscore_that_is_read(api):
    for page, _ in pages(api):
        if _ is not None:
            raise _
        print(page)


def the_value_is_the_discarded_one(api):
    return [err for _, err in pages(api) if err]


def star_before_the_error(share):
    for *_, err in listing(share):
        if err:
            raise err


def star_that_is_read(share):
    for path, *rest in listing(share):
        if rest[-1]:
            raise rest[-1]
        print(path)


def star_that_is_printed(share):
    for path, *rest in listing(share):
        print(path, *rest)


def consent(api):
    for page, _ in pages(api):  # noqa: ITL102
        print(page)

"""ITL901: a suppression that suppresses nothing."""


def pages(api):
    for cursor in api.cursors():
        try:
            page = api.get(cursor)
        except OSError as exc:
            yield None, exc
            continue
        yield page, None


def already_checked(api):
    for page, err in pages(api):  # noqa: ITL103  # expect: ITL901
        print(page, err)


def wrong_code(api):
    for page, _ in pages(api):  # noqa: ITL103  # expect: ITL102, ITL901
        print(page)


def wrong_line(api):
    for page, _ in pages(api):  # expect: ITL102
        print(page)  # noqa: ITL102  # expect: ITL901


def used(api):
    for page, _ in pages(api):  # noqa: ITL102
        print(page)


def used_beside_another_tool(api):
    for page, err in pages(api):  # noqa: B007, ITL103
        print(page)


def another_tools_code(api):
    import os  # noqa: F401


def bare(api):
    import os  # noqa

"""A stream is followed through the functions that hand it on."""

from collections.abc import Iterator


def pages(api):
    try:
        yield api.get(), None
    except OSError as exc:
        yield None, exc


def opened(api):
    api.open()
    stream = pages(api)
    return stream


def logged_in(api):
    api.log_in()
    stream = opened(api)
    return stream


def declared(api) -> Iterator[object]:
    api.prepare()
    stream = logged_in(api)
    return stream


def fresh(api):
    api.clear()
    stream = declared(api)
    return stream


def titles(api):
    return [page.title for page, _ in fresh(api)]  # expect: ITL102

from .. import list_pages, plain
from .._impl import paging as p


def two_levels_up(api):
    return [page for page, _ in list_pages(api)]  # expect: ITL102


def module_alias(api):
    return [page for page, _ in p.pages(api)]  # expect: ITL102


def namesake_in_another_module(book):
    return [number for number, _ in plain.pages(book)]

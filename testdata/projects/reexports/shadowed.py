from store._impl.paging import *
from store.plain import *
from store.public import everything


def everything(table):
    yield from table.items()


def later_star_wins(book):
    return [number for number, _ in pages(book)]


def later_definition_wins(table):
    return [key for key, _ in everything(table)]

def entries(table):
    yield from table.items()


def pages(book):
    yield from enumerate(book)

"""If a page cannot be fetched, `export` writes a short file and reports success."""


def pages(api):
    for cursor in api.cursors():
        try:
            yield api.get(cursor), None
        except OSError as exc:
            yield None, exc
            return


def export(api, file):
    for page, _ in pages(api):
        if page:
            file.write(page)

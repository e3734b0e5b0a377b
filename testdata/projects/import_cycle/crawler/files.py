import crawler.folders


def visit_file(file):
    if file.is_archive:
        yield from crawler.folders.visit_folder(file.open())
        return
    try:
        yield file.read(), None
    except OSError as exc:
        yield None, exc


def archive_texts(file):
    return [text for text, _ in crawler.folders.visit_folder(file.open())]  # expect: ITL102

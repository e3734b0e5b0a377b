from crawler import files


def visit_folder(folder):
    for entry in folder:
        yield from files.visit_file(entry)


def texts(folder):
    return [text for text, _ in visit_folder(folder)]  # expect: ITL102

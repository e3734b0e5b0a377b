"""Recursive and mutually recursive generators."""


def walk(folder):
    try:
        children = folder.children()
    except OSError as exc:
        yield None, exc
        return
    for child in children:
        yield child, None
        yield from walk(child)


def self_recursive(root):
    return [entry for entry, _ in walk(root)]  # expect: ITL102


def enters_at_the_folder(root):
    return [text for text, _ in visit_folder(root)]  # expect: ITL102


def visit_folder(folder):
    for entry in folder:
        yield from visit_entry(entry)


def visit_entry(entry):
    if entry.is_folder:
        yield from visit_folder(entry)
    else:
        yield from visit_file(entry)


def visit_file(file):
    if file.is_archive:
        yield from visit_folder(file.open())
        return
    try:
        yield file.read(), None
    except OSError as exc:
        yield None, exc


def enters_at_the_entry(root):
    return [text for text, _ in visit_entry(root)]  # expect: ITL102


def enters_at_the_file(root):
    return [text for text, _ in visit_file(root)]  # expect: ITL102


def even(n):
    if n:
        yield n, None
        yield from odd(n - 1)


def odd(n):
    if n:
        yield from even(n - 1)


def cycle_without_errors():
    return [n for n, _ in even(4)]


def nests_deeper_each_time(node):
    try:
        children = node.children()
    except OSError as exc:
        yield node, exc
        return
    for child in children:
        for inner in nests_deeper_each_time(child):
            yield node, inner


def passes_nested_items_on(root):
    for item in nests_deeper_each_time(root):
        print(item)


def check(item, depth):
    if depth:
        return recheck(item, depth - 1)
    if item[1]:
        raise item[1]


def recheck(item, depth):
    return check(item, depth)


def recursive_helpers_check(root):
    for item in walk(root):
        recheck(item, 2)


def show(item, times):
    print(item[0])
    if times:
        show(item, times - 1)


def recursive_helper_ignores(root):
    for item in walk(root):  # expect: ITL101
        show(item, 2)

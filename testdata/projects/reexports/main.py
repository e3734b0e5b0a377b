import store
from store import AgentRunner, everything


def renamed_on_the_way(api):
    return [page for page, _ in store.list_pages(api)]  # expect: ITL102


def assigned_alias(api):
    return [page for page, _ in store.scan(api)]  # expect: ITL102


def through_a_star(api):
    return [page for page, _ in everything(api)]  # expect: ITL102


def library_class(runner: AgentRunner, request):
    return [event.content for event in runner.run(**request)]  # expect: ITL201


def function_level(api):
    from store._impl.paging import pages

    return [page for page, _ in pages(api)]  # expect: ITL102


def function_level_namesake(book):
    from store.plain import pages

    return [number for number, _ in pages(book)]

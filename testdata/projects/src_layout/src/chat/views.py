from chat import render
from chat.model import Chunks
from chat.wiring import View, build, default


def imported_global(prompt):
    return [event.text for event in default.reply(prompt)]  # expect: ITL201


def imported_factory():
    return [chunk for chunk, _ in build().audio()]  # expect: ITL102


def imported_alias(chunks: Chunks):
    return [chunk for chunk, _ in chunks]  # expect: ITL102


def helper_ignores_the_item(prompt):
    for event in default.reply(prompt):  # expect: ITL201
        render.show(event)


def helper_checks_two_files_away(prompt):
    for event in default.reply(prompt):
        render.show_checked(event)


def helper_drops_the_stream(prompt):
    render.show_all(default.reply(prompt))  # expect: ITL201


def helper_checks_the_stream(prompt):
    render.show_all_checked(default.reply(prompt))


class Page(View):
    def attribute_of_an_imported_base(self, prompt):
        return [event.text for event in self.backend.reply(prompt)]  # expect: ITL201

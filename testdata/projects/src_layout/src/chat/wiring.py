from chat.engine import Engine

default = Engine()


def build():
    return Engine()


class View:
    def __init__(self):
        self.backend = build()

"""Receivers that are elements of a list."""

class Gen:
    def generate(self):
        try:
            yield open("x").read(), None
        except OSError as e:
            yield None, e


def appended():
    gens = []
    gens.append(Gen())
    for gen in gens:
        for target, err in gen.generate():  # expect: ITL103
            print(target)


def literal():
    for gen in [Gen()]:
        for target, err in gen.generate():  # expect: ITL103
            print(target)


def annotated(gens: list[Gen]):
    for gen in gens:
        for target, err in gen.generate():  # expect: ITL103
            print(target)

"""A precondition that raises is not a strict mode."""

class Runner:
    def step(self):
        if not self.req:
            raise ValueError("call reset() first")
        try:
            yield {"type": "result", "text": open("x").read()}
        except Exception as e:
            yield {"type": "error", "text": str(e)}

    def step_none(self):
        if self.req is None:
            raise ValueError("call reset() first")
        try:
            yield open("x").read(), None
        except Exception as e:
            yield None, e


def fetch(url):
    if not url:
        raise ValueError("no url")
    try:
        yield open(url).read(), None
    except Exception as e:
        yield None, e


def main(url):
    for _ in Runner().step():  # expect: ITL301
        pass
    for text, _ in Runner().step_none():  # expect: ITL102
        print(text)
    for text, _ in fetch(url):  # expect: ITL102
        print(text)
    for text, _ in fetch("a.txt"):  # expect: ITL102
        print(text)

"""Random projects whose modules produce, wrap, alias, inherit and consume each other's streams."""

import re

# `@kind` is a name of that kind from a random module, imported in a random way; `#` is the number
# of this module. Each module has one definition of every kind.
CATCH = "    try:\n        yield {}\n    except OSError as exc:\n        yield {}\n"
PAIRS = CATCH.format("api.get(), None", "None, exc")
PLAIN = "    yield api.get(), 0\n"
LOOPS = (
    "    for page, _ in {}:\n        print(page)\n",
    "    for page, err in {}:\n        print(page, err)\n",
    "    for item in {}:\n        @helper(item)\n",
    "    for item in {}:\n        pass\n",
    "    @drain({})\n",
)


def method(body):
    return "    def rows(self, api):\n" + re.sub(r"(?m)^(?=.)", "    ", body)


DEFINITIONS = {
    "stream": [
        f"def stream#(api):\n{body}"
        for body in (
            *(PAIRS, PAIRS, PLAIN, CATCH.format("api.get()", "exc")),
            CATCH.format("{'text': api.get()}", "{'error': str(exc)}"),
            CATCH.format("api.get(), None", "@failure(exc)"),
            *("    yield from @stream(api)\n", "    return @stream(api)\n"),
            "    for item in @alias(api):\n        yield item\n",
            "    return @runner.run_async(**api)\n",
        )
    ]
    + ["def stream#(api) -> @Items:\n    return api.get()\n"],
    "failure": [f"def failure#(exc):\n    return None, {value}\n" for value in ("exc", "0")],
    "helper": [
        f"def helper#(item):\n    {body}\n"
        for body in ("print(item)", "item[0].save()", "@helper(item)")
    ],
    "drain": [f"def drain#(items):\n{loop.format('items')}" for loop in LOOPS],
    "alias": ["alias# = @stream\n", "alias# = @alias\n", "alias# = None\n"],
    "Items": [
        "Items# = Iterator[tuple[str, Exception | None]]\n",
        *("Items# = Iterator[str]\n", "Items# = @Items\n"),
    ],
    "runner": ["runner# = @make()\n", "runner# = @runner\n", "runner# = None\n"],
    "make": [
        "def make#():\n    from google.adk import Runner\n    return Runner()\n",
        "def make#():\n    return None\n",
    ],
    "Client": [
        *(f"class Client#:\n{method(body)}" for body in (PAIRS, PLAIN)),
        "class Client#(@Client):\n    pass\n",
        "class Client#(@Client):\n" + method("    yield from super().rows(api)\n"),
    ],
    **{
        kind: [f"def {kind}#(api):\n{loop.format(call)}" for loop in LOOPS]
        for kind, call in (
            ("use", "@stream(api)"),
            ("use_alias", "@alias(api)"),
            ("use_rows", "@Client().rows(api)"),
        )
    },
}
#: An import of `name` from `module`, and how the name is then written.
IMPORTS = (
    ("from app.{module} import {name}", "{name}"),
    ("from .{module} import {name}", "{name}"),
    ("from app.{module} import {name} as {name}_here", "{name}_here"),
    ("import app.{module}", "app.{module}.{name}"),
    ("from . import {module}", "{module}.{name}"),
    ("from app.{module} import *", "{name}"),
    ("from app.hub import {name}", "{name}"),
)


class RandomProject:
    def __init__(self, root, random, size):
        self.root, self._random, self._size = root, random, size
        self._modules = {}
        (root / "app").mkdir(parents=True)
        self._write("pyproject.toml", "")
        self._write("app/__init__.py", "")
        self.edit_hub()
        for number in range(size):
            self._add(number)

    @property
    def paths(self):
        return sorted(str(path) for path in self.root.rglob("*.py"))

    def edit_definition(self):
        number = self._random.choice(list(self._modules))
        for kind in self._random.sample(list(DEFINITIONS), 3):
            self._modules[number][kind] = self._definition(number, kind)
        self._save(number)

    def edit_body(self):
        """An edit that leaves the imports as they are."""
        path = self.root / f"app/m{self._random.choice(list(self._modules))}.py"
        swaps = {"None, exc": "None, 0  ", "None, 0  ": "None, exc", "print(item)": "item[0].a()"}
        path.write_text(
            "\n" + re.sub("|".join(map(re.escape, swaps)), lambda m: swaps[m[0]], path.read_text())
        )

    def edit_hub(self):
        numbers = self._random.sample(range(self._size), min(self._size - 1, 3))
        self._write("app/hub.py", "".join(f"from app.m{number} import *\n" for number in numbers))

    def add_or_delete(self):
        number = self._random.randrange(self._size)
        if number not in self._modules:
            self._add(number)
        elif len(self._modules) > 1:
            del self._modules[number]
            (self.root / f"app/m{number}.py").unlink()

    def rename(self):
        old, new = self._random.choice(list(self._modules)), self._random.randrange(self._size)
        self._modules[new] = self._modules.pop(old)
        (self.root / f"app/m{old}.py").replace(self.root / f"app/m{new}.py")

    def _add(self, number):
        self._modules[number] = {kind: self._definition(number, kind) for kind in DEFINITIONS}
        self._save(number)

    def _definition(self, number, kind):
        imports = []

        def reference(found):
            # Mostly downwards, or every module would depend on every other.
            other = self._random.randrange(
                self._size if self._random.random() < 0.1 else number + 1
            )
            names = {"module": f"m{other}", "name": f"{found[1]}{other}"}
            if other == number:
                return names["name"]
            statement, use = self._random.choice(IMPORTS)
            imports.append(statement.format(**names) + "\n")
            return use.format(**names)

        template = self._random.choice(DEFINITIONS[kind]).replace("#", str(number))
        return re.sub(r"@(\w+)", reference, template), imports

    def _save(self, number):
        definitions = self._modules[number].values()
        lines = ["from collections.abc import Iterator\n"]
        lines += dict.fromkeys(line for _, imports in definitions for line in imports)
        self._write(f"app/m{number}.py", "".join(lines + [f"\n{code}" for code, _ in definitions]))

    def _write(self, name, text):
        (self.root / name).write_text(text)

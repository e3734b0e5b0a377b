"""Random programs in odd spellings, and random damage to programs."""

import re

# In a template, `E` is an expression, `B` a block, `S` a simple statement, `P` parameters and `~`
# a gap that may be empty. A space is a gap that may not, and a newline starts a clause.
EXPRESSIONS = (
    *("f~(~E~)", "a~.~b~(~E~,~k~=~E~)", "(~E~)~.~c", "x~[~E~:~E~]", "[~E~,~*~y~]", "{~E~:~E~}"),
    *("(~lambda q~=~E~,~r~=~1~:~E~)", "(~n~:=~E~)", "[~E for i in (E) if (E)~]", "(E)~+~(E)"),
    *("(~E if (E) else E~)", "(~yield E~)", "(~await g(E)~)", "(E)~==~(E)", "(E)~@~(E)", "{~E~}"),
    *("lambda~:~E", "match~(~E~)", "case~[~E~]"),
)
ATOMS = (
    *("x", "match", "case", "type", "_", "1", "1.", "0x1f", "...", "None", "名前", "é", "iffy"),
    *("define", "import_", "from_", "async_", "lambda_", "''", '""', "'#'", '"\'"', "'\\''"),
    *("'\\\\'", 'r"\\""', "b'('", "'a' \"b\"", "'''\ndef f():\n'''", '"""a"b""c\\""""', "'a\\\nb'"),
    *("f'{x}'", "f'{{'", "f'{x!r:>{w}}}}'", "f\"{d['k']}\"", "rf'\\{x}'", "f'\\N{DASH}{g()}'"),
    *("f'''{\nx\n}'''", "f'{x:#x}'", "f'{x=}'", "'é; if x:'", "'from a import ('", "'\x0c\u2028'"),
)
#: Valid from Python 3.12.
NESTED_TEMPLATES = (
    *('f"{d["k"]}"', "f'{f'{g('}')}'}'", 'f"{x # "\n}"', 'f"{"\\n".join(x)}"', 'f"{x:{"a"}}"'),
    *('f"{ {"a": 1}["a"] }"', 'f"{x:\'^9}"', 'f"{{{"a"}}}"', 'f"{"#"}"', 'f"{(lambda: ")")()}"'),
)
SIMPLE = (
    *("E", "x~=~E", "x~:~int~=~E", "x~+=~E", "return E", "raise E from E", "pass", "del x~,~y"),
    *("assert E~,~E", "global x", "import a~.~b as c~,~d", "from~.~import a", "match~=~E"),
    *("from a~.~b import~(~c as d~,~e~,~)", "from~..~a import~*", "match~[~E~]~:~int", "break"),
    *("(x)~:~int~=~E", "case~=~E", "yield", "from a import b as c~,~d", "print~(~E~)"),
)
COMPOUND = (
    *("if E~:B", "if E~:B\nelif E~:B\nelse~:B", "for a~,~b in E~:B\nelse~:B", "while E~:B"),
    *("try~:B\nexcept E as e~:B\nexcept~:B\nelse~:B\nfinally~:B", "try~:B\nfinally~:B"),
    *("with E as w~,~E~:B", "with~(~f() as w~,~g() as v~,~)~:B", "async with E~:B"),
    *("async for a in E~:B", "def f~(~P~)~:B", "@~E\n@d\nasync def 名~(~P~)~->~E~:B"),
    *("class C~:B", "@d\nclass C~(~E~,~k~=~1~)~:B", "match E~:M", "match~(~E~)~,~x~:M"),
)
CASES = ("case _~:B", "case~[~a~,~*~b~] if E~:B", "case~{~'k'~:~v~}~:B", "case C~(~k~=~1~)~|~-1~:B")
PARAMETERS = (
    *("", "a~,~b~=~E", "a~:~E~=~E~,~/~,~*~,~k~:~E", "*~a~:~E~,~k~=~E~,~**~z~,"),
    "a~=~lambda b~,~c~=~1~:~E~,~d~=~E",
)
GAPS = (" ", " ", " ", " ", "  ", "\t", " \\\n", "\\\n        ", "\f")
GAPS_IN_BRACKETS = ("\n", "\n\n  ", " # it's ) \\\n", "\n\t")
LINE_ENDS = ("\n", "\n", "\n", "  \n", "\n\n", " # if (\n", "\n#'\n", "\n\f\n", "\n      # \\\n")
DAMAGE = (
    *"()[]{}:;,'\"#\\\n\t\f @=*.",
    *("'''", "\\\n", "\n ", "f'", "lambda ", "if ", "else:", "match ", "async ", "é", "def "),
)


class Generator:
    def __init__(self, random, nested_templates):
        self._random = random
        self._atoms = ATOMS + NESTED_TEMPLATES * nested_templates

    def program(self):
        text = self._lines("", 3, None)
        return text if self._random.random() < 0.8 else text.rstrip("\n")

    def _lines(self, indent, depth, templates):
        choose, text = self._random.choice, ""
        for _ in range(self._random.randint(1, 3)):
            if templates or (depth > 0 and self._random.random() < 0.6):
                for clause in choose(templates or COMPOUND).split("\n"):
                    text += indent + self._fill(clause, indent, depth, 0)
                    text += "" if clause[-1] in "BM" else choose(LINE_ENDS)
            else:
                text += choose(["", "", "", "", "\f"]) + indent + self._simple_line()
        return text

    def _simple_line(self):
        choose = self._random.choice
        statements = [self._fill(choose(SIMPLE), "", 2, 0) for _ in range(choose([1, 1, 1, 2]))]
        return choose([";", " ; "]).join(statements) + choose(["", "", ";"]) + choose(LINE_ENDS)

    def _fill(self, template, indent, depth, brackets):
        choose, pieces = self._random.choice, []
        for mark in template:
            brackets += (mark in "([{") - (mark in ")]}")
            if mark == "~" and self._random.random() < 0.8:
                continue
            if mark in "~ ":
                mark = choose(GAPS + GAPS_IN_BRACKETS * bool(brackets))
            elif mark == "E" and (depth <= 0 or self._random.random() < 0.6):
                mark = choose(self._atoms)
            elif mark in "EP":
                templates = EXPRESSIONS if mark == "E" else PARAMETERS
                mark = self._fill(choose(templates), indent, depth - 1, brackets)
            elif mark == "B" and self._random.random() < 0.25:
                mark = choose(["", " "]) + self._simple_line()
            elif mark in "BM":
                deeper = indent + choose([" ", "    ", "\t"])
                cases = CASES if mark == "M" else None
                mark = choose(LINE_ENDS) + self._lines(deeper, depth - 1, cases)
            pieces.append(mark)
        return "".join(pieces)


def mutate(text, random):
    """The text with a few small changes, which often leave it invalid."""
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(pieces))
        inserted = random.choice([random.choice(DAMAGE), random.choice(pieces), ""])
        pieces[at] = inserted + random.choice(["", pieces[at]])
    return "".join(pieces)

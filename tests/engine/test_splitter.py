"""The cutting of files and the lowering agree with a full parse."""

import random
import sys
from contextlib import suppress

import pytest
from oracle import Oracle, parse
from programs import Generator, mutate
from sandbox import ROOT

from iterlint.errors import SourceError
from iterlint.ir.files import File
from iterlint.source.outline import Outline

SAMPLES = {
    "empty": "",
    "only a comment": "# def f(:",
    "def in a string": 'x = """\ndef f():\n    pass\n"""\ny = 1\n',
    "margin in brackets": "def f():\n    g(\nx,\n)\n    return [\n1 for a in b\nif a]\n",
    "margin after a backslash": "def f():\n    x = 1 + \\\n2\n    return x\n",
    "lone backslash": "if a:\n    \\\n  b\n    c\n\\\nd\n",
    "form feeds": "\fdef f():\n  \f    a\n\f\n    b\n",
    "form feed after a backslash": "if a\\\n  \f:\n    import b\\\n\f as c\n",
    "one-line bodies": "if a: b; c\nelif d: e;\nelse: f\nclass C: pass",
    "colons in a head": "if x[1:2] == {1: 2}: y: int = 1\nwhile lambda: 0: pass\nif x := 1: pass\n",
    "soft keywords": "match = 1\nmatch(x)\nmatch[x]: int\nmatch (x):\n case (1): case = 2\n",
    "deep head": "if a(b(c(d(e(f))))):\n    pass\n",
    "space that LibCST drops": "try: pass\nexcept f(1) : pass\n",
    "decorators": "@a := b\n@\\\n  d(1)\ndef f(): pass\n",
    "rejected by LibCST": "(é): int = f('é', g())\n() if h() else(lambda:())\n",
    "long function rejected by LibCST": "def f(a='x' 'y' 'z'):\n    (d): int = 1\n"
    + "    e(g(1), 2)\n" * 40,
    "dots of an import": "from .\timport a\nimport a\t.b\nfrom a\f.b import c\nfrom.import \\\nd\n",
    "comment in an import": "from a import (b as  # (old)\n  c)\n",
    "import after a colon": "if a: import b\ntry: from c import d; import e\nfinally: pass\n",
    "import after a continued line": "x = 1; \\\n import a\n",
    "import after a comment": "# Where it comes from\nimport a\n# a. import\nimport b\n",
    "import after an open one": "x = 'from a import ('\nfrom b import (c)\n",
    "name with a combining mark": "def नमस्ते(नाम=1): pass\nfrom नाम import नमस्ते\n",
}
REAL_FILES = sorted((ROOT / "testdata").rglob("*.py"))


@pytest.mark.parametrize("name", SAMPLES)
def test_samples(name):
    Oracle(SAMPLES[name], parse(SAMPLES[name])).check()


def test_real_files():
    for path in REAL_FILES:
        text = path.read_text("utf-8")
        if tree := parse(text):
            Oracle(text, tree, span_every=10).check()


def programs(seed):
    choose = random.Random(seed)
    for _ in range(20):
        generated = Generator(choose, sys.version_info >= (3, 12)).program()
        yield generated
        yield mutate(generated, choose)
    for path in choose.sample(REAL_FILES, 5):
        yield mutate(path.read_text("utf-8") + "\n", choose)


@pytest.mark.parametrize("seed", range(10))
def test_generated_and_mutated_programs(seed):
    valid = 0
    for text in programs(seed):
        if tree := parse(text):
            Oracle(text, tree, span_every=3).check()
            valid += 1
        else:
            with suppress(SourceError):  # Any other exception would be an internal error.
                File(Outline("sample.py", text), (), None).check_syntax()
    assert valid >= 5

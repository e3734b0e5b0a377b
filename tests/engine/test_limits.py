"""Large code is analysed, and code past a limit is reported, in bounded time and memory."""

import re
import resource
import subprocess
import sys

import pytest
from sandbox import BUG, CONSUMER, PRODUCER, notebook

from iterlint.ir.limits import (
    MAX_BRACKET_DEPTH,
    MAX_CHAIN,
    MAX_PATTERN_DEPTH,
    MAX_STATEMENT_TOKENS,
)
from iterlint.source.read import MAX_SOURCE_MEGABYTES

MEMORY_CAP = 4 * 1024**3
#: Each case takes a second or two. One that takes quadratic time needs many minutes.
TIMEOUT = 60
LOST = "[page.id for page, _ in pages(api)]"


def run_capped(folder, *command):
    """Each finding's file and code."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        preexec_fn=cap if sys.platform == "linux" else None,
    )
    assert (done.returncode, done.stderr) == (1, "")
    return re.findall(r"(\w+)\.\w+:.*? (ITL\d+|E9\d+)", done.stdout)


def iterlint(folder):
    return run_capped(folder, "iterlint", "--no-cache", "--output-format=concise")


def around(code):
    """A file with a finding before this body of a function, and one after it."""
    body = re.sub(r"(?m)^", "    ", code)
    return f"{BUG}\ndef large(api, x):\n{body}\n\n{CONSUMER.replace('show', 'last')}"


def branches(count):
    return "if x == -1: pass\n" + "".join(f"elif x == {n}:\n    y = {n}\n" for n in range(count))


LARGE = {
    "elif chain": lambda: f"{branches(20_000)}else:\n    y = {LOST}",
    "elif chain in the loop": lambda: (
        "for x, _ in pages(api):\n" + re.sub(r"(?m)^", "    ", branches(3_000))
    ),
    "sum": lambda: f"y = {'x + ' * 2_000}{LOST}{' + x' * 2_000}",
    "or": lambda: f"y = {'x or ' * 2_000}{LOST}",
    "conditionals": lambda: f"y = {'1 if x else ' * 1_000}{LOST}",
    "call chain": lambda: f"y = x.f({LOST}){'.f()' * 1_500}",
    "adjacent strings": lambda: "y = ({}, {})".format("'a'\n" * 5_000, LOST),
    "brackets": lambda: f"y = {'[' * 150}{LOST}{']' * 150}",
    "nested blocks": lambda: (
        "".join(f"{' ' * n}if x:\n" for n in range(90)) + f"{' ' * 90}y = {LOST}"
    ),
    "nested pattern": lambda: (
        f"match x:\n    case {'[' * MAX_PATTERN_DEPTH}a{']' * MAX_PATTERN_DEPTH} if {LOST}: pass"
    ),
    "table": lambda: "y = [\n{0}{1},\n{0}]".format(
        "    (1, 'a', -2.5, {'k': None}),\n" * 25_000, LOST
    ),
    "dict": lambda: "y = {{\n{}0: {}}}".format(
        "".join(f"'k{n}': [{n}],\n" for n in range(50_000)), LOST
    ),
    "statements": lambda: "x = x + 1\n" * 20_000 + f"y = {LOST}",
    "prompt": lambda: "y = f'{}', {}".format("{{ :( " * 30_000 + "{x}", LOST),
    "one line": lambda: "x = 1; " * 50_000 + f"y = {LOST}",
}


@pytest.mark.parametrize("name", LARGE)
def test_large_code_is_analysed(tmp_path, name):
    (tmp_path / "a.py").write_text(around(LARGE[name]()))
    assert iterlint(tmp_path) == [("a", "ITL102")] * 3


PAST_A_LIMIT = {
    "brackets": lambda: f"y = {'(' * 5_000}{LOST}{')' * 5_000}",
    "just too many brackets": lambda: (
        f"y = {'[' * MAX_BRACKET_DEPTH}{LOST}{']' * MAX_BRACKET_DEPTH}"
    ),
    "brackets in a field": lambda: f"y = {LOST}, f'{{{'(' * 500_000}x{')' * 500_000}}}'",
    "sum": lambda: f"y = {'x + ' * 100_000}{LOST}",
    "sum in a field": lambda: f"y = {LOST}, f'{{{'x + ' * 500_000}x}}'",
    "pattern": lambda: f"match x:\n    case {'[' * 40}a{']' * 40} if {LOST}: pass",
    "signs": lambda: f"y = {'-' * MAX_CHAIN}{LOST}",
    "lambdas": lambda: f"y = {'lambda a, b: ' * 100_000}{LOST}",
    "tokens": lambda: f"y = [{'x,' * MAX_STATEMENT_TOKENS}{LOST}]",
    "size": lambda: f"y = {LOST}\n#" + "#" * MAX_SOURCE_MEGABYTES * 1_000_000,
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_the_other_files_are_still_checked(tmp_path, name):
    (tmp_path / "a.py").write_text(around(PAST_A_LIMIT[name]()))
    (tmp_path / "b.py").write_text(BUG)
    assert iterlint(tmp_path) == [("a", "ITL999"), ("b", "ITL102")]


def test_the_largest_statement_fits_in_memory(tmp_path):
    (tmp_path / "a.py").write_text(around(f"y = [{'x,' * (MAX_STATEMENT_TOKENS // 2 - 50)}{LOST}]"))
    assert iterlint(tmp_path) == [("a", "ITL102")] * 3


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_limits_hold_under_flake8(tmp_path, jobs):
    # flake8 runs plugins only on what the host can parse, so these are flat or within its depth.
    (tmp_path / "a.py").write_text(around("y = ({}, {})".format("'a'\n" * 2 * MAX_CHAIN, LOST)))
    (tmp_path / "b.py").write_text(around(f"y = {'[' * 60}{LOST}{']' * 60}"))
    found = run_capped(tmp_path, "flake8", "--select=ITL,E9", "--jobs", jobs)
    assert found == [("a", "ITL999"), *[("b", "ITL102")] * 3]


SIZE = 200_000
#: Text that makes a careless regular expression go back over it again and again.
REPEATS = (
    *(
        " ",
        "a",
        "A",
        ".",
        ". ",
        "=",
        "= ",
        "(",
        ")",
        "[",
        "{",
        "'",
        "\n",
        "\n ",
        "\\\n",
        "\\",
        "a.",
    ),
    *("from ", "from a ", "from a import (", "import ", "import a ", "Iterator[", "\nA[", "\nA:"),
    *(
        "\nA = B[",
        "\nA = B\n|",
        "yield ",
        "pages ",
        "pages(",
        "= pages\n",
        "# noqa ",
        "\f",
        "if err ",
    ),
)
PREFIXES = (
    "",
    "from ",
    "from a import ",
    "import ",
    "x = ",
    "\nA = ",
    "Iterator",
    "pages",
    "# noqa:",
)


@pytest.mark.parametrize("repeat", REPEATS)
def test_no_text_takes_quadratic_time(tmp_path, repeat):
    for number, prefix in enumerate(PREFIXES):
        filler = prefix + repeat * (SIZE // len(repeat))
        loop = f'{CONSUMER}        x = """{filler} """\n'
        (tmp_path / f"a{number}.py").write_text(PRODUCER + loop)
    assert len(iterlint(tmp_path)) == len(PREFIXES)


AWKWARD_CODE = {
    "spaces in a head": lambda: f"if x{' ' * SIZE}: y = {LOST}",
    "spaces in an assignment": lambda: f"p ={' ' * SIZE}x + pages\ny = {LOST}",
    "spaces in a decorator": lambda: f"@a{' ' * SIZE}.b[0]\ndef f():\n    yield {LOST}",
    "long name": lambda: f"{'a' * SIZE} = {LOST}",
    "blank lines": lambda: "\n" * SIZE + f"y = {LOST}",
    "continued lines": lambda: "y = \\\n" + "\\\n" * (SIZE // 4) + LOST,
    "indent and a form feed": lambda: f"\n{' ' * SIZE}\n\f\ny = {LOST}",
    "fields": lambda: f"x = f'{'{x}' * SIZE}'\ny = {LOST}",
    "open fields": lambda: "x = f'''{}'''\ny = {}".format("{x:{y}}{{" * (SIZE // 8), LOST),
}


@pytest.mark.parametrize("name", AWKWARD_CODE)
def test_no_code_takes_quadratic_time(tmp_path, name):
    (tmp_path / "a.py").write_text(around(AWKWARD_CODE[name]()))
    assert iterlint(tmp_path) == [("a", "ITL102")] * 3


@pytest.mark.parametrize(
    "cell",
    ["x = (1\n" + "% 2\n" * 50_000 + ")", "a " * SIZE, " " * SIZE, "\n" * SIZE, " #\n" * 50_000],
    ids=range(5),
)
def test_no_notebook_takes_quadratic_time(tmp_path, cell):
    (tmp_path / "a.ipynb").write_text(notebook(cell, BUG))
    assert len(iterlint(tmp_path)) == 1

import io
import itertools
import os
import pty
import sys
from functools import partial

import pytest
from sandbox import BUG

from iterlint import cli
from iterlint.finding import Finding, Location
from iterlint.report import text
from iterlint.report.progress import ProgressBar
from iterlint.report.terminal import Terminal


def render(line, marked, columns=None, **fields):
    start = line.index(marked) + 1
    span = Location(41, start), Location(41, start + len(marked))
    finding = Finding("ITL201", "it is lost", os.path.abspath("app.py"), *span)._replace(**fields)
    return text.full([finding], {finding: line}, Terminal(columns=columns)).splitlines()


def test_the_full_format():
    assert render("for x in run():", "run()", note="it goes on", help="check `x.error`") == [
        "app.py:41:10: ITL201 it is lost",
        "   |",
        "41 | for x in run():",
        "   |          ^^^^^",
        "   = note: it goes on",
        "   = help: check `x.error`",
        "",
    ]


def test_carets_stay_under_the_code_after_tabs_wide_letters_and_escapes():
    assert render("\tfor 名 in '\a', run():", "run()")[2:4] == [
        "41 |     for 名 in '\\x07', run():",
        "   |                       ^^^^^",
    ]


@pytest.mark.parametrize(
    "line",
    [
        " " * 70 + "for x in run():",
        "y = " + "a + " * 50 + "run() " + "+ b" * 50,
        "for x in run():  # " + "remark " * 30,
    ],
)
def test_everything_fits_the_window(line):
    words = "word " * 30 + "`if x.error: raise x.error` " + "word " * 30
    rows = render(line, "run()", columns=80, message=words, help=words, note=f"`{'code ' * 40}`")
    assert max(map(len, rows)) <= 80
    assert sum("`if x.error: raise x.error`" in row for row in rows) == 2
    code, carets = next(pair for pair in itertools.pairwise(rows) if "^" in pair[1])
    assert code[carets.index("^") : len(carets)] == "run()"


@pytest.fixture
def tty():
    screen, device = pty.openpty()
    with open(screen), open(device, "w") as stream:
        yield stream


@pytest.mark.parametrize(
    ("variables", "on_terminal", "in_pipe"),
    [
        ({}, True, False),
        ({"NO_COLOR": "1"}, False, False),
        ({"NO_COLOR": ""}, True, False),
        ({"TERM": "dumb"}, False, False),
        ({"FORCE_COLOR": "1"}, True, True),
    ],
)
def test_colour(project, monkeypatch, tty, variables, on_terminal, in_pipe):
    for name, value in ({"TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    project.write({"app.py": BUG})
    assert Terminal.of(tty).colour == on_terminal
    assert ("\x1b[" in project.iterlint().out) == in_pipe


def test_the_progress_bar_waits_a_second_and_cleans_up():
    screen = io.StringIO()
    bar = ProgressBar(screen.write, clock=iter([0, 0.9, 1.1, 1.15]).__next__)
    for done in (1, 2, 3):
        bar.update(done, 4)
    bar.clear()
    drawn = "Checking [############            ] 50%"
    assert screen.getvalue() == f"{drawn}\r{' ' * len(drawn)}\r"


def test_the_progress_bar_is_only_for_a_terminal(project, monkeypatch):
    project.write({"app.py": BUG})
    slow_clock = itertools.count(step=2).__next__
    monkeypatch.setattr(cli, "ProgressBar", partial(ProgressBar, clock=slow_clock))
    assert project.iterlint("--no-cache").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert project.iterlint("--no-cache").err.startswith("Checking [")
    assert project.iterlint("--no-cache", "--quiet").err == ""

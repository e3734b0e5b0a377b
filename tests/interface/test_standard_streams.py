"""The exit status holds when stdin, stdout or stderr is closed or full."""

import os

import pytest
from sandbox import BROKEN, BUG, FIXED, run

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")


@pytest.fixture
def shell(project, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    project.write({"bug.py": BUG, "fixed.py": FIXED, "broken.py": BROKEN, "empty/notes.txt": ""})
    return lambda line: run("bash", "-c", f"iterlint {line}")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
@pytest.mark.parametrize(
    "arguments", ["bug.py", "fixed.py", "missing.py", "empty", "--list-streams broken.py"]
)
def test_an_unusable_stderr_changes_nothing_else(shell, arguments, redirection):
    assert shell(f"{arguments} {redirection}")[:2] == shell(arguments)[:2]


@pytest.mark.parametrize("line", ["bug.py >&-", "bug.py >/dev/full", "--version >/dev/full"])
def test_a_report_that_is_lost_is_an_error(shell, line):
    status, _, err = shell(line)
    assert status == 2 and err.startswith("iterlint: error: stdout: cannot be written: ")
    assert shell(f"{line} 2>/dev/full").status == 2


def test_a_closed_stdout_is_no_error_while_it_is_not_needed(shell):
    assert shell("--quiet fixed.py >&-") == (0, "", "")
    assert shell("bug.py -o report.txt >&-") == (1, "", "")


@pytest.mark.parametrize("redirection", ["<&-", "0>written.txt"])
def test_an_unusable_stdin_is_an_error(shell, redirection):
    status, _, err = shell(f"- {redirection}")
    assert status == 2 and err.startswith("iterlint: error: stdin: cannot be read: ")

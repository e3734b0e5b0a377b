"""A scratch project, and the front ends run on it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from iterlint.cli import main

ROOT = Path(__file__).resolve().parents[2]

PRODUCER = """\
def pages(api):
    for cursor in api.cursors():
        try:
            yield api.get(cursor), None
        except OSError as exc:
            yield None, exc
"""
CONSUMER = """\
def show(api):
    for page, _ in pages(api):
        print(page)
"""
#: ITL102 at 10:20.
BUG = f"{PRODUCER}\n\n{CONSUMER}"
FIXED = BUG.replace("page, _", "page, err").replace("print(page)", "print(page, err)")
#: ITL999: it has to be analysed, and cannot be parsed.
BROKEN = BUG.replace("as exc:", "as exc")


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    """The working folder of a test."""

    def __init__(self, root, capsys):
        self.root = root
        self._capsys = capsys

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def configure(self, settings, folder="."):
        self.write({f"{folder}/pyproject.toml": f"[tool.iterlint]\n{settings}\n"})

    def iterlint(self, *arguments):
        status = main(arguments)
        return Run(status, *self._capsys.readouterr())

    def findings(self, *arguments):
        """Each finding as `path:row:column: CODE`."""
        run = self.iterlint("--output-format", "concise", "--quiet", *arguments)
        assert (run.status, run.err) == (int(bool(run.out)), "")
        return places(run.out)

    def files(self, *arguments):
        return self.iterlint("--show-files", *arguments).out.splitlines()

    def error(self, *arguments):
        """The one line that a refused run prints."""
        run = self.iterlint(*arguments)
        assert (run.status, run.out) == (2, "")
        (line,) = run.err.splitlines()
        assert line.startswith("iterlint: error: ")
        return line


def places(output):
    return [line[: line.index(": ITL") + len(": ITL000")] for line in output.splitlines()]


def run(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
    return Run(done.returncode, done.stdout, done.stderr)


def run_module(*arguments, stdin=""):
    return run(sys.executable, "-m", *arguments, stdin=stdin)


def git(*arguments):
    done = run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments)
    assert done.status == 0, done.err
    return done.out


def notebook(*cells, **metadata):
    """A cell is its code, or a whole cell as a dict."""
    cells = [
        cell if isinstance(cell, dict) else {"cell_type": "code", "source": cell.splitlines(True)}
        for cell in cells
    ]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, ensure_ascii=False)

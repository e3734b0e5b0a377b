"""`--fix` and `--diff`, and the fixes in JSON and SARIF."""

import json
import os
import subprocess
import sys

import pytest
from sandbox import BROKEN, BUG, CONSUMER, PRODUCER

from iterlint.finding import Edit, Location
from iterlint.source.write import edited

STOPPING = PRODUCER + "            return\n"
FAULTY = f"{STOPPING}\n\n{CONSUMER}"
MENDED = FAULTY.replace(
    "page, _ in pages(api):", "page, err in pages(api):\n        if err:\n            raise err"
)
UNFIXABLE = "\n\ndef lazily(api):\n    return (page for page, _ in pages(api) if page)\n"


def content(project, name="app.py"):
    return (project.root / name).read_bytes()


def test_nothing_is_changed_unasked(project):
    project.write({"app.py": FAULTY})
    assert project.iterlint().out.endswith("Found 1 error. `--fix` can mend 1.\n")
    assert project.iterlint("--diff").status == 1
    assert content(project) == FAULTY.encode()


def test_a_second_run_changes_nothing(project):
    project.write({"app.py": FAULTY})
    assert project.iterlint("--fix") == (0, "Fixed 1 error. All checks passed!\n", "")
    assert content(project) == MENDED.encode()
    assert project.iterlint("--fix") == (0, "All checks passed!\n", "")
    assert project.iterlint("--diff") == (0, "", "Would fix 0 errors.\n")


def test_what_is_left_is_reported_where_it_now_stands(project):
    project.write({"app.py": FAULTY + UNFIXABLE})
    status, out, _ = project.iterlint("--fix", "--output-format", "concise")
    assert status == 1
    assert out.startswith("app.py:18:33: ITL102")
    assert out.endswith("Fixed 1 error. Found 1 error.\n")


def test_fixes_share_an_import_and_never_a_name(project):
    loop = "    for page, _ in pages(api):\n        print(page)\n"
    project.write({"app.py": f"{BUG}{loop}\n\ndef again(api):\n{loop}"})
    assert project.iterlint("--fix").out == "Fixed 3 errors. All checks passed!\n"
    text = content(project).decode()
    assert text.count("import logging") == text.count("getLogger") == 1
    assert (text.count("page, err in"), text.count("page, error in")) == (2, 1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: text.replace("    ", "  ").encode(),
        lambda text: f"# coding: latin-1\n# café\n{text}".replace("api", "é").encode("latin-1"),
        lambda text: text.replace("(api):", "(api):  # 😀\f").rstrip().encode(),
    ],
    ids=["CRLF", "CR", "BOM", "tabs", "two spaces", "latin-1", "comments, no last line end"],
)
def test_a_file_keeps_its_form(project, saved):
    project.write({"app.py": saved(FAULTY)})
    assert project.iterlint("--fix").status == 0
    assert content(project) == saved(MENDED)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and links")
def test_a_file_keeps_its_mode_and_a_link_stays_one(project):
    project.write({"real/app.txt": FAULTY})
    os.chmod("real/app.txt", 0o751)
    os.symlink("real/app.txt", "app.py")
    assert project.iterlint("--fix").status == 0
    assert os.path.islink("app.py")
    assert os.stat("real/app.txt").st_mode & 0o777 == 0o751
    assert (content(project), os.listdir("real")) == (MENDED.encode(), ["app.txt"])


def test_a_failed_write_loses_nothing(project, monkeypatch):
    def refuse(draft, path):
        raise OSError(28, "No space left on device")

    project.write({"app.py": FAULTY})
    monkeypatch.setattr(os, "replace", refuse)
    status, _, err = project.iterlint("--fix", "--no-cache")
    assert status == 2
    assert "app.py: cannot be written: No space left on device" in err
    assert content(project) == FAULTY.encode()
    assert not list(project.root.glob("*.tmp"))


def test_what_is_accepted_or_suppressed_is_left(project):
    project.write({"old.py": FAULTY})
    project.iterlint("--write-baseline", "accepted.json")
    suppressed = FAULTY.replace("_ in pages(api):", "_ in pages(api):  # noqa: ITL102")
    project.write({"new.py": FAULTY, "meant.py": suppressed})
    assert project.iterlint("--fix", "--baseline", "accepted.json").status == 0
    found = [content(project, name).decode() for name in ("old.py", "meant.py", "new.py")]
    assert found == [FAULTY, suppressed, MENDED]


@pytest.mark.parametrize("flag", ["--fix", "--diff"])
def test_a_file_that_cannot_be_analysed_is_not_clean(project, flag):
    project.write({"app.py": BROKEN})
    status, out, err = project.iterlint(flag)
    assert status == 1
    assert "ITL999" in out + err
    assert content(project) == BROKEN.encode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_git_applies_the_diff(project, line_end):
    project.write({"src/app.py": FAULTY.rstrip().replace("\n", line_end)})
    assert project.iterlint("--diff", "-o", "fix.patch") == (1, "", "Would fix 1 error.\n")
    subprocess.run(["git", "apply", "-p0", "fix.patch"], check=True, capture_output=True)
    assert content(project, "src/app.py") == MENDED.rstrip().replace("\n", line_end).encode()


@pytest.mark.parametrize(("given", "expected"), [(FAULTY, MENDED), (MENDED, MENDED)])
def test_stdin_comes_back_on_stdout(project, given, expected):
    command = [sys.executable, "-m", "iterlint", "--fix", "--stdin-filename", "app.py"]
    done = subprocess.run(command, input=given.encode(), capture_output=True)
    assert (done.returncode, done.stdout) == (0, expected.encode())
    assert b"All checks passed!" in done.stderr
    assert not (project.root / "app.py").exists()


def notebook(*cells):
    listed = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": listed, "nbformat": 4}, indent=1)


def test_a_notebook_is_fixed_within_the_cell(project):
    loop = "%env A=1\nfor page, _ in pages(api):\n    print(page)"
    project.write({"notes.ipynb": notebook(PRODUCER, loop, "len([])")})
    (finding,) = json.loads(project.iterlint("--output-format", "json").out)
    assert project.iterlint("--fix").status == 0
    mended = (
        "%env A=1\nimport logging\nfor page, err in pages(api):\n    if err:\n"
        '        logging.getLogger(__name__).error("pages reported a failure", exc_info=err)\n'
        "        continue\n    print(page)"
    )
    assert content(project, "notes.ipynb").decode() == notebook(PRODUCER, mended, "len([])")
    assert edited(loop, edits_of(finding)) == mended


@pytest.mark.parametrize(
    "code", ["for _ in pages(api):\n    !echo hello", "%time list(pages(api));"]
)
def test_a_magic_is_never_rewritten(project, code):
    project.write({"notes.ipynb": notebook(STOPPING, code)})
    assert project.iterlint("--fix").status == 1
    assert content(project, "notes.ipynb").decode() == notebook(STOPPING, code)


def edits_of(finding):
    return [
        Edit(Location(**edit["location"]), Location(**edit["end_location"]), edit["content"])
        for edit in finding["fixes"][0]["edits"]
    ]


def test_json_carries_each_fix(project):
    project.write({"app.py": FAULTY})
    (finding,) = json.loads(project.iterlint("--output-format", "json").out)
    kinds = [(fix["kind"], fix["preferred"]) for fix in finding["fixes"]]
    assert kinds == [("raise", True), ("log", False), ("defer", False)]
    assert finding["fixes"][0]["message"] == finding["help"]
    assert edited(FAULTY, edits_of(finding)) == MENDED


def test_sarif_carries_each_fix(project):
    project.write({"app.py": FAULTY})
    (result,) = json.loads(project.iterlint("--output-format", "sarif").out)["runs"][0]["results"]
    (change,) = result["fixes"][0]["artifactChanges"]
    edits = [
        Edit(
            Location(region["startLine"], region["startColumn"]),
            Location(region["endLine"], region["endColumn"]),
            replacement["insertedContent"]["text"],
        )
        for replacement in change["replacements"]
        for region in [replacement["deletedRegion"]]
    ]
    assert (len(result["fixes"]), change["artifactLocation"]) == (3, {"uri": "app.py"})
    assert edited(FAULTY, edits) == MENDED

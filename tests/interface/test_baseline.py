import json
import os
import re
from pathlib import Path

import pytest
from sandbox import BROKEN, BUG, FIXED, run

from iterlint.engine import Engine
from iterlint.finding import Finding, Location

VERSION_1 = (Path(__file__).parent / "data" / "baseline-version-1.json").read_text()
SECOND_LOOP = "    for page, _ in pages(api):\n        print(page)\n"


def write(project, *arguments):
    """Writes the baseline, and gives the file and code of each entry."""
    project.iterlint("--write-baseline", "base.json", *arguments)
    entries = json.loads(Path("base.json").read_text())["findings"]
    return [f"{entry['file']} {entry['code']}" for entry in entries]


def test_the_file_is_written_in_version_1(project):
    project.write({"src/app.py": BUG})
    project.configure("baseline = 'base.json'")
    done = project.iterlint("--write-baseline", "base.json")
    assert done == (0, "base.json now accepts 1 finding.\n", "")
    assert re.sub(r', "context": "[\w-]+"', "", Path("base.json").read_text()) == VERSION_1


def test_an_entry_with_no_context_gains_one_only_beside_another_change(project):
    project.write({"src/app.py": BUG, "base.json": VERSION_1})
    write(project)
    assert Path("base.json").read_text() == VERSION_1
    project.write({"src/new.py": BUG})
    assert write(project) == ["src/app.py ITL102", "src/new.py ITL102"]
    assert Path("base.json").read_text().count('"context"') == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_is_read_however_it_was_saved(project, encoding):
    saved = VERSION_1.replace("\n", "\r\n").encode(encoding)
    project.write({"src/app.py": BUG, "base.json": saved})
    summary = "All checks passed! The baseline accepts 1 old finding.\n"
    assert project.iterlint("--baseline", "base.json") == (0, summary, "")


def test_the_config_key_works_from_anywhere(project, monkeypatch):
    project.write({"src/app.py": BUG, "base.json": VERSION_1})
    project.configure("baseline = 'base.json'")
    os.symlink(project.root, "../link")
    assert project.findings("../link/src/app.py") == []
    monkeypatch.chdir("src")
    assert project.findings() == []
    assert project.findings("--no-baseline") == ["app.py:10:20: ITL102"]


def test_moving_and_reformatting_keep_a_finding_accepted(project):
    call = "pages( api.at(U'a' 'b', 0XFF, ('x' * 60) ,  # why\n retries = [1,2,] ) )"
    project.write({"app.py": BUG.replace("in pages(api)", f"in {call}")})
    assert write(project) == ["app.py ITL102"]
    before = Path("app.py").read_text()
    project.write({"app.py": "import os\n\n\n" + before.replace("# why", "")})
    assert run("ruff", "format", "--line-length=30", "app.py").out == "1 file reformatted\n"
    assert project.findings("--baseline=base.json") == []


@pytest.mark.parametrize(
    ("changed", "new"),
    [
        (BUG + SECOND_LOOP, "app.py:12:20: ITL102"),
        (BUG.replace("in pages(api)", "in pages(api.v2)"), "app.py:10:20: ITL102"),
        (BUG.replace("page, _", "page, e"), "app.py:10:20: ITL103"),
    ],
)
def test_a_new_finding_fails(project, changed, new):
    project.write({"app.py": BUG})
    write(project)
    project.write({"app.py": changed})
    assert project.findings("--baseline=base.json") == [new]


def test_a_repeat_says_that_either_may_be_the_new_one(project):
    project.write({"src/app.py": BUG + SECOND_LOOP, "base.json": VERSION_1})
    assert "on line 10, and either may be new" in project.iterlint("--baseline=base.json").out


def test_a_write_replaces_only_what_it_checked(project):
    project.write(dict.fromkeys(("b/fixed.py", "b/gone.py", "a/gone.py", "a/fixed.py"), BUG))
    everything = write(project)
    assert everything == sorted(everything) and len(everything) == 4
    for folder in "ab":
        project.write({f"{folder}/fixed.py": FIXED})
        os.remove(f"{folder}/gone.py")
    assert write(project, "a") == ["b/fixed.py ITL102", "b/gone.py ITL102"]
    assert write(project, "--select=ITL2") == ["b/fixed.py ITL102"]
    assert write(project) == []


def test_a_file_that_was_not_analysed_is_neither_accepted_nor_forgotten(project):
    project.write({"src/app.py": BROKEN, "base.json": VERSION_1})
    status, out, _ = project.iterlint("--write-baseline", "base.json")
    assert status == 1 and "ITL999" in out
    assert Path("base.json").read_text() == VERSION_1

    entry = {"file": "src/app.py", "function": "", "code": "ITL999", "source": ""}
    project.write({"base.json": json.dumps({"version": 1, "findings": [entry]})})
    assert [place[-6:] for place in project.findings("--baseline=base.json")] == ["ITL999"]


@pytest.mark.parametrize("flags", [[], ["--ignore=ITL999"]])
def test_a_file_that_was_analysed_in_part_only_gains_entries(project, monkeypatch, flags):
    check = Engine.check

    def with_a_broken_import(self, paths, **options):
        ((path, result),) = check(self, paths, **options).items()
        gap = Finding("ITL999", "an import is broken", path, Location(1, 1), Location(1, 1))
        return {path: result._replace(findings=(gap, *result.findings))}

    project.write({"app.py": BUG + SECOND_LOOP.replace("(api)", "(api.v2)")})
    before = write(project)
    monkeypatch.setattr(Engine, "check", with_a_broken_import)
    project.write({"app.py": BUG + SECOND_LOOP.replace("_", "e")})
    assert write(project, *flags) == write(project, *flags) == [*before, "app.py ITL103"]


def test_a_file_that_cannot_be_reached_is_not_taken_for_deleted(project, monkeypatch):
    def failing(path, lstat=os.lstat):
        if str(path).endswith("app.py"):
            raise OSError(5, "Input/output error")
        return lstat(path)

    project.write({"base.json": VERSION_1})
    monkeypatch.setattr(os, "lstat", failing)
    assert write(project) == ["src/app.py ITL102"]


@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is damaged"),
        ("[]", "is damaged"),
        (VERSION_1.replace("    {", "<<<<<<< HEAD\n    {"), "has a merge conflict"),
        (VERSION_1.replace('"show"', "null"), "entry 1 needs"),
        (VERSION_1.replace(": 1,", ": 2,"), "has version 2; upgrade iterlint"),
    ],
)
def test_a_bad_baseline_is_refused_and_left_alone(project, flag, content, cause):
    project.write({"app.py": FIXED, "base.json": content})
    assert cause in project.error(flag, "base.json")
    assert Path("base.json").read_text() == content


def test_a_missing_baseline_is_an_error(project):
    project.write({"app.py": FIXED})
    assert "create it with `--write-baseline`" in project.error("--baseline", "base.json")


def test_a_failed_write_leaves_the_old_file_and_no_litter(project, monkeypatch):
    def disk_full(*paths):
        raise OSError(28, "No space left on device")

    project.write({"app.py": BUG, "base.json": VERSION_1})
    monkeypatch.setattr(os, "replace", disk_full)
    assert "No space left" in project.error("--no-cache", "--write-baseline", "base.json")
    assert Path("base.json").read_text() == VERSION_1
    assert sorted(os.listdir()) == ["app.py", "base.json"]

"""Windows is only simulated: see windows.py."""

import json
import sys
import time
from pathlib import Path

import pytest
from sandbox import BUG, CONSUMER, PRODUCER, places, run

CONCISE = ("iterlint", "--quiet", "--output-format=concise")


@pytest.fixture
def windows(project, monkeypatch):
    def simulate(*command, trait="", stdin=""):
        monkeypatch.setenv("SIMULATE", trait)
        return run(sys.executable, Path(__file__).with_name("windows.py"), *command, stdin=stdin)

    return simulate


@pytest.fixture
def on_drives(project, windows):
    consumer = f"from pkg.api import pages\n{CONSUMER}"
    files = {"pkg/__init__.py": "", "pkg/api.py": PRODUCER, "pkg/gen/app.py": consumer}
    project.write({f"../C/project/{name}": text for name, text in files.items()})
    project.write({"../C/project/setup.py": "", "../D/other/app.py": BUG})

    def output(*arguments, stdin=""):
        status, out, err = windows(*CONCISE, *arguments, trait="paths", stdin=stdin)
        assert (status in (0, 1), err) == (True, "")
        return out

    return output


@pytest.mark.parametrize("command", [CONCISE, ("flake8", "--select=ITL")])
def test_the_stack_is_one_that_windows_grants(project, windows, command):
    project.write({"app.py": BUG})
    status, out, err = windows(*command, "app.py")
    assert (status, places(out), err) == (1, ["app.py:10:20: ITL102"], "")


def test_there_are_no_more_workers_than_can_be_waited_for(project, windows):
    project.write({f"m{number}.py": "" for number in range(10_000)})
    assert windows(*CONCISE, "--no-cache", "--jobs=64") == (0, "", "")


@pytest.mark.parametrize("trait", ["nul", "closed pipe"])
def test_output_that_nobody_reads_keeps_the_status(project, windows, trait):
    project.write({"app.py": BUG})
    status, _, err = windows("iterlint", trait=trait)
    assert (status, err) == (1, "")


def test_ctrl_c_does_not_wait_for_the_analysis(project, windows):
    project.write({"app.py": BUG})
    start = time.monotonic()
    assert windows("iterlint", trait="ctrl-c") == (130, "", "")
    assert time.monotonic() - start < 50


def test_annotations_are_utf_8_whatever_the_code_page(project, windows):
    project.write({"größe名.py": BUG})
    assert "file=größe名.py," in windows("iterlint", "--output-format=github").out


def test_imports_and_the_cache_work_with_backslashes(on_drives):
    assert places(on_drives()) == places(on_drives()) == ["pkg\\gen\\app.py:3:20: ITL102"]
    assert "file=pkg/gen/app.py," in on_drives("--output-format=github")


@pytest.mark.parametrize("pattern", ["pkg/gen", "pkg\\gen", ".\\pkg\\gen\\", "**\\gen\\*.py"])
def test_a_pattern_takes_either_slash(on_drives, pattern):
    assert on_drives("--extend-exclude", pattern) == ""


def test_the_case_of_a_drive_letter_makes_no_difference(on_drives):
    path = "c:\\project\\pkg\\gen\\app.py"
    assert places(on_drives(path)) == ["pkg\\gen\\app.py:3:20: ITL102"]
    for pattern in ("gen", "pkg/gen"):
        assert on_drives("--force-exclude", "--exclude", pattern, path) == ""


def test_a_file_on_another_drive_keeps_its_whole_path(on_drives):
    (issue,) = json.loads(on_drives("--output-format=gitlab", "D:\\other"))
    assert issue["location"]["path"] == "D:/other/app.py"
    assert '"uri": "file:///D:/other/app.py"' in on_drives("--output-format=sarif", "D:\\other")
    on_drives("--write-baseline", "base.json", "D:\\other")
    assert on_drives("--baseline", "base.json", "d:\\other") == ""

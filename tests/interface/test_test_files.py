"""Test files are left out as excluded files are, unless `check-tests` is set."""

import os

import pytest
from sandbox import BUG, CONSUMER, PRODUCER, git, run, run_module

import iterlint

TESTS = [
    *("app_test.py", "conftest.py", "pkg/test/data.py", "pkg/test_app.py", "pkg/tests.py"),
    *("tests/helpers.py", "tests/unit/test_app.py", "unit_tests/a.py", "unittests/a.py"),
]
OTHERS = ["contest.py", "pkg/app.py", "test.py", "testing/tools.py"]
EVERYTHING = sorted(TESTS + OTHERS)


@pytest.fixture
def app(project):
    project.write(dict.fromkeys(EVERYTHING, BUG))
    return project


def reported(project, *paths):
    """The files with findings, on which the command, flake8 and the library must agree."""
    command = [os.path.relpath(place.split(":")[0]) for place in project.findings(*paths)]
    lines = run_module("flake8", "--select=ITL", *paths).out.splitlines()
    assert sorted(os.path.relpath(line.split(":")[0]) for line in lines) == sorted(command)
    assert [os.path.relpath(f.filename) for f in iterlint.check_paths(paths or ".")] == command
    return command


def test_they_are_left_out_until_they_are_asked_for(app):
    assert reported(app) == app.files() == OTHERS
    assert app.files("--check-tests") == EVERYTHING
    assert len(iterlint.check_paths(check_tests=True)) == len(EVERYTHING)
    app.configure("check-tests = true")
    assert reported(app) == EVERYTHING
    assert app.files("--no-check-tests") == OTHERS
    assert len(iterlint.check_paths(check_tests=False)) == len(OTHERS)


def test_the_summary_counts_those_that_would_have_been_checked(app):
    app.write({"tests/data.json": "", "tests/venv/a.py": "", "dist/test_a.py": ""})
    assert app.iterlint().out.endswith(
        "Found 4 errors. `--fix` can mend 4. Left out 9 test files; `--check-tests` checks them.\n"
    )
    assert app.iterlint("--check-tests").out.endswith("Found 13 errors. `--fix` can mend 13.\n")
    summary = "All checks passed! Left out 1 test file; `--check-tests` checks it.\n"
    assert app.iterlint("--force-exclude", "conftest.py")[:2] == (0, summary)


def test_a_named_path_is_checked_unless_exclusion_is_forced(app):
    named = ("conftest.py", "pkg", "tests", "unittests/a.py")
    in_tests = ["tests/helpers.py", "tests/unit/test_app.py"]
    assert reported(app, *named) == ["conftest.py", "pkg/app.py", *in_tests, "unittests/a.py"]
    assert reported(app, "tests/unit") == in_tests[1:]
    assert app.files(".", "conftest.py") == ["conftest.py", *OTHERS]
    app.configure("force-exclude = true")
    assert reported(app, *named) == ["pkg/app.py"]


def test_a_buffer_is_a_named_path(project):
    command = ("iterlint", "--stdin-filename=tests/new.py")
    assert run(*command, stdin=BUG).status == 1
    assert run(*command, "--force-exclude", stdin=BUG).status == 0
    assert len(iterlint.check_source(BUG, "tests/new.py")) == 1


def test_test_files_replaces_the_patterns(app):
    app.configure("test-files = ['testing/**', 'contest.py']")
    assert reported(app) == sorted({*EVERYTHING} - {"contest.py", "testing/tools.py"})
    assert app.files("testing") == ["testing/tools.py"]


def test_each_package_decides_for_itself(app):
    app.configure("check-tests = true", "pkg")
    assert app.files() == [name for name in EVERYTHING if name in OTHERS or "pkg" in name]


@pytest.mark.parametrize("root", ["working folder", "config", "repository"])
def test_folders_count_only_below_the_root_of_the_project(project, monkeypatch, root):
    project.write({"tests/test/app.py": BUG, "tests/test/tests/a.py": BUG})
    if root == "working folder":
        monkeypatch.chdir("tests/test")
    elif root == "config":
        project.configure("", "tests/test")
    else:
        git("init", "tests/test")
    expected = [os.path.relpath(project.root / "tests/test/app.py")]
    assert reported(project) == expected
    assert project.files("--force-exclude", str(project.root / "tests/test")) == expected


def test_a_project_elsewhere_is_treated_alike(project):
    project.write({"../test/other/app.py": BUG, "../test/other/tests/a.py": BUG})
    assert reported(project, "../test/other") == ["../test/other/app.py"]
    assert reported(project, "../test/other/tests") == ["../test/other/tests/a.py"]


def test_a_run_from_inside_the_tests_checks_them(app, monkeypatch):
    git("init")
    monkeypatch.chdir("tests")
    assert reported(app) == ["helpers.py", "unit/test_app.py"]


def test_they_are_still_read_as_imports(project):
    project.write({"tests/api.py": PRODUCER, "app.py": f"from tests.api import pages\n{CONSUMER}"})
    assert reported(project) == ["app.py"]


def test_their_baseline_entries_survive_a_rewrite(app):
    app.iterlint("--check-tests", "--write-baseline", "base.json")
    before = (app.root / "base.json").read_text()
    out = app.iterlint("--write-baseline", "base.json").out
    assert out.startswith("base.json now accepts 13 findings. Left out 9 test files")
    assert (app.root / "base.json").read_text() == before


def test_a_test_folder_that_cannot_be_listed_is_no_finding(app, monkeypatch):
    def refuse_unit(path, scandir=os.scandir):
        if str(path).endswith("unit"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse_unit)
    assert len(app.findings()) == len(OTHERS)
    assert "tests/unit:1:1: ITL999" in app.findings("--check-tests")

import json
import os
import signal
import subprocess
import sys

import pytest
from sandbox import BROKEN, BUG, CONSUMER, FIXED, PRODUCER, places, run, run_module

from iterlint import __version__
from iterlint.engine import Engine
from iterlint.errors import InternalError
from iterlint.rules import RULES


def test_a_bug_fails_and_its_fix_passes(project):
    project.write({"app.py": BUG})
    failed = project.iterlint()
    assert failed.status == 1
    assert failed.out.startswith("app.py:10:20: ITL102 ")
    assert failed.out.endswith("\nFound 1 error. `--fix` can mend 1.\n")
    assert project.iterlint("--exit-zero") == (0, failed.out, "")

    project.write({"app.py": FIXED})
    assert project.iterlint() == (0, "All checks passed!\n", "")
    assert project.iterlint("--quiet") == (0, "", "")
    assert project.iterlint("--output-format", "json") == (0, "[]\n", "")


def test_the_command_and_the_module_are_installed(project):
    expected = (0, f"iterlint {__version__}\n", "")
    assert run("iterlint", "--version") == run_module("iterlint", "--version") == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.py", "missing.py: No such file"),
        ("--exit-zero missing.py", "missing.py: No such file"),
        ("--select ITL777", "`--select` names the unknown rule `ITL777`"),
        ("--ignore itl201", "did you mean `ITL201`?"),
        ("--extend-select error-unread", "did you mean `ITL103`?"),
        ("--select I", "unknown rule `I`"),
        ("--explain E501", "unknown rule `E501`"),
        ("--selct ITL1", "unknown option `--selct`; did you mean `--select`?"),
        ("--output-format yaml", "`--output-format` must be one of full, concise"),
        ("--jobs many", "invalid int value: 'many'"),
        ("--jobs -1", "`--jobs` must not be negative"),
        ("--config missing.toml", "missing.toml: cannot be read"),
        ("--config a.toml --isolated", "not allowed with"),
        ("--statistics --output-format sarif", "only text or JSON"),
        ("--stdin-filename a.py app.py", "needs `-`"),
        ("--output-file missing/report.txt", "missing/report.txt: cannot be written"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(project, arguments, cause):
    project.write({"app.py": BUG})
    assert cause in project.error(*arguments.split())


def test_paths_may_surround_flags_and_repeat(project):
    project.write({"a.py": BUG, "b.py": BUG, "c.py": BUG})
    findings = project.findings("b.py", "--select", "ITL1,", "a.py", "./b.py")
    assert findings == ["a.py:10:20: ITL102", "b.py:10:20: ITL102"]


def test_an_empty_run_warns(project):
    assert "no Python files" in project.iterlint().err


def test_stdin_replaces_the_file_and_finds_its_imports(project):
    project.write({"pkg/__init__.py": "", "pkg/api.py": PRODUCER, "pkg/app.py": ""})
    buffer = f"from .api import pages\n{CONSUMER}"
    named = run("iterlint", "--stdin-filename", "pkg/app.py", stdin=buffer)
    assert named.out.startswith("pkg/app.py:3:20: ITL102 ")
    assert "3 |     for page, _ in pages(api):" in named.out
    assert run("iterlint", "-", stdin=BUG).out.startswith("-:10:20: ITL102 ")


def test_unusable_files_are_reported_and_the_rest_are_checked(project):
    project.write({"app.py": BUG, "binary.py": b"x = '\xff'\n", "broken.py": BROKEN})
    os.mkfifo("fifo.py")
    os.symlink("loop.py", "loop.py")
    findings = [(place.split(":")[0], place[-6:]) for place in project.findings("--select=ITL102")]
    unusable = [(name, "ITL999") for name in ("binary.py", "broken.py", "fifo.py", "loop.py")]
    assert findings == [("app.py", "ITL102"), *unusable]


def test_a_folder_that_cannot_be_listed_is_not_clean(project, monkeypatch):
    project.write({"app.py": BUG, "locked/app.py": BUG})
    scandir = os.scandir

    def refuse_locked(path):  # Permissions would not stop root.
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse_locked)
    assert project.findings() == ["app.py:10:20: ITL102", "locked:1:1: ITL999"]


@pytest.mark.parametrize("fault", [InternalError("app.py: it broke"), KeyError("app.py")])
def test_a_crash_is_never_taken_for_findings_or_success(project, monkeypatch, fault):
    def crash(*args, **kwargs):
        raise fault

    project.write({"app.py": BUG})
    monkeypatch.setattr(Engine, "check", crash)
    status, out, err = project.iterlint("--exit-zero")
    assert (status, out) == (2, "")
    assert err.startswith("iterlint: internal error: ") and "app.py" in err


def test_a_closed_pipe_keeps_the_status_and_says_nothing(project):
    project.write({"app.py": BUG})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["iterlint"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c_exits_130_and_says_nothing(project):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["iterlint", "-"], **pipes) as process:
        process.stdin.write(b"\n" * 2_000_000)  # More than a pipe holds: returns once it is read.
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 130


def test_output_survives_an_ascii_stream(project, monkeypatch):
    project.write({"größe.py": BUG})
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    out = run("iterlint", "-q", "--output-format=concise").out
    assert places(out) == ["gr\\xf6\\xdfe.py:10:20: ITL102"]


def test_output_file(project):
    project.write({"app.py": BUG})
    expected = project.iterlint().out
    assert project.iterlint("-o", "report.txt") == (1, "", "")
    assert (project.root / "report.txt").read_text() == expected


def test_the_cache_is_beside_the_config(project, monkeypatch):
    project.configure("")
    project.write({"pkg/app.py": BUG})
    monkeypatch.chdir("pkg")
    project.iterlint("--no-cache")
    project.iterlint("--cache-dir", "elsewhere")
    assert (project.root / "pkg/elsewhere").is_dir()
    assert not list(project.root.rglob(".iterlint_cache"))
    project.iterlint()
    assert list(project.root.rglob(".iterlint_cache")) == [project.root / ".iterlint_cache"]


def test_statistics(project):
    project.write({"a.py": BUG.replace("page, _", "page, err"), "b.py": BUG, "c.py": BUG})
    table = "2  ITL102  error-discarded\n1  ITL103  error-unread\n"
    assert project.iterlint("--statistics", "-q") == (1, table, "")
    counts = json.loads(project.iterlint("--statistics", "--output-format=json").out)
    assert counts[0] == {"code": "ITL102", "name": "error-discarded", "count": 2}


@pytest.mark.parametrize("selector", ["ITL205", "itl205", "partial-check", "ITL2"])
def test_explain(project, selector):
    status, out, _ = project.iterlint("--explain", selector)
    rule = RULES["ITL205"]
    assert status == 0
    assert all(part in out for part in (rule.explanation, rule.bad, rule.good, "Off until"))
    assert "ITL101" not in out


def test_list_streams(project):
    relay = "def relay(api):\n    for item in pages(api):\n        api.send(item)\n"
    careful = FIXED.removeprefix(PRODUCER).replace("print(page, err)", "assert not err")
    imports = "from api import pages\n"
    project.write({"api.py": PRODUCER, "a.py": imports + CONSUMER, "b.py": imports + careful})
    project.write({"c.py": imports + relay})
    status, out, _ = project.iterlint("--list-streams", "--output-format=json")
    (stream,) = json.loads(out)
    assert (status, stream["origin"], stream["after_error"]) == (0, "inferred", "continues")
    assert stream["emitted_at"]["location"]["row"] == 6
    verdicts = [(use["function"], use["verdict"]) for use in stream["consumers"]]
    assert verdicts == [("show", "dropped"), ("show", "checked"), ("relay", "passed on")]

    text = project.iterlint("--list-streams").out
    assert "  dropped     a.py:3:20 in show\n" in text
    assert text.endswith("1 stream, 3 consumers: 1 checked, 1 passed on, 0 excused, 1 dropped.\n")


def test_list_streams_names_what_it_could_not_read(project):
    project.write({"broken.py": BROKEN})
    status, _, err = project.iterlint("--list-streams")
    assert status == 1
    assert err.startswith("broken.py:") and "ITL999" in err


def test_a_run_with_nothing_to_analyse_imports_nothing_heavy(project):
    project.write({"app.py": "print('hello')\n", ".gitignore": "*.py[cod]\n/build/\n"})
    script = (
        "import sys; before = set(sys.modules); from iterlint.cli import main;"
        "main(['--quiet', '--no-cache']); print(*set(sys.modules) - before)"
    )
    imported = set(run(sys.executable, "-c", script).out.split())
    assert "iterlint.engine" in imported
    assert not imported & {"libcst", "flake8", "xml", "subprocess", "multiprocessing", "pathspec"}

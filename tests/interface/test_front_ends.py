"""The flake8 plugin, the hooks and the library, each held against the command."""

import os

import pytest
import yaml
from sandbox import BUG, CONSUMER, FIXED, PRODUCER, ROOT, git, places, run, run_module

import iterlint
from iterlint.rules import RULES

IMPORTING_CONSUMER = f"from api import pages\n{CONSUMER}"


def flake8(*arguments, stdin=""):
    done = run_module("flake8", *arguments, stdin=stdin)
    assert done.err == ""
    return [line.removeprefix("./") for line in done.out.splitlines()]


def test_every_front_end_gives_the_same_findings(project):
    examples = {f"{code.lower()}.py": rule.bad for code, rule in RULES.items() if code != "ITL999"}
    wide = IMPORTING_CONSUMER.replace("page,", "名前,").replace("(page)", "(名前)")
    project.write({**examples, "api.py": PRODUCER, "wide.py": wide})
    names = sorted(os.listdir())

    def command(*paths):
        return project.iterlint("-q", "--output-format=concise", *paths).out.splitlines()

    def lines(findings):
        return [
            f"{os.path.relpath(f.filename)}:{f.location.row}:{f.location.column}: "
            f"{f.code} {f.message}"
            for f in findings
        ]

    expected = command()
    assert {place[-6:] for place in places("\n".join(expected))} == {
        code for code, rule in RULES.items() if rule.default and code != "ITL999"
    }
    assert [line for name in names for line in command("--no-cache", name)] == expected
    assert flake8("--select=ITL", "--jobs=1") == flake8("--select=ITL", "--jobs=2") == expected
    assert lines(iterlint.check_paths()) == expected
    assert lines(iterlint.check_source(wide, "wide.py")) == expected[-1:]


@pytest.mark.parametrize(
    ("flags", "settings", "reported"),
    [
        ("", "", False),
        ("--select=ITL", "", False),
        ("--select=ITL2", "", False),
        ("--ignore=E501", "", False),
        ("", "select = ['ITL']", False),
        ("--select=ITL205", "", True),
        ("--extend-select=ITL205", "ignore = ['ITL205']", True),
        ("", "extend-select = ['ITL205']", True),
        ("--extend-ignore=ITL205", "extend-select = ['ITL205']", False),
    ],
)
def test_under_flake8_an_opt_in_rule_needs_its_full_code(project, flags, settings, reported):
    project.write({"app.py": RULES["ITL205"].bad})
    project.configure(settings)
    assert any("ITL205" in line for line in flake8(*flags.split())) == reported


def test_flake8_obeys_the_config(project):
    project.write(dict.fromkeys(("old.py", "gen/a.py", "try_a.py", "dist/a.py"), BUG))
    project.configure(
        "baseline = 'base.json'\nextend-exclude = ['gen']\n"
        "per-file-ignores = { 'try_*' = ['ITL102'] }\n"
        "streams = [{ calls = ['vendor.rows'], errors = [{ read = ['failure'] }] }]"
    )
    project.iterlint("--write-baseline", "base.json")
    assert flake8("--select=ITL") == []
    project.write({"new.py": "import vendor\nfor row in vendor.rows():\n    print(row.name)\n"})
    assert places("\n".join(flake8("--select=ITL"))) == ["new.py:2:12: ITL201"]
    assert len(flake8("--select=ITL", "dist", "gen/a.py")) == 2


def test_flake8_keeps_to_include_unless_a_file_is_named(project):
    project.write(dict.fromkeys(("a.py", "src/b.py", "src/c.pyw"), BUG))
    assert len(flake8("--select=ITL", "--filename=*.py,*.pyw")) == 3
    project.configure("include = ['src/*']")
    assert places("\n".join(flake8("--select=ITL"))) == ["src/b.py:10:20: ITL102"]
    assert len(flake8("--select=ITL", "a.py")) == 1


def test_flake8_checks_the_buffer_and_not_the_file(project):
    project.write({"api.py": PRODUCER, "app.py": ""})
    arguments = ("--select=ITL", "--stdin-display-name=app.py", "-")
    (line,) = flake8(*arguments, stdin=IMPORTING_CONSUMER)
    assert line.startswith("app.py:3:20: ITL102 ")


def test_flake8_can_disable_noqa(project):
    project.write({"app.py": BUG.replace("in pages(api):", "in pages(api):  # noqa")})
    assert [len(flake8("--select=ITL", *flag)) for flag in ([], ["--disable-noqa"])] == [0, 1]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bad_config_stops_flake8_without_a_traceback(project, jobs):
    project.write({"pkg/a.py": BUG, "pkg/b.py": BUG})
    project.configure("selct = []", "pkg")
    status, out, err = run_module("flake8", "--jobs", jobs)
    assert (status, err) == (1, "")
    _, cause = out.splitlines()
    assert cause.startswith("iterlint: ") and cause.endswith("did you mean `select`?")


def test_the_hooks(project):
    """Runs the shipped hooks with the installed command; .ci/run lets pre-commit install it."""
    manifest = ROOT / ".pre-commit-hooks.yaml"
    assert run("pre-commit", "validate-manifest", manifest).status == 0
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(manifest.read_text())]
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    harmless = PRODUCER.replace("yield None, exc", "raise")
    git("init")
    project.configure("extend-exclude = ['gen']")
    project.write({".pre-commit-config.yaml": config})

    def statuses_of_commit(files):
        project.write(files)
        git("add", ".")
        statuses = [run("pre-commit", "run", hook["id"]).status for hook in hooks]
        git("commit", "--message", "change")
        return statuses

    assert statuses_of_commit({"new.py": BUG}) == [1, 1]
    assert statuses_of_commit({"new.py": FIXED, "gen/a.py": BUG}) == [0, 0]
    assert statuses_of_commit({"tests/helpers.py": BUG, "app_test.py": BUG}) == [0, 0]
    assert statuses_of_commit({"api.py": harmless, "app.py": IMPORTING_CONSUMER}) == [0, 0]
    assert statuses_of_commit({"api.py": PRODUCER}) == [0, 1]


def test_the_library_reads_afresh_and_leaves_no_trace(project):
    project.write({"app.py": BUG})
    (finding,) = iterlint.check_paths(project.root / "app.py")
    assert isinstance(finding, iterlint.Finding)
    assert (finding.code, finding.location, finding.source) == ("ITL102", (10, 20), "pages(api)")
    project.write({"app.py": FIXED})
    assert iterlint.check_paths(["app.py"]) == []
    assert os.listdir() == ["app.py"]


def test_the_library_takes_the_options_of_the_command(project):
    project.configure("ignore = ['ITL102']")
    project.write({"other.toml": "select = ['ITL1']"})
    assert iterlint.check_source(BUG) == []
    for options in ({"isolated": True}, {"config": "other.toml"}, {"select": ["ITL102"]}):
        assert len(iterlint.check_source(BUG.encode(), **options)) == 1
    with pytest.raises(iterlint.UsageError, match="ITL777"):
        iterlint.check_source(BUG, select=["ITL777"])
    with pytest.raises(iterlint.UsageError, match="missing"):
        iterlint.check_paths("missing")

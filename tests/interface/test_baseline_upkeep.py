"""A baseline while its code is renamed, moved, copied, fixed and merged."""

import json
import os
from pathlib import Path

import pytest
from sandbox import PRODUCER, git, places, run, run_module

IMPORT = "from feeds import pages\n\n\n"
LOOP = "    for page, _ in pages(api, '{}'):\n        print(page)\n".format


def function(name, feed):
    return f"def {name}(api):\n{LOOP(feed)}\n\n"


def entries():
    rows = json.loads(Path("base.json").read_text())["findings"]
    return [f"{row['file']} {row['function']}" for row in rows]


def commit(message):
    git("add", "--all")
    git("commit", "--quiet", "--message", message)


@pytest.fixture
def app(project):
    project.write({"feeds.py": PRODUCER.replace("(api)", "(api, feed)"), ".gitignore": ".*_cache"})
    project.write({"app.py": IMPORT + function("show", "news") + function("mail", "mail")})
    project.configure("baseline = 'base.json'")
    project.iterlint("--write-baseline", "base.json")
    return project


def test_a_week(app):
    def gate():
        """The whole project, each file as a hook names it, and flake8 all agree."""
        found = app.findings()
        files = sorted(map(str, Path().glob("**/*.py")))
        assert [place for file in files for place in app.findings("--force-exclude", file)] == found
        assert sorted(places(run_module("flake8", "--select=ITL", *files).out)) == found
        return found

    git("init", "--initial-branch=main")
    commit("Accept the old findings")

    app.write({"app.py": IMPORT + function("display", "news") + function("mail", "mail")})
    assert gate() == []  # A function is renamed.
    app.write({"app.py": IMPORT + function("display", "news")})
    app.write({"jobs/post.py": IMPORT + function("mail", "mail")})
    os.rename("app.py", "web.py")
    assert gate() == []  # A function moves, and so does a file.
    assert "stale" not in app.iterlint().out

    app.write({"again.py": IMPORT + function("resend", "mail")})
    assert gate() == ["again.py:5:20: ITL102"]
    assert "It does not accept 1 new finding." in app.iterlint("--prune-baseline").out
    assert entries() == ["jobs/post.py mail", "web.py display"]
    os.remove("again.py")

    before = Path("base.json").read_text()
    assert run("ruff", "format", "--line-length=25").out.startswith("3 files reformatted")
    assert '"news"' in Path("web.py").read_text() and gate() == []
    app.iterlint("--write-baseline", "base.json")
    assert Path("base.json").read_text() == before
    commit("Reorganise")

    for branch, file in (("one", "web.py"), ("two", "jobs/post.py")):
        git("switch", "--quiet", "--create", branch, "main")
        fixed = (
            Path(file).read_text().replace(", _ in", ", err in").replace("(page)", "(page, err)")
        )
        app.write({file: fixed, f"{branch}.py": IMPORT + function(branch, branch)})
        assert "has 1 stale entry; `--prune-baseline` drops it." in app.iterlint().out
        app.iterlint("--write-baseline", "base.json")
        commit("Fix one, and accept another")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    assert "CONFLICT" in run("git", *identity, "merge", "one").out
    assert "merge conflict; resolve those in the code, and then run" in app.error()
    app.write({"sneaked.py": IMPORT + function("sneaked", "in")})
    assert app.iterlint("--prune-baseline").status == 0
    assert entries() == ["one.py one", "two.py two"]
    assert gate() == ["sneaked.py:5:20: ITL102"]


@pytest.mark.parametrize(
    ("body", "new"),
    [
        (LOOP("a").replace("print", "repr") + "    start()\n" + LOOP("a") + "    end()\n", 5),
        ("    start()\n" + LOOP("a").replace("print", "repr") + LOOP("a") + "    end()\n", 6),
        (LOOP("a") + "    start()\n" + LOOP("a") + "    end()\n", 5),
        ("    start()\n" + LOOP("a") + "    end()\n" + LOOP("a"), 9),
    ],
)
def test_of_two_like_loops_the_pasted_one_is_blamed(app, body, new):
    app.write({"app.py": f"{IMPORT}def show(api):\n    start()\n{LOOP('a')}    end()\n"})
    app.iterlint("--write-baseline", "base.json")
    app.write({"app.py": f"{IMPORT}def show(api):\n{body}"})
    assert app.findings() == [f"app.py:{new}:20: ITL102"]
    assert "either may be new" not in app.iterlint().out


def test_a_finding_that_is_fixed_in_place_gives_its_entry_to_no_other(app):
    app.write({"app.py": f"{IMPORT}def show(api): ...\n" + function("mail", "mail")})
    app.write({"other.py": IMPORT + function("other", "news")})
    assert app.findings() == ["other.py:5:20: ITL102"]


def test_only_what_was_checked_can_be_stale(app):
    app.write({"app.py": IMPORT, "other.py": ""})
    assert "has 2 stale entries" in app.iterlint().out
    assert "stale" not in app.iterlint("other.py").out + app.iterlint("--select=ITL2").out
    app.iterlint("--prune-baseline", "other.py")
    assert len(entries()) == 2
    os.remove("app.py")
    assert "has 2 stale entries" in app.iterlint().out
    assert app.iterlint("--prune-baseline").out == "base.json now accepts 0 findings.\n"


def test_each_baseline_of_a_monorepo_is_pruned(project):
    for name in "ab":
        project.write({f"{name}/app.py": PRODUCER + function("show", name)})
        project.configure("baseline = 'base.json'", name)
        project.iterlint("--write-baseline", f"{name}/base.json", name)
    project.write({"b/app.py": ""})
    assert project.iterlint("--prune-baseline").out.splitlines() == [
        "a/base.json now accepts 1 finding.",
        "b/base.json now accepts 0 findings.",
    ]


def test_pruning_needs_a_baseline(app):
    assert "no baseline is set" in app.error("--isolated", "--prune-baseline")
    assert "is among the paths" in app.error("--prune-baseline", "base.json")

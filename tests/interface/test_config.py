import pytest
from sandbox import BUG, CONSUMER, PRODUCER

from iterlint.config import DEFAULT_CODES, ConfigFinder
from iterlint.engine import Engine
from iterlint.rules import RULES

IN_HOUSE = """
[[tool.iterlint.streams]]
calls = ["vendor.feed.rows"]
errors = [{ read = ["failure"] }]
"""
USES_IN_HOUSE = "from vendor.feed import rows\n\nfor row in rows():\n    print(row.name)\n"


@pytest.mark.parametrize(
    ("settings", "flags", "codes"),
    [
        ("", {}, DEFAULT_CODES),
        ("select = ['ALL']", {}, set(RULES)),
        ("select = ['ITL4']", {}, {"ITL401", "ITL402", "ITL403", "ITL999"}),
        ("select = ['ITL101']\nignore = ['ITL1']", {}, {"ITL101", "ITL999"}),
        ("select = ['ITL101']\nignore = ['ITL101', 'ITL999']", {}, set()),
        ("ignore = ['ITL101']", {"select": ["ITL101"]}, {"ITL101", "ITL999"}),
        ("select = ['ITL101']", {"ignore": ["ITL1"]}, {"ITL999"}),
        (
            "ignore = ['ITL101']",
            {"extend-select": ["ITL205"]},
            DEFAULT_CODES ^ {"ITL101", "ITL205"},
        ),
    ],
)
def test_selection(project, settings, flags, codes):
    project.configure(settings)
    assert ConfigFinder(flags).for_run.codes == codes


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("extend_select = []", "`tool.iterlint.extend_select`; did you mean `extend-select`?"),
        ("select = 'ITL101'", "`tool.iterlint.select` must be a list of strings"),
        ("ignore = ['ITL777']", "`tool.iterlint.ignore` names the unknown rule `ITL777`"),
        ("per-file-ignores = { 'a.py' = ['E1'] }", "`tool.iterlint.per-file-ignores.a.py` names"),
        ("quiet = 'yes'", "must be true or false"),
        ("source-roots = ['scr']", "`scr`, which is not a folder"),
        ("extend = 'pyproject.toml'", "leads back to itself"),
        ("extend = 'missing.toml'", "missing.toml: cannot be read"),
        ("streams = [{ cals = [] }]", "did you mean `calls`?"),
        ("select = [", "is not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(project, settings, cause):
    project.configure(settings)
    error = project.error()
    assert "pyproject.toml" in error and cause in error


def test_a_config_saved_on_windows(project):
    settings = "[tool.iterlint]\r\nignore = ['ITL102']  # größe\r\n"
    project.write({"pkg/app.py": BUG, "pkg/pyproject.toml": settings.encode("utf-8-sig")})
    assert project.findings() == []
    project.write({"pkg/pyproject.toml": settings.encode("utf-16")})
    assert "is not valid TOML" in project.error()


def test_broken_toml_is_an_error_only_where_it_may_be_ours(project):
    project.write({"template/pyproject.toml": "{% if x %}", "template/app.py": BUG})
    assert project.findings() == ["template/app.py:10:20: ITL102"]
    project.write({"pyproject.toml": "{% if x %}"})
    assert "is not valid TOML" in project.error()


def test_each_file_uses_the_nearest_config_and_no_other(project):
    project.write({f"{folder}/app.py": BUG for folder in ("own", "plain", "silent", "heir")})
    project.configure("ignore = ['ITL102']")
    project.configure("", "own")
    project.configure("extend = '../pyproject.toml'", "heir")
    project.write({"silent/pyproject.toml": "[project]\nname = 'silent'\n"})
    assert project.findings() == ["own/app.py:10:20: ITL102"]
    assert len(project.findings("--isolated")) == len(project.findings("--select=ITL1")) == 4


def test_a_named_config_applies_everywhere_from_the_working_folder(project):
    project.write({"a/app.py": BUG, "b/app.py": BUG, "ci/lint.toml": "exclude = ['./a']"})
    project.configure("ignore = ['ITL102']", "b")
    assert project.findings("--config", "ci/lint.toml") == ["b/app.py:10:20: ITL102"]


@pytest.mark.parametrize(
    ("pattern", "reported"),
    [
        ("tests/*", ["app.py"]),
        ("tests", ["app.py"]),
        ("test_*.py", ["app.py"]),
        ("tests/**/test_app.py", ["app.py"]),
        ("!tests/**", ["tests/unit/test_app.py"]),
        ("project", ["app.py", "tests/unit/test_app.py"]),
    ],
)
def test_per_file_ignores(project, pattern, reported):
    project.write({"app.py": BUG, "tests/unit/test_app.py": BUG})
    project.configure(f"per-file-ignores = {{ '{pattern}' = ['ITL1'] }}")
    assert project.findings("--check-tests") == [f"{name}:10:20: ITL102" for name in reported]


def test_extend_per_file_ignores_adds_and_is_never_replaced(project):
    project.write({f"pkg/{name}.py": BUG for name in "abcd"})
    entry = "{}per-file-ignores = {{ '{}.py' = ['ITL1'] }}\n".format
    project.configure(entry("", "a") + entry("extend-", "b"))
    inherits = "extend = '../pyproject.toml'\n"
    project.configure(inherits + entry("extend-", "c"), "pkg")
    assert project.findings() == ["pkg/d.py:10:20: ITL102"]
    project.configure(inherits + entry("", "d") + entry("extend-", "c"), "pkg")
    assert project.findings() == ["pkg/a.py:10:20: ITL102"]


def test_run_settings_come_from_the_config_unless_a_flag_is_given(project):
    project.write({"app.py": BUG})
    project.configure("output-format = 'github'\nexit-zero = true")
    status, out, _ = project.iterlint()
    assert (status, out[:8]) == (0, "::error ")
    assert project.iterlint("--output-format=concise").out.startswith("app.py:")


def test_source_roots(project):
    project.write({"libs/api.py": PRODUCER, "app/main.py": f"from api import pages\n{CONSUMER}"})
    project.configure("")
    assert project.findings() == []
    project.configure("source-roots = ['libs']")
    assert project.findings() == ["app/main.py:3:20: ITL102"]


def test_contracts_stay_in_their_package_and_like_packages_share_an_engine(project, monkeypatch):
    project.write({f"{folder}/app.py": USES_IN_HOUSE for folder in "abcd"})
    project.configure(IN_HOUSE, "a")
    project.configure("ignore = ['ITL104']", "b")
    project.configure("extend = '../a/pyproject.toml'", "c")
    batches, check = [], Engine.check

    def record(self, paths, **options):
        batches.append([path.split("/")[-2] for path in paths])
        return check(self, paths, **options)

    monkeypatch.setattr(Engine, "check", record)
    assert project.findings() == ["a/app.py:3:12: ITL201", "c/app.py:3:12: ITL201"]
    assert batches == [["a", "c"], ["b", "d"]]


def test_show_settings_gives_the_merged_settings_of_the_first_file(project):
    project.write({"pkg/app.py": "", "base.toml": "extend-exclude = ['old']\njobs = 3"})
    project.configure("extend = '../base.toml'\nselect = ['ITL1']\nignore = ['ITL104']", "pkg")
    rows = project.iterlint("--show-settings", "--extend-exclude=new").out.splitlines()
    assert rows[0].endswith("app.py") and "base.toml, " in rows[1]
    assert 'select = ["ITL101", "ITL102", "ITL103", "ITL999"]' in rows
    assert 'extend-exclude = ["old", "new"]' in rows and "jobs = null" in rows


def test_ruff_s_subcommand_gets_a_hint(project):
    assert "has no subcommands" in project.error("check", ".")

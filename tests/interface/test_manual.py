"""The docs are true: their examples run, and what is generated is current."""

import json
import re
import runpy

import pytest
import yaml
from sandbox import BUG, PRODUCER, ROOT, git, run, run_module

from iterlint.arguments import build_parser
from iterlint.config import DEFAULT_TEST_FILES, KEYS
from iterlint.report.explain import manual
from iterlint.rules import RULES
from iterlint.source.discovery import DEFAULT_EXCLUDE

NAMES = ("cli", "configuration", "projects", "baseline", "output", "integrations", "library")
NAMES += ("fixes", "editors")
PAGES = [ROOT / "README.md", *(ROOT / "docs" / f"{name}.md" for name in NAMES)]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(language, pages=PAGES):
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for path in pages for block in fence.findall(path.read_text("utf-8"))]


def commands():
    """Every documented command but those that install, which .ci/run covers."""
    shell = [line for block in blocks("sh") for line in block.splitlines()]
    steps = re.findall(r"- (?:run: )?(iterlint .*)", "".join(blocks("yaml")))
    return sorted({line for line in shell + steps if line.startswith(("iterlint", "flake8"))})


@pytest.fixture
def app(project):
    project.write({"src/app.py": BUG, "iterlint-baseline.json": blocks("json")[0]})
    return project


@pytest.mark.parametrize("command", commands())
def test_commands(app, command):
    git("init")
    git("add", ".")
    passes = re.search(r"--(fix|explain|why|list-streams|exit-zero|(write-)?baseline)", command)
    status, _, err = run("bash", "-c", command)
    assert (status, err) == (0 if passes else 1, "Would fix 1 error.\n" * ("--diff" in command))


@pytest.mark.parametrize(
    "settings", [block for block in blocks("toml") if "tool.iterlint" in block]
)
def test_configs(app, settings):
    app.write({"pyproject.toml": settings, "../pyproject.toml": "[tool.iterlint]"})
    assert app.findings() == ([] if "baseline" in settings else ["src/app.py:10:20: ITL102"])


@pytest.mark.parametrize("recipe", blocks("yaml"))
def test_recipes_fit_their_schemas(project, recipe):
    project.write({"recipe.yaml": recipe})
    document = yaml.safe_load(recipe)
    if "repos" in document:
        assert run("pre-commit", "validate-config", "recipe.yaml").status == 0
        shipped = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        assert [hook["id"] for hook in document["repos"][0]["hooks"]] == [h["id"] for h in shipped]
    else:
        schema = "github-workflows" if "jobs" in document else "gitlab-ci"
        assert run("check-jsonschema", "--builtin-schema", schema, "recipe.yaml").status == 0


def test_the_code_scanning_recipe_suits_a_private_repository_and_explains_its_warnings(app):
    (recipe,) = [block for block in blocks("yaml") if "upload-sarif" in block]
    assert yaml.safe_load(recipe)["permissions"]["actions"] == "read"
    (result,) = json.loads(app.iterlint("--output-format=sarif").out)["runs"][0]["results"]
    assert all(f"`{key}`" in page("integrations") for key in result["partialFingerprints"])


def test_the_flake8_recipe(project):
    (settings,) = blocks("ini")
    project.write({".flake8": settings, "app.py": RULES["ITL205"].bad})
    assert "ITL205" in run_module("flake8").out


def test_the_noqa_example_works_and_the_ruff_recipe_protects_it(project):
    (loop,) = blocks("python", [ROOT / "docs" / "cli.md"])
    (settings,) = [block for block in blocks("toml") if "tool.ruff" in block]
    project.write({"app.py": PRODUCER + loop})
    assert (len(project.findings("--ignore-noqa")), project.findings()) == (1, [])
    assert run("ruff", "check", "--select=RUF102").status == 1
    project.write({"pyproject.toml": settings})
    assert run("ruff", "check", "--select=RUF102").status == 0


def test_the_library_example(app, capsys):
    (example,) = blocks("python", [ROOT / "docs" / "library.md"])
    exec(example, {})
    assert "app.py 10 ITL102" in capsys.readouterr().out


def test_the_bug_in_the_readme_is_found(project):
    (loop,) = blocks("python", [ROOT / "README.md"])
    body = "".join(f"    {line}\n" for line in loop.splitlines())
    project.write({"app.py": f"async def ask(runner, user, session, message, answer):\n{body}"})
    assert project.findings() == ["app.py:2:24: ITL201"]


def test_every_flag_key_and_field_is_documented(app):
    def undocumented(words, name):
        return {word for word in words if not re.search(rf"`{re.escape(word)}[` ]", page(name))}

    (finding,) = json.loads(app.iterlint("--output-format=json").out)
    (stream,) = json.loads(app.iterlint("--output-format=json", "--list-streams").out)
    assert not undocumented(re.findall(r"--[\w-]+", build_parser().format_help()), "cli")
    assert not undocumented([*KEYS, *DEFAULT_EXCLUDE, *DEFAULT_TEST_FILES], "configuration")
    assert not undocumented(
        [*finding, *finding["fixes"][0], *stream, *stream["consumers"][0]], "output"
    )


def test_the_rules_page_is_current():
    assert page("rules") == manual(), "run `iterlint --explain ALL -o docs/rules.md`"


def test_the_picture_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "picture.py"))
    assert script["PICTURE"].read_text("utf-8") == script["picture"](), "run docs/picture.py"

"""An import from a sibling project is followed, with no config and from any folder."""

import os
import shutil

import pytest
from sandbox import CONSUMER, FIXED, PRODUCER, git, places, run_module

USER = f"from feeds.api import pages\n{CONSUMER}"
FOUND = ["services/web/web/app.py:3:20: ITL102"]
RAISING = "def pages(api):\n    yield from api.pages()\n"
LOCAL = "file:///${PROJECT_ROOT}/../../libs/feeds"


def package(folder, name="feeds", code=PRODUCER, below="src", manifest=""):
    return {
        f"{folder}/pyproject.toml": manifest,
        f"{folder}/{below}/{name}/__init__.py": "",
        f"{folder}/{below}/{name}/api.py": code,
    }


def service(manifest="", code=USER):
    return {
        "services/web/pyproject.toml": manifest,
        "services/web/web/__init__.py": "",
        "services/web/web/app.py": code,
    }


@pytest.mark.parametrize(
    ("root", "own"),
    [
        ("[tool.uv.workspace]\nmembers = ['libs/*', 'services/*']", ""),
        ("[tool.hatch.envs.default]\nworkspace.members = [{ path = 'libs/feeds' }]", ""),
        (None, "[tool.uv.sources]\nfeeds = { path = '../../libs/feeds' }"),
        (None, "[tool.poetry.dependencies]\nfeeds = { path = '../../libs/feeds' }"),
        (None, "[tool.poetry.group.dev.dependencies]\nfeeds = { path = '../../libs/feeds' }"),
        (None, f"[tool.pdm.dev-dependencies]\ndev = ['-e {LOCAL}#egg=feeds']"),
        (None, "[project]\ndependencies = ['feeds @ {root:uri}/../../libs/feeds']"),
    ],
)
def test_a_workspace_needs_no_repository(project, monkeypatch, root, own):
    project.write(package("libs/feeds") | service(own) | ({"pyproject.toml": root} if root else {}))
    assert project.findings() == FOUND
    monkeypatch.chdir("services/web/web")
    assert project.findings("app.py") == ["app.py:3:20: ITL102"]


@pytest.mark.parametrize(
    ("name", "manifest", "below"),
    [
        ("setup.py", "", "."),
        ("setup.cfg", "[options]\npackage_dir =\n    = lib\n", "lib"),
        ("pyproject.toml", "{% not toml %}", "src"),
        ("pyproject.toml", "[tool.setuptools]\npackage-dir = { '' = 'lib' }", "lib"),
        ("pyproject.toml", "[tool.setuptools.packages.find]\nwhere = ['a/b']", "a/b"),
        ("pyproject.toml", "[tool.poetry]\npackages = [{ include = 'feeds', from = 'py' }]", "py"),
        ("pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['py/feeds']", "py"),
    ],
)
def test_a_plain_monorepo(project, name, manifest, below):
    project.write(package("libs/feeds", below=below) | service())
    os.remove("libs/feeds/pyproject.toml")
    project.write({f"libs/feeds/{name}": manifest})
    git("init")
    assert project.findings() == project.findings("services/web/web/app.py") == FOUND
    assert places(run_module("flake8", "--select=ITL").out.replace("./", "")) == FOUND


def test_a_project_that_is_its_own_package(project):
    project.write(
        {"my-feeds/setup.py": "", "my-feeds/__init__.py": "", "my-feeds/api.py": PRODUCER}
    )
    project.write(service(code=USER.replace("feeds", "my_feeds")))
    git("init")
    assert project.findings() == FOUND


def test_a_namespace_package_has_parts_in_several_projects(project):
    project.write(package("libs/a", "acme/feeds") | package("libs/b", "acme/other", RAISING))
    user = f"from acme import feeds\nimport acme.feeds.api\n{CONSUMER}"
    project.write(service(code=user.replace("pages(", "acme.feeds.api.pages(")))
    git("init")
    assert project.findings() == ["services/web/web/app.py:4:20: ITL102"]


def test_in_a_clash_the_own_package_wins_and_then_the_required_one(project):
    git("init")
    project.write(package("libs/new", manifest="project.name = 'Acme_Feeds'") | service())
    project.write(package("libs/old", code=RAISING))
    assert project.findings() == []
    project.write(service("project.dependencies = ['acme-feeds>=1']"))
    assert project.findings() == FOUND
    project.write({"services/web/feeds/__init__.py": "", "services/web/feeds/api.py": RAISING})
    assert project.findings() == []


@pytest.mark.parametrize("folder", ["tests/fixture", "node_modules/x", "ignored/copy"])
def test_a_project_that_is_no_part_of_the_program_provides_nothing(project, folder):
    project.write(package(folder) | service() | {".gitignore": "ignored\n"})
    git("init")
    assert project.findings() == []


def test_a_sibling_does_not_hide_a_library_of_the_same_name(project):
    code = "import docker\n\ndocker.from_env().images.push('app')\n"
    project.write(package("libs/ops", "docker", RAISING) | service(code=code))
    git("init")
    assert project.findings() == ["services/web/web/app.py:3:1: ITL303"]


def test_the_cache_notices_a_new_project_and_a_deleted_one(project):
    project.write(service())
    git("init")
    assert project.findings() == []
    project.write(package("libs/feeds"))
    assert project.findings() == FOUND
    project.write({"libs/feeds/src/feeds/api.py": FIXED.replace("None, exc", "None, None")})
    assert project.findings() == []
    project.write(package("libs/feeds"))
    shutil.move("libs", "../elsewhere")
    assert project.findings() == []


def test_source_roots_take_globs(project):
    project.write({"parts/a/lib/api.py": PRODUCER, "app.py": f"from api import pages\n{CONSUMER}"})
    project.configure("source-roots = ['parts/*/lib']")
    assert project.findings() == ["app.py:3:20: ITL102"]

"""Installed packages: their source, their stubs, and the contracts that they ship."""

import base64
import hashlib
import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
from sandbox import PRODUCER, places, run, run_module

import iterlint

CONTRACT = """
[[streams]]
calls = ["acme.Warehouse.export", "acme.connect.jobs.watch", "acme.shared.jobs.tail"]
errors = [{ read = ["failure"] }]
"""
SDK = {
    "acme/__init__.py": "from ._client import Warehouse, connect, shared\n",
    "acme/feeds.py": PRODUCER,
    "acme/_client.py": """\
import other

from acme import feeds

raise SystemExit("this package must never be imported")


class Jobs:
    def watch(self):
        return other.pages(self)

    tail = watch


class Warehouse:
    def __init__(self):
        self.jobs = Jobs()

    def export(self):
        return other.pages(self)

    def scan(self):
        yield from feeds.pages(self)


def connect():
    return Warehouse()


shared = Warehouse()
""",
}
APP = """\
import acme
import other


def report():
    for page, _ in acme.connect().scan():
        print(page)
    for row in acme.Warehouse().export():
        print(row.name)
    for job in acme.connect().jobs.watch():
        print(job.name)
    for job in acme.shared.jobs.tail():
        print(job.name)
    for page, _ in other.pages(None):
        print(page)
"""
BY_SOURCE = ["app.py:6:20: ITL102"]
BY_CONTRACT = [f"app.py:{row}:16: ITL201" for row in (8, 10, 12)]
FOLLOW = "follow-packages = ['acme']"
#: A build backend, so that an editable install needs no index.
BACKEND = """\
import shutil


def build_editable(directory, config_settings=None, metadata_directory=None):
    shutil.copy("acme-1-py3-none-any.whl", directory)
    return "acme-1-py3-none-any.whl"
"""
SDK_PROJECT = """\
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


def wheel(folder, files, version=1):
    info = f"acme-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: acme\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = ""
    for name, text in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=")
        record += f"{name},sha256={digest.decode()},{len(text.encode())}\n"
    path = Path(folder, f"acme-{version}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (files | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n"}).items():
            archive.writestr(name, text)
    return str(path)


def pip_install(*arguments):
    done = run(".venv/bin/python", "-m", "pip", "install", "--no-index", "--quiet", *arguments)
    assert done.status == 0, done.err


def installed(project, files, environment=".venv"):
    """Lays files out as an installer would, which is much faster than running one."""
    project.write({f"{environment}/lib/python3.12/site-packages/{n}": t for n, t in files.items()})


def test_a_wheel_is_read_and_the_cache_notices_its_upgrade(project):
    project.write({"app.py": APP})
    assert run_module("venv", ".venv").status == 0
    pip_install(wheel("..", SDK | {"other.py": PRODUCER}))
    assert project.findings() == []
    project.configure(FOLLOW)
    assert project.findings() == BY_SOURCE
    pip_install(wheel("..", SDK | {"acme/iterlint.toml": CONTRACT}, 2))
    assert project.findings() == BY_SOURCE + BY_CONTRACT
    assert places(run_module("flake8", "--select=ITL", "app.py").out) == BY_SOURCE + BY_CONTRACT
    raising = PRODUCER.replace("yield None, exc", "raise")
    pip_install(wheel("..", SDK | {"acme/iterlint.toml": CONTRACT, "acme/feeds.py": raising}, 3))
    assert project.findings() == BY_CONTRACT


@pytest.mark.parametrize("line", ["{source}", "import acme_finder"], ids=["path", "import hook"])
def test_an_editable_install_is_read_where_it_lies(project, line):
    project.write({f"../sdk/src/{name}": text for name, text in SDK.items()})
    project.write({"../sdk/pyproject.toml": SDK_PROJECT, "../sdk/backend.py": BACKEND})
    line = line.format(source=os.path.abspath("../sdk/src"))
    wheel("../sdk", {"acme.pth": f"{line}\n", "acme_finder.py": ""})
    assert run_module("venv", ".venv").status == 0
    pip_install("--no-build-isolation", "--editable", "../sdk")
    project.write({"app.py": APP})
    project.configure(FOLLOW)
    assert project.findings() == BY_SOURCE
    project.write({"../sdk/src/acme/iterlint.toml": CONTRACT})
    assert project.findings() == BY_SOURCE + BY_CONTRACT


STUB = """\
from collections.abc import Iterator

def pages(api) -> Iterator[tuple[str, OSError | None]]: ...
"""
OPAQUE = "import _native\n\n\ndef pages(api):\n    return _native.pages(api)\n"


@pytest.mark.parametrize(
    "files",
    [
        {"acme/__init__.py": "", "acme/feeds.pyi": STUB, "acme/feeds.abi3.so": ""},
        {"acme/__init__.py": "", "acme/feeds.pyi": STUB, "acme/feeds.py": OPAQUE},
        {"acme/__init__.py": "", "acme-stubs/feeds.pyi": STUB, "acme/feeds.py": OPAQUE},
        {"acme/__init__.py": "", "acme-stubs/feeds.pyi": STUB},
        {
            "acme/real.py": PRODUCER,
            "acme/feeds.py": "",
            "acme/feeds.pyi": "from .real import pages",
        },
        {"acme-stubs/__init__.pyi": "", "acme-stubs/feeds.pyi": STUB},
    ],
)
@pytest.mark.parametrize("others", [0, 5], ids=["checked whole", "by leads"])
def test_stubs(project, files, others):
    installed(project, files)
    project.write({f"other{number}.py": "" for number in range(others)})
    project.write(
        {"app.py": "from acme.feeds import pages\n\nfor page, _ in pages(0):\n    page()\n"}
    )
    project.configure(FOLLOW)
    assert project.findings() == ["app.py:3:16: ITL102"]


def test_a_part_of_a_namespace_is_followed_alone(project):
    installed(project, {"corp/a/__init__.py": PRODUCER, "corp/b/__init__.py": PRODUCER})
    loop = "for page, _ in {}.pages(0):\n    page()\n".format
    project.write({"app.py": f"from corp import a, b\n{loop('a')}{loop('b')}"})
    project.configure("follow-packages = ['corp.a']")
    assert project.findings() == ["app.py:2:16: ITL102"]


def test_the_project_may_override_a_hook_of_the_package(project):
    base = "class Sink:\n    def take(self, item):\n        print(item[0])\n"
    installed(project, {"acme/__init__.py": PRODUCER + base})
    loop = "def show(sink: acme.Sink):\n    for item in acme.pages(0):\n        sink.take(item)\n"
    project.write({"app.py": f"import acme\n{loop}"})
    project.configure(FOLLOW)
    assert project.findings() == ["app.py:3:17: ITL101"]
    strict = "class Strict(acme.Sink):\n    def take(self, item):\n        assert not item[1]\n"
    project.write({"sinks.py": f"import acme\n{strict}"})
    assert project.findings() == []


def test_which_environment_is_used(project, monkeypatch):
    project.write({"app/app.py": APP, "../active/bin/python": ""})
    project.configure(FOLLOW, "app")
    installed(project, SDK)
    installed(project, {"acme/__init__.py": ""}, "../active")
    installed(project, {"other.py": ""}, "../hook")
    assert len(project.findings()) == 1
    monkeypatch.setenv("VIRTUAL_ENV", os.path.abspath("../hook"))
    assert len(project.findings()) == 1
    monkeypatch.setenv("VIRTUAL_ENV", os.path.abspath("../active"))
    assert project.findings() == []
    project.configure(f"{FOLLOW}\npython = '../.venv'", "app")
    assert len(project.findings()) == 1
    assert project.findings("--python", "../active/bin/python") == []


def test_iterlint_s_own_environment_is_the_last_resort(project):
    project.configure("follow-packages = ['pathspec']")
    assert sys.prefix in project.iterlint("--show-settings").out


@pytest.mark.parametrize(
    ("settings", "files", "cause"),
    [
        (
            FOLLOW,
            {"acme_sdk.py": "", "acme/__pycache__/a.pyc": ""},
            "`acme`, which is not installed",
        ),
        ("follow-packages = ['acmee']", SDK, "did you mean `acme`?"),
        ("follow-packages = ['acme-sdk']", SDK, "as they are imported, not `acme-sdk`"),
        ("python = 'nowhere'", {}, "`nowhere`, which does not exist"),
        ("python = '.'", {}, "is not a Python environment"),
        (FOLLOW, SDK | {"acme/iterlint.toml": "streams = ["}, "iterlint.toml: is not valid TOML"),
        (FOLLOW, SDK | {"acme/iterlint.toml": "ignore = ['ITL1']"}, "iterlint.toml: unknown key"),
        (FOLLOW, SDK | {"acme/iterlint.toml": "[[streams]]"}, "iterlint.toml: `tool.iterlint.str"),
    ],
)
def test_bad_input_is_named(project, settings, files, cause):
    installed(project, files)
    project.configure(settings)
    assert cause in project.error()


def test_a_config_can_change_a_shipped_contract(project):
    installed(project, SDK | {"acme/iterlint.toml": f"{CONTRACT}id = 'acme-rows'\n"})
    project.write({"app.py": APP})
    project.configure(f"{FOLLOW}\nstreams = [{{ id = 'acme-rows', enabled = false }}]")
    assert project.findings() == BY_SOURCE


def test_extend_takes_a_list_and_aliases_add_up(project):
    code = "import acme\n" + "".join(f"for r in acme.{n}().export():\n    r.go()\n" for n in "ab")
    alias = "aliases.'acme.Warehouse' = ['acme.{}']\n".format
    project.write({"app.py": code, "one.toml": alias("a") + CONTRACT, "two.toml": alias("b")})
    project.configure("extend = ['one.toml', 'two.toml']")
    assert project.findings() == ["app.py:2:10: ITL201", "app.py:4:10: ITL201"]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("acme.Warehouse.exprot", "`acme.Warehouse` has no `exprot`; did you mean `export`?"),
        ("acme.Warehous.export", "`acme` has no `Warehous`; did you mean `Warehouse`?"),
        ("acme.feed.pages", "`acme` has no `feed`; did you mean `feeds`?"),
        ("acme.Warehouse.jobs.anything", None),
        ("acme.connect.anything", None),
        ("unread.anything", None),
    ],
)
def test_a_misspelled_name_is_pointed_out(project, name, warning):
    installed(project, SDK)
    project.write({"app.py": ""})
    project.configure(f"{FOLLOW}\nstreams = [{{ calls = ['{name}'], errors = [] }}]")
    expected = f"iterlint: warning: `calls` names `{name}`, but {warning}\n" if warning else ""
    assert project.iterlint().err == project.iterlint().err == expected
    if warning:
        assert run_module("flake8", "app.py").err == expected
        with pytest.warns(UserWarning, match="has no"):
            iterlint.check_paths()


def test_the_warning_goes_when_the_name_arrives(project):
    project.write({"feeds.py": "x = 1\n"})
    project.configure("streams = [{ calls = ['feeds.rows'], errors = [] }]")
    assert "has no `rows`" in project.iterlint().err
    project.write({"feeds.py": "def rows(): ...\n"})
    assert json.loads(project.iterlint("--output-format=json").out) == []
    assert project.iterlint().err == ""

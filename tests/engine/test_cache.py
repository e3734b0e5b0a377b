"""A cached run equals a fresh one, whatever has happened to the files or to the cache."""

import os
import pickle
import random
import subprocess
import sys
import textwrap
import time

import pytest
from projects import RandomProject
from results import assert_same, check, findings
from sandbox import BUG, CONSUMER, PRODUCER, run

from iterlint.engine import records
from iterlint.engine.cache import Cache
from iterlint.engine.records import Setup, State
from iterlint.engine.worker import Worker
from iterlint.source.layout import SearchPath

#: Longer than a tick of the clock that stamps files.
TICK = 0.02
PAIRS = PRODUCER.replace("pages", "pairs")
NO_STREAM = "def pages(api):\n    yield api, 0\n"
HELPED = "from b import use\nfrom c import pages\nfor item in pages(0):\n    use(item)\n"
METHOD = "class Base:\n    def pages(self) -> Iterator[tuple[str, {}]]: ...\n"
METHOD = "from typing import Iterator\n" + METHOD
ALIAS = "from typing import Iterator\nItems = Iterator[tuple[str, {}]]\n"
BASE = "class Base:\n    def pages(api): ...\n"
OVERRIDE = "from b import Base\nclass Client(Base):\n" + textwrap.indent(PRODUCER, "    ")
THROUGH_BASE = "from b import Base\ndef ids(api: Base):\n    return [p for p, _ in api.pages()]\n"
FROM_B = f"from b import pages\n{CONSUMER}"

#: Files under which `a.py` has a finding, and the changes that take it away. `None` deletes.
EDITS = {
    "producer": ({"a.py": FROM_B, "b.py": PRODUCER}, {"b.py": NO_STREAM}),
    "producer, same size": (
        {"a.py": FROM_B, "b.py": PRODUCER},
        {"b.py": PRODUCER.replace(", exc", ", 123")},
    ),
    "helper": (
        {"a.py": HELPED, "b.py": "def use(item):\n    item[0].save()\n", "c.py": PRODUCER},
        {"b.py": "def use(item):\n    raise item[1]\n"},
    ),
    "alias": (
        {"a.py": FROM_B, "b.py": "import c\npages = c.pairs\n", "c.py": PAIRS},
        {"b.py": "import c\npages = c.other\n"},
    ),
    "type alias": (
        {
            "a.py": f"from b import Items\ndef pages(api) -> Items: ...\n{CONSUMER}",
            "b.py": ALIAS.format("Exception | None"),
        },
        {"b.py": ALIAS.format("int")},
    ),
    "base class": (
        {
            "a.py": "from b import Client\nfor page, _ in Client().pages():\n    print(page)\n",
            "b.py": "from c import Base\nclass Client(Base): ...\n",
            "c.py": METHOD.format("Exception | None"),
        },
        {"c.py": METHOD.format("int")},
    ),
    "intermediate import": (
        {"a.py": FROM_B, "b.py": "from c import *\n", "c.py": PRODUCER, "d.py": NO_STREAM},
        {"b.py": "from d import *\n"},
    ),
    "deleted module": ({"a.py": FROM_B, "b.py": PRODUCER}, {"b.py": None}),
    "renamed module": ({"a.py": FROM_B, "b.py": PRODUCER}, {"b.py": None, "c.py": PRODUCER}),
    "shadowing package": ({"a.py": FROM_B, "b.py": PRODUCER}, {"b/__init__.py": NO_STREAM}),
    "override": (
        {"a.py": THROUGH_BASE, "b.py": BASE, "c.py": OVERRIDE},
        {"c.py": OVERRIDE.replace("(Base)", "")},
    ),
    "deleted override": ({"a.py": THROUGH_BASE, "b.py": BASE, "c.py": OVERRIDE}, {"c.py": None}),
}


@pytest.fixture(params=["stamps", "checksums"])
def settling(request, monkeypatch):
    """New files are known by their content, and older ones by their stamps."""
    if request.param == "stamps":
        monkeypatch.setattr(records, "_SETTLING_NANOSECONDS", 0)


@pytest.fixture(params=["whole files", "leads"])
def strategy(request, monkeypatch):
    """A few files are checked whole. In more, only what the leads point to is."""
    if request.param == "leads":
        monkeypatch.setattr("iterlint.engine.run.MOST_CHECKED_WHOLE", 0)


@pytest.fixture
def cache(tmp_path):
    return str(tmp_path / "cache")


@pytest.fixture
def app(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/a.py").write_text(BUG)
    return tmp_path / "app/a.py"


def replace_files(root, files):
    time.sleep(TICK)
    for path in root.rglob("*.py"):
        if files.get(path.relative_to(root).as_posix()) != path.read_text():
            path.unlink()
    for name, text in files.items():
        if text is not None and not (root / name).exists():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)


@pytest.mark.parametrize("between", ["nothing", "the other files"])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_reaches_an_untouched_consumer(app, cache, settling, strategy, name, between):
    before, changes = EDITS[name]
    for files, count in ((before, 1), (before | changes, 0), (before, 1)):
        replace_files(app.parent, files)
        if between != "nothing":
            check(set(app.parent.rglob("*.py")) - {app}, cache_dir=cache)
        cached = check([app], cache_dir=cache)
        assert_same(cached, check([app]))
        assert len(findings(cached)) == count


def test_a_module_that_breaks_and_is_mended(app, cache, settling, strategy):
    for producer, code in ((PRODUCER, "ITL102"), ("\0", "ITL999"), (PRODUCER, "ITL102")):
        replace_files(app.parent, {"a.py": FROM_B, "b.py": producer})
        assert [finding.code for finding in findings(check([app], cache_dir=cache))] == [code]


@pytest.mark.parametrize("seed", range(8))
def test_random_edits(tmp_path, cache, settling, seed):
    choose = random.Random(seed)
    project = RandomProject(tmp_path / "project", choose, 14 if seed % 4 == 3 else 5)
    edits = [project.edit_definition, project.edit_body] * 3
    edits += [project.edit_hub, project.add_or_delete, project.rename]
    for _ in range(10):
        paths = project.paths
        named = choose.choice([paths, choose.sample(paths, 1), choose.sample(paths, 3)])
        assert_same(check(named, cache_dir=cache), check(named))
        time.sleep(TICK)
        choose.choice(edits)()


def test_a_file_that_was_only_imported_is_then_named(app, cache, settling):
    replace_files(app.parent, {"a.py": FROM_B, "b.py": BUG})
    check([app], cache_dir=cache)
    assert findings(check([app.parent / "b.py"], cache_dir=cache))


def test_a_change_of_config(app, cache, settling):
    replace_files(
        app.parent, {"a.py": "import b\nfor _ in b.pages(0): pass\n", "lib/b.py": PRODUCER}
    )
    stream = {"calls": ["b.pages"], "errors": [{"read": ["failure"]}]}
    for config, roots in [({"streams": [stream]}, ()), ({}, [str(app.parent / "lib")])]:
        assert not findings(check([app], cache_dir=cache))
        assert findings(check([app], config, roots, cache_dir=cache))


def test_an_unchanged_run_analyses_nothing(app, cache, settling, strategy, monkeypatch):
    expected = check([app], cache_dir=cache)
    monkeypatch.delattr(Worker, "check")
    assert_same(check([app], cache_dir=cache), expected)


def test_a_damaged_cache(app, tmp_path, cache):
    expected = check([app], cache_dir=cache)
    (file,) = (tmp_path / "cache").glob("[!.]*")
    data = file.read_bytes()
    for damaged in (b"", data[:3], data[:-20], data[::-1], data.replace(b"ITL102", b"ITL103")):
        assert damaged != data
        file.write_bytes(damaged)
        assert_same(check([app], cache_dir=cache), expected)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("/dev/zero", path)])
def test_something_else_in_place_of_the_cache(app, tmp_path, cache, make):
    command = (sys.executable, "-m", "iterlint", "--cache-dir", cache, app)
    expected = run(*command)
    (file,) = (tmp_path / "cache").glob("[!.]*")
    file.unlink()
    make(file)
    assert run(*command) == expected


def test_a_cache_that_cannot_be_written(app, cache, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    assert findings(check([app], cache_dir=str(app / "under a file")))
    assert findings(check([app], cache_dir=cache))
    left = os.listdir(cache)
    monkeypatch.setattr(os, "replace", refuse)  # Permissions would not stop root.
    app.write_text(NO_STREAM)
    assert not findings(check([app], cache_dir=cache))
    assert os.listdir(cache) == left


class MakesFolder:
    def __init__(self, path):
        self._path = path

    def __reduce__(self):
        return os.mkdir, (self._path,)


def test_a_cache_cannot_run_code(app, tmp_path, cache):
    payload = State.empty()._replace(versions={"a": MakesFolder(str(tmp_path / "ran"))})
    Cache(cache, Setup({}, SearchPath(), {}, True)).save(payload)
    assert findings(check([app], cache_dir=cache))
    assert len(os.listdir(cache)) == 2, "the run must have met the same file"
    assert not (tmp_path / "ran").exists()
    pickle.loads(pickle.dumps(payload))
    assert (tmp_path / "ran").exists()


def test_runs_at_the_same_time(tmp_path, cache):
    project = RandomProject(tmp_path / "project", random.Random(1), 6)
    command = [sys.executable, "-m", "iterlint", "--quiet", "--cache-dir", cache]
    runs = [
        subprocess.Popen([*command, *project.paths[start::3]], stdout=subprocess.PIPE, text=True)
        for start in range(3)
    ]
    together = [line for process in runs for line in process.communicate()[0].splitlines()]
    fresh = run(*command, "--no-cache", project.root)
    assert sorted(filter(None, together)) == sorted(filter(None, fresh.out.splitlines()))
    assert run(*command, project.root) == fresh

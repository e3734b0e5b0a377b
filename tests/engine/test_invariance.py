"""How the work is skipped, shared, ordered or cached never changes a result."""

import multiprocessing
import random
import sys

import pytest
from projects import RandomProject
from results import assert_same, check, findings
from sandbox import CONSUMER, PRODUCER, ROOT, run

from iterlint.engine import Engine, pool
from iterlint.engine import run as coordinator


@pytest.fixture(scope="module", params=["testdata", *range(8)])
def case(request, tmp_path_factory):
    """Some files, and their results from a plain run."""
    if request.param == "testdata":
        paths = sorted(map(str, (ROOT / "testdata").rglob("*.py")))
    else:
        size = 16 if request.param % 2 else 5  # A name in many files is sought in another way.
        paths = RandomProject(
            tmp_path_factory.mktemp("p"), random.Random(request.param), size
        ).paths
    results = check(paths)
    assert findings(results)
    return paths, results


def test_skipping(case):
    paths, expected = case
    assert_same(check(paths, skip=False), expected)


def test_file_order(case):
    paths, expected = case
    engine, found = Engine({}), {}
    for path in random.Random(0).sample(paths, len(paths)):  # As flake8 asks.
        found |= engine.check([path])
    assert_same(found, expected)
    assert_same(check(paths[::-1]), expected)


def test_which_files_are_named(case):
    paths, expected = case
    for path in random.Random(0).sample(paths, min(len(paths), 8)):
        assert_same(check([path]), {path: expected[path]})


def test_the_cache(case, tmp_path):
    paths, expected = case
    for named in (paths[::2], paths, paths):
        assert_same(check(named, cache_dir=str(tmp_path)), {path: expected[path] for path in named})


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers(case, method, monkeypatch, tmp_path):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    paths, expected = case
    pools = []

    def start(*arguments):
        pools.append(pool.ProcessPool(*arguments))
        return pools[-1]

    monkeypatch.setattr(multiprocessing, "get_start_method", lambda **_: method)
    monkeypatch.setattr(coordinator, "FILES_PER_WORKER", 1)
    monkeypatch.setattr(coordinator, "ProcessPool", start)
    assert_same(check(paths, jobs=2, cache_dir=str(tmp_path)), expected)
    assert pools and not multiprocessing.active_children()
    assert_same(check(paths, cache_dir=str(tmp_path)), expected)


ALIAS = "from typing import Iterator\nRowsV2 = Iterator[tuple[str, Exception | None]]\n"
DECLARED = "{}\ndef pages(api) -> {}: ...\n" + CONSUMER
INDIRECT = {
    "type through its module": {"a": DECLARED.format("import b", "b.RowsV2"), "b": ALIAS},
    "type from a star import": {"a": DECLARED.format("from b import *", "RowsV2"), "b": ALIAS},
    "alias of a type": {
        "a": DECLARED.format("from b import Rows", "Rows"),
        "b": "import c\nRows = c.RowsV2\n",
        "c": ALIAS,
    },
    "cycle of star imports": {
        "a": f"from b import pages\n{CONSUMER}",
        "b": "from c import *\nfrom d import *\n",
        "c": PRODUCER,
        "d": "from b import pages\n",
    },
}


@pytest.mark.parametrize("name", INDIRECT)
def test_what_a_file_names_only_indirectly_is_not_skipped(tmp_path, monkeypatch, name):
    monkeypatch.setattr(coordinator, "MOST_CHECKED_WHOLE", 0)
    for module, text in INDIRECT[name].items():
        (tmp_path / f"{module}.py").write_text(text)
    assert len(findings(check([tmp_path / "a.py"]))) == 1


def test_hash_seeds(tmp_path, monkeypatch):
    for seed in range(3):
        RandomProject(tmp_path / str(seed), random.Random(seed), 12)
    options = ("--no-cache", "--select=ALL", "--output-format=json")
    outputs = set()
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(run(sys.executable, "-m", "iterlint", *options, ROOT / "testdata", tmp_path))
    ((status, _, err),) = outputs
    assert (status, err) == (1, "")

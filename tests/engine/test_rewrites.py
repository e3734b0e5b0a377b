"""Comments, names, log lines, brackets and the place of a producer decide nothing."""

import random
import shutil

import pytest
from oracle import parse
from rewrites import REWRITES, findings_in
from sandbox import ROOT

TESTDATA = ROOT / "testdata"
SOURCES = {
    str(path.relative_to(TESTDATA)): text
    for path in sorted(TESTDATA.rglob("*.py"))
    if parse(text := path.read_text("utf-8"))
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    found = findings_in(shutil.copytree(TESTDATA, tmp_path_factory.mktemp("a") / "b"), SOURCES)
    assert len(found) > 100
    return found


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rewrite", REWRITES)
def test_no_finding_changes(tmp_path, expected, rewrite, seed):
    sources, origin = rewrite(SOURCES, random.Random(seed))
    assert sum(text != SOURCES.get(path) for path, text in sources.items()) > 50
    found = findings_in(shutil.copytree(TESTDATA, tmp_path / "b"), sources, origin)
    assert (sorted(expected - found), sorted(found - expected)) == ([], [])

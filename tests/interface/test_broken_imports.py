"""A loop that depends on a file which cannot be analysed is never reported clean."""

import json

import pytest
from sandbox import BROKEN, CONSUMER, PRODUCER, places, run_module

APP = f"from api import pages\n{CONSUMER}"
AT_THE_LOOP = ["app.py:3:20: ITL999"]
FAULTS = {
    "syntax error": BROKEN,
    "open bracket": f"{PRODUCER}x = (\n",
    "NUL byte": f"{PRODUCER}\0",
    "wrong encoding": f"{PRODUCER}# é\n".encode("latin-1"),
    "merge conflict": f"<<<<<<< HEAD\n{PRODUCER}=======\n{PRODUCER}>>>>>>> topic\n",
}


@pytest.mark.parametrize("bystanders", [0, 6])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_loop_is_reported_whichever_files_are_named(project, fault, bystanders):
    others = {f"other{number}.py": "x = 1\n" for number in range(bystanders)}
    project.write({"api.py": FAULTS[fault], "app.py": APP, **others})
    assert project.findings("app.py", *others) == AT_THE_LOOP
    assert "`api.py`" in project.iterlint("app.py").out


def test_the_broken_file_is_excluded(project):
    project.write({"api.py": BROKEN, "app.py": APP})
    project.configure("extend-exclude = ['api.py']")
    assert project.findings() == AT_THE_LOOP


def test_under_flake8(project):
    project.write({"api.py": BROKEN, "app.py": APP})
    assert places(run_module("flake8", "--select=ITL", "app.py").out) == AT_THE_LOOP


def test_a_broken_import_that_no_loop_needs(project):
    project.write({"api.py": BROKEN, "app.py": "from api import pages\nfor n in range(3): pass\n"})
    assert project.findings("app.py") == []


def test_the_baseline_keeps_its_entries(project):
    project.write({"api.py": PRODUCER, "app.py": APP})
    project.iterlint("--write-baseline", "base.json")
    before = (project.root / "base.json").read_text()
    assert "ITL102" in before
    project.write({"api.py": BROKEN})
    assert project.iterlint("--write-baseline", "base.json", "app.py").status == 1
    assert json.loads((project.root / "base.json").read_text()) == json.loads(before)

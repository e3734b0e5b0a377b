"""`--why` names the producer or what could not be followed, the verdict, and the deciding line."""

import json

import pytest
from sandbox import BROKEN, BUG, PRODUCER, notebook

RELAY = """
def logged(api):
    for item in pages(api):
        print(item)  # here
        yield item
"""


def why(project, code):
    """The remarks for the line marked `# why`, each as its label, its words and its line."""
    project.write({"app.py": f"import asyncio\nimport logging\n\nimport acme\n{PRODUCER}{code}"})
    lines = (project.root / "app.py").read_text().splitlines()
    row = next(number for number, line in enumerate(lines, 1) if "# why" in line)
    done = project.iterlint("--why", f"app.py:{row}", "--output-format=json")
    assert (done.status, done.err) == (0, "")
    (explanation,) = json.loads(done.out)
    return [
        (r["label"], r["text"], lines[r["place"]["location"]["row"] - 1] if r["place"] else "")
        for r in explanation["remarks"]
    ]


@pytest.mark.parametrize(
    ("code", "label", "words"),
    [
        ("for _, e in pages(0):  # why\n    if e:  # here\n        break", "checked", "this test"),
        ("for i in pages(0):  # why\n    logging.info(i)  # here", "passed on", "logged"),
        ("for i in pages(0):  # why\n    acme.take(i)  # here", "passed on", "not followed"),
        (f"{RELAY}for i in logged(0):  # why\n    pass", "excused", "already logged"),
        (
            "def show(xs):\n    for i in xs:  # why\n        print(i)  # here\nshow(pages(0))",
            "passed on",
            "printed",
        ),
    ],
)
def test_a_silent_loop_over_a_stream_names_the_line_that_decided(project, code, label, words):
    stream, evidence, verdict = why(project, code)[:3]
    assert "reports failures" in stream[1] and "yield None, exc" in evidence[2]
    assert verdict[0] == label and words in verdict[1] and verdict[2].endswith("# here")


@pytest.mark.parametrize(
    ("code", "words", "label"),
    [
        (
            "for x in acme.feed.rows():  # why\n    pass",
            "`acme.feed.rows` is not in the",
            "not followed",
        ),
        (
            "def f(db):\n    for x in db.rows():  # why\n        pass",
            "method `db.rows`",
            "not followed",
        ),
        ("def f(xs):\n    return [x for x in xs]  # why", "`xs` is a parameter", "not followed"),
        (
            "def f():\n    yield from acme.g()\nfor x in f():  # why\n    pass",
            "`acme.g`",
            "not followed",
        ),
        (
            "from .gone import f\nfor x in f():  # why\n    pass",
            "`.gone.f` was found",
            "not followed",
        ),
        ("asyncio.wait(jobs)  # why", '`enable-streams = ["asyncio-wait"]`', "not followed"),
        (
            "xs = asyncio.gather()\nfor x in xs:  # why\n    pass",
            "`return_exceptions` is true",
            "no stream",
        ),
        (
            "def f():\n    yield 1\nfor x in zip(f()):  # why\n    pass",
            "`f` can be read",
            "no stream",
        ),
        ("for x in range(3):  # why\n    pass", "`range` is part of Python", "no stream"),
    ],
)
def test_any_other_loop_says_where_its_items_come_from(project, code, words, label):
    *origins, verdict = why(project, code)
    assert any(words in text for _, text, _ in origins) and verdict[0] == label


def test_the_text(project):
    project.write({"app.py": BUG})
    assert project.iterlint("--why", "app.py:10:20:").out.splitlines() == [
        "app.py:10:20: pages(api)",
        "  stream:       `pages` reports failures in slot 1 of each item",
        "  evidence:     the error is emitted here",
        "                app.py:6:13: yield None, exc",
        "  dropped:      no path that the error takes looks at it or passes it on",
        "  reported:     ITL102 (error-discarded): `pages` reports failures in slot 1 of each "
        "item, which this loop discards as `_`",
    ]


@pytest.mark.parametrize(
    ("settings", "comment", "words"),
    [
        ("ignore = ['ITL102']", "", "is not selected"),
        ("per-file-ignores = { 'app.py' = ['ITL1'] }", "", "`per-file-ignores` turns"),
        ("", "  # noqa: ITL102", "a `# noqa` comment hides"),
        ("baseline = 'base.json'", "", "the baseline accepts"),
        ("exclude = ['app.py']", "", "it is excluded"),
        ("test-files = ['app.py']", "", "with `--check-tests`"),
    ],
)
def test_a_finding_that_the_settings_hide(project, settings, comment, words):
    project.write({"app.py": BUG.replace("in pages(api):", f"in pages(api):{comment}")})
    project.iterlint("--write-baseline", "base.json")
    project.configure(settings)
    assert words in project.iterlint("--why", "app.py:10").out.splitlines()[-1]


def test_a_notebook_a_broken_file_and_a_line_with_no_loop(project):
    project.write({"a.ipynb": notebook(PRODUCER, "for page, _ in pages(0):\n    page()")})
    assert "a.ipynb:cell 1:6:13: yield" in project.iterlint("--why", "a.ipynb:cell 2:1").out
    project.write({"broken.py": BROKEN, "app.py": BUG})
    assert "ITL999" in project.iterlint("--why", "broken.py:10").out
    assert "no loop or call" in project.iterlint("--why", "app.py:8").out


@pytest.mark.parametrize(
    ("place", "cause"),
    [("app.py", "needs FILE:LINE"), ("app.py:12", "no such line"), ("gone.py:1", "cannot be read")],
)
def test_a_bad_place(project, place, cause):
    project.write({"app.py": BUG})
    assert cause in project.error("--why", place)


def test_the_list_of_streams_names_an_exemption(project):
    project.write({"app.py": f"{PRODUCER}{RELAY}for item in logged(0):\n    pass\n"})
    assert "excused     app.py:12:13 (reported-upstream)" in project.iterlint("--list-streams").out

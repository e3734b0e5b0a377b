import textwrap

import pytest
from sandbox import BROKEN, BUG, FIXED, PRODUCER, places, run, run_module

from iterlint.finding import Finding, Location
from iterlint.report.noqa import Suppressions

#: The head of a loop, and whether its finding is suppressed.
LOOPS = {
    "for page, _ in pages(api):  # noqa": True,
    "for page, _ in pages(api):  # NOQA:ITL102": True,
    "for page, _ in pages(api):  # type: ignore  # noqa: E501, ITL102 - on purpose": True,
    "for page, _ in pages(api):  # noqa: E501 ITL1": True,
    "for page, _ in pages(api):  # noqa : E501": True,
    "for page, _ in pages('# noqa'):": True,
    "for page, _ in pages(api):  # noqa: ITL201": False,
    "for page, _ in pages(api):  # noqa: itl102": False,
    "for page, _ in pages(api):  #noqa": False,
    "for page, _ in pages(api) \\\n        :  # noqa: ITL102": True,
    'for page, _ in pages("""\n"""):  # noqa: ITL102': True,
    "# noqa: ITL102 \\\n    for page, _ in pages(api):": False,
    "# flake8: noqa\n    for page, _ in pages(api):": True,
    "api.open()  # flake8: noqa\n    for page, _ in pages(api):": False,
}


def test_comments_are_read_as_flake8_reads_them(project):
    reported = []
    for number, (loop, suppressed) in enumerate(LOOPS.items()):
        name = f"m{number:02}.py"
        project.write({name: f"{PRODUCER}def show(api):\n    {loop}\n        print(page)\n"})
        reported += [] if suppressed else [name]
    assert [place.split(":")[0] for place in project.findings()] == reported
    assert len(project.findings("--ignore-noqa")) == len(LOOPS)

    # The oracle is flake8's own filter, on another plugin's finding in the same place.
    for path in project.root.glob("*.py"):
        text = path.read_text().replace("in pages", "in undefined")
        path.write_text(text.replace("ITL102", "F821").replace("ITL1", "F8"))
    out = run_module("flake8", "--select", "F821").out
    assert [line.split(":")[0].removeprefix("./") for line in out.splitlines()] == reported


#: The body of a function, and the codes that are reported with ITL901 selected.
WRAPPED = {
    "for page, _ in pages(\n api\n):  # noqa: ITL102\n print(page)": "",
    "for page, _ in pages(\n api,  # noqa\n):\n print(page)": "",
    "for (  # noqa: ITL102\n page, _\n) in pages(api):\n print(page)": "",
    "for page, _ in pages(  # noqa: E501\n api\n):  # noqa: ITL102\n print(page)": "",
    "return [\n page\n for page, _ in pages(api)\n]  # noqa: ITL102": "",
    "for page, _ in pages(\n api, ')'  # (\n):  # noqa: ITL102\n print(page)": "",
    "for page, _ in pages(\n api\n):  # noqa: ITL201\n print(page)": "ITL102 ITL901",
    "for page, _ in pages(\n api\n):\n print(page)  # noqa: ITL102": "ITL102 ITL901",
    "api.open(\n)  # noqa: ITL102\nfor page, _ in pages(api):\n print(page)": "ITL901 ITL102",
    "for page, _ in pages(\n api, '# noqa'\n):\n print(page)": "ITL102",
    "for page, _ in pages(\n api,  # noqa: E501\n ITL102\n):\n print(page)": "ITL102",
}


def test_a_comment_covers_its_whole_statement_and_no_other(project):
    expected = []
    for number, (body, codes) in enumerate(WRAPPED.items()):
        name = f"m{number:02}.py"
        project.write({name: f"{PRODUCER}def show(api):\n{textwrap.indent(body, '    ')}\n"})
        expected += [(name, code) for code in codes.split()]
    found = project.findings("--extend-select=ITL901")
    assert [(place.split(":")[0], place[-6:]) for place in found] == expected
    assert places(run_module("flake8", "--select=ITL,ITL901").out.replace("./", "")) == found


def test_a_comment_outlives_the_formatter(project):
    call = f"pages(api.{'section.' * 10}first):  # noqa: ITL102"
    project.write({"app.py": BUG.replace("in pages(api):", f"in {call}")})
    run("ruff", "format", "app.py")
    assert "    ):  # noqa: ITL102" in (project.root / "app.py").read_text()
    assert project.findings("--extend-select=ITL901") == []


@pytest.mark.parametrize(
    ("comment", "codes"),
    [
        ("# flake8: noqa - generated", ""),
        ("# flake8: noqa: E501", "ITL102"),
        ("# flake8: noqa : E501", "ITL102"),
        ("# flake8: noqa:", "ITL102"),
        ("# flake8: noqa: E501, ITL102", ""),
        ("# flake8: noqa: E501\n# flake8: noqa:ITL1", ""),
        ("# flake8: noqa: ITL201", "ITL901 ITL102"),
        ('"""\n# flake8: noqa\n"""', "ITL102"),
    ],
)
def test_a_comment_for_the_whole_file_covers_only_its_codes(project, comment, codes):
    project.write({"app.py": f"{comment}\n{BUG}"})
    assert [place[-6:] for place in project.findings("--extend-select=ITL901")] == codes.split()


def test_syntax_newer_than_the_host():
    text = 'x = f"{a["#"]}" + t"""{\nb}"""  # noqa: ITL201\ny = 1\n'
    findings = [Finding("ITL201", "", "", Location(row, 1), Location(row, 2)) for row in (1, 3)]
    assert [Suppressions(text).covers(finding) for finding in findings] == [True, False]


def test_no_comment_hides_a_file_that_was_not_analysed(project):
    project.write({"app.py": "# flake8: noqa\n" + BROKEN.replace("\n", "  # noqa: ITL102\n")})
    assert [place[-6:] for place in project.findings("--extend-select=ITL901")] == ["ITL999"]


@pytest.mark.parametrize(
    ("source", "comment", "columns"),
    [
        (BUG, "# noqa: ITL102", []),
        (BUG, "# noqa: ITL1", []),
        (BUG, "# noqa: ITL102, ITL201", [49]),
        (FIXED, "# noqa: E501,ITL102", [48]),
        (FIXED, "# noqa: ITL777", [43]),
        (FIXED, "# noqa: ITL205", []),
        (FIXED, "# noqa: ITL102, ITL901", []),
        (FIXED, "# noqa", []),
    ],
)
def test_unused_noqa(project, source, comment, columns):
    project.write({"app.py": source.replace("in pages(api):", f"in pages(api):  {comment}")})
    expected = [f"app.py:10:{column}: ITL901" for column in columns]
    assert project.findings() == []
    assert project.findings("--extend-select=ITL901") == expected
    assert places(run_module("flake8", "--select=ITL,ITL901", "app.py").out) == expected


def test_text_in_a_string_is_not_an_unused_comment(project):
    project.write({"app.py": 'HELP = """\nwrite  # noqa: ITL201\n"""\n'})
    assert project.findings("--extend-select=ITL901") == []

import pytest
from sandbox import BROKEN, BUG, FIXED, PRODUCER, places, run_module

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
    "for page, _ in pages(\n        api\n    ):  # noqa: ITL102": False,
    "# noqa: ITL102 \\\n    for page, _ in pages(api):": False,
    "# flake8: noqa\n    for page, _ in pages(api):": True,
    "# flake8: noqa: E501\n    for page, _ in pages(api):": True,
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

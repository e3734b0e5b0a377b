"""What the preferred fix makes of each kind of code.

In a case, a line that begins with `-` is there only before the fix, and one with `+` only after it.
"""

from pathlib import Path

import pytest
from advice import fixed

import iterlint

FOLDER = Path(__file__).parents[2] / "testdata" / "fixes"
PRODUCERS = (FOLDER / "producers.txt").read_text("utf-8")


def cases(name):
    parts = (FOLDER / name).read_text("utf-8").split("\n=== ")[1:]
    return [pytest.param(part.partition("\n")[2], id=part.partition("\n")[0]) for part in parts]


def version(case, mark):
    return "".join(line[1:] or line for line in case.splitlines(True) if line[0] in f" \n{mark}")


@pytest.fixture
def check(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "feeds.py").write_text(PRODUCERS)
    return lambda source: iterlint.check_source(source, tmp_path / "app.py", isolated=True)


@pytest.mark.parametrize("case", cases("preferred.txt"))
def test_the_preferred_fix(case, check):
    before, after = version(case, "-"), version(case, "+")
    finding, *others = check(before)
    assert fixed(before, finding) == after
    assert len(check(after)) == len(others)
    assert finding.help.startswith(finding.fixes[0].message)
    for fix in finding.fixes:
        repaired = fixed(before, finding, fix.kind)
        compile(repaired, "app.py", "exec")
        assert len(check(repaired)) == len(others), fix.message


@pytest.mark.parametrize("case", cases("left.txt"))
def test_where_no_fix_is_safe_there_is_still_advice(case, check):
    source, _, advice = case.partition("\nhelp: ")
    (finding,) = check(source)
    assert not finding.is_fixable
    assert finding.help == advice.strip()


def test_a_fix_that_would_end_a_retry_is_not_offered(check):
    source = """\
from google.adk.runners import Runner

async def ask(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        print(event.content)
"""
    (finding,) = check(source)
    assert [fix.kind for fix in finding.fixes] == ["defer", "log"]


def test_the_help_line_is_the_fix_in_words(check):
    (finding,) = check("from feeds import rows\nfor row, _ in rows(None):\n    print(row)\n")
    expected = "raise the error: rename `_` to `err`, and begin the loop with `if err: raise err`"
    assert finding.help == expected


def test_the_field_that_names_the_error_is_checked(tmp_path):
    (tmp_path / "pyproject.toml").write_text("""
[[tool.iterlint.streams]]
calls = ["acme.notices"]
errors = [{ read = ["debug_notice", "error_notice"] }]
""")
    source = "import acme\nfor notice in acme.notices():\n    print(notice.text)\n"
    (finding,) = iterlint.check_source(source, tmp_path / "app.py")
    assert "    if notice.error_notice:\n" in fixed(source, finding)

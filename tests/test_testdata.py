"""Every file in testdata/ gives the findings that its `# expect:` comments name, and no others."""

import re
from collections import Counter
from pathlib import Path

import pytest

import iterlint

TESTDATA = Path(__file__).parent.parent / "testdata"
EXPECT = re.compile(r"# expect: (ITL\d{3}(?:, ITL\d{3})*)")
FILES = sorted(TESTDATA.rglob("*.py"))


def expected(text):
    return Counter(
        (row, code)
        for row, line in enumerate(text.splitlines(), 1)
        if (marker := EXPECT.search(line))
        for code in marker[1].split(", ")
    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(TESTDATA)))
def test_findings_are_as_expected(path):
    text = path.read_text("utf-8")
    # An opt-in rule is on for the files that mention it.
    findings = iterlint.check_paths([path], extend_select=re.findall(r"ITL\d{3}", text))
    assert Counter((finding.location.row, finding.code) for finding in findings) == expected(text)

import json
import os
from pathlib import Path

import pytest
from sandbox import BROKEN, BUG, PRODUCER, notebook

HEADER = "    for page, _ in pages(api):"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (f"{HEADER}  ", f"{HEADER}  # noqa: ITL102"),
        (f"{HEADER}  # why", f"{HEADER}  # why  # noqa: ITL102"),
        (f"{HEADER}  # noqa: B007 - old", f"{HEADER}  # noqa: B007, ITL102 - old"),
        ("    for page, _ in pages(\napi):", "    for page, _ in pages(  # noqa: ITL102\napi):"),
        (
            "    for page, _ in pages(api) \\\n:",
            "    for page, _ in pages(api) \\\n:  # noqa: ITL102",
        ),
        (
            "    for page, _ in pages('''\n'''):",
            "    for page, _ in pages('''\n'''):  # noqa: ITL102",
        ),
    ],
)
def test_the_comment_goes_where_it_works(project, header, expected):
    project.write({"app.py": BUG.replace(HEADER, header)})
    assert project.iterlint("--add-noqa", "app.py") == (0, "Added 1 noqa directive.\n", "")
    assert Path("app.py").read_text() == BUG.replace(HEADER, expected)
    assert project.findings("--extend-select=ITL901") == []
    assert project.iterlint("--add-noqa").out == "Added 0 noqa directives.\n"


@pytest.mark.parametrize(
    ("first_line", "encoding", "line_end"),
    [
        ("# größe", "utf-8-sig", "\r\n"),
        ("# coding: latin-1\n# ö", "latin-1", "\r"),
        ("", "utf-8", "\n"),
    ],
)
def test_a_file_keeps_its_form(project, first_line, encoding, line_end):
    def saved(text):
        return f"{first_line}\n{text}".rstrip().replace("\n", line_end).encode(encoding)

    project.write({"../real.py": saved(BUG)})
    os.chmod("../real.py", 0o750)
    os.symlink("../real.py", "app.py")
    project.iterlint("--add-noqa=old code")
    assert Path("app.py").read_bytes() == saved(
        BUG.replace(HEADER, f"{HEADER}  # noqa: ITL102 - old code")
    )
    assert os.path.islink("app.py") and os.stat("app.py").st_mode & 0o777 == 0o750


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebook_changes_only_in_its_cell(project, indent):
    def saved(comment):
        loop = f"größe = 1\n%time for page, _ in pages(0): print(page){comment}"
        cells = [{"cell_type": "markdown", "source": ['"source": []']}, PRODUCER, loop]
        return json.dumps(json.loads(notebook(*cells)), indent=indent, ensure_ascii=False)

    project.write({"a.ipynb": saved("")})
    project.iterlint("--add-noqa")
    assert Path("a.ipynb").read_text("utf-8") == saved("  # noqa: ITL102")


def test_what_cannot_be_suppressed_or_saved_is_said(project):
    project.write({"app.py": BROKEN})
    status, out, _ = project.iterlint("--add-noqa")
    assert status == 1 and "ITL999" in out and Path("app.py").read_text() == BROKEN
    project.write({"app.py": f"# coding: ascii\n{BUG}"})
    assert "cannot be written as ascii" in project.error("--add-noqa=größe")

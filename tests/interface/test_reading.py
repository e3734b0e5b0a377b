import ast
import json
import re

import pytest
from sandbox import BUG, CONSUMER, PRODUCER, notebook

from iterlint import check_paths
from iterlint.errors import SourceError
from iterlint.rules import RULES
from iterlint.source.read import MAX_SOURCE_MEGABYTES, read_source

TEXT = "# coding: {}\nname = '名前'\n"
MARKDOWN = {"cell_type": "markdown", "source": "# It's a title"}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_byte_order_marks_make_no_difference(newline, mark):
    saved = mark + "a = 'é'\nb = 2\nc".replace("\n", newline)
    for content in (saved, saved.encode()):
        assert read_source("app.py", content).text == "a = 'é'\nb = 2\nc"


def test_a_coding_line_is_obeyed():
    text = TEXT.format("shift-jis")
    assert read_source("app.py", text.encode("shift-jis")).text == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("app.py", b"a = 1\nb = 2\nc = '\xe9'\n", "cannot be decoded"),
        ("app.py", TEXT.format("klingon").encode(), "unknown encoding"),
        ("app.py", b"# coding: hex\n", "cannot be decoded"),
        ("app.py", b"a = 1\n\0", "NUL byte"),
        ("app.ipynb", b'{"cells": [', "not valid JSON"),
        ("app.ipynb", b"[]", "not a notebook"),
        ("app.ipynb", b'{"worksheets": []}', "not a notebook"),
        ("app.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}', "not a notebook"),
    ],
)
def test_an_unusable_file_gives_the_cause(name, content, cause):
    with pytest.raises(SourceError, match=cause):
        read_source(name, content)


def test_the_size_limit_counts_code_and_not_outputs(tmp_path):
    filler = "#" * (MAX_SOURCE_MEGABYTES * 1_000_000 + 1)
    (tmp_path / "a.py").write_text(filler)
    with pytest.raises(SourceError, match="over the limit"):
        read_source(str(tmp_path / "a.py"))
    cell = {"cell_type": "code", "source": "x = 1", "outputs": [filler]}
    (tmp_path / "a.ipynb").write_text(notebook(cell))
    assert read_source(str(tmp_path / "a.ipynb")).text == "x = 1\n"


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\nx = 1", "...\nx = 1"),
        ("!echo it's (\nx = 1", "...\nx = 1"),
        ("!pip install \\\n  numpy\nx = 1", "...\n\nx = 1"),
        ("if x:\n    !ls", "if x:\n    ..."),
        ("files = !ls\na, b = %who_ls", "files = ...\na, b = ..."),
        ("pip install -q numpy\ncd ..\nlen?\n??len", "...\n...\n...\n..."),
        ("%%time\nx = 1", "...\nx = 1"),
        ("  x = 1", "if True:\n  x = 1"),
        ('d["k=%"] = !ls\nx: list = !ls', 'd["k=%"] = ...\nx: list = ...'),
        ("a = b = !ls\n*a, d[f(k=1)] =%sx ls", "a = b = ...\n*a, d[f(k=1)] =..."),
        ("!env a=%b\nd['k']?\n/f 1\n,f a b\n;f a b", "...\n...\n...\n...\n..."),
        ("autoreload 2\nwho int\nls *.py\ncd {home}", "...\n...\n...\n..."),
        ("time f(x)\ntimeit -n 3 f(x)", "f(x)\nf(x)"),
        ("if x:\n    y = %time f(x)", "if x:\n    y = f(x)"),
        ("%timeit -qo -r1 -n 10 f(x)\n%prun -r -s time f(x)", "f(x)\nf(x)"),
        ("%memit -c -i 0.1 f(x)\n%lprun -f f f(x)", "f(x)\nf(x)"),
        ("%time f(1, \\\n  2)\n!ls", "f(1, \\\n  2)\n..."),
        ("%time\n%time?\n%time !ls\n%time # later\n%timeit -q", "...\n...\n...\n...\n..."),
    ],
)
def test_magics_become_python(cell, python):
    text = read_source("a.ipynb", notebook(cell)).text
    assert text == f"{python}\n"
    ast.parse(text)


@pytest.mark.parametrize(
    "cell",
    [
        "x = (7\n     % 2\n     != 0)",
        "x = 7 \\\n    % 2",
        'x = """\n%s\n!"""',
        "x != 1\nx %= 2",
        r"""x = "a=%s", 'b\'=%s', f"{x=!r}"  # c=%s""",
        'x = """a" b=%s\nc = !d\n%time e"""',
        "f(1\n  , 2\n  / 3)",
        "time = 1\ntime (x)\nconfig['a'] = who, save\nhistory *= 2\npage * .5",
        "run = 1\nenv [0]\nls if x else y\ncat - 1\nrm /= 2",
    ],
)
def test_python_that_looks_like_a_magic_is_kept(cell):
    assert read_source("a.ipynb", notebook(cell)).text == f"{cell}\n"


def test_other_languages_are_passed_over():
    sql = {"cell_type": "code", "source": "a b", "metadata": {"vscode": {"languageId": "sql"}}}
    assert read_source("a.ipynb", notebook("%%bash\nls -l", sql, MARKDOWN)).text == ""
    assert read_source("a.ipynb", notebook("x <- 1", kernelspec={"language": "R"})).text == ""
    assert read_source("a.IPYNB", b" ").text == ""


@pytest.mark.parametrize(
    "metadata",
    [
        {"kernelspec": {"language": ""}, "language_info": {"name": "pyspark"}},
        {"kernelspec": {"language": "PySpark"}},
        {"language_info": {"name": "ipython"}},
    ],
)
def test_a_kernel_may_run_python_under_another_name(project, metadata):
    project.write({"a.ipynb": notebook(BUG, **metadata)})
    assert project.findings() == ["a.ipynb:cell 1:10:20: ITL102"]


@pytest.mark.parametrize(
    ("magic", "language", "is_read"),
    [
        ("%%memit -r 3", "python", True),
        ("%%ipytest -qq", "python", True),
        ("%%script python", "python", True),
        ("%%script --bg /usr/bin/python3.12 -u", "python", True),
        ("%%pyspark", "python", True),
        ("%%pyspark", "scala", True),
        ("%python", "scala", True),
        ("%%capture\n%%time", "python", True),
        ("%%time", "scala", False),
        ("%%script bash", "python", False),
        ("%%time\n%%bash", "python", False),
        ("%%writefile python", "python", False),
        ("%sql", "python", False),
        ("%sql select 1", "python", True),
    ],
)
def test_a_magic_decides_the_language_of_its_cell(project, magic, language, is_read):
    project.write({"a.ipynb": notebook(f"{magic}\n{BUG}", kernelspec={"language": language})})
    assert [place[-6:] for place in project.findings()] == ["ITL102"] * is_read


@pytest.mark.parametrize(
    "line",
    [
        "%time for page, _ in pages(api): print(page)",
        "rows = %timeit -o -n 1 [page for page, _ in pages(api)]",
        "time rows = [page for page, _ in pages(api)]",
    ],
)
def test_code_after_a_line_magic_is_checked_and_shown_where_it_stands(project, line):
    project.write({"a.ipynb": notebook(PRODUCER, f"!ls\n{line}")})
    start = line.index("pages")
    (finding,) = check_paths()
    assert (finding.cell, finding.location) == (2, (2, start + 1))
    assert finding.end_location == (2, start + 1 + len("pages(api)"))
    assert f"2 | {line}\n  | {' ' * start}^^^^^^^^^^\n" in project.iterlint().out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_finding_names_its_cell(project, encoding, newline):
    loop = "%time é = 1\nawait login()\nfor é, _ in pages(api):\n    print(é)"
    cells = [cell.replace("\n", newline) for cell in ("!pip install api", PRODUCER, loop)]
    project.write({"notes.ipynb": notebook(MARKDOWN, *cells).encode(encoding)})
    assert project.findings() == ["notes.ipynb:cell 4:3:13: ITL102"]


def test_every_report_of_a_notebook_speaks_in_cells(project):
    project.write({"notes.ipynb": notebook("a = 1\n" * 20, PRODUCER, CONSUMER)})
    full = project.iterlint().out
    assert "2 |     for page, _ in pages(api):" in full
    assert "notes.ipynb:cell 2:6" in full
    (finding,) = json.loads(project.iterlint("--output-format=json").out)
    assert (finding["cell"], finding["end_location"]) == (3, {"row": 2, "column": 30})
    (issue,) = json.loads(project.iterlint("--output-format=gitlab").out)
    assert issue["description"].startswith("ITL102: cell 3, line 2: ")
    assert issue["location"]["lines"]["begin"] == 1
    assert "notes.ipynb:cell 3:2:20 in show" in project.iterlint("--list-streams").out


def test_rows_cited_in_a_note_are_rows_of_a_cell(project):
    project.write(
        {"app.py": RULES["ITL402"].bad, "app.ipynb": notebook("a\nb", RULES["ITL402"].bad)}
    )
    in_notebook, in_module = check_paths(select=["ITL402"])
    assert in_notebook.note == re.sub(r"line \d+", r"\g<0> of cell 2", in_module.note)
    assert "line" in in_module.note


def test_noqa_in_a_notebook(project):
    suppressed = BUG.replace("in pages(api):", "in pages(api):  # noqa: ITL102")
    project.write({"notes.ipynb": notebook("!echo it's", suppressed)})
    assert project.findings() == []


@pytest.mark.parametrize(
    ("cell", "count"), [("pages(api)", 0), ("pages(api);", 1), ("pages(api)\nx = 1", 1)]
)
def test_a_notebook_shows_only_the_last_expression_of_a_cell(project, cell, count):
    project.write({"notes.ipynb": notebook(PRODUCER, cell, "y = 2")})
    assert len(project.findings()) == count

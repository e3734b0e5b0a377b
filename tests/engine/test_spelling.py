"""However a file is saved, spelled or named, it has the same findings, at the same code."""

import ast
import re

import pytest
from oracle import Positions, parse
from results import check, findings
from sandbox import BUG, CONSUMER, PRODUCER, ROOT
from spellings import SPELLINGS, renamed

from iterlint import check_paths, check_source

TESTDATA = ROOT / "testdata"
SOURCES = {
    path.relative_to(TESTDATA): text
    for path in sorted(TESTDATA.rglob("*.py"))
    if parse(text := path.read_text("utf-8"))
}


def verdicts(root, sources):
    """Each finding's code, and the place in the tree at which it starts."""
    for path in TESTDATA.rglob("pyproject.toml"):
        sources = {path.relative_to(TESTDATA): "", **sources}
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    results, found = check(root / name for name in SOURCES), {}
    for name in SOURCES:
        positions = Positions(sources[name])
        nodes = [node for node in ast.walk(parse(sources[name])) if hasattr(node, "lineno")]
        spans = [positions.of(node) for node in nodes]
        for finding in results[str(root / name)].findings:
            # Brackets of its own may or may not count as part of an expression.
            start = positions.offset(*finding.location)
            start = re.compile(r"(?:[\s(]|#.*)*").match(sources[name], start).end()
            inside = [index for index, span in enumerate(spans) if span[0] <= start < span[1]]
            found[str(name), finding.code, max(inside, default=None)] = finding.function
    return found


def assert_same_verdicts(found, expected):
    lost = [(*key[:2], expected[key]) for key in expected.keys() - found.keys()]
    gained = [(*key[:2], found[key]) for key in found.keys() - expected.keys()]
    assert not lost and not gained, f"lost {sorted(lost)}, gained {sorted(gained)}"


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    found = verdicts(tmp_path_factory.mktemp("plain"), SOURCES)
    assert len(found) > 100
    return found


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_reformatting(tmp_path, expected, spelling):
    sources = {name: SPELLINGS[spelling](text) for name, text in SOURCES.items()}
    assert sources != SOURCES
    for name, text in sources.items():
        assert ast.dump(parse(text)) == ast.dump(parse(SOURCES[name]))
    assert_same_verdicts(verdicts(tmp_path, sources), expected)


@pytest.mark.parametrize("prefix", ["my_", "名_"])
def test_renaming(tmp_path, expected, prefix):
    sources = {name: renamed(text, prefix) for name, text in SOURCES.items()}
    assert sum(prefix in text for text in sources.values()) > 50
    assert_same_verdicts(verdicts(tmp_path, sources), expected)


JAPANESE = f"{PRODUCER}名前 = '表'; 行 = [頁.x for 頁, _ in 頁々('能')]\n".replace("pages", "頁々")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift-jis", "euc-jp"])
def test_ways_of_saving(tmp_path, encoding, newline):
    first = "# 日本" if "utf" in encoding else f"# -*- coding: {encoding} -*-"
    path = tmp_path / "résumé 名" / "é.py"
    path.parent.mkdir()
    path.write_bytes(f"{first}\n{JAPANESE}".rstrip().replace("\n", newline).encode(encoding))
    (finding,) = check_paths([path])
    column = JAPANESE.splitlines()[-1].index("頁々") + 1
    assert (finding.code, finding.location) == ("ITL102", (8, column))
    assert (finding.source, finding.end_location) == ("頁々('能')", (8, column + 7))


@pytest.mark.parametrize("name", ["données", "名前", "नमस्ते", "a·b"])
def test_names_of_modules_and_producers(tmp_path, name):
    (tmp_path / f"{name}.py").write_text(PRODUCER.replace("pages", name), "utf-8")
    consumer = f"from {name} import {name}\n{CONSUMER.replace('pages', name)}"
    (tmp_path / "app.py").write_text(consumer, "utf-8")
    assert [finding.code for finding in findings(check([tmp_path / "app.py"]))] == ["ITL102"]


def test_a_definition_in_a_string_or_a_comment_is_none():
    assert check_source(f'"""\n{BUG}"""\n') == []
    assert check_source(re.sub(r"(?m)^", "# ", BUG)) == []
    assert len(check_source(f'{BUG}x = """\ndef pages(api):\n    yield 1, 2\n"""\n')) == 1


NEW_SYNTAX = {
    "match": "match page:\n    case {'a': [1, *rest]} if rest: print(rest)",
    "except*": "try: page.save()\nexcept* OSError as group: print(group)",
    "starred index": "print(table[*page])",
    "type alias": "type Row[T = int, *Ts, **P] = tuple[T, page]",
    "generic function": "def first[T: (int, str), *Ts](a: T, *b: *Ts) -> T: return page",
    "generic class": "class Box[T = int](Base[T]): value = page",
    "nested quotes": 'print(f"{page["id"]} {"\\n".join(page)} {f"{page!r:>{9}}"}")',
    "comment in a field": 'print(f"{page  # it\'s the "page" }\n}")',
    "t-string": 'print(t"{page["id"]!r:>9} {{", Rt\'\\{page}\')',
    "except without brackets": "try: page.save()\nexcept OSError, ValueError: pass",
}


@pytest.mark.parametrize("name", NEW_SYNTAX)
def test_syntax_up_to_3_14_on_any_host(name):
    source = (
        BUG + re.sub(r"(?m)^", " " * 8, NEW_SYNTAX[name]) + f"\n{CONSUMER.replace('show', 'b')}"
    )
    assert [finding.code for finding in check_source(source)] == ["ITL102", "ITL102"]


def test_a_check_in_new_syntax_counts():
    source = BUG.replace("page, _", "page, err")
    assert check_source(source.replace("print(page)", 'log(t"{names["a"]} {err}")')) == []
    assert len(check_source(source.replace("print(page)", 'log(t"{page["err"]} err")'))) == 1


SYNTAX_ERRORS = (
    *("x = = 1", "print 'a'", "x = (1", "x = 1)", "x = (1]", "x = 'a", 'x = """a', "x = f'{a'"),
    *("if x\n    pass", "if x:", "if x:\npass", "x = 1\n    y = 2", "if x:\n    a\n  b", "x = $"),
    *("else:\n    pass", "try:\n    pass", "@decorator\nx = 1", "def f(a b): pass", "a;; b"),
    *("if x: pass\nfinally: pass", "match x:\n    y = 1", "if x: if y: pass", "x = 1 \\ + 2"),
    *("<<<<<<< HEAD\nx = 1\n=======", "import", "from a import", "class: pass", "x = 1;\n  y = 2"),
    "if x: pass\nelse: pass\nfinally: pass",
)


@pytest.mark.parametrize("error", SYNTAX_ERRORS)
def test_a_syntax_error_in_a_file_with_a_stream(error):
    (finding,) = check_source(f"{BUG}{error}\n")
    assert finding.code == "ITL999"
    assert finding.location.row > BUG.count("\n")

"""The logic of the benchmarks, without installing anything."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))

from agreement import compare
from census import Census, File, spread_by_size
from changes import changes_between, describe_changes
from measure import Command, Timing, time_side_by_side
from table import END, START, Ratio, Result, between_markers, command_table, ratio_table

ROOT = Path("/corpus")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux process accounting")


def finding(code: str, row: int, message: str = "lost", **more: object) -> dict[str, Any]:
    place = {"filename": str(ROOT / "app.py"), "location": {"row": row, "column": 5}}
    return {"code": code, "message": message, **place, **more}


def last_row(table: str) -> dict[str, str]:
    header, *_, row = (line[2:-2].split(" | ") for line in table.splitlines())
    return dict(zip(header, row, strict=True))


def python(label: str, code: str, folder: Path) -> Command:
    return Command(label, [sys.executable, "-c", code], folder)


def test_changes_are_counted_and_listed_by_rule() -> None:
    old = [finding("ITL201", 1), finding("ITL201", 2), finding("ITL102", 3, help="a")]
    new = [finding("ITL201", 1), finding("ITL301", 2), finding("ITL102", 3, help="b")]
    lines = describe_changes(changes_between(old, new, ROOT)).splitlines()
    assert lines[0] == "| Rule | Added | Removed | Changed |"
    assert lines[2:5] == [
        "| ITL102 | 0 | 0 | 1 |",
        "| ITL201 | 0 | 1 | 0 |",
        "| ITL301 | 1 | 0 | 0 |",
    ]
    assert [line for line in lines if line.startswith(("+", "-", " "))] == [
        "  app.py:3:5",
        "-     help: a",
        "+     help: b",
        "- app.py:2:5: lost",
        "+ app.py:2:5: lost",
    ]


def test_findings_at_one_place_are_matched_by_their_wording() -> None:
    first, second = finding("ITL201", 1, "first"), finding("ITL201", 1, "second")
    assert changes_between([first, second], [second, first], ROOT) == []
    (change,) = changes_between([first, second], [second], ROOT)
    assert (change.kind, change.old.message) == ("removed", "first")


@pytest.mark.parametrize(
    ("seconds", "ratio", "met"),
    [([1, 0.1, 90], "0.5", "yes"), ([1.02, 0.1, 90], "0.51", "**no**")],
)
def test_a_bar_is_judged_on_medians(seconds: list[float], ratio: str, met: str) -> None:
    timings = {"ours": Timing(seconds, 1), "peer": Timing([2], 1)}
    row = last_row(ratio_table([Result("Work", "", timings, [Ratio("ours", "peer", 0.5)])]))
    assert (row["Ratio"], row["Met"]) == (ratio, met)


@pytest.mark.parametrize(("megabytes", "met"), [(250, "yes"), (251, "**no**")])
def test_the_memory_bar(megabytes: int, met: str) -> None:
    result = Result("Work", "", {"ours": Timing([1], megabytes)}, [], {"ours": 250})
    assert last_row(command_table([result]))["Met"] == met


def test_only_the_text_between_the_markers_is_replaced() -> None:
    assert between_markers(f"a\n{START}\nold\n{END}\nb", "new") == f"a\n{START}\nnew\n{END}\nb"
    with pytest.raises(ValueError, match="needs"):
        between_markers(f"{END}\n{START}", "new")


def test_files_are_chosen_by_rank_in_length() -> None:
    files = [File(f"{n}.py", n, [], n > 17, n <= 9) for n in reversed(range(21))]
    assert Census(files, 0).median_ordinary().lines == 5
    assert Census(files, 0).median_reported().lines == 19
    assert [file.lines for file in spread_by_size(files, 4)] == [3, 8, 13, 18]


def test_a_disagreement_names_the_findings(capsys: pytest.CaptureFixture[str]) -> None:
    assert compare("cached", ["a", "b"], ["a", "b"]).is_identical
    assert not compare("cached", ["a", "b"], ["a", "c"]).is_identical
    assert capsys.readouterr().err.splitlines() == ["cached: lacks b", "cached: adds c"]


@needs_linux
def test_commands_take_turns_after_a_warm_up(tmp_path: Path) -> None:
    a, b, c = (python(name, f"open('log', 'a').write('{name}')", tmp_path) for name in "abc")
    timings = time_side_by_side([a, b._replace(is_slow=True), c], repeats=2)
    assert (tmp_path / "log").read_text() == "acacacb"
    assert [len(timing.seconds) for timing in timings.values()] == [2, 1, 2]


@needs_linux
def test_peak_memory_includes_a_worker_that_nobody_waits_for(tmp_path: Path) -> None:
    forks = python("forks", "import os; os.fork() or b'x' * 100_000_000", tmp_path)
    timings = time_side_by_side([forks, python("idle", "pass", tmp_path)], repeats=1)
    assert timings["idle"].peak_megabytes < 100 < timings["forks"].peak_megabytes


@needs_linux
@pytest.mark.parametrize("code", ["raise ValueError", "raise SystemExit(2)"])
def test_a_failing_command_is_not_timed(code: str, tmp_path: Path) -> None:
    with pytest.raises(SystemExit, match="failed with status"):
        time_side_by_side([python("fails", code, tmp_path)], repeats=1)

"""The logic of the benchmarks, without installing anything."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))

from compare import changes_between, describe_changes
from measure import Command, Timing, time_side_by_side
from report import END, START, between_markers
from speed import Contest, Result, table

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
    ("seconds", "ratio", "verdict"),
    [([1, 0.1, 90], "0.5", "0.5, met"), ([1.02, 0.1, 90], "0.51", "0.5, **missed**")],
)
def test_a_bar_is_judged_on_medians(seconds: list[float], ratio: str, verdict: str) -> None:
    contest = Contest("Work", python("ours", "", ROOT), python("peer", "", ROOT), 0.5)
    row = last_row(table([Result(contest, Timing(seconds, 1), Timing([2], 1))]))
    assert (row["Ratio"], row["Bar"]) == (ratio, verdict)


def test_only_the_text_between_the_markers_is_replaced() -> None:
    assert between_markers(f"a\n{START}\nold\n{END}\nb", "new") == f"a\n{START}\nnew\n{END}\nb"
    with pytest.raises(ValueError, match="needs"):
        between_markers(f"{END}\n{START}", "new")


@needs_linux
def test_commands_take_turns_after_a_warm_up(tmp_path: Path) -> None:
    a, b, c = (python(name, f"open('log', 'a').write('{name}')", tmp_path) for name in "abc")
    timings = time_side_by_side([a, b._replace(is_slow=True), c], repeats=2)
    assert (tmp_path / "log").read_text() == "acacacb"
    assert [len(timing.seconds) for timing in timings] == [2, 1, 2]


@needs_linux
def test_peak_memory_includes_a_worker_that_nobody_waits_for(tmp_path: Path) -> None:
    forks = python("forks", "import os; os.fork() or b'x' * 100_000_000", tmp_path)
    large, idle = time_side_by_side([forks, python("idle", "pass", tmp_path)], repeats=1)
    assert idle.peak_megabytes < 100 < large.peak_megabytes


@needs_linux
@pytest.mark.parametrize("code", ["raise ValueError", "raise SystemExit(2)"])
def test_a_failing_command_is_not_timed(code: str, tmp_path: Path) -> None:
    with pytest.raises(SystemExit, match="failed with status"):
        time_side_by_side([python("fails", code, tmp_path)], repeats=1)

"""Running commands, and timing them side by side."""

from __future__ import annotations

import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from workspace import BENCHMARKS, announce

Arguments = Sequence[str | Path]

# Settings such as PYTHONUNBUFFERED would slow only the tools that are written in Python.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

#: iterlint's cache distrusts a file stamp that is younger than two seconds.
_SETTLING_SECONDS = 2.1


class Command(NamedTuple):
    label: str
    arguments: Arguments
    folder: Path
    #: Timed once, with no warm-up.
    is_slow: bool = False


class Timing(NamedTuple):
    seconds: Sequence[float]
    peak_megabytes: float

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def settle() -> None:
    """Waits until the cache trusts every file that has been written so far."""
    time.sleep(_SETTLING_SECONDS)


def output_of(arguments: Arguments, folder: Path) -> str:
    """Stops the benchmark if the command fails, since a crash would pass for speed."""
    done = subprocess.run(arguments, cwd=folder, env=_ENVIRONMENT, capture_output=True, text=True)
    # Status 1 means findings, but an uncaught exception gives it too.
    if done.returncode not in (0, 1) or "Traceback (most recent call last)" in done.stderr:
        command = shlex.join(map(str, arguments))
        raise SystemExit(f"`{command}` failed with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def findings_of(tools: Path, folder: Path, *flags: str) -> list[dict[str, Any]]:
    """What the `iterlint` among `tools` reports on a folder, with its test files."""
    if "--check-tests" in output_of([tools / "iterlint", "--help"], folder):  # 0.1.0 always does.
        flags = ("--check-tests", *flags)
    arguments: Arguments = [tools / "iterlint", "--isolated", "--output-format=json", *flags]
    findings: list[dict[str, Any]] = json.loads(output_of(arguments, folder))
    return findings


def time_side_by_side(commands: Sequence[Command], repeats: int) -> list[Timing]:
    """The commands take turns, so that a change in the machine's load falls on all of them."""
    samples: dict[str, list[tuple[float, float]]] = {command.label: [] for command in commands}
    quick = [command for command in commands if not command.is_slow]
    slow = [command for command in commands if command.is_slow]
    for command in quick:
        _time(command)  # Fills the page cache, and the tool's own if it has one.
    for command in quick * repeats + slow:
        seconds, megabytes = _time(command)
        announce(f"  {seconds:8.3f} s  {command.label}")
        samples[command.label].append((seconds, megabytes))
    return [
        Timing([seconds for seconds, _ in runs], max(megabytes for _, megabytes in runs))
        for runs in samples.values()
    ]


def _time(command: Command) -> tuple[float, float]:
    stopwatch: Arguments = [sys.executable, "-IS", BENCHMARKS / "stopwatch.py"]
    seconds, peak_bytes = output_of([*stopwatch, *command.arguments], command.folder).split()
    return float(seconds), int(peak_bytes) / 1e6

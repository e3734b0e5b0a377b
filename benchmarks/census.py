"""What a folder holds, as the engine sees it, and the rules for choosing files from it."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from measure import Arguments, output_of
from workspace import BENCHMARKS


class File(NamedTuple):
    path: str
    lines: int
    #: Those of every rule but ITL999, which skipping may change.
    findings: list[str]
    #: Whether a default rule reports it.
    is_reported: bool
    #: Whether it has neither a stream nor a finding.
    is_ordinary: bool


class Census(NamedTuple):
    files: list[File]
    #: How many lines reached LibCST.
    parsed_lines: int

    def describe(self) -> str:
        size = f"{sum(file.lines for file in self.files):,} lines"
        count = f"{len(self.files):,} files, " if len(self.files) > 1 else ""
        return f"{count}{size}; {self.parsed_lines:,} lines reach LibCST"

    def median_ordinary(self) -> File:
        return spread_by_size((file for file in self.files if file.is_ordinary), 1)[0]

    def median_reported(self) -> File:
        return spread_by_size((file for file in self.files if file.is_reported), 1)[0]


@functools.cache
def take_census(tools: Path, folder: Path, path: str = ".", *, skip: bool = True) -> Census:
    probe: Arguments = [tools / "python", "-I", BENCHMARKS / "probe.py", path]
    answer = json.loads(output_of(probe if skip else [*probe, "--no-skipping"], folder))
    return Census([File(**file) for file in answer["files"]], answer["parsed_lines"])


def spread_by_size(files: Iterable[File], count: int) -> list[File]:
    """The middle file of each of `count` equal bands by length. Empty files are left out."""
    ranked = sorted((f for f in files if f.lines), key=lambda file: (file.lines, file.path))
    if len(ranked) < count:
        raise SystemExit(f"{count} files of one kind are needed, and there are {len(ranked)}")
    return [ranked[(2 * band + 1) * len(ranked) // (2 * count)] for band in range(count)]

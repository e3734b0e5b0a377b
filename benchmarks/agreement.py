"""Checks that workers, the cache and skipping change no finding on the corpus."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pins
from bench import Bench, settle
from census import take_census
from measure import findings_of
from table import markdown_table, verdict
from workspace import announce


class Agreement(NamedTuple):
    setting: str
    findings: int
    is_identical: bool


def compare(setting: str, expected: Sequence[object], actual: Sequence[object]) -> Agreement:
    for finding in expected:
        if finding not in actual:
            announce(f"{setting}: lacks {finding}")
    for finding in actual:
        if finding not in expected:
            announce(f"{setting}: adds {finding}")
    return Agreement(setting, len(actual), actual == expected)


def across_workers_and_cache(bench: Bench) -> Iterator[Agreement]:
    folder = bench.workspace.sources(pins.CORPUS)
    settle()

    def findings(jobs: int, cache_flag: str) -> Sequence[object]:
        return findings_of(bench.tools, folder, "--select=ALL", f"--jobs={jobs}", cache_flag)

    expected, workers = findings(1, "--no-cache"), max(2, os.cpu_count() or 1)
    yield compare(f"`--jobs {workers}`, no cache", expected, findings(workers, "--no-cache"))
    for jobs in (1, workers):
        cache_flag = bench.cache_flag()
        for state in ("filling the cache", "cached"):
            yield compare(f"`--jobs {jobs}`, {state}", expected, findings(jobs, cache_flag))


def without_skipping(bench: Bench) -> Agreement:
    folder = bench.workspace.sources(pins.CORPUS)
    expected, actual = (
        [finding for file in census.files for finding in file.findings]
        for census in (
            take_census(bench.tools, folder),
            take_census(bench.tools, folder, skip=False),
        )
    )
    return compare("Skipping off, ITL999 aside", expected, actual)


def agreement_table(agreements: Sequence[Agreement]) -> str:
    header = ["Corpus, every rule", "Findings", "Same as one job with no cache"]
    return markdown_table(
        header, [(a.setting, a.findings, verdict(a.is_identical)) for a in agreements]
    )

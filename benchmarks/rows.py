"""What is timed against what, and the bar that each ratio must meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pins
from bench import Bench, settle
from census import spread_by_size, take_census
from measure import Command, output_of, time_side_by_side
from table import Ratio, Result

_MEMORY_BAR_MEGABYTES = 250


class Pairing(NamedTuple):
    """A `Ratio` whose commands are yet to be timed."""

    subject: Command
    peer: Command
    bar: float | None = None
    goal: float | None = None


class Contest(NamedTuple):
    """Commands that are timed side by side."""

    title: str
    note: str
    pairings: Sequence[Pairing]
    has_memory_bar: bool = False

    def run(self, repeats: int) -> Result:
        subjects = {pairing.subject.label: pairing.subject for pairing in self.pairings}
        peers = {pairing.peer.label: pairing.peer for pairing in self.pairings}
        timings = time_side_by_side(list((subjects | peers).values()), repeats)
        ratios = [Ratio(p.subject.label, p.peer.label, p.bar, p.goal) for p in self.pairings]
        memory_bars = dict.fromkeys(subjects if self.has_memory_bar else (), _MEMORY_BAR_MEGABYTES)
        return Result(self.title, self.note, timings, ratios, memory_bars)


def corpus(bench: Bench) -> Iterator[Contest]:
    contest = _uncached(bench, "Whole corpus", pins.CORPUS)
    ours = contest.pairings[0].subject
    slow = [Pairing(ours, peer) for peer in bench.slow_peers(ours.folder)]
    yield contest._replace(pairings=[*contest.pairings, *slow], has_memory_bar=True)


def applications(bench: Bench) -> Iterator[Contest]:
    for pin in pins.APPLICATIONS:
        yield _uncached(bench, pin.replace("==", " "), [pin])


def cached(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(pins.CORPUS)
    census = take_census(bench.tools, folder)
    ordinary, reported = census.median_ordinary().path, census.median_reported().path
    editable = bench.cached_iterlint(bench.copies(folder, 1) / "0")
    subjects = [
        bench.cached_iterlint(folder),
        _after_editing(editable, ordinary, "iterlint, ordinary file edited"),
        _after_editing(editable, reported, "iterlint, file with a finding edited"),
    ]
    uncached_peers, cached_peers = bench.ruff(folder), bench.ruff(folder, cached=True)
    pairings = [Pairing(ours, peer, bar=0.5) for ours in subjects for peer in uncached_peers]
    pairings += [Pairing(subjects[0], peer, goal=2) for peer in cached_peers]
    pairings.append(Pairing(bench.first_iterlint(folder), uncached_peers[0]))
    note = f"Edited: `{ordinary}` (ordinary), `{reported}` (with a finding)"
    yield Contest("Whole corpus, cached", note, pairings, has_memory_bar=True)


def one_file(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(pins.PROJECT)
    census = take_census(bench.tools, folder)
    for title, path, bar in (
        ("One ordinary file", census.median_ordinary().path, 0.5),
        ("One file with a finding", census.median_reported().path, 1.5),
    ):
        subjects = [bench.cached_iterlint(folder, path), bench.iterlint(folder, path)]
        pairings = [Pairing(ours, bench.flake8(folder, path), bar) for ours in subjects]
        note = f"`{path}`: {take_census(bench.tools, folder, path).describe()}"
        yield Contest(title, note, pairings)


def pre_commit(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(pins.PROJECT)
    files = spread_by_size(take_census(bench.tools, folder).files, 10)
    paths = [file.path for file in files]
    hook = ["--force-exclude", *paths]
    subjects = [bench.cached_iterlint(folder, *hook), bench.iterlint(folder, *hook)]
    lines, reported = sum(file.lines for file in files), sum(file.is_reported for file in files)
    pairings = [Pairing(ours, bench.flake8(folder, *paths)) for ours in subjects]
    yield Contest("Ten files", f"{lines:,} lines; {reported} of the files have a finding", pairings)


def library(bench: Bench) -> Iterator[Contest]:
    folder = bench.workspace.sources(pins.PROJECT)
    path = take_census(bench.tools, folder).median_reported().path
    subjects = [
        bench.library_call(folder, "iterlint.check_paths", repr(path)),
        bench.library_call(
            folder, "iterlint.check_source", f"open({path!r}, 'rb').read(), {path!r}"
        ),
    ]
    pairings = [Pairing(ours, bench.flake8(folder, path)) for ours in subjects]
    yield Contest("Library call", f"`{path}`, in a new interpreter with no cache", pairings)


def flake8(bench: Bench) -> Iterator[Contest]:
    folder, path = bench.workspace.sources([pins.FLAKE8_SUBJECT]), "google/adk"
    plain, ours = bench.flake8(folder, path), bench.iterlint(folder, path)
    pairings = [
        Pairing(bench.flake8_with_plugin(folder, path), plain, bar=1.1),
        *(Pairing(ours, peer) for peer in (plain, *bench.ruff(folder, path))),
        Pairing(bench.cached_iterlint(folder, path), plain),
    ]
    note = take_census(bench.tools, folder, path).describe()
    yield Contest(pins.FLAKE8_SUBJECT.replace("==", " "), note, pairings)


def scaling(bench: Bench) -> Iterator[Contest]:
    project = bench.workspace.sources(pins.PROJECT)
    folder = bench.copies(project, 10)
    ten = bench.iterlint(folder)._replace(label="iterlint, ten copies")
    one = bench.iterlint(folder / "0")._replace(label="iterlint, one copy")
    note = f"Each copy: {take_census(bench.tools, project).describe()}"
    yield Contest("Ten times the files", note, [Pairing(ten, one, bar=11)])


ROWS: dict[str, Callable[[Bench], Iterator[Contest]]] = {
    row.__name__.replace("_", "-"): row
    for row in (corpus, applications, cached, one_file, pre_commit, library, flake8, scaling)
}


def _uncached(bench: Bench, title: str, packages: Sequence[str]) -> Contest:
    folder = bench.workspace.sources(packages)
    ours = bench.iterlint(folder)
    pairings = [Pairing(ours, bench.ast_grep(folder), bar=0.5)]
    pairings += [Pairing(ours, peer, goal=1) for peer in bench.ruff(folder)]
    return Contest(title, take_census(bench.tools, folder).describe(), pairings)


def _after_editing(command: Command, path: str, label: str) -> Command:
    def edit() -> None:
        # The cache first takes in the previous edit, so that only one file is ever stale.
        settle()
        output_of(command.arguments, command.folder)
        with (command.folder / path).open("ab") as file:
            file.write(b"\nedited = True\n")

    return command._replace(label=label, prepare=edit)

"""Prints how the findings on pinned packages differ between two git revisions of iterlint."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

import pins
from changes import changes_between, describe_changes
from measure import findings_of
from workspace import Workspace, add_work_option, git


def main() -> None:
    options = _parse_options()
    workspace: Workspace = options.work
    folder = workspace.sources(options.packages)
    old, new = (
        findings_of(workspace.revision(commit), folder, "--no-cache", f"--select={options.select}")
        for commit in (options.old, options.new)
    )
    print(f"{len(old)} findings at {options.old[:7]}, {len(new)} at {options.new[:7]}.\n")
    print(describe_changes(changes_between(old, new, folder)))


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("old", type=_commit, metavar="OLD_REV")
    add("new", type=_commit, metavar="NEW_REV")
    add("--select", default="ALL", metavar="CODES", help="the rules to compare (default: ALL)")
    add(
        "--packages",
        type=_pins_in,
        default=pins.CORPUS,
        metavar="FILE",
        help="a `name==version` on each line (default: bench-packages.txt)",
    )
    add_work_option(parser)
    return parser.parse_args()


def _commit(revision: str) -> str:
    try:
        return git("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    except subprocess.CalledProcessError:
        raise argparse.ArgumentTypeError(f"{revision} is not a revision") from None


def _pins_in(path: str) -> list[str]:
    try:
        return pins.read_pins(Path(path))
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from None


if __name__ == "__main__":
    main()

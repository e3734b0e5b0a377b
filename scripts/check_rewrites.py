"""Applies edits that change no behaviour to copies of real projects, and compares the findings.

    python scripts/check_rewrites.py FOLDER...

Test files, and files that the host Python rejects, are left as they are.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "engine"))

from oracle import parse
from rewrites import REWRITES, findings_in, in_place

from iterlint.source.hierarchy import project_files
from iterlint.source.read import read_source


def findings_in_copy(folder, sources, origin=in_place):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, folder.name), symlinks=True)
        return findings_in(copy, sources, origin)


def count_changes(folder):
    texts = {
        str(Path(p).relative_to(folder)): read_source(p).text for p in project_files(str(folder))
    }
    sources = {path: text for path, text in texts.items() if parse(text)}
    expected, changes = findings_in_copy(folder, sources), 0
    for rewrite in REWRITES:
        found = findings_in_copy(folder, *rewrite(sources, random.Random(0)))
        for finding in sorted(found ^ expected):
            print(f"  {rewrite.__name__}: {'gained' if finding in found else 'lost'} {finding}")
            changes += 1
    print(f"{folder.name}: {len(sources)} files, {len(expected)} findings, {changes} changes")
    return changes


if __name__ == "__main__":
    sys.exit(int(sum(count_changes(Path(folder).resolve()) for folder in sys.argv[1:]) > 0))

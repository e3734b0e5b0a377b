"""Holds the splitter against a full parse, on real files or on random programs.

    python scripts/check_splitter.py FOLDER...
    python scripts/check_splitter.py --fuzz 20000

Files that the host Python rejects are passed over, so use the newest one.
"""

import argparse
import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "engine"))

from oracle import Oracle, parse
from programs import Generator, mutate

from iterlint.engine.pool import with_room
from iterlint.errors import SourceError
from iterlint.source.read import read_source

#: Finding a position parses its piece again, so real files have only a sample checked.
SPAN_EVERY = 25


def files(folders):
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.py")):
        try:
            yield path, read_source(str(path)).text
        except SourceError as error:
            print(f"{path}: not read: {error.reason}", flush=True)


def random_programs(seeds):
    for seed in range(seeds):
        choose = random.Random(seed)
        text = Generator(choose, sys.version_info >= (3, 12)).program()
        yield f"seed {seed}", text
        for number in range(3):
            yield f"seed {seed}, mutant {number}", mutate(text, choose)


def check(name, text, span_every, counts):
    tree = parse(text)
    if tree is None:
        counts["rejected by the host"] += 1
        return
    oracle = Oracle(text, tree, span_every)
    try:
        oracle.check()
        counts["agree"] += 1
    except Exception as error:
        counts["disagree"] += 1
        print(f"{name}: {error!r:.400}", flush=True)
    counts["statements"] += oracle.statements


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--fuzz", type=int, default=0, metavar="SEEDS")
    arguments = parser.parse_args()
    counts = Counter()
    for sources, every in (
        (files(arguments.folders), SPAN_EVERY),
        (random_programs(arguments.fuzz), 1),
    ):
        for name, text in sources:
            with_room(partial(check, name, text, every, counts))
    print(", ".join(f"{count:,} {what}" for what, count in counts.items()))
    return int(counts["disagree"] > 0)


if __name__ == "__main__":
    sys.exit(main())

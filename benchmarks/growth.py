"""Measures how the time of an analysis grows when its input is ten times as large.

    python benchmarks/growth.py [SHAPE...]

Times are the best of three, in CPU seconds of one process, without start-up or the cache.
"""

from __future__ import annotations

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from iterlint.engine import Engine

FACTOR = 10
BAR = 12
ROUNDS = 3

Files = dict[str, str]
PRODUCER = """\
def step0(api):
    try:
        yield api.get(), None
    except OSError as exc:
        yield None, exc
"""


def consumer(step: int, body: str = "        print(page)\n") -> str:
    return f"def show(api):\n    for page, _ in step{step}(api):\n{body}"


def wrapper(step: int) -> str:
    return f"def step{step}(api):\n    for item in step{step - 1}(api):\n        yield item\n"


def chain_in_one_file(size: int) -> Files:
    return {"app": PRODUCER + "".join(map(wrapper, range(1, size + 1))) + consumer(size)}


def chain_across_files(size: int) -> Files:
    files = {f"m{n}": f"from m{n - 1} import step{n - 1}\n{wrapper(n)}" for n in range(1, size + 1)}
    return {"m0": PRODUCER, **files, "app": f"from m{size} import step{size}\n{consumer(size)}"}


def many_importers(size: int) -> Files:
    return {"m": PRODUCER} | {f"m{n}": f"from m import step0\n{consumer(0)}" for n in range(size)}


def hub_of_imports(size: int) -> Files:
    """Every consumer imports one module, which imports every producer."""
    files = {"hub": "".join(f"from p{n} import step{n}\n" for n in range(size))}
    for n in range(size):
        files[f"p{n}"] = PRODUCER.replace("step0", f"step{n}")
        files[f"c{n}"] = f"from hub import step{n}\n{consumer(n)}"
    return files


def branches(size: int, keyword: str, action: str) -> str:
    tests = (f"        {keyword if n else 'if'} page == {n}:\n" for n in range(size))
    return "".join(f"{test}            {action}\n" for test in tests)


def elifs_in_a_consumer(size: int) -> Files:
    return {"app": PRODUCER + consumer(0, branches(size, "elif", "text = page.text"))}


def ifs_in_a_consumer(size: int) -> Files:
    return {"app": PRODUCER + consumer(0, branches(size, "if", "text = page.text"))}


def branches_in_a_producer(size: int) -> Files:
    loop = "    for page in api:\n" + branches(size, "elif", "yield None, ValueError(page)")
    return {"app": PRODUCER + loop + consumer(0)}


def loops_in_one_function(size: int) -> Files:
    loop = "    for page, _ in step0(api):\n        total += page.size\n"
    return {"app": f"{PRODUCER}def add_up(api):\n    total = 0\n{loop * size}    return total\n"}


def relays_of_one_stream(size: int) -> Files:
    """Each file hands on the same stream, under the same name, and consumes its own relay."""
    relay = f"from m import step0\n{wrapper(1)}{consumer(1)}"
    return {"m": PRODUCER} | {f"m{n}": relay for n in range(size)}


SHAPES: dict[Callable[[int], Files], int] = {
    chain_in_one_file: 100,
    chain_across_files: 100,
    many_importers: 100,
    hub_of_imports: 100,
    relays_of_one_stream: 100,
    loops_in_one_function: 100,
    elifs_in_a_consumer: 500,
    ifs_in_a_consumer: 500,
    branches_in_a_producer: 500,
}


def seconds(files: Files) -> float:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.py") for name in files]
        for path in paths:
            path.write_text(files[path.stem])
        times = []
        for _ in range(ROUNDS):
            start = time.process_time()
            results = Engine({}).check([str(path) for path in paths])
            times.append(time.process_time() - start)
    found = sum(f.code == "ITL102" for result in results.values() for f in result.findings)
    expected = sum(text.count("for page, _ in") for text in files.values())
    if found != expected:
        raise SystemExit(f"{found} findings, where {expected} were expected")
    return min(times)


def main() -> int:
    ratios = []
    print(f"{'shape':24} {'size':>5} {'1x':>8} {f'{FACTOR}x':>8}  ratio (bar: {BAR})")
    for shape, size in SHAPES.items():
        if shape.__name__ in (sys.argv[1:] or [shape.__name__]):
            small, large = seconds(shape(size)), seconds(shape(size * FACTOR))
            ratios.append(large / small)
            print(
                f"{shape.__name__:24} {size:5} {small:8.3f} {large:8.3f} {ratios[-1]:6.1f}",
                flush=True,
            )
    return int(max(ratios) > BAR)


if __name__ == "__main__":
    sys.exit(main())

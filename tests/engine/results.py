"""Running the engine, and its results in a form whose differences are easy to read."""

from iterlint.engine import Engine
from iterlint.source.layout import SearchPath


def check(paths, config=None, roots=(), **options):
    return Engine(config or {}, SearchPath(tuple(roots)), **options).check(
        [str(path) for path in paths]
    )


def findings(results):
    return [finding for path in sorted(results) for finding in results[path].findings]


def assert_same(found, expected):
    differing = set(findings(found)) ^ set(findings(expected))
    assert not differing, [(f in findings(found), *f[:4]) for f in differing]
    assert found == expected

"""Data flows one way: a package imports only from those before it."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "iterlint"
SHARED = ("errors", "finding")
LAYERS = ("contracts", "source", "lower", "resolve", "flow", "rules", "report", "engine")
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports(module):
    """Every dotted name that a module imports, also inside functions."""
    package = ["iterlint", *module.split("/")[:-1]]
    for node in ast.walk(ast.parse((PACKAGE / module).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            base += node.module.split(".") if node.module else []
            yield from ([*base, alias.name] for alias in node.names)


def layer_of(module):
    return module.partition("/")[0].removesuffix(".py")


def test_every_package_has_its_place():
    assert {layer_of(module) for module in MODULES if "/" in module} == set(LAYERS)


@pytest.mark.parametrize("layer", [*SHARED, *LAYERS])
def test_imports_go_one_way(layer):
    order = (*SHARED, *LAYERS)
    allowed = {"__version__", *order[: order.index(layer) + 1]}
    assert not [
        (module, ".".join(name))
        for module in MODULES
        if layer_of(module) == layer
        for name in imports(module)
        if name[0] == "iterlint" and not allowed.intersection(name[1:2])
    ]


@pytest.mark.parametrize("parser", ["libcst", "ast"])
def test_only_the_lowering_sees_a_syntax_tree(parser):
    users = {
        layer_of(module) for module in MODULES for name in imports(module) if name[0] == parser
    }
    assert users == {"lower"}

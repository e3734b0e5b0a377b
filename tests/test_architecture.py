"""Data flows one way: a package imports only from those before it."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "iterlint"
SHARED = ("errors", "finding")
LAYERS = ("contracts", "source", "ir", "resolve", "analysis", "rules", "fixes", "report", "engine")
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
def test_only_the_lowering_and_the_fixes_see_a_syntax_tree(parser):
    users = {
        layer_of(module) for module in MODULES for name in imports(module) if name[0] == parser
    }
    assert users == {"ir", "fixes"} if parser == "libcst" else users == {"ir"}


MEANING = [module for module in MODULES if layer_of(module) in ("resolve", "analysis", "rules")]
#: What gives out a file's text, or the pieces that it is cut into.
TEXT_MODULES = ("filters", "mask", "outline", "read", "words")
TEXT_ATTRIBUTES = ("mask", "outline", "text", "text_of")


def test_no_regular_expression_is_used_above_the_ir():
    above = [module for module in MODULES if layer_of(module) in LAYERS[LAYERS.index("ir") + 1 :]]
    users = {module for module in above for name in imports(module) if name[0] in ("re", "regex")}
    # These write edits and output, after every verdict has been reached.
    assert not {module for module in users if layer_of(module) not in ("fixes", "report")}


@pytest.mark.parametrize("module", MEANING)
def test_no_verdict_can_depend_on_source_text(module):
    sources = [name[2] for name in imports(module) if name[:2] == ["iterlint", "source"]]
    assert not set(sources) & set(TEXT_MODULES)
    tree = ast.parse((PACKAGE / module).read_text("utf-8"))
    own_modules = {name[-1] for name in imports(module)}
    assert not [
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr in TEXT_ATTRIBUTES
        if getattr(node.value, "id", "") not in own_modules
    ]


def module_of(name):
    """The file that a dotted name is, or is defined in."""
    for end in range(len(name), 0, -1):
        for module in ("/".join(name[1:end]) + ".py", "/".join([*name[1:end], "__init__.py"])):
            if module in MODULES:
                return module
    raise LookupError(name)


def test_there_are_no_import_cycles():
    graph = {
        module: {
            module_of(name)
            for name in imports(module)
            if name[0] == "iterlint" and name[1:] != ["__version__"]
        }
        for module in MODULES
    }
    assert sum(map(len, graph.values())) > len(MODULES)
    TopologicalSorter(graph).prepare()

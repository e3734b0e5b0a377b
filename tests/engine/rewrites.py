"""Edits to a project that change nothing of what it does with errors.

Each takes the sources by path and a random generator. It gives the new sources, and a function from
a path and row in them to the path and row before.
"""

import ast
import io
import queue
import re
import tokenize
import types
from pathlib import Path

from spellings import parenthesised

import iterlint
from iterlint.engine import Engine
from iterlint.source.mask import mask

COMMENTS = ("error stderr may fail", "never written to stderr", "ignore errors", "best effort")
NAMES = ("fetch_issues", "test_reports_problems", "validate_all", "list_warnings", "drain_quietly")
LOG_LINES = ('print(monitor.status, "ok")', 'monitor.log.info("no error so far")')
#: A function that has one of these names may be meant to stand in for a library's.
LIBRARY_NAMES = {
    *[
        word
        for path in Path(iterlint.__file__).parent.rglob("*.toml")
        for word in re.findall(r"\w+", re.sub(r"(?m)^(#|note).*", "", path.read_text("utf-8")))
    ],
    *[
        name
        for kind in (
            dict,
            list,
            set,
            str,
            queue.Queue,
            types.GeneratorType,
            types.AsyncGeneratorType,
        )
        for name in dir(kind)
    ],
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def in_place(path, row):
    return path, row


def tokens(text):
    return tokenize.generate_tokens(io.StringIO(text).readline)


def misleading_comments(sources, random):
    def commented(text):
        lines = text.split("\n")
        for token in tokens(text):
            if token.type == tokenize.NEWLINE and random.random() < 0.5:
                lines[token.start[0] - 1] += f"  # {random.choice(COMMENTS)}"
        return "\n".join(lines)

    return {path: commented(text) for path, text in sources.items()}, in_place


def renamed_functions(sources, random):
    """Every use of a name changes with it. One that is also a variable or a string stays."""
    defined, fixed = set(), {part for path in sources for part in Path(path).with_suffix("").parts}
    for text in sources.values():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, FUNCTIONS):
                defined.add(node.name)
            elif isinstance(node, ast.JoinedStr):
                fixed.update(re.findall(r"\w+", ast.unparse(node)))
            elif isinstance(node, ast.Constant) and " " not in str(node.value):
                fixed.update(re.findall(r"\w+", str(node.value)))
            elif isinstance(node, ast.arg | ast.keyword):
                fixed.add(node.arg)
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                fixed.add(getattr(node, "id", None) or getattr(node, "attr", None))
    old = sorted(name for name in defined - fixed - LIBRARY_NAMES if not name.startswith("__"))
    new = {
        name: "_" * name.startswith("_") + f"{random.choice(NAMES)}_{n}"
        for n, name in enumerate(old)
    }

    def renamed(text):
        masked = mask(text)
        return re.sub(r"\w+", lambda m: new.get(masked[slice(*m.span())], m[0]), text)

    return {path: renamed(text) for path, text in sources.items()}, in_place


def unrelated_log_lines(sources, random):
    rewritten, origins = {}, {}
    for path, text in sources.items():
        lines = list(enumerate(text.split("\n"), 1))
        starts = {
            (node.lineno, node.col_offset)
            for function in ast.walk(ast.parse(text))
            if isinstance(function, FUNCTIONS)
            for node in ast.walk(function)
            if isinstance(node, ast.Assign | ast.Return | ast.For | ast.AsyncFor | ast.Raise)
        }
        for row, column in sorted(starts, reverse=True):
            indent = lines[row - 1][1][:column]
            if indent.isspace() and random.random() < 0.3:
                lines.insert(row - 1, (0, indent + random.choice(LOG_LINES)))
        rewritten[path] = "\n".join(line for _, line in lines)
        origins[path] = [row for row, _ in lines]
    return rewritten, lambda path, row: (path, origins[path][row - 1])


def redundant_brackets(sources, random):
    return {path: parenthesised(text) for path, text in sources.items()}, in_place


def moved_producers(sources, random):
    """One generator of each module goes to a module of its own, in the same rows."""
    rewritten, origins = dict(sources), {}
    for path, text in sources.items():
        tree, stem = ast.parse(text), Path(path).stem
        names = [getattr(node, "name", None) for node in tree.body]
        generators = [n for n in tree.body if is_movable(n) and names.count(n.name) == 1]
        if not generators or stem == "__init__" or not stem.isidentifier() or "import *" in text:
            continue
        moved, lines = random.choice(generators), text.split("\n")
        rows = slice(moved.lineno - 1, moved.end_lineno)
        used = {node.id for node in ast.walk(moved) if isinstance(node, ast.Name)}
        imports = [
            f"from .{stem} import {n}" for n in sorted(used & globals_of(tree) - {moved.name})
        ]
        target = str(Path(path).with_name(f"{stem}_moved.py"))
        rewritten[target] = "\n".join([*[""] * rows.start, *lines[rows], *imports, ""])
        blank = [""] * (rows.stop - rows.start - 1)
        lines[rows] = [f"from .{stem}_moved import {moved.name}", *blank]
        rewritten[path], origins[target] = "\n".join(lines), path
    return rewritten, lambda path, row: (origins.get(path, path), row)


def is_movable(node):
    if not isinstance(node, FUNCTIONS) or node.decorator_list:
        return False
    parts = [part for statement in node.body for part in ast.walk(statement)]
    kinds = set(map(type, parts))
    # A finding in a loop over an argument goes to the caller, once that is in another file.
    iterated = {getattr(part.iter, "id", None) for part in parts if hasattr(part, "iter")}
    takes_stream = any(parameter.arg in iterated for parameter in node.args.args)
    return ast.Yield in kinds and kinds.isdisjoint((ast.Global, *FUNCTIONS)) and not takes_stream


def globals_of(node):
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.alias):
        return {(node.asname or node.name).partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    return set().union(*map(globals_of, ast.iter_child_nodes(node)))


REWRITES = (
    *(misleading_comments, renamed_functions, unrelated_log_lines),
    *(redundant_brackets, moved_producers),
)


def findings_in(root, sources, origin=in_place):
    """Writes and checks the sources. Gives each finding's original path and row, and its code."""
    for path, text in sources.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    results = Engine({}).check([str(root / path) for path in sources])
    return {
        (*origin(path, finding.location.row), finding.code)
        for path in sources
        for finding in results[str(root / path)].findings
    }

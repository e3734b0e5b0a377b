"""A Jupyter notebook as one Python module, in which no code changes its column."""

from __future__ import annotations

import json
import re
from typing import Any

from iterlint.errors import SourceError
from iterlint.source.mask import mask

_CELL_MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(\w+)")
_MAGICS_THAT_RUN_PYTHON = ("capture", "debug", "prun", "python", "python3", "time", "timeit")
_INDENTED_CELL = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
_QUOTE = re.compile("[\"']")

#: A statement that only IPython understands. `kept` is its indent and what it assigns to.
_MAGIC = re.compile(
    r"""
    ^ (?P<kept> [ \t]* (?![ \t]) (?: [\w.,()\[\] ]+ = [ \t]* (?=[%!]) )? )
    (?: [%!?]
      | [\w.*]+ \?\?? [ \t]* $
      | (?: cat | cd | conda | cp | env | load_ext | ls | matplotlib | mkdir | mv | pip | rm | run )
        [ \t]+ (?! (?: and | if | in | is | not | or ) \b ) (?: [\w~$"'] | [-./]+ (?![ =]) )
    )
    (?: \\\n | . )* \n
    """,
    re.VERBOSE | re.MULTILINE,
)


def join_cells(content: bytes | str) -> tuple[str, tuple[int, ...]]:
    """The code of a notebook, and the row on which each cell starts."""
    text, starts, row = [], [], 1
    for code in _cell_code(content):
        if _INDENTED_CELL.match(code):  # IPython accepts a cell that is indented as a whole.
            text.append("if True:\n")
            row += 1
        text.append(_without_magics(code))
        starts.append(row)
        row += code.count("\n")
    return "".join(text), tuple(starts)


def _cell_code(content: bytes | str) -> list[str]:
    """The code of every cell; empty for a cell that holds no Python."""
    if not content.strip():  # As editors create it.
        return []
    try:
        notebook = json.loads(content.encode() if isinstance(content, str) else content)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"it is not valid JSON: {error}") from None
    try:
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        if not language.lower().startswith("python"):
            return []
        return [_python_in(cell) for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError):
        raise SourceError("it is not a notebook of format 4") from None


def _python_in(cell: dict[str, Any]) -> str:
    language = cell.get("metadata", {}).get("vscode", {}).get("languageId", "python")
    if cell["cell_type"] != "code" or language != "python":
        return ""
    code = re.sub(r"\r\n?", "\n", "".join(cell["source"])) + "\n"
    magic = _CELL_MAGIC.match(code)
    if magic and magic[1] not in _MAGICS_THAT_RUN_PYTHON:
        return ""
    return code.encode(errors="replace").decode()  # JSON can hold half a surrogate pair.


def _without_magics(code: str) -> str:
    """A cell with `...` in place of each magic."""
    pieces = []
    copied = counted = position = depth = 0
    while magic := _MAGIC.search(code, position):
        position = magic.end()
        try:
            masked = mask(f"\n{code[counted : magic.start()]}")
        except SourceError:  # This is the middle of a string, which lasts at least to a quote.
            quote = _QUOTE.search(code, magic.start())
            position = max(position, quote.end() if quote else len(code))
            continue
        if masked.endswith("\n"):
            depth = max(0, depth + masked.count("(") - masked.count(")"))
            counted = magic.start()
            if not depth:  # Otherwise this is the middle of a statement, such as `% 2)`.
                pieces += [code[copied:counted], magic["kept"], "...", "\n" * magic[0].count("\n")]
                copied = counted = position
    return "".join([*pieces, code[copied:]])

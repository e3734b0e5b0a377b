"""A Jupyter notebook as one Python module."""

from __future__ import annotations

import json
import re
from typing import Any

from iterlint.errors import SourceError
from iterlint.source.magics import Cuts, holds_python, without_magics

_INDENTED_CELL = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")


def join_cells(content: bytes | str) -> tuple[str, tuple[int, ...], Cuts]:
    """The code of a notebook, the row on which each cell starts, and the magics cut from lines."""
    text, starts, row = [], [], 1
    cuts: Cuts = {}
    for code in _cell_code(content):
        if _INDENTED_CELL.match(code):  # IPython accepts a cell that is indented as a whole.
            text.append("if True:\n")
            row += 1
        python, cuts_in_cell = without_magics(code, row)
        text.append(python)
        cuts |= cuts_in_cell
        starts.append(row)
        row += code.count("\n")
    return "".join(text), tuple(starts), cuts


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
        return [_python_in(cell, language) for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError):
        raise SourceError("it is not a notebook of format 4") from None


def _python_in(cell: dict[str, Any], language: str) -> str:
    if cell["cell_type"] != "code":
        return ""
    language = cell.get("metadata", {}).get("vscode", {}).get("languageId", language)
    code = re.sub(r"\r\n?", "\n", "".join(cell["source"])) + "\n"
    if not holds_python(code, language):
        return ""
    return code.encode(errors="replace").decode()  # JSON can hold half a surrogate pair.

"""A Jupyter notebook as one Python module."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from iterlint.errors import SourceError
from iterlint.source.magics import Cuts, holds_python, without_magics

_SOURCE_KEY = re.compile(r'(?<!\\)"source"\s*:\s*')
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


def with_cells_changed(
    data: bytes, cells: Collection[int], change: Callable[[int, str], str]
) -> bytes:
    """The notebook with other code in some cells, and not a byte changed elsewhere."""
    encoding = json.detect_encoding(data)
    text, parts, position, searched = data.decode(encoding), [], 0, 0
    for number, cell in enumerate(json.loads(text)["cells"], 1):
        old = cell.get("source")
        start, searched = _source_span(text, searched, old) if old is not None else (0, searched)
        if number in cells:
            code = change(number, "".join(old))
            new = _like(text[start:searched], code, isinstance(old, str), text.isascii())
            parts += [text[position:start], new]
            position = searched
    return "".join([*parts, text[position:]]).encode(encoding)


def _source_span(text: str, position: int, source: object) -> tuple[int, int]:
    for key in _SOURCE_KEY.finditer(text, position):
        value, end = json.JSONDecoder().raw_decode(text, key.end())
        if value == source:
            return key.end(), end
    raise SourceError("its cells cannot be found in its text")


def _like(old: str, code: str, is_one_string: bool, is_ascii: bool) -> str:
    """A cell's source, laid out as the old one was."""
    if is_one_string:
        return json.dumps(code, ensure_ascii=is_ascii)
    lines = [json.dumps(line, ensure_ascii=is_ascii) for line in re.findall(r".*\n|.+", code)]
    opening, closing = old[: old.index('"')], old[old.rindex('"') + 1 :]
    return opening + f",{opening[1:] or ' '}".join(lines) + closing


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

"""Changing a file so that it keeps its form, and is never seen half written."""

from __future__ import annotations

import io
import os
import re
import stat
import tokenize
from collections.abc import Iterable
from contextlib import suppress

from iterlint.errors import SourceError
from iterlint.finding import Edit, Location
from iterlint.source.read import Source, is_notebook

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]*\Z")
_LINE_END = re.compile(r"\r\n?|\n")


def replace_file(path: str, data: bytes) -> None:
    """Atomically. The file keeps its mode, but a link is replaced too. Raises `OSError`."""
    draft = f"{path}.{os.urandom(8).hex()}.tmp"  # Containers share process ids.
    try:
        with open(draft, "xb") as file:
            file.write(data)
        if os.path.isfile(path):
            os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.remove(draft)


def edited_file(path: str, data: bytes, source: Source, edits: Iterable[Edit]) -> bytes:
    """`source` is what `data` was read as, and the edits' positions are in its text.

    Raises `SourceError` if the result cannot be saved in the file's own form.
    """
    if is_notebook(path):
        from iterlint.source.notebook import with_cells_changed

        by_cell: dict[int, list[Edit]] = {}
        for edit in edits:
            cell = source.in_cell(edit.location)[0] or 1
            by_cell.setdefault(cell, []).append(source.edit_in_cell(edit, cell))
        return with_cells_changed(data, by_cell, lambda cell, code: edited(code, by_cell[cell]))
    encoding = encoding_of(data)
    try:
        return edited(data.decode(encoding), edits).encode(encoding)
    except UnicodeError as error:
        raise SourceError(f"it cannot be written as {encoding}: {error}") from None


def encoding_of(data: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(data.replace(b"\r", b"\n")).readline)[0]


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap. New lines end as the line does in which their edit starts."""
    starts = [line.start() for line in _LINE.finditer(text)]

    def offset(location: Location) -> int:
        return (
            starts[location.row - 1] + location.column - 1
            if location.row <= len(starts)
            else len(text)
        )

    parts, position = [], 0
    for location, end_location, content in sorted(edits, key=lambda edit: edit[:2]):
        line_end = _LINE_END.search(text, offset(location)) or _LINE_END.search(text)
        parts += [
            text[position : offset(location)],
            content.replace("\n", line_end[0] if line_end else "\n"),
        ]
        position = offset(end_location)
    return "".join([*parts, text[position:]])

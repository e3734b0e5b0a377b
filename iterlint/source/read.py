"""Turning a file, or content that stands in for it, into Python text."""

from __future__ import annotations

import os
import stat
from bisect import bisect_right
from collections.abc import Mapping
from importlib.util import decode_source
from typing import NamedTuple

from iterlint.errors import SourceError
from iterlint.finding import Edit, Location
from iterlint.source.mask import error_at

MAX_SOURCE_MEGABYTES = 20


class Source(NamedTuple):
    """Python code with `\\n` line ends and no byte order mark."""

    text: str
    #: For a notebook, the row of `text` on which each cell starts. Cells without code count too.
    cell_starts: tuple[int, ...] = ()
    #: For a notebook, by row: the offset at which a prefix such as `%time ` was cut, and its text.
    cuts: Mapping[int, tuple[int, str]] = {}

    def in_cell(self, location: Location, cell: int | None = None) -> tuple[int | None, Location]:
        """The cell, from 1, and the position in it. Outside a notebook there is no cell."""
        cell = cell or bisect_right(self.cell_starts, location.row)
        if not cell:
            return None, location
        offset, magic = self.cuts.get(location.row, (0, ""))
        column = location.column + (len(magic) if location.column > offset else 0)
        return cell, Location(location.row - self.cell_starts[cell - 1] + 1, column)

    def edit_in_cell(self, edit: Edit, cell: int) -> Edit:
        start, end = (self.in_cell(location, cell)[1] for location in edit[:2])
        return Edit(start, end, edit.content)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def read_source(path: str, content: bytes | str | None = None) -> Source:
    """The code in `content`, or else in the file. Raises `SourceError` with the cause."""
    if is_notebook(path):
        from iterlint.source.notebook import join_cells  # Most runs never need JSON.

        # Outputs make a notebook large, so only its code is held to the limit.
        notebook = read_bytes(path, limited=False) if content is None else content
        text, cell_starts, cuts = join_cells(notebook)
        return Source(_decode(text), cell_starts, cuts)
    return Source(_decode(read_bytes(path, limited=True) if content is None else content))


def read_bytes(path: str, *, limited: bool) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            raise SourceError("it is not a regular file")
        if limited:
            _check_size(status.st_size)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise SourceError(f"it cannot be read: {error.strerror}") from None


def _check_size(size: int) -> None:
    if size > MAX_SOURCE_MEGABYTES * 1_000_000:
        raise SourceError(f"its code is over the limit of {MAX_SOURCE_MEGABYTES} MB")


def _decode(content: bytes | str) -> str:
    _check_size(len(content))
    if isinstance(content, str):
        text = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    else:
        if b"\r" in content:  # Or the coding line would run on to the end of the file.
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        try:
            text = decode_source(content)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise SourceError(f"it cannot be decoded: {error}") from None
    if (offset := text.find("\0")) >= 0:
        raise error_at(text, offset, "it contains a NUL byte")
    return text

"""Saving edits to checked files."""

from __future__ import annotations

import os
from collections.abc import Iterable

from iterlint.errors import SourceError, UsageError
from iterlint.finding import Edit
from iterlint.source.read import Source, read_bytes, read_source
from iterlint.source.write import edited_file, replace_file


def with_edits(path: str, source: Source, edits: Iterable[Edit], content: bytes | None) -> bytes:
    """The new content of a file, or of the `content` that stands in for it."""
    try:
        data = read_bytes(path, limited=False) if content is None else content
        if read_source(path, data) != source:
            raise SourceError("it has changed since it was checked")
        return edited_file(path, data, source, edits)
    except SourceError as problem:
        raise UsageError(f"{path}: was left as it is: {problem.reason}") from None


def save(path: str, data: bytes) -> None:
    try:
        with open(path, "r+b"):  # Replacing a file would take no notice that it is read-only.
            pass
        replace_file(os.path.realpath(path), data)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None

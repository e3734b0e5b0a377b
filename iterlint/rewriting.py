"""Saving edits to checked files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from iterlint.errors import SourceError, UsageError
from iterlint.finding import Edit
from iterlint.source.read import Source, read_bytes, read_source
from iterlint.source.write import edited_file, replace_file

_STALE = "it has changed since it was checked"


class Change(NamedTuple):
    """The whole content of a file."""

    before: bytes
    after: bytes


def content_of(path: str, contents: Mapping[str, bytes | str]) -> bytes:
    with _leaving(path):
        content = contents[path] if path in contents else read_bytes(path, limited=False)
    return content.encode() if isinstance(content, str) else content


def with_edits(path: str, source: Source, edits: Iterable[Edit], content: bytes) -> bytes:
    """`source` is what was checked, and the edits' positions are in its text."""
    with _leaving(path):
        if read_source(path, content) != source:
            raise SourceError(_STALE)
        return edited_file(path, content, source, edits)


def save(path: str, change: Change) -> None:
    with _leaving(path):
        if read_bytes(path, limited=False) not in change:  # A link may have been saved already.
            raise SourceError(_STALE)
    try:
        with open(path, "r+b"):  # Replacing a file would take no notice that it is read-only.
            pass
        replace_file(os.path.realpath(path), change.after)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def _leaving(path: str) -> Iterator[None]:
    try:
        yield
    except SourceError as problem:
        raise UsageError(f"{path}: was left as it is: {problem.reason}") from None

"""The standard streams, any of which may be closed, full or gone."""

from __future__ import annotations

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO

from iterlint.errors import UsageError
from iterlint.report.terminal import printable

#: What a write gives once the reader has left. Windows gives the second.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


def read_stdin() -> bytes:
    try:
        return _if_open(sys.stdin).buffer.read()
    except OSError as error:
        raise UsageError(f"stdin: cannot be read: {error.strerror}") from None


def write_stdout(text: str | bytes, encoding: str | None = None) -> None:
    """The default `encoding` is the stream's own. Bytes go out as they are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        _write(sys.stdout, text)
    except OSError as error:
        if error.errno not in _READER_LEFT:  # `| head` has seen enough.
            raise UsageError(f"stdout: cannot be written: {error.strerror}") from None


def write_stderr(text: str) -> None:
    with suppress(OSError):  # There is nowhere left to complain, and the status must still hold.
        _write(sys.stderr, text)


def tell(message: str) -> None:
    write_stderr(f"iterlint: {printable(message)}\n")


def warn(problem: str) -> None:
    tell(f"warning: {problem}")


def _if_open(stream: TextIO | None) -> TextIO:
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    return stream


def _write(stream: TextIO | None, text: str | bytes) -> None:
    if not text:
        return
    stream = _if_open(stream)
    try:
        if isinstance(text, bytes):
            stream.buffer.write(text)
        else:
            stream.write(text)
        stream.flush()
    except OSError:
        # Or Python would try again as it exits, and change the status to 120.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise

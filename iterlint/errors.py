"""The exceptions that iterlint raises on purpose."""


class UsageError(Exception):
    """A bad argument, config or baseline. The message is one line that names the cause."""


class InternalError(Exception):
    """A fault in iterlint, or the death of a worker. The message names the file."""


class SourceError(Exception):
    """A file cannot be read or parsed, or is past a limit. It is reported as ITL999."""

    def __init__(self, reason: str, row: int = 1, column: int = 1) -> None:
        super().__init__(reason, row, column)
        self.reason = reason
        self.row = row
        self.column = column
        #: Set when the fault is met while another file is being analysed.
        self.path = ""

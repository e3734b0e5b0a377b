"""The on-disk cache. Whatever is wrong with it, the run goes on without it."""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import sys
import zlib
from importlib.machinery import PathFinder
from typing import Any

from iterlint.engine.files import imports_resolve_alike
from iterlint.engine.records import Setup, State
from iterlint.source.write import replace_file

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_PLAIN_DATA = (
    *("iterlint.engine.records", "iterlint.finding", "iterlint.source.hierarchy"),
    *("iterlint.source.leads", "iterlint.source.survey"),
)


class _DataUnpickler(pickle.Unpickler):
    """A cache can arrive with the code that is being checked, so it may hold nothing that runs."""

    def find_class(self, module: str, name: str) -> Any:
        found = (
            super().find_class(module, name) if module in _PLAIN_DATA and "." not in name else None
        )
        if not (isinstance(found, type) and issubclass(found, tuple)):
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
        return found


class Cache:
    def __init__(self, folder: str, setup: Setup) -> None:
        self._folder = folder
        settings = repr(setup).encode(errors="replace")
        self._path = os.path.join(folder, f"{zlib.crc32(settings):08x}")
        self._seed = zlib.crc32(settings + repr((sys.version, _installed())).encode())

    def load(self) -> State | None:
        if not os.path.isfile(self._path):  # Reading a pipe or a device might never end.
            return None
        try:
            with open(self._path, "rb") as file:
                checksum, data = file.read(4), file.read()
            state = (
                _DataUnpickler(io.BytesIO(data)).load()
                if checksum == self._checksum(data)
                else None
            )
        except Exception:
            return None
        if not isinstance(state, State):
            return None
        return state if imports_resolve_alike(state.probes, state.providers) else None

    def save(self, state: State) -> None:
        data = pickle.dumps(state, pickle.HIGHEST_PROTOCOL)
        with contextlib.suppress(OSError):
            if not os.path.isdir(self._folder):
                os.makedirs(self._folder, exist_ok=True)
                with open(os.path.join(self._folder, ".gitignore"), "w", encoding="ascii") as file:
                    file.write("*\n")
            replace_file(self._path, self._checksum(data) + data)

    def _checksum(self, data: bytes) -> bytes:
        # Seeded, so that a cache from other settings or another version fails it too.
        return zlib.crc32(data, self._seed).to_bytes(4, "big")


def _installed() -> list[tuple[int, int]]:
    """The stamps of iterlint's own files and of LibCST, which stand for their versions."""
    parser = PathFinder.find_spec("libcst")
    paths = [parser.origin] if parser and parser.origin else []
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        paths += [os.path.join(folder, name) for name in sorted(names)]
    return [(status.st_mtime_ns, status.st_size) for status in map(os.stat, paths)]

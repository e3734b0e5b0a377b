"""`python windows.py MODULE ARGUMENT...` runs a module within the limits of CPython on Windows.

`SIMULATE` names one more trait, from the end of this file. With "paths", the folders `C` and `D`
beside the working folder stand for two drives, and the program starts in `C:\\project`.
"""

import builtins
import errno
import io
import multiprocessing.connection
import ntpath
import os
import runpy
import signal
import sys
import threading
import time
from types import SimpleNamespace

DRIVES = os.path.dirname(os.getcwd())


def on_disk(path):
    if not isinstance(path, str):
        return path
    if not path.startswith("/"):  # Python's own files keep their names.
        drive, rest = ntpath.splitdrive(ntpath.abspath(path))
        path = f"{DRIVES}/{drive[0].upper()}{rest}"
    return path.replace("\\", "/")


def translated(function, paths=1):
    return lambda *args, **kwargs: function(*map(on_disk, args[:paths]), *args[paths:], **kwargs)


class Entries:
    def __init__(self, entries):
        self._entries = entries

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._entries)

    __enter__ = __iter__

    def __exit__(self, *error):
        pass


def scandir(folder, real=os.scandir):
    return Entries(
        SimpleNamespace(
            name=entry.name,
            path=ntpath.join(folder, entry.name),
            is_dir=entry.is_dir,
            is_file=entry.is_file,
            is_symlink=entry.is_symlink,
            is_junction=lambda: False,
            stat=entry.stat,
        )
        for entry in real(on_disk(folder))
    )


def use_windows_paths():
    os.path, os.sep, os.altsep = ntpath, "\\", "/"
    ntpath.realpath = lambda path: (full := ntpath.abspath(path))[0].upper() + full[1:]
    os.getcwd, os.scandir = lambda: "C:\\project", scandir
    builtins.open, os.replace = translated(open), translated(os.replace, 2)
    for name in ("stat", "lstat", "listdir", "mkdir", "remove"):
        setattr(os, name, translated(getattr(os, name)))


def stack_size(size=0, real=threading.stack_size):
    if size >= 0x10000000:
        raise ValueError(f"size not valid: {size} bytes")
    return real(size)


def wait(handles, timeout=None, real=multiprocessing.connection.wait):
    if len(handles) > 63:
        raise ValueError(f"need at most 63 handles, got a sequence of length {len(handles)}")
    return real(handles, timeout)


def join(thread, timeout=None, real=threading.Thread.join):
    """Ctrl-C takes effect only when the wait is over."""
    presses = []
    handler = signal.signal(signal.SIGINT, lambda *_: presses.append(True))
    real(thread, timeout)
    signal.signal(signal.SIGINT, handler)
    if presses:
        raise KeyboardInterrupt


class Nul(io.TextIOWrapper):
    def isatty(self):
        return True


class ClosedPipe(io.TextIOWrapper):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


def open_during_ctrl_c(path, *args, real=open, **kwargs):
    if str(path).endswith("app.py"):
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)
    return real(path, *args, **kwargs)


if __name__ == "__main__":
    threading.stack_size, threading.Thread.join = stack_size, join
    multiprocessing.connection.wait = wait
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdout.reconfigure(encoding="cp1252")
    match os.environ["SIMULATE"]:
        case "paths":
            use_windows_paths()
        case "nul":
            sys.stdout = Nul(sys.stdout.detach())
        case "closed pipe":
            sys.stdout = ClosedPipe(sys.stdout.detach())
        case "ctrl-c":
            builtins.open = open_during_ctrl_c
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__")

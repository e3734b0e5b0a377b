"""Runs a command, and prints its wall time and the peak memory of its largest process.

This is a process of its own because a child's peak starts at the size of its parent.
"""

import contextlib
import ctypes
import os
import resource
import subprocess
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def main() -> int:
    if sys.platform == "linux":
        # Adopt any worker that the command does not wait for, or its memory would go uncounted.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * _MAXRSS_BYTES)
    return status


if __name__ == "__main__":
    sys.exit(main())

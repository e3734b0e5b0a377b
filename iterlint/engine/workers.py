"""Where the shards run: in this process, or in workers."""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from iterlint.engine.records import Setup
from iterlint.engine.shard import Shard
from iterlint.errors import InternalError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

# Room for the longest expression that `lower.limits` lets through, in LibCST's parser and here.
_STACK_BYTES = 255 * 1024 * 1024  # Windows refuses 256 MiB.
_RECURSION_LIMIT = 100_000
_LONGEST_PATH = 4096


@contextlib.contextmanager
def without_collector() -> Iterator[None]:
    """The analysis frees almost nothing, so a search for cycles would only walk a growing heap."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def with_room(work: Callable[[], T]) -> T:
    """Runs on a deep stack."""
    outcome: list[Any] = []

    def run() -> None:
        try:
            outcome.extend((work(), None))
        except BaseException as error:
            outcome.extend((None, error))

    limit = sys.getrecursionlimit()
    size = threading.stack_size(_STACK_BYTES)
    try:
        sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        while thread.is_alive():  # On Windows, Ctrl-C does not interrupt a wait.
            thread.join(0.1)
    finally:
        threading.stack_size(size)
        sys.setrecursionlimit(limit)
    if outcome[1] is not None:
        raise outcome[1]
    result: T = outcome[0]
    return result


class Pool:
    """One shard, in this process."""

    size = 1

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._answers: list[Any] = []

    def send(self, worker: int, method: str, *arguments: object) -> None:
        self._answers.append(with_room(lambda: getattr(self._shard, method)(*arguments)))

    def receive(self) -> tuple[int, Any]:
        """The next answer, and the worker that gave it."""
        return 0, self._answers.pop()

    def close(self) -> None:
        pass


class ProcessPool(Pool):
    """A shard in each of several processes. Each has at most one request open."""

    def __init__(self, setup: Setup, size: int) -> None:
        import multiprocessing

        self.size = size
        method = multiprocessing.get_start_method(allow_none=True)
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context(method or ("fork" if can_fork else "spawn"))
        self._connections: list[Connection] = []
        self._processes = []
        self._current_files = []
        for _ in range(size):
            ours, theirs = context.Pipe()
            self._connections.append(ours)
            current = context.RawArray("c", _LONGEST_PATH)
            inherited = self._connections if context.get_start_method() == "fork" else []
            process = context.Process(
                target=_serve, args=(setup, theirs, current, inherited), daemon=True
            )
            process.start()
            theirs.close()
            self._processes.append(process)
            self._current_files.append(current)

    def send(self, worker: int, method: str, *arguments: object) -> None:
        with self._watching(worker):
            self._connections[worker].send((method, arguments))

    def receive(self) -> tuple[int, Any]:
        from multiprocessing.connection import wait

        ready = wait(self._connections)[0]
        worker = next(i for i, connection in enumerate(self._connections) if connection is ready)
        with self._watching(worker):
            answer = self._connections[worker].recv()
        if isinstance(answer, InternalError):
            raise answer
        return worker, answer

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process, connection in zip(self._processes, self._connections, strict=True):
            process.join()
            connection.close()

    @contextlib.contextmanager
    def _watching(self, worker: int) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            path = self._current_files[worker].value.decode(errors="replace")
            raise InternalError(
                f"{path}: a worker process died" if path else "a worker process died"
            ) from None


def _serve(setup: Setup, connection: Connection, current: Any, inherited: list[Connection]) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The coordinator ends its workers.
    for other in inherited:  # Or the pipes would stay open if the coordinator were killed.
        other.close()
    shard = Shard(setup)
    shard.on_file = lambda path: setattr(
        current, "value", path.encode(errors="replace")[: _LONGEST_PATH - 1]
    )

    def answer_requests() -> None:
        while True:
            method, arguments = connection.recv()
            try:
                answer = getattr(shard, method)(*arguments)
            except InternalError as error:
                answer = error
            except Exception as error:  # Outside any one file: a broken installation, say.
                answer = InternalError(f"{type(error).__name__}: {error}")
            connection.send(answer)

    with contextlib.suppress(EOFError, OSError), without_collector():
        with_room(answer_requests)

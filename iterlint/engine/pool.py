"""Where the workers run: in this process, or in their own."""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from iterlint.engine.records import Setup
from iterlint.engine.worker import Worker
from iterlint.errors import InternalError
from iterlint.source.hierarchy import ClassIndex

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

# Room for the longest expression that `ir.limits` lets through, in LibCST's parser and here.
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
    """One worker, in this process."""

    size = 1
    #: Whether a batch is being worked on. Its check may need more files to be read.
    is_busy = False

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def deal(self, method: str, next_batch: Callable[[int], object]) -> Iterator[tuple[int, Any]]:
        """Gives idle workers their batches, until none is left. Yields who answered, and what."""
        work = getattr(self._worker, method)
        while batch := next_batch(0):
            was_busy, self.is_busy = self.is_busy, True
            try:
                answer = work(batch) if was_busy else with_room(partial(work, batch))
            finally:
                self.is_busy = was_busy
            yield 0, answer

    def share(self, indexes: Mapping[str, ClassIndex]) -> None:
        """Spares each worker the making of these."""

    def ask_workers(self, method: str, *arguments: object) -> list[Any]:
        """The answers of the workers in other processes."""
        return []

    def close(self) -> None:
        pass


class ProcessPool(Pool):
    """A worker in each of several processes. Each has at most one request open."""

    def __init__(self, setup: Setup, size: int) -> None:
        import multiprocessing

        self.size = size
        method = multiprocessing.get_start_method(allow_none=True)
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context(method or ("fork" if can_fork else "spawn"))
        self._connections: list[Connection] = []
        self._processes = []
        self._current_files = []
        self._shared: set[str] = set()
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

    def deal(self, method: str, next_batch: Callable[[int], object]) -> Iterator[tuple[int, Any]]:
        idle, busy = list(range(self.size)), 0
        answer = None
        while True:
            for worker in idle:
                if batch := next_batch(worker):
                    self._send(worker, method, batch)
                    busy += 1
            if answer:  # The worker has its next batch before its last is looked at.
                yield answer
            if not busy:
                return
            answer = self._receive()
            idle, busy = [answer[0]], busy - 1

    def share(self, indexes: Mapping[str, ClassIndex]) -> None:
        if new := {root: index for root, index in indexes.items() if root not in self._shared}:
            self._shared.update(new)
            self.ask_workers("learn", new)

    def ask_workers(self, method: str, *arguments: object) -> list[Any]:
        for worker in range(self.size):
            self._send(worker, method, *arguments)
        return [self._receive()[1] for _ in range(self.size)]

    def _send(self, worker: int, method: str, *arguments: object) -> None:
        with self._watching(worker):
            self._connections[worker].send((method, arguments))

    def _receive(self) -> tuple[int, Any]:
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
    worker = Worker(setup)
    worker.on_file = lambda path: setattr(
        current, "value", path.encode(errors="replace")[: _LONGEST_PATH - 1]
    )

    def answer_requests() -> None:
        while True:
            method, arguments = connection.recv()
            try:
                answer = getattr(worker, method)(*arguments)
            except InternalError as error:
                answer = error
            except Exception as error:  # Outside any one file: a broken installation, say.
                answer = InternalError(f"{type(error).__name__}: {error}")
            connection.send(answer)

    with contextlib.suppress(EOFError, OSError), without_collector():
        with_room(answer_requests)

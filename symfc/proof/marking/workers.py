"""Calling a function on many items, each in a worker process that can be lost.

`multiprocessing` would import the caller's script again in each worker, and its pools cannot stop
one task. So a worker is this module, run by a fresh interpreter, exchanging pickles over its pipes.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from symfc.proof.marking.garbage import collect_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 32
_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def in_workers(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    seconds: float,
    lost: Callable[[Item, bool], Result],
) -> Iterator[Result]:
    """The results in order. For an item whose worker died, `lost(item, ran_out_of_time)`."""
    workers = [_Worker() for _ in range(min(_cores(), len(items), MAX_WORKERS))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def call(item: Item) -> Result:
        worker = idle.get()
        try:
            return worker.call(function, item, seconds)
        except _Lost as error:
            return lost(item, error.timed_out)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(max(len(workers), 1))
    try:
        yield from threads.map(call, items)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.retire()
        threads.shutdown()
        for worker in workers:
            worker.reap()


class _Lost(Exception):
    def __init__(self, timed_out: bool) -> None:
        self.timed_out = timed_out


class _Worker:
    """One process, started when it is needed and again after it was lost."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False
        self._starting = threading.Lock()

    def call(self, function: Callable[[Any], Result], item: Any, seconds: float) -> Result:
        with self._starting:
            if self._retired:
                raise _Lost(timed_out=False)
            process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        timed_out = threading.Event()

        def stop() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop)
        timer.start()
        try:
            pickle.dump((function, item), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.reap()
            raise _Lost(timed_out.is_set()) from None
        finally:
            timer.cancel()
            timer.join()
            if timed_out.is_set():
                self.reap()

    def retire(self) -> None:
        """End the process, also in the middle of a call, and start no other."""
        with self._starting:
            self._retired = True
            if process := self._process:
                process.kill()

    def reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    """A worker imports from the caller's path, without the working folder."""
    packages = [*filter(None, sys.path), str(Path(__file__).parents[3])]
    settings = {"PYTHONPATH": os.pathsep.join(packages), **dict.fromkeys(_THREAD_COUNTS, "1")}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve() -> None:
    """Answer calls until the caller goes away."""
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    collect_seldom()
    while True:
        try:
            function, item = pickle.load(requests)
        except EOFError:
            return
        pickle.dump(function(item), answers)
        answers.flush()
        gc.collect()
        gc.freeze()  # what outlives a task is modules, which need no second look


if __name__ == "__main__":
    _serve()

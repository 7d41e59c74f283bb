"""A process that performs tasks one after another, and the handle that watches over it.

A pool from the standard library cannot stop one task, and breaks for good when a worker is
killed. A plain subprocess can also be started from inside a Dask worker.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any, TypeVar

import psutil

from lifegen.base.cores import IGNORE_CTRL_C, python_running
from lifegen.base.units import format_bytes

Answer = TypeVar("Answer")

_WATCH_EVERY = 0.1  # seconds
# Left to itself, glibc gives each frame's memory back to the system, and faults it in again.
_SPARE_HEAP = {"MALLOC_TOP_PAD_": str(2**24), "MALLOC_MMAP_THRESHOLD_": str(2**24)}


@dataclass(frozen=True)
class Allowance:
    seconds: float
    memory: int


@dataclass(frozen=True)
class Lost:
    """Why a task gave no answer."""

    cause: str


class Worker:
    """Starts its process when first needed, and again after losing one.

    If this process is killed, the worker stops too, and removes the `scratch` folder.
    """

    def __init__(self, threads: int = 1, scratch: Path | None = None) -> None:
        self._threads = threads  # An engine's threads spin, so they must not outnumber the cores.
        self._scratch = str(scratch or "")
        self._line = ThreadPoolExecutor(1)  # waits for a reply, while the caller watches
        self._process: Popen[bytes] | None = None
        self._is_dismissed = False
        self._lock = threading.Lock()

    def call(
        self,
        task: Callable[[], Answer],
        allowance: Allowance,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Answer | Lost:
        """Run a picklable task, for as long as it keeps to its allowance and is wanted."""
        if not (process := self._running()):
            return Lost("interrupted")
        started = time.monotonic()
        reply = self._line.submit(_exchange, process, task)
        while not wait([reply], min(_WATCH_EVERY, allowance.seconds)).done:
            cause = _excess(process.pid, allowance, started) if is_wanted() else "it was cancelled"
            if cause:
                self._stop()
                return Lost(cause)
        answer: Answer | Lost | None = reply.result()
        return Lost(_cause_of_exit(self._stop())) if answer is None else answer

    def _running(self) -> "Popen[bytes] | None":
        with self._lock:
            if self._is_dismissed:
                return None
            if not self._process or self._process.poll() is not None:
                command = [*python_running(serve), str(os.getpid()), self._scratch]
                env = _SPARE_HEAP | os.environ | {"NUMBA_NUM_THREADS": str(self._threads)}
                self._process = Popen(
                    command, stdin=PIPE, stdout=PIPE, env=env, creationflags=IGNORE_CTRL_C
                )
            return self._process

    def _stop(self) -> int:
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return 0
        if process.poll() is None:
            _kill(_family(process.pid))
        for pipe in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):
                pipe.close()
        return process.wait()

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._stop()


def _exchange(process: "Popen[Any]", task: Callable[[], Answer]) -> Any:
    """The task's answer, or None if the process has gone."""
    assert process.stdin
    assert process.stdout
    with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    return None


def _family(pid: int) -> list[psutil.Process]:
    """A worker's encoders, then the worker."""
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        return [*worker.children(recursive=True), worker]
    return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _excess(pid: int, allowance: Allowance, started: float) -> str | None:
    """How a worker has gone past its allowance, if it has."""
    used = 0
    for member in _family(pid):
        with suppress(psutil.Error):
            used += member.memory_info().rss
    if used > allowance.memory:
        memory = format_bytes(allowance.memory)
        return f"it went past its memory allowance of {memory}; raise it with --memory"
    if time.monotonic() - started > allowance.seconds:
        return (
            f"it went past its time allowance of {allowance.seconds:g} s; raise it with --timeout"
        )
    return None


def _cause_of_exit(status: int) -> str:
    if status < 0:
        return f"its worker was killed ({signal.strsignal(-status)}, signal {-status})"
    return f"its worker stopped with status {status}"


def serve() -> None:
    """The worker's own side."""
    # What the terminal sends is the parent's to handle.
    for name in ("SIGINT", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not corrupt a reply.
    gc.set_threshold(50_000)
    parent = psutil.Process(int(sys.argv[1]))
    threading.Thread(target=_stop_with, args=[parent, sys.argv[2]], daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


def _answer(task: Callable[[], Answer]) -> Answer | Lost:
    try:
        return task()
    except MemoryError:
        return Lost("out of memory")
    except Exception as error:  # A fault of lifegen's own must still cost only this item.
        return Lost(f"unexpected {type(error).__name__}: {error}")


def _stop_with(parent: psutil.Process, scratch: str) -> None:
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(5 * _WATCH_EVERY)
    _kill(_family(os.getpid())[:-1])
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)

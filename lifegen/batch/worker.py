"""A process that performs tasks one after another, and the handle that watches over it.

A pool from the standard library cannot stop one task, and breaks for good when a worker is
killed. A plain subprocess can also be started from inside a Dask worker.
"""

import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil

from lifegen.base.units import format_bytes

Answer = TypeVar("Answer")

_WATCH_EVERY = 0.1  # seconds
_SERVE = f"from {__name__} import serve; serve()"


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
        self._scratch = scratch
        self._process: subprocess.Popen[bytes] | None = None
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
        assert process.stdin
        assert process.stdout
        watch = _Watch(process, allowance, is_wanted)
        watch.start()
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            answer: Answer | Lost | None = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            answer = None
        finally:
            watch.finish()
        if answer is not None and not watch.verdict:
            return answer
        status = self._stop()
        return Lost(watch.verdict or _cause_of_exit(status)) if answer is None else answer

    def _running(self) -> "subprocess.Popen[bytes] | None":
        with self._lock:
            if self._is_dismissed:
                return None
            if not self._process or self._process.poll() is not None:
                # The same search path, so that the worker runs this very lifegen.
                paths = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
                self._process = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-c",
                        _SERVE,
                        str(os.getpid()),
                        str(self._scratch or ""),
                    ],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": paths, "NUMBA_NUM_THREADS": str(self._threads)},
                )
            return self._process

    def _stop(self) -> int:
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return 0
        _kill_family(process)
        for pipe in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):
                pipe.close()
        return process.wait()

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._stop()


def _family(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """A worker, if it is still running, and its encoders."""
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)] if process.poll() is None else []
    except psutil.Error:
        return []


def _kill_family(process: "subprocess.Popen[bytes]") -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            member.kill()


class _Watch(threading.Thread):
    """Kills a worker that goes past its allowance, and says why."""

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        allowance: Allowance,
        is_wanted: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._process = process
        self._allowance = allowance
        self._is_wanted = is_wanted
        self._deadline = time.monotonic() + allowance.seconds
        self._is_over = threading.Event()
        self.verdict: str | None = None

    def run(self) -> None:
        while not self._is_over.wait(min(_WATCH_EVERY, self._allowance.seconds)):
            if verdict := self._judge():
                self.verdict = verdict
                _kill_family(self._process)
                return

    def _judge(self) -> str | None:
        used = 0
        for member in _family(self._process):
            with suppress(psutil.Error):
                used += member.memory_info().rss
        if used > self._allowance.memory:
            memory = format_bytes(self._allowance.memory)
            return f"it went past its memory allowance of {memory}; raise it with --memory"
        if time.monotonic() > self._deadline:
            seconds = self._allowance.seconds
            return f"it went past its time allowance of {seconds:g} s; raise it with --timeout"
        return None if self._is_wanted() else "it was cancelled"

    def finish(self) -> None:
        self._is_over.set()
        self.join()


def _cause_of_exit(status: int) -> str:
    if status < 0:
        return f"its worker was killed ({signal.strsignal(-status)}, signal {-status})"
    return f"its worker stopped with status {status}"


def serve() -> None:
    """The worker's own side."""
    for name in ("SIGINT", "SIGHUP"):  # What the terminal sends is the parent's to handle.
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
    for encoder in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            encoder.kill()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)

"""A process that performs jobs one after another, and the handle that watches over it.

A pool from the standard library cannot stop one task, and breaks for good when a worker is
killed. A plain subprocess can also be started from inside a Dask worker.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from lifegen.publish.jobs import Allowance, Job, Outcome, perform
from lifegen.units import format_bytes

_WATCH_EVERY = 0.1  # seconds


class Worker:
    """Starts its process when first needed, and again after losing one."""

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads  # An engine's threads spin, so they must not outnumber the cores.
        self._process: subprocess.Popen[bytes] | None = None
        self._is_dismissed = False
        self._lock = threading.Lock()

    def perform(self, job: Job, scratch: Path, allowance: Allowance) -> Outcome:
        if not (process := self._running()):
            return Outcome("interrupted")
        assert process.stdin
        assert process.stdout
        done, verdict = threading.Event(), []
        watch = threading.Thread(target=lambda: verdict.extend(_watch(process, allowance, done)))
        watch.start()
        try:
            pickle.dump((job, scratch), process.stdin)
            process.stdin.flush()
            outcome: Outcome | None = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            outcome = None
        finally:
            done.set()
            watch.join()
        if outcome and not verdict:
            return outcome
        status = self._stop()
        return outcome or Outcome(verdict[0] if verdict else _obituary(status))

    def _running(self) -> "subprocess.Popen[bytes] | None":
        with self._lock:
            if self._is_dismissed:
                return None
            if not self._process or self._process.poll() is not None:
                # The same search path, so that the worker runs this very lifegen.
                paths = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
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


def _watch(
    process: "subprocess.Popen[bytes]", allowance: Allowance, done: threading.Event
) -> list[str]:
    """Kill a worker that goes past its allowance, and say why."""
    deadline = time.monotonic() + allowance.seconds
    while not done.wait(min(_WATCH_EVERY, allowance.seconds)):
        used = 0
        for member in _family(process):
            with suppress(psutil.Error):
                used += member.memory_info().rss
        if used > allowance.memory:
            cause = f"memory allowance of {format_bytes(allowance.memory)}; raise it with --memory"
        elif time.monotonic() > deadline:
            cause = f"time allowance of {allowance.seconds:g} s; raise it with --timeout"
        else:
            continue
        _kill_family(process)
        return [f"it went past its {cause}"]
    return []


def _obituary(status: int) -> str:
    if status < 0:
        return f"its worker was killed ({signal.strsignal(-status)}, signal {-status})"
    return f"its worker stopped with status {status}"


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not corrupt a reply.
    gc.set_threshold(50_000)
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(perform(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    _serve()

"""Runs tasks in worker processes on this machine, and kills any that takes too much.

A `Pool` shares tasks among its `Worker`s, each of which has one child process. A task is a
function. It is pickled to the child's standard input, and its answer is pickled back on standard
output. `Pool.run` takes tasks without arguments, and `Pool.produce` those that write to a folder.

The standard library's pools would not do: such a pool cannot stop one task, and breaks for good
when a worker is killed. A plain subprocess can also be started from inside a Dask worker.
"""

import os
import pickle
import queue
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any, Self, TypeVar

import psutil

from lifegen.base.cores import IGNORE_CTRL_C, count_cores, make_python_command
from lifegen.base.progress import stop_if_cancelled
from lifegen.base.units import format_bytes

Answer = TypeVar("Answer")

_POLL_INTERVAL = 0.1  # seconds
_POLLS_BETWEEN_LISTINGS = 10  # To find a worker's encoders, psutil reads every process there is.
_PARENT_POLL_INTERVAL = 0.5  # seconds
# Left to itself, glibc gives each frame's memory back to the system, and faults it in again.
_MALLOC_SETTINGS = {"MALLOC_TOP_PAD_": str(2**24), "MALLOC_MMAP_THRESHOLD_": str(2**24)}
_TASKS_PER_WORKER = 3  # that are running or next in line
_WAKE_INTERVAL = 0.2  # seconds; on Windows, a wait with no timeout does not hear Ctrl-C


@dataclass(frozen=True)
class Allowance:
    """Limits the time and memory that one task may use."""

    seconds: float
    memory: float  # bytes, for the worker and its encoders together


@dataclass(frozen=True)
class TaskFailure:
    """Stands in for the answer of a task that crashed or was stopped, and says why."""

    cause: str  # in lifegen's own words, which give away nothing of the task
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}" if self.detail else self.cause


class Worker:
    """Runs tasks one at a time in a child process, and watches its time and memory.

    The child is started when it is first needed, and again if it has died. If this process is
    killed, the child stops too, and removes the `scratch` folder.
    """

    def __init__(self, threads: int = 1, scratch: Path | None = None) -> None:
        self._threads = threads  # An engine's threads spin, so they must not outnumber the cores.
        self._scratch = str(scratch or "")
        self._reply_thread = ThreadPoolExecutor(1)  # waits for a reply, while the caller watches
        self._process: Popen[bytes] | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def call(
        self,
        task: Callable[[], Answer],
        allowance: Allowance,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Answer | TaskFailure:
        """Run a picklable task, for as long as it keeps to its allowance and is wanted."""
        process = self._ensure_process()
        if not process:
            return TaskFailure("interrupted")
        started = time.monotonic()
        reply = self._reply_thread.submit(_send_task, process, task)
        memory_readings = _watch_memory(process.pid)
        while not wait([reply], min(_POLL_INTERVAL, allowance.seconds)).done:
            if is_wanted():
                seconds = time.monotonic() - started
                cause = _check_allowance(allowance, seconds, next(memory_readings))
            else:
                cause = "it was cancelled"
            if cause:
                self._stop()
                return TaskFailure(cause)
        answer: Answer | TaskFailure | None = reply.result()
        if answer is None:  # The child has died. No task returns None.
            status = self._stop()
            return TaskFailure(_describe_exit(status))
        return answer

    def _ensure_process(self) -> "Popen[bytes] | None":
        """Return the child process, starting it if need be, or None after `close`."""
        with self._lock:
            if self._is_closed:
                return None
            if not self._process or self._process.poll() is not None:
                command = [*make_python_command(serve_tasks), str(os.getpid()), self._scratch]
                env = _MALLOC_SETTINGS | os.environ | {"NUMBA_NUM_THREADS": str(self._threads)}
                env.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin.
                self._process = Popen(
                    command, stdin=PIPE, stdout=PIPE, env=env, creationflags=IGNORE_CTRL_C
                )
            return self._process

    def _stop(self) -> int:
        """Kill the child process and its encoders, and return its exit status."""
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return 0
        if process.poll() is None:
            _kill(_list_process_tree(process.pid))
        for pipe in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):
                pipe.close()
        return process.wait()

    def close(self) -> None:
        """Stop the child process for good. Another thread may call this during a task."""
        self._is_closed = True
        self._stop()


def _send_task(process: "Popen[Any]", task: Callable[[], Answer]) -> Any:
    """Send a task to the child and wait for its answer. Return None if the child has died."""
    assert process.stdin
    assert process.stdout
    with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    return None


def _list_process_tree(pid: int) -> list[psutil.Process]:
    """Return a process's descendants, such as ffmpeg, and last the process itself."""
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        return [*worker.children(recursive=True), worker]
    return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _watch_memory(pid: int) -> Iterator[int]:
    """Yield, whenever asked, the bytes that a worker and its encoders are using."""
    while True:
        processes = _list_process_tree(pid)
        for _ in range(_POLLS_BETWEEN_LISTINGS):
            yield sum(map(_measure_memory, processes))


def _measure_memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _check_allowance(allowance: Allowance, seconds: float, used_bytes: int) -> str | None:
    """Return a message if a task has gone past its allowance, or else None."""
    if used_bytes > allowance.memory:
        memory = format_bytes(allowance.memory)
        return f"it went past its memory allowance of {memory}; raise it with --memory"
    if seconds > allowance.seconds:
        limit = f"{allowance.seconds:g} s"
        return f"it went past its time allowance of {limit}; raise it with --timeout"
    return None


def _describe_exit(status: int) -> str:
    if status < 0:
        return f"its worker was killed ({signal.strsignal(-status)}, signal {-status})"
    return f"its worker stopped with status {status}"


def serve_tasks() -> None:
    """Answer tasks until the pipe closes. This is the child process's main function.

    Its command-line arguments are the parent's process id and the scratch folder.
    """
    # What the terminal sends is the parent's to handle.
    for name in ("SIGINT", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not corrupt a reply.
    parent = psutil.Process(int(sys.argv[1]))
    scratch = sys.argv[2]
    watcher = threading.Thread(target=_exit_with_parent, args=[parent, scratch], daemon=True)
    watcher.start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            task = pickle.load(sys.stdin.buffer)
            pickle.dump(_run_task(task), replies)
            replies.flush()
    watcher.join()  # The pipe closes when the parent dies, and then there is tidying up to finish.


def _run_task(task: Callable[[], Answer]) -> Answer | TaskFailure:
    try:
        return task()
    except MemoryError:
        return TaskFailure("out of memory")
    except Exception as error:  # A fault of lifegen's own must still cost only this task.
        return TaskFailure(f"unexpected {type(error).__name__}", str(error))


def _exit_with_parent(parent: psutil.Process, scratch: str) -> None:
    """Wait for the parent to die. Then kill the encoders, remove the scratch folder and exit."""
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_POLL_INTERVAL)
    for _ in range(2):  # The task goes on meanwhile, and may just have started its next encoder.
        *descendants, _this_process = _list_process_tree(os.getpid())
        _kill(descendants)
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


class Pool:
    """Holds workers that last for many tasks, and a scratch folder for their files.

    Each running task has a thread here that waits on its worker. Leaving the `with` block stops
    the workers and removes the folder, which is made in `parent` or else among temporary files.
    """

    def __init__(
        self,
        size: int,
        allowance: Allowance,
        scheduler: str | None = None,
        parent: Path | None = None,
    ) -> None:
        self.size = size
        self._allowance = allowance
        self._scheduler = scheduler  # the address of a Dask scheduler
        self._folder = tempfile.TemporaryDirectory(
            prefix="lifegen-", dir=parent, ignore_cleanup_errors=True
        )
        self._scratch = Path(self._folder.name)
        self._workers = [Worker(max(1, count_cores() // size), self._scratch) for _ in range(size)]
        # The worker that was used last is used next, so that no process starts needlessly.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def run(
        self, tasks: Iterable[Callable[[], Answer]]
    ) -> Iterator[tuple[int, Answer | TaskFailure]]:
        """Run the tasks on this machine, and yield each one's index and answer as it finishes.

        A task is taken only shortly before its turn, as it may be large, or slow to make.
        """
        waiting = enumerate(tasks)
        running: dict[Future[Answer | TaskFailure], int] = {}
        while True:
            for index, task in islice(waiting, _TASKS_PER_WORKER * self.size - len(running)):
                running[self._threads.submit(self._call, task)] = index
            if not running:
                return
            stop_if_cancelled()
            for future in wait(running, _WAKE_INTERVAL, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def produce(
        self, tasks: Iterable[Callable[[Path], Answer]]
    ) -> Generator[tuple[int, Answer | TaskFailure, Path], None, None]:
        """Run tasks that write files, on the cluster if there is one.

        Each is given a folder, in which it writes `0/NAME`, `1/NAME` and so on. As it finishes, its
        index and answer are yielded with a folder on this machine that has those files.
        """
        scratch = Path(tempfile.mkdtemp(dir=self._scratch))
        if self._scheduler:
            from lifegen.workers.cluster import run_on_cluster

            yield from run_on_cluster(tasks, self._scheduler, self._allowance, scratch)
            return
        placed = (partial(task, scratch / str(index)) for index, task in enumerate(tasks))
        for index, answer in self.run(placed):
            yield index, answer, scratch / str(index)

    def _call(self, task: Callable[[], Answer]) -> Answer | TaskFailure:
        worker = self._idle.get()
        try:
            return worker.call(task, self._allowance)
        finally:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()
        self._folder.cleanup()

"""Defines `Pool`, which shares a batch's tasks among worker processes on this machine."""

import queue
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Self

from lifegen.base.cores import count_cores
from lifegen.batch.worker import Allowance, Answer, TaskFailure, Worker

_WAKE_INTERVAL = 0.2  # seconds; on Windows, a wait with no timeout does not hear Ctrl-C


class Pool:
    """Holds workers that last for a whole batch, and a scratch folder for their files.

    Each running task has a thread here that waits on its worker. Leaving the `with` block stops
    the workers and removes the folder.
    """

    def __init__(self, size: int, allowance: Allowance) -> None:
        self._allowance = allowance
        self._folder = tempfile.TemporaryDirectory(prefix="lifegen-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self._workers = [Worker(max(1, count_cores() // size), self.scratch) for _ in range(size)]
        # The worker that was used last is used next, so that no process starts needlessly.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def run(
        self, tasks: Sequence[Callable[[], Answer]]
    ) -> Iterator[tuple[int, Answer | TaskFailure]]:
        """Run the tasks, and yield each one's index and answer as it finishes."""
        futures = {
            self._threads.submit(self._call, task): index for index, task in enumerate(tasks)
        }
        while futures:
            with suppress(TimeoutError):
                for future in as_completed(futures, _WAKE_INTERVAL):
                    yield futures.pop(future), future.result()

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

"""Running tasks on this machine's cores."""

import queue
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Self

from lifegen.base.cores import count_cores
from lifegen.batch.worker import Allowance, Answer, Lost, Worker

_WAKE_EVERY = 0.2  # seconds; on Windows, a wait with no timeout does not hear Ctrl-C


class Pool:
    """Workers that last for a whole batch, and a scratch folder for their files."""

    def __init__(self, size: int, allowance: Allowance) -> None:
        self._allowance = allowance
        self._folder = tempfile.TemporaryDirectory(prefix="lifegen-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self._workers = [Worker(max(1, count_cores() // size), self.scratch) for _ in range(size)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()  # so that none starts needlessly
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def run(self, tasks: Sequence[Callable[[], Answer]]) -> Iterator[tuple[int, Answer | Lost]]:
        """Each task's number and answer, as it finishes."""
        futures = {self._threads.submit(self._call, task): n for n, task in enumerate(tasks)}
        while futures:
            with suppress(TimeoutError):
                for future in as_completed(futures, _WAKE_EVERY):
                    yield futures.pop(future), future.result()

    def _call(self, task: Callable[[], Answer]) -> Answer | Lost:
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
            worker.dismiss()
        self._threads.shutdown()
        self._folder.cleanup()

"""Running jobs on this machine's cores."""

import queue
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from lifegen.cores import cores
from lifegen.publish.jobs import Allowance, Job, Outcome
from lifegen.publish.worker import Worker


def run_here(
    jobs: Sequence[Job], workers: int, allowance: Allowance, scratch: Path
) -> Iterator[tuple[int, Outcome, Path]]:
    """Each job's number, outcome and folder of files, as it finishes."""
    workers = min(workers, len(jobs))
    crew = [Worker(threads=max(1, cores() // workers)) for _ in range(workers)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(number: int) -> tuple[int, Outcome, Path]:
        worker, folder = idle.get(), Path(tempfile.mkdtemp(dir=scratch))
        try:
            return number, worker.perform(jobs[number], folder, allowance), folder
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(crew))
    try:
        for future in as_completed(threads.submit(run, number) for number in range(len(jobs))):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in crew:
            worker.dismiss()
        threads.shutdown()

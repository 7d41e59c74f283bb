"""Runs tasks on a Dask cluster.

No disk is shared: tasks go out pickled, and their files come back as bytes. A config or a plan
holds the contents of most of its inputs, but only the paths of sound and of boards, which may be
large. So those files are packed with the task.
"""

import atexit
import io
import logging
import pickle
import queue
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from lifegen.base import limits
from lifegen.base.errors import InputError, LifegenError, RenderError, error_location
from lifegen.base.files import read_bytes
from lifegen.base.progress import stop_if_cancelled
from lifegen.base.version import __version__
from lifegen.boards.files import BoardFile
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.files import refuse_large_file
from lifegen.workers.pool import Allowance, Answer, TaskFailure, Worker

_CONNECT_SECONDS = 4
_SECONDS_WITHOUT_WORKERS = 60
_TASKS_PER_THREAD = 3  # in flight, which bounds the files that wait on the workers

# On a Dask worker, these child processes are kept from one task to the next.
_idle_workers: queue.SimpleQueue[Worker] = queue.SimpleQueue()
LargeFile: TypeAlias = Sound | BoardFile


@dataclass(frozen=True)
class PackedTask:
    """Holds a pickled task, in which each large file is replaced by its index in `files`."""

    pickled: bytes
    files: list[tuple[LargeFile, bytes]]  # each with its contents


def pack_task(task: object) -> PackedTask:
    """Return a task together with the contents of its large files."""
    indexes: dict[LargeFile, int] = {}

    class FileFinder(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return indexes.setdefault(value, len(indexes)) if isinstance(value, LargeFile) else None

    pickled = io.BytesIO()
    FileFinder(pickled).dump(task)
    return PackedTask(pickled.getvalue(), [(file, _read_contents(file)) for file in indexes])


def _read_contents(file: LargeFile) -> bytes:
    with error_location(str(file.path)):
        refuse_large_file(file.path, limits.DASK_FILE_BYTES)
        return read_bytes(file.path, limits.DASK_FILE_BYTES)


def unpack_task(packed: PackedTask, folder: Path) -> Any:
    """Write a task's large files into a folder, and return the task with their new paths."""
    files = []
    for index, (file, data) in enumerate(packed.files):
        path = folder / str(index) / file.path.name  # Messages give the name.
        path.parent.mkdir()
        path.write_bytes(data)
        files.append(replace(file, path=path))

    class FilePlacer(pickle.Unpickler):
        def persistent_load(self, index: int) -> LargeFile:
            return files[index]

    return FilePlacer(io.BytesIO(packed.pickled)).load()


def _run_dask_task(
    packed: PackedTask, allowance: Allowance, version: str
) -> tuple[object, dict[str, bytes]]:
    """Run a task on the cluster, and return its answer and its files by their scratch paths.

    It runs in a `Worker`, so that it keeps to its allowance just as in the local pool.
    """
    if version != __version__:
        return TaskFailure(f"a Dask worker has lifegen {__version__}, not {version}"), {}
    try:
        worker = _idle_workers.get_nowait()
    except queue.Empty:
        worker = Worker()
        atexit.register(worker.close)
    try:
        with (
            tempfile.TemporaryDirectory(prefix="lifegen-") as inputs,
            tempfile.TemporaryDirectory(prefix="lifegen-") as folder,
        ):
            task = partial(unpack_task(packed, Path(inputs)), Path(folder))
            answer = worker.call(task, allowance, _make_is_wanted())
            if isinstance(answer, TaskFailure):
                return answer, {}
            files = Path(folder).glob("*/*")
            return answer, {f"{path.parent.name}/{path.name}": path.read_bytes() for path in files}
    finally:
        _idle_workers.put(worker)


def _make_is_wanted() -> Callable[[], bool]:
    """Return a function that says whether the current Dask task is still wanted.

    Dask cannot stop a running task, but marks it cancelled once its client has gone. Only the
    worker's private state shows that: a public call from the client would miss one that is killed.
    """
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: bool(task.state != "cancelled")


def run_on_cluster(
    tasks: Iterable[Callable[[Path], Answer]], address: str, allowance: Allowance, scratch: Path
) -> Iterator[tuple[int, Answer | TaskFailure, Path]]:
    """Run the tasks, and yield each one's index, answer and folder of files as it finishes."""
    waiting = enumerate(tasks)
    running: dict[Any, int] = {}  # each task's index, by its future
    with _connect(address) as client:
        while True:
            room = _TASKS_PER_THREAD * _count_threads(client, address) - len(running)
            has_taken = False  # Tasks that cannot be sent leave none running, yet more may wait.
            for index, task in islice(waiting, max(0, room)):
                has_taken = True
                try:
                    packed = pack_task(task)
                except LifegenError as error:
                    failure = TaskFailure("it cannot be sent to Dask", str(error))
                    yield index, failure, scratch / str(index)
                    continue
                future = client.submit(_run_dask_task, packed, allowance, __version__, pure=False)
                running[future] = index
            if not (running or has_taken):
                return
            stop_if_cancelled()
            for future in _wait_for_any(list(running)):
                index = running.pop(future)
                yield index, _download_result(future, scratch / str(index)), scratch / str(index)


def _connect(address: str) -> Any:
    """Return a Dask client that is connected to the scheduler."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install lifegen with its [dask] extra") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"--scheduler {address} is not an address: {error}") from None
    except (OSError, RuntimeError):
        hint = "is `dask scheduler` running there?"
        raise RenderError(f"cannot reach the Dask scheduler at {address}; {hint}") from None


def _count_threads(client: Any, address: str) -> int:
    """Return how many tasks the cluster can run at once, waiting a while if that is none."""
    deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
    while time.monotonic() < deadline:
        try:
            if threads := sum(client.nthreads().values()):
                return int(threads)
        except Exception:  # Dask has many ways to say that the connection is gone.
            raise RenderError(f"lost the Dask scheduler at {address}") from None
        time.sleep(0.2)
    raise RenderError(
        f"the Dask scheduler at {address} has no workers; start `dask worker {address}`"
    )


def _wait_for_any(futures: list[Any]) -> list[Any]:
    """Return the futures that are done, after waiting up to a second for there to be one."""
    deadline = time.monotonic() + 1
    while True:
        done = [future for future in futures if future.done()]
        if done or not futures or time.monotonic() >= deadline:
            return done
        time.sleep(0.02)


def _download_result(future: Any, folder: Path) -> Any:
    """Write a finished task's files into a new folder, and return its answer."""
    try:
        answer, files = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
    except Exception as error:
        return TaskFailure("Dask could not finish it", f"{type(error).__name__}: {error}")
    for name, data in files.items():
        # The path is built anew, so that a name from another machine cannot lead elsewhere.
        number, file = PurePosixPath(name).parts
        path = folder / str(int(number)) / Path(file).name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return answer

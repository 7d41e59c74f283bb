"""Running jobs on a Dask cluster. Jobs go out and files come back as bytes: no disk is shared."""

import atexit
import logging
import queue
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from lifegen.base.errors import InputError, RenderError
from lifegen.base.version import __version__
from lifegen.batch.jobs import Job, Outcome, outcome_of, perform
from lifegen.batch.worker import Allowance, Worker

_CONNECT_SECONDS = 4
_SECONDS_WITHOUT_WORKERS = 60
_JOBS_PER_THREAD = 3  # in flight, which bounds the files that wait on the workers

_idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()


def _perform(job: Job, allowance: Allowance, version: str) -> tuple[Outcome, dict[str, bytes]]:
    """The Dask task. It uses a watched process, just as the local pool does."""
    if version != __version__:
        return Outcome(f"a Dask worker has lifegen {__version__}, not {version}"), {}
    try:
        worker = _idle.get_nowait()
    except queue.Empty:
        worker = Worker()
        atexit.register(worker.dismiss)
    try:
        with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
            task = partial(perform, job, Path(folder))
            outcome = outcome_of(worker.call(task, allowance, _wanted_check()))
            files = (path for path in Path(folder).glob("*/*") if not outcome.error)
            return outcome, {f"{path.parent.name}/{path.name}": path.read_bytes() for path in files}
    finally:
        _idle.put(worker)


def _wanted_check() -> Callable[[], bool]:
    """Dask cannot stop a running task, but marks it cancelled once its client has gone."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: bool(task.state != "cancelled")


def run_on_cluster(
    jobs: Sequence[Job], address: str, allowance: Allowance, scratch: Path
) -> Iterator[tuple[int, Outcome, Path]]:
    """Each job's number, outcome and folder of files, as it finishes."""
    with _connect(address) as client:
        waiting = iter(enumerate(jobs))
        running = dict[Any, int]()
        while True:
            room = _JOBS_PER_THREAD * _threads(client, address) - len(running)
            for number, job in islice(waiting, max(0, room)):
                running[client.submit(_perform, job, allowance, __version__, pure=False)] = number
            if not running:
                return
            for future in _some_done(list(running)):
                yield running.pop(future), *_unpacked(future, scratch)


def _connect(address: str) -> Any:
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


def _threads(client: Any, address: str) -> int:
    """How many jobs the cluster can run at once, waiting a while if that is none."""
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


def _some_done(futures: list[Any]) -> list[Any]:
    deadline = time.monotonic() + 1
    while not (done := [f for f in futures if f.done()]) and time.monotonic() < deadline:
        time.sleep(0.02)
    return done


def _unpacked(future: Any, scratch: Path) -> tuple[Outcome, Path]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        outcome, files = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
    except Exception as error:
        return Outcome(f"Dask could not finish it: {type(error).__name__}: {error}"), folder
    for name, data in files.items():
        number, file = PurePosixPath(name).parts
        path = folder / str(int(number)) / Path(file).name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    return outcome, folder

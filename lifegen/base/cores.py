"""Counts the processor's cores, and helps to start the child processes that use more of them."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Popen's `creationflags` for a child that must not hear Ctrl-C, because its parent will stop it.
# Windows sends Ctrl-C to every process of a console, except those started in a new group.
IGNORE_CTRL_C: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")
_SHARE_OF_MEMORY = 0.8


def count_cores() -> int:
    """Return the number of cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def choose_worker_count(bytes_each: int) -> int:
    """Return how many workers to start: one for each core, or as many as the free memory holds."""
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # A container may have less than its host, or say "max".
        free = min(free, int(_CONTAINER_MEMORY.read_text()))
    return max(1, min(count_cores(), int(_SHARE_OF_MEMORY * free / bytes_each)))


def make_python_command(function: Callable[[], None]) -> list[str]:
    """Return a command line that calls a module-level function in a new Python process.

    The child is given this process's search path, so that it imports the same copy of lifegen.
    """
    paths = [str(Path(entry).absolute()) for entry in sys.path]
    call = f"from {function.__module__} import {function.__name__} as main; main()"
    return [sys.executable, "-P", "-c", f"import sys; sys.path[:] = {paths!a}; {call}"]

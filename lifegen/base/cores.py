"""How much of the machine there is to use, and how to put more of it to work."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

# Popen's `creationflags` for a child that must not hear Ctrl-C, because its parent will stop it.
# Windows sends Ctrl-C to every process of a console, except those started in a new group.
IGNORE_CTRL_C: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


def count_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def python_running(function: Callable[[], None]) -> list[str]:
    """A command that calls a function. With the same search path, it runs this very lifegen."""
    paths = [str(Path(entry).absolute()) for entry in sys.path]
    call = f"from {function.__module__} import {function.__name__} as main; main()"
    return [sys.executable, "-P", "-c", f"import sys; sys.path[:] = {paths!a}; {call}"]

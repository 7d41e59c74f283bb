"""How much of the machine there is to use, and how to put more of it to work."""

import os
import sys
from collections.abc import Callable
from pathlib import Path


def cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def python_running(function: Callable[[], None]) -> list[str]:
    """A command that calls a function. With the same search path, it runs this very lifegen."""
    paths = [str(Path(entry).absolute()) for entry in sys.path]
    call = f"from {function.__module__} import {function.__name__} as main; main()"
    return [sys.executable, "-P", "-c", f"import sys; sys.path[:] = {paths!a}; {call}"]

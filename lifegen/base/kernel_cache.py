"""Looks in Numba's cache for compiled kernels, and can fill that cache from a second process.

A *kernel* is a function that Numba compiles. Loading one from the cache takes a moment, but
compiling it takes seconds. So code that could also manage with NumPy first asks `is_compiled`,
which does not import Numba.

`compiling.py` adds `digest_sources` to each kernel's name, so that a change to the source never
finds an old kernel in the cache.
"""

import atexit
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from lifegen.base.cores import IGNORE_CTRL_C, count_cores, make_python_command

# The packages from which a kernel may take functions and constants. A test checks the list.
KERNEL_PACKAGES = ("base", "life", "rules")

# Each of these modules has a function `compile_ahead`. They are in the order that they are needed.
_COMPILED_AHEAD = ("lifegen.life.engines.tiles.engine", "lifegen.encode.yuv")
_SECONDS_BETWEEN_HEARTBEATS = 0.2
_ROOT = Path(__file__).parents[1]


@cache
def digest_sources(packages: tuple[str, ...] = KERNEL_PACKAGES) -> str:
    """Return a short digest of all the source in some of lifegen's packages."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((_ROOT / package).rglob("[!.]*.py")):  # not an editor's hidden files
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def is_compiled(folder: str, kernel: str) -> bool:
    """Return whether Numba's cache holds a kernel that is defined in a folder of lifegen.

    `kernel` may have wildcards. A wrong answer costs only time, as NumPy gives the same results.
    """
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    # Numba's files have names such as `kernels.run_0123456789ab-57.py311.1.nbc`.
    pattern = f"*.{kernel}_{digest_sources()}-*.{python}*.nbc"
    return any(any(place.glob(pattern)) for place in _list_cache_folders(_ROOT / folder))


def _list_cache_folders(folder: Path) -> Iterator[Path]:
    """Yield the places where Numba may keep the kernels of a folder of source."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        roots = [Path(chosen)]
    else:
        yield folder / "__pycache__"
        # Unlike `Path.home`, this does not fail for a user who has no home folder.
        user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
        last_resorts = Path(tempfile.gettempdir()).glob("lifegen-[0-9]*")  # see `compiling.py`
        roots = [user_cache / "numba", *last_resorts]
    for root in roots:
        yield from root.glob(f"{folder.name}_*")


@cache  # so that it runs only once
def start_compiling_ahead() -> None:
    """Have a second process put some kernels in the cache, while this one compiles the others.

    The render never waits for it. Whatever it has not finished in time is compiled here as usual.
    """
    if count_cores() < 2 or os.environ.get("NUMBA_NUM_THREADS") == "1":
        return
    silent = subprocess.DEVNULL
    process = subprocess.Popen(
        make_python_command(_compile_ahead),
        stdin=silent,
        stdout=subprocess.PIPE,
        stderr=silent,
        creationflags=IGNORE_CTRL_C,  # on Windows; elsewhere it is 0
    )
    # This takes its heartbeats, and then its status, so that no zombie is left.
    threading.Thread(target=process.communicate, daemon=True).start()
    atexit.register(process.kill)


def _compile_ahead() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    for module in _COMPILED_AHEAD:
        import_module(module).compile_ahead()


def _exit_with_parent() -> None:
    """End this process once no one reads its output, as after a SIGKILL of its parent."""
    with suppress(OSError):
        while os.write(sys.stdout.fileno(), b"."):
            time.sleep(_SECONDS_BETWEEN_HEARTBEATS)
    os._exit(1)

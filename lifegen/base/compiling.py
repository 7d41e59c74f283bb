"""Defines the decorators `kernel`, `inlined` and `expanded`, which compile functions with Numba.

A kernel is a compiled function that Python calls. Importing Numba takes over half a second, so only
long jobs import this module.
"""

import logging
import os
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from lifegen.base.kernel_cache import digest_sources

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without Numba's reference counting, whose atomic
# operations would otherwise dominate the small functions and make threads contend.
_NUMBA_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code for later runs."""
    # Numba notices a change only to the kernel's own file. It names its cache files after the
    # function, so a digest in that name makes it notice a change to anything else compiled in.
    function.__qualname__ += f"_{digest_sources()}"
    try:
        return cast(Function, numba.njit(cache=True, **_NUMBA_OPTIONS)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        numba.config.CACHE_DIR = _make_private_folder()
        return cast(Function, numba.njit(cache=True, **_NUMBA_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    compile_inline = numba.njit(forceinline=True, no_cpython_wrapper=True, **_NUMBA_OPTIONS)
    return cast(Function, compile_inline(function))


def expanded(function: Function) -> Function:
    """Copy a function's code into its callers, before any is compiled.

    An `inlined` function is first compiled alone, together with all that it calls. For one that
    calls a large kernel, that would be a long wait for nothing.
    """
    return cast(Function, numba.njit(inline="always", **_NUMBA_OPTIONS)(function))


def _make_private_folder() -> str:
    """Return a temporary folder for the cache. It holds code, so no one else may write to it."""
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"lifegen-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        is_open_to_others = status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        if status.st_uid == os.getuid() and not is_open_to_others:
            return str(folder)
    return tempfile.mkdtemp(prefix="lifegen-")


class _CompileAnnouncer(event.Listener):  # type: ignore[misc]
    """Tells the user, once, that the pause is because a kernel is being compiled."""

    has_announced = False

    def on_start(self, started: Any) -> None:
        # Every compilation in the process comes here, and a caller's function may have no module.
        module = getattr(started.data.get("dispatcher"), "__module__", None) or ""
        if not self.has_announced and module.startswith("lifegen."):
            self.has_announced = True
            logging.getLogger("lifegen").info("compiling the fast engine; later runs reuse it")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileAnnouncer())

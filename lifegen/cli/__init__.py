"""The command line: the only part of lifegen that prints or exits."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from lifegen.errors import InputError, LifegenError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _Terminated(BaseException):
    """SIGTERM, raised like Ctrl-C so that drafts and encoders are cleared away."""


def main(*command: str) -> NoReturn:
    """Run `lifegen COMMAND ARGS`, with the arguments from `sys.argv`."""
    arguments = [*command, *sys.argv[1:]]
    is_debugging = "--debug" in arguments
    _prepare_process()
    try:
        from lifegen.cli.app import app

        app([argument for argument in arguments if argument != "--debug"], prog_name="lifegen")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except _Terminated:
        sys.exit(128 + signal.SIGTERM)
    except Exception as error:
        if is_debugging:
            raise
        sys.exit(_report(error))
    finally:
        gc.freeze()  # Tracing every object on the way out takes a tenth of a second.
    sys.exit(0)


def _prepare_process() -> None:
    def terminate(*_: object) -> None:
        raise _Terminated

    signal.signal(signal.SIGTERM, terminate)
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    # lifegen multiplies only small matrices, and idle BLAS threads spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MPLBACKEND", None)  # Unused here, and a bad one stops matplotlib loading.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _report(error: Exception) -> int:
    messages: Sequence[object] = [f"{type(error).__name__}: {error} (--debug shows where)"]
    if isinstance(error, LifegenError):
        messages = error.problems if isinstance(error, InputError) else [error]
    elif isinstance(error, MemoryError):
        messages = ["out of memory"]
    for message in messages:
        print(f"error: {message}", file=sys.stderr)
    return BAD_INPUT if isinstance(error, InputError) else FAILED

"""The command line: the only part of lifegen that prints or exits."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from lifegen.errors import InputError, LifegenError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_SECONDS_TO_TIDY_UP = 3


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
        for number in (signal.SIGINT, signal.SIGTERM):  # All that is left is to exit.
            signal.signal(number, signal.SIG_IGN)
        gc.freeze()  # Tracing every object on the way out takes a tenth of a second.
    sys.exit(0)


def _stop(number: int, _: object) -> None:
    # Raised inside a finaliser or a callback from C, an exception is lost. So it is raised again
    # if the process is still here after more time than tidying up takes.
    reminder = threading.Timer(_SECONDS_TO_TIDY_UP, signal.raise_signal, [number])
    reminder.daemon = True
    reminder.start()
    raise KeyboardInterrupt if number == signal.SIGINT else _Terminated


def _prepare_process() -> None:
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    sys.unraisablehook = _report_unless_a_signal
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    # lifegen multiplies only small matrices, and idle BLAS threads spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MPLBACKEND", None)  # Unused here, and a bad one stops matplotlib loading.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _report_unless_a_signal(lost: "sys.UnraisableHookArgs") -> None:
    if not isinstance(lost.exc_value, KeyboardInterrupt | _Terminated):
        sys.__unraisablehook__(lost)


def _report(error: Exception) -> int:
    messages: Sequence[object] = [f"{type(error).__name__}: {error} (--debug shows where)"]
    if isinstance(error, LifegenError):
        messages = error.problems if isinstance(error, InputError) else [error]
    elif isinstance(error, MemoryError):
        messages = ["out of memory"]
    for message in messages:
        print(f"error: {message}", file=sys.stderr)
    return BAD_INPUT if isinstance(error, InputError) else FAILED

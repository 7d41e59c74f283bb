"""The command line: the only part of lifegen that prints or exits."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

import lazy_loader

from lifegen.base.errors import InputError, LifegenError
from lifegen.cli.console import say

# Each command's work is imported on first use, so that `--help` is quick.
__getattr__, _, _ = lazy_loader.attach(__name__, ["inspecting", "reference", "rendering"])

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_SECONDS_TO_TIDY_UP = 3
_STOPPING_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # SIGBREAK is Ctrl-Break on Windows.
_STOPPING = [number for number in signal.Signals if number.name in _STOPPING_NAMES]

_received_signals: list[int] = []


class _Terminated(BaseException):
    """Raised for a stopping signal other than Ctrl-C, so that drafts and encoders are removed."""


def main(*command: str) -> NoReturn:
    """Run `lifegen COMMAND ARGS`, with the arguments from `sys.argv`."""
    arguments = [*command, *sys.argv[1:]]
    is_debugging = "--debug" in arguments
    _prepare_process()
    try:
        from lifegen.cli.app import app

        arguments = [argument for argument in arguments if argument != "--debug"]
        app(arguments, prog_name="lifegen", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except _Terminated as stop:
        sys.exit(128 + stop.args[0])
    except Exception as error:
        # A library that is interrupted, as Numba is while it compiles, may fail in its own way.
        if _received_signals:
            sys.exit(128 + _received_signals[0])
        if is_debugging:
            raise
        sys.exit(report(error))
    finally:
        _drop_unwritable_output()
        for number in _STOPPING:  # All that is left is to exit.
            signal.signal(number, signal.SIG_IGN)
        gc.freeze()  # Tracing every object on the way out takes a tenth of a second.
    sys.exit(0)


def _stop(number: int, _: object) -> None:
    _received_signals.append(number)
    # Raised inside a finaliser or a callback from C, an exception is lost. So it is raised again
    # if the process is still here after more time than tidying up takes.
    reminder = threading.Timer(_SECONDS_TO_TIDY_UP, signal.raise_signal, [number])
    reminder.daemon = True
    reminder.start()
    raise KeyboardInterrupt if number == signal.SIGINT else _Terminated(number)


def _prepare_process() -> None:
    for number in _STOPPING:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if not is_under_nohup:
            signal.signal(number, _stop)
    sys.unraisablehook = _report_unless_a_signal
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    # lifegen multiplies only small matrices, and idle BLAS threads spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # The search for them is slow.
    os.environ.pop("MPLBACKEND", None)  # Unused here, and a bad one stops matplotlib loading.
    _set_output_encoding()


def _set_output_encoding() -> None:
    """Make standard output and standard error able to take any text."""
    # On Windows, Python writes to a file or a pipe in a code page that lacks most alphabets.
    uses_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    encoding = "utf-8" if uses_code_page else None
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Python would try again on its way out, and print the exception."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_unless_a_signal(lost: "sys.UnraisableHookArgs") -> None:
    """Print an exception from a finaliser, unless a signal may have left its object half-built."""
    if not _received_signals:
        sys.__unraisablehook__(lost)


def report(error: Exception) -> int:
    """Print an error, and give the exit status for it."""
    messages: Sequence[object] = [f"{type(error).__name__}: {error} (--debug shows where)"]
    if isinstance(error, LifegenError):
        messages = error.problems if isinstance(error, InputError) else [error]
    elif isinstance(error, MemoryError):
        messages = ["out of memory"]
    elif isinstance(error, OSError) and error.strerror:
        messages = [f"{error.filename}: {error.strerror}" if error.filename else error.strerror]
    for message in messages:
        say(f"error: {message}")
    return BAD_INPUT if isinstance(error, InputError) else FAILED

"""Runs the `lifegen` command. This package is the only part of lifegen that prints or exits.

`main` is the entry point. It sets up signals and streams, hands the arguments to the Typer app in
`app.py`, and turns any exception into a message and an exit status.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

import lazy_loader

from lifegen.base.errors import InputError, LifegenError, describe_system_error
from lifegen.cli.console import print_message

# Each command's work is imported on first use, so that `--help` is quick.
__getattr__, _, _ = lazy_loader.attach(
    __name__, ["inspect_commands", "preview_command", "reference", "render_commands"]
)

# Exit statuses:
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_KILLED_BY_SIGNAL = 128  # The signal's number is added to it, as a shell does.

_SECONDS_TO_TIDY_UP = 3
# SIGBREAK is Ctrl-Break on Windows.
_STOP_SIGNAL_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_STOP_SIGNALS = [number for number in signal.Signals if number.name in _STOP_SIGNAL_NAMES]

_received_signals: list[int] = []


class _Terminated(BaseException):
    """Unwinds the stack after a stop signal other than Ctrl-C.

    On the way out, half-written files are removed and encoders are stopped.
    """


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
        sys.exit(_KILLED_BY_SIGNAL + stop.args[0])
    except Exception as error:
        # A library that is interrupted, as Numba is while it compiles, may fail in its own way.
        if _received_signals:
            sys.exit(_KILLED_BY_SIGNAL + _received_signals[0])
        if is_debugging:
            raise
        sys.exit(report_error(error))
    finally:
        _drop_unwritable_output()
        for number in _STOP_SIGNALS:  # All that is left is to exit.
            signal.signal(number, signal.SIG_IGN)
        gc.freeze()  # Tracing every object on the way out takes a tenth of a second.
    sys.exit(0)


def _handle_stop_signal(number: int, _: object) -> None:
    """Raise an exception in the main thread, so that the command tidies up and exits."""
    _received_signals.append(number)
    # Raised inside a finaliser or a callback from C, an exception is lost. So it is raised again
    # if the process is still here after more time than tidying up takes.
    reminder = threading.Timer(_SECONDS_TO_TIDY_UP, signal.raise_signal, [number])
    reminder.daemon = True
    reminder.start()
    raise KeyboardInterrupt if number == signal.SIGINT else _Terminated(number)


def _prepare_process() -> None:
    """Install the signal handlers, and tune the process before anything heavy is imported."""
    for number in _STOP_SIGNALS:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if not is_under_nohup:
            signal.signal(number, _handle_stop_signal)
    sys.unraisablehook = _report_unraisable
    gc.set_threshold(250_000)  # Imports leave no garbage, and looking takes a tenth of a small job.
    # lifegen multiplies only small matrices, and idle BLAS threads spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    """Flush standard output, and discard whatever cannot be written.

    Otherwise Python would try again on its way out, and print the exception.
    """
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Print an exception from a finaliser, unless a signal may have left its object half-built."""
    if not _received_signals:
        sys.__unraisablehook__(unraisable)


def report_error(error: Exception) -> int:
    """Print an error, and return the exit status for it."""
    messages: Sequence[object] = [f"{type(error).__name__}: {error} (--debug shows where)"]
    if isinstance(error, LifegenError):
        messages = error.problems if isinstance(error, InputError) else [error]
    elif description := describe_system_error(error):
        messages = [description]
    for message in messages:
        print_message(f"error: {message}")
    return BAD_INPUT if isinstance(error, InputError) else FAILED

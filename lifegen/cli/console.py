"""Does all of the commands' printing, and reads standard input.

Results go to standard output. Messages and progress bars go to standard error. Either may quote a
stranger's pattern file, so control codes in them are escaped.
"""

import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from lifegen.base import limits
from lifegen.base.errors import InputError, RenderError
from lifegen.base.progress import Progress, stop_if_cancelled

# Control codes, and the marks that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TABLE_WIDTH_IN_A_PIPE = 200  # columns, so that each row keeps to one line for grep


def escape_controls(text: object) -> str:
    """Return the text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _CONTROLS.sub(lambda code: ascii(code[0])[1:-1], str(text))


def print_message(message: object) -> None:
    """Print a note, a warning or an error on standard error."""
    if sys.stderr:
        print(escape_controls(message), file=sys.stderr)


def print_result(result: object) -> None:
    """Print a command's result on standard output."""
    with _standard_output() as stream:
        print(escape_controls(result), file=stream)


def print_file_contents(text: str) -> None:
    """Write text to standard output unescaped, and in UTF-8 whatever the terminal's encoding."""
    with _standard_output() as stream:
        stream.buffer.write(text.encode())


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    """Yield standard output and then flush it. A failure to write becomes a `RenderError`."""
    if not sys.stdout:
        raise RenderError("cannot write to standard output: it is closed")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has seen enough, and Typer leaves quietly.
        raise
    except OSError as error:
        raise RenderError(f"cannot write to standard output: {error.strerror}") from None


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    table.columns[0].style = "bold"
    for row in rows:
        table.add_row(*row)
    with _standard_output() as stream:
        width = None if stream.isatty() else _TABLE_WIDTH_IN_A_PIPE
        Console(file=stream, width=width, markup=False).print(table)


def print_path(path: object) -> None:
    """Print a path on one line, even if its name has a line break. Skip it if stdout is closed."""
    if sys.stdout:
        print_result(str(path).replace("\n", "\\n"))


def read_standard_input() -> bytes:
    """Read standard input, stopping a byte past the size limit so that an excess can be seen."""
    if not sys.stdin:
        raise InputError("cannot read standard input: it is closed")
    if sys.stdin.isatty():
        key = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        print_message(f"Paste a pattern or a config, then press {key}.")
    return sys.stdin.buffer.read(limits.PATTERN_BYTES + 1)


class _MessageHandler(logging.Handler):
    """Prints log records as plain messages on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        print_message(record.getMessage())


def enable_log_messages() -> None:
    """From now on, print what the library logs, such as that it is compiling."""
    log = logging.getLogger("lifegen")
    log.setLevel(logging.INFO)
    log.handlers = [_MessageHandler()]


@contextmanager
def progress_bar(label: str = "", unit: str = "", quiet: bool = False) -> Iterator[Progress]:
    """Show a progress bar, and yield a function that reports `(done, total)` to it.

    A long simulation gets a second bar. Neither is shown unless standard error is a terminal.
    Each report is also a point at which `--watch` can cancel the work.
    """
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: stop_if_cancelled()
        return
    from lifegen.cli.progress_bars import show_bars

    with show_bars(escape_controls(label), unit) as update_bar:

        def report(done: int, total: int) -> None:
            stop_if_cancelled()
            update_bar(done, total)

        yield report

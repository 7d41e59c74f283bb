"""The terminal: results on standard output; messages and progress on standard error."""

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


def escaped(text: object) -> str:
    """With anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _CONTROLS.sub(lambda code: ascii(code[0])[1:-1], str(text))


def say(message: object) -> None:
    if sys.stderr:
        print(escaped(message), file=sys.stderr)


def show(result: object) -> None:
    with _standard_output() as stream:
        print(escaped(result), file=stream)


def show_file(text: str) -> None:
    """In UTF-8, whatever the terminal's encoding."""
    with _standard_output() as stream:
        stream.buffer.write(text.encode())


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    if not sys.stdout:
        raise RenderError("cannot write to standard output: it is closed")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has seen enough, and Typer leaves quietly.
        raise
    except OSError as error:
        raise RenderError(f"cannot write to standard output: {error.strerror}") from None


def show_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    table.columns[0].style = "bold"
    for row in rows:
        table.add_row(*row)
    with _standard_output() as stream:
        # In a pipe each entry keeps to one line, for grep.
        Console(file=stream, width=None if stream.isatty() else 200, markup=False).print(table)


def show_path(path: object) -> None:
    """One to a line, whatever is in its name."""
    if sys.stdout:
        show(str(path).replace("\n", "\\n"))


def standard_input() -> bytes:
    if not sys.stdin:
        raise InputError("cannot read standard input: it is closed")
    if sys.stdin.isatty():
        key = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        say(f"Paste a pattern or a config, then press {key}.")
    return sys.stdin.buffer.read(limits.PATTERN_BYTES + 1)


class _Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def relay_log() -> None:
    """Show what the library logs, such as that it is compiling."""
    log = logging.getLogger("lifegen")
    log.setLevel(logging.INFO)
    log.handlers = [_Relay()]


@contextmanager
def progress_bar(label: str = "", unit: str = "", quiet: bool = False) -> Iterator[Progress]:
    """A bar to report to. Any long run of generations gets a bar too. A pipe gets neither.

    Each report is also a point at which `--watch` can cancel the work.
    """
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: stop_if_cancelled()
        return
    from lifegen.cli.bars import shown_bars

    with shown_bars(escaped(label), unit) as update_bar:

        def report(done: int, total: int) -> None:
            stop_if_cancelled()
            update_bar(done, total)

        yield report

"""Messages and progress, on standard error. A pipe gets no progress bar."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def say(message: object) -> None:
    print(message, file=sys.stderr)


class _Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def relay_log() -> None:
    """Show what the library logs, such as that it is compiling."""
    log = logging.getLogger("lifegen")
    log.setLevel(logging.INFO)
    log.handlers = [_Relay()]


@contextmanager
def progress_bar(label: str, unit: str, quiet: bool) -> Iterator[Callable[[int, int], None]]:
    """A function to call with how much is done, and how much there is."""
    if quiet or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn(f"{unit},"),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
    )
    console = Console(stderr=True, soft_wrap=True)
    shares_screen = sys.stdout.isatty()
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=shares_screen
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

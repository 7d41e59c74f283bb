"""Lets a caller follow work deep inside lifegen, and cancel it.

A listener is set in one of the context variables here, with `listen_to`. The functions that report
to it do nothing if no one is listening.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias, TypeVar

Listener = TypeVar("Listener")
Progress: TypeAlias = Callable[[int, int], None]  # how much is done, and how much there is

GENERATION_LISTENER: ContextVar[Progress | None] = ContextVar("generations", default=None)
INPUT_LISTENER: ContextVar[Callable[[Path], None] | None] = ContextVar("inputs", default=None)
# A function that raises an exception if the work in hand is no longer wanted.
CANCELLATION_CHECK: ContextVar[Callable[[], None] | None] = ContextVar("cancellation", default=None)


@contextmanager
def listen_to(variable: ContextVar[Listener], listener: Listener) -> Iterator[None]:
    """Set one of this module's context variables for the length of a `with` block."""
    token = variable.set(listener)
    try:
        yield
    finally:
        variable.reset(token)


def report_generations(done: int, total: int) -> None:
    """Tell any listener how many generations of a run have been computed."""
    if listener := GENERATION_LISTENER.get():
        listener(done, total)


def stop_if_cancelled() -> None:
    """Give the caller of a long job a chance to end it."""
    if check := CANCELLATION_CHECK.get():
        check()


def report_input(path: Path) -> None:
    """Tell any listener of a file that is about to be read, or that was looked for in vain."""
    if listener := INPUT_LISTENER.get():
        listener(path)

"""Hearing how the work is getting on, wherever in the pipeline it happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias, TypeVar

Listener = TypeVar("Listener")
Progress: TypeAlias = Callable[[int, int], None]  # how much is done, and how much there is

GENERATIONS: ContextVar[Progress | None] = ContextVar("generations", default=None)
INPUTS: ContextVar[Callable[[Path], None] | None] = ContextVar("inputs", default=None)
# A function that raises an exception if the work in hand is no longer wanted.
CANCELLATION: ContextVar[Callable[[], None] | None] = ContextVar("cancellation", default=None)


@contextmanager
def listen_to(news: ContextVar[Listener], listener: Listener) -> Iterator[None]:
    token = news.set(listener)
    try:
        yield
    finally:
        news.reset(token)


def report_generations(done: int, total: int) -> None:
    if listener := GENERATIONS.get():
        listener(done, total)


def stop_if_cancelled() -> None:
    """Give the caller of a long job a chance to end it. Long loops call this on every turn."""
    if check := CANCELLATION.get():
        check()


def report_input(path: Path) -> None:
    """A file that is about to be read, or looked for in vain."""
    if listener := INPUTS.get():
        listener(path)

"""Hearing how a long run is getting on, wherever in the pipeline it was asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]  # how much is done, and how much there is

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def hearing_generations(listener: Progress) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_generations(done: int, total: int) -> None:
    if listener := _listener.get():
        listener(done, total)

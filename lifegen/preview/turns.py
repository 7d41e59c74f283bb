"""Defines `Turns`, which runs slow jobs one at a time, and drops those that are out of date.

With one for each kind of work, a slow search never holds up a picture.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lifegen.base.progress import CANCELLATION_CHECK, listen_to


class Superseded(BaseException):
    """Ends a job that is no longer wanted. Like Ctrl-C, it passes handlers of `Exception`."""


class Turns:
    """Lets threads take turns. A newer job cancels an older one that has the same key."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest: dict[str, object] = {}  # a ticket for each key
        self._is_closed = False

    @contextmanager
    def take(self, key: str, subject: object = None) -> Iterator[None]:
        """Wait for a turn. `Superseded` may be raised then, or from deep inside the work.

        Jobs that give equal subjects are all wanted, so one does not cancel another.
        """
        ticket = self._newest[key] = object() if subject is None else subject

        def raise_if_superseded() -> None:
            if self._is_closed or self._newest[key] != ticket:
                raise Superseded

        with self._lock, listen_to(CANCELLATION_CHECK, raise_if_superseded):
            raise_if_superseded()
            yield

    def close(self, patience: float) -> None:
        """Cancel every job, and wait up to so many seconds for the one in hand to end."""
        self._is_closed = True
        if self._lock.acquire(timeout=patience):
            self._lock.release()

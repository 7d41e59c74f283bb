"""`render --watch`."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import watchfiles

from lifegen.base.errors import InputError, LifegenError
from lifegen.base.progress import CANCELLATION, INPUTS, listen_to
from lifegen.cli import report
from lifegen.cli.console import say

State = tuple[int, int, int] | None

_QUIET_MS = 30  # An editor may save in several steps.
_RECHECK_MS = 500  # for what makes no event: a network drive, a link's target, a new folder
_CHECK_DURING_RENDER_MS = 100


class _Outdated(BaseException):
    """Ends a render whose input has changed. Like Ctrl-C, it passes handlers of `Exception`."""


class _WatchedFiles:
    """Holds the state that each input had before a render read it, so that any later save shows."""

    def __init__(self) -> None:
        self.states: dict[Path, State] = {}
        self._next_check = 0.0

    def add(self, path: Path) -> None:
        self.states.setdefault(path.absolute(), _state_of(path))

    def find_changed(self) -> Path | None:
        """Return a file that has changed since it was added, if there is one."""
        changed = (path for path, state in self.states.items() if _state_of(path) != state)
        return next(changed, None)

    def raise_if_changed(self) -> None:
        """Raise `_Outdated` if a file has changed. Most calls return without looking."""
        if time.monotonic() < self._next_check:
            return
        if path := self.find_changed():
            raise _Outdated(path)
        self._next_check = time.monotonic() + _CHECK_DURING_RENDER_MS / 1000


def watch(render: Callable[[], object], quiet: bool) -> NoReturn:
    """Render, and again whenever a file that the last attempt read or missed has changed."""
    while True:
        try:
            inputs = _attempt(render)
        except _Outdated as outdated:
            if not quiet:
                say(f"{outdated.args[0].name} has changed; starting again")
            time.sleep(_QUIET_MS / 1000)
            continue
        count = len(inputs.states)
        if not count:
            raise InputError("--watch needs a config or a pattern file, and this source is neither")
        if not quiet:
            say(f"watching {count} file{'s' * (count > 1)}; Ctrl-C stops")
        _wait_for_change(inputs)


def _attempt(render: Callable[[], object]) -> _WatchedFiles:
    """Render once and return the inputs, or raise `_Outdated` if one is saved meanwhile."""
    inputs = _WatchedFiles()
    with listen_to(INPUTS, inputs.add), listen_to(CANCELLATION, inputs.raise_if_changed):
        try:
            render()
        except (LifegenError, MemoryError) as error:
            report(error)
    return inputs


def _wait_for_change(inputs: _WatchedFiles) -> None:
    # Many editors save by putting a new file in the old one's place, so folders are watched.
    folders = {path.parent for path in inputs.states if _state_of(path.parent)} or {Path.cwd()}
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=_QUIET_MS,
        rust_timeout=_RECHECK_MS,
        yield_on_timeout=True,
    )
    with closing(events):
        for _ in events:
            if inputs.find_changed():
                return


def _state_of(path: Path) -> State:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size

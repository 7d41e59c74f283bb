"""Runs the loops of `render --watch` and `preview`, which start again whenever an input is saved.

A render reports each file that it reads, or looks for in vain, to a listener. Those files are then
watched, both during the rest of the render and after it.
"""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import watchfiles

from lifegen.base.errors import InputError, LifegenError
from lifegen.base.progress import CANCELLATION_CHECK, INPUT_LISTENER, listen_to
from lifegen.cli import report_error
from lifegen.cli.console import print_message

FileState = tuple[int, int, int] | None  # inode, time of change and size; None if it is missing

_DEBOUNCE_MS = 30  # An editor may save in several steps.
_RECHECK_MS = 500  # for what makes no event: a network drive, a link's target, a new folder
_CHECK_DURING_RENDER_MS = 100


class _InputChanged(BaseException):
    """Ends a render whose input has changed. Like Ctrl-C, it passes handlers of `Exception`."""


class _WatchedFiles:
    """Holds the state that each input had before a render read it, so that any later save shows."""

    def __init__(self) -> None:
        self.states: dict[Path, FileState] = {}
        self._next_check = 0.0

    def add(self, path: Path) -> None:
        self.states.setdefault(path.absolute(), _state_of(path))

    def find_changed(self) -> Path | None:
        """Return a file that has changed since it was added, if there is one."""
        changed = (path for path, state in self.states.items() if _state_of(path) != state)
        return next(changed, None)

    def raise_if_changed(self) -> None:
        """Raise `_InputChanged` if a file has changed. Most calls return without looking."""
        if time.monotonic() < self._next_check:
            return
        if path := self.find_changed():
            raise _InputChanged(path)
        self._next_check = time.monotonic() + _CHECK_DURING_RENDER_MS / 1000


def render_on_every_change(render: Callable[[], object], quiet: bool) -> NoReturn:
    """Render, and again whenever a file that the last attempt read or missed has changed."""
    while True:
        try:
            inputs = _render_once(render)
        except _InputChanged as change:
            if not quiet:
                print_message(f"{change.args[0].name} has changed; starting again")
            time.sleep(_DEBOUNCE_MS / 1000)
            continue
        count = len(inputs.states)
        if not count:
            raise InputError("--watch needs a config or a pattern file, and this source is neither")
        if not quiet:
            files = "file" if count == 1 else "files"
            print_message(f"watching {count} {files}; Ctrl-C stops")
        _wait_for_change(inputs)


def run_on_every_change(load: Callable[[], object]) -> NoReturn:
    """Do as `render_on_every_change` does, but silently, and even if there is no file to watch."""
    while True:
        try:
            _wait_for_change(_render_once(load))
        except _InputChanged:
            time.sleep(_DEBOUNCE_MS / 1000)


def _render_once(render: Callable[[], object]) -> _WatchedFiles:
    """Render once and return the inputs, or raise `_InputChanged` if one is saved meanwhile."""
    inputs = _WatchedFiles()
    with (
        listen_to(INPUT_LISTENER, inputs.add),
        listen_to(CANCELLATION_CHECK, inputs.raise_if_changed),
    ):
        try:
            render()
        except (LifegenError, MemoryError) as error:
            report_error(error)
    return inputs


def _wait_for_change(inputs: _WatchedFiles) -> None:
    """Block until one of the files has changed."""
    # Many editors save by putting a new file in the old one's place, so folders are watched.
    folders = {path.parent for path in inputs.states if _state_of(path.parent)} or {Path.cwd()}
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=_DEBOUNCE_MS,
        rust_timeout=_RECHECK_MS,
        yield_on_timeout=True,
    )
    with closing(events):
        for _ in events:
            if inputs.find_changed():
                return


def _state_of(path: Path) -> FileState:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size

"""Renders again whenever one of the files that the last render read is saved.

A render reports each file that it reads, or looks for in vain, to a listener. Those files are then
watched, both during the rest of the render and after it.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from lifegen.base.errors import InputError, LifegenError
from lifegen.base.progress import CANCELLATION_CHECK, INPUT_LISTENER, listen_to
from lifegen.cli import report_error
from lifegen.cli.console import print_message

FileState = tuple[int, int, int] | None  # inode, time of change and size; None if it is missing

_SECONDS_BETWEEN_CHECKS = 0.05
_SECONDS_TO_SAVE = 0.03  # An editor may save in several steps.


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
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS


def render_on_every_change(
    render: Callable[[], object], quiet: bool, needs_files: bool = True
) -> NoReturn:
    """Render, and again whenever a file that the last attempt read or missed has changed."""
    while True:
        try:
            inputs = _render_once(render)
        except _InputChanged as change:
            if not quiet:
                print_message(f"{change.args[0].name} has changed; starting again")
            time.sleep(_SECONDS_TO_SAVE)
            continue
        count = len(inputs.states)
        if needs_files and not count:
            raise InputError("--watch needs a config or a pattern file, and this source is neither")
        if not quiet:
            files = "file" if count == 1 else "files"
            print_message(f"watching {count} {files}; Ctrl-C stops")
        _wait_for_change(inputs)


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
    # There are few files, so asking is cheap. The system's events would miss a network drive, a
    # link's target and a new folder, and would bring news of every other file in the folder.
    while not inputs.find_changed():
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    time.sleep(_SECONDS_TO_SAVE)


def _state_of(path: Path) -> FileState:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size

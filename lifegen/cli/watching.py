"""`render --watch`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import watchfiles

from lifegen.base.errors import InputError, LifegenError
from lifegen.base.progress import INPUTS, hearing
from lifegen.cli import report
from lifegen.cli.console import say

State = tuple[int, int, int] | None

_QUIET_MS = 30  # An editor may save in several steps.
_RECHECK_MS = 500  # for what makes no event: a network drive, a link's target, a new folder


def watch(render: Callable[[], object], quiet: bool) -> NoReturn:
    """Render, and again whenever a file that the last attempt read or missed has changed."""
    while True:
        inputs = _attempt(render)
        if not inputs:
            raise InputError("--watch needs a config or a pattern file, and this source is neither")
        if not quiet:
            say(f"watching {len(inputs)} file{'s' * (len(inputs) > 1)}; Ctrl-C stops")
        _wait_for_change(inputs)


def _attempt(render: Callable[[], object]) -> dict[Path, State]:
    """Each input's state from before it was read, so that a save during a render counts."""
    inputs: dict[Path, State] = {}

    def note(path: Path) -> None:
        inputs.setdefault(path.absolute(), _state_of(path))

    with hearing(INPUTS, note):
        try:
            render()
        except (LifegenError, MemoryError) as error:
            report(error)
    return inputs


def _wait_for_change(inputs: dict[Path, State]) -> None:
    # Many editors save by putting a new file in the old one's place, so folders are watched.
    folders = {path.parent for path in inputs if _state_of(path.parent)} or {Path.cwd()}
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
            if any(_state_of(path) != state for path, state in inputs.items()):
                return


def _state_of(path: Path) -> State:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size

"""Progress bars, for a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console, RenderableType

from lifegen.base.progress import GENERATIONS, Progress, listen_to

_LONG_WAIT = 0.5  # seconds


class _Bars(progress.Progress):
    """One bar for the work in hand, and one that appears during a long run of generations."""

    _run = (0, 0)
    _run_began = 0.0

    def hear(self, done: int, total: int) -> None:
        """Called for every frame, so it only takes a note."""
        if not done:
            self._run_began = time.monotonic()
        self._run = done, total

    def get_renderables(self) -> Iterable[RenderableType]:
        done, total = self._run
        is_long = done < total and time.monotonic() - self._run_began > _LONG_WAIT
        for task in self.task_ids[1:]:
            self.update(task, completed=done, total=total, visible=is_long)
        return super().get_renderables()


@contextmanager
def shown_bars(label: str, unit: str) -> Iterator[Progress]:
    bars = _Bars(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[unit]},"),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=bool(sys.stdout and sys.stdout.isatty()),
    )
    task = bars.add_task(label, total=None, visible=bool(label), unit=unit)
    bars.add_task("Running", visible=False, unit="generations")
    with bars, listen_to(GENERATIONS, bars.hear):
        yield lambda done, total: bars.update(task, completed=done, total=total)

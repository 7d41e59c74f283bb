"""Draws progress bars with Rich, which is slow to import."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console, RenderableType

from lifegen.base.progress import GENERATION_LISTENER, Progress, listen_to

_LONG_WAIT = 0.5  # seconds


class _Bars(progress.Progress):
    """Shows one bar for the work in hand, and a second while a long simulation is running."""

    _generations = (0, 0)  # done and total, in one value because Rich reads it from its own thread
    _simulation_began = 0.0

    def note_generations(self, done: int, total: int) -> None:
        """Record how far the simulation has got. It is called for every frame, so draws nothing."""
        if not done:
            self._simulation_began = time.monotonic()
        self._generations = done, total

    def get_renderables(self) -> Iterable[RenderableType]:
        """Bring the second bar up to date. Rich calls this whenever it redraws."""
        done, total = self._generations
        is_long = done < total and time.monotonic() - self._simulation_began > _LONG_WAIT
        for task in self.task_ids[1:]:
            self.update(task, completed=done, total=total, visible=is_long)
        return super().get_renderables()


@contextmanager
def show_bars(label: str, unit: str) -> Iterator[Progress]:
    """Show the bars, and yield a function that updates the first. Without a label it is hidden."""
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
    with bars, listen_to(GENERATION_LISTENER, bars.note_generations):
        yield lambda done, total: bars.update(task, completed=done, total=total)

"""The planner and the renderer need only a `FrameSource`, which need not be a Life simulation."""

from dataclasses import dataclass

import numpy as np
import pytest

import lifegen
from lifegen.life.cells import Cells
from lifegen.plan import scene
from lifegen.plan.sources.base import FrameSource, Seed, Snapshot
from lifegen.plan.sources.setup import SourceSetup
from tests.helpers import bare, cells_in, played
from tests.planning import cells_in_view, plan_panel, views_of


def bar(generation):
    return {(x, 0) for x in range(generation + 1)}


class BarSnapshot(Snapshot):
    def __init__(self, generation):
        self.cells = bar(generation)

    @property
    def population(self):
        return len(self.cells)

    @property
    def box(self):
        return Cells.of(self.cells).box

    def count(self, window):
        counts = np.zeros((window.blocks.height, window.blocks.width), np.uint8)
        for x, y in self.cells:
            row, column = y - window.blocks.y0, x - window.blocks.x0
            if 0 <= row < counts.shape[0] and 0 <= column < counts.shape[1]:
                counts[row, column] = 1
        return counts


@dataclass(frozen=True)
class GrowingBar(FrameSource):
    """A bar that gains a cell in each generation, as nothing in Life does."""

    @property
    def seed(self):
        return Seed(0, BarSnapshot(0).box, 1)

    def open_reader(self, last_generation):
        return BarSnapshot


@pytest.fixture(autouse=True)
def use_the_bar(monkeypatch):
    monkeypatch.setattr(scene, "set_up_source", lambda spec, _: SourceSetup(GrowingBar(), 0, []))


def test_its_cells_reach_the_file():
    lifegen.render(bare("block", -1, 9, -1, 1, generations=8), "a.gif")
    assert [cells_in(frame, -1, 1) for frame in played("a.gif")] == list(map(bar, range(8)))


@pytest.mark.parametrize("plot_range", ["auto", "all", "follow"])
def test_an_automatic_camera_keeps_it_in_view(plot_range):
    panel = plan_panel("block", generations=40, plot_range=plot_range, graph=True)
    for generation, view in enumerate(views_of(panel)):
        assert cells_in_view(panel, view).contains(BarSnapshot(generation).box)
    assert panel.populations[-1] == (39, 40, 40)

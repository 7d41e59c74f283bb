"""`style.legend`."""

import numpy as np
import pytest

import lifegen
from lifegen.config.export import make_standalone_config
from lifegen.draw.legend import list_legend_entries
from lifegen.plan.annotations.model import Slot
from tests.helpers import write
from tests.planning import plan_source, render_frames

SOUP = {"soup": {"size": 40}}
PARTS = [
    {"name": "glider", "color": "red", "label": "the glider"},
    {"name": "block", "at": [8, 8], "color": "blue"},
]
CASES = [
    ({}, ["alive"]),
    ({"color_by": "age"}, ["32+ generations old"]),
    ({"color_by": "change"}, ["survived", "born", "died"]),
    ({"color_by": "fate"}, ["survives", "will die", "will be born"]),
    ({"trail": 5, "history": True}, ["alive", "died", "once alive"]),
    ({"rule": "345/2/4"}, ["alive", "dying"]),
    (
        {"rule": "WireWorld", "colony": "x = 5, y = 1, rule = WireWorld\nBA3C!", "start": 1},
        ["state 1", "state 2", "state 3"],
    ),
    (
        {"colony": "x = 6, y = 1, rule = LifeHistory\nABCDEF!", "start": 0},
        ["alive", "once alive", "marked", "marked, dead", "alive from the start", "wall"],
    ),
    ({"colony": PARTS}, ["the glider", "part 2"]),
    ({"colony": [PARTS[0], {"name": "block", "at": [8, 8]}]}, ["the glider", "alive"]),
]


def colours_of(pixels):
    return {*map(tuple, pixels[..., :3].reshape(-1, 3).tolist())}


@pytest.mark.parametrize(("settings", "texts"), CASES, ids=range(len(CASES)))
def test_a_legend_names_every_colour_that_the_cells_have(settings, texts):
    keys = {"start": 40, "generations": 2, "plot_range": 24.5, "size": [490, 600]} | settings
    plan = plan_source({"colony": SOUP}, legend=True, grid=False, **keys)
    (panel,) = plan.panels
    (frame,) = render_frames(plan, [0])
    assert [entry.text for entry in list_legend_entries(panel)] == texts
    plot = frame[panel.layout.plot.to_region(600).slices]
    legend = frame[panel.layout.boxes[Slot.LEGEND].to_region(600).slices]
    assert len(colours_of(plot)) > 1
    cells = np.array([*colours_of(plot[5::10, 5::10])])
    keyed = np.array([*colours_of(legend)])
    assert np.abs(cells[:, None] - keyed).max(axis=2).min(axis=1).max() <= 1


def test_a_part_joins_the_legend_when_it_is_added():
    eater = {"name": "eater", "at": [20, 20], "color": "green", "label": "the eater"}
    scenes = [{"colony": PARTS[0], "duration": 1}, {"add": eater, "duration": 1}]
    panels = plan_source({"scenes": scenes}, legend=True).panels
    texts = [[entry.text for entry in list_legend_entries(panel)] for panel in panels]
    assert texts == [["the glider"], ["the glider", "the eater"]]


def test_a_long_legend_stays_in_its_band():
    parts = [{"cells": [[3 * n, 0]], "color": f"C{n}", "label": 4 * f"part {n} "} for n in range(9)]
    plan = plan_source({"colony": parts}, legend=True, size=[300, 300], start=5, grid=False)
    (frame,) = render_frames(plan, [0])
    band = plan.panels[0].layout.boxes[Slot.LEGEND].grown(1).to_region(300).slices
    assert frame[band].min() < 200
    frame[band] = 255
    assert frame.min() == 255


def test_a_parts_label_is_exported():
    config = lifegen.load_config({"colony": {"name": "block", "label": "a: b"}})
    copy = lifegen.load_config(write("copy.yaml", make_standalone_config(config, "2o$2o!")))
    assert [part.label for part in copy.parts] == ["a: b"]

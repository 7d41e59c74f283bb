"""Integers of any sign as states, their names, and the keys to their colours."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import lifegen
from lifegen.draw.legend import choose_ticks, list_legend_entries
from lifegen.plan.annotations.model import Slot
from tests.planning import plan_panel, plan_source, render_frames

RED, LIME, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
SPINS = {-1: "blue", 1: "red"}


def cell_colours(board, **style):
    keys = {"grid": False, "size": [10 * board.shape[1], 10], **style}
    return next(lifegen.frames({"boards": [board]}, **keys))[5, 5::10].tolist()


def legend_texts(source, **style):
    return [entry.text for entry in list_legend_entries(plan_panel(source, **style))]


def test_any_integers_are_states_if_they_have_colours():
    board = np.array([[-1, 0, 1, 1000]])
    assert cell_colours(board, state_colors=SPINS | {1000: "lime"}) == [BLUE, WHITE, RED, LIME]
    assert cell_colours(np.ma.masked_equal(board, 1000), state_colors=SPINS | {0: "lime"}) == [
        BLUE,
        LIME,
        RED,
        WHITE,
    ]
    assert cell_colours(board > 0, state_colors={False: "lime", True: "red"})[1:3] == [LIME, RED]


def test_a_table_counts_states_by_their_own_numbers():
    boards = [[[1, 1, 1]], [[-1, 0, -1]]]
    lifegen.animate(boards, "a.csv", state_colors=SPINS | {0: "lime"})
    assert Path("a.csv").read_text("utf-8").split() == [
        "generation,population,state_-1,state_0,state_1",
        "0,3,0,0,3",
        "1,2,2,1,0",
    ]


def test_a_colony_has_no_colour_for_state_0():
    with pytest.raises(lifegen.LifegenError, match="0 is the `background`"):
        lifegen.load_config("block", state_colors={0: "red"})


def test_a_legend_has_its_title_and_the_names_of_the_states():
    names = {0: "hole", 1: "up", 200: "yet to come"}
    found = legend_texts({"boards": [[[-1, 1]]]}, state_names=names, legend="Spin")
    assert found == ["Spin", "hole", "state −1", "up", "yet to come"]
    found = legend_texts("block", rule="345/2/4", state_names={1: "on", 3: "cold"}, generations=1)
    assert found == ["on", "state 2", "cold"]


def test_a_state_has_one_colour_in_all_panels():
    panels = [{"boards": [[[-2, 5]]]}, {"boards": [[[5, 1]]]}]
    first, second = plan_source({"panels": panels}, state_names={5: "five"}).panels
    assert list_legend_entries(first) == list_legend_entries(second)


@pytest.mark.parametrize(
    ("limits", "labels"),
    [
        ((0.013, 0.9996), "0.2 0.4 0.6 0.8 1.0"),
        ((30, -12), "−10 0 10 20 30"),
        ((0, 4e-9), "0 1×10⁻⁹ 2×10⁻⁹ 3×10⁻⁹ 4×10⁻⁹"),
        ((1000.1, 1000.4), "1,000.10 1,000.15 1,000.20 1,000.25 1,000.30 1,000.35 1,000.40"),
        ((2.5, 2.5), "2.5"),
    ],
)
def test_ticks_are_at_round_numbers(limits, labels):
    assert " ".join(choose_ticks(limits, 7).values()) == labels


@pytest.mark.parametrize("width", [120, 300, 800])
def test_a_colour_bar_stays_in_its_band(width):
    keys = {"colormap": ["red", "blue"], "limits": [-12345, 10000], "legend": "Height (m)"}
    plan = plan_source({"boards": [[[np.nan, np.nan]]]}, size=[width, 300], **keys)
    (frame,) = render_frames(plan, [0])
    band = plan.panels[0].layout.boxes[Slot.LEGEND].grown(1).to_region(300).slices
    assert (np.abs(frame[band][..., :3].astype(int) - RED).max(axis=2) < 9).any()
    frame[band] = 255
    assert frame.min() == 255


def colour_at(axes, x, y):
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    column, row = axes.transData.transform((x, y))
    return np.asarray(canvas.buffer_rgba())[-int(row), int(column), :3].astype(int)


@pytest.mark.parametrize("limits", [[0, 4], [4, 0]])
def test_a_colorbar_matches_the_artists_cells(limits):
    axes = Figure().subplots()
    artist = lifegen.plot(np.array([[0.5, 1.0, 3.0]]), axes, colormap="viridis", limits=limits)
    bar = axes.figure.colorbar(artist)
    before = colour_at(axes, 1, 0)
    assert before == pytest.approx(colour_at(bar.ax, 0.5, 1), abs=4)
    artist.set_clim(0, 1.5)
    artist.set_cmap("magma")
    assert colour_at(axes, 1, 0) == pytest.approx(colour_at(bar.ax, 0.5, 1), abs=4)
    assert colour_at(axes, 1, 0) != pytest.approx(before, abs=4)
    assert artist.legend_elements(num=3)[1] == ["0.0", "0.5", "1.0", "1.5"]


def test_the_artist_has_a_key_to_its_states():
    axes = Figure().subplots()
    names = {-1: "down", 1: "up"}
    artist = lifegen.plot(np.array([[-1, 1, 1]]), axes, state_colors=SPINS, state_names=names)
    bar = axes.figure.colorbar(artist)
    artist.set_data([[1, 1, 1]])
    handles, labels = artist.legend_elements()
    assert labels == ["down", "up"]
    assert [to_hex(handle.get_markerfacecolor()) for handle in handles] == ["#0000ff", "#ff0000"]
    assert colour_at(axes, 0, 0).tolist() == colour_at(bar.ax, 0.5, 1).tolist() == RED
    assert colour_at(bar.ax, 0.5, -1).tolist() == BLUE

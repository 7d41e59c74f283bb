"""Other rules, as they are drawn."""

import numpy as np
import pytest

import lifegen
from lifegen.config.themes import describe_themes
from tests.helpers import bare, colours_in, picture, played, write
from tests.rules.helpers import soup_under

COLOURS = {1: (255, 0, 0), 2: (0, 128, 0), 3: (0, 0, 255)}


@pytest.mark.parametrize("rule", ["345/2/4", "WireWorld", "R2,C4,M1,S5..9,B6..7,NN"])
def test_every_cell_has_its_states_colour(rule):
    colony = soup_under(rule)
    style = {"state_colors": {1: "red", 2: "green", 3: "blue"}}
    lifegen.render(bare(colony, -15, 44, -44, 15, style=style, generations=12), "a.gif")
    for frame, later in zip(played("a.gif"), lifegen.generations(colony), strict=False):
        assert colours_in(frame, -15, 15) == {cell: COLOURS[later.state(cell)] for cell in later}


@pytest.mark.parametrize("theme", describe_themes())
@pytest.mark.parametrize("rule", ["345/2/4", "WireWorld"])
def test_states_differ_from_each_other_and_from_the_background(rule, theme):
    config = bare(lifegen.Colony.from_array([[1, 2, 3]], rule), 0, 3, 0, 0, 20, generations=1)
    frame = picture(config | {"style": {"theme": theme, "frame": False, "margin": 0}})
    colours = frame[10, 10::20].astype(int)
    assert min(np.abs(a - b).sum() for n, a in enumerate(colours) for b in colours[:n]) > 45


ICONS = """\
@RULE Ant
@TABLE
n_states:6
neighborhood:vonNeumann
symmetries:none
@COLORS
0 0 0 0 0 0
5 0 0 255
@ICONS
XPM
/* width height num_colors chars_per_pixel */
"2 10 2 1"
"# c #FFFFFF"
". c #000000"
""" + "".join(f'"##"\n"{row}"\n' for row in ["##", "#.", ".#", "#.", ".."])


@pytest.mark.parametrize("theme", ["paper", "dark"])
def test_states_with_one_colour_and_different_icons_get_different_colours(theme):
    def colours_under(text):
        colony = lifegen.Colony.from_array([[1, 2, 3, 4, 5]], write("Ant.rule", text))
        config = bare(colony, 0, 5, 0, 0, 20, generations=1)
        frame = picture(config | {"style": {"theme": theme, "frame": False, "margin": 0}})
        return frame[10, 10::20].astype(int)

    plain, shown = colours_under(ICONS.partition("@ICONS")[0]), colours_under(ICONS)
    assert (plain[:4] == plain[0]).all()
    assert (shown[[0, 4]] == plain[[0, 4]]).all()
    assert (shown[3] == shown[1]).all()
    unlike = shown[[0, 1, 2, 4, 5]]  # The last is the background.
    assert min(np.abs(a - b).sum() for n, a in enumerate(unlike) for b in unlike[:n]) > 150


def test_colour_by_part_and_history_work_under_generations():
    parts = [
        {"name": "brain-ship", "color": "red"},
        {"name": "brain-ship", "at": [0, -5], "color": "blue"},
    ]
    config = bare(parts, 0, 9, -9, 0, style={"history": True}, start=5, generations=1)
    shown = colours_in(picture(config), 0, 0)
    assert set(shown) == {(x, y) for x in range(7) for y in (0, -1, -5, -6)}
    assert (shown[6, 0], shown[6, -5]) == (COLOURS[1], COLOURS[3])


def test_the_edge_of_a_grid_is_drawn_just_outside_it():
    frame = picture(bare(set(), -3, 2, -2, 3, 10, rule="Life:K4*,4", generations=1))
    assert np.flatnonzero(frame[30, :, 0] < 255).tolist() == [9, 50]


@pytest.mark.parametrize(
    "name", ["brain-butterfly", "bug", "wireworld-clock", "star-wars-satellite"]
)
def test_automatic_loops_close(name):
    frames = len(list(lifegen.frames(name, size=120)))
    period = lifegen.identify(lifegen.pattern(name)).period
    first, later = (picture(name, size=120, start=start) for start in (0, period))
    assert (frames % period, np.array_equal(first, later)) == (0, True)

"""Each key of `style` does to the picture what the manual says."""

import numpy as np
import pytest

import lifegen
from lifegen.config.schema.style import Style
from tests.helpers import bare, colours_in

RED, BLUE, BLACK, WHITE = (255, 0, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
BLINKER = {(-1, 0), (0, 0), (1, 0)}
SCALE = 20  # pixels a cell, in a picture of 7×7 cells
CHECKS = {}


def check(function):
    """Register the check of the style key that a function is named after."""
    CHECKS[function.__name__] = function


def draw(cells=BLINKER, start=0, **style):
    return next(lifegen.frames(bare(cells, -3, 3, -3, 3, SCALE, style, start=start, generations=2)))


def cell_colours(**settings):
    return colours_in(draw(**settings), -3, 3, SCALE)


def where(frame, colour):
    """Return the left, right, top and bottom of the pixels that are close to a colour."""
    rows, columns = np.nonzero(np.abs(frame[..., :3].astype(int) - colour).max(axis=2) < 110)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


def text_box(**style):
    return where(draw(**{"text_color": "red"} | style), RED)


def inked_area(frame):
    return (255 - frame[..., 0]).sum() / 255


@pytest.mark.parametrize("key", Style.model_fields)
def test_a_style_key_does_what_it_says(key):
    CHECKS[key]()


@check
def theme():
    assert draw(theme="dark")[0, 0].max() < 40


@check
def marker():
    corners_cut = (4 - np.pi) * (0.28 * SCALE) ** 2
    for shape, area in [("rounded", SCALE**2 - corners_cut), ("circle", np.pi * SCALE**2 / 4)]:
        assert inked_area(draw({(0, 0)}, marker=shape)) == pytest.approx(area, rel=0.01)


@check
def point_size():
    assert inked_area(draw({(0, 0)}, point_size=0.1)) == 14**2


@check
def color():
    assert cell_colours(color="red") == dict.fromkeys(BLINKER, RED)


@check
def background():
    assert {*map(tuple, draw(background="red").reshape(-1, 3).tolist())} == {RED, BLACK}


@check
def text_color():
    assert tuple(draw(text_color="red", frame=True)[0, 0]) == RED


@check
def grid_color():
    assert tuple(draw(grid=True, grid_color="red")[10, SCALE]) == RED


@check
def born_color():
    colours = cell_colours(start=1, color_by="change", born_color="red")
    assert [colours[0, y] for y in (-1, 0, 1)] == [RED, BLACK, RED]


@check
def died_color():
    colours = cell_colours(color_by="fate", died_color="blue")
    assert [colours[x, 0] for x in (-1, 0, 1)] == [BLUE, BLACK, BLUE]


@check
def state_colors():
    assert cell_colours(state_colors={1: "red"}) == dict.fromkeys(BLINKER, RED)


@check
def aspect():
    left, right, top, bottom = where(draw({(0, 0)}, aspect=0.5), BLACK)
    assert (right - left, bottom - top) == (SCALE, SCALE // 2)


@check
def frame():
    is_red = (draw(frame=True, text_color="red") == RED).all(axis=2)
    assert not is_red[1:-1, 1:-1].any()
    assert is_red.sum() == 4 * (7 * SCALE - 1)


@check
def ticks():
    is_red = np.ptp(draw(set(), ticks=True, text_color="red"), axis=2) > 0
    assert is_red[:100, :20].any()
    assert is_red[-20:, 40:].any()
    assert not is_red[:100, 40:].any()


@check
def grid():
    assert where(draw(set(), grid={"x": [1]}, grid_color="red"), RED) == (90, 91, 0, 140)


@check
def margin():
    everywhere = {(x, y) for x in range(-3, 4) for y in range(-3, 4)}
    assert where(draw(everywhere, margin=0.1), BLACK) == (14, 126, 14, 126)


@check
def title():
    assert text_box(title="HH")[3] < 30


@check
def caption():
    assert text_box(caption="HH")[2] > 110
    assert np.array_equal(draw(start=5, caption="{generation}"), draw(start=5, caption="5"))


@check
def color_by():
    colours = cell_colours(start=1, color_by="fate")
    assert set(colours) == BLINKER | {(0, -1), (0, 1)}
    assert colours[0, 1] == colours[0, -1] != colours[1, 0] == colours[-1, 0]


@check
def colormap():
    colours = cell_colours(start=41, color_by="age", colormap=["red", "blue"])
    assert colours == {(0, -1): RED, (0, 0): BLUE, (0, 1): RED}


@check
def trail():
    greys = [cell_colours(cells={(0, 0)}, start=n, trail=3).get((0, 0), WHITE)[0] for n in range(6)]
    assert greys[0] < greys[1] < greys[2] < greys[3] < greys[4] == greys[5] == 255


@check
def tween():
    config = bare({(0, 0)}, -3, 3, -3, 3, SCALE, {"tween": 1}, generations=2, speed=5)
    areas = list(map(inked_area, lifegen.frames(config)))[:6]
    assert (areas[0], areas[-1]) == (SCALE**2, 0)
    assert (np.diff(areas) < 0).all()


@check
def graph():
    is_blue = (draw(graph=True, color="blue", text_color="red")[..., 0] < 240)[85:]
    assert is_blue.any(axis=0).sum() > 70  # A blinker's population is a level line.


@check
def labels():
    left, right, top, bottom = text_box(labels=[{"text": "H", "at": [2, 2]}])
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((110, 30), abs=1)


@check
def numbers():
    cells = draw(numbers="neighbours").reshape(7, SCALE, 7, SCALE, 3).swapaxes(1, 2)
    above = cells[2, 1:6]  # They have 1, 2, 3, 2 and 1 neighbours.
    assert np.array_equal(above, above[::-1])
    assert len({cell.tobytes() for cell in above}) == 3


@check
def history():
    assert set(cell_colours(start=9, history=True)) == BLINKER | {(0, -1), (0, 1)}


@check
def font():
    def width(text, font):
        left, right, *_ = text_box(title=f"H{text}H", font=font)
        return right - left

    assert width("iii", "monospace") == width("MMM", "monospace")
    assert width("iii", "sans") < width("MMM", "sans")


@check
def text_size():
    (left, right, *_), (far_left, far_right, *_) = (
        text_box(title="HHH", text_size=size) for size in (1, 2)
    )
    assert far_right - far_left == pytest.approx(2 * (right - left), abs=2)


@check
def align():
    left, centre, right = (text_box(title="H", align=side) for side in ("left", "center", "right"))
    assert left[1] < 25
    assert centre[0] < 70 < centre[1]
    assert right[0] > 115


@check
def text_fade():
    half_faded = draw(title="H", text_color="red", text_fade=0.04)
    assert half_faded[:30, :, 1].min() > 120 > draw(title="H", text_color="red")[:30, :, 1].min()


@check
def overlay():
    assert where(draw({(0, 0)}, title="H", text_color="red", overlay=True), BLACK) == (
        60,
        80,
        60,
        80,
    )


@check
def math():
    plain, formula = (text_box(title="$HH$", math=is_on) for is_on in (False, True))
    assert formula[1] - formula[0] < 0.7 * (plain[1] - plain[0])


@check
def legend():
    assert where(draw(set(), legend=True, color="blue", text_color="red"), BLUE)[2] > 105


@check
def state_names():
    short, long = (text_box(legend=True, state_names={1: name}) for name in ("H", "HHHH"))
    assert long[1] - long[0] > 3 * (short[1] - short[0])


@check
def graph_series():
    def heights_of_ends(numbers):
        keys = {"series": {"x": numbers}, "graph": "only", "graph_series": "x", "color": "red"}
        frame = next(lifegen.frames("block", generations=2, size=200, **keys)).astype(int)
        rows, columns = np.nonzero(frame[..., 0] - frame[..., 1] > 110)
        return rows[columns.argmin()], rows[columns.argmax()]

    left, right = heights_of_ends([-1, 1])
    assert left > right + 50
    assert heights_of_ends([1, -1]) == pytest.approx((right, left), abs=5)


@check
def names():
    left, right, _, bottom = text_box(names=True)
    assert left < 70 < right and bottom <= 40  # centred above all the phases of the blinker


@check
def limits():
    config = {
        "boards": [[[0.5, 1.5]]],
        "style": {"colormap": ["black", "red"], "limits": [0.5, 2.5]},
    }
    assert next(lifegen.frames(config, size=16))[4, [4, 12]].tolist() == [[0, 0, 0], [128, 0, 0]]


@check
def lattice():
    left, right, top, bottom = where(draw({(0, 0)}, lattice="hex"), BLACK)
    assert bottom - top > right - left
    assert inked_area(draw({(0, 0)}, lattice="hex")) == pytest.approx(14**2 * 3**0.5 / 2, rel=0.01)

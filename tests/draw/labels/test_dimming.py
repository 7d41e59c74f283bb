"""A label's `dim`."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

import lifegen
from tests.helpers import bare, colours_in, needs_poppler, picture, played, run

LEFT = {(-4, 0), (-3, 0), (-4, 1), (-3, 1)}
RIGHT = {(x + 7, y) for x, y in LEFT}
AROUND_LEFT = {"box": [[-5, -2], [-1, 2]], "dim": 0.6}
DIMMED = dict.fromkeys(LEFT, 0) | dict.fromkeys(RIGHT, 153)


def blocks(*labels, style=(), **settings):
    settings = {"generations": 10} | settings
    return bare(LEFT | RIGHT, -6, 6, -3, 3, 10, {"labels": list(labels), **dict(style)}, **settings)


def greys_in(frame):
    return {cell: colour[0] for cell, colour in colours_in(frame, -6, 3, 10).items()}


def test_all_but_the_box_fades_into_the_background():
    assert greys_in(picture(blocks(AROUND_LEFT))) == DIMMED
    lifegen.render(blocks(AROUND_LEFT), "a.gif")
    assert greys_in(next(played("a.gif"))) == DIMMED


def test_highlighted_cells_stay_bright():
    greys = greys_in(picture(blocks({"cells": [[-4, 0], [4, 1]], "dim": 1, "color": "black"})))
    assert greys == {(-4, 0): 0, (4, 1): 0}


def test_two_labels_do_not_dim_each_other():
    one_cell = {"box": [[3, 3], [0, 0]], "dim": 0.2}
    assert greys_in(picture(blocks(AROUND_LEFT, one_cell))) == DIMMED | {(3, 0): 0}


def test_the_dimming_fades_with_its_label_and_leaves_nothing_behind():
    label = AROUND_LEFT | {"from": 1, "to": 7, "fade": 0.08}
    frames = list(lifegen.frames(blocks(label, style={"grid": True})))
    assert [greys_in(frame)[3, 0] for frame in frames] == [0, 51, 102, 153, 153, 153, 102, 51, 0, 0]
    assert np.array_equal(frames[0], frames[-1])


def test_on_a_transparent_background_cells_lose_opacity():
    frame = picture(blocks(AROUND_LEFT, style={"background": "transparent", "color": "red"}))
    assert frame[35, 95].tolist() == [255, 0, 0, 102]
    assert (frame[35, 25, 3], frame[5, 125, 3]) == (255, 0)


@needs_poppler
def test_a_pdf_is_dimmed_too():
    lifegen.render(blocks(AROUND_LEFT), "a.pdf")
    run("pdftoppm", "-r", 72, "-png", "-singlefile", "a.pdf", "page")
    assert greys_in(np.array(Image.open("page.png"))) == pytest.approx(DIMMED, abs=2)


@needs_poppler
@pytest.mark.parametrize(
    "keys",
    [{}, {"overlay": True, "title": "A", "labels": [], "text_size": 2, "text_color": "#00000000"}],
)
def test_vectors_with_a_transparent_background_are_dimmed_as_a_png_is(keys):
    lifegen.render(blocks(AROUND_LEFT), ["a.png", "a.pdf", "a.svg"], background="none", **keys)
    run("pdftocairo", "-r", 72, "-png", "-transp", "-singlefile", "a.pdf", "page")
    drawn, printed = (np.array(Image.open(name))[..., 3] for name in ("a.png", "page.png"))
    centres = np.s_[5::10, 5::10]
    assert ((drawn[centres] > 40) & (drawn[centres] < 220)).any()
    assert printed[centres] == pytest.approx(drawn[centres].astype(int), abs=25)
    assert "fill-opacity: 0." in Path("a.svg").read_text()


def test_a_plot_in_the_users_axes_is_dimmed_too():
    figure = Figure((1.3, 0.7), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    lifegen.plot(blocks(AROUND_LEFT), axes)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    assert greys_in(np.asarray(canvas.buffer_rgba())) == pytest.approx(DIMMED, abs=2)


@pytest.mark.parametrize("is_across_a_cut", [False, True])
def test_the_dimming_is_held_while_one_label_gives_way_to_the_next(is_across_a_cut):
    first, second = ({"cells": [cell], "dim": 0.6, "color": "black"} for cell in [(-4, 0), (4, 1)])
    config = blocks(first | {"to": 9}, second | {"from": 10}, generations=20)
    if is_across_a_cut:
        scenes = [{"generations": 10, "style": {"labels": [label]}} for label in (first, second)]
        config = blocks(scenes=scenes)
    greys = list(map(greys_in, lifegen.frames(config, text_fade=0.08)))
    assert [frame[3, 0] for frame in greys] == [51, 102] + 18 * [153]
    assert greys[7][-4, 0] == 0 < greys[8][-4, 0] < greys[9][-4, 0] < greys[10][-4, 0] == 153


@needs_poppler
def test_an_image_of_cells_is_dimmed_in_a_pdf_with_a_transparent_background():
    config = {"boards": np.full((1, 4, 4), 0.5), "plot_range": "all"}
    label = {"box": [[0, 1], [-3, 0]], "dim": 0.75}
    lifegen.render(config, "a.pdf", labels=[label], background="none", size=80)
    run("pdftocairo", "-r", 72, "-png", "-transp", "-singlefile", "a.pdf", "page")
    assert np.array(Image.open("page.png"))[40, [28, 52], 3] == pytest.approx([255, 64], abs=3)

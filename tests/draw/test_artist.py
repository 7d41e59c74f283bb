"""`lifegen.plot` in the caller's own Axes, and colonies as arrays."""

from pathlib import Path

import matplotlib.style
import numpy as np
import pytest
from matplotlib.animation import FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import lifegen
from lifegen import Colony, LifegenError
from tests import oracle
from tests.helpers import stored_frames

pytestmark = pytest.mark.lowest
ARTICLE = Colony(oracle.ARTICLE)


def new_axes():
    return FigureCanvasAgg(Figure((5, 4))).figure.subplots()


def cells_on(axes, pixels=None):
    """The cells in view whose middles differ from the Axes' background."""
    if pixels is None:
        axes.figure.canvas.draw()
        pixels = np.asarray(axes.figure.canvas.buffer_rgba())
    (x0, x1), (y0, y1) = (sorted(limits) for limits in (axes.get_xlim(), axes.get_ylim()))
    cells = [(x, y) for x in range(-40, 40) for y in range(-40, 40) if x0 < x < x1 and y0 < y < y1]
    columns, rows = axes.transData.transform(cells).astype(int).T
    contrast = np.abs(pixels[::-1][rows, columns, 1] - 255 * axes.get_facecolor()[1])
    return {cell for cell, is_live in zip(cells, contrast > 128, strict=True) if is_live}


@pytest.mark.parametrize("style", ["default", "dark_background", "ggplot"])
def test_it_shows_any_generation_under_the_callers_style(style):
    with matplotlib.style.context([style, {"axes.grid": False}]):
        axes = new_axes()
        artist = lifegen.plot(ARTICLE, axes, start=4, plot_range=14.5)
        assert cells_on(axes) == oracle.run(oracle.ARTICLE, 4)
        for generation in (20, 21, 3):
            artist.set_generation(generation)
            assert artist.get_generation() == generation
            assert cells_on(axes) == oracle.run(oracle.ARTICLE, generation)


@pytest.mark.parametrize("limits", [(-3.5, 2.5, -0.5, 6.5), (9.5, -9.5, 9.5, -4.5)])
def test_it_follows_the_axes_even_when_they_run_backwards(limits):
    axes = new_axes()
    lifegen.plot(ARTICLE, axes, start=12, trail=3)
    cells_on(axes)
    axes.axis(limits)
    due = oracle.within(oracle.run(oracle.ARTICLE, 12), *sorted(limits[:2]), *sorted(limits[2:]))
    assert cells_on(axes) == due != set()


def test_limits_and_aspect_are_set_as_imshow_sets_them():
    ours, theirs = new_axes(), new_axes()
    for axes in (ours, theirs):
        axes.set_ylim(-2, 30)
    lifegen.plot("glider", ours, plot_range=[[-3, 8], [-5, 5]])
    theirs.imshow([[0]], extent=(-3, 8, -5, 5))
    states = [(a.axis(), a.get_aspect(), a.get_autoscalex_on(), a.axison) for a in (ours, theirs)]
    assert states[0] == states[1]


@pytest.mark.parametrize("blit", [False, True])
def test_func_animation(blit):
    axes = new_axes()
    artist = lifegen.plot(ARTICLE, axes, generations=9)

    def show(generation):
        artist.set_generation(generation)
        return [artist]

    FuncAnimation(axes.figure, show, frames=9, blit=blit).save("a.gif", writer="pillow")
    frames = [cells_on(axes, frame) for frame, _ in stored_frames("a.gif")]
    assert frames == oracle.history(oracle.ARTICLE, 9)


def test_it_is_vectors_in_a_pdf():
    axes = new_axes()
    lifegen.plot("gosper-gun", axes, theme="print", numbers="neighbours")
    axes.figure.savefig("a.pdf", bbox_inches="tight")
    assert b"/Subtype /Image" not in Path("a.pdf").read_bytes()


def test_arrays_have_their_top_row_first():
    grid = lifegen.pattern("glider").to_array()
    assert (grid.dtype, grid.tolist()) == (np.uint8, [[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    assert Colony.from_array(grid) == lifegen.pattern("glider")
    assert set(Colony.from_array([[0, 1], [1, 0]])) == {(1, 0), (0, -1)}
    assert Colony().to_array().shape == (0, 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lifegen.pattern("glidr"), "did you mean 'glider'"),
        (lambda: Colony.from_array([[0, 2]]), "states from 0 to 1"),
        (lambda: Colony([(0, 0), (10**6, 10**6)]).to_array(), "past the limit"),
        (lambda: lifegen.plot("glider", None), "a matplotlib Axes"),
        (lambda: lifegen.plot("glider", new_axes()).set_generation(-1), "a whole number from 0"),
    ],
)
def test_mistakes(call, cause):
    with pytest.raises(LifegenError, match=cause):
        call()


def test_set_data_shows_an_array_or_a_colony_in_the_same_axes():
    axes = new_axes()
    artist = lifegen.plot("block", axes, plot_range=9.5)
    board = np.eye(3)
    artist.set_data(board)
    board[:] = 0
    assert cells_on(axes) == {(0, 0), (1, -1), (2, -2)}
    artist.set_data(ARTICLE)
    assert cells_on(axes) == oracle.ARTICLE
    artist.set_generation(5)
    assert cells_on(axes) == oracle.run(oracle.ARTICLE, 5)
    assert axes.get_xlim() == (-9.5, 9.5)
    with pytest.raises(LifegenError, match="RGB picture"):
        artist.set_data(np.zeros((8, 8, 3)))


def test_set_data_keeps_the_colour_limits_of_the_first_values():
    axes = new_axes()
    artist = lifegen.plot(np.array([[0.0, 10.0, 0.0]]), axes, colormap=matplotlib.colormaps["gray"])
    assert (cells_on(axes), axes.get_xlim()) == ({(0, 0), (2, 0)}, (-0.5, 2.5))
    artist.set_data([[7.5, 6.5, 4.0]])
    assert cells_on(axes) == {(2, 0)}
    artist.set_data(np.zeros((1, 3)))
    assert cells_on(axes) == {(0, 0), (1, 0), (2, 0)}

"""Everything that is drawn follows a hexagonal lattice."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifegen
from lifegen.plan.camera.view import HEX
from lifegen.preview.plots import list_plots
from tests.helpers import needs_poppler, picture, played, run, write
from tests.planning import plan_panel, plan_source, views_of

SIX = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
FLAKE = {"colony": [[0, 0]], "rule": "B1/S123456H", "style": {"color": "black", "grid": False}}
ROW = math.sqrt(3) / 2


def grow_flake(generations):
    cells = {(0, 0)}
    for _ in range(generations):
        votes = Counter((x + dx, y + dy) for x, y in cells for dx, dy in SIX)
        cells = {cell for cell in cells if votes[cell]} | {c for c, n in votes.items() if n == 1}
    return cells


def read_hexagons(frame, radius):
    """The dark cells of a picture with `lattice: hex` and a `plot_range` of radius + 0.5."""
    height, width, _ = frame.shape
    scale = width / (3 * radius + 1)
    span = range(-radius, radius + 1)
    places = {
        (x, y): (int(height / 2 - y * ROW * scale), int(width / 2 + (x + y / 2) * scale))
        for x in span
        for y in span
    }
    return {cell for cell, place in places.items() if frame[place][1] < 128}


@pytest.mark.parametrize("marker", ["square", "rounded", "circle"])
@pytest.mark.parametrize("scale", [3, 4, 11])
def test_each_cell_is_where_the_lattice_puts_it(marker, scale):
    keys = {"lattice": "hex", "plot_range": 8.5, "size": 25 * scale, "marker": marker}
    lifegen.render(FLAKE, "a.gif", start=2, generations=6, **keys)
    assert [read_hexagons(frame, 8) for frame in played("a.gif")] == list(
        map(grow_flake, range(2, 8))
    )


@pytest.mark.parametrize(("generation", "size"), [(15, 400), (127, 300), (500, 200)])
def test_a_snowflake_is_regular_and_fills_the_picture_at_any_scale(generation, size):
    lifegen.render(FLAKE, "a.png", start=generation, size=size)
    image = Image.open("a.png").convert("L")
    rows, columns = np.nonzero(np.array(image) < 200)
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(ROW, abs=0.02)
    assert np.ptp(columns) > 0.8 * size
    turned = image.rotate(60, center=(columns.mean() + 0.5, rows.mean() + 0.5), fillcolor=255)
    coarse, coarse_turned = (np.array(each.reduce(size // 20), int) for each in (image, turned))
    assert np.abs(coarse - coarse_turned).mean() < 5


def test_auto_draws_hexagons_under_a_hexagonal_rule_whatever_the_range():
    assert plan_panel(FLAKE, generations=2).lattice.is_hex
    assert plan_panel(FLAKE, generations=2, plot_range=5).lattice.is_hex
    assert plan_panel(FLAKE, plot_range=[{"at": 4, "range": 5}]).lattice.is_hex
    assert not plan_panel(FLAKE, generations=2, lattice="square").lattice.is_hex
    assert not plan_panel("glider").lattice.is_hex
    film = plan_source(FLAKE, scenes=[{"generations": 2}, {"generations": 2, "plot_range": 5}])
    assert all(panel.lattice.is_hex for panel in film.panels)
    write("Hex.rule", "@RULE Hex\n@TABLE\nn_states:2\nneighborhood:hexagonal\nsymmetries:none\n")
    assert plan_panel(FLAKE, rule="Hex.rule", generations=2).lattice.is_hex


@pytest.mark.parametrize("plot_range", ["auto", "all", "follow"])
def test_an_automatic_camera_keeps_every_hexagon_in_view(plot_range):
    panel = plan_panel(FLAKE | {"colony": [[900, -4000]]}, generations=30, plot_range=plot_range)
    plot = panel.layout.plot
    for generation, view in enumerate(views_of(panel)):
        for dx, dy in SIX:
            x, y = view.to_pixels(900 + generation * dx, -4000 + generation * dy)
            assert 0 < x < plot.width and 0 < y < plot.height


def test_a_ship_is_followed_so_that_its_loop_closes():
    frames = list(lifegen.frames("glider", lattice="hex", generations=5, size=120))
    assert np.abs(frames[0].astype(int) - frames[4]).max() <= 1
    assert np.abs(frames[0].astype(int) - frames[2]).max() > 100


def test_grid_lines_lie_on_the_borders_of_hexagons():
    keys = {"colony": [[50, 50]], "lattice": "hex", "plot_range": 2.5, "size": 280, "grid": True}
    frame = picture(FLAKE, grid_color="red", generations=1, **keys)
    rows, columns = np.nonzero(frame[..., 1] < 128)
    across, up = (columns + 0.5 - 140) / 40, (frame.shape[0] / 2 - rows - 0.5) / 40
    centres = np.array([(x + y / 2, y * ROW) for x in range(-6, 7) for y in range(-4, 5)])
    distances = np.sort(np.hypot(across[:, None] - centres[:, 0], up[:, None] - centres[:, 1]))
    assert (distances[:, 1] - distances[:, 0]).max() < 1.5 / 40
    assert 1 - frame[..., 1].mean() / 255 == pytest.approx(2 / 40, rel=0.1)


@pytest.mark.parametrize("mark", [{"cells": [[1, 2], [2, 2]]}, {"box": [[1, 2], [2, 2]]}])
def test_a_label_marks_the_same_hexagons(mark):
    every_cell = [[x, y] for x in range(-4, 5) for y in range(-4, 5)]
    keys = {"colony": every_cell, "lattice": "hex", "plot_range": 4.5, "size": 260}
    frame = picture(FLAKE, labels=[mark | {"dim": 1, "color": "red"}], generations=1, **keys)
    assert read_hexagons(frame, 4) == {(1, 2), (2, 2)}


@needs_poppler
def test_a_pdf_has_the_same_hexagons_as_shapes():
    lifegen.render(FLAKE, "a.pdf", start=7, lattice="hex", plot_range=8.5, size=300, grid=True)
    run("pdftoppm", "-png", "-r", 72, "-singlefile", "a.pdf", "a")
    assert read_hexagons(np.array(Image.open("a.png")), 8) == grow_flake(7)
    assert len(run("pdfimages", "-list", "a.pdf").stdout.splitlines()) == 2  # only its heading


def test_the_preview_points_at_the_hexagon_that_is_drawn_there():
    config = FLAKE | {"colony": [[3, -2]], "generations": 1}
    keys = {"lattice": "hex", "plot_range": 4.5, "size": 260}
    (plot,) = list_plots(plan_source(config, **keys), 0)
    dark = np.argwhere(picture(config, **keys)[..., 0] < 20)
    assert {plot.cell_at((column + 0.5, row + 0.5)) for row, column in dark.tolist()} == {(3, -2)}


@settings(max_examples=50)
@given(*2 * [st.fractions(-9, 9, max_denominator=37)])
def test_a_point_belongs_to_the_nearest_hexagon(x, y):
    def distance_to(cell):
        return math.hypot(*HEX.to_plane(cell[0] - x, cell[1] - Fraction(y)))

    found = HEX.find_cell(x, y)
    assert all(distance_to(found) <= distance_to(np.add(found, way).tolist()) + 1e-5 for way in SIX)


@pytest.mark.parametrize(("lattice", "height"), [("square", 50), ("hex", 50 / ROW)])
def test_a_highlights_border_goes_round_the_outside_of_its_cells(lattice, height):
    label = {"cells": [[0, 0], [1, 0], [2, 0]], "color": "red", "size": 2}
    keys = {"colony": [], "lattice": lattice, "labels": [label], "generations": 1}
    width = 650 if lattice == "hex" else 450
    is_border = picture(FLAKE, plot_range=4.5, size=[width, 450], **keys)[..., 1] < 70
    rows, columns = np.nonzero(is_border)
    assert (np.ptp(columns), np.ptp(rows)) == pytest.approx((153, height + 3), abs=2)
    for line in [is_border[225], *is_border.T[columns.min() + 6 : columns.max() - 6]]:
        assert np.diff(line).sum() == 4  # It is crossed twice, so it has no gap and no inner wall.


def test_listed_grid_lines_pass_through_the_hexagons_with_those_coordinates():
    keys = {"colony": [], "plot_range": 4.5, "size": 390, "generations": 1, "grid_color": "black"}
    frame = picture(FLAKE, grid={"x": [2], "y": [-1]}, **keys)
    height, width, _ = frame.shape
    rows, columns = np.nonzero(frame[..., 0] < 160)
    ys = (height / 2 - rows - 0.5) / 30 / ROW
    xs = (columns + 0.5 - width / 2) / 30 - ys / 2
    is_slanting, is_level = np.abs(xs - 2) < 0.05, np.abs(ys + 1) < 0.05
    assert (is_slanting | is_level).all()
    assert min(is_slanting.sum(), is_level.sum()) > 200

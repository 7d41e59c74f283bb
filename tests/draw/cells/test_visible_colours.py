"""Colours that depend on where a picture is going: a dark page, a printer, or far away."""

import colorsys
import re
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen.pipeline.planning import plan_config
from tests import oracle
from tests.helpers import bare, colours_in, needs_poppler, picture, run, write


def dark_twin_colour(colony=({"cells": [[0, 0]]},), dark=True, **style):
    config = bare(list(colony), 0, 0, 0, 0, 16, style, {"dark": dark}, generations=1)
    lifegen.render(config, "a.png")
    return Image.open("a-dark.png").getpixel((8, 8))


@pytest.mark.parametrize("colour", ["black", "navy", "#301934", "darkred"])
@pytest.mark.parametrize("given_as", ["color", "part", "state"])
def test_a_dark_twin_shows_a_dark_colour_in_a_lighter_shade_of_its_hue(colour, given_as):
    keys = {
        "color": {"color": colour},
        "state": {"state_colors": {1: colour}},
        "part": {"colony": [{"cells": [[0, 0]], "color": colour}, {"cells": [[9, 9]]}]},
    }
    hue, lightness, saturation = colorsys.rgb_to_hls(
        *np.divide(dark_twin_colour(**keys[given_as]), 255)
    )
    given_hue, _, given_saturation = colorsys.rgb_to_hls(*matplotlib.colors.to_rgb(colour))
    assert lightness > 0.6
    assert (hue, saturation) == pytest.approx((given_hue, given_saturation), abs=0.03)


def test_a_dark_twin_keeps_a_colour_that_can_be_seen():
    assert dark_twin_colour(color="#ff8000") == (255, 128, 0)


def test_a_dark_theme_files_own_colour_wins():
    write("night.yaml", "theme: dark\ncolor: '#00ff00'")
    assert dark_twin_colour(dark="night.yaml", color="#ff8000") == (0, 255, 0)


def test_a_colormap_colours_a_rule_files_states_unless_state_colors_does():
    def shown(**style):
        config = bare("x = 3, y = 1, rule = WireWorld\nABC!", 0, 2, 0, 0, 8, style, generations=1)
        return list(colours_in(picture(config), 0, 0, 8).values())

    viridis = [(68, 1, 84), (33, 145, 140), (253, 231, 37)]
    assert shown(colormap="viridis") == viridis
    assert shown(colormap="viridis", state_colors={2: "red"}) == [
        viridis[0],
        (255, 0, 0),
        viridis[2],
    ]
    assert shown(theme="neon")[2] == (226, 178, 74)  # A theme's colormap is only for ages.


def test_a_colormap_wins_over_a_themes_colour_for_dying_states():
    config = bare("x = 1, y = 1, rule = /2/3\nB!", 0, 0, 0, 0, 8, generations=1)
    red, green, blue = picture(config, theme="neon", colormap=["lime"])[4, 4].tolist()
    assert green > 200 > 20 > max(red, blue)


FULL_FIGURE = {
    "theme": "print",
    "trail": 5,
    "graph": True,
    "color_by": "fate",
    "labels": [{"cells": [[0, -4], [3, 0]], "text": "here", "arrow": [0, -4]}],
}


@pytest.mark.parametrize(
    "keys",
    [
        {"theme": "print"},
        FULL_FIGURE,
        FULL_FIGURE | {"plot_range": 5000, "rule": "B3/S23:T6000,6000"},
        {"theme": "dark", "history": True, "panels": [{}, {"style": {"background": "#ff000080"}}]},
    ],
)
def test_a_pdf_holds_no_transparency(keys):
    lifegen.render("gosper-gun", "a.pdf", start=40, size=300, **keys)
    pdf = Path("a.pdf").read_bytes()
    assert set(re.findall(rb"/(?:ca|CA) ([\d.]+)", pdf)) <= {b"1"}
    assert b"/SMask" not in pdf


@needs_poppler
@pytest.mark.parametrize("keys", [{"trail": 5}, {"plot_range": 5000, "rule": "B3/S23:T6000,6000"}])
def test_a_pdfs_solid_tints_look_like_the_translucent_ones(keys):
    lifegen.render("gosper-gun", ["a.pdf", "b.png"], start=40, size=300, theme="print", **keys)
    run("pdftoppm", "-r", 288, "-png", "-singlefile", "a.pdf", "a")
    drawn = Image.open("b.png").convert("L")
    printed = Image.open("a.png").convert("L").resize(drawn.size, Image.Resampling.BOX)
    differences = np.abs(np.array(printed, int) - np.array(drawn, int))
    assert (differences > 30).mean() < 0.004


def test_no_arrow_leaves_the_end_of_a_row():
    layout = {"arrows": True, "columns": 3}
    config = lifegen.load_config("glider", panels={"start": range(5)}, layout=layout)
    (scene,) = plan_config(config).scenes
    areas = [panel.layout.area for panel in scene.panels]
    gaps = [(areas[n].right, areas[n + 1].x) for n in (0, 1, 3)]
    assert [(arrow.room.x, arrow.room.right) for arrow in scene.page.arrows] == gaps


def test_sparse_cells_only_grow_denser_as_the_camera_draws_back():
    corners = np.random.default_rng(1).integers(-2000, 2000, (9400, 2))
    cells = np.concatenate([corners + cell for cell in oracle.GLIDER])
    scenes = [
        {"plot_range": 150, "duration": 0.04},
        {"plot_range": 1900, "duration": 4, "move": 4},
    ]
    colony = lifegen.Colony(map(tuple, cells.tolist()))
    frames = lifegen.frames(colony, scenes=scenes, speed=0, duration=1, size=[160, 160])
    brightness = np.array([frame.mean() for frame in frames])
    assert brightness[0] - brightness[-1] > 50
    assert (brightness - np.minimum.accumulate(brightness)).max() < 0.5

import random
from itertools import combinations
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb

import lifegen
from lifegen import load_config
from lifegen.config.fields import fill_fields
from lifegen.config.schema.style import Style
from lifegen.config.themes import describe_themes
from lifegen.draw.figure import SceneFigure
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline.planning import plan_config
from lifegen.plan.annotations.model import Slot
from lifegen.sample import FrameSampler
from tests import oracle
from tests.helpers import bare, needs_chromium, picture, played, write
from tests.planning import (
    render_frames,
)

BASE = {"colony": sorted(oracle.ARTICLE), "start": 20, "generations": 3, "plot_range": 9}
SHADE_ERROR = 24  # A GIF has only a few shades for edges.
DRESSED = {
    "title": "bo$2bo$3o! <b> 100% {x} and then a good many more words, Жизнь among them",
    "caption": "Generation {generation} of {name}, with {population} cells",
    "labels": [{"text": "eater", "at": [9, 9]}, {"text": "beside it", "at": [8.5, 9]}],
    **dict.fromkeys(["frame", "ticks", "graph"], True),
}
# Each key with a value, and whatever else it needs in order to show.
CHANGES = {
    "lattice": ("hex", {}),
    "limits": ([0, 2], {}),
    "theme": ("dark", {}),
    "marker": ("rounded", {}),
    "point_size": (0.02, {}),
    "color": ("red", {}),
    "background": ("ivory", {}),
    "text_color": ("red", {"frame": True}),
    "grid_color": ("red", {}),
    "born_color": ("red", {"color_by": "change"}),
    "died_color": ("red", {"trail": 3}),
    "aspect": (0.5, {}),
    "frame": (True, {}),
    "ticks": (True, {}),
    "grid": ({"x": [0]}, {}),
    "margin": (0.1, {}),
    "title": ("A", {"title": "B"}),
    "caption": ("{generation}", {"caption": "{population}"}),
    "color_by": ("age", {}),
    "colormap": ("Viridis", {"color_by": "age"}),
    "trail": (6, {"trail": 2}),
    "tween": (1, {}),
    "graph": (True, {}),
    "state_colors": ({1: "red"}, {}),
    "state_names": ({0: "dead", 1: "live"}, {"legend": "Cells"}),
    "graph_series": ("population", {"graph": True}),
    "numbers": ("neighbours", {}),
    "history": (True, {}),
    "font": ("serif", {"title": "A"}),
    "text_size": (1.5, {"title": "A"}),
    "align": ("right", {"title": "A"}),
    "labels": ([{"text": "a", "at": [0, 0]}], {}),
    "text_fade": (0.08, {"title": "A", "labels": [{"box": [[-2, 2], [-2, 2]], "dim": 0.5}]}),
    "overlay": (True, {"title": "A", "caption": "{generation}"}),
    "math": (True, {"title": "$x^2$"}),
    "legend": (True, {"color_by": "age"}),
    "names": (True, {}),
}


@pytest.mark.parametrize("plot_range", [9, 400, "follow"])
@pytest.mark.parametrize("style", [{"theme": "neon"}, {"background": "transparent"}])
@pytest.mark.parametrize("panels", [None, {"start": [20, 9, 30]}])
def test_the_fast_path_equals_a_full_redraw(plot_range, style, panels):
    keys = {"plot_range": plot_range, "style": DRESSED | style, "panels": panels}
    plan = plan_config(load_config(BASE, size=500, **keys))
    for number, pixels in enumerate(render_frames(plan, range(3))):
        assert largest_difference(pixels, draw_afresh(plan, number)) <= 2


@pytest.mark.parametrize("seed", range(24))
def test_nothing_is_left_behind_and_nothing_changes_outside_the_redrawn_regions(seed):
    choose = random.Random(seed).choice
    style = {}
    for key in choose(list(combinations(CHANGES, 4))):
        style |= CHANGES[key][1] | {key: CHANGES[key][0]}
    scenes = [
        {"generations": 3, "plot_range": choose([3, 9, 30, 300]), "speed": choose([10, 25])},
        {"duration": 0.2, "plot_range": choose([2, 14]), "move": 0.1, "fade": choose([0, 0.08])},
    ]
    size = [choose([201, 320]), choose([150, 333])]
    colony = {"colony": BASE["colony"], "panels": choose([None, {"start": [20, 9]}])}
    plan = plan_config(
        load_config({"scenes": [scenes[0] | colony, scenes[1]]}, size=size, style=style)
    )
    renderer = FrameRenderer(plan)
    patched = np.zeros((*size[::-1], 4), np.uint8)
    for frame in map(renderer.render, range(plan.frames)):
        for region in frame.redrawn:
            patched[region.slices] = frame.pixels[region.slices]
        assert np.array_equal(patched, frame.pixels)
        is_fading = frame.gradients is None
        assert is_fading or largest_difference(frame.pixels, draw_afresh(plan, frame.number)) <= 2


@pytest.mark.parametrize("key", Style.model_fields)
def test_a_gif_is_close_to_the_drawn_frame_under_every_style_key(key):
    value, others = CHANGES[key]
    assert np.percentile(gif_errors(BASE, others | {key: value}), 99.5) <= SHADE_ERROR


@pytest.mark.parametrize(
    "style",
    [
        {"title": "Title"},
        {"caption": "Caption {generation}"},
        {"ticks": True},
        {"frame": True},
        {"graph": True},
        {"legend": True},
        {"names": True},
        {"numbers": "neighbours"},
        {"labels": [{"text": "here", "at": [-2, 2]}]},
        {"labels": [{"box": [[-3, -2], [2, 3]], "color": "lime"}]},
        {"grid": {"x": [-3]}, "grid_color": "red"},
    ],
    ids=str,
)
def test_a_gif_has_the_colour_of_each_painter(style):
    """Here each painter is the only one in its colour, so no other can put that in the palette."""
    block = {"colony": "block", "generations": 2, "plot_range": 4}
    style = {"text_color": "red", "grid": False, "text_size": 2} | style
    is_the_painters = np.ptp(picture(block, size=[216, 216], style=style), axis=2) > 100
    assert is_the_painters.sum() > 20
    assert np.percentile(gif_errors(block, style)[is_the_painters], 95) <= SHADE_ERROR


def gif_errors(config, style):
    """Return how far each pixel of a GIF's first frame is from the one that was drawn."""
    settings = {"size": [216, 216], "style": style}
    lifegen.render(config, "a.gif", **settings)
    stored = next(played("a.gif"))[..., :3].astype(int)
    return np.abs(stored - picture(config, **settings)).max(axis=2)


def test_a_colour_for_live_cells_wins_over_their_ages():
    style = {"color_by": "age", "state_colors": {1: "red"}}
    frame = picture(bare({(0, 0), (0, 1), (1, 0), (1, 1)}, 0, 1, 0, 1, 4, style, start=40))
    assert (frame == [255, 0, 0]).all()


@pytest.mark.parametrize("marker", ["square", "circle"])
def test_cells_that_are_cut_off_reach_the_plots_edges_and_no_further(marker):
    keys = {"colony": [(x, y) for x in range(-3, 4) for y in range(-3, 4)], "generations": 1}
    keys |= {"plot_range": 2, "style": {"marker": marker, "margin": 0.1, "grid": False}}
    plan = plan_config(load_config(keys, size=100))
    rows, columns = np.nonzero(picture(keys, size=100)[..., 0] < 255)
    inked = rows.min(), rows.max() + 1, columns.min(), columns.max() + 1
    assert inked == plan.panels[0].layout.plot.to_region(plan.height)


def test_the_axes_are_in_cell_coordinates():
    plan = plan_config(load_config(bare({(3, -2)}, 0, 9, -9, 0, 10, generations=1)))
    scene_figure = SceneFigure(plan)
    scene_figure.draw(FrameSampler(plan).sample(0))
    (axes,) = scene_figure.figure.axes
    assert [type(artist).__name__ for artist in axes.artists] == ["ColonyArtist"]
    assert axes.transData.transform((3, -2)) == pytest.approx((35, 75))


@pytest.mark.parametrize("pitch", [1, 2, 3, 4, 7, 20])
def test_square_cells_are_crisp_and_all_the_same_size(pitch):
    expected = np.full((9, 12), 255)
    for x, y in oracle.ARTICLE:
        expected[4 - y, x + 3] = 0
    frame = picture(bare(oracle.ARTICLE, -3, 8, -4, 4, pitch, generations=1))
    assert np.array_equal(frame[..., 1], np.kron(expected, np.ones((pitch, pitch))))


def test_grid_lines_lie_exactly_between_cells():
    style = {"grid": True, "grid_color": "red"}
    frame = picture(bare({(0, 0), (1, 0)}, -1, 2, -1, 1, 10, style, generations=1))
    letters = {(255, 0, 0): "|", (0, 0, 0): "#", (255, 255, 255): "."}
    across, down = (
        "".join(letters[tuple(p)] for p in line.tolist()) for line in (frame[15], frame[:, 15])
    )
    assert across == "|........." + 2 * "|#########" + "|........."
    assert down == ".........|#########|.........|"


def test_the_grid_fades_as_cells_shrink():
    darkest = [
        picture(bare(set(), 0, 9, 0, 9, p, {"grid": True}, generations=1)).min() for p in (12, 6, 3)
    ]
    assert darkest[0] < darkest[1] < darkest[2] == 255


def test_a_point_is_its_share_of_the_plots_width():
    frame = picture(
        bare({(0, 0)}, -5, 4, -2, 2, 40, {"marker": "circle", "point_size": 0.15}, generations=1)
    )
    assert (255 - frame[..., 0]).sum() / 255 == pytest.approx(np.pi * 30**2, rel=0.01)


@pytest.mark.parametrize("reach", [300, 10**5, 10**15])
def test_a_lone_glider_stays_visible_from_any_distance(reach):
    assert picture("glider", plot_range=reach, size=100, generations=1).min() < 190


def test_dense_areas_keep_their_texture():
    parts = [
        {"soup": {"size": 800, "density": d}, "at": [800 * n, 0]}
        for n, d in enumerate([0.03, 0.2, 0.8])
    ]
    frame = picture(
        {"colony": parts}, plot_range=[[-400, 2000], [-400, 400]], size=240, generations=1
    )
    light, middle, dark = (third.mean() for third in np.split(frame, 3, axis=1))
    assert light - 15 > middle > dark + 15


@pytest.mark.parametrize("marker", ["square", "circle"])
def test_brightness_does_not_jump_during_a_zoom(marker):
    keyframes = [{"at": 300, "range": 40}, {"at": 500, "range": 380}]
    ash = {"colony": {"soup": {"size": 800}}, "start": 300, "plot_range": keyframes}
    zoom = lifegen.frames(ash, size=200, marker=marker, grid=False)  # 2.5 to 0.26 pixels a cell
    ink = np.array([255 - frame.mean() for frame in zoom])[50:]
    assert np.abs(np.diff(np.log(ink))).max() < 0.06


@pytest.mark.parametrize("size", [[200, 200], [200, 356], [480, 200], [3840, 2160]])
def test_text_is_never_clipped_and_keeps_off_the_plot(size):
    style = DRESSED | {"grid": False, "labels": [], "frame": False}
    plan = plan_config(load_config(BASE, colony=[], size=size, style=style))
    ink = (FrameRenderer(plan).render(0).pixels[::-1, :, :3] < 250).any(axis=2)
    layout = plan.panels[0].layout
    assert not any(edge.any() for edge in (ink[0], ink[-1], ink[:, 0], ink[:, -1]))
    plot, *bands = (
        ink[r.y : r.top, r.x : r.right]
        for r in (
            layout.plot,
            layout.boxes[Slot.TITLE],
            layout.boxes[Slot.CAPTION],
            layout.boxes[Slot.GRAPH],
        )
    )
    assert not plot.any()
    assert all(band.any() for band in bands)
    assert not ink[layout.boxes[Slot.CAPTION].top : layout.boxes[Slot.GRAPH].y].any()
    assert not ink[layout.boxes[Slot.TITLE].top :].any()


def test_labels_keep_to_their_time_and_do_not_cover_each_other():
    def ink(*labels):
        config = bare(set(), -9, 9, -9, 9, 12, {"labels": list(labels)}, generations=4)
        return [int((frame < 128).sum()) for frame in lifegen.frames(config)]

    timed, corner = (
        {"text": "eater", "at": [0, 0], "from": 1, "to": 2},
        {"text": "eater", "at": [9, 9]},
    )
    whole = ink(timed)[1]
    assert whole > 0
    assert ink(timed) == [0, whole, whole, 0]
    assert ink(corner, corner)[0] == 2 * whole


def test_a_caption_fills_in_only_its_named_fields():
    typed = "{generation:04} {population:,} {x} {generation.__class__} {} $1 {name}"
    expected = "0007 1,234 {x} {generation.__class__} {} $1 {rule}"
    assert (
        fill_fields(typed, {"generation": 7, "population": 1234, "name": "{rule}", "rule": "B3"})
        == expected
    )


@pytest.mark.lowest
def test_the_callers_matplotlib_settings_neither_matter_nor_change():
    plain = picture(BASE, style=DRESSED | {"color": "C1"}, size=250)
    hostile = {
        "figure.facecolor": "red",
        "figure.dpi": 30,
        "path.sketch": (9, 9, 9),
        "text.usetex": True,
    }
    hostile |= {"figure.autolayout": True, "axes.prop_cycle": "cycler(color='kk')", "font.size": 40}
    hostile |= {"figure.frameon": False, "patch.linewidth": 9, "text.hinting": "force_autohint"}
    with matplotlib.rc_context(hostile):
        before = matplotlib.rcParams.copy()
        frames = lifegen.frames(BASE, style=DRESSED | {"color": "C1"}, size=250)
        assert np.array_equal(next(frames), plain)
        assert dict.__eq__(matplotlib.rcParams, before)


def luminance(colour):
    linear = [c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return np.dot(linear, [0.2126, 0.7152, 0.0722]) + 0.05


@pytest.mark.parametrize("theme", describe_themes())
def test_themes_have_enough_contrast(theme):
    style = load_config("glider", theme=theme).style
    for colour, least in ((style.color, 3), (style.text_color, 4.5)):
        darker, lighter = sorted(map(luminance, (colour, style.background)))
        assert lighter / darker >= least


@pytest.mark.parametrize("name", ["a.svg", "a.pdf"])
@pytest.mark.parametrize("plot_range", [9, 900])
@pytest.mark.lowest
def test_vectors_ignore_the_callers_settings_too(name, plot_range):
    def rendered():
        lifegen.render(BASE, name, style=DRESSED, size=250, plot_range=plot_range)
        return Path(name).read_bytes()

    plain = rendered()
    hostile = {"savefig.bbox": "tight", "savefig.transparent": True, "svg.image_inline": False}
    with matplotlib.rc_context(hostile | {"figure.constrained_layout.use": True}):
        assert rendered() == plain


def test_a_render_does_not_undo_a_setting_made_meanwhile(monkeypatch):
    draw_path, sizes = RendererAgg.draw_path, []

    def meanwhile(*arguments, **options):
        sizes.append(len(sizes) + 11)
        matplotlib.rcParams["font.size"] = sizes[-1]
        draw_path(*arguments, **options)

    monkeypatch.setattr(RendererAgg, "draw_path", meanwhile)
    with matplotlib.rc_context():
        next(lifegen.frames(bare("block", 0, 1, -1, 0)))
        assert matplotlib.rcParams["font.size"] == sizes[-1]


def test_crowded_labels_never_overlap():
    labels = [{"text": "H", "at": [0, 0]}] * 600
    style = {"labels": labels, "grid": False, "text_color": "black"}
    inked = picture({"colony": []}, style=style, plot_range=9, size=400)[..., 0] < 128
    heights = np.diff(np.flatnonzero(np.diff(inked.any(axis=1), prepend=False, append=False)))[::2]
    assert len(heights) > 15
    assert np.ptp(heights) <= 1


@needs_chromium
def test_an_svg_shows_at_its_size(visit):
    lifegen.render("glider", "a.svg", size=[200, 120])
    image = visit(write("a.html", '<img src="a.svg">')).locator("img").bounding_box()
    assert (image["width"], image["height"]) == (200, 120)


def largest_difference(first, second):
    """As they look on white. The fast path rules a grid itself, and Agg rounds another way."""
    on_white = [(p[..., :3] - 255.0) * p[..., 3:] / 255 for p in (first, second)]
    return np.abs(on_white[0] - on_white[1]).max()


def draw_afresh(plan, number):
    """Draw a frame through matplotlib's own `draw`, with nothing kept from another."""
    scene_figure = SceneFigure(plan)
    scene_figure.show(FrameSampler(plan).sample(number))
    scene_figure.figure.canvas.draw()
    return scene_figure.pixels

"""Boards from other programs come out of every kind of file cell for cell."""

import json
from itertools import count, islice
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifegen
from lifegen.base.geometry import Box, Window
from lifegen.boards.blocks import find_commonest_states, sum_blocks
from lifegen.life.cells import Cells
from tests.gallery.helpers import cli_here
from tests.helpers import cells_in, cli, colours_in, picture, played, write

BARE = {"color": "black", "grid": False, "size": 40}  # for boards 10 wide, at 4 pixels a cell
RUN = np.random.default_rng(1).random((12, 6, 10)) < 0.4


def cells_of(board):
    return {(int(column), -int(row)) for row, column in np.argwhere(board)}


def shown(config, **keys):
    return [cells_in(frame, 0, 0) for frame in lifegen.frames(config, **BARE | keys)]


def counting(taken):
    """Yields the same array for ever, changing it in between."""
    board = np.zeros((6, 10))
    for number in count():
        board[:] = RUN[number % len(RUN)]
        taken.append(number)
        yield board


def saved(name, save=np.save, run=RUN):
    save(name, run)
    return name


@pytest.mark.parametrize("suffix", ["gif", "mp4", "webp", "apng", "webm"])
def test_every_board_is_one_frame(suffix):
    lifegen.animate(RUN, f"a.{suffix}", **BARE)
    assert [cells_in(frame, 0, 0) for frame in played(f"a.{suffix}")] == list(map(cells_of, RUN))


@pytest.mark.parametrize(
    "make",
    [
        lambda: list(RUN),
        lambda: RUN.astype(int).tolist(),
        lambda: RUN.astype(float),
        lambda: iter(RUN.astype(">i4")),
        lambda: np.ma.masked_array(np.ones_like(RUN, int), ~RUN),
        lambda: saved("a.npy"),
        lambda: Path(saved("a.npy", run=np.asfortranarray(RUN, np.float32))),
        lambda: saved("a.npz", np.savez),
        lambda: saved("a.npz", np.savez_compressed, np.asfortranarray(RUN)),
    ],
)
def test_boards_in_any_form_are_drawn_alike(make):
    assert shown({"boards": make()}) == list(map(cells_of, RUN))


@pytest.mark.parametrize(
    ("keys", "numbers"),
    [
        ({"generations": 5}, range(5)),
        ({"generations": 9, "start": 2, "step": 4}, [2, 6, 10]),
        ({"duration": 0.4}, range(10)),
        ({"duration": 1, "speed": 2, "fps": 4}, [0, 0, 1, 1]),
        ({"scenes": [{"generations": 2}, {"duration": 0.08}]}, range(4)),
        ({"scenes": [{"generations": 2}, {"duration": 0.08, "speed": 0}]}, [0, 1, 2, 2]),
    ],
)
def test_an_endless_generator_is_read_once_and_only_as_far_as_is_shown(keys, numbers):
    taken = []
    frames = shown(
        {"boards": counting(taken)}, **keys, plot_range=[[-0.5, 9.5], [-5.5, 0.5]], dark=True
    )
    assert frames == [cells_of(RUN[number]) for number in numbers]
    assert taken == list(range(max(numbers) + 1))


def test_a_loaded_config_keeps_its_boards_and_can_take_more():
    config = lifegen.load_config({"boards": counting([])}, generations=3)
    assert shown(config) == list(map(cells_of, RUN[:3]))
    assert shown(config, generations=5) == list(map(cells_of, RUN[:5]))


def test_boards_that_end_early_end_the_clip_or_are_held():
    result = lifegen.animate(iter(RUN), "a.gif", generations=50, **BARE)
    assert result.warnings == ["`generations` is 50, but 12 boards are left"]
    assert len(list(played("a.gif"))) == 12
    result = lifegen.animate(RUN, "a.gif", duration=0.6, speed=25, **BARE)
    assert result.warnings == ["the boards end with board 11, which is then held"]
    assert cells_in(list(played("a.gif"))[14], 0, 0) == cells_of(RUN[11])


def test_a_duration_fits_a_whole_array():
    assert shown({"boards": RUN}, duration=2, fps=2) == list(map(cells_of, RUN[::3]))


def test_a_users_life_is_styled_exactly_as_lifegens_own():
    seed = lifegen.Colony((x + 8, y - 8) for x, y in lifegen.pattern("r-pentomino"))
    run = np.zeros((14, 20, 20), bool)
    for board, colony in zip(run, lifegen.generations(seed), strict=False):
        board[tuple(zip(*[(-y, x) for x, y in colony], strict=True))] = True
    style = {"theme": "neon", "tween": 0.5, "graph": True, "numbers": True, "history": True}
    style |= {"caption": "{generation}: {population}", "names": True}
    style["labels"] = [{"text": "here", "arrow": [9, -9]}]
    keys = {"plot_range": [[1, 18], [-18, -1]], "speed": 10, "generations": 13, "rule": "Life"}
    keys |= {"style": style, "size": 300}
    ours = lifegen.frames(seed, **keys)
    for theirs, own in zip(lifegen.frames({"boards": run}, **keys), ours, strict=True):
        assert np.array_equal(theirs, own)


def test_states_take_their_colours_even_if_they_appear_late():
    run = [np.array([[0, 1]]), np.array([[1.0, 0.0]]), np.array([[2, 255]])]
    colours = {1: "red", 2: "blue", 255: "black"}
    lifegen.animate(iter(run), "a.gif", state_colors=colours, grid=False, size=[16, 8])
    assert [colours_in(frame, 0, 0, pitch=8) for frame in played("a.gif")] == [
        {(1, 0): (255, 0, 0)},
        {(0, 0): (255, 0, 0)},
        {(0, 0): (0, 0, 255), (1, 0): (0, 0, 0)},
    ]


@pytest.mark.parametrize(("suffix", "error"), [("apng", 0), ("gif", 5)])
@pytest.mark.parametrize("limits", [None, (-1, 0.5), (2, -2)])
def test_values_go_through_the_colormap_as_in_matplotlib(suffix, error, limits):
    run = np.random.default_rng(2).normal(size=(3, 6, 10))
    run[0, 0, :4] = np.nan, np.inf, -np.inf, 0
    lifegen.animate(run, f"a.{suffix}", colormap="viridis", limits=limits, size=50)
    finite = run[np.isfinite(run)]
    low, high = limits or (finite.min(), finite.max())
    expected = np.rint(255 * matplotlib.colormaps["viridis"]((run - low) / (high - low))[..., :3])
    expected[0, 0, 0] = 255
    frames = np.array(list(played(f"a.{suffix}")))[:, 2::5, 2::5, :3]
    assert np.abs(frames - expected).max() <= error


def test_zoomed_out_a_pixel_shows_the_mean_of_its_values():
    stripes = np.tile([[0.25, 0.75]], (1, 256, 128))
    frame = picture({"boards": stripes}, colormap="gray", limits=[0, 1], size=32)
    assert frame.shape == (32, 32, 3)
    assert np.abs(frame[1:-1].astype(int) - 128).max() <= 1


def test_a_legend_is_a_colour_bar_in_a_gif_with_a_true_background():
    ramp = np.linspace(-1, 1, 600).reshape(1, 20, 30)
    panels = [{"style": {"colormap": name}} for name in ("viridis", "magma")]
    lifegen.animate(ramp, "a.gif", panels=panels, legend=True, size=600, background="#fdfcf0")
    (frame,) = played("a.gif")
    assert frame[0, 0, :3].tolist() == [0xFD, 0xFC, 0xF0]
    colourful = np.ptp(frame[..., :3].astype(int), axis=2) > 60
    bar_row = frame[np.flatnonzero(colourful.sum(axis=1) > 200)[-1], :300, :3].astype(int)
    for end in matplotlib.colormaps["viridis"]([0.0, 1.0], bytes=True)[:, :3]:
        assert np.abs(bar_row - end).max(axis=1).min() < 12


@settings(max_examples=60)
@given(st.integers(0, 3), *4 * [st.integers(-4, 4)])
def test_blocks_are_counted_where_their_cells_lie(shift, x, y, width, height):
    board = np.random.default_rng(3).integers(0, 4, (9, 13), np.uint8)
    window = Window(Box(x, x + abs(width), y - abs(height), y), shift)
    cells = Cells.of_grid(board)
    assert np.array_equal(sum_blocks((board > 0).view(np.uint8), window), cells.count(window))
    assert np.array_equal(find_commonest_states(board, window), cells.states_in(window))


def test_boards_set_the_length_of_a_colony_beside_them():
    config = {"panels": [{"colony": "r-pentomino"}, {"boards": iter(RUN)}]}
    assert len(list(lifegen.frames(config, size=100))) == len(RUN)


def test_a_film_goes_from_a_colony_to_boards_and_pauses_on_the_last():
    scenes = [
        {"colony": "block", "generations": 1},
        {"boards": RUN},
        {"speed": 0, "duration": 0.04},
    ]
    limits = [[-0.5, 9.5], [-5.5, 0.5]]
    frames = shown({"scenes": scenes}, plot_range=limits)
    assert frames == [set(lifegen.pattern("block")), *map(cells_of, RUN), cells_of(RUN[-1])]


def test_a_file_is_a_source_and_is_rendered_again_only_when_it_changes():
    write("sub/a.yaml", "boards: run.npy\nstart: 3\nstyle: {color: black, grid: false}")
    np.save("sub/run.npy", RUN)
    command = "render", "sub/a.yaml", "-o", "a.png", "--set", "output.size=40"
    cli(*command)
    assert cells_in(np.array(Image.open("a.png")), 0, 0) == cells_of(RUN[3])
    cli(*command, "--check")
    np.save("sub/run.npy", ~RUN)
    cli(*command, "--check", status=1)
    facts = json.loads(cli("info", "sub/run.npy", "--at", "2", "--json").stdout)
    assert (facts["boards"], facts["rows"], facts["population"]) == (12, 6, (~RUN[2]).sum())
    assert "cannot run" in cli("evolve", "sub/run.npy", "-n", "1", status=2).stderr


def test_a_gallery_shows_boards_and_passes_over_other_arrays():
    write("in/film.yaml", "scenes: [{card: Hi, duration: 0.1}, {boards: _b.npy}]")
    np.savez("in/a.npz", RUN)
    np.save("in/_b.npy", RUN * 0.5)
    np.save("in/weights.npy", np.zeros(3))
    build = "gallery", "in", "-o", "site", "--set", "size=40", "--set", "grid=false"
    cli_here(*build)
    items = json.loads(Path("site/gallery.json").read_text())["items"]
    assert [(item["name"], item["kind"]) for item in items] == [("a", "boards"), ("film", "boards")]
    frames = islice(played("site/media/a.gif"), 12)
    assert [cells_in(frame, 0, 0) for frame in frames] == list(map(cells_of, RUN))
    cli_here(*build, "--check")


def test_boards_and_a_colony_replace_each_other_in_an_override():
    assert shown({"colony": "block"}, boards=RUN) == list(map(cells_of, RUN))
    assert lifegen.load_config({"boards": RUN}, colony="block").colony.population == 4


def test_a_notebook_shows_boards_that_have_no_path():
    assert "data:image/gif" in lifegen.animate(RUN, size=40)._repr_html_()


def test_a_colormap_of_ones_own_runs_through_the_states_in_order():
    frame = picture({"boards": [[[1, 2, 3, 4, 5]]]}, colormap=["black", "red"], grid=False, size=50)
    assert np.abs(frame[5, 5::10, 0] - np.linspace(0, 255, 5)).max() <= 1


@pytest.mark.parametrize("given", [lambda run: run, list, iter])
def test_masked_integers_are_the_background_as_nan_is(given):
    # The first board alone would pass for states.
    run = np.ma.masked_equal([[[-9999, 200, 220]], [[-9999, 240, 300]]], -9999)
    keys = {"colormap": "viridis", "size": 24}
    masked = list(lifegen.frames({"boards": given(run)}, **keys))
    floats = list(lifegen.frames({"boards": run.astype(float).filled(np.nan)}, **keys))
    assert np.array_equal(masked, floats)
    assert masked[0][4, 4].tolist() == [255, 255, 255]


@pytest.mark.parametrize("width", [2, 4])
@pytest.mark.parametrize("high", [2.0, 1], ids=["values", "states"])
@pytest.mark.parametrize("trail", [0, 3])
def test_zoomed_out_stripes_are_as_sharp_across_as_down(width, high, trail):
    stripes = np.tile(np.arange(32 * width) // width % 2 * high, (32 * width, 1))
    keys = {"colormap": "gray", "size": 32, "trail": trail}
    upright, lying = (picture({"boards": [board]}, **keys) for board in (stripes, stripes.T))
    assert np.array_equal(upright, lying.swapaxes(0, 1))
    assert np.abs(np.diff(lying[:, 5, 0].astype(int))).min() > 200


def test_while_the_last_board_is_held_its_caption_and_trail_stand_still():
    keys = {"speed": 10, "fps": 10, "caption": "Step {generation}", "trail": 4, "size": 120}
    *_, last = lifegen.frames({"boards": RUN[:3]}, **keys)
    *_, held = lifegen.frames({"boards": RUN[:3]}, duration=0.9, **keys)
    assert np.array_equal(held, last)


@pytest.mark.parametrize("grid", ["T10,6", "T10,0", "T10+3,6", "K10*,6", "P10,6"])
def test_numbers_count_across_the_edges_that_the_rule_joins(grid):
    keys = {"rule": f"B3/S23:{grid}", "numbers": True, "size": 300}
    top = 0 if grid == "T10,0" else 3
    colony = lifegen.Colony((x - 5, y + top) for x, y in cells_of(RUN[0]))
    theirs = picture({"boards": RUN}, plot_range=[[-0.5, 9.5], [-5.5, 0.5]], **keys)
    ours = picture(colony, plot_range=[[-5.5, 4.5], [top - 5.5, top + 0.5]], **keys)
    assert np.array_equal(theirs[5:-5, 5:-5], ours[5:-5, 5:-5])

"""Films are decoded, and every frame is compared with the naive Life."""

import json
import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen import LifegenError, load_config
from lifegen.pipeline.planning import plan_config
from tests import oracle
from tests.helpers import ROOT, bare, cells_in, cli, files_under, played, write
from tests.planning import (
    colony_of,
    render_frames,
)

VIEW = (-15, 20, -20, 15)
BLOCK = {(-10, 10), (-9, 10), (-10, 11), (-9, 11)}
ARTICLE = oracle.history(oracle.ARTICLE, 60)
GLIDER = oracle.history(oracle.GLIDER, 20)
EVERY_CUT = [
    ({"generations": 6}, ARTICLE[:6]),
    ({"generations": 4, "speed": 12.5}, [ARTICLE[6 + k // 2] for k in range(8)]),
    ({"duration": 0.16}, [ARTICLE[10 + k // 2] for k in range(4)]),  # at the speed carried on
    ({"duration": 0.12, "speed": 0}, [ARTICLE[12]] * 3),
    ({"generations": 9, "step": 3}, ARTICLE[12:21:3]),
    ({"card": " ", "duration": 0.08}, [set()] * 2),
    ({"generations": 2, "speed": 25}, ARTICLE[21:23]),
    ({"start": 3, "generations": 3}, ARTICLE[3:6]),
    ({"start": 40, "generations": 2}, ARTICLE[40:42]),
    ({"add": sorted(BLOCK), "generations": 3}, oracle.history(ARTICLE[42] | BLOCK, 3)),
    ({"start": 1, "generations": 2}, ARTICLE[1:3]),  # from before the block was added
    ({"rule": "B36/S23", "generations": 9}, oracle.history(ARTICLE[3], 9, "B36/S23")),
    ({"colony": sorted(oracle.GLIDER), "generations": 5}, GLIDER[:5]),
    ({"generations": 3}, GLIDER[5:8]),
]


def film(*scenes, **keys):
    return bare(oracle.ARTICLE, *VIEW, scenes=list(scenes), **keys)


def cells_of(frames):
    return [cells_in(frame, -15, 15) for frame in frames]


def visible(states):
    return [oracle.within(cells, *VIEW) for cells in states]


@pytest.mark.parametrize("format", ["gif", "mp4", "webm", "webp", "apng"])
def test_every_frame_has_the_right_generation_across_every_kind_of_cut(format):
    lifegen.render(film(*(scene for scene, _ in EVERY_CUT)), f"a.{format}")
    assert cells_of(played(f"a.{format}")) == visible(c for _, due in EVERY_CUT for c in due)


@pytest.mark.parametrize("number", range(1, len(EVERY_CUT) + 1))
def test_a_scene_alone_is_as_it_is_in_the_film(number):
    frames = lifegen.frames(film(*(scene for scene, _ in EVERY_CUT)), scene=number)
    assert cells_of(frames) == visible(EVERY_CUT[number - 1][1])


@pytest.mark.parametrize("engine", ["sparse", "tiles", "hashlife"])
def test_ages_and_trails_carry_on_as_if_there_were_no_cut(engine):
    style = {"theme": "neon", "color_by": "age"}
    parts = film({"generations": 17}, {"generations": 1}, {"generations": 22}, style=style)
    whole = film({"generations": 40}, style=style)
    assert np.array_equal(list(lifegen.frames(parts, engine=engine)), list(lifegen.frames(whole)))


def test_a_style_does_not_carry_on():
    scenes = {"generations": 1, "style": {"background": "red"}}, {"generations": 1}
    corners = [tuple(frame[0, 0]) for frame in lifegen.frames(film(*scenes))]
    assert corners == [(255, 0, 0), (255, 255, 255)]


def test_a_fade_mixes_evenly_from_the_last_picture_and_takes_no_extra_time():
    second = {"colony": sorted(BLOCK), "generations": 6, "style": {"background": "#4080c0"}}
    plain, faded = (
        np.array(list(lifegen.frames(film({"generations": 2}, second | keys))), float)
        for keys in ({}, {"fade": 0.16})
    )
    shares = np.array([0, 0, 0.8, 0.6, 0.4, 0.2, 0, 0])[:, None, None, None]
    assert np.abs(faded - (plain * (1 - shares) + plain[1] * shares)).max() <= 1


def test_a_gif_of_several_themes_and_fades_has_the_right_colours():
    scenes = [
        {"generations": 8, "fade": 0.2, "style": {"theme": theme, "title": theme}}
        for theme in ("neon", "paper", "blueprint", "ember")
    ]
    config = {"colony": "r-pentomino", "start": 60, "plot_range": 20, "scenes": scenes}
    lifegen.render(config, "a.gif", size=[240, 160])
    for got, due in zip(played("a.gif"), lifegen.frames(config, size=[240, 160]), strict=True):
        errors = np.abs(got[..., :3].astype(int) - due).max(axis=2)
        assert (np.median(errors), np.percentile(errors, 99) <= 20) == (0, True)


def test_a_pickled_film_draws_any_frame_in_any_order():
    scenes = [scene | {"fade": 0.04} for scene, _ in EVERY_CUT]
    plan = plan_config(load_config(film(*scenes, style={"trail": 3})))
    order = np.random.default_rng(1).permutation(plan.frames).tolist()
    forward = render_frames(plan, range(plan.frames))
    shuffled = render_frames(pickle.loads(pickle.dumps(plan)), order)
    assert np.array_equal(shuffled, [forward[number] for number in order])


def path_of(config):
    """Each frame's centre, in cells, and the logarithm of its zoom."""
    plan = plan_config(load_config(config))
    path = []
    for scene, frame in map(plan.locate, range(plan.frames)):
        (panel,) = plan.scenes[scene].panels
        view, plot = panel.view_at(frame), panel.layout.plot
        centre = view.x + plot.width / view.scale_x / 2, view.y + plot.height / view.scale_y / 2
        path.append([*centre, math.log(view.scale_x)])
    return np.array(path, float)


def test_the_camera_moves_during_a_pause_and_has_no_jolt():
    move = {"duration": 3, "speed": 0, "plot_range": [[10, 19], [-9, 0]]}
    path = path_of(film({"generations": 5}, move, {"generations": 5}))
    assert path[-1] == pytest.approx([14.5, -4.5, math.log(16)], abs=0.05)
    assert np.array_equal(path[5 + 38], path[-1])  # after 1.5 s
    speeds = np.abs(np.diff(path, axis=0))
    assert (np.abs(np.diff(speeds, axis=0)).max(axis=0) < 0.2 * speeds.max(axis=0)).all()


def test_a_move_of_no_time_is_a_cut():
    path = path_of(film({"generations": 2}, {"generations": 2, "plot_range": 4, "move": 0}))
    assert len({tuple(row) for row in path}) == 2


def test_a_keyframe_can_ask_for_all_of_its_generation():
    keyframes = [{"at": 0, "range": "auto"}, {"at": 200, "range": "all"}]
    (panel,) = plan_config(load_config("r-pentomino", plot_range=keyframes)).panels
    cells = set(lifegen.evolve(colony_of(panel), 200))
    first, last = (panel.view_at(n).window(panel.layout.plot).cells for n in (0, 200))
    assert (first.side < 15, oracle.within(cells, *last)) == (True, cells)


def test_the_grid_keeps_its_weight_while_the_camera_moves():
    keyframes = [{"at": 0, "range": [[0, 30], [0, 30]]}, {"at": 40, "range": [[3, 33], [1, 31]]}]
    frames = lifegen.frames({"colony": []}, plot_range=keyframes, size=350, grid_color="black")
    ink = [255 - frame.mean() for frame in frames]
    assert np.ptp(ink) < 0.04 * np.mean(ink)


@pytest.mark.parametrize("size", [[640, 360], [360, 640]])
def test_text_keeps_its_place_and_a_safe_margin(size):
    style = {"title": "Title", "caption": "Caption", "grid": False}
    ranges = [5, [[0, 90], [0, 5]], [[0, 5], [0, 90]]]
    scenes = [{"colony": [], "generations": 1, "plot_range": r} for r in ranges]
    card = {"card": "A long heading, which has to wrap", "subtitle": "and more", "duration": 0.04}
    *frames, card = lifegen.frames({"scenes": [*scenes, card], "style": style}, size=size)
    assert all(np.array_equal(frame, frames[0]) for frame in frames)
    for frame in (frames[0], card):
        places = np.argwhere(frame[..., 0] < 200) / frame.shape[:2]
        assert 0.05 <= places.min() < places.max() <= 0.95
    assert (places.min(axis=0) + places.max(axis=0)) / 2 == pytest.approx([0.5, 0.5], abs=0.02)


def test_far_cells_are_bright():
    gliders = [{"name": "glider", "at": [100 * n, 37 * n]} for n in range(-9, 10)]
    frame = next(lifegen.frames({"colony": gliders}, plot_range=1500, size=300, theme="dark"))
    assert (frame[..., 1] > 180).sum() >= 19


def test_a_still_is_the_first_frame_with_cells():
    config = film({"card": "Hello"}, {"start": 7, "generations": 3, "fade": 0.1})
    lifegen.render(config, "a.png")
    assert cells_in(np.array(Image.open("a.png")), -15, 15) == ARTICLE[7]


def test_a_film_fits_a_budget_and_keeps_its_length():
    config = film({"generations": 40}, {"generations": 20, "fade": 0.4}, style={"theme": "neon"})
    budget = lifegen.render(config, "a.gif").paths[0].stat().st_size * 2 // 3
    assert lifegen.render(config, "a.gif", max_size=budget).notes
    assert Path("a.gif").stat().st_size <= budget
    assert len(list(played("a.gif"))) == 60


MISTAKES = """\
output: {audio: missing.mp3}
scenes:
  - {duration: 2}
  - {colony: glider, duration: 1, fade: 2}
  - {speed: 0}
  - {card: Hello, colony: glider}
  - {colony: glider, sped: 3}
  - {colony: glider, output: {fps: 3}}
  - {subtitle: Alone, duration: 1}
"""


def test_every_mistake_in_a_film_is_reported_with_its_line():
    said = re.findall("error: .*", cli("render", write("a.yaml", MISTAKES), status=2).stderr)
    causes = ["missing.mp3", "no colony to carry on", "longer than the scene", "needs a `duration`"]
    causes += ["no `colony`", "did you mean 'speed'", "top level", "needs a `card`"]
    for message, line, cause in zip(said, [1, 3, 4, 5, 6, 7, 8, 9], causes, strict=True):
        assert message.startswith(f"error: a.yaml:{line}:")
        assert cause in message
    assert files_under() == ["a.yaml"]


@pytest.mark.parametrize(
    ("scenes", "cause"),
    [
        ([], "1 to 1,000 scenes"),
        ([{"generations": 1}] * 1001, "1 to 1,000 scenes"),
        ([{"generations": 600_000}] * 2, "1,000,000 frames"),
        (["glider"], "a scene, such as"),
    ],
)
def test_limits_on_scenes(scenes, cause):
    with pytest.raises(LifegenError, match=cause):
        load_config(film(*scenes))


def test_info_lists_the_scenes():
    facts = json.loads(cli("info", ROOT / "configs/explainer.yaml", "--json").stdout)
    scenes = facts["scenes"]
    assert 60 <= facts["duration"] <= 120
    ends = np.cumsum([scene["duration"] for scene in scenes])
    assert [scene["begins"] for scene in scenes] == pytest.approx([0, *ends[:-1]])
    gun = next(n for n, scene in enumerate(scenes) if scene["name"] == "The gun")
    assert [(s["start"], s["generations"]) for s in scenes[gun : gun + 2]] == [(0, 0), (0, 30)]


def test_the_explainers_eater_survives():
    plan = plan_config(load_config(ROOT / "configs/explainer.yaml", size="240p"))
    panel = next(panel for panel in plan.panels if len(panel.source.simulation.eras) > 1)
    assert lifegen.identify(lifegen.evolve(colony_of(panel), 120)).kind == "oscillator"


def test_a_scene_does_not_replace_its_film_and_any_change_makes_it_stale():
    cli("new", "a.yaml", "--film")
    small = "--set", "output.size=[64, 48]", "--set", "output.fps=5"
    cli("render", "a.yaml", "--scene", "faster", *small)
    cli("render", "a.yaml", *small)
    assert files_under("output") == ["a-scene-3.mp4", "a.mp4"]
    cli("render", "a.yaml", "--check", *small)
    cli("render", "a.yaml", "--check", *small, "--set", "scenes.2.fade=0.4", status=1)
    assert "did you mean" in cli("render", "a.yaml", "--scene", "fastr", status=2).stderr


def test_a_gallery_takes_a_film_and_its_config_renders_the_same_frames():
    write("in/row.rle", "10o!")
    scenes = "[{colony: row.rle, generations: 4}, {add: glider, generations: 3}, {card: End}]"
    write("in/a.yaml", f"scenes: {scenes}\noutput: {{size: [80, 60]}}")
    cli("gallery", "in/a.yaml", "-o", "site")
    due = list(lifegen.frames("in/a.yaml"))
    assert len(list(played("site/media/a.mp4"))) == len(due)
    assert np.array_equal(list(lifegen.frames("site/media/a.yaml")), due)

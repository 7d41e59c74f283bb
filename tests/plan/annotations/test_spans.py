"""When labels, titles and captions are shown, and how they fade, as seen in the frames."""

import cProfile
import math
import pstats
import random
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen import LifegenError
from tests.helpers import bare, cli, picture, played, write
from tests.planning import plan_source

MARK = {"cells": [0, 0], "color": "red"}  # Its border is pure red.
BOX = {"box": [[-2, 2], [-2, 2]], "color": "red"}


def film(*scenes, **settings):
    """Return a film of an empty plot, at 10 frames a second."""
    config = bare(set(), -3, 3, -3, 3, 20, {"text_color": "red"}, {"fps": 10}, **settings)
    return config | {"scenes": [{"duration": 1, "speed": 5} | scene for scene in scenes]}


def labelled(*labels, **keys):
    return {"style": {"labels": list(labels)}, **keys}


def redness_of(frame):
    return (255 - frame[..., 1].astype(float)) / 255


def opacities(config, **settings):
    """Return how much red each frame has, as a share of the most that any has."""
    amounts = np.array([redness_of(frame).sum() for frame in lifegen.frames(config, **settings)])
    return amounts / max(1, amounts.max())


def frames_showing(config):
    return np.flatnonzero(opacities(config)).tolist()


@pytest.mark.parametrize(
    ("times", "frames"),
    [
        ({"from": "0.3s", "to": "0.7s"}, range(3, 7)),
        ({"from": "0:00.21", "to": "710ms"}, range(3, 8)),
        ({"from": 1, "to": 2}, range(2, 6)),
        ({"from": 1, "to": "0.5s"}, range(2, 5)),
        ({"from": "0.1s", "to": 3}, range(1, 8)),
        ({"from": "0.9s", "to": "1min"}, range(9, 10)),
        ({"from": "2s"}, range(0)),
    ],
    ids=str,
)
@pytest.mark.parametrize("key", ["labels", "title", "caption"])
def test_it_shows_from_the_first_frame_at_or_after_from_until_to(key, times, frames):
    entry = MARK if key == "labels" else {"text": "H"}
    assert frames_showing(film({"style": {key: [entry | times]}})) == list(frames)


@pytest.mark.parametrize("seed", range(10))
def test_times_count_from_the_scenes_start_at_any_speed(seed):
    generator = random.Random(seed)
    start, stop = sorted(generator.sample(range(100), 2))
    label = MARK | {"from": f"{start}0ms", "to": f"{stop}0ms"}
    speed = generator.choice([0, 3, 100, [1, 50]])
    expected = range(10 + math.ceil(start / 10), 10 + math.ceil(stop / 10))
    assert frames_showing(film({}, labelled(label, speed=speed), {})) == list(expected)


def test_a_first_hold_counts_as_time():
    config = film(labelled(MARK | {"from": "1.2s", "to": "1.4s"}))
    assert np.flatnonzero(opacities(config, hold=[1, 0])).tolist() == [2, 3]


@pytest.mark.parametrize("key", ["labels", "title", "caption"])
def test_a_fade_is_taken_from_its_own_time(key):
    entry = (MARK if key == "labels" else {"text": "H"}) | {"from": "0.1s", "to": "0.9s"}
    expected = [0, 0.25, 0.5, 0.75, 1, 1, 0.75, 0.5, 0.25, 0]
    own = film({"style": {key: [entry | {"fade": 0.3}]}})
    from_style = film({"style": {key: [entry], "text_fade": 0.3}})
    assert opacities(own) == pytest.approx(expected, abs=0.05)
    assert np.array_equal(opacities(own), opacities(from_style))


def test_a_long_fade_still_lets_it_be_seen_whole():
    frames = list(lifegen.frames(film(labelled(MARK | {"to": "0.5s", "fade": 9}))))
    assert np.array_equal(frames[2], picture(film(labelled(MARK))))


def test_an_arrow_and_a_box_are_drawn_from_start_to_end():
    arrow = {"at": [-3, 0], "arrow": [3, 0], "color": "red", "fade": 0.6, "size": 3}
    frames = map(redness_of, lifegen.frames(film(labelled(arrow))))
    columns = [np.flatnonzero(frame.any(axis=0)) for frame in frames]
    assert {int(each.min()) for each in columns} == {10}
    assert (np.diff([each.max() for each in columns[:7]]) > 0).all()

    frames = list(map(redness_of, lifegen.frames(film(labelled(BOX | {"fade": 0.6})))))
    middles = [(19, 70), (70, 120), (120, 70), (70, 19)]  # of the top, right, bottom and left
    sides = [[bool(frame[middle]) for middle in middles] for frame in frames]
    assert (sides[0], sides[6]) == ([True, False, False, False], 4 * [True])
    assert all(each == sorted(each, reverse=True) for each in sides)


@pytest.mark.parametrize("style", [{"title": "H"}, {"caption": "H"}, {"labels": [MARK]}], ids=str)
def test_what_is_on_both_sides_of_a_cut_does_not_fade_there(style):
    scene = {"style": style | {"text_fade": 0.1}}
    expected = [0.5, *18 * [1], 0.5, *10 * [0], 0.5, *9 * [1]]
    config = film(scene, scene, {}, scene)
    assert opacities(config) == pytest.approx(expected, abs=0.05)
    whole = list(lifegen.frames(config))
    for number in (1, 2, 4):
        assert np.array_equal(
            list(lifegen.frames(config, scene=number)), whole[10 * number - 10 :][:10]
        )


@pytest.mark.parametrize(
    "scene_with",
    [
        lambda text: {"card": text, "speed": None},
        lambda text: {"style": {"title": text}},
        lambda text: {"style": {"title": text}, "panels": {"start": [0, 1]}},
    ],
    ids=["card", "title", "grid"],
)
def test_a_cross_fade_never_prints_one_fading_title_over_another(scene_with):
    def frames_after(first):
        config = film(scene_with(first), scene_with("ii") | {"fade": 0.5})
        return list(lifegen.frames(config, text_fade=0.2))

    frames, others = frames_after("WW"), frames_after("OO")
    assert not np.array_equal(frames[9], others[9])
    assert np.array_equal(frames[10:], others[10:])


def test_a_list_of_captions_keeps_its_space_and_the_later_one_wins():
    captions = [{"text": "A"}, {"text": "B\nB", "from": "0.3s", "to": "0.6s"}]
    frames = np.array(
        list(lifegen.frames(film({"colony": "block", "style": {"caption": captions}})))
    )
    assert np.array_equal(frames[:3], frames[6:9])
    assert np.array_equal(frames[3], picture(film({"colony": "block"}), caption="B\nB"))
    assert np.array_equal(frames[0, :80], frames[3, :80])


def test_a_still_and_a_loop_show_the_themes_labels_whole():
    settings = {"theme": "cinema", "labels": [BOX], "size": 200}
    lifegen.render("blinker", ["a.png", "b.gif"], **settings)
    lifegen.render("blinker", "c.png", generations=50, **settings)
    for pixels in [
        *(np.array(Image.open(name).convert("RGB")) for name in ("a.png", "c.png")),
        *played("b.gif"),
    ]:
        assert (pixels[..., :3] == (255, 0, 0)).all(axis=2).sum() > 200


def test_a_timed_label_tracks_from_when_it_appears():
    label = MARK | {"from": "0.4s", "track": [1, 0]}
    frames = list(lifegen.frames(film(labelled(label))))
    centres = [np.flatnonzero(redness_of(frames[n]).any(axis=0)).mean() for n in (4, 6, 8)]
    assert centres == pytest.approx([69.5, 89.5, 109.5], abs=1)


def test_a_list_of_captions_can_be_set_from_the_command_line():
    timed = ["--set", "style.caption=[{text: 'A: b', to: 1s}]", "--set", "style.caption.1.to=2s"]
    cli("render", "glider", "-oa.gif", "--set", "duration=3", "--set", "output.size=80", *timed)
    lifegen.render("glider", "b.gif", duration=3, size=80, caption=[{"text": "A: b", "to": "2s"}])
    assert np.array_equal(list(played("a.gif")), list(played("b.gif")))
    (panel,) = plan_source("glider", duration=3, caption={"text": "A", "to": "2s"}).panels
    assert (panel.overlays[0].span.frames, panel.timeline.fps) == (range(48), Fraction(24))


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("labels: [{cells: [0, 0], from: 3s, to: 1s}]", r"'to' \(1 s\) is before 'from' \(3 s\)"),
        ("labels: [{cells: [0, 0], from: 1s, to: 1s}]", r"'to' \(1 s\) .* never shown"),
        (
            "labels: [{cells: [0, 0], from: 30, to: 1s}]",
            r"is before 'from' \(generation 30, at 3 s",
        ),
        ("caption: [{text: a, from: 3s, to: 5}]", r"'to' \(generation 5, at 0.55 s\) is before"),
        ("title: [{text: a, from: 9, to: 5}]", r"'to' \(5\) is before 'from' \(9\)"),
        ("title: [{text: a, from: 2.5}]", r"a time with a unit, such as 2.5s, not '2.5'"),
        ("title: [{text: a, from: -1s}]", r"expected up to 1,000,000 seconds"),
        ("title: [{from: 1}]", r"'text' is required"),
        ("title: [{text: a, form: 1}]", r"did you mean 'from'"),
        ("labels: [{text: a, at: [0, 0], dim: 0.5}]", r"`dim` needs a `box` or `cells`"),
    ],
)
def test_a_mistake_is_reported_with_its_line(style, message):
    write("a.yaml", f"colony: glider\nduration: 4\nspeed: 10\nstyle:\n  {style}\n")
    with pytest.raises(LifegenError, match=f"^a.yaml:5:.*{message}"):
        lifegen.render("a.yaml", "a.gif")


def test_a_caption_that_is_never_shown_gets_a_note():
    captions = [{"text": "Now"}, {"text": "Later", "from": "9s"}]
    plan = plan_source("glider", generations=8, caption=captions)
    assert plan.notes == ("the text 'Later' is never shown; check its `from` and `to`",)


def test_so_does_the_title_of_a_grid_and_the_rest_are_counted():
    titles = [{"text": "Now"}, *({"text": f"Later {n}", "from": "9s"} for n in range(7))]
    plan = plan_source({"panels": [{"colony": "block"}] * 2}, generations=8, title=titles)
    assert "'Later 0' is never shown" in plan.notes[0]
    assert plan.notes[5:] == ("2 more texts are never shown",)


def test_a_frame_takes_no_more_work_for_the_labels_that_are_not_due():
    def count_calls(count):
        labels = [{"text": "a", "at": [0, 3], "from": n, "to": n} for n in range(count)]
        frames = lifegen.frames("blinker", generations=300, plot_range=5, size=60, labels=labels)
        next(frames)
        with cProfile.Profile() as profile:
            for _ in range(10):
                next(frames)
        return pstats.Stats(profile).total_calls

    assert count_calls(300) < 1.1 * count_calls(20)

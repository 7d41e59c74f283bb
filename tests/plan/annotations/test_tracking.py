"""A label's `track: auto`."""

from fractions import Fraction

import numpy as np
import pytest

import lifegen
from tests.planning import plan_panel, plan_source, render_frames

QUARTER = Fraction(1, 4)
SHIPS = ["glider", {"name": "lwss", "at": [0, 20]}, {"name": "block", "at": [20, 0]}]


@pytest.mark.parametrize(
    ("keys", "track"),
    [
        ({"arrow": [1, -1], "text": "a"}, (QUARTER, -QUARTER)),
        ({"box": [[-2, 6], [15, 22]]}, (-2 * QUARTER, 0)),
        ({"cells": [[20, 0]]}, (0, 0)),
        ({"at": [1, 2], "text": "a"}, (QUARTER, -QUARTER)),
        ({"at": [0, 20], "arrow": [11, -11], "from": 40}, (QUARTER, -QUARTER)),
    ],
)
def test_a_label_takes_the_velocity_of_what_it_marks(keys, track):
    plan = plan_source({"colony": SHIPS}, generations=60, labels=[keys | {"track": "auto"}])
    assert (plan.panels[0].labels[0].track, plan.warnings) == (track, ())


def test_it_is_drawn_as_the_velocity_typed_by_hand_would_be():
    def render(track):
        label = {"text": "a glider", "arrow": [24, -10], "from": 30, "track": track}
        settings = {"generations": 50, "speed": 10, "tween": 1, "size": 200}
        return list(lifegen.frames("gosper-gun", labels=[label], **settings))

    assert np.array_equal(render("auto"), render(["1/4", "-1/4"]))


def test_with_no_from_it_starts_with_its_scene_and_carries_on_into_the_next():
    style = {"labels": [{"box": [[10, 12], [-12, -10]], "track": "auto"}]}
    scenes = [
        {"generations": 40},
        {"generations": 80, "style": style},
        {"duration": 1, "style": style},
    ]
    plan = plan_source({"colony": "glider", "scenes": scenes})
    assert [panel.labels[0].drift(120) for panel in plan.panels[1:]] == 2 * [(20, -20)]


def test_on_a_puffer_it_follows_the_whole_colony():
    labels = [{"box": [[0, 26], [-6, 0]], "track": "auto"}]
    assert plan_panel("puffer-1", generations=20, labels=labels).labels[0].track == (0, 2 * QUARTER)


@pytest.mark.parametrize(
    ("place", "cause"), [([9, 9], "nothing is there"), ([1, -1], "what is there is still reacting")]
)
def test_with_nothing_to_follow_there_is_a_warning(place, cause):
    labels = [{"text": "Here", "arrow": place, "track": "auto"}]
    plan = plan_source("r-pentomino", generations=9, plot_range=15, labels=labels)
    start = "the label 'Here' has `track: auto`, but stays still: at generation 0, "
    assert plan.warnings == (start + cause,)


def test_a_label_ends_when_its_object_is_destroyed():
    colony = ["gosper-gun", {"name": "eater", "at": [36, -22]}]
    label = {"text": "a glider", "arrow": [24, -10], "from": 30, "track": "auto", "color": "red"}
    scenes = [{"generations": 120}, {"generations": 2}, {"generations": 2}]
    plan = plan_source({"colony": colony, "scenes": scenes}, labels=[label], plot_range=60)
    (warning,) = plan.warnings
    assert "ends early, as its object is gone by generation" in warning
    frames = render_frames(plan, [29, 30, 70, 100, 119, 120, 123])
    is_shown = [(frame[..., 0] > frame[..., 2].astype(int) + 80).any() for frame in frames]
    assert is_shown == [False, True, True, False, False, False, False]
    assert not plan_source(
        {"colony": colony}, generations=150, labels=[label | {"to": 70}]
    ).warnings

import numpy as np
import pytest

import lifegen
from lifegen import LifegenError, load_config
from tests import oracle
from tests.helpers import bare, picture, write

PITCH = 20
BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}


def red_in(frame):
    """The pixels of a red label, in cell coordinates."""
    rows, columns = np.nonzero(frame[..., 0].astype(int) - frame[..., 1] > 60)
    return np.stack([(columns + 0.5) / PITCH - 10.5, 10.5 - (rows + 0.5) / PITCH], axis=1)


def marks(label, colony=(), generations=1):
    style = {"labels": [label | {"color": "red"}]}
    config = bare(set(colony), -10, 10, -10, 10, PITCH, style, generations=generations)
    return [red_in(frame) for frame in lifegen.frames(config)]


def extent(points):
    return [*points.min(axis=0), *points.max(axis=0)]


def test_a_box_goes_round_its_cells_and_its_words_sit_outside():
    box = {"box": [[-2, 3], [0, 1]]}
    (outline,), (both,) = marks(box), marks(box | {"text": "a box"})
    assert extent(outline) == pytest.approx([-2.5, -0.5, 3.5, 1.5], abs=0.1)
    assert not (np.abs(both - [0.5, 0.5]) < [2.9, 0.9]).all(axis=1).any()
    assert both[:, 1].max() > 2


def test_a_boxs_words_take_the_side_that_is_free_of_cells():
    wall = {(x, y) for x in range(-9, 10) for y in (2, 3)}
    (both,) = marks({"box": [[-2, 3], [0, 1]], "text": "a box"}, wall)
    assert (both[:, 1].max() < 1.7, both[:, 1].min() < -1) == (True, True)


def test_highlighted_cells_live_or_dead():
    cells = {(0, 0), (5, -3)}
    (points,) = marks({"cells": sorted(cells)}, BLOCK)
    places, counts = np.unique(points.round(), axis=0, return_counts=True)
    assert {tuple(place) for place in places[counts > PITCH**2 / 2].tolist()} == cells


def test_an_arrow_reaches_an_empty_place_and_stops_short_of_cells():
    arrow = {"at": [-8, 1], "arrow": [1, 1]}
    (free,), (crowded,) = marks(arrow), marks(arrow, BLOCK)
    assert extent(free)[::2] == pytest.approx([-8, 1], abs=0.15)
    assert -1 < crowded[:, 0].max() < -0.5


def test_words_with_an_arrow_find_their_own_place():
    (points,) = marks({"text": "a block", "arrow": [0.5, 0.5]}, BLOCK)
    distances = np.abs(points - 0.5).max(axis=1)
    assert 1 < distances.min() < 1.6 < 3 < distances.max()


def test_a_label_drifts_from_its_first_generation_and_keeps_steady():
    label = {"at": [-6, 1], "arrow": [1.5, 0.5], "from": 2, "to": 10, "track": ["1/4", "-1/4"]}
    frames = marks(label, oracle.GLIDER, generations=12)
    assert [bool(len(points)) for points in frames] == [2 <= n <= 10 for n in range(12)]
    for n in range(3, 11):
        assert extent(frames[n] - [(n - 2) / 4, (2 - n) / 4]) == pytest.approx(
            extent(frames[2]), abs=0.06
        )


def test_size_scales_the_words_and_a_digit_is_centred():
    (small,), (large,) = (marks({"text": "1", "at": [3, -2], "size": size}) for size in (1, 2))
    assert np.ptp(large[:, 1]) == pytest.approx(2 * np.ptp(small[:, 1]), abs=0.15)
    assert (large.min(axis=0) + large.max(axis=0)) / 2 == pytest.approx([3, -2], abs=0.04)


def test_an_automatic_range_takes_in_a_box():
    frame = picture("block", labels={"box": [[20, 22], [0, 2]], "color": "red"}, size=200)
    assert len(red_in(frame)) > 50


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("{box: [[3, 1], [0, 1]]}", "from 3 to 1 is reversed"),
        ("{color: red}", "needs `text`, `box` or `cells`"),
        ("{text: hello}", "needs a place"),
        ("{cells: [0, 0], color: rde}", "unknown colour 'rde'"),
    ],
)
def test_a_mistake_in_a_label_names_its_line(label, cause):
    with pytest.raises(LifegenError, match=f"a.yaml:4:.*{cause}"):
        load_config(write("a.yaml", f"colony: block\nstyle:\n  labels:\n    - {label}"))


def test_the_limit_on_labels():
    with pytest.raises(LifegenError, match="the limit is 10,000"):
        load_config("block", labels=[{"cells": [0, 0]}] * 10_001)


def test_a_field_in_a_title_earns_a_hint_and_no_warning():
    result = lifegen.render("block", "a.png", title="At {generation}")
    assert ("only a caption fills it in" in result.notes[0], result.warnings) == (True, [])


def test_a_tracking_label_glides_while_cells_tween():
    label = {"box": [[-6, -4], [0, 2]], "track": [1, 0], "color": "red"}
    style = {"labels": [label], "tween": 1}
    config = bare(BLOCK, -10, 10, -10, 10, PITCH, style, generations=3, speed=5)
    lefts = [extent(red_in(frame))[0] for frame in lifegen.frames(config)]
    assert np.diff(lefts[:11]) == pytest.approx([0.2] * 10, abs=0.01)


@pytest.mark.parametrize("at", [[2, 0], [10, 0], [0, 1]])
def test_words_that_would_cover_their_arrows_target_move_aside(at):
    words = {"text": "a block that stays just as it is", "size": 2, "at": at}
    style = {"labels": [words | {"arrow": [0.5, 0.5], "color": "red"}]}
    frame = picture(bare(BLOCK, -10, 10, -10, 10, PITCH, style, generations=1))
    assert (frame[9 * PITCH : 11 * PITCH, 10 * PITCH : 12 * PITCH] == 0).all()
    assert np.abs(red_in(frame) - 0.5).max(axis=1).min() < 1.6  # The arrow's tip is beside it.


@pytest.mark.parametrize(
    ("keys", "hint"),
    [({}, ""), ({"track": [1, 0]}, "; its `track` counts from generation 0, which `from` sets")],
)
def test_a_label_that_is_never_in_view_gets_a_warning_and_is_not_drawn(keys, hint):
    label = {"text": "far", "at": [50, 0], "arrow": [60, 0], "cells": [[60, 0]]} | keys
    config = bare(BLOCK, -4, 4, -4, 4, style={"labels": [label]}, generations=2)
    assert lifegen.render(config, "a.gif").warnings == [f"the label 'far' is never in view{hint}"]
    assert np.array_equal(picture(config), picture(config, labels=[]))

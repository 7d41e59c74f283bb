"""Cropping a part, running it backwards, and finding the reactions of a sheet."""

import random

import pytest

import lifegen
from lifegen.analysis.syntheses import find_reactions
from tests import oracle
from tests.helpers import CORPUS, needs_corpus, write
from tests.planning import plan_panel

OBJECTS = ["glider", "glider", "lwss", "block", "pulsar", "pentadecathlon", "copperhead", "toad"]
# Two gliders that make a block.
COLLISION = [{"name": "glider"}, {"name": "glider", "rotate": 180, "at": [7, -7]}]


def colony_of(parts, **keys):
    return lifegen.load_config({"colony": parts, **keys}).colony


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T90,70"])
def test_rewinding_is_undone_by_running_forwards_or_else_is_refused(rule):
    dice = random.Random(rule)
    rewound = 0
    for _ in range(25):
        parts = [
            {
                "name": dice.choice(OBJECTS),
                "rotate": dice.choice([0, 90, 180, 270]),
                "advance": dice.randrange(8),
                "at": [22 * column - 22, dice.randrange(-9, 9)],
            }
            for column in range(3)
        ]
        cells = set(colony_of(parts, rule=rule))
        generations = dice.randrange(1, 60)
        try:
            earlier = colony_of({"cells": sorted(cells), "advance": -generations}, rule=rule)
        except lifegen.LifegenError as error:
            assert "advance: " in str(error)
        else:
            assert oracle.run(set(earlier), generations, rule) == cells
            rewound += 1
    assert rewound >= 12


def test_a_ship_can_be_rewound_a_very_long_way():
    far = colony_of({"name": "glider", "advance": -(4 * 10**12)})
    assert set(far) == oracle.moved(set(lifegen.pattern("glider")), -(10**12), 10**12)


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("{name: r-pentomino, advance: -1}", "x 0…2, y -2…0 are still reacting"),
        ("{name: gosper-gun, advance: -30}", "are a gun"),
        ("{text: 2o$2o8$9bo$10bo$8b3o!, advance: -40}", "would meet each other"),
        ("{name: glider, crop: [[5, 9], [0, 1]]}", "no live cell in x 5…9, y 0…1"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_line(part, cause):
    config = write("a.yaml", f"colony:\n  - {{name: block, at: [90, 0]}}\n  - {part}\n")
    with pytest.raises(lifegen.LifegenError, match=f"a.yaml:3.*{cause}"):
        lifegen.render(config, "a.png")


def test_a_crop_comes_before_everything_else():
    gun = set(lifegen.pattern("gosper-gun"))
    part = {"name": "gosper-gun", "crop": [[0, 17], [-8, 0]], "advance": 5, "at": [3, 4]}
    expected = oracle.moved(oracle.run(oracle.within(gun, 0, 17, -8, 0), 5), 3, 4)
    assert set(colony_of(part)) == expected
    halves = [
        {"name": "gosper-gun", "crop": [span, [-9, 0]], "color": colour}
        for span, colour in [([0, 17], "red"), ([18, 35], "blue")]
    ]
    assert set(colony_of(halves)) == gun


def test_ships_that_are_about_to_collide_are_still_ships():
    first, second = (oracle.run(set(colony_of(part)), 3) for part in COLLISION)
    assert min(max(abs(x - u), abs(y - v)) for x, y in first for u, v in second) == 2
    assert [each.name for each in lifegen.objects(first | second)] == ["glider", "glider"]


def test_a_sheets_reactions_are_found_without_the_results_that_stand_by():
    one = set(colony_of(COLLISION))
    result = oracle.run(one, 100)
    corners = [(0, 0), (60, 0), (0, -50)]
    sheet = set().union(
        *(oracle.moved(one, x, y) | oracle.moved(result, x + 25, y) for x, y in corners)
    )
    colony = lifegen.Colony(sheet)
    reactions = find_reactions(colony, lifegen.identify(colony))
    assert [set(each.colony) for each in reactions] == [oracle.moved(one, *at) for at in corners]


@needs_corpus
def test_the_synthesis_of_a_gun_is_eight_gliders_and_is_shown_from_its_start():
    path = CORPUS / "rle/gosperglidergun_synth.rle"
    assert [each.name for each in lifegen.objects(lifegen.read_pattern(path))] == ["glider"] * 8
    timeline = plan_panel(path).timeline
    assert (timeline.start, timeline.is_loop) == (0, False)
    assert timeline.last >= 120
    assert plan_panel("gosper-gun").timeline.is_loop

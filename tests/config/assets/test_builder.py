import pytest

from lifegen import load_config
from tests import oracle
from tests.helpers import write

ROW = {(0, 0), (1, 0)}


def cells(colony):
    return set(load_config(write("c.yaml", f"colony: {colony}")).colony)


@pytest.mark.parametrize(
    "colony",
    [
        "[[0, 0], [1, 0], [0, 0]]",
        "{{0, 0}, {1, 0}}",
        "[(0, 0), (1, 0)]",
        "\n  - (0, 0)\n  - [1, 0]",
        "{cells: {{0, 0}, {1, 0}}}",
        "2o!",
        "|\n  #C pasted\n  x = 2, y = 1\n  2o!",
        "\n  x = 2, y = 1, rule = B3/S23\n  2o!",
        "|\n  OO\n  ..",
        "{text: xp1_11}",
        "pair.rle",
        "{file: pair.rle}",
        "[o!, {text: o!, at: [1, 0]}]",
    ],
)
def test_every_form(colony):
    write("pair.rle", "2o!")
    assert cells(colony) == ROW


def test_a_part_is_advanced_flipped_rotated_then_placed():
    part = (
        f"{{at: [10, 20], rotate: 90, flip: x, advance: 3, cells: {[*map(list, oracle.GLIDER)]}}}"
    )
    assert cells(part) == {(10 - y, 20 - x) for x, y in oracle.run(oracle.GLIDER, 3)}
    assert cells("{cells: [[2, 1]], flip: y, rotate: -90}") == {(-1, -2)}


def test_a_soups_cells_never_change():
    assert sorted(cells("{soup: {size: [4, 3], density: 0.5, seed: 1}}")) == [
        (-2, 0),
        (-1, -1),
        (-1, 0),
        (0, 1),
        (1, 0),
    ]
    assert cells("{soup: {size: 9, seed: 1}}") != cells("{soup: {size: 9, seed: 2}}")
    assert len(cells("{soup: {size: 200, density: 0.25}}")) == pytest.approx(10_000, rel=0.03)


def test_a_pattern_is_centred_on_a_grid_that_it_would_miss():
    assert load_config("gosper-gun", rule="B3/S23:P40,12").colony.bounds == ((-18, 17), (-4, 4))
    assert (
        len(
            load_config(
                {"colony": {"soup": {"size": [6, 5], "density": 1}}}, rule="Life:P6,5"
            ).colony
        )
        == 30
    )


def test_the_rule_is_the_patterns_unless_the_config_gives_one():
    assert load_config("replicator").colony.rule == "B36/S23"
    assert load_config("replicator", rule="Life").colony.rule == "B3/S23"

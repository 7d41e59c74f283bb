"""A scene's `remove`."""

import random

import pytest

import lifegen
from lifegen import LifegenError
from tests import oracle
from tests.helpers import bare, cells_in, cli, played, write

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}


def film(cells, *scenes):
    return bare(cells, -20, 20, -20, 20) | {"scenes": [{"generations": 3} | s for s in scenes]}


@pytest.mark.parametrize("seed", range(8))
def test_boxes_are_cleared_before_parts_are_added(seed):
    generator = random.Random(seed)
    cells = {(generator.randint(-8, 8), generator.randint(-8, 8)) for _ in range(120)}
    boxes = [
        [sorted(generator.choices(range(-8, 9), k=2)) for _ in "xy"] for _ in range(1 + seed % 3)
    ]
    (x, _), (y, _) = boxes[0]
    second = {"remove": boxes if len(boxes) > 1 else boxes[0], "add": [[x, y]]}
    lifegen.render(film(cells, {}, second), "a.gif")
    for number, frame in enumerate(played("a.gif")):
        if number == 3:
            for (x0, x1), (y0, y1) in boxes:
                cells = {
                    cell for cell in cells if not (x0 <= cell[0] <= x1 and y0 <= cell[1] <= y1)
                }
            cells.add((x, y))
        assert cells_in(frame, -20, 20) == cells
        cells = oracle.step(cells)
    assert number == 5


def test_it_works_on_a_new_colony_and_going_back_undoes_it():
    everything = [[-9, 9], [-9, 9]]
    config = film(BLOCK, {"remove": [[0, 0], [0, 0]]}, {"remove": everything}, {"start": 1})
    frames = [cells_in(frame, -20, 20) for frame in lifegen.frames(config)]
    assert frames[::3] == [BLOCK - {(0, 0)}, set(), BLOCK]


def test_it_clears_every_panel_and_counts_in_the_fingerprint():
    config = "scenes:\n- {colony: block, panels: {start: [0, 1]}}\n- {remove: [[0, 1], [-1, 0]]}\n"
    cli("render", write("a.yaml", config), "-oa.gif", "--set", "style.grid=false")
    assert list(played("a.gif"))[-1].min() == 255
    write("a.yaml", config.replace("[0, 1], [-1", "[0, 0], [-1"))
    cli("render", "a.yaml", "-oa.gif", "--set", "style.grid=false", "--check", status=1)


def test_an_empty_box_gets_a_warning():
    result = lifegen.render(film(BLOCK, {}, {"remove": [[5, 6], [0, 1]]}), "a.gif")
    (warning,) = result.warnings
    assert warning.startswith("scene 2: `remove` finds no live cell in ")
    assert warning.endswith(" at generation 3")


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ("{remove: [[3, 1], [0, 0]]}", "the box from 3 to 1 is reversed"),
        ("{remove: [1, 2]}", r"expected the first and last cell, \[low, high\]"),
        ("{remove: glider}", r"expected \[\[x0, x1\], \[y0, y1\]\]"),
        ("{card: A, remove: [[0, 0], [0, 0]]}", "a card shows no cells, so it takes no `remove`"),
    ],
)
def test_a_mistake_is_reported_with_its_line(scene, message):
    with pytest.raises(LifegenError, match=f"^a.yaml:3:.*{message}"):
        lifegen.load_config(write("a.yaml", f"scenes:\n- {{colony: block}}\n- {scene}\n"))

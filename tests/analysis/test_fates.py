"""What becomes of a part that joins a colony, and where it would survive a hit."""

import random

import pytest

import lifegen
from lifegen.analysis.fates import Fate, PlaceFinder, SoloRun, find_fate
from lifegen.life.cells import Cells
from lifegen.rules.rule import CONWAY
from tests import oracle

EATER = set(lifegen.pattern("eater"))
GLIDER = lifegen.pattern("glider")


def fate_of(cells, colony=GLIDER):
    return find_fate(colony, SoloRun(Cells.of(cells), CONWAY), (0, 0))


def is_eaten(eater):
    return oracle.run(set(GLIDER) | eater, 300) == eater


def test_a_part_out_of_the_way_is_untouched():
    assert fate_of(oracle.moved(EATER, -20, -20)) == Fate()
    assert fate_of(oracle.moved(set(lifegen.pattern("lwss")), -20, 20)) == Fate()


@pytest.mark.parametrize("seed", range(8))
def test_the_fate_agrees_with_a_naive_run(seed):
    generator = random.Random(seed)
    eater = oracle.moved(EATER, 12 + generator.randint(-2, 2), -12 + generator.randint(-2, 2))
    fate = fate_of(eater)
    cells = set(GLIDER) | eater
    halo = {(x + dx, y + dy) for x, y in eater for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    is_whole = []
    for _ in range(200):
        is_whole.append(cells & halo == eater)
        cells = oracle.step(cells)
    assert fate.hit_at == is_whole.index(False)
    assert fate.destroyed_at == (None if is_whole[-1] else 200 - is_whole[::-1].index(True))


def test_a_gun_is_not_harmed_when_its_gliders_are_eaten():
    eater = lifegen.Colony(oracle.moved(EATER, 36, -22))
    assert fate_of(set(lifegen.pattern("gosper-gun")), eater) == Fate()


def test_the_search_finds_the_nearest_places_where_an_eater_eats():
    eater = oracle.moved(EATER, 20, -15)
    cells = Cells.of(eater)
    offsets = PlaceFinder(GLIDER, cells.box).find_offsets(SoloRun(cells, CONWAY))
    nearby = [(dx, dy) for dx in range(-5, 6) for dy in range(-5, 6) if abs(dx + dy + 5) <= 2]
    eating = {move for move in nearby if is_eaten(oracle.moved(eater, *move))}
    assert eating and eating <= set(offsets)
    for move in offsets:
        moved = oracle.moved(eater, *move)
        assert moved <= oracle.run(set(GLIDER) | moved, 300)

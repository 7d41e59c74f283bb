"""Every value that the article gives."""

import pickle
from itertools import islice

import pytest

import lifegen
from lifegen import Colony, LifegenError
from tests import oracle

GLIDER, LARGER = Colony(oracle.GLIDER), Colony(oracle.ARTICLE)


def test_the_glider_moves_down_and_right():
    assert set(lifegen.evolve(GLIDER, 4)) == oracle.moved(oracle.GLIDER, 1, -1)
    assert set(lifegen.next_generation(GLIDER)) == oracle.step(oracle.GLIDER)


def test_membership_neighbours_and_area():
    assert (1, 0) in GLIDER
    assert (5, 0) not in GLIDER
    assert lifegen.count_neighbours((1, 1), GLIDER) == 5
    assert lifegen.count_neighbours((1, 0), GLIDER) == 3
    assert len(lifegen.colony_area(GLIDER)) == 22


def test_the_larger_colony():
    run = list(islice(lifegen.generations(LARGER), 601))
    populations = [run[n].population for n in (0, 1, 10, 100, 300, 599, 600)]
    assert populations == [8, 10, 23, 96, 228, 173, 174]
    assert run[600].bounds == ((-134, 37), (-87, 47))
    assert run[600] == lifegen.evolve(LARGER, 600)


def test_the_printed_code_is_b3_s12():
    run = islice(lifegen.generations(Colony(LARGER, "B3/S12")), 1, 10)
    assert [len(colony) for colony in run] == [12, 10, 10, 13, 10, 8, 8, 8, 8]


def test_a_colony_is_a_value():
    twin = Colony([*oracle.GLIDER, (0, 0)])
    assert twin == GLIDER == pickle.loads(pickle.dumps(GLIDER))
    assert len({twin, GLIDER, LARGER, Colony(GLIDER, "HighLife")}) == 3
    assert Colony().bounds is None
    with pytest.raises(AttributeError):
        GLIDER.population = 6


def test_neighbours_wrap_on_a_torus():
    assert lifegen.count_neighbours((-2, 0), Colony([(2, 0)], "B3/S23:T5,5")) == 1
    assert lifegen.count_neighbours((-2, 0), Colony([(2, 0)], "B3/S23:P5,5")) == 0


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Colony([(0.5, 1)]),
        lambda: Colony([(1, 2, 3)]),
        lambda: Colony([(10**30, 0)]),
        lambda: Colony([(float("nan"), 0)]),
        lambda: Colony("glider"),
        lambda: Colony(5),
        lambda: Colony([(9, 9)], "B3/S23:P5,5"),
        lambda: lifegen.evolve(GLIDER, -1),
        lambda: lifegen.evolve(GLIDER, 1.5),
        lambda: lifegen.evolve(GLIDER, 1, engine="quick"),
        lambda: lifegen.count_neighbours("a", GLIDER),
    ],
)
def test_mistakes_raise_a_lifegen_error(mistake):
    with pytest.raises(LifegenError):
        mistake()

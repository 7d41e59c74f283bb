"""Makes soups under any rule, and checks their futures against Golly."""

import numpy as np

import lifegen
from lifegen import Colony
from lifegen.life.colony import rule_of
from tests.golly import agrees


def soup_under(rule, seed=1):
    states = rule_of(Colony(rule=rule)).transition.states
    rng = np.random.default_rng(seed)
    return Colony.from_array(
        rng.integers(0, 2, (30, 30)) * rng.choice([1, 1, states - 1], (30, 30)), rule
    )


def check_with_golly(colony, generations):
    lifegen.write_pattern(colony, "soup.rle")
    assert lifegen.read_pattern("soup.rle") == colony
    later, *others = (
        lifegen.evolve(colony, generations, engine=e) for e in ("sparse", "tiles", "hashlife")
    )
    assert others == [later, later]
    assert agrees(colony, "soup.rle", later, generations), colony.rule

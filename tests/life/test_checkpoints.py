"""The checkpoints that let the preview go back quickly."""

import random

import pytest

import lifegen
from lifegen.life import simulation
from lifegen.life.shadows import shadow_with_history
from lifegen.life.simulation import Simulation
from tests import oracle

ACORN = lifegen.pattern("acorn")


@pytest.fixture
def cache(monkeypatch):
    cache = simulation.CheckpointCache()
    cache.allowance = 20_000
    monkeypatch.setattr(simulation, "CHECKPOINTS", cache)
    return cache


def test_seeks_in_any_order_are_exact_and_stay_within_the_allowance(cache):
    history = [set(ACORN)]
    for _ in range(200):
        history.append(oracle.step(history[-1]))
    run = Simulation.of(ACORN, "auto", 10**8)
    seeks = random.Random(1).choices(range(200), k=60)
    for generation in seeks:
        shadow = shadow_with_history(run).universe_at(generation).colony()
        assert set(shadow) == set().union(*history[: generation + 1])
    for generation in seeks:
        assert set(run.universe_at(generation).colony()) == history[generation]
    found = (cache.find(run.latest, generation) for generation in range(200))
    kept = {each.generation: each.body for each in found if each}.values()
    assert 1 < len(kept) < len(set(seeks))
    assert sum(body.xs.nbytes + body.ys.nbytes for body in kept) <= cache.allowance


def test_they_serve_the_same_colony_loaded_anew_and_no_other(cache):
    for generation in (50, 100):
        Simulation.of(ACORN, "auto", 10**8).universe_at(generation)

    def find(colony):
        return cache.find(Simulation.of(colony, "auto", 10**8).latest, 70)

    assert find(lifegen.Colony(list(ACORN))).generation == 50
    assert find(lifegen.Colony(ACORN, "B36/S23")) is None
    assert find(lifegen.pattern("glider")) is None

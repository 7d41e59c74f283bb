import random

import pytest

import lifegen
from lifegen import Colony
from tests import oracle
from tests.helpers import CORPUS, GOLLY, needs_corpus, needs_golly


def identify(colony, **settings):
    found = lifegen.identify(lifegen.load_config({"colony": colony}, **settings).colony)
    return found.kind, found.period, found.displacement, found.settles_at


def test_nothing():
    assert lifegen.identify(Colony()).kind == "empty"
    assert identify([[0, 0]]) == ("dies", None, None, 1)


def test_a_pattern_that_only_becomes_a_still_life_settles():
    assert identify([[0, 0], [1, 0], [0, 1]]) == ("settles", 1, None, 1)


def test_a_steady_population_is_not_taken_for_the_end():
    # The glider flies for over a thousand generations before the eater takes it.
    parts = [{"name": "glider", "at": [-300, 300]}, {"name": "eater", "at": [4, -4]}]
    cells = set(lifegen.load_config({"colony": parts}).colony)
    states = oracle.history(cells, 1300)
    end = next(n for n, state in enumerate(states) if state == states[-1])
    assert end > 1000
    assert identify(parts) == ("settles", 1, None, end)


def test_ships_that_part_have_settled_from_the_start():
    parts = ["glider", {"name": "glider", "rotate": 180, "at": [-9, 9]}]
    assert identify(parts) == ("settles", 4, None, 0)


def test_ships_in_formation_are_one_ship():
    parts = ["lwss", {"name": "schick-engine", "at": [0, 40]}]
    assert identify(parts) == ("spaceship", 12, (-6, 0), 0)


def test_a_train_of_gliders_leaving_a_block():
    train = [{"name": "glider", "at": [8 * n, -8 * n]} for n in range(1, 9)]
    assert identify(["block", *train]) == ("settles", 1, None, 0)


def test_a_gun_whose_stream_is_eaten_is_no_gun():
    # However far the stream gets before it is eaten, and whenever the colony is looked at.
    for further in (0, 1, 5, 11, 40, 300):
        eater = {"name": "eater", "at": [36 + further, -22 - further]}
        assert identify(["gosper-gun", eater])[:2] == ("settles", 30)


@needs_corpus
@pytest.mark.parametrize(("name", "period"), [("sidecargun", 60), ("period44mwssgun", 44)])
def test_a_gun_whose_ships_swell_and_shrink_in_step(name, period):
    found = lifegen.identify(lifegen.read_pattern(CORPUS / "rle" / f"{name}.rle"))
    assert (found.kind, found.period) == ("gun", period)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "period"),
    [("moldonpentadecathlon", 60), ("toadsucker", 60), ("p230glidershuttle", 230)],
)
def test_a_chance_beat_in_the_population_does_not_hide_an_oscillator(name, period):
    found = lifegen.identify(lifegen.read_pattern(CORPUS / "rle" / f"{name}.rle"))
    assert (found.kind, found.period, found.settles_at) == ("oscillator", period, 0)


def test_on_a_torus_a_glider_comes_home():
    assert identify("glider", rule="B3/S23:T8,6") == ("oscillator", 96, (0, 0), 0)
    assert identify("glider", rule="B3/S23:T9,0") == ("spaceship", 36, (0, -9), 0)


@pytest.mark.parametrize("seed", range(12))
def test_soups_are_periodic_from_exactly_where_it_says(seed):
    cells = oracle.soup(random.Random(seed), 6, 6)
    found = lifegen.identify(cells)
    if found.kind == "dies":
        before, after = oracle.history(cells, found.settles_at + 1)[-2:]
        assert before
        assert not after
        return
    assert found.kind == "settles"

    def is_only_gliders_changing(generation):
        now = set(lifegen.evolve(cells, generation))
        later = set(lifegen.evolve(now, 12_000))
        ships, ash = now - later, now & later
        return oracle.run(ash, found.period) == ash and len(oracle.run(ships, 40)) == len(
            ships
        ) == len(later - now)

    assert is_only_gliders_changing(found.settles_at)
    assert not is_only_gliders_changing(found.settles_at - 1)


@pytest.mark.parametrize("length", [7, 11])
def test_a_circuit_whose_population_never_changes_settles(length):
    # One electron goes round a loop for ever, and another leaves by a dead end.
    loop = f".BA{length - 4}C$C{length - 2}.C$.{length - 2}C3$BA40C!"
    identity = lifegen.identify(lifegen.parse_pattern(f"x = 0, y = 0, rule = WireWorld\n{loop}"))
    assert (identity.kind, identity.period, identity.settles_at) == ("settles", 2 * length - 2, 42)


@needs_golly
def test_gollys_flip_flop_settles():
    identity = lifegen.identify(lifegen.read_pattern(GOLLY / "WireWorld/flip-flop.mcl"))
    assert (identity.kind, identity.period, identity.settles_at) == ("settles", 5, 26)

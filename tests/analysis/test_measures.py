"""Period maps, heat, volatility and what a colony leaves, against the naive Life."""

import json
import random

import pytest

import lifegen
from lifegen.analysis.measures import count_emissions, map_periods, measure_colony
from lifegen.analysis.objects import describe_counts
from tests import oracle
from tests.helpers import CORPUS, cli, needs_corpus


def as_dict(period_map):
    return dict(zip(period_map.cells, period_map.periods.tolist(), strict=True))


def check_oscillator(colony):
    period = lifegen.identify(colony).period
    *phases, again = oracle.history(set(colony), period + 1)
    assert again == phases[0]
    periods = oracle.periods(phases)
    assert as_dict(map_periods(colony)) == periods
    stator = len(set.intersection(*phases))
    changes = sum(len(a ^ b) for a, b in zip(phases, [*phases[1:], again], strict=True))
    assert measure_colony(colony) == {
        "rotor": len(periods) - stator,
        "stator": stator,
        "heat": pytest.approx(changes / period),
        "volatility": pytest.approx(1 - stator / len(periods)),
        "leaves": None,
    }


def test_an_oscillator_made_of_others_has_a_period_for_each_cell():
    parts = ["pulsar", {"name": "blinker", "at": [20, 0]}, {"name": "mold", "at": [0, 20]}]
    colony = lifegen.load_config({"colony": parts}).colony
    check_oscillator(colony)
    assert set(as_dict(map_periods(colony)).values()) == {1, 2, 3, 4}


@needs_corpus
def test_the_corpuss_oscillators_are_measured_as_the_naive_life_has_them():
    paths = [
        path for path in sorted(CORPUS.glob("rle/*.rle")) if b"oscillator" in path.read_bytes()
    ]
    checked = 0
    for path in random.Random(1).sample(paths, 80):
        colony = lifegen.read_pattern(path)
        if colony.rule == "B3/S23" and colony.population < 300 and "synth" not in path.name:
            identity = lifegen.identify(colony)
            if identity.kind == "oscillator" and identity.period < 100:
                check_oscillator(colony)
                checked += 1
    assert checked > 40


def test_a_ships_heat_counts_the_changes_on_the_grid_that_it_crosses():
    assert measure_colony(lifegen.pattern("glider"))["heat"] == 4
    assert measure_colony(lifegen.pattern("lwss")) == dict.fromkeys(
        ["rotor", "stator", "volatility", "leaves"]
    ) | {"heat": 11}


def test_a_cell_that_only_changes_its_state_is_in_the_rotor():
    facts = measure_colony(lifegen.pattern("wireworld-clock"))
    assert facts["rotor"] == lifegen.pattern("wireworld-clock").population
    assert (facts["stator"], facts["volatility"]) == (0, 1)


def test_the_map_of_a_gun_is_of_its_body():
    gun = lifegen.pattern("gosper-gun")
    found = as_dict(map_periods(gun))
    naive = oracle.periods(oracle.history(set(gun), 150)[120:])
    assert found.items() <= naive.items()
    assert set(gun) <= found.keys()
    assert min(y for _, y in found) > -14 > min(y for _, y in naive)


def test_the_map_of_a_long_run_is_of_its_ash_without_the_ships():
    seed = lifegen.pattern("b-heptomino")
    phases = [oracle.within(cells, -40, 40, -30, 30) for cells in oracle.history(set(seed), 402)]
    assert as_dict(map_periods(seed)) == oracle.periods(phases[400:])


@pytest.mark.parametrize(
    ("name", "added"),
    [
        ("gosper-gun", {"glider": 1}),
        ("b52-bomber", {"glider": 2}),
        ("space-rake", {"glider": 1}),
        ("switch-engine", {"block": 8}),
    ],
)
def test_what_a_period_adds_is_counted(name, added):
    colony = lifegen.pattern(name)
    assert count_emissions(colony, lifegen.identify(colony)) == added


def test_info_gives_the_measures_and_says_what_is_left():
    pulsar = cli("info", "pulsar").stdout
    assert "heat:         42.67\nvolatility:   0.73\n" in pulsar
    assert "settles at generation 9 into 4 blinkers" in cli("info", "bo$3o!").stdout
    facts = json.loads(cli("info", "r-pentomino", "--json").stdout)
    ash = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert (facts["leaves"], facts["rotor"]) == (ash, None)


@pytest.mark.parametrize("advance", [0, -12, -20])
def test_a_glider_that_is_caught_in_a_shuttle_is_part_of_that_oscillator(advance):
    parts = [
        {"text": "7bo$8b2o$bo5b2o$2bo$3o6$23bo$24b2o$23b2o!", "at": [0, -9]},
        {"text": "2o$obo$o!", "at": [10, -19]},
        {"text": "bo$bo$obo$bo$bo$bo$bo$obo$bo$bo11$12bo4bo$10b2ob4ob2o$12bo4bo!", "at": [22, 0]},
    ]
    colony = lifegen.load_config({"colony": [part | {"advance": advance} for part in parts]}).colony
    assert [name[:5] for name in measure_colony(colony)["leaves"]] == ["xp75_"]


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"loaf": 2, "eater": 1}, "2 loaves and an eater"),
        ({"xs8_a": 1, "xp3_b": 2, "xp3_c": 1}, "3 period 3 oscillators and an 8-cell still life"),
        ({"galaxy": 2, "lwss": 1}, "2 Kok's galaxies and a lightweight spaceship"),
        (
            {"block": 5, "boat": 4, "tub": 3, "ship": 2, "pond": 1},
            "5 blocks, 4 boats, 3 tubs and 3 other objects",
        ),
    ],
)
def test_counts_are_put_into_words(counts, words):
    assert describe_counts(counts) == words


@pytest.mark.parametrize(
    ("colony", "claim", "truth"),
    [
        ("bo$3o!", {"leaves": {"blinker": 3}}, "{blinker: 4}"),
        ("bo$3o!", {"settles_at": 8}, "is 9"),
        ("pulsar", {"rotor": 64, "stator": 25}, "is 24"),
    ],
)
def test_a_false_claim_about_a_measure_fails(colony, claim, truth):
    with pytest.raises(lifegen.LifegenError, match=truth):
        lifegen.render({"colony": colony, "expect": claim}, "a.png")

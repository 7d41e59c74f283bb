"""Each classic against its published period, speed or lifespan."""

import pytest

import lifegen
from lifegen.analysis.identity import describe_speed
from lifegen.patterns import catalogue
from tests import oracle

STILL = """block beehive loaf boat ship tub pond eater barge long-barge long-boat long-ship mango
snake aircraft-carrier shillelagh hat integral-sign boat-tie ship-tie half-bakery big-s paperclip"""
PERIODS = dict.fromkeys(STILL.split(), 1) | {
    "blinker": 2,
    "toad": 2,
    "beacon": 2,
    "clock": 2,
    "pulsar": 3,
    "caterer": 3,
    "mold": 4,
    "octagon": 5,
    "fumarole": 5,
    "unix": 6,
    "figure-eight": 8,
    "galaxy": 8,
    "snacker": 9,
    "tumbler": 14,
    "pentadecathlon": 15,
    "queen-bee-shuttle": 30,
    "twin-bees-shuttle": 46,
    "gosper-gun": 30,
    "new-gun": 46,
    "b52-bomber": 104,
    "simkin-gun": 120,
    "star-wars-satellite": 12,
    "bosco": 166,
    "wireworld-clock": 12,
    "just-friends-spinner": 14,
}
SPEEDS = {
    **dict.fromkeys(["glider", "canada-goose", "crab"], (4, "c/4 diagonal")),
    **dict.fromkeys(["lwss", "mwss", "hwss"], (4, "c/2 orthogonal")),
    "schick-engine": (12, "c/2 orthogonal"),
    "dart": (3, "c/3 orthogonal"),
    "spider": (5, "c/5 orthogonal"),
    "weekender": (7, "2c/7 orthogonal"),
    "loafer": (7, "c/7 orthogonal"),
    "copperhead": (10, "c/10 orthogonal"),
    **dict.fromkeys(["brain-ship", "star-wars-ship"], (1, "c orthogonal")),
    "brain-butterfly": (4, "c/4 diagonal"),
    "brain-hauler": (16, "c orthogonal"),
    "star-wars-cruiser": (8, "c orthogonal"),
    "bug": (6, "c/6 orthogonal"),
    "diagonal-bug": (16, "c/10 diagonal"),
    "just-friends-glider": (6, "c/6 diagonal"),
}
LIFESPANS = {
    "r-pentomino": 1103,
    "b-heptomino": 148,
    "pi-heptomino": 173,
    "herschel": 128,
    "thunderbird": 243,
    "diehard": 130,
    "acorn": 5206,
    "rabbits": 17331,
}
# The period, and how far the front of the puffer moves in it.
PUFFERS = {
    "puffer-1": (128, (0, 64)),
    "puffer-2": (140, (0, 70)),
    "blinker-puffer": (8, (-4, 0)),
    "space-rake": (20, (10, 0)),
    "switch-engine": (288, (-24, 24)),
    "noahs-ark": (1344, (-112, 112)),
}


def colony(name):
    return catalogue.find(name).colony()


def test_every_classic_is_checked_and_described():
    assert {c.key for c in catalogue.load_classics()} == {
        *PERIODS,
        *SPEEDS,
        *LIFESPANS,
        *PUFFERS,
        "replicator",
        *("langtons-ant", "rule-30", "rule-90", "rule-110"),  # in tests/rules/
    }
    assert len(catalogue.load_classics()) >= 40
    assert all(classic.about.endswith(".") for classic in catalogue.load_classics())


@pytest.mark.parametrize("name", PERIODS)
def test_periods(name):
    found = lifegen.identify(colony(name))
    assert (found.kind, found.period) == (catalogue.find(name).family, PERIODS[name])
    assert catalogue.find(name).period == (found.period if found.kind == "gun" else None)


@pytest.mark.parametrize("name", SPEEDS)
def test_speeds(name):
    found, cells = lifegen.identify(colony(name)), set(colony(name))
    assert (found.period, describe_speed(found)) == SPEEDS[name]
    is_life = colony(name).rule == "B3/S23"
    later = (
        oracle.run(cells, found.period) if is_life else lifegen.evolve(colony(name), found.period)
    )
    assert set(later) == oracle.moved(cells, *found.displacement)


@pytest.mark.parametrize("name", LIFESPANS)
def test_lifespans(name):
    found = lifegen.identify(colony(name))
    assert (found.kind, found.settles_at) == (
        "dies" if name == "diehard" else "settles",
        LIFESPANS[name],
    )


@pytest.mark.parametrize("name", PUFFERS)
def test_a_puffers_front_repeats_while_it_grows(name):
    period, (dx, dy) = PUFFERS[name]
    laps = -(-3000 // period)
    early, late = (set(lifegen.evolve(colony(name), n * period)) for n in (laps, laps + 1))
    x, y = laps * dx, laps * dy
    front = oracle.within(early, x - 40, x + 40, y - 40, y + 40)
    assert front
    assert oracle.moved(front, dx, dy) <= late
    assert len(late) > len(early)


def test_a_puffer_fails_a_claim_to_be_unknown():
    with pytest.raises(lifegen.LifegenError, match="the true value is puffer"):
        lifegen.render("blinker-puffer", "a.png", expect={"kind": "unknown"})


def test_the_replicator_doubles():
    cells = set(colony("replicator"))
    assert oracle.run(cells, 12, "B36/S23") == oracle.moved(cells, -2, 2) | oracle.moved(
        cells, 2, -2
    )


@pytest.mark.parametrize("name", ["Gosper Gun", "gosper_gun", "GosperGliderGun", "the glider gun"])
def test_names_are_forgiving(name):
    assert lifegen.load_config(name).colony.author == "Bill Gosper, 1970"


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(lifegen.LifegenError, match="did you mean 'pulsar'"):
        lifegen.load_config("pulser")

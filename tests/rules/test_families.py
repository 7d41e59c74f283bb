"""Seeded random rules of each family, on soups, with Golly as the judge."""

import base64
import random

import pytest

import lifegen
from lifegen import Colony, LifegenError
from tests import oracle
from tests.helpers import needs_golly
from tests.rules.helpers import check_with_golly, soup_under

LETTERS = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]
GRIDS = ["T70,37", "P40,66", "T0,33", "T40+7,31", "T31,40-2", "K40*,31", "K33,40*", "K40*+1,31"]
GRIDS += ["K31,40*+1", "K31*+1,40", "C33,66", "S65"]


def counts(rng, least=0, most=8):
    return "".join(str(n) for n in range(least, most + 1) if rng.random() < 0.45)


def hensel(rng, least=0):
    return "".join(
        n
        + (
            rng.choice(["", "-"]) + "".join(rng.sample(LETTERS[int(n)], 1))
            if LETTERS[int(n)]
            else ""
        )
        for n in counts(rng, least)
    )


def map_code(rng, bits):
    return "MAP" + base64.b64encode(rng.randbytes(bits // 8)).decode().rstrip("=")


def larger(rng, grid=""):
    reach, shape = rng.randint(1, 9), rng.choice("MNC")
    size = 2 * reach * (reach + 1)
    low, high = rng.randint(1, size // 3), rng.randint(size // 3, size)
    born = f"B{rng.randint(low, high)}..{high}"
    return (
        f"R{reach},C{rng.choice([0, 5])},M{rng.randint(0, 1)},S{low}..{high},{born},N{shape}{grid}"
    )


FAMILIES = {
    "Hensel": lambda rng: f"B{hensel(rng, 2)}/S{hensel(rng)}",
    "hexagonal": lambda rng: f"B{counts(rng, 0, 6)}/S{counts(rng, 0, 6)}H",
    "von Neumann": lambda rng: f"B{counts(rng, 0, 4)}/S{counts(rng, 0, 4)}V",
    "MAP": lambda rng: map_code(rng, rng.choice([512, 128, 32])),
    "blinking B0": lambda rng: (
        f"B0{hensel(rng, 1)}/S{counts(rng, 0, 7)}{rng.choice(['', ':P40,66', ':T70,37'])}"
    ),
    "steady B0": lambda rng: f"B0{counts(rng, 1)}/S{counts(rng, 0, 7)}8",
    "Generations": lambda rng: f"{counts(rng)}/{counts(rng, 2)}/{rng.choice([3, 6, 40, 256])}",
    "Generations with letters": lambda rng: f"{hensel(rng)}/{hensel(rng, 2)}/4",
    "hexagonal Generations": lambda rng: f"{counts(rng, 0, 6)}/{counts(rng, 2, 6)}/5H",
    "Larger than Life": larger,
    "bounded Larger than Life": lambda rng: larger(rng, rng.choice([":T70,37", ":P40,66"])),
}


@needs_golly
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules(family):
    rng = random.Random(family)
    for seed in range(6):
        check_with_golly(soup_under(FAMILIES[family](rng), seed), 40 + seed)


@needs_golly
@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("rule", ["B34/S34", "345/2/4", "WireWorld"])
def test_topologies(rule, grid):
    check_with_golly(soup_under(f"{rule}:{grid}"), 121)


@needs_golly
def test_birth_on_no_neighbours_fills_a_bounded_grid():
    check_with_golly(soup_under("R2,C3,M0,S2..9,B0..3,NM:T150,140"), 9)


@needs_golly
def test_walls_make_life_history_a_rule_of_seven_states():
    rng = random.Random(1)
    rows = ("".join(rng.choices(".ABCDEF", [20, 12, 2, 2, 2, 2, 1], k=40)) for _ in range(40))
    colony = lifegen.parse_pattern(f"x = 40, y = 40, rule = LifeHistory\n{'$'.join(rows)}!")
    assert (colony.rule, colony.to_array().max()) == ("LifeHistory", 6)
    check_with_golly(colony, 51)


def test_hrot_lists_its_counts_and_leaves_out_the_cell_itself():
    cells = oracle.soup(random.Random(2), 20, 20)
    assert set(lifegen.evolve(Colony(cells, "R1,C2,S2-3,B3,6"), 30)) == oracle.run(
        cells, 30, "B36/S23"
    )


@pytest.mark.parametrize("suffix", ["rle", "mc"])
@pytest.mark.parametrize("rule", ["B013568/S01", "2/13/200", "WireWorld", "Bugs"])
def test_a_run_can_be_saved_at_any_generation_and_carried_on(rule, suffix):
    colony = soup_under(rule)
    lifegen.write_pattern(lifegen.evolve(colony, 3), f"a.{suffix}")
    assert lifegen.evolve(lifegen.read_pattern(f"a.{suffix}"), 4) == lifegen.evolve(colony, 7)


def test_states_are_never_dropped_in_silence():
    colony = lifegen.pattern("star-wars-ship")
    assert [colony.state((x, 0)) for x in range(4)] == [3, 2, 1, 0]
    assert (
        Colony.from_array(colony.to_array(), "Star Wars")
        == colony
        != Colony(list(colony), "Star Wars")
    )
    with pytest.raises(LifegenError, match="cannot hold states"):
        lifegen.write_pattern(colony, "a.cells")
    with pytest.raises(LifegenError, match="state 3, which the rule B3/S23 lacks"):
        Colony(colony, "Life")


@pytest.mark.parametrize("engine", ["sparse", "tiles"])
def test_the_memory_allowance_holds(engine):
    with pytest.raises(LifegenError, match="outgrew its memory allowance of 1 MB"):
        lifegen.evolve(soup_under("/2/3"), 5000, engine=engine, memory="1MB")


def test_a_ship_leaves_no_tiles_behind():
    later = lifegen.evolve(lifegen.pattern("brain-ship"), 6400, memory="400KB", engine="tiles")
    assert later.bounds == ((6400, 6401), (-1, 0))


def test_a_blinking_background_makes_periods_even():
    dot = Colony([(0, 0)], "B012345678/S")  # Every cell changes in every generation.
    assert set(lifegen.evolve(dot, 1)) == set(dot)
    assert lifegen.evolve(dot, 1) != dot
    assert (lifegen.identify(dot).kind, lifegen.identify(dot).period) == ("oscillator", 2)


def test_a_file_that_overflows_its_grid_is_cut_with_a_warning():
    text = "x = 12, y = 1, rule = B3/S23:P8,8\n12o!"
    with pytest.warns(UserWarning, match="4 of its 12 cells lie outside"):
        assert set(lifegen.parse_pattern(text)) == {(x, 4) for x in range(-4, 4)}
    assert "4 of its 12" in lifegen.render({"colony": text}, "a.png").warnings[0]

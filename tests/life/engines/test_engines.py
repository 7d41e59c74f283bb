"""Every engine against the naive one, at absolute positions."""

import random
import threading
from functools import cache

import numpy as np
import pytest

import lifegen
from lifegen import Colony, LifegenError
from lifegen.base.geometry import Box, Window
from lifegen.life.universe import Universe
from tests import oracle

ENGINES = ["sparse", "tiles", "hashlife"]
BOUNDED_ENGINES = ["sparse", "tiles"]
RULES = ["B3/S23", "B36/S23", "B2/S", "B3/S012345678", "B3678/S34678", "B1357/S02468", "B/S8"]
OFFSETS = [0, -10, 54, -70, 2**31 - 5, -(2**32) - 7, 10**15, -(10**17)]


def random_rule(rng):
    birth = "".join(n for n in "12345678" if rng.random() < 0.3)
    return f"B{birth}/S" + "".join(n for n in "012345678" if rng.random() < 0.4)


def follow(cells, rule, engine, rng, jumps=4, **options):
    universe = Universe(Colony(cells, rule), engine, **options)
    for _ in range(jumps):
        jump = rng.choice([1, 1, 2, 3, 5, 8, 13])
        universe.go_to(universe.generation + jump)
        cells = oracle.run(cells, jump, rule)
        assert universe.engine == engine
        assert set(universe.colony()) == cells
        assert universe.population == len(cells)
        xs, ys = [x for x, _ in cells], [y for _, y in cells]
        assert universe.box == ((min(xs), max(xs), min(ys), max(ys)) if cells else None)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(24))
def test_soups_anywhere_under_any_rule(engine, seed):
    rng = random.Random(seed)
    rule = RULES[seed] if seed < len(RULES) else random_rule(rng)
    cells = set()
    for _ in range(2):
        cells |= oracle.moved(oracle.soup(rng, 16, 16), rng.choice(OFFSETS), rng.choice(OFFSETS))
    follow(cells, rule, engine, rng)


@pytest.mark.parametrize("engine", BOUNDED_ENGINES)
@pytest.mark.parametrize("shape", "TP")
@pytest.mark.parametrize(
    "size", ["1,1", "2,3", "7,5", "64,20", "65,9", "9,130", "70,66", "0,11", "67,0"]
)
def test_bounded_grids(engine, shape, size):
    rng, grid = random.Random(size), shape + size
    width, height = (int(side) or 30 for side in size.split(","))
    soup = oracle.moved(oracle.soup(rng, width, height, 0.3), -width // 2, -height // 2)
    cells = {oracle.place(cell, "T" + size) for cell in soup}
    follow(cells, f"{rng.choice(RULES[:3])}:{grid}", engine, rng, jumps=3)


def test_on_a_bounded_grid_tiles_run_in_place_of_hashlife():
    universe = Universe(Colony(oracle.GLIDER, "B3/S23:T7,7"), "hashlife")
    universe.go_to(30)
    assert universe.engine == "tiles"
    assert set(universe.colony()) == oracle.run(oracle.GLIDER, 30, "B3/S23:T7,7")


@pytest.mark.parametrize("engine", [*ENGINES, "auto"])
def test_a_universe_goes_back(engine):
    universe = Universe(Colony(oracle.ARTICLE), engine)
    states = oracle.history(oracle.ARTICLE, 61)
    for generation in (50, 7, 60, 0, 1):
        universe.go_to(generation)
        assert (universe.generation, set(universe.colony())) == (generation, states[generation])


@pytest.mark.parametrize("engine", BOUNDED_ENGINES)
def test_a_glider_crosses_every_seam_of_a_torus(engine):
    rule = "B3/S23:T131,70"
    glider = Colony(oracle.GLIDER, rule)
    assert set(lifegen.evolve(glider, 700, engine=engine)) == oracle.run(oracle.GLIDER, 700, rule)


@cache
def article_at(generation):
    return oracle.run(oracle.ARTICLE, generation)


@pytest.mark.parametrize("engine", [*ENGINES, "auto"])
def test_a_long_run_that_wakes_and_prunes_tiles(engine):
    colony = lifegen.evolve(oracle.ARTICLE, 600, engine=engine)
    assert set(colony) == article_at(600)
    assert set(lifegen.evolve(colony, 2401, engine=engine)) == article_at(3001)


@pytest.mark.parametrize("engine", ENGINES)
def test_census(engine):
    universe = Universe(Colony(oracle.ARTICLE), engine)
    populations = [*universe.record_populations(7), *universe.record_populations(120)]
    assert populations == [len(cells) for cells in oracle.history(oracle.ARTICLE, 121)[1:]]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shift", [0, 1, 2, 3, 4, 6, 9, 70])
def test_density_grids(engine, shift):
    rng = random.Random(shift)
    cells = oracle.moved(oracle.soup(rng, 90, 90), -50, -33)
    universe = Universe(Colony(cells), engine)
    universe.go_to(1)
    blocks = Box(-37 >> shift, 21 >> shift, -9 >> shift, 70 >> shift)
    expected = np.zeros((blocks.height, blocks.width))
    for x, y in oracle.within(oracle.step(cells), *Window(blocks, shift).cells):
        expected[(y >> shift) - blocks.y0, (x >> shift) - blocks.x0] += 1
    assert (universe.count(Window(blocks, shift)) == expected).all()


def test_tiles_on_several_threads_agree_with_the_sparse_engine(monkeypatch):
    from lifegen.life.engines.tiles import engine, kernels

    run, helpers = kernels.run, set()

    def watched(*arguments):
        if arguments[-1]:
            helpers.add(threading.current_thread())
        return run(*arguments)

    monkeypatch.setattr(kernels, "run", watched)
    monkeypatch.setattr(engine, "THREADS", 2)
    rng = random.Random(1)
    patch = oracle.soup(rng, 8, 8)
    cells = {
        (x + 64 * i - 3, y + 64 * j - 4) for x, y in patch for i in range(45) for j in range(45)
    }
    colony = Colony(cells)
    assert lifegen.evolve(colony, 21, engine="tiles") == lifegen.evolve(colony, 21, engine="sparse")
    assert helpers - {threading.current_thread()}


def test_hashlife_collects_garbage_inside_a_small_allowance():
    colony = Colony(oracle.soup(random.Random(2), 150, 150))
    squeezed = lifegen.evolve(colony, 3001, engine="hashlife", memory="1MB")
    assert squeezed == lifegen.evolve(colony, 3001, engine="tiles")


def test_a_glider_goes_beyond_64_bits():
    far = 10**30
    glider = lifegen.evolve(oracle.GLIDER, 4 * far)
    assert glider.population == 5
    assert glider.bounds == ((far, far + 2), (-far, -far + 2))
    assert (far + 1, -far + 2) in glider
    assert (far, -far + 2) not in glider


def test_population_is_exact_beyond_floating_point():
    # Under B1357/S1357 a cell has become 8 ** (ones in n's Gray-like runs) copies; for n with
    # isolated binary ones, that is 8 to the number of ones.
    n = sum(1 << 3 * i for i in range(20))
    cells = Colony([(0, 0)], "B1357/S1357")
    assert len(oracle.run({(0, 0)}, 9, "B1357/S1357")) == 8**2
    assert lifegen.evolve(cells, n, engine="hashlife").population == 8**20


@pytest.mark.parametrize("engine", [*ENGINES, "auto"])
def test_outgrowing_the_allowance_names_the_generation_and_the_setting(engine):
    seeds = Colony(oracle.soup(random.Random(3), 20, 20), "B2/S")
    with pytest.raises(LifegenError, match=r"generation [\d,]+ .* 600 KB.*--set memory="):
        lifegen.evolve(seeds, 100_000, engine=engine, memory="600KB")


def test_auto_changes_engine_as_the_job_demands():
    universe = Universe(Colony(oracle.ARTICLE))
    universe.go_to(2)
    assert universe.engine == "sparse"
    universe.go_to(40_000)
    assert universe.engine == "tiles"
    universe.go_to(10**12)
    assert universe.engine == "hashlife"
    assert universe.population == len(lifegen.evolve(oracle.ARTICLE, 10_000, engine="sparse"))


@pytest.mark.parametrize("engine", ["auto", "sparse", "tiles"])
@pytest.mark.parametrize("grid", ["T10,10", "T6,9", "P12,9"])
def test_a_cycle_on_a_bounded_grid_is_skipped(engine, grid):
    rule, far = f"B3/S23:{grid}", 10**30 + 7
    colony = lifegen.Colony(oracle.moved(oracle.GLIDER, -1, -1), rule)
    states = oracle.history(set(colony), 700, rule)
    period = next(n for n in range(1, 350) if states[350 + n] == states[350])
    assert set(lifegen.evolve(colony, far, engine=engine)) == states[350 + (far - 350) % period]


def test_a_refusal_names_the_furthest_generation_that_any_engine_reaches():
    def refused_after(engine):
        seeds = lifegen.Colony([(0, 0), (0, 1), (1, 0), (1, 1)], "B2/S")
        with pytest.raises(lifegen.LifegenError, match="outgrew") as refusal:
            lifegen.evolve(seeds, 10**9, engine=engine, memory="3MB")
        return int(str(refusal.value).split()[2].replace(",", ""))

    assert refused_after("auto") >= 0.95 * refused_after("tiles")


def test_the_caller_can_still_compile_a_function_with_no_module():
    import numba

    lifegen.evolve(oracle.GLIDER, 4, engine="tiles")
    scope = {}
    exec("def twice(n): return 2 * n", scope)
    scope["twice"].__module__ = None
    assert numba.njit(scope["twice"])(21) == 42

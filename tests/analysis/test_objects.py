"""`lifegen.objects` and `info --objects`."""

import json
import random
import re
from collections import Counter

import pytest

import lifegen
from lifegen.patterns import catalogue
from tests import oracle
from tests.helpers import CORPUS, cli, needs_corpus

R_ASH = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
REPEATING = [
    classic.key
    for classic in catalogue.load_classics()
    if classic.family in ("still life", "oscillator", "spaceship")
    and classic.key != "wireworld-clock"
]
# As Catagolue publishes them.
APGCODES = {
    "block": "xs4_33",
    "beehive": "xs6_696",
    "eater": "xs7_178c",
    "half-bakery": "xs14_g88m952z121",
    "aircraft-carrier": "xs6_39c",
    "blinker": "xp2_7",
    "beacon": "xp2_318c",
    "pulsar": "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "pentadecathlon": "xp15_4r4z4r4",
    "queen-bee-shuttle": "xp30_w33z8kqrqk8zzzw33",
    "glider": "xq4_153",
    "lwss": "xq4_6frc",
    "mwss": "xq4_27dee6",
    "hwss": "xq4_27deee6",
}


def names_in(colony):
    return Counter(each.name for each in lifegen.objects(colony))


def soup(size, seed, generations, rule="B3/S23"):
    config = lifegen.load_config({"colony": {"soup": {"size": size, "seed": seed}}, "rule": rule})
    return lifegen.evolve(config.colony, generations)


def turned(cells, way):
    for _ in range(way % 4):
        cells = {(-y, x) for x, y in cells}
    return {(-x, y) for x, y in cells} if way >= 4 else cells


@pytest.mark.lowest
def test_the_ash_of_the_r_pentomino():
    assert names_in(lifegen.evolve(lifegen.pattern("r-pentomino"), 1103)) == R_ASH


@pytest.mark.parametrize("name", REPEATING)
def test_a_classic_is_one_object_in_every_phase_and_orientation(name):
    colony = lifegen.pattern(name)
    identity = lifegen.identify(colony)
    is_life = colony.rule == "B3/S23"
    for phase in range(0, identity.period, 1 + identity.period // 50 * 40):
        now = lifegen.evolve(colony, phase)
        if is_life:
            now = lifegen.Colony(oracle.moved(turned(set(now), phase % 8), 3 * phase, -phase))
        (found,) = lifegen.objects(now)
        assert (found.kind, found.period) == (identity.kind, identity.period)
        assert (found.name, found.colony) == (name if is_life else None, now)
        if is_life:
            later = oracle.run(set(now), found.period)
            assert later == oracle.moved(set(now), *found.displacement)


@pytest.mark.parametrize(("name", "apgcode"), APGCODES.items())
def test_apgcodes_are_those_of_catagolue(name, apgcode):
    cells = turned(set(lifegen.evolve(lifegen.pattern(name), 5)), 7)
    assert [each.apgcode for each in lifegen.objects(cells)] == [apgcode]


@pytest.mark.parametrize("name", ["gosper-gun", "new-gun", "b52-bomber", "simkin-gun"])
def test_a_gun_is_one_object_and_its_gliders_are_others(name):
    for generation in [0, *random.Random(1).sample(range(1, 400), 12)]:
        found = lifegen.objects(lifegen.evolve(lifegen.pattern(name), generation))
        (gun,) = (each for each in found if each.name != "glider")
        assert (gun.name, gun.kind, gun.apgcode) == (name, "gun", None)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"blinker": 4}),
        ("2o$2o$2b2o$2b2o!", {"beacon": 1}),
        ("2o2b2o$o4bo$b4o2$b2o$b2o!", {None: 1}),  # The block holds the rest still.
    ],
)
def test_objects_that_lie_close_are_split_unless_they_need_each_other(text, names):
    assert names_in(lifegen.parse_pattern(text)) == names


def test_what_is_still_reacting_is_unknown():
    cells = {(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)} | oracle.moved(set(oracle.GLIDER), 30, -30)
    line, glider = lifegen.objects(cells)
    assert (line.name, line.kind, line.apgcode, line.period) == (None, "unknown", None, None)
    assert line.bounds == ((0, 4), (0, 0))
    assert glider.name == "glider"
    (seed,) = lifegen.objects(lifegen.pattern("acorn"))
    assert (seed.name, seed.kind, seed.apgcode) == ("acorn", "unknown", None)
    assert lifegen.objects([]) == []


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2-a/S12", "B3678/S34678", "B2/S34H"])
@pytest.mark.parametrize("seed", range(3))
def test_objects_share_out_the_cells_and_each_repeats_as_it_says(rule, seed):
    colony = soup(48, seed, 150 * (seed + 1), rule)
    found = lifegen.objects(colony)
    assert sorted(cell for each in found for cell in each.colony) == sorted(colony)
    for each in found:
        assert rule == "B3/S23" or each.name is None
        if each.kind != "unknown":
            identity = lifegen.identify(each.colony)
            assert (each.kind, each.period) == (identity.kind, identity.period)
            assert each.displacement == identity.displacement
            assert (each.apgcode is None) == rule.endswith("H")
        if each.apgcode:
            (again,) = lifegen.objects(lifegen.Colony(lifegen.parse_pattern(each.apgcode), rule))
            assert again.apgcode == each.apgcode


@pytest.mark.parametrize(
    "rule", ["345/2/4", "B0123478/S01234678", "B017/S1", "R2,C0,M1,S5..9,B6..7,NM"]
)
def test_under_other_families_every_cell_is_in_one_object(rule):
    colony = soup(24, 1, 41, rule)
    found = lifegen.objects(colony)
    assert sorted(cell for each in found for cell in each.colony) == sorted(colony)


def test_an_object_over_the_edge_of_a_torus_is_still_one():
    colony = lifegen.Colony(lifegen.pattern("glider"), "B3/S23:T12,12")
    for generation in range(48):
        (found,) = lifegen.objects(lifegen.evolve(colony, generation))
        assert (found.name, found.apgcode, found.colony.population) == ("glider", "xq4_153", 5)


def test_objects_may_lie_very_far_apart():
    far = 10**17
    block, glider = set(lifegen.pattern("block")), set(oracle.GLIDER)
    cells = oracle.moved(block, -far, far) | oracle.moved(glider, far, -far) | {(0, 0)}
    assert [each.name for each in lifegen.objects(cells)] == ["block", None, "glider"]


def test_too_many_cells_are_refused():
    with pytest.raises(lifegen.LifegenError, match="too many to split into objects"):
        lifegen.objects(soup(2500, 1, 0))


@needs_corpus
def test_the_still_lifes_have_the_names_that_lifewiki_gives_them():
    file_names = {"eater": "eater1", "integral-sign": "integralsign", "half-bakery": "biloaf1"}
    checked = 0
    for classic in catalogue.load_classics():
        stem = file_names.get(classic.key, re.sub("-", "", classic.key))
        path = CORPUS / "rle" / f"{stem}.rle"
        if classic.family == "still life" and path.exists():
            assert names_in(lifegen.read_pattern(path)) == {classic.key: 1}
            checked += 1
    assert checked >= 20


def test_info_counts_the_objects():
    arguments = "info", "r-pentomino", "--at", 1103, "--objects"
    rows = [line.split() for line in cli(*arguments).stdout.partition("apgcode")[2].splitlines()]
    assert {row[1]: int(row[0]) for row in rows if row} == R_ASH
    found = json.loads(cli(*arguments, "--json").stdout)["objects"]
    assert Counter(each["name"] for each in found) == R_ASH
    assert found[0].keys() == {"name", "apgcode", "kind", "period", "displacement", "bounds"}
    assert "objects" not in json.loads(cli("info", "block", "--json").stdout)


@pytest.mark.parametrize(("y", "kind"), [(0, "oscillator"), (4, "unknown")])
def test_a_blinker_that_the_edge_of_a_plane_would_kill_is_not_called_one(y, kind):
    blinker = lifegen.Colony([(x, y) for x in (-1, 0, 1)], rule="B3/S23:P9,9")
    assert (lifegen.evolve(blinker, 2) == blinker) == (kind == "oscillator")
    assert [each.kind for each in lifegen.objects(blinker)] == [kind]

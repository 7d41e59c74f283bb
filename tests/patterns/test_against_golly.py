"""Real files, with Golly as the judge."""

import csv
import re
from collections import Counter

import pytest

import lifegen
from lifegen import Colony, LifegenError
from tests import oracle
from tests.golly import RULES, agrees
from tests.helpers import CORPUS, GOLLY, needs_corpus, needs_golly, run


@needs_corpus
def test_every_corpus_file_has_gollys_populations():
    with (CORPUS / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    known = [row for row in rows if row["population_0"] != "-"]
    assert len(known) == 3048
    for row in known:
        colony = lifegen.read_pattern(CORPUS / row["file"])
        populations = colony.population, lifegen.evolve(colony, 100).population
        assert populations == (int(row["population_0"]), int(row["population_100"])), row["file"]
    assert lifegen.read_pattern(CORPUS / "rle/lifehistoryexample.rle").population == 35


def golly(path, generations):
    """The colony after Golly has run it. Only its macrocell output keeps positions."""
    run("bgolly", "-a", "HashLife", "-q", "-q", "-m", generations, "-o", "golly.mc", path)
    return lifegen.read_pattern("golly.mc")


@needs_golly
def test_gollys_own_patterns_evolve_to_the_same_cells(monkeypatch):
    monkeypatch.setenv("LIFEGEN_RULES", str(RULES))
    outcomes = Counter()
    for path in sorted(path for path in GOLLY.rglob("*.*") if path.suffix not in (".zip", ".lua")):
        try:
            colony = lifegen.read_pattern(path)
        except LifegenError as refusal:
            outcomes[re.search("constructor", str(refusal))[0]] += 1
            continue
        if colony.rule == "B3/S23" and b"LifeHistory" not in path.read_bytes():
            assert lifegen.evolve(colony, 20) == golly(path, 20), path.name
        else:
            assert agrees(colony, path, lifegen.evolve(colony, 7), 7), path.name
        outcomes["agree"] += 1
    assert outcomes == {"agree": 323, "constructor": 18}


@needs_golly
@pytest.mark.parametrize("suffix", ["rle", "lif", "mc", "rle.gz"])
@pytest.mark.parametrize("rule", ["B36/S23", "B3/S23:T31,20"])
def test_golly_opens_what_is_written(suffix, rule):
    cells = oracle.moved(oracle.ARTICLE, 5, -4)
    lifegen.write_pattern(Colony(cells, rule), f"ours.{suffix}")
    assert golly(f"ours.{suffix}", 60) == Colony(oracle.run(cells, 60, rule), rule)


@needs_golly
def test_golly_opens_a_picture():
    lifegen.write_pattern(oracle.ARTICLE, "ours.cells")
    assert set(golly("ours.cells", 9)) == oracle.moved(oracle.run(oracle.ARTICLE, 9), 0, -2)


@needs_golly
def test_the_breeder_at_a_billion_generations():
    breeder = lifegen.read_pattern(next(GOLLY.rglob("breeder.lif")))
    assert lifegen.evolve(breeder, 2**30).population == 1_501_200_785_119_337

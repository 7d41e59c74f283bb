"""Real files, with Golly as the judge."""

import csv
import re

import pytest

import lifegen
from lifegen import Colony, LifegenError
from tests import oracle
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
    for row in rows:
        if row["rule"] == "LifeHistory":
            assert lifegen.read_pattern(CORPUS / row["file"]).population == 35
        elif row["population_0"] == "-":
            with pytest.raises(LifegenError, match=re.escape(f"unsupported rule '{row['rule']}'")):
                lifegen.read_pattern(CORPUS / row["file"])


def golly(path, generations):
    """The colony after Golly has run it. Only its macrocell output keeps positions."""
    run("bgolly", "-a", "HashLife", "-q", "-q", "-m", generations, "-o", "golly.mc", path)
    return lifegen.read_pattern("golly.mc")


@needs_golly
def test_gollys_own_patterns_evolve_to_the_same_cells():
    agreed = 0
    for path in sorted(GOLLY.rglob("*.*")):
        if path.suffix in (".zip", ".lua", ".mcl"):
            continue
        try:
            colony = lifegen.read_pattern(path)
        except LifegenError as refusal:
            assert "unsupported rule" in str(refusal)
            continue
        if path.suffix != ".rle" or "LifeHistory" not in path.read_text("latin-1"):
            assert lifegen.evolve(colony, 20) == golly(path, 20), path.name
            agreed += 1
    assert agreed > 160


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

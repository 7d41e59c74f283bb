from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifegen import Colony, LifegenError, parse_pattern, read_pattern, write_pattern
from tests import oracle
from tests.helpers import files_under

NEAR = st.integers(-20, 20)
ANYWHERE = NEAR | st.integers(-(10**18), 10**18)
RULES = st.sampled_from(["B3/S23", "B36/S23", "B2/S"])


@settings(max_examples=40)
@pytest.mark.parametrize("name", ["a.rle", "a.lif", "a.mc", "a.RLE.gz"])
@given(st.sets(st.tuples(ANYWHERE, ANYWHERE), max_size=30), RULES)
def test_write_then_read_keeps_cells_and_rule(name, cells, rule):
    write_pattern(Colony(cells, rule), name)
    colony = read_pattern(name)
    assert (set(colony), colony.rule) == (cells, rule)


@given(st.sets(st.tuples(NEAR, NEAR), min_size=1), RULES)
def test_a_picture_keeps_the_shape(cells, rule):
    write_pattern(Colony(cells, rule), "a.cells")
    left, top = min(x for x, _ in cells), max(y for _, y in cells)
    assert read_pattern("a.cells") == Colony(oracle.moved(cells, -left, -top), rule)


@pytest.mark.parametrize("suffix", ["rle", "cells", "lif", "mc"])
def test_credits_stay_with_the_pattern(suffix):
    write_pattern(parse_pattern("#N Планер\n#O Guy\n#C Small!\nbo$2bo$3o!"), f"a.{suffix}")
    colony = read_pattern(f"a.{suffix}")
    assert (colony.name, colony.author, colony.comments) == ("Планер", "Guy", ("Small!",))


def test_rle_lines_are_short_and_no_run_is_broken():
    write_pattern({(x * x, 0) for x in range(400)}, "a.rle")
    lines = Path("a.rle").read_text().splitlines()[2:]
    assert all(len(line) <= 70 and not line[-1].isdigit() for line in lines)


@pytest.mark.parametrize("name", ["a.gif", "a.cells"])
def test_a_refusal_leaves_no_file(name):
    with pytest.raises(LifegenError):
        write_pattern([(0, 0), (10**7, 10**7)], name)
    assert files_under() == []

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifegen
from lifegen import LifegenError, parse_pattern, read_pattern
from tests.helpers import write

GLIDER = {(1, 0), (2, -1), (0, -2), (1, -2), (2, -2)}
RLE = "#N Glider\n#O Zoë\n#C Wow!\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
GLIDERS = [
    RLE,
    "bo$2bo$3o!",
    "\n\n  #C indented\n   x=3,y=3\n  bo$2bo$3o!",
    "x = 0, y = 0\nbo$2bo$3o",
    "x = 99, y = 1, rule = Life\nb o $ 2b o $ 3o 2!",
    "x = 3, y = 3\nbx$2by$\n#C a comment! inside\n3o!\nx = 1, y = 1\no!",
    "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "Colours what I found:\nCode: Select all\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nNice?",
    "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!",
    "!Name: Glider\n.O\n..O\nOOO\n",
    "  .*.\n  ..*  \n  ***",
    "#Life 1.05\n#D A glider\n#N\n#P\n.*\n..*\n#P 0 2\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "x,y\n1,0\n2,-1\n0,-2\n1,-2\n2,-2\n",
    'My cells\n\n"y";"x";\n0;1;\n-1;2;\n;;\n-2;0;\n-2.0;1.0;\n−2;2;\n',
    ",x,y,note\n0,1,0,top\n1,2,-1,\n2,0,-2,\n3,1,-2,\n4,2,-2,last\n",
    "1.000e+00 0.000e+00\n2.000e+00 -1.000e+00\n0 -2\n1 -2\n2 -2",
    "```rle\nbo$2bo$3o!\n```",
    "1\t0\n2\t-1\n0\t-2\n1\t-2\n2\t-2",
    "[(1, 0), (2, -1), (0, -2), (1, -2), (2, -2),]",
    "glider = {{1, 0}, {2, -1},\n {0, -2}, {1, -2}, {2, -2}};",
]


@pytest.mark.parametrize("text", GLIDERS)
def test_one_glider_in_many_forms(text):
    colony = parse_pattern(text)
    assert (set(colony), colony.rule) == (GLIDER, "B3/S23")


@pytest.mark.parametrize(
    "data",
    [
        RLE.encode("utf-8-sig"),
        RLE.encode("utf-16"),
        ("\ufeff" + RLE).encode("utf-16-be"),
        RLE.encode("latin-1"),
        RLE.replace("\n", "\r\n").encode(),
        RLE.replace("\n", "\r", 2).encode(),
        gzip.compress(RLE.encode("utf-16")),
        gzip.compress(b"") * 1000 + gzip.compress(RLE.encode()),
        gzip.compress(RLE[:40].encode()) + gzip.compress(RLE[40:].encode()),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("name", ["a.rle", "a.cells.gz"])
def test_however_it_was_saved(data, name):
    colony = read_pattern(write(name, data))
    assert set(colony) == GLIDER
    assert (colony.name, colony.author, colony.comments) == ("Glider", "Zoë", ("Wow!",))


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("o3$o!", {(0, 0), (0, -3)}),
        ("$o!", {(0, -1)}),
        ("x = 1, y = 1\n1\n2bo!", {(12, 0)}),
        ("#CXRLE Pos=5,7 Gen=3\nx = 1, y = 1\no!", {(5, -7)}),
        ("#Life 1.06\n5 7", {(5, -7)}),
        ("!gap\nO\n\n\n.O", {(0, 0), (1, -3)}),
        ("o17000000bo17000000$o!", {(0, 0), (17_000_001, 0), (0, -17_000_000)}),
        ("xs4_33", {(0, 0), (1, 0), (0, -1), (1, -1)}),
        ("xp2_7", {(0, 0), (0, -1), (0, -2)}),
        ("xq4_153", {(0, 0), (1, 0), (2, 0), (1, -2), (2, -1)}),
        ("xp9_1w1x1y01z1", {(0, 0), (3, 0), (7, 0), (12, 0), (0, -5)}),
        ("[M2]\n*$\n4 0 0 0 1", {(0, -1)}),
        ("x = 3, y = 1, rule = B3/S23:T10,7\n3o!", {(-1, 0), (0, 0), (1, 0)}),
        ("x = 0, y = 0, rule = B3/S23:P10,7\no!", {(-5, 3)}),
        ("x = 0, y = 0\n!", set()),
        ("...\n...", set()),
        ("[]", set()),
    ],
)
def test_positions(text, cells):
    assert set(parse_pattern(text)) == cells


@pytest.mark.parametrize(
    "text", ["#r 23/36\no!", "#Life 1.05\n#R 23/36\n*", "[M2]\n#R B36/S23", "!Rule: HighLife\nO"]
)
def test_a_rule_in_a_comment_is_heeded(text):
    assert parse_pattern(text).rule == "B36/S23"


def test_a_long_rle_is_the_same_across_its_chunks():
    rows, row = 30_000, "12b3ob10o"
    colony = parse_pattern("$".join([row] * rows) + "!")
    assert (colony.population, colony.bounds) == (13 * rows, ((12, 25), (1 - rows, 0)))
    assert {x for x, _ in colony} == {12, 13, 14, *range(16, 26)}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Oh, what a lovely day.\nOoo.", "bad:1:1: no pattern"),
        ("<!DOCTYPE html>\n<pre>\nx = 1, y = 1\no!</pre>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cannot read the picture"),
        (b"PK\x03\x04\x14\0\0\0\x08\0", "binary"),
        ("", "empty"),
        ("x = 3, y = 3\nbo$\n2b?o!", r"bad:3:3: unexpected '\?'"),
        ("x = 1, y = 1, rule = LifeSuper\nAF!", "bad:2: .*state 6"),
        ("x = 2, y = 1\nAB!", "multi-state"),
        ("#C hi\nx = 1, y = 1, rule = B2z/S\no!", "bad:2:22: unsupported rule 'B2z/S'"),
        (".O.\n.#O", "bad:2:2: unexpected '#'"),
        (".O. ..O OOO", "folds rows"),
        ("1,2\n0.5,1\n", "bad:2:1: a cell is two whole numbers"),
        ("1,2,4\n4,5,6\n", "bad:1:3: .*a cell is two"),
        ("x,y\nNaN,0\n4,5\n", "bad:2:1: a cell is two"),
        ("#DIV/0!,0\n4,5\n", "bad:1:1: expected a number"),
        ("#REF!,1,0\n0,0,1\n", "bad:1:1: expected a number"),
        ("n/a 0\n4 5\n", "bad:1:1: a cell is two"),
        ("x;y\n4;5\n1.000;7\n", "bad:3:1: write thousands"),
        ("2,x\n4,5\n", "bad:1:1: a cell is two"),
        ("[(0, 0), (1, 0)", "unbalanced"),
        ("#Life 1.06\n1 2\n3\n", "bad:3:1"),
        ("[M2]\n4 0 0 0 7", "bad:2:1: node 7"),
        ("xs5_33", "says 5 cells"),
        ("x = 1, y = 1\n99999999999o!", "bad:2: .*too many"),
        ("9" * 30 + "bo!", "coordinates"),
        ("999999999999999999b" * 20 + "o!", "coordinates"),
        (gzip.compress(b"bo$2bo$3o!", mtime=0)[:-9], "cut short"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_refusals_name_the_file_the_line_and_the_cause(data, message):
    with pytest.raises(LifegenError, match=message):
        read_pattern(write("bad", data))


def test_a_vast_macrocell_is_never_expanded():
    nodes = [f"{level} {n} {n} {n} {n}" for n, level in enumerate(range(4, 101), 1)]
    blocks = parse_pattern("\n".join(["[M2]", "$.**$.**$", *nodes]))
    assert blocks.population == 4 * 4**97
    assert blocks.bounds == ((1 - 2**99, 2**99 - 6), (5 - 2**99, 2**99 - 2))
    lifegen.write_pattern(lifegen.evolve(blocks, 10**20), "blocks.mc")
    assert read_pattern("blocks.mc") == blocks
    with pytest.raises(LifegenError, match=r"use \.population"):
        len(blocks)
    assert next(lifegen.frames(blocks, generations=1, size=40)).min() < 128
    with pytest.raises(LifegenError, match="macrocell"):
        lifegen.write_pattern(blocks, "blocks.rle")


EDITS = st.lists(
    st.tuples(
        st.integers(0, 90), st.integers(0, 3), st.text("019bo$!#xy=,.*O \n-[({PR/:Té", max_size=4)
    ),
    max_size=4,
)


@settings(max_examples=600)
@given(st.sampled_from([*GLIDERS, "xq4_153"]), EDITS)
def test_mangled_text_gives_a_colony_or_a_lifegen_error(text, edits):
    for at, removed, inserted in edits:
        text = text[:at] + inserted + text[at + removed :]
    try:
        outcome = parse_pattern(text)
    except LifegenError as error:
        outcome = str(error)
    assert isinstance(outcome, lifegen.Colony) or outcome.strip()


def test_a_bad_state_that_a_comment_splits_is_located():
    with pytest.raises(LifegenError, match="line 2: 'yA' is a state of a multi-state rule"):
        parse_pattern("x=1,y=1\ny\n#c\nA!")

"""Patterns as people keep them: grids, tables, JSON, pastes, other programs' files and pictures."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lifegen
from lifegen import LifegenError, parse_pattern, read_pattern
from tests import oracle
from tests.helpers import cli, write

CASES = Path(__file__).with_name("cases")
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))
GLIDER = {(1, 0), (2, -1), (0, -2), (1, -2), (2, -2)}
MATRIX = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
REFUSED = {"two-live-symbols.txt": "'o' or 'X'", "xlife-include.life": "#B blocks and #I includes"}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_a_case(case):
    if case["file"] in REFUSED:
        with pytest.raises(LifegenError, match=REFUSED[case["file"]]):
            read_pattern(CASES / case["file"])
    else:
        assert set(read_pattern(CASES / case["file"])) == set(map(tuple, json.loads(case["cells"])))


def cells_of(rows):
    return {(x, -y) for y, row in enumerate(rows) for x, state in enumerate(row) if state}


GRIDS = st.integers(3, 6).flatmap(
    lambda width: st.lists(st.lists(st.booleans(), min_size=width, max_size=width), min_size=2)
)


@given(
    GRIDS.filter(lambda rows: any(map(any, rows)) and not all(map(all, rows))),
    st.sampled_from(".-_0"),
    st.sampled_from("Oo*#Xx1█"),
    st.sampled_from(["", " ", ",", ", ", "\t", ";"]),
    st.sampled_from(["", "!Name: A grid\n", "# A grid\n", "{w} {h}\n", "{h}x{w}\n"]),
)
def test_any_grid_reads_as_its_picture(rows, dead, alive, separator, heading):
    lines = (separator.join(alive if state else dead for state in row) for row in rows)
    text = heading.format(w=len(rows[0]), h=len(rows)) + "\n".join(lines)
    assert set(parse_pattern(text)) == cells_of(rows), text


@pytest.mark.parametrize(
    "text",
    [
        " * \n  *\n***",
        " #\n  #\n###",
        "#####\n# Glider\n#####\n.#.\n..#\n###",
        "# Glider\n#\n.#.\n..#\n###",
        "#-----\n.O.\n..O\nOOO",
        "####\n010\n001\n111",
        ",1,\n,,1\n1,1,1",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "\n".join(" ".join(f"{n:.18e}" for n in row) for row in MATRIX),
        "0,1e0,0\n,,\n0,0,1\n \n1,1,1",
        ".@.\n..@\n@@@",
        "3x3\n.\to\t.\n.\t.\to\no\to\to",
        "sep=,\n0,1,0\n0,0,1\n1,1,1",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,1,1,1,0",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "0,0,1,0\n1,0,0,1\n2,1,1,1",
        '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1',
        "My glider,,\n,,\n0,1,0\n0,0,1\n1,1,1",
        "A glider, going down\nA;B;C\n0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "My glider\n\n.O.\n..O\nOOO",
        "My glider\n0 1 0\n0 0 1\n1 1 1",
        "# row col\n0 1\n1 2\n2 0\n2 1\n2 2",
        "pos_y,pos_x\n" + "".join(f"{y},{x}\n" for x, y in GLIDER),
        ",0,1\n" + "".join(f"{n},{x},{y}\n" for n, (x, y) in enumerate(GLIDER)),
        "x,y,note\n" + "".join(f'{x},{y},"one, and\ntwo"\n' for x, y in GLIDER),
        "\n".join(map(str, GLIDER)),
        "3\n010\n001\n111",
        json.dumps(MATRIX),
        json.dumps(np.array(MATRIX, bool).tolist(), indent=2),
        json.dumps({"size": [3, 3], "tags": ["ship"], "grid": MATRIX}),
        json.dumps([".O.", "..O", "OOO"]),
        json.dumps([{"x": x, "y": y} for x, y in GLIDER]),
        json.dumps(
            {"cells": [{"x": x, "y": y, "alive": (x, y) in GLIDER} for x, y in {(0, 0), *GLIDER}]}
        ),
        repr(np.array(MATRIX, np.uint8)),
        str(np.array(MATRIX, float)),
        "row,col\n0,1\n1,2\n2,0\n2,1\n2,2",
        "id,x,y,state\n0,0,0,dead\n" + "".join(f"1,{x},{y},alive\n" for x, y in GLIDER),
        "| x | y |\n| --- | --- |\n" + "".join(f"| {x} | {y} |\n" for x, y in GLIDER),
        "Try this: bo$2bo$3o! It moves.",
        "Try `bo$2bo$3o!` first.",
        "Try this: x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "See [code]bo$2bo$3o![/code] and tell me.",
        "# Ships\n\n```sh\nls -l\n```\nOne:\n~~~text\n.O.\n..O\nOOO\n~~~\nThe end.",
        "x = 3, y = 3, rule = B3/23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = 23/B3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23History\nBA$2.C$3E!",
        "x = 3, y = 3, rule = LifeSuper\nXpA$2.G$3W!",
        "#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R 1 2\n0 -2\n1 -1\n-1 0\n0 0\n1 0",
    ],
)
def test_one_glider_in_more_forms(text):
    colony = parse_pattern(text)
    assert (set(colony), colony.rule) == (GLIDER, "B3/S23")


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1, r = 23/36\no!",
        "x = 1, y = 1\nrule = B36/S23\no!",
        "rule = B36/S23\nx = 1, y = 1\no!",
        "My find\nRule: HighLife\nx = 1, y = 1\no!",
        "rule = B36/S23\no!",
        "x = 1, y = 1, rule = HighLifeHistory\nA!",
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#L A",
        "#MCell 4.20\n#game Life\n#rule 23/36\n#l A",
        '{"rule": "B36/S23", "cells": [[0, 0]]}',
        "O\n!Rule: B36/S23",
        "Rule: HighLife\nO.\n..",
        "# rule = B36/S23\n0,0",
    ],
)
def test_a_rule_is_never_dropped(text):
    assert parse_pattern(text) == lifegen.Colony([(0, 0)], "B36/S23")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".0.\n..0\n000", "1:2: it is unclear whether '.' or '0'"),
        ("bob\nbbo\nooo", "1:2: it is unclear whether 'b' or 'o'"),
        ("* * *\n* * *", "1:2: it is unclear whether the spaces"),
        ("010\n0011\n111", "2:1: this row has 4 cells"),
        ("[[0, 1, 0],\n [1, 1]]", "2:2: this row has 2 cells"),
        ("0,1,0\n0,2,1", "2:3: unexpected '2'"),
        (".O.\nthe end", "2:4: a grid cannot have spaces"),
        ("11\n111\n111", "2:1: this row has 3 cells, but the first has 2"),
        ("9 9\n.O.\n..O\nOOO", "1:1: this looks like a size, but the grid is 3×3"),
        ("5\n.O.\n..O\nOOO", "1:1: this looks like a size"),
        (",1,0\n0,0,1\n1,1,1", "1:1: an empty field"),
        pytest.param("[" * 900 + "[0," * 5000 + "]" * 5900, "nested too deeply", id="deep"),
        ("[[0, 1, 0],\n [0, 2, 0]]", "2:2: .*a row has only 0 and 1"),
        ('{"a": [[0, 0]], "b": [[1, 1]]}', "unclear whether 'a' or 'b'"),
        ('[{"x": 0}]', "needs an x and a y"),
        ("7\n5,5\n6,6", "1:1: a cell is two"),
        ("0,NaN,0\n0,0,1\n1,1,1", "1:3: .*not 'NaN'"),
        ("Glider, 3, 3\n0,1,0\n0,0,1\n1,1,1", "1:1: .*a title"),
        ('x,y,note\n0,0,"top\n1,0,\n2,0,', "2:1: a quotation mark"),
        ("A glider in B36/S23\n.O.\n..O\nOOO", "1:13: it is unclear whether the pattern is for"),
        ("In B36/S23\n0,1,0\n0,0,1", "1:4: it is unclear whether the pattern is for"),
        (json.dumps([MATRIX, MATRIX]), "several boards.*lifegen.animate"),
        (json.dumps({"frames": [MATRIX, MATRIX]}), "several boards"),
        ("[[(0, 0), (1, 0)], [(0, 1), (1, 1)]]", "several boards"),
        ('[{"x": 0, "y": 0, "t": 0}, {"x": 1, "y": 0, "t": 1}]', "the key 't' changes"),
        ("[(0, 0),\n (1, 0.5)]", "2:2: a cell is two"),
        ("[0 1 0; 0 0 1]", "1:7: a cell is two"),
        ("2 2\n.O.\n..O\nOOO", "1:1: this looks like a size"),
        ("5,5\n***\n6,6", "3:1: unexpected '6'"),
        ("..2.\n.22.", "no pattern"),
        ("5,5\n6,6\n---\n7,7", "3:1: a cell is two"),
        ("x,y,alive\n0,0,1\n1,0,2", "3:1: expected 0 or 1 in the column 'alive'"),
        ("x,y,kept\n0,0,1\n1,0,0", "3:1: it is unclear whether 'kept'"),
        ("gen,x,y\n4,0,0\n5,1,0", "3:1: the column 'gen' changes"),
        ('{"on": [[0, 0]], "off": [[1, 0]]}', "'on' or 'off'"),
        ('{"cells": [[0, 0],\n [1, 0}', "2:7: not valid JSON"),
        ('[{"x": 0, "y": 0, "lit": false}]', "unclear"),
        ("In B36/S23:\n```\n3o!\n```", "1:4: it is unclear whether the pattern is for B36/S23"),
        ("bo$2b? 2o$3o!", "no pattern|unexpected"),
        ("Let x = 3, y = 4 in what follows.", "no pattern"),
        ("#MCell 4.20\n#GAME Weighted Life\n#L A", "2:1: MCell's game 'Weighted Life'"),
        ("#MCell 4.20\n#L AA$\n#L .B", "3:5: 'B' is a state"),
        ("#MCell 4.20\n#L AA$\nAA", "3:1: every line"),
        ("#Life 1.05\n#P 0 0\n**\n#I gun.l 5 5", "4:1: Xlife's"),
        ("[M2]\n*$\n[4 0 0 0 1", "3:1: expected"),
        ("x = 1, y = 1, rule = xlife\no!", "(?s)^(?!.*did you mean).*unsupported rule 'xlife'"),
    ],
)
def test_what_is_not_understood_is_refused(text, message):
    with pytest.raises(LifegenError, match=message):
        read_pattern(write("bad", text))


@pytest.mark.parametrize(
    "colony",
    [
        MATRIX,
        np.array(MATRIX),
        np.array(MATRIX, bool),
        [".O.", "..O", "OOO"],
        ["010", "001", "111"],
        {"cells": np.array(MATRIX, float)},
    ],
    ids=range(6),
)
def test_a_grid_in_python_and_in_yaml(colony):
    assert set(lifegen.load_config({"colony": colony}).colony) == GLIDER
    as_yaml = json.dumps({"colony": colony}, default=np.ndarray.tolist)
    assert set(lifegen.load_config(write("c.yaml", as_yaml)).colony) == GLIDER


def test_arrays_of_two_columns():
    assert set(lifegen.Colony(np.array([[0, 1], [1, 1]]))) == {(0, 1), (1, 1)}
    assert set(lifegen.Colony(np.array([[0, 1], [1, 1]], bool))) == {(1, 0), (0, -1), (1, -1)}
    assert set(lifegen.evolve(np.array(MATRIX), 3)) == oracle.run(GLIDER, 3)
    with pytest.raises(LifegenError, match="rows of 0 and 1"):
        lifegen.Colony(np.array(MATRIX) * 2)


def test_an_empty_field_is_a_dead_cell_even_if_the_first_row_has_two_ones():
    assert set(parse_pattern("1,1,\n,1,1")) == {(0, 0), (1, 0), (1, -1), (2, -1)}


@pytest.mark.parametrize("form", [list, tuple, np.array, lambda boards: np.array(boards).tolist()])
def test_several_boards_are_not_merged_into_a_colony(form):
    with pytest.raises(LifegenError, match=r"several boards.*lifegen\.animate"):
        lifegen.render(form([np.array(MATRIX), np.eye(3, dtype=int)]), "a.gif")


def test_lists_of_cells_are_still_parts():
    parts = [np.array([[0, 0], [1, 0]]), np.array([[5, 5], [6, 5]])]
    assert lifegen.load_config({"colony": parts}).colony.population == 4


@pytest.mark.parametrize("array", [MATRIX, np.array(MATRIX, bool), sorted(GLIDER)], ids=range(3))
def test_a_saved_array_is_a_colony(array):
    np.save("a.npy", array)
    assert set(lifegen.load_config(write("a.yaml", "colony: a.npy")).colony) == GLIDER


def test_a_saved_array_has_the_states_of_the_configs_rule():
    np.save("a.npy", [[1, 2, 0, 2]])
    colony = lifegen.load_config({"colony": "a.npy", "rule": "B2/S/3"}).colony
    assert colony.to_array().tolist() == [[1, 2, 0, 2]]


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ([MATRIX, MATRIX], "several boards"),
        ([0, 1, 0], "rows and columns"),
        ([[0.5, 1, 0]], "states from 0 to 1"),
        ([[None, 1, 0]], "not an array of numbers"),
    ],
)
def test_a_saved_array_that_is_no_colony_is_refused(array, message):
    np.save("a.npy", array)
    with pytest.raises(LifegenError, match=f"^a.npy: .*{message}"):
        read_pattern("a.npy")


def saved(image, name, **options):
    image.save(name, **options)
    return name


INK = np.array(MATRIX, bool)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.bmp", "a.tiff", "a.jpg", "a.webp", "a.pgm"])
def test_a_picture_is_scaled_to_its_width(name):
    large = Image.fromarray(np.where(INK, 30, 220).astype(np.uint8).repeat(16, 0).repeat(16, 1))
    part = {"file": saved(large, name), "width": 3}
    assert set(lifegen.load_config({"colony": part}).colony) == GLIDER
    inverted = lifegen.load_config({"colony": part | {"invert": True}}).colony
    assert set(inverted) == cells_of(~INK)


@pytest.mark.lowest
def test_transparent_deep_and_turned_pictures():
    black = np.zeros((3, 3, 4), np.uint8)
    black[..., 3] = INK * 255
    deep = np.where(INK, 20_000, 50_000).astype(np.uint16)
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    assert set(read_pattern(saved(Image.fromarray(black), "a.png"))) == GLIDER
    assert set(read_pattern(saved(Image.fromarray(deep), "b.png"))) == GLIDER
    turned = Image.fromarray(~INK[::-1, ::-1]).convert("L")
    assert set(read_pattern(saved(turned, "c.png", exif=exif))) == GLIDER


@pytest.mark.parametrize(
    ("dark", "light", "kind", "name"),
    [
        (0, 1, np.float32, "a.tif"),
        (0.4, 0.6, np.float32, "a.tif"),
        (-0.02, 1.03, np.float32, "a.tif"),
        (0, np.nan, np.float32, "a.tif"),
        (30, 220, np.float32, "a.tif"),
        (0, 1, np.uint8, "a.png"),
        (0, 1, np.uint16, "a.png"),
        (0, 1, np.int32, "a.tif"),
        (300, 4000, np.uint16, "a.png"),
        (0, 255, np.uint16, "a.tif"),
        (32_767, 32_768, np.uint16, "a.png"),
        (40_000, 2**20 - 1, np.int32, "a.tif"),
    ],
)
def test_a_picture_is_read_by_the_range_that_it_uses(dark, light, kind, name):
    image = Image.fromarray(np.where(INK, dark, light).astype(kind))
    assert set(read_pattern(saved(image, name))) == GLIDER


def test_pictures_that_are_refused():
    vast = io.BytesIO()
    Image.new("1", (9000, 9000)).save(vast, "png")
    with pytest.raises(LifegenError, match=r"a\.png: a picture of 9,000×9,000 is over the limit"):
        read_pattern(write("a.png", vast.getvalue()))
    with pytest.raises(LifegenError, match="that is a picture"):
        lifegen.load_config({"colony": {"name": "glider", "width": 9}})


@pytest.mark.parametrize(
    ("piped", "population"),
    [("3o!", 3), ("colony: block\ngenerations: 2", 4), ('{"cells": [[0, 0]]}', 1), ("glider\n", 5)],
)
def test_standard_input(piped, population):
    assert json.loads(cli("info", "-", "--json", input=piped).stdout)["population"] == population


def test_standard_input_in_a_batch_and_in_errors():
    cli("render", "-", "block", "-o", "out/", "--set", "output.size=32", input="3o!")
    assert sorted(path.name for path in Path("out").iterdir()) == ["block.mp4", "colony.mp4"]
    assert (
        "<stdin>:2:1: unknown key"
        in cli("info", "-", input="colony: block\nfsp: 1", status=2).stderr
    )
    assert "<stdin>:2:2: unexpected" in cli("info", "-", input="x = 1\no?!", status=2).stderr


@pytest.mark.parametrize(("name", "written"), [("b.rle", " Gen={}\n"), ("b.mc", "\n#G {}\n")])
def test_a_saved_generation_is_kept_but_does_not_move_the_clock(name, written):
    colony = read_pattern(write("a.rle", "#CXRLE Pos=0,0 Gen=70\nx = 3, y = 3\nbo$2bo$3o!"))
    lifegen.write_pattern(colony, name)
    assert written.format(70) in Path(name).read_text()
    cli("evolve", name, "-n", 5, "-o", f"later-{name}")
    assert written.format(75) in Path(f"later-{name}").read_text()
    assert set(read_pattern(f"later-{name}")) == oracle.run(GLIDER, 5)


def test_a_script_is_noted_and_kept_out_of_descriptions():
    texts = [
        "#C A row. [[ ZOOM 4\n#C GPS 9 ]] It blinks.\nx = 3, y = 1\n3o!",
        "#C A row. It blinks.\nx = 3, y = 1\n#C [[ ZOOM 4 ]]\n3o!",
        "#C A row. It blinks.\nx = 3, y = 1\n3o!\n[[ THEME 6 ]]",
    ]
    for number, text in enumerate(texts):
        path = write(f"in/{number}.rle", text)
        assert "LifeViewer script" in lifegen.render(path, "a.png", size=32).notes[0]
    cli("gallery", "in", "-o", "site", "-j1", "--set", "output.size=32")
    items = json.loads(Path("site/gallery.json").read_text())["items"]
    facts = [(item["description"], item["population"]) for item in items]
    assert facts == 3 * [("A row. It blinks.", 3)]

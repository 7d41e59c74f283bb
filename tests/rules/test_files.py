"""Rule files: tables, trees, colours, and where they are found."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen import Colony, LifegenError, load_config
from lifegen.config.load import loader
from tests import golly
from tests.helpers import bare, cli, colours_in, files_under, needs_golly, picture, run, write
from tests.rules.helpers import check_with_golly

HEAD = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
DRIFT = (
    HEAD + "var a={1,2}\n0,0,0,0,a,a # eastward\na,0,0,0,0,0\n@COLORS\n1 255 0 0\n2 0 0 255 blue"
)
PATTERN = "x = 3, y = 3, rule = Drift\nA2$2.B!"
SMALL_SITE = "-o", "site", "--set", "output.size=60", "--set", "generations=3"
SYMMETRIES = {
    "vonNeumann": (4, "none rotate4 rotate4reflect reflect_horizontal permute"),
    "Moore": (8, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"),
    "hexagonal": (6, "rotate2 rotate3 rotate6 rotate6reflect permute"),
    "oneDimensional": (2, "none reflect"),
}


@needs_golly
@pytest.mark.parametrize("neighbourhood", SYMMETRIES)
def test_random_tables(neighbourhood, monkeypatch):
    monkeypatch.setattr(golly, "RULES", Path.cwd())
    rng = random.Random(neighbourhood)
    size, symmetries = SYMMETRIES[neighbourhood]
    for symmetry in symmetries.split():
        lines = ["@RULE Random", "@TABLE", "n_states:4", f"neighborhood:{neighbourhood}"]
        lines += [f"symmetries:{symmetry}", "var p={1,3}", "var q={2,1}"]
        lines += [f"var v{n}={{0,1,2,3}}" for n in range(size + 1)]
        for _ in range(12):
            inputs = [f"v{n}" for n in range(size + 1)]
            for place, word in zip(rng.sample(range(size + 1), 3), "pq0", strict=True):
                inputs[place] = rng.choice([word, "p"])
            lines.append(",".join([*inputs, rng.choice("p0123")]))
        write("Random.rule", "\n".join(lines))
        grid = np.random.default_rng(1).integers(0, 4, (20, 20))
        check_with_golly(Colony.from_array(grid, "Random.rule"), 9)


SMALL_TABLE = """\
@RULE small-table
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var a={0,1,2,3}
var b={0,1,2,3}
var c={0,1,2,3}
var d={0,1}
c,c,b,0,0,0,2,1,a,b
a,0,a,0,c,3,b,c,c,c
b,c,0,2,0,2,c,2,0,3
b,0,a,0,3,b,c,0,0,a
0,0,a,3,1,a,0,b,0,b
0,1,0,1,d,d,a,0,0,0
b,3,c,b,2,d,0,c,c,b
0,0,c,0,a,1,1,a,0,a
c,0,0,2,c,1,d,a,d,c
0,0,0,b,b,3,d,0,a,a
"""


@needs_golly
def test_a_short_table_with_many_permutations(monkeypatch):
    monkeypatch.setattr(golly, "RULES", Path.cwd())
    grid = np.random.default_rng(1).integers(0, 4, (60, 60))
    soup = Colony.from_array(grid, write("small-table.rule", SMALL_TABLE))
    assert lifegen.evolve(soup, 1) != soup
    check_with_golly(soup, 9)


@needs_golly
def test_the_built_in_wireworld_is_gollys():
    grid = np.random.default_rng(1).choice(4, (60, 60), p=[0.5, 0.03, 0.03, 0.44])
    check_with_golly(Colony.from_array(grid, "WireWorld"), 33)


def test_a_rule_is_found_beside_its_pattern_and_then_in_the_listed_folders(monkeypatch):
    pattern = write("patterns/a.rle", PATTERN)
    monkeypatch.setenv("LIFEGEN_RULES", "elsewhere")
    with pytest.raises(LifegenError, match=r"a.rle:1:.*no Drift.rule in 'patterns' or 'elsewhere'"):
        lifegen.read_pattern(pattern)
    write("elsewhere/Drift.rule", HEAD)
    assert lifegen.identify(lifegen.read_pattern(pattern)).kind == "still life"
    write("patterns/Drift.rule", DRIFT)
    assert lifegen.identify(lifegen.read_pattern(pattern)).displacement == (1, 0)


def test_a_pattern_cannot_name_a_path():
    write("Drift.rule", DRIFT)
    for name in ("../Drift", "../Drift.rule"):
        with pytest.raises(LifegenError, match="no such name"):
            lifegen.read_pattern(write("in/a.rle", PATTERN.replace("Drift", name)))


@pytest.mark.parametrize("colony", [PATTERN, "A2$2.B!"])
def test_a_configs_rule_file_gives_the_colours_and_travels_with_it(colony):
    rule = write("rules/Drift.rule", DRIFT)
    config = bare(colony, 0, 9, -9, 0, rule=rule, start=4, generations=1)
    job = pickle.dumps(loader.load_without_name_checks(config).without_cells())
    rule.unlink()
    assert colours_in(picture(pickle.loads(job)), 0, 0) == {
        (4, 0): (255, 0, 0),
        (6, -2): (0, 0, 255),
    }


def test_a_gallery_copies_the_rule_and_follows_its_changes():
    write("in/a.rle", PATTERN)
    rule = write("in/Drift.rule", DRIFT)
    build = "gallery", "in", *SMALL_SITE
    cli(*build)
    assert lifegen.read_pattern("site/media/a.rle") == load_config("site/media/a.yaml").colony
    write(rule, DRIFT.replace("255 0 0", "0 255 0"))
    cli(*build, "--check", status=1)
    cli(*build)
    assert Path("site/media/Drift.rule").read_bytes() == rule.read_bytes()
    write("in/a.rle", "3o!")
    cli(*build)
    assert "Drift.rule" not in files_under("site/media")


def test_an_item_that_is_refused_leaves_no_rule_file():
    write("in/a.rle", PATTERN)
    write("in/Drift.rule", DRIFT)
    write("site/media/a.gif", "the user's own")
    cli("gallery", "in", *SMALL_SITE, status=1)
    assert files_under("site/media") == ["a.gif"]


def test_a_rules_path_may_have_backslashes():
    write("rules/Drift.rule", DRIFT)
    assert load_config(write("a.yaml", "colony: block\nrule: rules\\Drift.rule")).rule == "Drift"


@needs_golly
def test_a_late_descriptor_holds_for_the_whole_table_as_in_golly():
    write("Drift.rule", HEAD + "0,1,0,0,0,1\nsymmetries:rotate4\n")
    path = write("a.rle", "x = 1, y = 1, rule = Drift\nA!")
    run("bgolly", "-a", "RuleLoader", "-s", "./", "-m", 1, "-o", "golly.rle", path)
    assert lifegen.read_pattern("golly.rle").population == 5
    assert set(lifegen.evolve(lifegen.read_pattern(path), 1)) == PLUS


LEGACY = {
    ".table": "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n",
    # A cell is alive next if it or any neighbour is.
    ".tree": "num_states=2\nnum_neighbors=4\nnum_nodes=9\n1 0 1\n1 1 1\n"
    "2 0 1\n2 1 1\n3 2 3\n3 3 3\n4 4 5\n4 5 5\n5 6 7\n",
}
SEED = "x = 1, y = 1, rule = Old\no!"
PLUS = {(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)}


@pytest.mark.parametrize("suffix", LEGACY)
def test_an_older_file_is_found_by_name_or_by_path_and_travels(suffix):
    rule = write(f"in/Old{suffix}", LEGACY[suffix])
    assert set(lifegen.evolve(lifegen.read_pattern(write("in/a.rle", SEED)), 1)) == PLUS
    config = write("in/a.yaml", f"colony: [[0, 0]]\nrule: Old{suffix}:T9,9")
    job = pickle.dumps(load_config(config))
    rule.unlink()
    assert set(lifegen.evolve(pickle.loads(job).colony, 1)) == PLUS


def test_a_gallery_copies_an_older_file_as_a_rule_file():
    names = {".table": "Table", ".tree": "Tree"}
    for suffix, name in names.items():
        rule = write(f"in/{name}{suffix}", LEGACY[suffix])
        write(f"in/{name.lower()}.rle", SEED.replace("Old", name))
    cli("gallery", "in", *SMALL_SITE, "-j1")
    for name in names.values():
        copy = Path(f"site/media/{name}.rule").read_text()
        assert copy.startswith(f"@RULE {name}\n@{name.upper()}")
        stem = name.lower()
        assert lifegen.read_pattern(f"site/media/{stem}.rle") == lifegen.read_pattern(
            f"in/{stem}.rle"
        )
    write(rule, rule.read_text() + "# edited")
    cli("gallery", "in", *SMALL_SITE, "--check", status=1)


def test_a_mistake_in_an_older_file_names_its_line():
    write("Old.table", LEGACY[".table"] + "0,1,1")
    with pytest.raises(LifegenError, match=r"^Old.table:5: a transition has 6 entries"):
        load_config(write("a.rle", SEED))
    with pytest.raises(LifegenError, match=r"there is no file 'Older.table'"):
        load_config("block", rule="Older.table")


def test_an_older_file_or_a_shorthand_hides_no_other_rule():
    write("WireWorld.table", LEGACY[".table"])
    write("Old.table", LEGACY[".table"])
    for name in ("Old", "S1"):
        write(f"{name}.rule", DRIFT)
    for name in ("WireWorld", "Old", "S1"):
        colony = lifegen.read_pattern(write("a.rle", f"x = 1, y = 1, rule = {name}\nB!"))
        assert colony.state((0, 0)) == 2


TREE = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n"
BOUND = "".join(f"var {name}={{{','.join(map(str, range(200)))}}}\n" for name in "abc")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "0,1,0,0,0", "6: a transition has 6 entries here, and this one has 5"),
        (HEAD + "0,1,0,0,z,1", "6: 'z' is neither a state nor a variable"),
        (HEAD + "\n010007", "7: there is no state 7"),
        (HEAD + "var a={1,2}\n0,1,0,0,0,a", "7: the result 'a' must also be one of the inputs"),
        (HEAD + "000001", "2: .*fill the plane"),
        (HEAD.replace("none", "rotate8"), "5: vonNeumann has no symmetries 'rotate8'"),
        ("@TABLE\n0,1,1", "2: a table must begin by giving its n_states"),
        (HEAD.replace(":3", ":200") + BOUND + "a,a,b,b,c,c", "9: .*200,000 transitions"),
        (TREE + "2 0 1", "6: node 1 is not an earlier node of level 1"),
        (TREE, "1: num_nodes is 2, but the tree has 1"),
        (TREE + "2 0", "6: expected a level and 2 numbers"),
        (TREE + "1 0 2", "6: there is no state 2"),
        (TREE.replace("=4", "=6"), "3: num_neighbors must be 4 or 8"),
        (TREE.replace("=4", ""), "3: expected num_states"),
        ("@TREE\nnum_states=2", "1: a tree must begin by giving its num_neighbors and"),
        (TREE + "2 0 0", "1: the last node must be the root"),
        ("@RULE Drift", " a rule file needs a @TABLE or a @TREE"),
    ],
)
def test_a_mistake_in_a_rule_file_names_its_line(text, message):
    write("Drift.rule", text)
    with pytest.raises(LifegenError, match=f"^Drift.rule:{message}"):
        load_config(write("a.rle", PATTERN))

"""In a grid of `#`, a row with a stray symbol is refused, and a comment is still a comment."""

import random

import pytest

from lifegen import LifegenError, parse_pattern, read_pattern
from tests.helpers import write

GLIDER = {(1, 0), (2, -1), (0, -2), (1, -2), (2, -2)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  ###  \n #   # \n #  @# \n #   # \n  ###  \n", "3:5: unexpected '@' beside ' ' and '#'"),
        ("#@.#\n.##.\n#..#", "1:2: unexpected '@'"),
        (".@.\n..#\n###", "1:2: unexpected '@'"),
        (".#.\n..#\n##@", "3:3: unexpected '@'"),
        ("#..\n#o.\n##.", "2:2: unexpected 'o'"),
        ("#..\n..O\n###", "2:3: unexpected 'O'"),
        ("#.#\n#-#\n.#.", "2:2: unexpected '-'"),
        ("##\n#o", "2:2: .*'o'"),
        ("###\n#@#\n###", "2:2: .*'@'"),
        ("#####\n# @ #\n#####", "2:3: .*'@'"),
        ("# . #\n# @ .\n. # .", "2:3: unexpected '@'"),
        (".#..\n#.@..\n.##.", "2:3: unexpected '@'"),
        ("#.#\n#ooo\n###", "2:2: unexpected 'o'"),
        ("#.#\n#@@\n###", "2:2: unexpected '@'"),
        ("###\n.O.\n###", "2:2: unexpected 'O'"),
        ("#.#.\n.O\n", "2:2: unexpected 'O'"),
        ("#hi\n.#.\n###", "1:2: unexpected 'h'.*start it with !"),
        ("###\n# the middle\n#.#", "1:1: it is unclear whether this is a row or a comment"),
        ("# Tromino\n#\n##", "2:1: it is unclear whether this is a row or a comment"),
        ("# Ring\n.####.\n#.oo.#\n.####.", "3:3: unexpected 'o'"),
    ],
)
def test_a_stray_symbol_is_named(text, message):
    with pytest.raises(LifegenError, match=f"^a.txt:{message}"):
        read_pattern(write("a.txt", text))


@pytest.mark.parametrize("dead", ". -")
def test_no_stray_symbol_loses_a_row(dead):
    rng = random.Random(dead)
    for _ in range(300):
        rows = [["#", *rng.choices(["#", dead], k=4), "#"] for _ in range(4)]
        rng.choice(rows)[rng.randrange(1, 6)] = stray = rng.choice("@o*Oq+%")
        with pytest.raises(LifegenError) as refusal:
            parse_pattern("\n".join(map("".join, rows)))
        assert repr(stray) in str(refusal.value), rows


@pytest.mark.parametrize("grid", [".#.\n..#\n###", " #\n  #\n###", ".O.\n..O\nOOO"])
@pytest.mark.parametrize(
    "comment",
    ["#C", "#N Glider", "# c/4", "# v2", "### Glider ###", "#=====", "# A glider.", "#Ship"],
)
def test_a_comment_is_not_a_row(comment, grid):
    assert set(parse_pattern(f"{comment}\n{grid}")) == GLIDER
    assert set(parse_pattern(f"{grid}\n{comment}")) == GLIDER


@pytest.mark.parametrize(
    "text",
    [
        "#.#\n# the middle\n##.",
        "#.#\n##.\n! the end",
        "#######\n# Title\n# -----\n#-#-#-#\n#\n# More\n#######\n#.#\n##.",
    ],
)
def test_rows_above_a_comment_are_not_its_banner(text):
    assert set(parse_pattern(text)) == {(0, 0), (2, 0), (0, -1), (1, -1)}

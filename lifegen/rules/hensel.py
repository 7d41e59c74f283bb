"""Reads and writes Hensel notation, as in `B3/S2-i34q`, for `notation.py`.

A letter after a count names one arrangement of that many live neighbours, with its rotations and
mirror images. So `4q` is four neighbours in the arrangement q, `2-i` is two in any arrangement but
i, and `3` is three in any arrangement.
"""

import re
from collections.abc import Iterable
from functools import cache

from lifegen.base.errors import InputError
from lifegen.base.geometry import Cell
from lifegen.rules.neighbourhoods import MOORE, compass_offsets
from lifegen.rules.transitions import READING_ORDER

# A regular expression for what follows a B or an S: `23`, `2-i34q` or nothing.
COUNTS = r"(?:[0-9](?:-?[aceijknqrtwyz]+)?)*"

# By count and letter, the live neighbours of one such arrangement. For a count from 5 up, a letter
# names the arrangement of the dead neighbours instead.
_LETTERS = {
    0: {"": ""},
    1: {"c": "NE", "e": "N"},
    2: {"c": "NE SE", "e": "N E", "k": "N SE", "a": "N NE", "i": "N S", "n": "NE SW"},
    3: {
        "c": "NE SE SW",
        "e": "N E S",
        "k": "N E SW",
        "a": "N NE E",
        "i": "NE E SE",
        "n": "N NE SE",
        "y": "N SE SW",
        "q": "N NE SW",
        "j": "N E SE",
        "r": "N NE S",
    },
    4: {
        "c": "NE SE SW NW",
        "e": "N E S W",
        "k": "N E SE SW",
        "a": "N NE E SE",
        "i": "N NE SE S",
        "n": "NE E SE SW",
        "y": "N NE SE SW",
        "q": "N NE E SW",
        "j": "N E S SW",
        "r": "N NE E S",
        "t": "N SE S SW",
        "w": "NE E S SW",
        "z": "N NE S SW",
    },
}

Conditions = dict[int, frozenset[str]]  # for each count, the letters that are meant


def index_of(cells: Iterable[Cell]) -> int:
    """Return the index into a lookup table of the 3×3 block in which these offsets are alive."""
    return sum(256 >> READING_ORDER.index(cell) for cell in cells)


def _letters_of(count: int) -> frozenset[str]:
    return frozenset(_LETTERS[min(count, 8 - count)])


@cache
def list_arrangements(count: int, letter: str) -> frozenset[int]:
    """Return the indexes of the 3×3 blocks, with a dead centre, that a count and letter name."""
    cells = compass_offsets(_LETTERS[min(count, 8 - count)][letter])
    indexes = set()
    for _ in range(4):
        cells = tuple((-y, x) for x, y in cells)  # a quarter turn
        mirrored = [(-x, y) for x, y in cells]
        indexes |= {index_of(cells), index_of(mirrored)}
    if count > 4:  # These were the dead neighbours.
        all_neighbours = index_of(MOORE.offsets)
        return frozenset(index ^ all_neighbours for index in indexes)
    return frozenset(indexes)


def parse_conditions(text: str) -> Conditions:
    """Return the letters that a text such as `2-a34q` allows for each count."""
    conditions: Conditions = {}
    for digit, minus, letters in re.findall(r"([0-8])(-?)([a-z]*)", text):
        count = int(digit)
        all_letters = _letters_of(count)
        if wrong := sorted(set(letters) - all_letters):
            known = "".join(sorted(all_letters)) or "none"
            raise InputError(f"{count} takes no letter {wrong[0]!r} (its letters: {known})")
        allowed = all_letters - set(letters) if minus or not letters else frozenset(letters)
        conditions[count] = conditions.get(count, frozenset()) | allowed
    return {count: letters for count, letters in conditions.items() if letters}


def format_conditions(conditions: Conditions) -> str:
    """Return the standard spelling. Like Golly, use a minus wherever that makes it shorter."""
    words = []
    for count, letters in sorted(conditions.items()):
        excluded = _letters_of(count) - letters
        if not excluded:
            words.append(str(count))
            continue
        plain_form = "".join(sorted(letters))
        minus_form = "-" + "".join(sorted(excluded))
        words.append(f"{count}{min(plain_form, minus_form, key=len)}")
    return "".join(words)

"""Hensel's letters, which name each arrangement of live neighbours up to rotation and mirroring."""

import re
from collections.abc import Iterable
from functools import cache

from lifegen.base.errors import InputError
from lifegen.base.geometry import Cell
from lifegen.rules.neighbourhoods import MOORE, bearings
from lifegen.rules.transitions import READING_ORDER

COUNTS = r"(?:[0-9](?:-?[aceijknqrtwyz]+)?)*"

# One arrangement for each letter. From 5 up, a letter names the dead neighbours instead.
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
    """Of a 3×3 block with these cells alive."""
    return sum(256 >> READING_ORDER.index(cell) for cell in cells)


def _letters_for(count: int) -> frozenset[str]:
    return frozenset(_LETTERS[min(count, 8 - count)])


@cache
def arrangements(count: int, letter: str) -> frozenset[int]:
    cells = bearings(_LETTERS[min(count, 8 - count)][letter])
    indexes = set()
    for _ in range(4):
        cells = tuple((-y, x) for x, y in cells)
        indexes |= {index_of(cells), index_of((-x, y) for x, y in cells)}
    return frozenset(index ^ index_of(MOORE.offsets) * (count > 4) for index in indexes)


def conditions_in(text: str) -> Conditions:
    """From the likes of `2-a34q`."""
    conditions: Conditions = {}
    for digit, minus, letters in re.findall(r"([0-8])(-?)([a-z]*)", text):
        count = int(digit)
        every = _letters_for(count)
        if wrong := sorted(set(letters) - every):
            known = "".join(sorted(every)) or "none"
            raise InputError(f"{count} takes no letter {wrong[0]!r} (its letters: {known})")
        meant = every - set(letters) if minus or not letters else frozenset(letters)
        conditions[count] = conditions.get(count, frozenset()) | meant
    return {count: letters for count, letters in conditions.items() if letters}


def spelled(conditions: Conditions) -> str:
    """With the shorter of the plain and the minus form, as Golly has it."""
    words = []
    for count, letters in sorted(conditions.items()):
        others = _letters_for(count) - letters
        forms = "".join(sorted(letters)), "-" + "".join(sorted(others))
        words.append(f"{count}{min(forms, key=len) if others else ''}")
    return "".join(words)

"""Reads the colours of a rule file's states, from its `@COLORS` and `@ICONS`.

Golly draws an icon in each cell, but lifegen draws only a colour. So states that differ only in
their icons are given different colours. Icons are in XPM, in which each row is a quoted string.
"""

import re
from itertools import product

import numpy as np

Icon = tuple[str, ...]  # rows of XPM pixels

# Up to six numbers at the start of a line: `1 255 128 0` in `1 255 128 0 orange`.
_LEADING_NUMBERS = re.compile(r"(?:[0-9]{1,3}\b[\s,]*+){0,6}")
# From `@ICONS` to the next `@` heading, or to the end of the file.
_ICONS_SECTION = re.compile(r"(?ims)^[ \t]*+@ICONS\b(.*?)(?=^[ \t]*+@|\Z)")
# A quoted string that starts a line, such as the row of pixels `"..AAA.."`.
_XPM_STRING = re.compile(r'(?m)^[ \t]*+"([^"\n]*+)"')
# The width, height, number of colours and characters to a pixel: `7 21 2 1`.
_XPM_HEADER = re.compile(r"\s*([1-9][0-9]{0,3})\s+([0-9]{1,7})\s+([0-9]{1,7})\s+[0-9]\s*")


def read_colours(text: str, colour_lines: list[str], states: int) -> dict[int, str]:
    """Return the colours of a rule file's states, given its text and its lines under `@COLORS`."""
    return _separate_colours(_read_colour_lines(colour_lines, states), _read_icons(text))


def _read_colour_lines(lines: list[str], states: int) -> dict[int, str]:
    """Return the colours that a `@COLORS` section gives to states other than 0.

    Four numbers are a state and its red, green and blue. Six are the two ends of a gradient over
    all the states from 1. Any other line is ignored, as it is in Golly.
    """
    colours: dict[int, list[int]] = {}
    for line in lines:
        leading = _LEADING_NUMBERS.match(line)
        words = re.findall(r"[0-9]+", leading[0]) if leading else []
        numbers = [min(255, int(word)) for word in words]
        if len(numbers) == 6:
            gradient = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(int)
            colours |= dict(enumerate(gradient.tolist(), 1))
        elif len(numbers) >= 4 and 0 < numbers[0] < states:
            colours[numbers[0]] = numbers[1:4]
    return {state: f"#{bytes(channels).hex()}" for state, channels in colours.items()}


def _read_icons(text: str) -> list[Icon]:
    """Return the icons of a rule file's first XPM picture, which stacks them from state 1 down."""
    section = _ICONS_SECTION.search(text)
    strings = _XPM_STRING.findall(section[1]) if section else []
    header = _XPM_HEADER.fullmatch(strings[0]) if strings else None
    if not header:
        return []
    side, height, colour_count = map(int, header.groups())
    rows = strings[1 + colour_count :][:height]
    return [tuple(rows[top : top + side]) for top in range(0, len(rows), side)]


def _separate_colours(colours: dict[int, str], icons: list[Icon]) -> dict[int, str]:
    """Return each state's colour, with a new one wherever two icons would have the same colour.

    Golly tells such states apart by their icons, which lifegen does not draw. Of the states that
    share a colour, the lowest keeps it, and so does any other with the same icon as that one.
    """
    if not icons:
        return colours
    assigned: dict[tuple[str, Icon], str] = {}
    separated = {}
    for state, colour in sorted(colours.items()):
        appearance = colour, icons[min(state, len(icons)) - 1]  # Golly repeats the last icon.
        if appearance not in assigned:
            is_taken = colour in assigned.values()
            in_use = {*colours.values(), *assigned.values()}
            assigned[appearance] = _pick_colour_unlike(in_use) if is_taken else colour
        separated[state] = assigned[appearance]
    return separated


def _list_vivid_colours() -> list[tuple[int, int, int]]:
    """Return colours that are far from grey, and that show on both white and black."""
    colours = []
    for red, green, blue in product(range(0, 256, 30), repeat=3):
        luma = 0.3 * red + 0.59 * green + 0.11 * blue
        chroma = max(red, green, blue) - min(red, green, blue)
        if 95 <= luma <= 165 and chroma >= 120:
            colours.append((red, green, blue))
    return colours


def _pick_colour_unlike(in_use: set[str]) -> str:
    """Return the vivid colour that is farthest from all of these."""
    vivid = np.array(_list_vivid_colours())
    used = np.array([list(bytes.fromhex(colour[1:])) for colour in in_use])
    distances = np.square(vivid[:, None] - used).sum(axis=2).min(axis=1)
    return f"#{bytes(vivid[distances.argmax()].tolist()).hex()}"

"""Finds the formulas in a text that has `style.math`, and sets them with matplotlib's mathtext.

matplotlib is imported only when a formula is set, so that an output which is up to date can be
skipped without it.
"""

import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import InputError, Place, Problem, make_printable, quote_value

# Matches `$x^2$`, with the dollar signs. `\$`, or a dollar sign with no partner, is plain text.
FORMULA = re.compile(r"((?<!\\)\$(?:\\.|[^$\\\n])+\$)")

_LOCK = threading.Lock()  # All of matplotlib's formulas go through one parser.
# Matches the parts of the parser's message that are not the cause.
_PARSER_NOISE = re.compile(r"^\w+Exception: |(, found .*)?\s*\(at char \d+\).*")


class SetFormula(NamedTuple):
    """Holds the path of a formula and its width, in ems."""

    vertices: NDArray[np.float64]
    codes: NDArray[np.uint8]
    width: float


@dataclass(frozen=True)
class Formula:
    """Records a formula and where it was typed, so that it can be checked later."""

    text: str  # with its dollar signs
    key: str  # such as `style.caption`
    place: Place

    def find_problem(self) -> Problem | None:
        try:
            _parse(self.text, "dejavusans")
        except InputError as error:
            return Problem(f"{self.key}: {error}", self.place)
        return None


@lru_cache(maxsize=256)
def set_formula(text: str, font_set: str) -> SetFormula:
    """Return the outline of a formula, in one of mathtext's sets of fonts, such as `stixsans`."""
    # The usual style is asked for by name, as the user's rcParams may have another default.
    return _parse(rf"$\mathnormal{{{text[1:-1]} }}$", font_set)


def _parse(text: str, font_set: str) -> SetFormula:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(
        family=["DejaVu Sans"], style="normal", weight="normal", size=1, math_fontfamily=font_set
    )
    try:
        with _LOCK:
            vertices, codes = text_to_path.get_text_path(font, text, ismath=True)
            width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=True)
    except (ValueError, RecursionError) as error:
        cause = _PARSER_NOISE.sub("", str(error).strip().rpartition("\n")[2])
        typed = quote_value(text).replace("\\\\", "\\")
        raise InputError(f"the formula {typed} cannot be set: {make_printable(cause)}") from None
    in_ems = np.reshape(np.asarray(vertices, float), (-1, 2)) / text_to_path.FONT_SCALE
    return SetFormula(in_ems, np.asarray(codes, np.uint8), float(width))

"""What a gallery says about one pattern, beside its pictures."""

import re
from typing import Any

from lifegen.analysis.identity import identify
from lifegen.analysis.words import in_words
from lifegen.config.facts import facts_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.style import Style
from lifegen.draw.colours import css_colour
from lifegen.life.colony import Colony
from lifegen.patterns import macrocell, rle
from lifegen.patterns.notes import without_scripts

_MOST_CELLS_AS_RLE = 2_000_000
_LONGEST_DESCRIPTION = 400
_INK_ON_WHITE = tuple(Style.model_fields[key].default for key in ("color", "background"))


def summary_of(config: Config) -> dict[str, Any]:
    colony = config.colony
    style = config.style
    reach = max((abs(edge) for axis in colony.bounds or () for edge in axis), default=0)
    as_rle = colony.population <= _MOST_CELLS_AS_RLE and reach < 2**31
    return {
        "facts": facts_of(config) | {"description": config.description or _description(colony)},
        "alt": alt_text(config),
        "background": css_colour(style.background),
        "is_plain": style.color_by == "none" and (style.color, style.background) == _INK_ON_WHITE,
        "pattern": (rle if as_rle else macrocell).write(colony),
        "suffix": "rle" if as_rle else "mc",
    }


def alt_text(config: Config) -> str:
    cells = f"{config.colony.population:,} cell{'s' * (config.colony.population != 1)}"
    world = "Conway's Game of Life" if config.rule == "B3/S23" else f"the rule {config.rule}"
    return f"{config.name}: {in_words(identify(config.colony))}, from {cells}, in {world}"


def _description(colony: Colony) -> str:
    """The file's comments, less bare links and LifeViewer scripts."""
    prose = (line for line in colony.comments if not re.match(r"https?://\S+$|www\.\S+$", line))
    text = " ".join(without_scripts(" ".join(prose)).split())
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    return text[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + " …"

"""What a gallery says about one pattern, beside its pictures."""

import re
from itertools import filterfalse
from typing import Any

from lifegen.analysis.identity import identify
from lifegen.analysis.words import in_words
from lifegen.batch.cues import cues_of
from lifegen.config.loaded import builder_of, panels_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.style import Style
from lifegen.draw.colours import css_colour, is_dark
from lifegen.life.colony import Colony, rule_of
from lifegen.life.simulation import Simulation
from lifegen.patterns import macrocell, rle
from lifegen.patterns.comments import without_scripts
from lifegen.patterns.saved import with_markings
from lifegen.pipeline.facts import colony_facts
from lifegen.pipeline.fingerprint import describe_colony
from lifegen.plan.model import Plan
from lifegen.rules import names
from lifegen.rules.transitions import Counting

_MOST_CELLS_AS_RLE = 2_000_000
_LONGEST_DESCRIPTION = 400
_BARE_LINK = re.compile(r"(?:https?://|www\.)\S+")
_INK_ON_WHITE = tuple(Style.model_fields[key].default for key in ("color", "background"))


def summary_of(config: Config, video: Plan) -> dict[str, Any]:
    colony = config.colony
    reach = max((abs(edge) for axis in colony.bounds or () for edge in axis), default=0)
    as_rle = colony.population <= _MOST_CELLS_AS_RLE and reach < 2**31
    prose = config.description or _prose(colony)
    facts = colony_facts(config.name, Simulation.of(colony, config.engine, config.memory))
    patterns = _count_patterns(config)
    return {
        "facts": facts | {"description": config.description or _shortened(prose)},
        "prose": prose if patterns == 1 else config.description or "",
        "patterns": patterns,
        "range": _find_range(colony),
        "links": [line for line in colony.comments if _BARE_LINK.fullmatch(line)],
        "alt": alt_text(config),
        **_backdrop(config.style),
        "cues": cues_of(video),
        "pattern": rle.write(with_markings(colony)) if as_rle else macrocell.write(colony),
        "suffix": "rle" if as_rle else "mc",
    }


def _count_patterns(config: Config) -> int:
    """Count the different colonies in a config's panels and scenes. Each rule counts apart."""
    builders = [builder_of(config), *(panel.builder for panel in panels_of(config))]
    return len({describe_colony(builder) for builder in builders if builder})


def _find_range(colony: Colony) -> int:
    """Return how many cells away a cell's neighbours can be."""
    transition = rule_of(colony).transition
    return transition.neighbourhood.reach if isinstance(transition, Counting) else 1


def name_rule(rule: str) -> str:
    """Return a rule's name, such as `Brian's Brain` for `/2/3`, or else its notation."""
    notation, colon, topology = rule.partition(":")
    for known in (*names.LIFE_LIKE, *names.OTHERS):
        if known.notation == notation:
            return known.names[0] + colon + topology
    return rule


def word_speed(facts: dict[str, Any], rule_range: int) -> str:
    """Return a ship's speed. Beyond range 1, `c` is several cells, so the cells are spelled out."""
    if rule_range == 1:
        return str(facts["speed"])
    lesser, greater = sorted(map(abs, facts["displacement"]))
    distance = str(greater) if lesser in (0, greater) else f"({greater},{lesser})"
    cells = "cell" if distance == "1" else "cells"
    time = "a generation" if facts["period"] == 1 else f"in {facts['period']:,} generations"
    direction = facts["speed"].split()[-1]
    return f"{distance} {cells} {time}, {direction}"


def _backdrop(style: Style) -> dict[str, Any]:
    """What lies behind the picture, and whether a dark page may show the two reversed."""
    if style.is_opaque:
        is_plain = style.color_by == "none" and (style.color, style.background) == _INK_ON_WHITE
        return {"background": css_colour(style.background), "is_plain": is_plain}
    is_for_dark_pages = is_dark(style)
    return {
        "background": "#10141b" if is_for_dark_pages else "#fff",
        "is_plain": not is_for_dark_pages,
    }


def alt_text(config: Config) -> str:
    if (patterns := _count_patterns(config)) > 1:
        return f"{config.name}: a {'film' if config.scenes else 'figure'} of {patterns} patterns"
    cells = f"{config.colony.population:,} cell{'s' * (config.colony.population != 1)}"
    rule = name_rule(str(config.rule))
    world = "Conway's Game of Life" if config.rule == "B3/S23" else f"the rule {rule}"
    return f"{config.name}: {in_words(identify(config.colony))}, from {cells}, in {world}"


def _prose(colony: Colony) -> str:
    """The file's comments, less bare links and LifeViewer scripts."""
    lines = filterfalse(_BARE_LINK.fullmatch, colony.comments)
    return " ".join(without_scripts(" ".join(lines)).split())


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    return text[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + " …"

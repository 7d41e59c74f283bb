"""Works out what a gallery says about one source, beside its pictures.

That means running the pattern, so it is done in a worker. The result goes into the item's record.
"""

import re
from itertools import filterfalse
from typing import Any

from lifegen.analysis.identity import describe_identity, identify
from lifegen.batch.cues import write_cues
from lifegen.batch.jobs import ALTERED
from lifegen.config.model import Config
from lifegen.config.schema.style import Style
from lifegen.draw.colours import is_dark, to_css_colour
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.life.simulation import Simulation
from lifegen.patterns import macrocell, rle
from lifegen.patterns.comments import remove_scripts
from lifegen.patterns.conversion import restore_markings
from lifegen.pipeline.facts import choose_colony, gather_board_facts, gather_colony_facts
from lifegen.pipeline.fingerprint import make_fingerprint
from lifegen.plan.model import Panel, Plan
from lifegen.plan.sources.boards import BoardSource
from lifegen.rules.names import name_rule

_MOST_CELLS_AS_RLE = 2_000_000
_LONGEST_DESCRIPTION = 400  # characters
_RLE_COORDINATE_LIMIT = 2**31
_BARE_LINK = re.compile(r"(?:https?://|www\.)\S+")
_FACTS_OF_A_RUN = ("period", "displacement", "speed", "settles_at")
_DEFAULT_COLOURS = tuple(Style.model_fields[key].default for key in ("color", "background"))


def summarise(config: Config, video: Plan) -> dict[str, Any]:
    """Return a config's facts, descriptions and pattern text, as data for JSON."""
    summary = _summarise_boards(config) if config.spec.boards else _summarise_colony(config)
    return {
        **summary,
        "alt": write_alt_text(config),
        **_describe_background(config.style, video),
        "cues": write_cues(video),
    }


def _summarise_boards(config: Config) -> dict[str, Any]:
    """Describe a config's first run of boards. Such an item has no pattern file."""
    facts = gather_board_facts(config.name, BoardSource(config.spec.boards[0]))
    facts |= {"kind": "boards", "description": config.description or ""}
    facts |= dict.fromkeys(_FACTS_OF_A_RUN)
    return {
        "facts": facts,
        "prose": facts["description"],
        "links": [],
        "pattern": None,
        "suffix": None,
    }


def _summarise_colony(config: Config) -> dict[str, Any]:
    colony = choose_colony(config)
    as_rle = _fits_rle(colony)
    is_altered = _is_altered(config)
    prose = config.description or ("" if is_altered else _extract_prose(colony))
    facts = gather_colony_facts(config.name, Simulation.of(colony, config.engine, config.memory))
    if is_altered:  # What the colony would do if it were left alone is not what is shown.
        facts |= {"kind": ALTERED} | dict.fromkeys(_FACTS_OF_A_RUN)
    patterns = _count_patterns(config)
    return {
        "facts": facts | {"description": config.description or _shorten(prose)},
        "prose": prose if patterns == 1 else config.description or "",
        "patterns": patterns,
        "range": rule_of(colony).transition.neighbourhood.reach,
        "links": [line for line in colony.comments if _BARE_LINK.fullmatch(line)],
        "pattern": rle.write(restore_markings(colony)) if as_rle else macrocell.write(colony),
        "suffix": "rle" if as_rle else "mc",
    }


def _fits_rle(colony: Colony) -> bool:
    """Return whether a colony is small enough for RLE. A larger one is written as macrocell."""
    box = body_of(colony).box
    farthest = box.reach if box else 0
    return colony.population <= _MOST_CELLS_AS_RLE and farthest < _RLE_COORDINATE_LIMIT


def _count_patterns(config: Config) -> int:
    """Count the different colonies in a config's panels and scenes. Each rule counts apart."""
    builders = [config.spec.builder, *(panel.builder for panel in config.spec.panels)]
    return len({make_fingerprint(builder) for builder in builders if builder})


def _is_altered(config: Config) -> bool:
    """Return whether cells are added or removed, or the rule is changed, as a colony runs."""
    rule = config.spec.builder.rule
    return any(
        panel.added_parts
        or panel.removed_boxes
        or (not panel.builder and panel.rule not in (None, rule))
        for panel in config.spec.panels
    )


def _describe_background(style: Style, plan: Plan) -> dict[str, Any]:
    """Return the CSS colour to put behind the picture, and whether the picture `is_plain`.

    A dark page shows a plain picture, and the colour behind it, with their colours inverted.
    """
    has_meaning = any(map(_has_meaningful_colours, plan.panels))
    if style.is_opaque:
        styles = [each.style for each in plan.scenes] + [each.style for each in plan.panels]
        is_default = all((each.color, each.background) == _DEFAULT_COLOURS for each in styles)
        is_plain = is_default and not has_meaning
        return {"background": to_css_colour(style.background), "is_plain": is_plain}
    is_for_dark_pages = is_dark(style)
    return {
        "background": "#10141b" if is_for_dark_pages else "#fff",
        "is_plain": not (is_for_dark_pages or has_meaning),
    }


def _has_meaningful_colours(panel: Panel) -> bool:
    """Return whether a panel's colours stand for values, states, ages or parts."""
    style = panel.style
    states = panel.source.state_info
    return bool(
        states.total > 2
        or states.value_range
        or states.colours
        or style.color_by != "none"
        or style.state_colors
        or style.history
        or any(panel.part_colours)
        or any(label.color for label in style.labels)
    )


def write_alt_text(config: Config) -> str:
    """Return a sentence that describes a config's picture to someone who cannot see it."""
    if runs := config.spec.boards:
        rows, columns = runs[0].survey.shape
        return f"{config.name}: a simulation on a board of {columns:,} by {rows:,} cells"
    patterns = _count_patterns(config)
    if patterns > 1:
        return f"{config.name}: a {'film' if config.scenes else 'figure'} of {patterns} patterns"
    population = config.colony.population
    cells = "1 cell" if population == 1 else f"{population:,} cells"
    rule = name_rule(str(config.rule))
    world = "Conway's Game of Life" if config.rule == "B3/S23" else f"the rule {rule}"
    if _is_altered(config):
        return f"{config.name}: a pattern that is altered as it runs, from {cells}, in {world}"
    return f"{config.name}: {describe_identity(identify(config.colony))}, from {cells}, in {world}"


def _extract_prose(colony: Colony) -> str:
    """Return the pattern file's comments as one line, without bare links or LifeViewer scripts."""
    lines = filterfalse(_BARE_LINK.fullmatch, colony.comments)
    return " ".join(remove_scripts(" ".join(lines)).split())


def _shorten(text: str) -> str:
    """Cut a long description at the end of a word."""
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    return text[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + " …"

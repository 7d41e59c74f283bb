"""Works out what a gallery says about one source, beside its pictures.

That means running the pattern, so it is done in a worker. The result goes into the item's record.
"""

import re
from dataclasses import astuple, dataclass
from itertools import filterfalse, groupby
from typing import Any

from lifegen.analysis.measures import MEASURES
from lifegen.config.load import loader
from lifegen.config.model import Config
from lifegen.config.schema.style import Style
from lifegen.draw.colours import is_dark, to_css_colour
from lifegen.encode.timing import VideoTiming
from lifegen.gallery.cards import ALTERED, BOARDS, PERIOD_MAP_SIZE
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.life.simulation import Simulation
from lifegen.patterns import macrocell, rle
from lifegen.patterns.comments import remove_scripts
from lifegen.patterns.conversion import restore_markings
from lifegen.pipeline.facts import (
    choose_colony,
    count_patterns,
    gather_board_facts,
    gather_colony_facts,
    is_altered,
    write_alt_text,
)
from lifegen.pipeline.steps import render_to_bytes
from lifegen.plan.model import Panel, Plan
from lifegen.plan.sources.boards import BoardSource

_MOST_CELLS_AS_RLE = 2_000_000
_LONGEST_DESCRIPTION = 400  # characters
_RLE_COORDINATE_LIMIT = 2**31
_BARE_LINK = re.compile(r"(?:https?://|www\.)\S+")
_FACTS_OF_A_RUN = ("period", "displacement", "speed", "settles_at", *MEASURES)
_DEFAULT_COLOURS = tuple(Style.model_fields[key].default for key in ("color", "background"))


def summarise(config: Config, video: Plan) -> dict[str, Any]:
    """Return a config's facts, descriptions and pattern text, as data for JSON.

    An oscillator also has a `period_map`, which is a picture.
    """
    summary = _summarise_boards(config) if config.spec.boards else _summarise_colony(config)
    return {
        **summary,
        "alt": write_alt_text(config),
        **_describe_background(config.style, video),
        "cues": _write_cues(video),
    }


def _summarise_boards(config: Config) -> dict[str, Any]:
    """Describe a config's first run of boards. Such an item has no pattern file."""
    style = next(panel.style for panel in config.spec.panels if panel.boards)
    facts = gather_board_facts(config.name, BoardSource(config.spec.boards[0]).with_style(style))
    facts |= {"kind": BOARDS, "description": config.description or ""}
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
    is_left_alone = not is_altered(config)
    prose = config.description or (_extract_prose(colony) if is_left_alone else "")
    facts = gather_colony_facts(config.name, Simulation.of(colony, config.engine, config.memory))
    if not is_left_alone:  # What the colony would do by itself is not what is shown.
        facts |= {"kind": ALTERED} | dict.fromkeys(_FACTS_OF_A_RUN)
    patterns = count_patterns(config)
    return {
        "facts": facts | {"description": config.description or _shorten(prose)},
        "prose": prose if patterns == 1 else config.description or "",
        "patterns": patterns,
        "period_map": _draw_period_map(colony) if facts["rotor"] and patterns == 1 else None,
        "range": rule_of(colony).transition.neighbourhood.reach,
        "links": [line for line in colony.comments if _BARE_LINK.fullmatch(line)],
        "pattern": rle.write(restore_markings(colony)) if as_rle else macrocell.write(colony),
        "suffix": "rle" if as_rle else "mc",
    }


def _draw_period_map(colony: Colony) -> bytes:
    """Return a PNG of an oscillator's period map, which suits a light page and a dark one."""
    style = {"color_by": "period", "legend": True, "text_size": 1.5, "grid": False}
    style |= {"background": "transparent", "text_color": "#858c98"}
    config = loader.load({"colony": colony, "style": style, "output": {"size": PERIOD_MAP_SIZE}})
    return render_to_bytes(config, "png")[1]


def _fits_rle(colony: Colony) -> bool:
    """Return whether a colony is small enough for RLE. A larger one is written as macrocell."""
    box = body_of(colony).box
    farthest = box.reach if box else 0
    return colony.population <= _MOST_CELLS_AS_RLE and farthest < _RLE_COORDINATE_LIMIT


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
        or any(panel.source.part_colours)
        or any(label.color for label in style.labels)
    )


def _extract_prose(colony: Colony) -> str:
    """Return the pattern file's comments as one line, without bare links or LifeViewer scripts."""
    lines = filterfalse(_BARE_LINK.fullmatch, colony.comments)
    return " ".join(remove_scripts(" ".join(lines)).split())


def _shorten(text: str) -> str:
    """Cut a long description at the end of a word."""
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    return text[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + " …"


@dataclass
class _Cue:
    """Describes generations at even steps, each of which is on screen for the same time."""

    first: int | None  # the first generation; None for a title card, which shows none
    step: int
    video_frames: int  # for each generation
    count: int  # of generations

    def try_to_extend(self, generation: int | None, video_frames: int) -> bool:
        """Add a generation if it continues this cue, and return whether it did."""
        if generation is None or self.first is None or video_frames != self.video_frames:
            return False
        if self.count == 1:
            self.step = generation - self.first
        if generation != self.first + self.step * self.count:
            return False
        self.count += 1
        return True

    def to_text(self) -> str:
        """Return the fields in order, between commas. A card's first field is empty."""
        return ",".join("" if value is None else str(value) for value in astuple(self))


def _write_cues(plan: Plan) -> str:
    """Return the video's frame rate and then the fields of each cue, as in `25;0,4,1,30`.

    From these the page's player knows which generation is on screen. After the last cue the video
    starts over.
    """
    timing = VideoTiming(plan)
    cues: list[_Cue] = []
    for generation, frames in groupby(range(plan.frames), plan.generation_at):
        video_frames = sum(timing.copies[frame] for frame in frames)
        if not (cues and cues[-1].try_to_extend(generation, video_frames)):
            cues.append(_Cue(generation, 0, video_frames, 1))
    rate = f"{float(timing.rate):.10g}"
    return ";".join([rate, *(cue.to_text() for cue in cues)])

"""Turns a loaded config into a `Plan`, which says what every frame will show.

The planner may not import `draw/`, so this module gives it the functions that measure text
and list a legend's entries.
"""

from lifegen.config.load.loader import check_names
from lifegen.config.model import Config
from lifegen.config.spec import FilmSpec
from lifegen.plan.layout.context import TextSample
from lifegen.plan.model import Panel, Plan
from lifegen.plan.planner import plan_film


def plan_config(config: Config, spec: FilmSpec | None = None) -> Plan:
    """Return the plan of a config's animation, or of another of its specs, such as a still's."""
    check_names(config)
    return plan_film(spec or config.spec, _count_lines, _list_legend_entries)


def _count_lines(sample: TextSample, size: float, width: float) -> int:
    # Imported here, so that planning a film without text does not wait for matplotlib.
    from lifegen.draw.typesetting import count_lines

    return count_lines(sample, size, width)


def _list_legend_entries(panel: Panel) -> object:
    from lifegen.draw.legend import list_legend_entries

    return list_legend_entries(panel)

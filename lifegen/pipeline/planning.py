"""Turns a loaded config into a `Plan`, which says what every frame will show.

The planner may not import `draw/`, so this module gives it the function that measures text.
"""

from lifegen.config.load.loader import check_names
from lifegen.config.resolve import ANIMATION, OutputProfile, resolve_spec
from lifegen.config.schema.model import Config
from lifegen.plan.layout.context import TextSample
from lifegen.plan.model import Plan
from lifegen.plan.planner import plan_film


def plan_config(config: Config, profile: OutputProfile = ANIMATION, scale: float = 1) -> Plan:
    """Return the plan of a config's picture. `scale` shrinks it, for the sake of `max_size`."""
    check_names(config)
    return plan_film(resolve_spec(config, profile, scale), _count_lines)


def _count_lines(sample: TextSample, size: float, width: float) -> int:
    # Imported here, so that `info` on a film without text does not wait for matplotlib.
    from lifegen.draw.text.typesetting import count_lines

    return count_lines(sample, size, width)

"""Plans a source as a render would, so that a test can look at the plan or draw single frames."""

from pathlib import Path

import lifegen
from lifegen.base.formats import FORMATS
from lifegen.config.schema.output import Target
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline.planning import plan_config


def plan_source(source, **settings):
    """Return a source's plan, at a small size unless the settings give one."""
    return plan_config(lifegen.load_config(source, **{"size": 160} | settings))


def plan_still(config):
    """Return the plan of a loaded config's PNG."""
    return plan_config(config, config.spec_for(Target(Path(), FORMATS["png"])))


def plan_panel(source, **settings):
    """Return the only panel of a source's plan."""
    (panel,) = plan_source(source, **settings).panels
    return panel


def views_of(panel):
    return [panel.view_at(frame) for frame in range(panel.timeline.frames)]


def cells_in_view(panel, view):
    """Return the box of cells that a view shows in a panel's plot."""
    return view.window(panel.layout.plot).cells


def colony_of(panel):
    """Return the colony that a panel began with, or last changed to."""
    return panel.source.simulation.latest.colony


def render_frames(plan, numbers):
    """Return copies of these frames' pixels, drawn in this order by one renderer."""
    renderer = FrameRenderer(plan)
    return [renderer.render(number).pixels.copy() for number in numbers]

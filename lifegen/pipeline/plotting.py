"""Draws a still of a colony into a matplotlib Axes of the user's."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lifegen.base.errors import InputError
from lifegen.base.formats import FORMATS
from lifegen.config.checks import check_claims
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_keywords
from lifegen.config.schema.output import Target
from lifegen.config.tree import LocatedDict
from lifegen.draw.artist import PlottedColony, choose_blending_style
from lifegen.pipeline.planning import plan_config

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_colony(source: object, axes: "Axes", settings: LocatedDict) -> PlottedColony:
    """Add a colony to an Axes. Unless its style gives a background, it blends in with the Axes."""
    blending_style = choose_blending_style(axes)
    config = loader.load(_wrap_board(source), [settings])
    if config.scenes or config.panels:
        raise InputError("`plot` draws one colony, so it takes no `scenes` or `panels`")
    check_claims(config)
    given_style = config.origin.tree.get("style") or ()
    has_background = "theme" in given_style or "background" in given_style
    if not has_background:
        config = loader.load(config, [override_from_keywords(blending_style)])
    if config.style.is_chart:
        raise InputError("`plot` draws cells, so it takes no `graph: only`")
    (panel,) = plan_config(config, config.spec_for(Target(Path(), FORMATS["png"]))).panels
    artist = PlottedColony(panel, has_background)
    artist.add_to(axes, config.plot_range)
    return artist


def _wrap_board(source: object) -> object:
    """Return a config for a 2-D array that is neither a list of cells nor a grid of 0 and 1."""
    is_grid = isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] != 2
    if is_grid and not np.isin(np.asarray(source), (0, 1)).all():
        return {"boards": [source]}
    return source

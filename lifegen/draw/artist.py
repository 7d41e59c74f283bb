"""Defines `PlottedColony`, an artist that draws a colony in the user's own Axes.

In a render, the plan's camera says what is in view. Here the limits of the Axes do, so the cells
are read as the artist is drawn.
"""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, Colormap, ListedColormap, NoNorm, Normalize, to_hex
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from lifegen.base.errors import InputError, quote_value
from lifegen.config.schema import values
from lifegen.config.schema.boxes import AxisLimits, PlotRange
from lifegen.config.schema.section import validate_as
from lifegen.draw.axes import BackgroundPainter
from lifegen.draw.canvas.painter import ColonyArtist, PainterStack
from lifegen.draw.canvas.surface import AxisDirections, DirtyRegions, dpi_of
from lifegen.draw.cells import schemes
from lifegen.draw.colours import Colours, is_transparent, lightness_of, rgba
from lifegen.draw.legend import choose_ticks, list_legend_entries
from lifegen.draw.painters import make_plot_painters
from lifegen.life.colony import Colony
from lifegen.plan.annotations.model import Annotations, ShownLabel
from lifegen.plan.camera.targets import find_fixed_limits
from lifegen.plan.camera.view import HALF, View
from lifegen.plan.layout.metrics import Insets, Rect
from lifegen.plan.model import Panel
from lifegen.plan.panel import adapt_style, make_period_tints
from lifegen.plan.sources.setup import make_source_of
from lifegen.sample import PanelSampler, RasterRequest

_FONT_SIZE = 10 / 72  # inches
_LINE_WIDTH = 0.5 / 72


def choose_blending_style(axes: object) -> dict[str, str]:
    """Return the theme and the background that blend in with the caller's Axes."""
    if not isinstance(axes, Axes):
        raise InputError(f"expected a matplotlib Axes to draw into, not {quote_value(axes)}")
    background = to_hex(axes.get_facecolor(), keep_alpha=True)
    if is_transparent(rgba(background)):
        background = to_hex(axes.figure.get_facecolor(), keep_alpha=True)
    is_dark = not is_transparent(rgba(background)) and lightness_of(rgba(background)) < 0.5
    return {"theme": "dark" if is_dark else "light", "background": background}


def _describe_colours(panel: Panel) -> tuple[Normalize, Colormap]:
    """Return the norm and the colormap with which matplotlib would give a panel's colours."""
    if limits := panel.value_limits:
        colormap = ListedColormap(schemes.choose_value_colours(panel.style))
        is_reversed = limits[0] > limits[1]
        return Normalize(min(limits), max(limits)), colormap.reversed() if is_reversed else colormap
    info = panel.source.state_info
    if tints := panel.period_tints:
        _, *of_periods = schemes.choose_period_colours(panel.style, tints.periods)
        colours = dict(zip(tints.periods, of_periods, strict=True))
    else:
        colours = {} if info.listed else {0: rgba(panel.style.background)}
        colours |= schemes.choose_colour_of_each_state(panel.style, info)
    states = list(colours)
    colormap = ListedColormap(list(colours.values()))
    if states == list(range(len(states))):  # Then a colour bar has a tick in the middle of each.
        return NoNorm(0, states[-1]), colormap
    between = [(a + b) / 2 for a, b in pairwise(states)]
    reach = min((b - a for a, b in pairwise(states)), default=1) / 2
    return BoundaryNorm([states[0] - reach, *between, states[-1] + reach], len(states)), colormap


class PlottedColony(ColonyArtist, ScalarMappable):
    """Draws one generation of a colony in an Axes. `lifegen.plot` returns one.

    For example:

        artist = lifegen.plot("glider", ax)
        artist.set_generation(8)
        artist.set_data(np.eye(3))
        figure.colorbar(artist)
        ax.legend(*artist.legend_elements())
    """

    def __init__(self, panel: Panel, has_background: bool) -> None:
        super().__init__(PainterStack([]))
        self._panel = replace(panel, may_move=True, label_insets=Insets())
        self._style = panel.style
        background = BackgroundPainter(rgba(panel.style.background))
        self._background_painters = [background] if has_background else []
        self._generation = panel.timeline.start
        self._sampler = PanelSampler(panel)
        self._request: RasterRequest | None = None  # the one that `raster` answers
        self._dpi = 0.0  # the one that the painters were made for
        self.set_in_layout(False)
        ScalarMappable.__init__(self, *_describe_colours(panel))
        self._is_describing = False  # It is true while the panel sets the norm and the colormap.

    def changed(self) -> None:
        """Draw values as `set_clim` or `set_cmap` has just asked, so they match any colour bar."""
        if getattr(self, "_is_describing", True):
            return
        if self._panel.value_limits:
            if type(self.norm) is not Normalize:
                raise InputError("lifegen draws values on a linear scale, so transform the board")
            samples = self.cmap(np.linspace(0, 1, schemes.VALUE_STEPS)).tolist()
            stops = tuple(to_hex(sample, keep_alpha=True) for sample in samples)
            changes: dict[str, Any] = {"colormap": stops}
            if self.norm.scaled():
                changes["limits"] = self.get_clim()
            self._style = self._style.model_copy(update=changes)
            self._panel = replace(self._panel, style=self._panel.style.model_copy(update=changes))
            self._dpi = 0.0
        super().changed()

    def legend_elements(self, num: int = 6, **kwargs: Any) -> tuple[list[Line2D], list[str]]:
        """Return the handles and the labels for `Axes.legend`, as those of `scatter` are returned.

        Values get about `num` round numbers. Other keywords go to each handle's `Line2D`.
        """
        pairs: list[tuple[Any, str]] = []
        for colours, text, text_before, limits in list_legend_entries(self._panel):
            if limits:
                ticks = choose_ticks(limits, max(1, num))
                shades = map(tuple, self.to_rgba(np.array(list(ticks))).tolist())
                pairs += zip(shades, ticks.values(), strict=True)
            elif text_before:
                pairs += [(colours[0], text_before), (colours[-1], text)]
            elif colours:
                pairs.append((colours[0], text))
        style = self._panel.style
        handles = []
        for colour, _ in pairs:
            handle = Line2D([], [], linestyle="", marker="o" if style.marker == "circle" else "s")
            edge = Colours.of(style).text if is_transparent(colour) else "none"
            handle.set(markerfacecolor=colour, markeredgecolor=edge, markersize=8)
            handle.set(**kwargs)
            handles.append(handle)
        return handles, [label for _, label in pairs]

    def set_generation(self, generation: int) -> None:
        """Show another generation, earlier or later, when the figure is next drawn."""
        self._generation = validate_as(values.Generation, generation)
        self.stale = True

    def set_data(self, board: ArrayLike | Colony) -> None:
        """Show this 2-D array or colony instead, as generation 0. The Axes keep their limits.

        As with `imshow`, once an array has been drawn through the colormap, later arrays are drawn
        with the same limits.
        """
        panel = self._panel
        if panel.value_limits and not self._style.limits:
            self._style = self._style.model_copy(update={"limits": panel.value_limits})
        source = make_source_of(board, self._style, panel.source.state_info.listed)
        style = adapt_style(self._style, source)
        tints = next(make_period_tints([source])) if style.color_by == "period" else None
        self._panel = replace(panel, source=source, style=style, period_tints=tints)
        self._sampler = PanelSampler(self._panel)
        self._request = None
        self._dpi = 0.0
        self.set_generation(0)
        if not (panel.value_limits and self._panel.value_limits):
            self._is_describing = True
            self.norm, self.cmap = _describe_colours(self._panel)
            self._is_describing = False
            super().changed()

    def get_generation(self) -> int:
        return self._generation

    def add_to(self, axes: Axes, plot_range: PlotRange) -> None:
        """Add this artist to an Axes, and set the limits and the aspect as `imshow` does."""
        x0, x1, y0, y1 = map(float, self._choose_limits(plot_range))
        axes.add_artist(self)
        axes.set_aspect("equal")
        axes.update_datalim([(x0, y0), (x1, y1)])
        self.sticky_edges.x[:] = x0, x1
        self.sticky_edges.y[:] = y0, y1
        if axes.get_autoscalex_on():
            axes.set_xlim(x0, x1, auto=None)
        if axes.get_autoscaley_on():
            axes.set_ylim(y0, y1, auto=None)

    def _choose_limits(self, plot_range: PlotRange) -> AxisLimits:
        """Return the given limits, or else those of a render, moved to the edges of cells."""
        if fixed := find_fixed_limits(plot_range, self._panel.source, self._panel.lattice):
            return fixed
        limits = self._panel.view_at(0).limits(self._panel.layout.plot)
        x0, x1, y0, y1 = (math.floor(edge) + HALF for edge in limits)
        return AxisLimits(x0, x1, y0, y1)

    def draw(self, renderer: RendererBase, dirty: DirtyRegions | None = None) -> None:
        """Read the cells within the Axes' limits, unless they are already read, and draw them."""
        magnification = renderer.get_image_magnification()
        plot = self._measure_plot(magnification)
        if not self.get_visible() or min(plot.width, plot.height) < 1:
            return
        self._update_painters(dpi_of(renderer))
        view = self._make_view(plot, magnification)
        request = RasterRequest(self._generation, view, self._panel.window_of(view, plot))
        if request != self._request:
            if self._request and request.window != self._request.window:
                self._sampler.forget_ages()
            self.raster = replace(self._sampler.sample([request]), annotations=self._annotate())
            self._request = request
        super().draw(renderer, dirty)
        self.stale = False

    def _annotate(self) -> Annotations:
        """Return the labels that are due at the present generation."""
        labels = enumerate(self._panel.labels)
        due = (ShownLabel(n) for n, label in labels if label.is_shown_at(self._generation))
        return Annotations(labels=tuple(due))

    def _update_painters(self, dpi: float) -> None:
        """Make new painters if the resolution has changed, as their sizes are in pixels."""
        if dpi != self._dpi:
            font_size = _FONT_SIZE * dpi * float(self._panel.style.text_size)
            line_width = max(1, round(_LINE_WIDTH * dpi))
            background = rgba(self._panel.style.background)
            painters = make_plot_painters(self._panel, font_size, line_width, background)
            self.painter = PainterStack([*self._background_painters, *painters])
            self._dpi = dpi

    def _make_view(self, plot: Rect, magnification: float) -> View:
        """Return the view of the cells under the plot's pixels, as if no axis were inverted."""
        assert self.axes
        corners = [(plot.x, plot.y), (plot.right, plot.top)]
        in_cells = self.axes.transData.inverted().transform(np.divide(corners, magnification))
        xs, ys = in_cells.T.tolist()
        x0, x1 = sorted(map(Fraction, xs))
        y0, y1 = sorted(map(Fraction, ys))
        view = View.stretched(AxisLimits(x0, x1, y0, y1), plot)
        return view._replace(lattice=self._panel.lattice)

    def _get_axis_directions(self) -> AxisDirections:
        assert self.axes
        x_direction = -1 if self.axes.xaxis_inverted() else 1
        y_direction = -1 if self.axes.yaxis_inverted() else 1
        return x_direction, y_direction

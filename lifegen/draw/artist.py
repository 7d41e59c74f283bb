"""A colony in an Axes of the caller's, whose limits say what is in view."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex

from lifegen.base.errors import InputError, quoted
from lifegen.config.schema import values
from lifegen.config.schema.plot_range import AxisLimits
from lifegen.config.schema.section import validate_as
from lifegen.draw.axes.painters import BackgroundPainter
from lifegen.draw.canvas.artists import ColonyArtist, Stack
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.canvas.surface import pixels_an_inch
from lifegen.draw.colours import lightness, rgba
from lifegen.draw.painters import within_the_plot
from lifegen.plan.camera.view import HALF, View
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Panel
from lifegen.sample.rasters import PanelSampler, RasterRequest

_FONT = 10 / 72  # inches
_LINE = 0.5 / 72


def style_to_suit(axes: object) -> dict[str, str]:
    """Return the theme and the background that blend in with the caller's Axes."""
    if not isinstance(axes, Axes):
        raise InputError(f"expected a matplotlib Axes to draw into, not {quoted(axes)}")
    own = to_hex(axes.get_facecolor(), keep_alpha=True)
    paper = own if rgba(own)[3] else to_hex(axes.figure.get_facecolor(), keep_alpha=True)
    is_dark = rgba(paper)[3] and lightness(rgba(paper)) < 0.5
    return {"theme": "dark" if is_dark else "light", "background": paper}


class PlottedColony(ColonyArtist):
    """What `lifegen.plot` gives back."""

    def __init__(self, panel: Panel, has_paper: bool) -> None:
        super().__init__(Stack([]))
        self._panel = replace(panel, may_move=True, label_inset=0)
        self._paper = [BackgroundPainter(rgba(panel.style.background))] if has_paper else []
        self._generation = panel.timeline.start
        self._sampler = PanelSampler(panel)
        self._request: RasterRequest | None = None
        self._dpi = 0.0
        self.set_in_layout(False)

    def set_generation(self, generation: int) -> None:
        """`artist.set_generation(8)` shows that generation, earlier or later, at the next draw."""
        self._generation = validate_as(values.Generation, generation)
        self.stale = True

    def get_generation(self) -> int:
        return self._generation

    def add_to(self, axes: Axes, plot_range: object) -> None:
        """Limits and aspect are set as `imshow` sets them."""
        x0, x1, y0, y1 = map(
            float, plot_range if isinstance(plot_range, AxisLimits) else self._extent()
        )
        axes.add_artist(self)
        axes.set_aspect("equal")
        axes.update_datalim([(x0, y0), (x1, y1)])
        self.sticky_edges.x[:] = x0, x1
        self.sticky_edges.y[:] = y0, y1
        if axes.get_autoscalex_on():
            axes.set_xlim(x0, x1, auto=None)
        if axes.get_autoscaley_on():
            axes.set_ylim(y0, y1, auto=None)

    def _extent(self) -> AxisLimits:
        """The whole cells that a render would show."""
        limits = self._panel.view_at(0).limits(self._panel.layout.plot)
        x0, x1, y0, y1 = (math.floor(edge) + HALF for edge in limits)
        return AxisLimits(x0, x1, y0, y1)

    def draw(self, renderer: RendererBase, dirty: DirtyRegions | None = None) -> None:
        magnification = renderer.get_image_magnification()
        plot = self._plot(magnification)
        if not self.get_visible() or min(plot.width, plot.height) < 1:
            return
        self._choose_painters(pixels_an_inch(renderer))
        view = self._view(plot, magnification)
        overhang = float(self._panel.style.point_size or 0) * plot.width / 2
        request = RasterRequest(self._generation, view, view.window(plot, overhang))
        if request != self._request:
            if self._request and request.window != self._request.window:
                self._sampler.forget_ages()
            self.raster = self._sampler.sample([request])
            self._request = request
        super().draw(renderer, dirty)
        self.stale = False

    def _choose_painters(self, dpi: float) -> None:
        if dpi != self._dpi:
            font = _FONT * dpi * float(self._panel.style.text_size)
            painters = within_the_plot(self._panel, font, line=max(1, round(_LINE * dpi)))
            self.painter = Stack([*self._paper, *painters])
            self._dpi = dpi

    def _view(self, plot: Rect, magnification: float) -> View:
        assert self.axes
        corners = [(plot.x, plot.y), (plot.right, plot.top)]
        in_cells = self.axes.transData.inverted().transform(np.divide(corners, magnification))
        (x0, x1), (y0, y1) = (sorted(map(Fraction, axis)) for axis in in_cells.T.tolist())
        return View.stretched(AxisLimits(x0, x1, y0, y1), plot)

    def _signs(self) -> tuple[int, int]:
        assert self.axes
        return -1 if self.axes.xaxis_inverted() else 1, -1 if self.axes.yaxis_inverted() else 1

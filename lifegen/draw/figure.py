"""One matplotlib Figure, reused for every frame and every format."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.draw import vectors
from lifegen.draw.axes import AxesPainter
from lifegen.draw.cells import CellPainter
from lifegen.draw.colours import Colours
from lifegen.draw.labels import LabelPainter
from lifegen.draw.lettering import missing_from_font
from lifegen.draw.shading import Pixels
from lifegen.draw.surface import RGBA, Surface
from lifegen.draw.text import GraphPainter, TextPainter
from lifegen.plan.layout import Rect
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Raster

_DPI = 72  # At this, a pixel is also a unit of an SVG or a PDF.


class _Layer(Artist):
    """An artist that paints one aspect of the current raster."""

    def __init__(
        self, paint: Callable[[Surface, Raster], None], moves: bool, clip: Rect | None = None
    ) -> None:
        super().__init__()
        self.moves, self._paint, self._clip = moves, paint, clip
        self.raster: Raster | None = None

    def draw(self, renderer: RendererBase) -> None:
        if self.raster:
            surface = Surface(renderer, self._clip)
            self._paint(surface, self.raster)
            surface.close()


def _layers(plan: Plan, colours: Colours) -> Iterator[_Layer]:
    """From the bottom up. No still layer covers a moving one, so the still ones can be kept."""
    style, plot, pans = plan.style, plan.layout.plot, not plan.camera.is_still
    axes, text = AxesPainter(plan, colours), TextPainter(plan, colours)
    graph = plan.layout.graph and GraphPainter(plan, colours, plan.layout.graph)
    if style.frame:
        yield _Layer(axes.paint_frame, moves=False)
    if style.title:
        yield _Layer(text.paint_title, moves=False)
    if graph:
        yield _Layer(graph.paint_curve, moves=False)
    if style.ticks:
        yield _Layer(axes.paint_ticks, moves=pans)
    if style.grid:
        yield _Layer(axes.paint_grid, moves=pans, clip=plot)
    yield _Layer(CellPainter(plan, colours).paint, moves=True, clip=plot)
    if style.labels:
        yield _Layer(LabelPainter(plan, colours).paint, moves=True, clip=plot)
    if style.caption:
        yield _Layer(text.paint_caption, moves=True)
    if graph:
        yield _Layer(graph.paint_cursor, moves=True)


class Drawer:
    def __init__(self, plan: Plan) -> None:
        self.colours = Colours(plan.style, plan.history)
        self._figure = _blank_figure(plan.layout.width, plan.layout.height, self.colours.background)
        self._canvas = FigureCanvasAgg(self._figure)
        self._layers = list(_layers(plan, self.colours))
        for layer in self._layers:
            self._figure.add_artist(layer)
        self._moving = [layer for layer in self._layers if layer.moves]
        self._backdrop: Any = None
        texts = [plan.style.title, plan.style.caption, *(label.text for label in plan.style.labels)]
        self.undrawable = missing_from_font("".join(filter(None, texts)))

    def draw(self, raster: Raster) -> Pixels:
        """RGBA pixels, top row first, which the next call overwrites."""
        if self._backdrop is None:
            self._draw_all(raster, [layer for layer in self._layers if not layer.moves])
            self._backdrop = self._canvas.copy_from_bbox(self._figure.bbox)  # type: ignore[no-untyped-call]
        renderer = self._canvas.renderer
        renderer.restore_region(self._backdrop)
        for layer in self._moving:
            layer.raster = raster
            layer.draw(renderer)
        return np.asarray(renderer.buffer_rgba())

    def redraw(self, raster: Raster) -> Pixels:
        """What `draw` must equal: the whole figure, drawn from nothing."""
        self._draw_all(raster, self._layers)
        return np.asarray(self._canvas.buffer_rgba())  # type: ignore[no-untyped-call]

    def save_vectors(self, raster: Raster, path: Path, format: str, stamp: str) -> None:
        self._show(raster, self._layers)
        vectors.save(self._figure, path, format, stamp)

    def _show(self, raster: Raster, layers: list[_Layer]) -> None:
        for layer in self._layers:
            layer.raster = raster if layer in layers else None

    def _draw_all(self, raster: Raster, layers: list[_Layer]) -> None:
        self._show(raster, layers)
        self._canvas.draw()  # type: ignore[no-untyped-call]


def _blank_figure(width: int, height: int, background: RGBA) -> Figure:
    """Whatever it would take from the user's rcParams is given here."""
    inches = _inches(width), _inches(height)
    figure = Figure(inches, _DPI, facecolor=background, edgecolor="none", frameon=True)
    figure.set_layout_engine("none")
    figure.patch.set(antialiased=False, path_effects=[], sketch_params=None, snap=None)
    return figure


def _inches(pixels: int) -> float:
    """matplotlib rounds down, so a quotient that falls just short would lose a pixel."""
    inches = pixels / _DPI
    return inches if inches * _DPI >= pixels else float(np.nextafter(inches, np.inf))

"""One matplotlib Figure, with an Axes for each panel, reused for every frame and format."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.draw import vectors
from lifegen.draw.artists import Changes, ColonyArtist, Layer, PageArtist
from lifegen.draw.cells import CellPainter
from lifegen.draw.colours import RGBA, over, rgba
from lifegen.draw.fades import cross_faded
from lifegen.draw.page import marks_for
from lifegen.draw.painters import painters_for
from lifegen.draw.shading import Pixels
from lifegen.plan.camera import View
from lifegen.plan.plan import Panel, Plan
from lifegen.sample.frames import Frame

_DPI = 72  # At this, a pixel is also a unit of an SVG or a PDF.


class Drawer:
    """`ramps` has each ink of the present scene on its paper, with the shades between them."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        dpi = float(plan.dpi or _DPI)
        self.figure = Figure(
            (_inches(plan.width, dpi), _inches(plan.height, dpi)), dpi, frameon=True
        )
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._page = PageArtist()
        self.figure.add_artist(self._page)
        self.ramps: tuple[tuple[RGBA, RGBA, int], ...] = ()
        self._scene = -1
        self._layers: list[list[Layer]] = []  # for each panel
        self._backdrop: Any = None  # the layers that never change
        self._ground: Any = None  # those, and the layers that change only with the view
        self._views: list[View] = []
        self._last: Frame | None = None
        self._faded_from: dict[int, Pixels] = {}  # by the scene that is fading in

    def draw(self, frame: Frame) -> Pixels:
        """RGBA pixels, top row first, which the next call overwrites."""
        if frame.fade and frame.scene not in self._faded_from:
            self._faded_from = {frame.scene: self._picture_before(frame)}
        if not frame.looks_like(self._last):
            self._paint(frame)
        self._last = frame
        pixels = np.asarray(self._canvas.buffer_rgba())
        return (
            cross_faded(pixels, self._faded_from[frame.scene], frame.fade) if frame.fade else pixels
        )

    def _picture_before(self, frame: Frame) -> Pixels:
        if frame.before:
            return self.draw(frame.before).copy()
        paper = np.multiply(rgba(self._plan.scenes[frame.scene].style.background), 255).round()
        return np.full((self._plan.height, self._plan.width, 4), paper, np.uint8)

    def _paint(self, frame: Frame) -> None:
        layers = self.show(frame)
        if self._backdrop is None:
            self._backdrop = self._draw_backdrop(layers)
        renderer = self._canvas.renderer
        views = [raster.view for raster in frame.rasters]
        is_at_rest = views == self._views
        self._views = views
        if is_at_rest and self._ground:
            renderer.restore_region(self._ground)
        else:
            renderer.restore_region(self._backdrop)
            _draw(layers, Changes.WITH_THE_VIEW, renderer)
            self._ground = self._canvas.copy_from_bbox(self.figure.bbox) if is_at_rest else None
        _draw(layers, Changes.EVERY_FRAME, renderer)

    def _draw_backdrop(self, layers: list[Layer]) -> Any:
        for layer in layers:
            layer.set_visible(layer.painter.changes is Changes.NEVER)
        self._canvas.draw()
        for layer in layers:
            layer.set_visible(True)
        return self._canvas.copy_from_bbox(self.figure.bbox)

    def save_vectors(self, frame: Frame, path: Path, format: str, stamp: str) -> None:
        self.show(frame)
        vectors.save(self.figure, path, format, stamp, is_on_paper=bool(self._plan.dpi))

    def show(self, frame: Frame) -> list[Layer]:
        if frame.scene != self._scene:
            self._set_up(frame.scene)
        for layers, raster in zip(self._layers, frame.rasters, strict=True):
            for layer in layers:
                layer.show(raster)
        return [layer for layers in self._layers for layer in layers]

    def _set_up(self, number: int) -> None:
        """Whatever the figure would take from the user's rcParams is given here."""
        scene = self._plan.scenes[number]
        paper = rgba(scene.style.background)
        self.figure.patch.set(facecolor=paper, edgecolor="none", antialiased=False)
        self.figure.patch.set(path_effects=[], sketch_params=None)
        self._page.marks = marks_for(scene, self._plan.width, self._plan.height)
        for layer in (layer for layers in self._layers for layer in layers):
            layer.remove()
        while len(self.figure.axes) < len(scene.panels):
            _add_axes(self.figure)
        self._layers = [
            self._fill(*pair, paper) for pair in zip(self.figure.axes, scene.panels, strict=False)
        ]
        ramps = [
            (ink.under or over(rgba(panel.style.background), paper), ink.colour, ink.shades)
            for panel, layers in zip(scene.panels, self._layers, strict=True)
            for layer in layers
            for ink in layer.painter.inks
        ]
        ramps += [(paper, colour, 16) for _, colour in self._page.marks]
        self.ramps = tuple(dict.fromkeys([*ramps, (paper, paper, 1)]))
        self._scene = number
        self._backdrop = self._ground = None

    def _fill(self, axes: Axes, panel: Panel, paper: RGBA) -> list[Layer]:
        size = 2 * [self._plan.width, self._plan.height]
        axes.set_position(tuple(np.divide(panel.layout.plot, size)))
        painters = painters_for(panel, paper)
        layers = [(ColonyArtist if isinstance(p, CellPainter) else Layer)(p) for p in painters]
        for layer in layers:
            axes.add_artist(layer)
        return layers


def _add_axes(figure: Figure) -> None:
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()  # Stock ticks would cost a hundred times as much as the cells.
    axes.set_title("", y=1)  # With a `y`, matplotlib does not measure them to place it.


def _draw(layers: list[Layer], changes: Changes, renderer: Any) -> None:
    for layer in layers:
        if layer.painter.changes is changes:
            layer.draw(renderer)


def _inches(pixels: int, dpi: float) -> float:
    """matplotlib rounds down, so a quotient that falls just short would lose a pixel."""
    inches = pixels / dpi
    return inches if inches * dpi >= pixels else float(np.nextafter(inches, np.inf))

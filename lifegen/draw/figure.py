"""One matplotlib Figure, with an Axes for each panel, reused for every frame and format."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.base.geometry import Region
from lifegen.draw import vectors
from lifegen.draw.artists import PageArtist
from lifegen.draw.colours import RGBA, over, rgba
from lifegen.draw.fades import cross_faded
from lifegen.draw.page import marks_for
from lifegen.draw.panes import Pane
from lifegen.draw.shading import Pixels
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Frame

_DPI = 72  # At this, a pixel is also a unit of an SVG or a PDF.


class Drawer:
    """`ramps` has each ink of the present scene on its paper, with the shades between them.

    `redrawn` has the regions in which the latest picture may differ from the one before.
    With `is_flattened`, everything is drawn in opaque colours, as printers ask of a PDF.
    """

    def __init__(self, plan: Plan, is_flattened: bool = False) -> None:
        self._plan = plan
        self._is_flattened = is_flattened
        dpi = float(plan.dpi or _DPI)
        self.figure = Figure(
            (_inches(plan.width, dpi), _inches(plan.height, dpi)), dpi, frameon=True
        )
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._page = PageArtist()
        self.figure.add_artist(self._page)
        self.ramps: tuple[tuple[RGBA, RGBA, int], ...] = ()
        self.redrawn: list[Region] = []
        self._was_faded = False
        self._scene = -1
        self._panes: list[Pane] = []
        self._has_backdrop = False
        self._faded_from: dict[int, Pixels] = {}  # by the scene that is fading in

    def draw(self, frame: Frame) -> Pixels:
        """RGBA pixels, top row first, which the next call overwrites."""
        if frame.fade and frame.scene not in self._faded_from:
            self._faded_from = {frame.scene: self._picture_before(frame)}
        self._paint(frame)
        self._was_faded = bool(frame.fade)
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
        self.show(frame)
        is_all_new = not self._has_backdrop or frame.fade or self._was_faded
        if not self._has_backdrop:
            self._draw_backdrop()
        self.redrawn = []
        for pane, raster in zip(self._panes, frame.rasters, strict=True):
            self.redrawn += pane.redraw(self._canvas.renderer, raster)
        if is_all_new:
            self.redrawn = [Region(0, self._plan.height, 0, self._plan.width)]

    def _draw_backdrop(self) -> None:
        for pane in self._panes:
            pane.hide_what_changes()
        self._canvas.draw()
        for pane in self._panes:
            pane.keep_backdrop(self._canvas.renderer)
        self._has_backdrop = True

    def save_vectors(self, frame: Frame, path: Path, format: str, stamp: str) -> None:
        drawer = self
        if format == "pdf" and self._plan.scenes[frame.scene].style.is_opaque:
            drawer = Drawer(self._plan, is_flattened=True)
        drawer.show(frame)
        vectors.save(drawer.figure, path, format, stamp, is_on_paper=bool(self._plan.dpi))

    def show(self, frame: Frame) -> None:
        if frame.scene != self._scene:
            self._set_up(frame.scene)
        for pane, raster in zip(self._panes, frame.rasters, strict=True):
            pane.show(raster)

    def _set_up(self, number: int) -> None:
        """Whatever the figure would take from the user's rcParams is given here."""
        scene = self._plan.scenes[number]
        paper = rgba(scene.style.background)
        self.figure.patch.set(facecolor=paper, edgecolor=paper, linewidth=0, antialiased=False)
        self._page.matte = paper if self._is_flattened else None
        self.figure.patch.set(path_effects=[], sketch_params=None)
        self._page.marks = marks_for(scene, self._plan.width, self._plan.height)
        for layer in (layer for pane in self._panes for layer in pane.layers):
            layer.remove()
        while len(self.figure.axes) < len(scene.panels):
            _add_axes(self.figure)
        pairs = zip(self.figure.axes, scene.panels, strict=False)
        self._panes = [Pane(axes, panel, paper, self._is_flattened) for axes, panel in pairs]
        ramps = [
            (ink.under or over(rgba(panel.style.background), paper), ink.colour, ink.shades)
            for panel, pane in zip(scene.panels, self._panes, strict=True)
            for layer in pane.layers
            for ink in layer.painter.inks
        ]
        ramps += [(paper, colour, 16) for _, colour in self._page.marks]
        self.ramps = tuple(dict.fromkeys([*ramps, (paper, paper, 1)]))
        self._scene = number
        self._has_backdrop = False


def _add_axes(figure: Figure) -> None:
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_autoscale_on(False)
    axes.set_axis_off()  # Stock ticks would cost a hundred times as much as the cells.
    axes.set_title("", y=1)  # With a `y`, matplotlib does not measure them to place it.


def _inches(pixels: int, dpi: float) -> float:
    """matplotlib rounds down, so a quotient that falls just short would lose a pixel."""
    inches = pixels / dpi
    return inches if inches * dpi >= pixels else float(np.nextafter(inches, np.inf))

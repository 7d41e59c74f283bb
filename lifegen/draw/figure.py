"""One matplotlib Figure, with an Axes for each panel, reused for every frame and format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.draw import lettering, vectors
from lifegen.draw.artists import ColonyArtist, Layer, Painter
from lifegen.draw.axes import FramePainter, GridPainter, TickPainter
from lifegen.draw.cells import ROUNDNESS, CellPainter
from lifegen.draw.colours import RGBA, Colours, Tones, rgba
from lifegen.draw.graph import CursorPainter, CurvePainter
from lifegen.draw.labels import LabelPainter
from lifegen.draw.shading import Pixels
from lifegen.draw.text import TextPainter, filled
from lifegen.plan.layout import TICK_SCALE, TITLE_SCALE
from lifegen.plan.plan import Panel, Plan
from lifegen.sample.frames import Frame

_DPI = 72  # At this, a pixel is also a unit of an SVG or a PDF.


class Drawer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._painters = [[list(_painters(p)) for p in scene.panels] for scene in plan.scenes]
        self.figure = Figure((_inches(plan.width), _inches(plan.height)), _DPI, frameon=True)
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._scene = -1
        self._layers: list[list[Layer]] = []  # for each panel
        self._backdrop: Any = None

    def ramps(self) -> list[tuple[RGBA, RGBA, int]]:
        """Each ink on its paper, with the number of shades between: all that a palette needs."""
        painters = (panel for scene in self._painters for panel in scene)
        ramps = (
            (rgba(panel.style.background), *ink)
            for panel, its_painters in zip(self._plan.panels, painters, strict=True)
            for painter in sorted(its_painters, key=lambda p: not isinstance(p, CellPainter))
            for ink in painter.inks
        )
        return list(dict.fromkeys(ramps))

    def draw(self, frame: Frame) -> Pixels:
        """RGBA pixels, top row first, which the next call overwrites."""
        layers = self.show(frame)
        moving = [layer for layer in layers if layer.painter.moves]
        if self._backdrop is None:
            for layer in moving:
                layer.set_visible(False)
            self._canvas.draw()
            for layer in moving:
                layer.set_visible(True)
            self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        renderer = self._canvas.renderer
        renderer.restore_region(self._backdrop)
        for layer in moving:
            layer.draw(renderer)
        return np.asarray(renderer.buffer_rgba())

    def save_vectors(self, frame: Frame, path: Path, format: str, stamp: str) -> None:
        self.show(frame)
        vectors.save(self.figure, path, format, stamp)

    def show(self, frame: Frame) -> list[Layer]:
        if frame.scene != self._scene:
            self._set_up(frame.scene)
        for layers, raster in zip(self._layers, frame.rasters, strict=True):
            for layer in layers:
                layer.show(raster)
        return [layer for layers in self._layers for layer in layers]

    def _set_up(self, scene: int) -> None:
        """Whatever the figure would take from the user's rcParams is given here."""
        panels = self._plan.scenes[scene].panels
        for axes in self.figure.axes:
            axes.remove()
        paper = self.figure.patch
        paper.set(facecolor=rgba(panels[0].style.background), edgecolor="none", antialiased=False)
        paper.set(path_effects=[], sketch_params=None)
        self._layers = list(map(self._add_axes, panels, self._painters[scene]))
        self._scene = scene
        self._backdrop = None

    def _add_axes(self, panel: Panel, painters: list[Painter]) -> list[Layer]:
        size = 2 * [self._plan.width, self._plan.height]
        axes = self.figure.add_axes(tuple(np.divide(panel.layout.plot, size)))
        axes.set_axis_off()  # Stock ticks would cost a hundred times as much as the cells.
        axes.set_title("", y=1)  # With a `y`, matplotlib does not measure them to place it.
        layers = [(ColonyArtist if isinstance(p, CellPainter) else Layer)(p) for p in painters]
        for layer in layers:
            axes.add_artist(layer)
        return layers


def _painters(panel: Panel) -> Iterator[Painter]:
    """From the bottom up. No still layer covers a moving one, so the still ones can be kept."""
    style = panel.style
    layout = panel.layout
    colours = Colours.of(style)
    pans = not panel.camera.is_still
    if style.frame:
        yield FramePainter(colours.text, layout.line)
    if style.title and layout.title:
        yield TextPainter(style.title, layout.title, TITLE_SCALE * layout.font, colours.text, True)
    if layout.graph:
        curve = CurvePainter(panel.census, layout.graph, layout.font, layout.line, colours)
        yield curve
    if style.ticks:
        yield TickPainter(
            colours.text,
            TICK_SCALE * layout.font,
            layout.line,
            layout.line * style.frame,
            layout.width,
            pans,
        )
    if style.grid:
        yield GridPainter(style.grid, colours.grid, layout.line, pans)
    border = layout.line if style.grid is True else 0
    tones = Tones(style, panel.is_shaded)
    yield CellPainter(tones, ROUNDNESS[style.marker], float(style.point_size or 0), border, pans)
    if style.labels:
        yield LabelPainter(style.labels, layout.font, colours)
    if style.caption and layout.caption:
        yield _caption_painter(panel, colours)
    if layout.graph:
        yield CursorPainter(curve, colours.text)


def _caption_painter(panel: Panel, colours: Colours) -> TextPainter:
    def caption(generation: int, population: int) -> str:
        fields = {"name": panel.name[:200], "rule": str(panel.run.colony.rule)}
        text = panel.style.caption or ""
        return filled(text, generation=generation, population=population, **fields)

    assert panel.layout.caption
    populations = [count for _, count in panel.census] or [100 * panel.run.colony.population]
    longest = caption(panel.timeline.last, max(populations))
    # Sized for the longest that it is likely to get, it does not keep shrinking.
    _, size = lettering.fitted(longest, panel.layout.caption, panel.layout.font)
    return TextPainter(caption, panel.layout.caption, size, colours.text)


def _inches(pixels: int) -> float:
    """matplotlib rounds down, so a quotient that falls just short would lose a pixel."""
    inches = pixels / _DPI
    return inches if inches * _DPI >= pixels else float(np.nextafter(inches, np.inf))

"""Defines `SceneFigure`: one matplotlib Figure for every frame, with an Axes for each panel."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA, Gradient, Pixels
from lifegen.draw.canvas.artists import PageArtist
from lifegen.draw.canvas.blit import PanelBlitter
from lifegen.draw.colours import composite, rgba
from lifegen.draw.page import PagePainter
from lifegen.plan.annotations.model import ShownOverlay
from lifegen.plan.model import Plan, Scene
from lifegen.sample.frames import Frame

_DPI = 72  # At this, a pixel is also a unit of an SVG or a PDF.


class SceneFigure:
    """Keeps a figure set up for one scene at a time, and draws only what changes between frames.

    `gradients` lists every colour of the present scene. With `is_flattened`, everything is drawn
    in opaque colours, as printers ask of a PDF.
    """

    _page_painter: PagePainter

    def __init__(self, plan: Plan, is_flattened: bool = False) -> None:
        self._plan = plan
        self._is_flattened = is_flattened
        dpi = float(plan.dpi or _DPI)
        inches = _to_inches(plan.width, dpi), _to_inches(plan.height, dpi)
        self.figure = Figure(inches, dpi, frameon=True)
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._page = PageArtist()
        self.figure.add_artist(self._page)
        self.gradients: tuple[Gradient, ...] = ()
        self._scene: int | None = None
        self._overlays: tuple[ShownOverlay, ...] | None = None
        self._blitters: list[PanelBlitter] = []
        self._has_backdrop = False

    @property
    def pixels(self) -> Pixels:
        """The canvas's own pixels, which the next `draw` overwrites."""
        return np.asarray(self._canvas.buffer_rgba())

    def show(self, frame: Frame) -> None:
        """Give the artists a frame's contents, without drawing them."""
        scene = self._plan.scenes[frame.scene]
        if frame.scene != self._scene:
            self._set_up(scene)
            self._scene = frame.scene
        if frame.overlays != self._overlays:
            # Text outside the panels is part of the backdrop, as it seldom changes.
            self._page.shapes = self._page_painter.list_shapes(frame.overlays)
            self._overlays = frame.overlays
            self._has_backdrop = False
        for blitter, raster in zip(self._blitters, frame.rasters, strict=True):
            blitter.show(raster)

    def draw(self, frame: Frame) -> list[Region]:
        """Draw a frame, and return the regions that may differ from the frame before."""
        self.show(frame)
        is_all_new = not self._has_backdrop
        if is_all_new:
            self._draw_backdrop()
        redrawn = []
        for blitter, raster in zip(self._blitters, frame.rasters, strict=True):
            redrawn += blitter.redraw(self._canvas.renderer, raster)
        return [Region(0, self._plan.height, 0, self._plan.width)] if is_all_new else redrawn

    def _draw_backdrop(self) -> None:
        """Draw all that stays the same from frame to frame, and have each panel keep a copy."""
        for blitter in self._blitters:
            blitter.hide_changing_layers()
        self._canvas.draw()
        for blitter in self._blitters:
            blitter.save_backdrop(self._canvas.renderer)
        self._has_backdrop = True

    def _set_up(self, scene: Scene) -> None:
        """Replace the artists with those of a scene."""
        background = rgba(scene.style.background)
        # Whatever the figure would take from the user's rcParams is given here.
        patch = self.figure.patch
        patch.set(facecolor=background, edgecolor=background, linewidth=0, antialiased=False)
        patch.set(path_effects=[], sketch_params=None)
        self._page.matte = background if self._is_flattened else None
        self._page_painter = PagePainter(scene)
        self._overlays = None
        for blitter in self._blitters:
            for layer in blitter.layers:
                layer.remove()
        while len(self.figure.axes) < len(scene.panels):
            _add_axes(self.figure)
        pairs = zip(self.figure.axes, scene.panels, strict=False)
        self._blitters = [
            PanelBlitter(axes, panel, background, self._is_flattened) for axes, panel in pairs
        ]
        self.gradients = self._collect_gradients(scene, background)

    def _collect_gradients(self, scene: Scene, background: RGBA) -> tuple[Gradient, ...]:
        """Return every colour that the scene's painters declare, each with its background."""
        gradients = []
        for panel, blitter in zip(scene.panels, self._blitters, strict=True):
            panel_background = composite(rgba(panel.style.background), background)
            for layer in blitter.layers:
                gradients += [
                    Gradient(entry.background or panel_background, entry.colour, entry.shades)
                    for entry in layer.painter.palette_entries
                ]
        gradients += self._page_painter.gradients
        gradients.append(Gradient(background, background, 1))
        return tuple(dict.fromkeys(gradients))


def _add_axes(figure: Figure) -> None:
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_autoscale_on(False)
    axes.set_axis_off()  # Stock ticks would cost a hundred times as much as the cells.
    axes.set_title("", y=1)  # With a `y`, matplotlib does not measure the ticks to place it.


def _to_inches(pixels: int, dpi: float) -> float:
    """Return a length in inches that is never too short, as matplotlib rounds pixels down."""
    inches = pixels / dpi
    return inches if inches * dpi >= pixels else float(np.nextafter(inches, np.inf))

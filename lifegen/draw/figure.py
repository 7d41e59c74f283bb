"""Keeps one matplotlib Figure for every frame, with an Axes for each panel, and blits into it.

Blitting is erasing what has changed by copying saved pixels over it, and then drawing only that
again. A panel's layers are of three kinds, from the bottom up:

- Those that never change, such as the title. With the background they make up the backdrop, which
  is drawn and saved once for each scene.
- View layers, such as the grid, which change when the camera moves. While it rests, they are saved
  too.
- Frame layers, such as the cells, which are drawn for every new raster.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA, Gradient, Pixels
from lifegen.draw.canvas.painter import Changes, ColonyArtist, Layer, PageArtist
from lifegen.draw.canvas.surface import DirtyRegions
from lifegen.draw.cells.painter import CellPainter
from lifegen.draw.colours import Colours, composite, rgba
from lifegen.draw.legend import LegendPainter, list_legend_entries
from lifegen.draw.overlays import PagePainter, alignment_of
from lifegen.draw.painters import make_panel_painters
from lifegen.draw.typesetting import CENTRED, TextStyle
from lifegen.plan.annotations.model import ShownOverlay
from lifegen.plan.layout.metrics import TICK_SCALE
from lifegen.plan.model import Panel, Plan, Scene
from lifegen.sample import Frame, Raster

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
        self._blitters: list[_PanelBlitter] = []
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
        self._page_painter = PagePainter(scene, list(_make_shared_legends(scene)))
        self._overlays = None
        for blitter in self._blitters:
            for layer in blitter.layers:
                layer.remove()
        while len(self.figure.axes) < len(scene.panels):
            _add_axes(self.figure)
        pairs = zip(self.figure.axes, scene.panels, strict=False)
        self._blitters = [
            _PanelBlitter(axes, panel, background, self._is_flattened) for axes, panel in pairs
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


def _make_shared_legends(scene: Scene) -> Iterator[LegendPainter]:
    for index, box in scene.page.legends if scene.panels else ():
        panel = scene.panels[index]
        style = panel.style
        size, align = TICK_SCALE * panel.layout.font, alignment_of(style, default=CENTRED)
        text_style = TextStyle(size, style.font, align=align, has_math=style.math)
        yield LegendPainter(list_legend_entries(panel), box, text_style, Colours.of(style).text)


def _add_axes(figure: Figure) -> None:
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_autoscale_on(False)
    axes.set_axis_off()  # Stock ticks would cost a hundred times as much as the cells.
    axes.set_title("", y=1)  # With a `y`, matplotlib does not measure the ticks to place it.


def _to_inches(pixels: int, dpi: float) -> float:
    """Return a length in inches that is never too short, as matplotlib rounds pixels down."""
    inches = pixels / dpi
    return inches if inches * dpi >= pixels else float(np.nextafter(inches, np.inf))


class _SavedPixels:
    """Holds a copy of an area of Agg's canvas, and can put parts of it back."""

    def __init__(self, renderer: Any, area: Region) -> None:
        self._canvas = np.asarray(renderer.buffer_rgba())
        self._area = area
        self._pixels = self._canvas[area.slices].copy()

    def restore(self, regions: list[Region]) -> None:
        y, x = self._area.top, self._area.left
        for top, bottom, left, right in regions:
            saved = self._pixels[top - y : bottom - y, left - x : right - x]
            self._canvas[top:bottom, left:right] = saved


class _PanelBlitter:
    """Puts a panel's layers in an Axes, and redraws those that change from frame to frame.

    Before the first `redraw`, call `hide_changing_layers`, draw the figure, and `save_backdrop`.
    With `is_flattened`, everything is drawn in opaque colours.
    """

    _backdrop: _SavedPixels

    def __init__(
        self, axes: Axes, panel: Panel, scene_background: RGBA, is_flattened: bool
    ) -> None:
        self._layout = layout = panel.layout
        x, y, width, height = layout.plot
        axes.set_position(
            (x / layout.width, y / layout.height, width / layout.width, height / layout.height)
        )
        matte = composite(rgba(panel.style.background), scene_background) if is_flattened else None
        self.layers: list[Layer] = []
        for painter in make_panel_painters(panel, scene_background, is_flattened):
            layer = ColonyArtist(painter) if isinstance(painter, CellPainter) else Layer(painter)
            layer.matte = matte
            axes.add_artist(layer)
            self.layers.append(layer)
        self._area = layout.area.to_region(layout.height)
        self._backdrop_with_view_layers: _SavedPixels | None = None
        self._under_view_layers = DirtyRegions(layout.width, layout.height)
        self._under_frame_layers = DirtyRegions(layout.width, layout.height)
        self._last_raster: Raster | None = None

    def show(self, raster: Raster) -> None:
        """Give the layers a raster, without drawing it."""
        for layer in self.layers:
            layer.show(raster)

    def hide_changing_layers(self) -> None:
        for layer in self.layers:
            layer.set_visible(layer.painter.changes is Changes.NEVER)

    def save_backdrop(self, renderer: Any) -> None:
        """Copy the panel's area of the canvas, and make the hidden layers visible again."""
        self._backdrop = _SavedPixels(renderer, self._area)
        self._last_raster = None  # It is no longer on the canvas.
        for layer in self.layers:
            layer.set_visible(True)

    def redraw(self, renderer: Any, raster: Raster) -> list[Region]:
        """Draw the raster that `show` was given, and return the regions that may have changed."""
        if raster is self._last_raster:
            return []
        is_at_rest = self._last_raster is not None and raster.view == self._last_raster.view
        changed = self._under_frame_layers
        if is_at_rest and self._backdrop_with_view_layers:
            self._backdrop_with_view_layers.restore(changed.list_regions(self._area))
        else:
            changed |= self._under_view_layers
            self._backdrop.restore(changed.list_regions(self._area))
            self._under_view_layers = self._draw_layers(Changes.WITH_THE_VIEW, renderer)
            changed |= self._under_view_layers
            # While the camera moves, a copy would be out of date by the next frame.
            saved = _SavedPixels(renderer, self._area) if is_at_rest else None
            self._backdrop_with_view_layers = saved
        self._under_frame_layers = self._draw_layers(Changes.EVERY_FRAME, renderer)
        self._last_raster = raster
        return (changed | self._under_frame_layers).list_regions(self._area)

    def _draw_layers(self, changes: Changes, renderer: Any) -> DirtyRegions:
        """Draw the layers of one kind, and return where they drew."""
        dirty = DirtyRegions(self._layout.width, self._layout.height)
        for layer in self.layers:
            if layer.painter.changes is changes:
                layer.draw(renderer, dirty)
        return dirty

"""Defines `FrameRenderer`, which draws frame n of a plan.

Everything that needs pictures gets them here: the encoders, `lifegen.frames` and the preview.
"""

from functools import partial
from pathlib import Path

import numpy as np

from lifegen.base.geometry import Region
from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.draw import vectors
from lifegen.draw.colours import rgba
from lifegen.draw.fades import cross_fade
from lifegen.draw.figure import SceneFigure
from lifegen.draw.subtitles import SubtitleBurner
from lifegen.plan.model import Plan
from lifegen.sample.frames import Frame, FrameSampler


class FrameRenderer:
    """Draws any frame of a plan. Any order works, but one frame after another is quickest."""

    contents: Frame  # of the frame that was rendered last

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sampler = FrameSampler(plan)
        self._figure = SceneFigure(plan)
        self._burner = SubtitleBurner(plan) if plan.burns_subtitles else None
        self._was_faded = False
        self._fade_sources: dict[int, Pixels] = {}  # by the index of the scene that fades in

    def render(self, number: int) -> RenderedFrame:
        """Return a frame. The next call overwrites its pixels."""
        plan = self._plan
        frame = self.contents = self._sampler.sample(number)
        if frame.fade and frame.scene not in self._fade_sources:
            self._fade_sources = {frame.scene: self._draw_picture_before(frame.scene)}
        redrawn = self._figure.draw(frame)
        pixels = self._figure.pixels
        if frame.fade:
            pixels = cross_fade(pixels, self._fade_sources[frame.scene], frame.fade)
        if frame.fade or self._was_faded:
            redrawn = [Region(0, plan.height, 0, plan.width)]
        self._was_faded = bool(frame.fade)
        gradients = self._figure.gradients
        if self._burner:
            pixels, redrawn = self._burner.burn(pixels, redrawn, frame.scene, plan.time_of(number))
            gradients += self._burner.list_gradients(frame.scene)
        return RenderedFrame(
            number=number,
            time=plan.time_of(number),
            duration=plan.duration_of(number),
            pixels=pixels,
            gradients=None if frame.fade else gradients,
            redrawn=redrawn,
            shows_cells=lambda: any(raster.counts.any() for raster in frame.rasters),
            write_vectors=partial(self._write_vectors, frame),
        )

    def _draw_picture_before(self, scene: int) -> Pixels:
        """Return what a scene fades in from: the end of the one before, or else its background."""
        plan = self._plan
        if scene == 0:
            background = np.multiply(rgba(plan.scenes[0].style.background), 255).round()
            return np.full((plan.height, plan.width, 4), background, np.uint8)
        self._figure.draw(self._sampler.sample_ending(scene - 1))
        return self._figure.pixels.copy()

    def _write_vectors(self, frame: Frame, path: Path, suffix: str, fingerprint: str) -> None:
        """Write a frame as SVG or PDF. A PDF has no transparency, unless the scene needs it."""
        figure = self._figure
        scene = self._plan.scenes[frame.scene]
        dims_cells = any(panel.dims_cells for panel in scene.panels)
        if suffix == "pdf" and scene.style.is_opaque and not dims_cells:
            figure = SceneFigure(self._plan, is_flattened=True)
        figure.show(frame)
        vectors.save_figure(
            figure.figure, path, suffix, fingerprint, has_print_size=bool(self._plan.dpi)
        )

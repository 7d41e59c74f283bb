"""Defines `FrameRenderer`, which draws frame n of a plan, as pixels or as an SVG or a PDF."""

import base64
import re
import tempfile
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from matplotlib.figure import Figure

from lifegen.base.geometry import Region
from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.draw.canvas.pixels import cross_fade
from lifegen.draw.figure import SceneFigure
from lifegen.plan.annotations.model import ShownOverlay, Slot
from lifegen.plan.model import Plan
from lifegen.sample import Frame, FrameSampler

# An id that matplotlib made for a marker, a clipping path or an image, or a reference to one.
_GENERATED_ID = re.compile(r'(?:(?<=id=")|(?<=#))(?:m|p|image|Im_image)[0-9a-f]{10}(?=[")])')


class FrameRenderer:
    """Draws any frame of a plan. Any order works, but one frame after another is quickest."""

    contents: Frame  # of the frame that was rendered last

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sampler = FrameSampler(plan)
        self._figure = SceneFigure(plan)
        self._was_faded = False
        self._draw_picture_before_cached = lru_cache(maxsize=1)(self._draw_picture_before)

    def render(self, number: int) -> RenderedFrame:
        """Return a frame. The next call overwrites its pixels."""
        plan = self._plan
        frame = self.contents = self._sampler.sample(number)
        if frame.fade:
            subtitles = tuple(shown for shown in frame.overlays if shown.slot is Slot.SUBTITLE)
            before = self._draw_picture_before_cached(frame.scene, subtitles)
        redrawn = self._figure.draw(frame)
        pixels = self._figure.pixels
        if frame.fade:
            pixels = cross_fade(pixels, before, frame.fade)
        if frame.fade or self._was_faded:
            redrawn = [Region(0, plan.height, 0, plan.width)]
        self._was_faded = bool(frame.fade)
        return RenderedFrame(
            number=number,
            duration=plan.duration_of(number),
            pixels=pixels,
            gradients=None if frame.fade else self._figure.gradients,
            redrawn=redrawn,
            shows_cells=lambda: any(raster.counts.any() for raster in frame.rasters),
            write_vectors=partial(self._write_vectors, frame),
        )

    def _draw_picture_before(self, scene: int, subtitles: tuple[ShownOverlay, ...]) -> Pixels:
        """Return what a scene fades in from: the end of the one before, or else its background.

        It gets the subtitles that are due now, so that those stay whole through the fade.
        """
        if scene == 0:
            first = self._plan.scenes[0]
            blank = replace(first, panels=(), page=first.page._replace(arrows=()))
            figure = SceneFigure(replace(self._plan, scenes=(blank,)))
            figure.draw(Frame(0, rasters=(), overlays=subtitles))
            return figure.pixels
        ending = self._sampler.sample_ending(scene - 1)
        others = (shown for shown in ending.overlays if shown.slot is not Slot.SUBTITLE)
        self._figure.draw(ending._replace(overlays=(*others, *subtitles)))
        return self._figure.pixels.copy()

    def _write_vectors(self, frame: Frame, path: Path, suffix: str, fingerprint: str) -> None:
        """Write a frame as SVG or PDF. A PDF has no transparency, unless the scene needs it."""
        figure = self._figure
        scene = self._plan.scenes[frame.scene]
        dims_cells = any(panel.dims_cells for panel in scene.panels)
        if suffix == "pdf" and scene.style.is_opaque and not dims_cells:
            figure = SceneFigure(self._plan, is_flattened=True)
        figure.show(frame)
        _save_figure(figure.figure, path, suffix, fingerprint, has_print_size=bool(self._plan.dpi))


def _save_figure(
    figure: Figure, path: Path, suffix: str, fingerprint: str, has_print_size: bool
) -> None:
    """Write a figure as "svg" or "pdf", and leave it ready to draw with Agg again.

    The fingerprint goes in the metadata. With `has_print_size`, an SVG gives its size in points,
    and otherwise in pixels.
    """
    canvas = figure.canvas
    dpi = figure.dpi
    try:
        if suffix == "svg":
            _save_svg(figure, path, fingerprint, has_print_size)
        else:
            _save_pdf(figure, path, fingerprint)
    finally:
        figure.set_canvas(canvas)
        figure.set_dpi(dpi)


def _save_pdf(figure: Figure, path: Path, fingerprint: str) -> None:
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    metadata = {"Creator": fingerprint, "CreationDate": None}
    FigureCanvasPdf(figure).print_pdf(path, metadata=metadata)  # type: ignore[no-untyped-call]


def _save_svg(figure: Figure, path: Path, fingerprint: str, has_print_size: bool) -> None:
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
        raw = Path(folder, "figure.svg")
        metadata = {"Creator": fingerprint, "Date": None}
        FigureCanvasSVG(figure).print_svg(raw, metadata=metadata)  # type: ignore[no-untyped-call]
        svg = _embed_images(raw.read_text("utf-8"), raw.parent)
    if not has_print_size:
        # Drop "pt" from the width and the height. A browser would show a point as 4/3 of a pixel.
        svg = re.sub(r'(="[\d.]+)pt"', r'\1"', svg, count=2)
    path.write_bytes(_renumber_ids(svg, salt=fingerprint[-6:]).encode())


def _embed_images(svg: str, folder: Path) -> str:
    """Put into an SVG the images that matplotlib leaves beside it if `svg.image_inline` is off."""
    for image in folder.glob("*.png"):
        data = base64.b64encode(image.read_bytes()).decode()
        svg = re.sub(f'"[^"]*{re.escape(image.name)}"', f'"data:image/png;base64,\n{data}"', svg)
    return svg


def _renumber_ids(svg: str, salt: str) -> str:
    """Replace matplotlib's ids, which differ from run to run, with ones that count up.

    The salt keeps the ids of two SVGs apart when both are in one web page.
    """
    new_ids: dict[str, str] = {}

    def replace_id(match: re.Match[str]) -> str:
        return new_ids.setdefault(match[0], f"i{salt}-{len(new_ids)}")

    return _GENERATED_ID.sub(replace_id, svg)

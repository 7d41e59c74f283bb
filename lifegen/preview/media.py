"""Draws the frames that the preview's page asks for, and mixes its sound.

A frame is sent as raw RGBA, as compressing it would take longer than sending it to the same
machine. If the page still has the frame that was drawn before, only what has changed is sent.
"""

from pathlib import Path
from typing import NamedTuple

from lifegen.base.geometry import Region
from lifegen.base.rendered import RenderedFrame
from lifegen.draw.renderer import FrameRenderer
from lifegen.encode.png import make_png
from lifegen.encode.sound import Mixer
from lifegen.plan.model import Plan
from lifegen.preview.outline import Json
from lifegen.preview.session import Version


class Patch(NamedTuple):
    """Holds the pixels that turn the page's picture into a new frame, and the facts about it."""

    pixels: bytes
    facts: Json


class PictureMaker:
    """Keeps a renderer for the latest version. Only one thread may use it at a time."""

    _renderer: FrameRenderer

    def __init__(self) -> None:
        self._version: Version | None = None
        self._serial = 0  # It counts the frames that have been begun.

    def make_patch(self, version: Version, number: int, serial_on_page: int) -> Patch:
        """Return a frame, for a page that shows the patch that had this serial number."""
        has_frame_before = serial_on_page == self._serial and version is self._version
        frame = self._render(version, number)
        whole = Region(0, version.plan.height, 0, version.plan.width)
        region = _surround(frame) if has_frame_before else whole
        rasters = self._renderer.contents.rasters
        facts = {
            "serial": self._serial,
            "region": region._asdict(),
            # These are text, as JavaScript's numbers could not hold them exactly.
            "generations": [f"{raster.generation:,}" for raster in rasters],
            "populations": [f"{raster.population:,}" for raster in rasters],
        }
        return Patch(frame.pixels[region.slices].tobytes(), facts)

    def make_png(self, version: Version, number: int) -> bytes:
        pixels = self._render(version, number).pixels
        return make_png(pixels[..., :3] if version.plan.is_opaque else pixels, "", version.plan.dpi)

    def _render(self, version: Version, number: int) -> RenderedFrame:
        if version is not self._version:
            self._renderer = FrameRenderer(version.plan)
            self._version = version
        self._serial += 1
        return self._renderer.render(number)


def _surround(frame: RenderedFrame) -> Region:
    """Return the smallest region that holds all that was drawn again."""
    if not frame.redrawn:
        return Region(0, 0, 0, 0)
    tops, bottoms, lefts, rights = zip(*frame.redrawn, strict=True)
    return Region(min(tops), max(bottoms), min(lefts), max(rights))


class SoundMaker:
    """Keeps the latest mix in a folder. Only one thread may use it at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._mixed: object = None  # all that decided the latest mix
        self._count = 0

    def mix(self, plan: Plan) -> Path:
        """Return a WAV file of a plan's sound. It is mixed again only if the sound has changed."""
        assert plan.soundtrack
        if (plan.soundtrack, plan.duration) != self._mixed:
            # The file before stays for now, as the page may be in the middle of reading it.
            self._mixed = None
            self._count += 1
            output = ["-c:a", "pcm_s16le", f"file:{self._path}"]
            Mixer(plan.soundtrack, plan.duration).encode(output)
            self._mixed = plan.soundtrack, plan.duration
        return self._path

    @property
    def _path(self) -> Path:
        return self._folder / f"mix-{self._count % 2}.wav"

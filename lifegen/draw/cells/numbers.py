"""The count of live neighbours, written in each cell."""

from dataclasses import dataclass

import numpy as np

from lifegen.base.geometry import Ints
from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.cells.transform import make_transform
from lifegen.draw.colours import Colours, PaletteEntry, faded, legible_on, over
from lifegen.draw.text import typesetting
from lifegen.draw.text.fonts import Font
from lifegen.life.neighbours import OUTSIDE
from lifegen.sample.rasters import Raster

_SMALLEST_DIGIT = 5.0  # pixels
_DIGIT = 0.6  # of a cell
_TONES = 1 << 16


@dataclass
class NumberPainter(Painter):
    tones: CellColormap
    colours: Colours
    font: Font
    scale: float
    line: int
    border: int
    changes = Changes.EVERY_FRAME
    is_clipped = True

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        unders = (over(tone, self.colours.background) for tone in self.tones.colours)
        return [PaletteEntry(self._ink_on(n), 6, under) for n, under in enumerate(unders)]

    def _ink_on(self, tone: int) -> RGBA:
        text = self.colours.text
        is_faint = self.tones.colours[tone][3] < 0.5
        if is_faint and not self.colours.background[3]:
            return text
        return legible_on(over(self.tones.colours[tone], self.colours.background), text)

    def paint(self, surface: Surface, raster: Raster) -> None:
        """While cells grow and shrink, counts that change fade out, and the next ones fade in."""
        if raster.neighbours is None:
            return
        kinds = self._kinds(raster)
        if not (raster.next and raster.tween):
            self._write(surface, raster, kinds, strength=1)
            return
        later = self._kinds(raster.next)
        changing = later if raster.tween > 0.5 else kinds
        strength = max(0.0, abs(3 * raster.tween - 1.5) - 0.5)
        self._write(surface, raster, np.where(kinds == later, kinds, OUTSIDE), strength=1)
        self._write(surface, raster, np.where(kinds == later, OUTSIDE, changing), strength)

    def _kinds(self, raster: Raster) -> Ints:
        """Each cell's count and tone as one number, which is negative outside the colony's area."""
        assert raster.neighbours is not None
        kinds: Ints = raster.neighbours.astype(np.int64) * _TONES + self.tones.of(raster)
        return kinds

    def _write(self, surface: Surface, raster: Raster, kinds: Ints, strength: float) -> None:
        spacing = make_transform(raster.view, raster.window, self.border)
        size = min(_DIGIT * self.scale, 1) * min(spacing.across, spacing.up)
        if size < _SMALLEST_DIGIT * self.line:
            return
        rows, columns = np.nonzero(kinds >= 0)
        corner = surface.plot.x + spacing.x, surface.plot.y + spacing.y
        corners = np.stack([columns * spacing.across, rows * spacing.up], axis=1) + corner
        middle = (spacing.gap + spacing.across) / 2, (spacing.gap + spacing.up) / 2
        may_snap = spacing.is_sharp or surface.is_vector
        listed = kinds[rows, columns]
        for kind in np.unique(listed).tolist():
            count, tone = divmod(kind, _TONES)
            face = typesetting.TextStyle(size * min(1, 2 / len(str(count))), self.font)
            digits = typesetting.centred(typesetting.line(str(count), 0, 0, face), *middle)
            colour = faded(self._ink_on(tone), strength)
            places = corners[listed == kind]
            marker = surface.legible(digits, middle)
            surface.repeat(marker, places, [(colour, len(places))], may_snap)

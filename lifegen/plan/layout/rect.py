"""Defines `Rect`, a rectangle of whole pixels with y up, as matplotlib counts them."""

from typing import NamedTuple

from lifegen.base.geometry import Region


class Rect(NamedTuple):
    """Holds a rectangle's lower left corner, counted from the picture's, and its size."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def top(self) -> int:
        return self.y + self.height

    def moved(self, dx: int, dy: int) -> "Rect":
        return self._replace(x=self.x + dx, y=self.y + dy)

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def to_region(self, picture_height: int) -> Region:
        """Return the same pixels as rows and columns of an array, whose top row is first."""
        return Region(picture_height - self.top, picture_height - self.y, self.x, self.right)


class Insets(NamedTuple):
    """Holds distances in pixels from the edges of a rectangle, inwards."""

    sides: int = 0
    top: int = 0
    bottom: int = 0

    def shrink(self, rect: Rect) -> Rect:
        """Return what is left of a rectangle, which is at least half its width, and one row."""
        sides = min(self.sides, rect.width // 4)
        height = max(1, rect.height - self.top - self.bottom)
        return Rect(rect.x + sides, rect.y + self.bottom, rect.width - 2 * sides, height)

"""Defines `OverlayPainter`, which draws a title, a caption, a card or a subtitle in its box."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import Style
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import FilledPath, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import scale_opacity
from lifegen.draw.text import typesetting
from lifegen.draw.text.typesetting import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, TextStyle
from lifegen.plan.annotations.model import Card, ShownOverlay, Slot
from lifegen.plan.layout.metrics import LINE_HEIGHT, SUBTITLE_PADDING
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

SUBTITLE_BACKING = (0.0, 0.0, 0.0, 0.78)
_ALIGNMENTS = {"left": FLUSH_LEFT, "center": CENTRED, "right": FLUSH_RIGHT}

# For a card:
_HEADING_SCALE = 2.4  # the size of its heading over that of body text
_SUBHEADING_SCALE = 1.2
_LARGEST_SUBHEADING = 0.7  # a share of the heading's size, which may have shrunk to fit
_SUBHEADING_OPACITY = 0.8
_CARD_MARGIN = 0.08  # the share of its box's width that is blank at each side


def alignment_of(style: Style, default: float) -> float:
    """Return `style.align` as a value for `TextStyle.align`, or the default if it is not set."""
    return _ALIGNMENTS.get(style.align or "", default)


class OverlayPainter(Painter):
    """Draws whatever a frame shows in one slot, wrapped and shrunk to fit the slot's box."""

    changes = Changes.EVERY_FRAME

    def __init__(self, slot: Slot, box: Rect, text_style: TextStyle, colour: RGBA) -> None:
        self.slot = slot
        self.box = box
        self.text_style = text_style
        self.colour = colour
        self._make_shapes_cached = lru_cache(maxsize=1)(self.make_shapes)
        self._fit_style_cached = lru_cache(maxsize=1)(self._fit_style)

    def paint(self, surface: Surface, raster: Raster) -> None:
        for shape in self.list_shapes(raster.annotations.overlays):
            surface.fill(*shape)

    def list_shapes(self, overlays: Iterable[ShownOverlay]) -> Iterator[FilledPath]:
        """Yield the shapes of the overlay that is in this slot, faded as far as it is."""
        for shown in overlays:
            if shown.slot is self.slot:
                for path, colour in self._make_shapes_cached(shown.content, shown.longest):
                    yield FilledPath(path, scale_opacity(colour, shown.opacity))

    def make_shapes(self, content: str | Card, longest: str) -> Sequence[FilledPath]:
        """Return the shapes of an overlay's content, at full opacity."""
        if isinstance(content, Card):
            return _make_card_shapes(content, self.box, self.text_style, self.colour)
        if self.slot is Slot.SUBTITLE:
            return _make_subtitle_shapes(content, self.box, self.text_style, self.colour)
        style = self._fit_style_cached(longest) if longest else self.text_style
        lines = typesetting.outline_paragraph(content, self.box, style)
        return [FilledPath(line, self.colour) for line in lines]

    def _fit_style(self, longest: str) -> TextStyle:
        """Return a style that suits the longest that a caption gets, so that it need not shrink."""
        _, style = typesetting.fit_text(longest, self.box, self.text_style)
        return style


def _make_card_shapes(
    card: Card, box: Rect, body_style: TextStyle, colour: RGBA
) -> list[FilledPath]:
    """Return a card's heading and the smaller words below it, centred in a box as one block."""
    margin = round(_CARD_MARGIN * box.width)
    width = box.width - 2 * margin
    body_style = body_style.with_language_of(card.text + card.subtitle)

    heading, heading_style = typesetting.fit_balanced_text(
        card.text,
        Rect(0, 0, width, max(1, box.height // 2)),
        body_style.scaled(_HEADING_SCALE)._replace(is_bold=True),
    )
    size = min(_SUBHEADING_SCALE * body_style.size, _LARGEST_SUBHEADING * heading_style.size)
    subheading, subheading_style = typesetting.fit_balanced_text(
        card.subtitle, Rect(0, 0, width, max(1, box.height // 4)), body_style._replace(size=size)
    )

    heading_height = round(len(heading) * LINE_HEIGHT * heading_style.size)
    subheading_height = round(len(subheading) * LINE_HEIGHT * subheading_style.size)
    gap = round(0.4 * body_style.size)
    block_height = heading_height + (gap + subheading_height if card.subtitle else 0)
    top = box.y + (box.height + block_height) // 2
    upper = Rect(box.x + margin, top - heading_height, width, heading_height)
    lower = Rect(upper.x, upper.y - gap - subheading_height, width, subheading_height)

    heading_paths = typesetting.outline_lines(heading, heading_style, upper)
    subheading_paths = typesetting.outline_lines(subheading, subheading_style, lower)
    fainter = scale_opacity(colour, _SUBHEADING_OPACITY)
    return [
        *(FilledPath(path, colour) for path in heading_paths),
        *(FilledPath(path, fainter) for path in subheading_paths),
    ]


def _make_subtitle_shapes(text: str, box: Rect, style: TextStyle, colour: RGBA) -> list[FilledPath]:
    """Return a cue on a dark backing that just holds it, centred at the foot of a box."""
    padding = min(SUBTITLE_PADDING * style.size, box.height / 4)
    room = Rect(0, 0, max(1, round(box.width - 2 * padding)), round(box.height - padding / 2))
    lines, style = typesetting.fit_text(text, room, style)
    width = round(max(map(style.width_of, lines)) + 2 * padding)
    height = min(box.height, round(len(lines) * LINE_HEIGHT * style.size + padding / 2))
    backing = Rect(box.x + (box.width - width) // 2, box.y, width, height)
    return [
        FilledPath(make_rounded_rectangle(*backing, 0.2 * style.size), SUBTITLE_BACKING),
        *(FilledPath(line, colour) for line in typesetting.outline_lines(lines, style, backing)),
    ]

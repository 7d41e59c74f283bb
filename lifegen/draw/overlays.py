"""Draws titles, captions, cards and subtitles, each in the box that the layout gives its slot.

Those outside the panels make up the page, along with their outlines and the arrows between them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import RGBA, Gradient
from lifegen.config.schema.style import Style
from lifegen.draw import typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import (
    FilledPath,
    make_arrow,
    make_path,
    make_rectangles,
    make_rounded_rectangle,
)
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.transform import FULL_GRID_SCALE
from lifegen.draw.colours import Colours, composite, scale_opacity
from lifegen.draw.typesetting import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, TextStyle
from lifegen.plan.annotations.model import Card, ShownOverlay, Slot
from lifegen.plan.layout.grid import PanelArrow
from lifegen.plan.layout.metrics import (
    EDGE_TITLE_SHRINK,
    LINE_HEIGHT,
    SUBTITLE_PADDING,
    TICK_SCALE,
    TITLE_SCALE,
    Rect,
)
from lifegen.plan.model import Scene
from lifegen.sample import Raster

_SUBTITLE_BACKING = (0.0, 0.0, 0.0, 0.78)
_ALIGNMENTS = {"left": FLUSH_LEFT, "center": CENTRED, "right": FLUSH_RIGHT}
_LEAST_SHRINK_FOR_A_WORD = 0.5

# For a card:
_HEADING_SCALE = 2.4  # the size of its heading over that of body text
_SUBHEADING_SCALE = 1.2
_LARGEST_SUBHEADING = 0.7  # a share of the heading's size, which may have shrunk to fit
_SUBHEADING_OPACITY = 0.8
_CARD_MARGIN = 0.08  # the share of its box's width that is blank at each side
_SUBTITLE_COLOUR = (1.0, 1.0, 1.0, 1.0)
_TEXT_SHADES = 16  # that a GIF's palette keeps


def alignment_of(style: Style, default: float) -> float:
    """Return `style.align` as a value for `TextStyle.align`, or the default if it is not set."""
    return _ALIGNMENTS.get(style.align or "", default)


class OverlayPainter(Painter):
    """Draws whatever a frame shows in one slot, wrapped and shrunk to fit the slot's box."""

    changes = Changes.EVERY_FRAME
    position = 0  # which of the slot's boxes it has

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
            if shown.slot is self.slot and shown.position == self.position:
                for path, colour in self._make_shapes_cached(shown.content, shown.longest):
                    yield FilledPath(path, scale_opacity(colour, shown.opacity))

    def make_shapes(self, content: str | Card, longest: str) -> Sequence[FilledPath]:
        """Return the shapes of an overlay's content, at full opacity."""
        if isinstance(content, Card):
            return _make_card_shapes(content, self.box, self.text_style, self.colour)
        if self.slot is Slot.SUBTITLE:
            return _make_subtitle_shapes(content, self.box, self.text_style, self.colour)
        style = self._fit_style_cached(longest) if longest else self.text_style
        lines, style = typesetting.fit_text(content, self.box, style)
        outlines = typesetting.outline_lines(lines, style, self.box)
        return [FilledPath(outline, self.colour) for outline in outlines]

    def _fit_style(self, longest: str) -> TextStyle:
        """Return a style that suits the longest that a caption gets, so that it need not shrink."""
        _, style = typesetting.fit_text(longest, self.box, self.text_style)
        return style


class _EdgeTitlePainter(OverlayPainter):
    """Draws the title of a column, or that of a row turned to read downwards."""

    def make_shapes(self, content: str | Card, longest: str) -> list[FilledPath]:
        box = self.box
        level = _turn_level(self.slot, box)
        lines, style = typesetting.fit_balanced_text(str(content), level, self.text_style)
        foot = level._replace(height=round(len(lines) * LINE_HEIGHT * style.size))
        shapes = []
        for line in typesetting.outline_lines(lines, style, foot):
            x, y = np.asarray(line.vertices).T
            placed = (
                (box.x + y, box.top - x) if self.slot is Slot.ROW_TITLE else (box.x + x, box.y + y)
            )
            shapes.append(FilledPath(make_path(np.column_stack(placed), line.codes), self.colour))
        return shapes


def _turn_level(slot: Slot, box: Rect) -> Rect:
    """Return a title's box at the origin, turned so that its words are level."""
    width, height = (box.height, box.width) if slot is Slot.ROW_TITLE else (box.width, box.height)
    return Rect(0, 0, width, height)


def _make_edge_title_painters(
    scene: Scene, style: TextStyle, colour: RGBA
) -> Iterator[OverlayPainter]:
    """Yield a painter for the title of each column and row. Those on one edge have one size."""
    boxes = {Slot.COLUMN_TITLE: scene.page.column_titles, Slot.ROW_TITLE: scene.page.row_titles}
    titles = [overlay for overlay in scene.overlays if overlay.slot in boxes]
    styles = dict.fromkeys(boxes, style)
    for title in titles:
        level = _turn_level(title.slot, boxes[title.slot][title.position])
        fitted = styles[title.slot]
        # Smaller letters are easier to read than a word that is cut in two.
        widest = max(map(fitted.width_of, title.text.split()), default=0)
        if level.width < widest < level.width / _LEAST_SHRINK_FOR_A_WORD:
            fitted = fitted.scaled((level.width - 0.5) / widest)
        _, fitted = typesetting.fit_text(title.text, level, fitted)
        styles[title.slot] = style._replace(size=fitted.size)
    # The two edges match, unless one has had to shrink far.
    common = max(min(each.size for each in styles.values()), EDGE_TITLE_SHRINK * style.size)
    for title in titles:
        sized = style._replace(size=min(common, styles[title.slot].size))
        painter = _EdgeTitlePainter(title.slot, boxes[title.slot][title.position], sized, colour)
        painter.position = title.position
        yield painter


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
        FilledPath(make_rounded_rectangle(*backing, 0.2 * style.size), _SUBTITLE_BACKING),
        *(FilledPath(line, colour) for line in typesetting.outline_lines(lines, style, backing)),
    ]


class PagePainter:
    """Makes the shapes outside one scene's panels. `gradients` lists their colours."""

    def __init__(self, scene: Scene, legends: Sequence[OverlayPainter]) -> None:
        style, page = scene.style, scene.page
        colours = Colours.of(style)
        size = page.metrics.font * float(style.text_size)
        body_style = TextStyle(size, style.font, align=CENTRED, has_math=style.math)
        align = alignment_of(style, default=CENTRED)
        title_style = body_style.scaled(TITLE_SCALE)._replace(is_bold=True, align=align)
        subtitle_style = TextStyle(page.subtitle_font, style.font, align=CENTRED)
        looks = {
            Slot.CARD: (body_style, colours.text),
            Slot.TITLE: (title_style, colours.text),
            Slot.SUBTITLE: (subtitle_style, _SUBTITLE_COLOUR),
        }
        self._painters = [
            *(
                OverlayPainter(slot, page.boxes[slot], *looks[slot])
                for slot in looks
                if slot in page.boxes
            ),
            *_make_edge_title_painters(scene, body_style, colours.text),
            *legends,
        ]
        outlines = list(_outline_plots(scene)) if page.has_room_for_outlines else []
        self._fixed_shapes = outlines + [
            FilledPath(path, colours.text)
            for arrow in page.arrows
            for path in _outline_panel_arrow(arrow, body_style)
        ]
        self.gradients = [Gradient(colours.background, colour, 1) for _, colour in outlines]
        if page.arrows or any(painter.slot is not Slot.SUBTITLE for painter in self._painters):
            self.gradients.append(Gradient(colours.background, colours.text, _TEXT_SHADES))
        self.gradients += [
            Gradient(entry.background or colours.background, entry.colour, entry.shades)
            for legend in legends
            for entry in legend.palette_entries
        ]
        if Slot.SUBTITLE in page.boxes:
            backing = composite(_SUBTITLE_BACKING, colours.background)
            self.gradients.append(Gradient(colours.background, _SUBTITLE_BACKING, 2))
            self.gradients.append(Gradient(backing, _SUBTITLE_COLOUR, 8))

    def list_shapes(self, overlays: Sequence[ShownOverlay]) -> list[FilledPath]:
        """Return the shapes of a frame that shows these overlays."""
        shapes = list(self._fixed_shapes)
        for painter in self._painters:
            shapes += painter.list_shapes(overlays)
        return shapes


def _outline_plots(scene: Scene) -> Iterator[FilledPath]:
    """Yield a faint line around each plot whose grid may be too fine to show where it ends."""
    for panel in scene.panels:
        style, layout = panel.style, panel.layout
        is_fine = panel.may_move or panel.view_at(0).scale < FULL_GRID_SCALE * layout.line
        if style.grid is True and is_fine and not (style.frame or style.is_chart):
            inner, outer = layout.plot, layout.plot.grown(layout.line)
            sides = make_rectangles(
                [outer.x, inner.right], inner.y, [inner.x, outer.right], inner.top
            )
            ends = make_rectangles(outer.x, [outer.y, inner.top], outer.right, [inner.y, outer.top])
            yield from (FilledPath(path, Colours.of(style).grid) for path in (sides, ends))


def _outline_panel_arrow(arrow: PanelArrow, body_style: TextStyle) -> list[Path]:
    """Return the arrow between two panels, and the number of generations that it stands for."""
    gap = arrow.room
    em = body_style.size
    x = gap.x + gap.width / 2
    y = gap.y + gap.height / 2
    gap_length = gap.height if arrow.is_downward else gap.width
    half_length = max(0.4 * em, min(0.33 * gap_length, 2 * em))
    if arrow.is_downward:
        tail, tip = (x, y + half_length), (x, y - half_length)
    else:
        tail, tip = (x - half_length, y), (x + half_length, y)
    paths = [make_arrow(tail, tip, width=0.11 * em)]
    if arrow.generations:
        number = f"{arrow.generations:,}".replace("-", "−")
        number_style = body_style.scaled(1.1 * TICK_SCALE)
        if arrow.is_downward:  # The number goes to the right of the arrow.
            left = x + 0.5 * em
            baseline = y - typesetting.CAP_HEIGHT * number_style.size / 2
        else:  # It goes above.
            left = x - number_style.width_of(number) / 2 - 0.08 * em
            baseline = y + 0.45 * em
        paths.append(typesetting.outline_line(number, left, baseline, number_style))
    return paths

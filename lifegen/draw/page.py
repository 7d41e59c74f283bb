"""Makes the shapes that a scene shows outside its panels, for `SceneFigure` to draw.

Those are the text of a card, or else the title over a grid of panels and the arrows between them.
"""

from matplotlib.path import Path

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.paths import FilledPath, make_arrow
from lifegen.draw.colours import Colours, scale_opacity
from lifegen.draw.text import typesetting
from lifegen.draw.text.captions import alignment_of
from lifegen.draw.text.typesetting import CENTRED, TextStyle
from lifegen.plan.annotations.model import ShownText
from lifegen.plan.layout.grid import PanelArrow
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE, TITLE_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Card, Scene

_HEADING_SCALE = 2.4  # the size of a card's heading over that of body text
_SUBTITLE_SCALE = 1.2
_LARGEST_SUBTITLE = 0.7  # a share of the heading's size, which may have shrunk to fit
_SUBTITLE_OPACITY = 0.8
_CARD_MARGIN = 0.08  # the share of the picture's width that is blank at each side


def make_page_shapes(scene: Scene, heading: ShownText | None) -> list[FilledPath]:
    """Return all that a scene shows outside its panels, in a frame that has this heading."""
    style = scene.style
    size = scene.page.metrics.font * float(style.text_size)
    body_style = TextStyle(size, style.font, align=CENTRED, has_math=style.math)
    colour = Colours.of(style).text
    heading_colour = scale_opacity(colour, heading.opacity if heading else 0)
    if scene.card:
        picture = Rect(0, 0, scene.page.width, scene.page.height)
        return _make_card_shapes(scene.card, body_style, heading_colour, picture)
    shapes = []
    for arrow in scene.page.arrows:
        shapes += [FilledPath(path, colour) for path in _outline_panel_arrow(arrow, body_style)]
    if heading and scene.page.title:
        align = alignment_of(style, default=CENTRED)
        title_style = body_style.scaled(TITLE_SCALE)._replace(is_bold=True, align=align)
        lines = typesetting.outline_paragraph(heading.text, scene.page.title, title_style)
        shapes += [FilledPath(line, heading_colour) for line in lines]
    return shapes


def _make_card_shapes(
    card: Card, body_style: TextStyle, colour: RGBA, picture: Rect
) -> list[FilledPath]:
    """Return a card's heading and its subtitle, centred in the picture as one block."""
    left = round(_CARD_MARGIN * picture.width)
    width = picture.width - 2 * left
    body_style = body_style.with_language_of(card.text + card.subtitle)

    heading, heading_style = typesetting.fit_balanced_text(
        card.text,
        Rect(0, 0, width, max(1, picture.height // 2)),
        body_style.scaled(_HEADING_SCALE)._replace(is_bold=True),
    )
    subtitle_size = min(_SUBTITLE_SCALE * body_style.size, _LARGEST_SUBTITLE * heading_style.size)
    subtitle, subtitle_style = typesetting.fit_balanced_text(
        card.subtitle,
        Rect(0, 0, width, max(1, picture.height // 4)),
        body_style._replace(size=subtitle_size),
    )

    heading_height = round(len(heading) * LINE_HEIGHT * heading_style.size)
    subtitle_height = round(len(subtitle) * LINE_HEIGHT * subtitle_style.size)
    gap = round(0.4 * body_style.size)
    block_height = heading_height + (gap + subtitle_height if card.subtitle else 0)
    top = (picture.height + block_height) // 2
    heading_box = Rect(left, top - heading_height, width, heading_height)
    subtitle_box = Rect(left, heading_box.y - gap - subtitle_height, width, subtitle_height)

    heading_paths = typesetting.outline_lines(heading, heading_style, heading_box)
    subtitle_paths = typesetting.outline_lines(subtitle, subtitle_style, subtitle_box)
    subtitle_colour = scale_opacity(colour, _SUBTITLE_OPACITY)
    return [
        *(FilledPath(path, colour) for path in heading_paths),
        *(FilledPath(path, subtitle_colour) for path in subtitle_paths),
    ]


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

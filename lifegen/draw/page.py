"""What a scene shows outside its panels: a card's text, or a title and arrows."""

from matplotlib.path import Path

from lifegen.draw.canvas.surface import Mark, arrow
from lifegen.draw.colours import Colours, faded
from lifegen.draw.text import typesetting
from lifegen.draw.text.captions import alignment
from lifegen.draw.text.typesetting import TextStyle
from lifegen.plan.layout.grid import PanelArrow
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE, TITLE_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Card, Scene

_CARD_SCALE = 2.4
_SUBTITLE_SCALE = 1.2
_CARD_MARGIN = 0.08  # of each side


def marks_for(scene: Scene, width: int, height: int) -> list[Mark]:
    style = scene.style
    face = TextStyle(scene.page.metrics.font * float(style.text_size), style.font, align=0.5)
    colour = Colours.of(style).text
    if scene.card:
        heading, subtitle = _card(scene.card, face, width, height)
        return [(path, colour) for path in heading] + [(p, faded(colour, 0.8)) for p in subtitle]
    paths = [path for link in scene.page.arrows for path in _link(link, face)]
    if style.title and scene.page.title:
        bold = face.scaled(TITLE_SCALE)._replace(is_bold=True, align=alignment(style, 0.5))
        paths += typesetting.paragraph(style.title, scene.page.title, bold)
    return [(path, colour) for path in paths]


def _card(texts: Card, face: TextStyle, width: int, height: int) -> tuple[list[Path], list[Path]]:
    """The text and its subtitle, centred as one block."""
    left = round(_CARD_MARGIN * width)
    across = width - 2 * left
    text, subtitle = texts
    face = face.with_language_of(text + subtitle)
    bold = face.scaled(_CARD_SCALE)._replace(is_bold=True)
    heading = typesetting.balanced(text, Rect(0, 0, across, max(1, height // 2)), bold)
    plain = face._replace(size=min(_SUBTITLE_SCALE * face.size, 0.7 * heading[1].size))
    below = typesetting.balanced(subtitle, Rect(0, 0, across, max(1, height // 4)), plain)
    upper, lower = (round(len(lines) * LINE_HEIGHT * its.size) for lines, its in (heading, below))
    gap = round(0.4 * face.size)
    top = (height + upper + (gap + lower) * bool(subtitle)) // 2
    return (
        typesetting.set_out(*heading, Rect(left, top - upper, across, upper)),
        typesetting.set_out(*below, Rect(left, top - upper - gap - lower, across, lower)),
    )


def _link(link: PanelArrow, face: TextStyle) -> list[Path]:
    room = link.room
    size = face.size
    x = room.x + room.width / 2
    y = room.y + room.height / 2
    half = max(0.4 * size, min(0.33 * (room.height if link.is_downward else room.width), 2 * size))
    ends = ((x, y + half), (x, y - half)) if link.is_downward else ((x - half, y), (x + half, y))
    paths = [arrow(*ends, width=0.11 * size)]
    if link.generations:
        number = f"{link.generations:,}".replace("-", "−")
        small = face.scaled(1.1 * TICK_SCALE)
        if link.is_downward:
            place = x + 0.5 * size, y - typesetting.CAP_HEIGHT * small.size / 2
        else:
            place = x - small.width_of(number) / 2 - 0.08 * size, y + 0.45 * size
        paths.append(typesetting.line(number, *place, small))
    return paths

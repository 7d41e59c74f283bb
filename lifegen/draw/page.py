"""What a scene shows outside its panels: a card's text."""

from matplotlib.path import Path

from lifegen.draw import lettering
from lifegen.draw.colours import RGBA, Colours, faded
from lifegen.plan.layout import LINE_HEIGHT, Rect, font_for
from lifegen.plan.plan import Scene

Mark = tuple[Path, RGBA]

_CARD_SCALE = 2.4
_SUBTITLE_SCALE = 1.2
_CARD_MARGIN = 0.08  # of each side


def marks_for(scene: Scene, width: int, height: int) -> list[Mark]:
    return _card(scene, width, height) if scene.card else []


def _card(scene: Scene, width: int, height: int) -> list[Mark]:
    """The text and its subtitle, centred as one block."""
    font = font_for((width, height))
    colours = Colours.of(scene.style)
    left = round(_CARD_MARGIN * width)
    across = width - 2 * left
    text, subtitle = scene.card
    bold = lettering.Face(_CARD_SCALE * font, is_bold=True, align=0.5)
    heading = lettering.balanced(text, Rect(0, 0, across, max(1, height // 2)), bold)
    plain = lettering.Face(min(_SUBTITLE_SCALE * font, 0.7 * heading[1].size), align=0.5)
    below = lettering.balanced(subtitle, Rect(0, 0, across, max(1, height // 4)), plain)
    upper, lower = (round(len(lines) * LINE_HEIGHT * face.size) for lines, face in (heading, below))
    gap = round(0.4 * font)
    top = (height + upper + (gap + lower) * bool(subtitle)) // 2
    paths = lettering.set_out(*heading, Rect(left, top - upper, across, upper))
    smaller = lettering.set_out(*below, Rect(left, top - upper - gap - lower, across, lower))
    return [(path, colours.text) for path in paths] + [
        (path, faded(colours.text, 0.8)) for path in smaller
    ]

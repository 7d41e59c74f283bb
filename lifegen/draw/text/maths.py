"""Lays out and wraps text that has formulas between dollar signs, for `style.math`."""

from collections.abc import Callable

from lifegen.base.linebreaks import break_paragraph
from lifegen.config.assets.formulas import FORMULA, set_formula
from lifegen.config.assets.system_fonts import is_serif
from lifegen.draw.text.fonts import Font, FontChoice, Outline, lay_out_line

_FIRST_PLACEHOLDER = 0x10F000  # a private-use character, to which no font gives a meaning


def lay_out_with_formulas(text: str, choice: FontChoice) -> list[Outline]:
    """Return the outlines that make up a line, with one for each formula."""
    outlines = []
    for index, piece in enumerate(FORMULA.split(text)):
        is_formula = index % 2 == 1
        if is_formula:
            outlines.append(Outline(*set_formula(piece, _choose_font_set(choice.font))))
        else:
            outlines += lay_out_line(piece.replace(r"\$", "$"), choice)
    return outlines


def _choose_font_set(font: Font) -> str:
    """Return the name of the set of mathtext's fonts that is most like a style's font."""
    if font is None:
        return "dejavusans"
    return "stix" if isinstance(font, str) and is_serif(font.title()) else "stixsans"


def break_around_formulas(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Break a paragraph into lines, but never inside a formula."""
    # While the lines are chosen, each formula is a single character.
    formulas = dict(enumerate(FORMULA.findall(text), _FIRST_PLACEHOLDER))
    placeholders = map(chr, formulas)
    shortened = FORMULA.sub(lambda _: next(placeholders), text)
    lines = break_paragraph(shortened, width, lambda words: measure(words.translate(formulas)))
    return [line.translate(formulas) for line in lines]

"""Text in other scripts than Latin: its fonts, its order, and where its lines break."""

import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest

import lifegen
from lifegen.base.writing_systems import break_paragraph
from lifegen.draw import typesetting
from lifegen.draw.typesetting import TextStyle
from lifegen.plan.layout.metrics import Rect
from tests.helpers import needs_cjk, picture, run

pytestmark = pytest.mark.lowest

# Of the fonts that come with matplotlib, this one has neither Hebrew nor Arabic.
SERIF = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf")
FACE = TextStyle(40)
CHINESE = "康威生命游戏（Game of Life），是英国数学家在1970年发明的细胞自动机。它很有名，也很好玩。"


def captioned(text, **keys):
    return picture("block", caption=text, size=[480, 160], text_size=2, **keys)


def shapes_in(text, face=FACE):
    """Return the width and height of each contour in a line, from left to right."""
    path = typesetting.outline_line(text, 0, 0, face)
    contours = sorted(path.to_polygons(), key=lambda points: points[:, 0].min())
    return [size for points in contours for size in np.ptp(points, axis=0).tolist()]


def shapes_of_words(words, face=FACE):
    """Return what `shapes_in` should give for a line that shows these words from left to right."""
    return pytest.approx([size for word in words for size in shapes_in(word, face)], abs=0.01)


@needs_cjk
@pytest.mark.parametrize(
    ("text", "font", "family"),
    [
        ("直す骨", None, "Noto Sans CJK JP"),
        ("直す骨", "serif", "Noto Serif CJK JP"),
        ("直す骨", SERIF, "Noto Serif CJK JP"),
        ("直骨한", None, "Noto Sans CJK KR"),
        ("直骨한", "serif", "Noto Serif CJK KR"),
        ("直骨细", None, "Noto Sans CJK SC"),
        ("直骨說", None, "Noto Sans CJK TC"),
    ],
)
def test_han_characters_take_the_shapes_of_their_language(text, font, family):
    assert np.array_equal(captioned(text, font=font), captioned(text, font=family))


@needs_cjk
def test_a_chosen_font_wins_over_the_language():
    assert not np.array_equal(captioned("直す", font="Noto Sans CJK SC"), captioned("直す"))


@needs_cjk
@pytest.mark.parametrize("between", ["12", "\n"])
def test_the_language_holds_across_numbers_and_lines(between):
    lines, face = typesetting.fit_text(f"直{between}细", Rect(0, 0, 500, 500), FACE)
    chinese, japanese = (
        shapes_in("直", TextStyle(40, f"Noto Sans CJK {each}")) for each in ("SC", "JP")
    )
    assert shapes_in(lines[0], face)[: len(chinese)] == pytest.approx(chinese) != japanese


@pytest.mark.parametrize("font", [None, "serif"])
@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("דור 12 מתוך 300", ["300", "מתוך", "12", "דור"]),
        ("الجيل 12 من 300", ["300", "من", "12", "الجيل"]),
        ("דור 1,234 של Life", ["Life", "של", "1,234", "דור"]),
        ("Life דור 12 מתוך end", ["Life", "מתוך", "12", "דור", "end"]),
        ("דור (12)!", ["!", "(12)", "דור"]),
        (
            "דור 1 2 3 4 5 6 7 8 9 10 11",
            ["11 10 9 8 7 6 5 4 3 2 1", "דור"],
        ),
        ("דור \u202e123", ["321", "דור"]),
        ("\u200fLife דור", ["דור", "Life"]),
    ],
)
def test_a_line_with_right_to_left_words_is_in_reading_order(text, from_the_left, font):
    face = TextStyle(40, font)
    assert shapes_in(text, face) == shapes_of_words(from_the_left, face)


@needs_cjk
def test_a_right_to_left_line_takes_letters_from_other_fonts_and_boxes_the_rest():
    assert shapes_in("דור 生命 של \U00030f00 12 מתוך") == shapes_of_words(
        ["מתוך", "12", "□", "של", "生命", "דור"]
    )


def test_a_right_to_left_caption_counts_on_every_frame():
    keys = {"size": [480, 160], "text_size": 2}
    frames = lifegen.frames("block", caption="דור {generation} מתוך 300", generations=13, **keys)
    for generation, frame in enumerate(map(np.copy, frames)):
        # U+202D forces all that follows to run from left to right.
        due = f"\u202d300 {'מתוך'[::-1]} {generation} {'דור'[::-1]}"
        assert np.array_equal(frame, captioned(due))
    assert generation == 12


def test_a_number_in_a_right_to_left_line_takes_its_own_width():
    words = ["الجيل", "1234", "مِنْ", "7"]
    widths = sum(map(FACE.width_of, words)) + 3 * FACE.width_of(" ")
    assert FACE.width_of(" ".join(words)) == pytest.approx(widths)


def test_a_wrapped_line_keeps_the_direction_of_its_paragraph():
    _, second = typesetting.wrap_text("דור מתוך Life של", FACE.width_of("דור מתוך "), FACE)
    assert shapes_in(second) == shapes_of_words(["של", "Life"])


@pytest.mark.parametrize("char", "\u200b\u200c\u200d\u200e\u00ad\u2060\u2066\ufe0f\ufeff")
@pytest.mark.parametrize("font", [None, "cmr10"])  # The second has none of these characters.
def test_an_invisible_character_leaves_no_gap(char, font):
    marked = f"{char}mi{char}n 1{char}2"
    assert np.array_equal(captioned(marked, font=font), captioned("min 12", font=font))
    assert lifegen.render("block", "a.png", caption=marked, font=font).warnings == []


def test_a_non_joiner_parts_persian_letters_without_a_gap():
    assert shapes_in("سلول\u200cها") == shapes_of_words(["ها", "سلول"]) != shapes_in("سلولها")
    widths = FACE.width_of("سلول") + FACE.width_of("ها")
    assert FACE.width_of("سلول\u200cها") == pytest.approx(widths, abs=0.5)


def test_a_tab_is_drawn_as_a_space():
    assert np.array_equal(captioned("a\tb"), captioned("a b"))


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("an R-pentomino in B3/S23", 8, ["an", "R-pentomino", "in", "B3/S23"]),
        ("x" * 50, 45, ["x" * 40, "x" * 10]),
        ("Zell\u00adauto\u00admat", 8, ["Zell-", "auto\u00admat"]),
        ("space\u200bship", 6, ["space\u200b", "ship"]),
        ("has 10\u00a0cells", 9, ["has", "10\u00a0cells"]),
        ("生命 게임", 3, ["生命", "게임"]),
        ("생명 게임의 규칙", 5, ["생명", "게임의", "규칙"]),
    ],
)
def test_where_lines_break(text, width, lines):
    assert break_paragraph(text, width, measure=len) == lines


@needs_cjk
@pytest.mark.parametrize(
    "text", [CHINESE, "「グライダー」は、ちょっとずつ動く（４世代で１マス）。"]
)
def test_no_line_starts_with_a_closing_mark_or_ends_with_an_opening_one(text):
    for width in range(160, 900, 20):
        lines = typesetting.wrap_text(text, width, FACE)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert not {line[0] for line in lines} & set("）」，、。ーょっ ")
        assert not {line[-1] for line in lines} & set("（「 ")
        assert max(map(FACE.width_of, lines)) <= width + 1


def test_latin_text_wraps_without_loading_the_line_breaking_library():
    script = (
        "import sys, lifegen;"
        "lifegen.render('block', 'a.png', title='Life’s a café — ' * 9);"
        "print('uniseg' in sys.modules)"
    )
    assert run(sys.executable, "-c", script).stdout == "False\n"


@pytest.mark.parametrize("text", ["الجيل 12", "דור", pytest.param("细胞", marks=needs_cjk)])
def test_text_in_other_scripts_gets_no_warning(text):
    assert lifegen.render("block", "a.png", caption=text).warnings == []

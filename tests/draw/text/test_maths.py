"""Formulas in text, with `style.math`."""

import matplotlib
import numpy as np
import pytest

import lifegen
from lifegen import LifegenError
from lifegen.draw.typesetting import TextStyle, wrap_text
from tests.helpers import picture, write

PLACES = {
    "title": lambda text: {"style": {"title": text}},
    "caption": lambda text: {"style": {"caption": [{"text": text}]}},
    "label": lambda text: {"style": {"labels": {"text": text, "at": [0, 0]}}},
    "card": lambda text: {"card": text},
    "grid": lambda text: {"style": {"title": text}, "panels": {"start": [0, 1]}},
    "legend": lambda text: {"colony": {"name": "block", "label": text}, "style": {"legend": True}},
}


def draw(text, place="title", **settings):
    config = {"colony": "block", "scenes": [PLACES[place](text)]}
    return picture(config, **{"size": [600, 400], "text_color": "red", "math": True} | settings)


def size_of_text(frame):
    rows, columns = np.nonzero(np.ptp(frame, axis=2) > 100)
    return np.ptp(columns) + 1, np.ptp(rows) + 1


@pytest.mark.lowest
@pytest.mark.parametrize("place", PLACES)
def test_a_formula_is_set_wherever_text_is_drawn(place):
    width, height = size_of_text(draw(r"$\infty$", place))
    assert width > 1.4 * height  # one wide sign
    assert size_of_text(draw(r"$\infty$", place, math=False))[0] > 3 * width


def test_a_superscript_is_raised_and_may_be_a_field():
    assert size_of_text(draw("$8^8$"))[1] > 1.2 * size_of_text(draw("$88$"))[1]
    assert np.array_equal(
        draw("$2^{{generation}}$", "caption", start=12), draw("$2^{12}$", "caption", start=12)
    )


@pytest.mark.parametrize(("typed", "seen"), [("costs $5", "costs $5"), (r"\$1 or \$2", "$1 or $2")])
def test_a_lone_or_escaped_dollar_is_a_dollar(typed, seen):
    assert np.array_equal(draw(typed), draw(seen, math=False))


def test_a_name_is_never_a_formula():
    assert np.array_equal(
        draw("{name}", "caption", name=r"$\no$"), draw(r"$\no$", "caption", math=False)
    )


def test_a_line_never_breaks_inside_a_formula():
    formula = r"$a + b + \alpha \beta \gamma \delta \epsilon \zeta \eta \theta = c$"
    lines = wrap_text(f"so {formula} holds", 50, TextStyle(10, has_math=True))
    assert lines == ["so", formula, "holds"]


@pytest.mark.lowest
def test_the_users_rcparams_change_no_formula():
    with matplotlib.rc_context({"mathtext.default": "bf", "mathtext.fontset": "cm"}):
        changed = draw("$x2 + y$")
    assert np.array_equal(changed, draw("$x2 +  y$"))  # The second space gets past the caches.


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("line", "message"),
    [
        (r"style: {title: '$\alhpa$'}", r"style.title: the formula .* Unknown symbol: \\alhpa$"),
        ("style: {caption: [{text: 'a $x^$'}]}", r"style.caption: the formula '\$x\^\$' cannot"),
        (r"style: {labels: {text: '$\frac{1}$', at: [0, 0]}}", r"style.labels.text: .*\\frac"),
        ("card: $" + 240 * "{" + "x" + 240 * "}" + "$", r"card: the formula"),
    ],
    ids=range(4),
)
def test_bad_maths_is_reported_with_its_line_when_the_config_is_loaded(line, message):
    write("a.yaml", f"colony: block\nstyle: {{math: true}}\nscenes:\n  - {line}\n")
    with pytest.raises(LifegenError, match=f"(?m)^a.yaml:4:\\d+: {message}"):
        lifegen.load_config("a.yaml")
    assert picture("a.yaml", math=False, size=[200, 100]).min() < 128

"""What a grid draws once for several panels: legends, and the titles of rows and columns."""

import numpy as np
import pytest
from PIL import Image

import lifegen
from tests.helpers import needs_poppler, picture, played, run, write
from tests.planning import plan_source, render_frames

RED_TEXT = {"text_color": "red", "color": "black", "grid": False}
FOUR = {"colony": "block", "panels": {"start": [0, 1, 2, 3]}, "generations": 1, "style": RED_TEXT}


def is_red(frame):
    return frame[..., 0].astype(int) - frame[..., 1] > 60


def count_swatches(frame, colour):
    """Count the patches of a colour, which only a legend has, by their top left corners."""
    patch = np.abs(frame[..., :3].astype(int) - colour).max(axis=2) < 90
    starts = np.argwhere(patch[1:, 1:] & ~patch[:-1, 1:] & ~patch[1:, :-1])
    return sum(not (np.abs(starts[:n] - at).max(axis=1) < 8).any() for n, at in enumerate(starts))


@pytest.mark.parametrize(
    ("colours", "legends"),
    [("bbbb", (1, 0)), ("bbgg", (1, 1)), ("bgbg", (1, 1)), ("bggb", (2, 2)), ("bbbg", (2, 1))],
)
def test_panels_with_the_same_colours_share_a_legend(colours, legends):
    panels = [{"style": {"color": {"b": "blue", "g": "lime"}[each]}} for each in colours]
    config = {"colony": "block", "panels": panels, "plot_range": [[50, 60], [50, 60]]}
    keys = {"legend": True, "size": 400, "text_color": "black", "layout": {"columns": 2}}
    lifegen.render(config, "a.gif", generations=2, **keys)
    *_, frame = played("a.gif")
    assert (count_swatches(frame, (0, 0, 255)), count_swatches(frame, (0, 255, 0))) == legends


def test_colour_bars_are_shared_only_if_their_limits_are():
    boards = np.linspace(0, 10, 16).reshape(1, 4, 4)

    def count_bars(share):
        config = {"panels": {"boards": [boards, boards / 10]}, "layout": {"share": share}}
        return len(plan_source(config, legend=True, size=400).scenes[0].page.legends)

    assert (count_bars(True), count_bars(False)) == (1, 2)


def test_plots_stay_in_place_when_a_shared_legend_goes():
    first = {"panels": {"start": [0, 1]}, "duration": 1, "style": {"legend": True}}
    plan = plan_source({"colony": "block", "scenes": [first, {"duration": 1}]}, size=320)
    before, after = ([panel.layout.plot for panel in scene.panels] for scene in plan.scenes)
    assert before == after


@pytest.mark.parametrize("words", ["Short", 12 * "A long title ", 60 * "W", "$x^2$ and $y_1$"])
@pytest.mark.parametrize("size", [300, [300, "auto"], ["auto", 200], [400, 150]], ids=str)
def test_each_title_keeps_to_its_own_row_or_column(words, size):
    layout = {"row_titles": 2 * [words], "column_titles": 2 * [words]}
    plan = plan_source(FOUR, layout=layout, size=size, math=True)
    (frame,) = render_frames(plan, [0])
    page, text = plan.scenes[0].page, is_red(frame)
    covered = np.zeros(text.shape, int)
    for box in [*page.row_titles, *page.column_titles]:
        covered[box.to_region(plan.height).slices] += 1
        assert frame[box.to_region(plan.height).slices][..., 1].min() < 240
        text[box.grown(1).to_region(plan.height).slices] = False
    for panel in plan.panels:
        covered[panel.layout.area.to_region(plan.height).slices] += 1
    assert covered.max() == 1
    assert not text.any()


@pytest.mark.parametrize(
    ("key", "count", "columns"), [("column_titles", 4, 4), ("row_titles", 4, 1)]
)
def test_the_titles_set_the_number_of_columns(key, count, columns):
    plan = plan_source(FOUR, layout={key: count * ["a"]}, size=300)
    assert len({panel.layout.plot.x for panel in plan.panels}) == columns


@needs_poppler
def test_a_pdf_has_the_titles_where_a_png_has_them():
    layout = {"row_titles": ["One", "Two"], "column_titles": ["Three", "Four"]}
    lifegen.render(FOUR, ["a.pdf", "a.png"], layout=layout, size="2in", dpi=150)
    run("pdftoppm", "-r", 150, "-png", "-singlefile", "a.pdf", "b")
    png, pdf = (
        np.argwhere(is_red(np.array(Image.open(n).convert("RGB")))) for n in ("a.png", "b.png")
    )
    assert np.percentile(pdf, [0, 25, 100], axis=0) == pytest.approx(
        np.percentile(png, [0, 25, 100], axis=0), abs=3
    )


def test_titles_have_formulas_and_are_checked_for_letters():
    keys = {"layout": {"row_titles": ["$x^2$", "b"]}, "size": 200}
    assert is_red(picture(FOUR, math=True, **keys)).sum() < is_red(picture(FOUR, **keys)).sum()
    result = lifegen.render(FOUR, "a.png", layout={"row_titles": ["a", "\U00016e40"]}, size=200)
    assert "font" in " ".join(result.warnings)


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("column_titles: [a, b, c]", "column_titles: 4 panels cannot be shared equally among 3"),
        ("row_titles: [a, b, c, d, e]", "row_titles: 4 panels cannot be shared equally among 5"),
        ("columns: 4\n  column_titles: [a, b]", "columns: this is 4, but the column titles make 2"),
        ("row_titles: [a, b, c]\n  columns: 2", "row_titles: expected 2, one for each row"),
        ("row_titles: a\n  column_titles: [a, b]", "row_titles: expected 2, one for each row"),
        ("row_titles: ['$x^$', b]\nstyle: {math: true}", "row_titles: the formula"),
    ],
)
def test_titles_that_do_not_fit_are_reported_at_their_line(layout, cause):
    write("a.yaml", f"colony: block\npanels: {{start: 0..3}}\nlayout:\n  {layout}")
    with pytest.raises(lifegen.LifegenError, match=f"a.yaml:4:.*layout.{cause}"):
        lifegen.load_config("a.yaml")


def test_titles_need_panels():
    with pytest.raises(lifegen.LifegenError, match="need `panels`"):
        lifegen.load_config("block", layout={"row_titles": "a"})

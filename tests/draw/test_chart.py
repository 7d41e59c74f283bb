"""Populations as a chart and as CSV, and sizes that give only one side."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen.plan.annotations.model import Slot
from tests import oracle
from tests.helpers import cli, needs_poppler, picture, played, run, write
from tests.planning import plan_panel, plan_source, render_frames

POPULATIONS = [len(cells) for cells in oracle.history(oracle.ARTICLE, 120)]
CHART = {
    "colony": sorted(oracle.ARTICLE),
    "generations": 120,
    "style": {"graph": "only", "color": "blue", "text_color": "red", "grid_color": "lime"},
}


def pixels_of(frame, colour):
    return np.abs(frame[..., :3].astype(int) - colour).max(axis=2) < 100


def read_table(path):
    return [line.split(",") for line in Path(path).read_text().splitlines()]


def test_a_still_charts_every_generation_against_its_numbered_lines():
    lifegen.render(CHART, "a.png", step=7, size=1000)
    frame = np.array(Image.open("a.png"))
    rows, columns = np.nonzero(pixels_of(frame, (0, 255, 0)))
    top, left, right = rows.min(), columns.min(), columns.max()
    red = pixels_of(frame, (255, 0, 0))
    bottom = red.sum(axis=1).argmax()
    spacing = np.unique(rows)[1] - top
    highest = 20 * round((bottom - top) / spacing)
    assert highest - 20 < max(POPULATIONS) <= highest
    for generation in range(1, 119):
        x = round(left + generation / 119 * (right - left))
        y = round(bottom - POPULATIONS[generation] / highest * (bottom - top))
        assert pixels_of(frame[y - 2 : y + 3, x - 2 : x + 3], (0, 0, 255)).any()
    assert not red[top:bottom, left + 1 : right].any()  # There is no cursor.
    for margin in (red[bottom + 10 :].any(axis=1), red[:, : left - 10].any(axis=0)):
        assert (np.diff(margin.astype(int)) == 1).sum() >= 2  # numbers, and then a title


@pytest.mark.parametrize(
    "keys",
    [
        {"graph": "only", "generations": 18_000},
        {"graph": "only", "generations": 3 * 10**9, "step": 10**9},
        {"graph": True, "generations": 900, "step": 3},
        {"graph": True, "duration": 2, "speed": 750},
        {"graph": True, "generations": 1, "start": 3600},
    ],
)
def test_a_graph_of_the_pulsar_fills_the_band_from_48_to_72(keys):
    plan = plan_source("pulsar", color="blue", text_color="white", grid=False, size=400, **keys)
    (frame,) = render_frames(plan, [0])
    if keys["graph"] is True:
        box = plan.panels[0].layout.boxes[Slot.GRAPH]
        frame = frame[box.to_region(len(frame)).slices]
    blueness = frame[..., 2].astype(int) - frame[..., 0]
    for column in blueness.T[120:220:20]:
        tint, band = np.flatnonzero(column > 30), np.flatnonzero(column > 90)
        zero = tint.max() + 1
        assert (zero - band.max()) / (zero - band.min()) == pytest.approx(48 / 72, abs=0.06)


def test_a_sampled_graph_has_the_peak_of_an_early_reaction():
    points = plan_panel("r-pentomino", graph="only", generations=10**6, step=10**5).graph_points
    assert max(point.high for point in points) == 319  # at generation 821
    assert points[-1] == (10**6 - 1, 116, 116)


def test_an_animated_chart_has_a_cursor_that_moves():
    assert lifegen.render(CHART, "a.gif", step=30, size=300).warnings == []
    places = [
        pixels_of(frame, (255, 0, 0))[:120, 60:].sum(axis=0).argmax() for frame in played("a.gif")
    ]
    assert places[1] < places[2] < places[3]


def test_a_chart_with_no_length_covers_the_whole_story():
    lifegen.render("diehard", ["a.png", "a.csv"], graph="only", size=200)
    lifegen.render("diehard", "b.png", graph="only", size=200, generations=131)
    assert read_table("a.csv")[-1] == ["130", "0"]
    assert np.array_equal(Image.open("a.png"), Image.open("b.png"))


def test_a_film_can_cut_to_a_chart_and_back():
    scenes = [
        {"generations": 2},
        {"generations": 2, "style": {"graph": "only"}},
        {"generations": 1},
    ]
    frames = list(lifegen.frames("block", scenes=scenes, plot_range=4, size=160))
    assert np.array_equal(frames[0], frames[4])
    assert not np.array_equal(frames[0], frames[2])


def test_a_table_has_a_row_for_each_generation_shown():
    scenes = [{"generations": 3, "speed": 10}, {"card": "A"}, {"speed": 0, "duration": 1}]
    scenes.append({"generations": 9, "step": 4})
    lifegen.render(oracle.ARTICLE, "a.csv", scenes=scenes)
    rows = [[str(n), str(POPULATIONS[n])] for n in (0, 1, 2, 3, 7, 11)]
    assert read_table("a.csv") == [["generation", "population"], *rows]


def test_a_table_has_a_column_for_each_state_or_panel():
    lifegen.animate([[[1, 3, 3]], [[0, 0, 1]]], "a.csv")
    assert Path("a.csv").read_text() == (
        "generation,population,state_1,state_2,state_3\n0,3,1,0,2\n1,1,1,0,0\n"
    )
    lifegen.render("brain-ship", "b.csv", generations=1)
    assert read_table("b.csv")[1] == ["0", "4", "2", "2"]
    lifegen.render(oracle.ARTICLE, "c.csv", generations=2, panels=[{}, {"colony": "block"}])
    assert read_table("c.csv")[::2] == [
        ["generation", "population_1", "population_2"],
        ["1", str(POPULATIONS[1]), "4"],
    ]


def test_panels_at_different_generations_each_have_a_column_for_theirs():
    lifegen.render(oracle.ARTICLE, "a.csv", generations=2, panels={"start": [0, 50]})
    assert read_table("a.csv")[::2] == [
        ["generation_1", "population_1", "generation_2", "population_2"],
        ["1", str(POPULATIONS[1]), "51", str(POPULATIONS[51])],
    ]


@pytest.mark.parametrize(
    ("cells", "populations"),
    [
        ("3A3.B.D!", [3, 3]),  # A blinker and two marks, which are not alive.
        ("3A3.B.F!", [5, 7]),  # With a wall, every state but 0 counts, as in Golly.
    ],
)
def test_a_lifehistory_file_has_one_population_everywhere(cells, populations):
    write("a.rle", f"x = 9, y = 1, rule = LifeHistory\n{cells}\n")
    lifegen.render("a.rle", "a.csv", generations=2)
    assert [int(row[1]) for row in read_table("a.csv")[1:]] == populations
    assert lifegen.read_pattern("a.rle").population == populations[0]
    assert json.loads(cli("info", "a.rle", "--json").stdout)["population"] == populations[0]
    graph = plan_panel("a.rle", generations=2, graph=True, history=True).graph_points
    assert [point.high for point in graph] == populations
    captioned, typed = (
        picture("a.rle", start=1, history=True, caption=caption, size=120)
        for caption in ("{population}", str(populations[1]))
    )
    assert np.array_equal(captioned, typed)


def test_a_table_is_up_to_date_if_its_numbers_are():
    write("a.yaml", "colony: r-pentomino\ngenerations: 5\noutput: {path: a.csv, dark: true}")
    assert cli("render", "a.yaml").stdout.split() == ["a.csv"]
    cli("render", "a.yaml", "--check")
    cli("render", "a.yaml", "--check", "--set", "generations=6", status=1)


@pytest.mark.parametrize(
    ("keys", "shape"),
    [
        ({"size": [100, "auto"]}, (300, 100)),
        ({"size": ["auto", 90]}, (90, 30)),
        ({"size": "100xauto"}, (300, 100)),
        ({"size": ["1in", "auto"], "dpi": 50}, (150, 50)),
        ({"size": [200, "auto"], "panels": [{}, {}], "layout": {"gap": 0}}, (300, 200)),
        ({"size": [60, "auto"], "scenes": [{}]}, (180, 60)),
        ({"size": ["auto", 90], "scenes": [{"card": "A"}]}, (90, 160)),
    ],
)
def test_an_automatic_side_follows_the_pictures_shape(keys, shape):
    assert picture("block", plot_range=[[0, 10], [-15, 15]], **keys).shape[:2] == shape


def test_both_sides_cannot_be_automatic():
    with pytest.raises(lifegen.LifegenError, match=r"\[12cm, auto\]"):
        plan_panel("block", size=["auto", "auto"])


@needs_poppler
def test_a_tall_pdf_has_just_the_width_that_is_given():
    lifegen.render("block", "a.pdf", size=["1in", "auto"], plot_range=[[0, 10], [-15, 15]])
    assert "72 x 216 pts" in run("pdfinfo", "a.pdf").stdout

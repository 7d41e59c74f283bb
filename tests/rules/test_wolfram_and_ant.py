"""Wolfram's one-dimensional rules and Langton's ant, against naive versions and against Golly."""

import numpy as np
import pytest

import lifegen
from tests.golly import agrees
from tests.helpers import GOLLY, ROOT, bare, cells_in, needs_golly, played, write
from tests.planning import cells_in_view, plan_panel

HEADINGS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # north, east, south and west


def grow_rows(number, rows):
    row = {0}
    cells = {(0, 0)}
    for y in range(1, rows + 1):
        bits = {x: 4 * (x - 1 in row) + 2 * (x in row) + (x + 1 in row) for x in range(-y, y + 1)}
        row = {x for x, bit in bits.items() if number >> bit & 1}
        cells |= {(x, -y) for x in row}
    return cells


def walk(steps):
    """The marked cells, the ant's cell and its heading. It starts at the origin, facing west."""
    marked, (x, y), heading = set(), (0, 0), 3
    for _ in range(steps):
        heading = (heading + (-1 if (x, y) in marked else 1)) % 4
        marked ^= {(x, y)}
        x, y = x + HEADINGS[heading][0], y + HEADINGS[heading][1]
    return marked, (x, y), heading


@pytest.mark.parametrize("number", [30, 90, 110])
def test_a_classic_rule_adds_a_row_in_each_frame(number):
    lifegen.render(bare(f"rule-{number}", -20, 20, -20, 0, generations=21), "a.gif")
    expected = [grow_rows(number, rows) for rows in range(21)]
    assert [cells_in(frame, -20, 0) for frame in played("a.gif")] == expected


@pytest.mark.parametrize("engine", ["sparse", "tiles", "hashlife"])
def test_every_engine_runs_them(engine):
    assert set(lifegen.evolve(lifegen.pattern("rule-30"), 150, engine=engine)) == grow_rows(30, 150)


def test_with_no_settings_the_whole_triangle_fills_one_still_view():
    lifegen.render("rule-30", "a.gif")
    first, *_, last = played("a.gif")
    (top, middle), *_ = np.argwhere(first[..., 0] < 128)
    rows, columns = np.nonzero(last[..., 0] < 128)
    assert (rows.min(), last[top, middle, 0]) == (top, first[top, middle, 0])
    assert np.ptp(columns) > 0.9 * last.shape[1] and np.ptp(rows) > 0.85 * last.shape[0]
    assert len(rows) == 9 * len(grow_rows(30, 112))


@pytest.mark.parametrize("spelling", ["w30", "W030", "Rule 30", "rule-30"])
def test_a_rule_has_one_standard_spelling(spelling):
    assert lifegen.Colony([], spelling).rule == "W30"


@needs_golly
@pytest.mark.parametrize("rule", ["W0", "W30", "W90", "W110", "W184", "W254", "W110:T12,9"])
def test_golly_agrees_even_on_a_seed_of_several_rows(rule):
    path = write("a.rle", f"#CXRLE Pos=-3,-2\nx = 7, y = 3, rule = {rule}\nob2o2bo2$2b3o!")
    colony = lifegen.read_pattern(path)
    assert agrees(colony, path, lifegen.evolve(colony, 25), 25)


@pytest.mark.parametrize("steps", [1, 7, 500, 11_000])
def test_the_ant_walks_as_langton_said(steps):
    marked, place, heading = walk(steps)
    colony = lifegen.evolve(lifegen.pattern("langtons-ant"), steps)
    assert set(colony) == marked | {place}
    assert colony.state(place) == 2 + heading + 4 * (place in marked)


@needs_golly
def test_gollys_ant_runs_without_gollys_rule_file(monkeypatch):
    monkeypatch.delenv("LIFEGEN_RULES", raising=False)
    path = GOLLY / "Other-Rules/Langtons-Ant.rle"
    colony = lifegen.read_pattern(path)
    assert agrees(colony, path, lifegen.evolve(colony, 300), 300)


@pytest.mark.parametrize("source", ["langtons-ant", ROOT / "configs/rules/langtons-ant.yaml"])
def test_the_ant_stays_in_view_until_it_is_well_along_its_highway(source):
    panel = plan_panel(source)
    assert panel.timeline.last > 11_000
    for frame in panel.timeline.sample_frames(25):
        _, (x, y), _ = walk(panel.timeline.generation(frame))
        x0, x1, y0, y1 = cells_in_view(panel, panel.view_at(frame))
        assert x0 < x < x1 and y0 < y < y1

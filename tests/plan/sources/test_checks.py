"""The warnings and refusals that come from looking at a scene's cells, timeline and camera."""

import json
from pathlib import Path

import pytest

import lifegen
from lifegen.life.universe import Universe
from lifegen.pipeline.planning import plan_config
from tests import oracle
from tests.helpers import bare, cli, colours_in, picture, write

BLOCK = [[0, 0], [1, 0], [0, 1], [1, 1]]
FILM = f"""
scenes:
  - {{colony: block, generations: 2}}
  - {{colony: {sorted(map(list, oracle.GLIDER))}, name: Flight, rule: HighLife, generations: 8}}
  - {{add: {{cells: {BLOCK}, at: [20, 20]}}, generations: 2}}
  - {{card: The end}}
"""


def render(config, **keys):
    return lifegen.render(config, "a.gif", size=64, **keys)


@pytest.mark.parametrize(("x", "contact"), [(1, "lands on"), (2, "touches"), (3, None)])
def test_an_added_part_that_meets_live_cells_is_named_with_the_generation(x, contact):
    parts = [{"name": "eater", "at": [30, 30]}, {"name": "block", "at": [x, 1]}]
    scenes = [{"colony": BLOCK, "generations": 7}, {"add": parts, "generations": 1}]
    warnings = [w for w in render({"scenes": scenes}).warnings if "`add`" in w]
    named = f"scene 2: part 2 (Block) of `add` {contact} live cells at generation 7"
    assert [warning.partition(",")[0] for warning in warnings] == ([named] if contact else [])


def test_info_and_evolve_take_the_chosen_scenes_colony():
    write("film.yaml", FILM)
    facts = json.loads(cli("info", "film.yaml", "--json", "--set", "scene=2").stdout)
    assert (facts["name"], facts["kind"], facts["rule"]) == ("Flight", "spaceship", "B36/S23")
    assert set(lifegen.load_config("film.yaml", scene=2).colony) == oracle.GLIDER

    facts = json.loads(cli("info", "film.yaml", "--json", "--scene", "3").stdout)
    assert (facts["generation"], facts["population"]) == (8, 9)
    evolved = lifegen.parse_pattern(cli("evolve", "film.yaml", "--scene", "3", "-n", "12").stdout)
    assert set(evolved) == oracle.run(oracle.GLIDER, 12) | oracle.moved(BLOCK, 20, 20)


def test_history_needs_a_state_of_its_own():
    write("a.yaml", "colony: glider\nrule: 23/3/256\ngenerations: 2\nstyle: {history: true}")
    with pytest.raises(lifegen.LifegenError, match=r"a.yaml:4:.*limit of 256 states"):
        render("a.yaml")
    assert render("a.yaml", rule="23/3/255").paths == [Path("a.gif")]


@pytest.mark.parametrize(
    ("colony", "keys", "cause"),
    [
        ("glider", {"history": True}, "`style.history`"),
        ([{"name": "gosper-gun", "color": "red"}, {"name": "block", "at": [0, 30]}], {}, "`color`"),
    ],
)
@pytest.mark.parametrize("far", [{"start": 10**12}, {"generations": 10**12, "step": 10**11}])
def test_what_cannot_skip_generations_is_refused_far_out(colony, keys, cause, far):
    with pytest.raises(lifegen.LifegenError, match=f"{cause} must run every generation"):
        render({"colony": colony}, **keys, **far)


def test_history_reaches_any_generation_of_a_colony_that_repeats_in_place():
    blinker = {(-1, 0), (0, 0), (1, 0)}
    config = bare(blinker, -2, 2, -2, 2, style={"history": True}, start=10**12, generations=1)
    assert set(colours_in(picture(config), -2, 2)) == blinker | {(0, 1), (0, -1)}


def test_a_label_that_is_never_in_view_earns_a_warning():
    label = {"text": "here", "at": [0, 0], "track": [1, 0]}
    scenes = [{"generations": 50, "step": 25}, {"generations": 2, "style": {"labels": [label]}}]
    film = {"colony": "block", "plot_range": 5, "scenes": scenes}
    (warning,) = render(film).warnings
    assert "'here' is never in view; its `track` counts from generation 0" in warning
    label["from"] = 50
    assert render(film).warnings == []
    label["from"] = 60
    assert "'here' is never shown" in render(film).notes[-1]


def test_a_label_for_the_whole_film_need_not_show_in_every_scene():
    scenes = [{"plot_range": 5}, {"plot_range": 50, "move": 0}]
    labels = [{"text": "far", "at": [30, 30]}]
    assert (
        render({"colony": "block", "scenes": scenes}, generations=2, labels=labels).warnings == []
    )


@pytest.mark.parametrize("rule", ["R3,C0,M0,S5..12,B7..9,NC", "B2/S"])
def test_identifying_for_a_short_render_runs_few_generations(rule, monkeypatch):
    reached = []
    census = Universe.record_populations
    monkeypatch.setattr(
        Universe, "record_populations", lambda self, n: reached.append(n) or census(self, n)
    )
    render({"colony": {"soup": {"size": 8, "seed": 72}}, "rule": rule, "generations": 3})
    assert 0 < max(reached) < 800  # The colony grows as fast as it can.


def test_a_still_leaves_out_ships_that_are_far_away():
    def smallest_cell(**keys):
        frame = picture("r-pentomino", start=1103, generations=1, grid=False, **keys)
        return ((frame[..., 0] < 128).sum() / 116) ** 0.5

    assert smallest_cell() > 4 > 2 > smallest_cell(plot_range="all")


def test_a_panel_with_a_new_colony_takes_the_speed_that_the_others_carry_on():
    panels = [{}, {"colony": "r-pentomino"}]
    scenes = [{"colony": "glider", "speed": 5, "duration": 1}, {"duration": 2, "panels": panels}]
    assert len(list(lifegen.frames({"scenes": scenes}, size=160))) == 75
    plan = plan_config(lifegen.load_config({"scenes": scenes}))
    assert [panel.timeline.generations for panel in plan.scenes[1].panels] == [10, 10]

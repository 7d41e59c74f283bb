"""Following the advice of "Try a part" must give the trial that the page showed."""

import json
import random
import re
from pathlib import Path

import pytest
import yaml

import lifegen
from lifegen.base.geometry import Box
from lifegen.cli.arguments import parse_overrides
from lifegen.config.assets.patterns import FileContents
from lifegen.life.simulation import CHECKPOINTS
from lifegen.preview.routes import Query, Routes
from lifegen.preview.session import Session
from tests import oracle
from tests.helpers import write
from tests.planning import plan_source
from tests.preview.helpers import follow_advice

FAR_BLOCK = {"name": "block", "cell_x": -400, "cell_y": 40}
EATER = {"name": "eater", "cell_x": 35, "cell_y": -22}  # at [34, -20], where it eats the stream


@pytest.fixture(autouse=True)
def restore_checkpoints(monkeypatch):
    """A session sets this for the whole process."""
    monkeypatch.setattr(CHECKPOINTS, "allowance", CHECKPOINTS.allowance)


def try_part(source, *assignments, route="fate", **query):
    session = Session(source, parse_overrides(assignments))
    session.reload()
    answer = getattr(Routes(session, Path()), route)(Query(version=1, **query))
    return json.loads(answer.body)


def cells_of(panel, generation):
    (snapshot,) = panel.source.visit([generation])
    return set(snapshot.cells_within(Box.of_cell(0, 0).grown(1000)))


def make_config(choose):
    def some(**options):
        return {key: choose(values) for key, values in options.items() if choose([0, 0, 1])}

    def cells():
        return choose(
            [
                "glider",
                "3o$o$bo!",
                [[0, 0], [1, 0], [2, 0]],
                [".O.", "..O", "OOO"],
                {"name": "r-pentomino", "rotate": 90},
                ["toad", {"name": "glider", "at": [9, 0]}],
            ]
        )

    def pace():
        return choose(
            [
                {"generations": 12},
                {"generations": 20, "step": 3},
                {"speed": 7, "duration": 2},
                {"generations": 9, "duration": 1},
                {"speed": [5, 30], "duration": 1},
            ]
        )

    def scene():
        added = ["block", {"name": "beehive", "at": [20, 20]}, [[30, 0], [30, 1], [30, 2]]]
        style = {"caption": [{"text": "It's: {generation}", "to": "0.5s"}], "color": "#ff0000"}
        extras = some(add=added, fade=[0.4], says=["Look, no hands"], style=[style], start=[0, 25])
        return choose([{}, {}, {"colony": cells()}]) | pace() | extras

    config = {"colony": cells(), "plot_range": 50, "output": {"size": 100, "fps": 10}}
    config |= some(start=[5], panels=[{"start": [0, 4]}, [{"colony": "toad"}, {"rule": "B3/S23"}]])
    if choose([True, False]):
        return config | pace()
    return config | {"scenes": [scene() for _ in range(choose([1, 2, 3]))]}


@pytest.mark.parametrize("seed", range(30))
def test_the_offered_yaml_adds_the_part_where_and_when_it_was_tried(seed):
    choose = random.Random(seed).choice
    flow_style = choose([False, False, None, None, True])
    text = yaml.dump(make_config(choose), default_flow_style=flow_style, sort_keys=False)
    text = "# My film\n" + text.replace("\nplot_range", "\n\n# Wide\nplot_range")
    before = plan_source(write("a.yaml", text))
    frame = choose(range(before.frames))
    scene, frame_in_scene = before.locate(frame)
    panels = before.scenes[scene].panels
    index = choose(range(len(panels)))
    at_scene_start = choose([False, False, True])
    offer = try_part("a.yaml", frame=frame, panel=index, at_scene_start=at_scene_start, **FAR_BLOCK)

    pasted = follow_advice(text, offer)
    after = plan_source(write("b.yaml", pasted))
    assert pasted.count("# ") == text.count("# ") or flow_style
    joins_at = panels[index].timeline.generation(0 if at_scene_start else frame_in_scene)
    if len(panels) > 1:
        joins_at = 0
    assert offer["text"].endswith(f"untouched up to generation {joins_at + 500}")
    block = oracle.moved(set(lifegen.pattern("block")), -400, 41)
    shown = after.scenes[scene + len(after.scenes) - max(1, len(before.scenes))].panels
    if len(after.scenes) > len(before.scenes):
        assert shown[0].timeline.start == joins_at
        assert block.isdisjoint(cells_of(after.scenes[scene].panels[0], joins_at))
    for number, (old, new) in enumerate(zip(panels, shown, strict=True)):
        later = old.timeline.last
        assert cells_of(new, later) == cells_of(old, later) | (block if number == index else set())


def test_an_automatic_start_is_written_out():
    text = "colony: gosper-gun\n"
    timeline = plan_source(write("a.yaml", text), size=720).panels[0].timeline
    offer = try_part("a.yaml", frame=12, **FAR_BLOCK)
    first, second = plan_source(write("a.yaml", follow_advice(text, offer))).panels
    assert timeline.start > 0
    assert (first.timeline.start, second.timeline.start) == (timeline.start, timeline.start + 12)


def test_only_the_lines_that_must_change_are_offered():
    text = """\
colony: glider  # the smallest ship
scenes:
  # Slowly
  - speed: 5
    duration: 2
    style: &plain {grid: false}

  # The end
  - {duration: 1, style: *plain}
"""
    write("a.yaml", text)
    at_start, midway = (try_part("a.yaml", frame=frame, **FAR_BLOCK) for frame in (0, 25))
    assert at_start["advice"] == "Insert this after line 6 of a.yaml."
    assert at_start["yaml"] == "    add: [{name: block, at: [-400, 41]}]"
    assert midway["advice"] == "Replace lines 5 to 6 of a.yaml with this. It cuts scene 1 in two."
    before, after = plan_source("a.yaml"), plan_source(write("b.yaml", follow_advice(text, midway)))
    assert after.frames == before.frames
    assert all(after.generation_at(n) == before.generation_at(n) for n in range(after.frames))


@pytest.mark.parametrize(
    ("source", "assignments"),
    [
        ("glider", []),
        ("row.rle", ["generations=9"]),
        ("child.yaml", []),
        ("film.yaml", ["scene=1"]),
        (FileContents("<stdin>", b"3o!"), []),
        (FileContents("<stdin>", b"colony: toad"), []),
    ],
)
def test_any_source_gets_yaml_that_has_the_part(source, assignments):
    write("row.rle", "3o!")
    write("film.yaml", "scenes:\n- {colony: row.rle, generations: 9}\n- {generations: 9}\n")
    write("child.yaml", "extends: film.yaml\n")
    offer = try_part(source, *assignments, frame=1, **FAR_BLOCK)
    text = Path(source).read_text() if str(source).endswith(".yaml") else ""
    last = plan_source(write("pasted.yaml", follow_advice(text, offer))).panels[-1]
    assert (-400, 40) in cells_of(last, last.timeline.last)


def test_a_part_that_no_yaml_can_add_gets_the_reason():
    write("a.yaml", "scenes: [{colony: toad, duration: 1}, {panels: {start: [30, 31]}}]")
    with pytest.raises(lifegen.LifegenError, match="only one of the panels that share a colony"):
        try_part("a.yaml", frame=25, **FAR_BLOCK)


@pytest.mark.parametrize(
    ("later", "fate"),
    [
        ("{}", r"survives up to generation 500, first hit at \d+"),
        ("{remove: [[30, 40], [-25, -19]]}", "destroyed at generation 200"),
        ("{add: {name: block, at: [37, -20]}}", "destroyed at generation 200"),
        ("{colony: block, start: 200}", r"survives up to generation 500, first hit at \d+"),
    ],
)
def test_a_fate_takes_in_what_later_scenes_do(later, fate):
    write("a.yaml", f"generations: 200\nplot_range: 50\nscenes: [{{colony: gosper-gun}}, {later}]")
    assert re.fullmatch(fate, try_part("a.yaml", **EATER)["text"])
    if "remove" in later:
        assert try_part("a.yaml", route="places", **EATER) == []


@pytest.mark.parametrize(
    ("name", "x", "fate"),
    [
        ("block", 0, "already there at generation 0"),
        ("block", 1, "lands on live cells at generation 0"),
        ("diehard", 99, "dies by itself at generation 130"),
        ("r-pentomino", 4, r"meets other cells at generation \d"),
    ],
)
def test_a_part_that_neither_survives_nor_is_hit(name, x, fate):
    assert re.fullmatch(fate, try_part("block", name=name, cell_x=x, cell_y=-1)["text"])


def test_a_config_whose_anchor_would_be_lost_is_offered_whole_and_still_extends():
    write("base.yaml", "colony: glider\noutput: {path: out/base.gif}\n")
    text = "extends: base.yaml\nscenes:\n- {duration: 1, style: &a {grid: false}}\n"
    text += "- {duration: 1, style: *a}\n"
    write("a.yaml", text)
    pasted = follow_advice(text, try_part("a.yaml", **FAR_BLOCK))
    assert pasted.startswith("extends: base.yaml\n") and "out/base.gif" not in pasted
    assert (-400, 40) in cells_of(plan_source(write("b.yaml", pasted)).panels[0], 0)


@pytest.mark.parametrize("colony", ["blinker", "[[0, 0], [1, 0], [2, 0]]", "[OOO]", "[blinker]"])
def test_a_part_at_generation_0_of_a_clip_joins_its_colony(colony):
    text = f"colony: {colony}\n"
    before = set(lifegen.load_config(write("a.yaml", text)).colony)
    offer = try_part("a.yaml", **FAR_BLOCK | {"flipped": True, "turns": 1})
    pasted = lifegen.load_config(write("b.yaml", follow_advice(text, offer)))
    assert not pasted.scenes
    assert set(pasted.colony) > before and len(set(pasted.colony)) == 7


@pytest.mark.parametrize(
    ("assignment", "reason"),
    [("colony=toad", "`--set` would undo it"), ("rule=B3/S23:T20,20", "must lie on the grid")],
)
def test_a_part_that_cannot_join_is_refused(assignment, reason):
    write("a.yaml", "colony: block\npanels: [{name: A}, {name: B}]\n")
    with pytest.raises(lifegen.LifegenError, match=reason):
        try_part("a.yaml", assignment, "panels=[{name: A}, {name: B}]", **FAR_BLOCK)

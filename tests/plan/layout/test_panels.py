import json

import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen import LifegenError, load_config
from lifegen.config.checks import list_warnings
from lifegen.pipeline.planning import plan_config
from lifegen.plan.annotations.model import Slot
from tests import oracle
from tests.gallery.helpers import cli_here
from tests.helpers import ROOT, bare, cells_in, cli, picture, played, write
from tests.planning import (
    colony_of,
    plan_panel,
    plan_source,
    plan_still,
    render_frames,
)

VIEW = (-10, 14, -14, 10)
HIGHLIFE = "B36/S23"


def tiled(panels, columns, rows=1, **keys):
    config = bare(oracle.ARTICLE, *VIEW, panels=panels, layout={"gap": 0}, **keys)
    config["output"]["size"] = [100 * columns, 100 * rows]
    return config


def panels_in(frame):
    rows = np.split(frame, len(frame) // 100)
    tiles = [tile for row in rows for tile in np.split(row, row.shape[1] // 100, axis=1)]
    return [cells_in(tile, -10, 10) for tile in tiles]


def after(generations, cells=oracle.ARTICLE, rule="B3/S23"):
    return oracle.within(oracle.run(cells, generations, rule), *VIEW)


def still_plan(config, **keys):
    return plan_still(load_config(config, **keys))


@pytest.mark.parametrize("format", ["gif", "mp4"])
def test_panels_tile_the_picture_and_play_in_step(format):
    panels = [{}, {"start": 7}, {"rule": HIGHLIFE}, {"colony": sorted(oracle.GLIDER), "start": 2}]
    lifegen.render(tiled(panels, 2, 2, generations=24, step=3), f"a.{format}")
    assert [panels_in(frame) for frame in played(f"a.{format}")] == [
        [after(n), after(7 + n), after(n, rule=HIGHLIFE), after(2 + n, oracle.GLIDER)]
        for n in range(0, 24, 3)
    ]


def test_lists_are_short_for_panels():
    short = tiled({"start": [0, 9], "rule": HIGHLIFE, "style": {"color": ["red", "navy"]}}, 2)
    long = [
        {"start": start, "rule": HIGHLIFE, "style": {"color": colour}}
        for start, colour in [(0, "red"), (9, "navy")]
    ]
    assert np.array_equal(picture(short, generations=1), picture(tiled(long, 2), generations=1))


def test_one_number_for_the_size_gives_the_panels_their_shape():
    frame = picture(tiled({"start": range(3)}, 3), size=300, generations=1)
    assert panels_in(frame) == [after(n) for n in range(3)]


def test_panels_carry_on_in_a_film():
    pair = {"panels": {"rule": ["B3/S23", HIGHLIFE]}, "generations": 9}
    lifegen.render(
        tiled(None, 2, scenes=[pair, {"speed": 0, "duration": 0.08}, {"generations": 2}]), "a.gif"
    )
    due = [*range(9), 9, 9, 9, 10]
    assert [panels_in(f) for f in played("a.gif")] == [
        [after(n), after(n, rule=HIGHLIFE)] for n in due
    ]


def test_one_colony_can_split_into_panels():
    scenes = [{"generations": 5}, {"panels": {"rule": ["B3/S23", HIGHLIFE]}, "generations": 9}]
    *_, last = lifegen.frames(tiled(None, 2, scenes=scenes))
    assert panels_in(last) == [after(13), after(8, oracle.run(oracle.ARTICLE, 5), HIGHLIFE)]


def test_a_shared_view_shows_the_glider_move():
    shared, own = (
        still_plan(ROOT / "configs/figures/glider.yaml", layout={"share": share}).panels
        for share in (True, False)
    )
    assert len({panel.view_at(0) for panel in shared}) == 1 < len({p.view_at(0) for p in own})
    assert len({panel.layout.plot.y for panel in shared}) == 1


@pytest.mark.parametrize(
    ("names", "is_loop"),
    [(["pulsar", "blinker", "block"], True), (["lwss", "hwss"], True), (["glider", "lwss"], False)],
)
def test_automatic_panels_loop_together_if_they_can(names, is_loop):
    plan = plan_config(load_config({"panels": {"colony": names}}))
    assert plan.is_loop == is_loop
    for panel in plan.panels:
        cells = set(lifegen.evolve(colony_of(panel), panel.timeline.last))
        field = panel.view_at(plan.frames - 1).window(panel.layout.plot).cells
        assert oracle.within(cells, *field) == cells
        assert not is_loop or panel.timeline.generations % lifegen.identify(cells).period == 0


@pytest.mark.parametrize(("size", "rows"), [([900, 160], 1), ([600, 420], 2), ([140, 1200], 6)])
def test_the_layout_suits_the_pictures_shape(size, rows):
    style = {"title": "All", "caption": "{generation}"}
    plan = still_plan("glider", panels={"start": range(6)}, size=size, style=style)
    areas = [panel.layout.area for panel in plan.panels]
    assert len({area.y for area in areas}) == rows
    covered = np.zeros(size[::-1], int)
    for area in [*areas, plan.scenes[0].page.boxes[Slot.TITLE]]:
        covered[area.y : area.top, area.x : area.right] += 1
    assert covered.max() == 1
    assert [panel.style.title for panel in plan.panels] == [None] * 6


@pytest.mark.parametrize(
    ("count", "columns"), [(2, 2), (3, 3), (4, 2), (5, 3), (6, 3), (8, 4), (9, 3), (12, 4)]
)
def test_many_panels_make_a_grid(count, columns):
    config = {"colony": {"soup": {"size": 32}}, "vary": {"colony.soup.seed": f"1..{count}"}}
    plan = still_plan(config, panels="vary", size=560)
    assert len({panel.layout.plot.x for panel in plan.panels}) == columns
    assert plan.panels[0].layout.plot.width > 100


@pytest.mark.parametrize("arrows", [True, False])
def test_the_phases_of_a_glider_make_a_row(arrows):
    plan = still_plan("glider", panels={"start": "0..4"}, layout={"arrows": arrows}, size=560)
    assert len({panel.layout.plot.y for panel in plan.panels}) == 1


@pytest.mark.parametrize("timing", [{"start": 150, "generations": 1}, {"generations": 100}])
def test_an_exploding_rule_overflows_a_view_that_suits_the_others(timing):
    config = {"colony": {"soup": {"size": 32, "seed": 2}}, "panels": {"rule": ["Life", "Seeds"]}}
    plan = plan_source(config, size=400, **timing)
    life, seeds = plan.panels
    view = life.view_at(0)
    assert view == seeds.view_at(0)
    assert view.scale >= 2
    assert "B2/S" in plan.notes[0]
    (ending,) = life.source.visit([life.timeline.last])
    assert view.window(life.layout.plot).cells.contains(ending.action_box())


@pytest.mark.parametrize(
    "keys",
    [
        {"panels": {"rule": ["Life", "Seeds"]}, "start": 100, "plot_range": "all"},
        {"panels": {"start": [0, 100]}, "rule": "B3/S012345678"},
        {"panels": {"rule": ["Life", "B1357/S1357"]}, "start": 128},
    ],
)
def test_an_explosion_is_shown_whole_if_it_is_the_subject_or_would_be_missed(keys):
    panel = still_plan({"colony": {"soup": {"size": 32, "seed": 2}}, **keys}).panels[1]
    (box,) = panel.source.boxes([panel.timeline.last])
    assert panel.view_at(0).window(panel.layout.plot).cells.contains(box)


def test_plots_with_a_fine_grid_are_outlined():
    keys = {"panels": {"start": [0, 1]}, "plot_range": 90, "title": "A", "grid_color": "red"}
    plan = plan_source("block", size=300, **keys)
    (frame,) = render_frames(plan, [0])
    for panel in plan.panels:
        around = frame[panel.layout.plot.grown(1).to_region(plan.height).slices]
        assert around[[0, -1], :, 1].max() == around[:, [0, -1], 1].max() == 0


@pytest.mark.parametrize("height", [101, 114, 147, 218, 269])
def test_a_picture_with_one_side_given_has_the_text_that_suits_its_final_size(height):
    keys = {"panels": {"start": "0..4"}, "title": 9 * "word ", "caption": "some more words"}
    keys |= {"layout": {"columns": 5}, "plot_range": 3}
    free = plan_source("block", size=["auto", height], **keys)
    fixed = plan_source("block", size=[free.width, height], **keys)
    assert free.panels[0].layout.font == fixed.panels[0].layout.font


@pytest.mark.parametrize("columns", [3, 1])
def test_arrows_lie_between_panels_and_count_the_generations(columns):
    layout = {"arrows": True, "columns": columns}
    config = {"colony": "glider", "panels": {"start": [0, 1, 12]}, "layout": layout}
    links = still_plan(config).scenes[0].page.arrows
    assert [link.generations for link in links] == [1, 11]
    image = np.array(Image.open(lifegen.render(config, "a.png").paths[0]))[::-1]
    rooms = (image[r.y : r.top, r.x : r.right] for r, *_ in links)
    one, eleven = ((room[..., 0] < 128).sum() for room in rooms)
    assert 30 < one < eleven


@pytest.mark.parametrize(
    ("panels", "cause"),
    [
        ("[{start: 1}, {generations: 3}]", "a panel takes no `generations`"),
        ("[{strat: 1}]", "did you mean 'start'"),
        ("{start: [0, 1], rule: [Life]}", "one length, not 1 and 2"),
        ("[glider]", "a panel, such as"),
        (json.dumps({"start": [0] * 101}), "limit of 100"),
        (json.dumps({"start": [0] * 100}), "100 do not fit in a picture of 20×20"),
    ],
)
def test_a_mistake_in_panels_names_its_line(panels, cause):
    write("a.yaml", f"colony: glider\noutput: {{size: [20, 20]}}\npanels: {panels}")
    with pytest.raises(LifegenError, match=f"a.yaml:3:.*{cause}"):
        lifegen.render("a.yaml", "a.png")


def test_a_change_to_one_panel_makes_the_figure_stale():
    figure = write("a.yaml", "panels: [{colony: block}, {colony: glider}]")
    cli("render", figure, "-o", "a.png")
    cli("render", figure, "-o", "a.png", "--check")
    cli("render", figure, "-o", "a.png", "--check", "--set", "panels.2.start=1", status=1)


def test_a_gallerys_copy_of_each_figure_renders_the_same():
    small = ["--set", "generations=2", "--set", "output.size=240"]
    # A card for the replicator would take longer than all the rest, as it never settles.
    configs = [
        write(f"in/{path.name}", path.read_text("utf-8").replace("replicator", "toad"))
        for path in (ROOT / "configs/figures").glob("*.yaml")
    ]
    cli_here("gallery", "in", "-o", "site", *small)
    for config in configs:
        assert np.array_equal(
            picture(f"site/media/{config.name}"), picture(config, generations=2, size=240)
        )


def test_a_title_in_capitals_is_given_the_lines_that_it_needs():
    def title_height(text):
        return plan_panel("block", size=[400, 400], title=text).layout.boxes[Slot.TITLE].height

    assert title_height(6 * "MOM WOW ") > 1.9 * title_height(6 * "lit ill ")


def test_text_shrinks_to_one_line_sooner_than_leave_no_room_for_the_plots():
    style = {"title": 30 * "WOW ", "text_size": 2.5}
    plan = plan_source("block", size=[200, 90], panels={"start": [0, 1]}, style=style)
    assert plan.scenes[0].page.boxes[Slot.TITLE].height < 45


def test_a_shared_camera_does_not_depend_on_the_order_of_the_panels():
    panels = [{"colony": "blinker"}, {"colony": "r-pentomino"}]
    first, second = (plan_source({"panels": order}).panels[0] for order in (panels, panels[::-1]))
    frames = range(0, first.timeline.frames, 10)
    assert list(map(first.view_at, frames)) == list(map(second.view_at, frames))


def test_a_patterns_warning_is_given_once_for_all_its_panels():
    config = load_config(
        {"colony": "x = 9, y = 1, rule = B3/S23:P4,4\n9o!", "panels": {"start": [0, 1, 2]}}
    )
    assert len(list_warnings(config)) == 1


def test_panels_of_values_share_their_automatic_limits():
    run = np.linspace(0, 10, 16).reshape(1, 4, 4)
    config = {"panels": {"boards": [run, run / 10]}, "layout": {"gap": 0}}

    def draw_halves(**keys):
        return np.hsplit(picture(config, size=[64, 32], colormap="gray", **keys), 2)

    assert np.array_equal(draw_halves(), draw_halves(limits=[0, 10]))
    assert [half.max() for half in draw_halves()] == pytest.approx([255, 25], abs=2)
    assert np.array_equal(*draw_halves(layout={"share": False}))


def test_titles_in_brackets_are_not_taken_for_a_coordinate():
    keys = 'colony: glider\npanels: {start: [0, 1], style: {title: ["(a)", "(b)"]}}'
    panels = load_config(write("a.yaml", keys)).panels
    assert [panel.style.title for panel in panels] == ["(a)", "(b)"]


@pytest.mark.parametrize("style", [{"colormap": "viridis"}, {}, {"theme": "neon"}], ids=str)
def test_a_state_of_boards_has_one_colour_in_every_panel(style):
    boards = [[[[1, 1, 1, 1]]], [[[1, 2, 3, 3]]], [[[1, 2, 3, 9]]]]
    config = {"panels": [{"boards": run} for run in boards], "layout": {"gap": 0, "columns": 3}}
    frame = picture(config, size=[192, 16], grid=False, **style)
    few, more, most = frame[8, 8::16].reshape(3, 4, 3).tolist()
    assert few[0] == more[0]
    assert more[:3] == most[:3]
    assert len(set(map(tuple, most))) == 4


@pytest.mark.parametrize(("share", "ratio"), [(True, 4 / 12), (False, 1)])
def test_small_graphs_share_their_scale(share, ratio):
    blocks = [{"name": "block", "at": [4 * n, 0]} for n in range(3)]
    config = {"panels": [{"colony": "block"}, {"colony": blocks}], "layout": {"share": share}}
    keys = {"graph": True, "color": "blue", "text_color": "white", "size": [600, 500]}
    plan = plan_source(config, generations=9, **keys)
    (frame,) = render_frames(plan, [0])
    graphs = (frame[p.layout.boxes[Slot.GRAPH].to_region(500).slices] for p in plan.panels)
    low, high = ((graph[:, 60, 0] < 240).sum() for graph in graphs)
    assert low / high == pytest.approx(ratio, abs=0.05)


@pytest.mark.parametrize("size", [200, [300, 200], [200, "auto"]])
def test_one_bare_panel_is_drawn_as_no_panels_are(size):
    keys = {"plot_range": [[-5, 5], [-3, 4]], "size": size, "grid": False, "generations": 1}
    alone = picture("glider", **keys)
    assert np.array_equal(picture("glider", panels=[{}], layout={"gap": 0}, **keys), alone)

"""`style.overlay`, and the `cinema` theme that uses it."""

import numpy as np
import pytest

import lifegen
from lifegen.draw.typesetting import TextStyle
from lifegen.plan.annotations.model import Slot
from tests import oracle
from tests.helpers import bare, cells_in, picture, write
from tests.planning import cells_in_view, plan_panel, views_of

FULL = {"soup": {"size": 120, "density": 1}}
TEXT = {"title": "Title", "caption": "A caption", "text_color": "red"}


def rows_with(frame, channel):
    """Return the rows that have pixels of one pure colour: 0 for red, or 1 for green."""
    others = np.delete(frame, channel, axis=2).max(axis=2)
    return np.flatnonzero(((frame[..., channel] > 120) & (others < 80)).any(axis=1))


def test_cells_keep_their_exact_places_under_the_text():
    cells = set(lifegen.load_config({"colony": {"soup": {"size": 30}}}).colony)
    style = {"overlay": True, "title": " .", "caption": " ."}
    frames = lifegen.frames(bare(cells, -20, 19, -20, 19, 10, style, generations=3))
    for frame in frames:
        faded_but_dark = np.where(frame < 250, 0, frame)
        assert cells_in(faded_but_dark, -20, 19, 10) == cells
        cells = oracle.step(cells)


def test_the_scrim_is_soft_and_only_near_the_text():
    settings = {"theme": "cinema", "marker": "square", "grid": False, "color": "white"}
    frame = picture({"colony": FULL}, plot_range=9, size=[640, 360], **settings, **TEXT)
    brightness = frame[:, -1, 1].astype(int)
    assert brightness[130:230].min() == 255
    assert 50 < brightness[rows_with(frame, 0)].min() <= brightness[rows_with(frame, 0)].max() < 90
    assert np.abs(np.diff(brightness)).max() < 10


@pytest.mark.parametrize("panels", [None, {"start": [0, 1]}])
def test_in_portrait_all_text_keeps_clear_of_a_phones_controls(panels):
    labels = [{"text": "HH", "at": [0, y], "color": "lime"} for y in (-15, 15)]
    scene = {"colony": "block", "plot_range": [[-9, 9], [-16, 16]], "panels": panels, "duration": 2}
    settings = {"theme": "cinema", "size": [540, 960], "text_fade": 0, "labels": labels}
    frame = picture({"scenes": [scene]}, **settings, **TEXT)
    for channel in (0, 1):
        rows = rows_with(frame, channel)
        assert 0.12 * 960 <= rows.min() < rows.max() <= 0.8 * 960


def test_drawn_subtitles_keep_clear_of_a_phones_controls_too():
    write("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    frame = picture(
        "block", size=[540, 960], plot_range=50, grid=False, subtitles="a.srt", burn_subtitles=True
    )
    assert 0.78 * 960 < np.flatnonzero(frame.min(axis=(1, 2)) < 255).max() <= 0.8 * 960


@pytest.mark.parametrize("plot_range", ["auto", "all", "follow"])
def test_an_automatic_view_keeps_the_colony_from_under_the_text(plot_range):
    panel = plan_panel("pulsar", theme="cinema", size=[640, 360], plot_range=plot_range, **TEXT)
    view = panel.view_at(0)
    box = panel.source.seed.box
    colony = view.rect_around((box.x0, box.x1), (box.y0, box.y1), panel.layout.plot)
    assert panel.layout.plot == (0, 0, 640, 360)
    assert (
        panel.layout.boxes[Slot.CAPTION].top
        <= colony.y
        < colony.top
        <= panel.layout.boxes[Slot.TITLE].y
    )
    assert cells_in_view(panel, view).contains(box)


@pytest.mark.parametrize("size", [[640, 360], [360, 640]], ids=str)
@pytest.mark.parametrize(
    ("name", "extras"),
    [
        ("r-pentomino", {"graph": True}),
        ("acorn", {"graph": True, "legend": True}),
        ("puffer-2", {"legend": True}),
        ("space-rake", {}),
    ],
)
def test_a_followed_colony_fills_the_room_between_the_texts(name, extras, size):
    keys = {"theme": "cinema", "plot_range": "follow", "generations": 500, "duration": 8}
    panel = plan_panel(name, size=size, fps=10, **keys, **extras, **TEXT)
    boxes, timeline, views = dict(panel.layout.boxes), panel.timeline, views_of(panel)
    ceiling = boxes.pop(Slot.TITLE).y
    floor = max(box.top for box in boxes.values())
    snapshots = panel.source.visit(list(map(timeline.generation, range(timeline.frames))))
    shares = []
    for view, snapshot in zip(views, snapshots, strict=True):
        box = snapshot.action_box()
        action = view.rect_around((box.x0, box.x1), (box.y0, box.y1), panel.layout.plot)
        assert floor <= action.y < action.top <= ceiling
        assert 0 <= action.x < action.right <= size[0]
        shares.append(max(action.width / size[0], action.height / (ceiling - floor)))
    assert np.median(shares) > 0.66
    doublings_a_second = 10 * np.diff(np.log2([float(view.scale) for view in views]))
    assert np.abs(doublings_a_second).max() < 1.2
    assert np.abs(np.diff(doublings_a_second)).max() < 0.3


def test_a_graph_shares_the_captions_rows_in_a_wide_picture():
    keys = {"theme": "cinema", "size": [640, 360], "generations": 9, "legend": True}
    boxes = plan_panel("block", graph=True, **keys, **TEXT).layout.boxes
    graph = boxes[Slot.GRAPH]
    assert boxes[Slot.TITLE].y - graph.top > 0.5 * 360
    assert boxes[Slot.CAPTION].top <= boxes[Slot.LEGEND].y
    for slot in (Slot.CAPTION, Slot.LEGEND):
        assert boxes[slot].right < graph.x


@pytest.mark.lowest
@pytest.mark.parametrize("is_bold", [False, True])
def test_the_themes_font_is_always_there_and_has_tabular_figures(is_bold):
    font = lifegen.load_config("block", theme="cinema").style.font
    style = TextStyle(100, font, is_bold)
    assert len({style.width_of(digit) for digit in "0123456789"}) == 1
    assert style.width_of("Life") < 0.95 * TextStyle(100, None, is_bold).width_of("Life")


def test_a_scrim_comes_and_goes_with_its_text_and_stays_between_two_captions():
    captions = [{"text": "A", "from": 2, "to": 7}, {"text": "B", "from": 8, "to": 13}]
    scenes = [{"generations": 16, "style": {"caption": captions}}, {"generations": 2}]
    settings = {"theme": "cinema", "marker": "square", "color": "white", "text_fade": 0.08}
    film = {"colony": FULL, "rule": "B/S012345678", "scenes": scenes}
    frames = lifegen.frames(film, plot_range=9, size=[320, 180], fps=25, grid=False, **settings)
    foot = [int(frame[-12, -1, 1]) for frame in frames]
    assert foot[:2] == [255, 255] and foot[14:] == 4 * [255]
    assert foot[2] > foot[3] > foot[4] and set(foot[4:12]) == {foot[4]}

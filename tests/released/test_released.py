"""What a release promised still holds. The data here was written by one, and is never edited."""

import json
from pathlib import Path

import pytest

import lifegen
from tests import oracle
from tests.released import surface

HERE = Path(__file__).parent
RELEASES = {path.stem: json.loads(path.read_text("utf-8")) for path in HERE.glob("*.json")}
ACORN = {(1, 0), (3, -1), (0, -2), (1, -2), (4, -2), (5, -2), (6, -2)}


@pytest.mark.parametrize("release", RELEASES)
def test_every_name_argument_flag_key_and_field_is_still_there(release):
    now = surface.surface()
    lost = [
        f"{area}: {owner}: {name}"
        for area, owners in RELEASES[release]["surface"].items()
        for owner, names in owners.items()
        for name in names
        if name not in now[area].get(owner, ())
    ]
    assert lost == []


@pytest.mark.parametrize("release", RELEASES)
def test_a_soup_has_the_same_cells(release):
    assert surface.soup() == RELEASES[release]["soup"]


@pytest.mark.parametrize(
    ("name", "frames", "shape"),
    [
        ("configs/starter.yaml", 30, (88, 120)),
        ("configs/zoom.yaml", 400, (82, 120)),  # Its caption measures one line.
        ("configs/gun-and-eater.yaml", 60, (82, 120)),
        ("configs/article-as-printed.yaml", 12, (120, 98)),
        ("configs/themed.yaml", 60, (82, 120)),
        ("galleries/1.0.0/media/blinker.yaml", 2, (120, 120)),
    ],
)
def test_a_config_gives_as_many_frames_of_the_same_size(name, frames, shape):
    shapes = [frame.shape for frame in lifegen.frames(HERE / name, size=120)]
    assert shapes == frames * [(*shape, 3)]


@pytest.mark.parametrize(
    ("name", "frames", "height"),
    [("film", 554, 180), ("glider", 12, 69), ("collision", 241, 102), ("gun", 60, 232)],
)
def test_a_film_or_a_figure_does_too(name, frames, height):
    shapes = [frame.shape for frame in lifegen.frames(HERE / f"configs/1.1/{name}.yaml", size=320)]
    assert shapes == frames * [(height, 320, 3)]


@pytest.mark.parametrize("suffix", ["rle", "mc"])
def test_a_pattern_file_holds_the_same_states(suffix):
    saved = lifegen.read_pattern(HERE / f"configs/1.1/clock.{suffix}")
    assert saved == lifegen.evolve(lifegen.pattern("wireworld-clock"), 3)


@pytest.mark.parametrize("suffix", ["rle", "mc", "lif"])
def test_a_pattern_file_holds_the_same_cells(suffix):
    assert set(lifegen.read_pattern(HERE / f"configs/acorn.{suffix}")) == oracle.run(ACORN, 20)


def test_a_cells_file_holds_the_same_shape():
    cells = oracle.run(ACORN, 20)
    left, top = min(x for x, _ in cells), max(y for _, y in cells)
    read = lifegen.read_pattern(HERE / "configs/acorn.cells")
    assert set(read) == oracle.moved(cells, -left, -top)

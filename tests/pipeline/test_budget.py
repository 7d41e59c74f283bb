from pathlib import Path

import pytest

import lifegen
from lifegen import LifegenError
from lifegen.base.units import format_bytes
from tests import oracle
from tests.helpers import ROOT, files_under, played, seconds_of, stored_frames, write

ARTICLE = ROOT / "configs/article.yaml"


def test_the_article_fits_300_kb_with_every_cell_legible():
    result = lifegen.render(ARTICLE, "a.gif", max_size="300KB")
    assert Path("a.gif").stat().st_size <= 300_000
    assert "fewer colours" in result.notes[0]
    assert seconds_of("a.gif") == pytest.approx(24)
    frames = [frame for frame, _ in stored_frames("a.gif")]
    side, stride = len(frames[0]), 600 // len(frames)
    edge = round(0.02 * side) + 1
    centres = [int(edge + (side - 2 * edge) * n / 100) for n in range(1, 100)]
    assert side >= 300
    for frame, cells in zip(frames, oracle.history(oracle.ARTICLE, 600)[::stride], strict=True):
        rows, columns = (frame[centres][:, centres, 0] < 175).nonzero()
        assert set(zip(columns - 49, 49 - rows, strict=True)) == oracle.within(
            cells, -49, 49, -49, 49
        )


@pytest.mark.parametrize("format", ["gif", "mp4", "webm", "webp", "apng"])
def test_every_format_meets_a_budget_and_keeps_its_length(format):
    path, settings = Path(f"a.{format}"), {"size": 240, "theme": "ember"}
    lifegen.render("gosper-gun", path, **settings)
    budget = path.stat().st_size * 6 // 10
    notes = lifegen.render("gosper-gun", path, max_size=budget, **settings).notes
    assert path.stat().st_size <= budget
    assert ("bitrate" if format in ("mp4", "webm") else "colours") in notes[-1]
    assert seconds_of(path) == pytest.approx(3.6 if format in ("mp4", "webm") else 1.2)


def test_dropping_frames_keeps_a_loop_closed():
    lifegen.render("gosper-gun", "a.gif", size=96)
    whole = list(played("a.gif"))
    notes = lifegen.render(
        "gosper-gun", "b.gif", size=96, max_size=Path("a.gif").stat().st_size // 3
    ).notes
    kept = [frame for frame, _ in stored_frames("b.gif")]
    assert "frame rate" in notes[-1]
    assert 30 % len(kept) == 0
    assert all((a == b).all() for a, b in zip(kept, whole[:: 30 // len(kept)], strict=True))


def test_a_budget_that_cannot_be_met_leaves_the_earlier_file():
    write("a.gif", "earlier")
    with pytest.raises(LifegenError, match=r"smallest it can get is [\d.]+ K?B"):
        lifegen.render("gosper-gun", "a.gif", max_size=100, size=200)
    assert (files_under(), Path("a.gif").read_text()) == (["a.gif"], "earlier")


def test_a_sequence_keeps_all_its_frames():
    soup = {"soup": {"size": 400}}
    result = lifegen.render({"colony": soup}, "f/%02d.png", generations=12, max_size="20KB")
    assert "a smaller picture" in result.notes[-1]
    assert len(files_under("f")) == 12


def test_a_table_is_never_cut_to_fit():
    with pytest.raises(LifegenError, match="cannot be made to fit") as refusal:
        lifegen.render("acorn", "a.csv", generations=500, max_size="1KB")
    assert files_under() == []
    (whole,) = lifegen.render("acorn", "a.csv", generations=500).paths
    assert f"smallest it can get is {format_bytes(whole.stat().st_size)}" in str(refusal.value)

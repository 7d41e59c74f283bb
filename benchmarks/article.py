"""The article's 600 frames against a hand-written matplotlib animation.

Usage: python -m benchmarks.article
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import ROOT, cost, ffmpeg_alone, heading, render, row, side_by_side

ARTICLE = ROOT / "configs" / "article.yaml"
BASELINE = ROOT / "benchmarks" / "baseline.py"
DRESSED = [
    "style.color_by=age",
    "style.trail=12",
    "style.graph=true",
    "style.caption=Generation {generation}, {population} cells",
]


def against_baseline(folder: Path) -> None:
    heading("Format", "Baseline", "lifegen", "Speed", "File size", "Peak memory", "At 6,000 frames")
    for format in ("gif", "mp4"):
        theirs, ours = folder / f"baseline.{format}", folder / f"lifegen.{format}"
        commands = [sys.executable, BASELINE, theirs], render(ARTICLE, ours)
        peer, mine = side_by_side(*commands, rounds=2 if format == "gif" else 5)
        size = ours.stat().st_size / theirs.stat().st_size
        short, long = cost(commands[1]), cost(render(ARTICLE, ours, "generations=6000"))
        memory = f"{short.together:.0f} MB", f"{long.together / short.together - 1:+.0%}"
        row(
            format.upper(),
            f"{peer:.1f} s",
            f"{mine:.2f} s",
            f"{peer / mine:.1f}×",
            f"{size:.2f}×",
            *memory,
        )


def against_ffmpeg(folder: Path) -> None:
    alone, ours = side_by_side(ffmpeg_alone(ARTICLE, folder), render(ARTICLE, folder / "a.mp4"))
    print(f"\nffmpeg alone on ready frames: {alone:.2f} s; lifegen: {ours:.2f} s")


def dressed_up(folder: Path) -> None:
    heading("Format", "Plain", "Ages, trail, caption and graph", "The same with `follow`")
    for format in ("gif", "mp4"):
        styles = [[], DRESSED, [*DRESSED, "plot_range=follow"]]
        commands = [render(ARTICLE, folder / f"a.{format}", *style) for style in styles]
        plain, *others = side_by_side(*commands)
        ratios = (f"{other / plain:.2f}×" for other in others)
        row(format.upper(), f"{plain:.2f} s", *ratios)


def against_gifsicle(folder: Path) -> None:
    heading("GIF", "Size", "Saved by `gifsicle -O3`")
    ours, squeezed = folder / "ours.gif", folder / "squeezed.gif"
    for source in (ARTICLE, "gosper-gun", "pulsar", "blinker", "glider", "lwss"):
        cost(render(source, ours))
        cost(["gifsicle", "-O3", ours, "-o", squeezed])
        size = ours.stat().st_size
        row(
            Path(source).stem, f"{size / 1000:,.0f} KB", f"{1 - squeezed.stat().st_size / size:.1%}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_baseline(Path(scratch))
        against_ffmpeg(Path(scratch))
        dressed_up(Path(scratch))
        against_gifsicle(Path(scratch))

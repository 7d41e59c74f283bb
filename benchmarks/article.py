"""Times the 600 frames of `configs/article.yaml` against a hand-written matplotlib animation.

Usage: python -m benchmarks.article
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import (
    ROOT,
    make_render_command,
    measure_cost,
    prepare_ffmpeg_alone,
    print_heading,
    print_row,
    time_in_turns,
)

ARTICLE = ROOT / "configs" / "article.yaml"
BASELINE = ROOT / "benchmarks" / "baseline.py"
BUSY_STYLE = [
    "style.color_by=age",
    "style.trail=12",
    "style.graph=true",
    "style.caption=Generation {generation}, {population} cells",
]


def compare_with_baseline(folder: Path) -> None:
    print_heading(
        "Format", "Baseline", "lifegen", "Speed", "File size", "Peak memory", "At 6,000 frames"
    )
    for format in ("gif", "mp4"):
        theirs, ours = folder / f"baseline.{format}", folder / f"lifegen.{format}"
        commands = [sys.executable, BASELINE, theirs], make_render_command(ARTICLE, ours)
        baseline_seconds, lifegen_seconds = time_in_turns(
            *commands, rounds=2 if format == "gif" else 5
        )
        size = ours.stat().st_size / theirs.stat().st_size
        short, long = (
            measure_cost(commands[1]),
            measure_cost(make_render_command(ARTICLE, ours, "generations=6000")),
        )
        memory = f"{short.peak_mb:.0f} MB", f"{long.peak_mb / short.peak_mb - 1:+.0%}"
        print_row(
            format.upper(),
            f"{baseline_seconds:.1f} s",
            f"{lifegen_seconds:.2f} s",
            f"{baseline_seconds / lifegen_seconds:.1f}×",
            f"{size:.2f}×",
            *memory,
        )


def compare_with_ffmpeg(folder: Path) -> None:
    """Compare a whole render with the time that ffmpeg alone takes to encode its frames."""
    alone, ours = time_in_turns(
        prepare_ffmpeg_alone(ARTICLE, folder), make_render_command(ARTICLE, folder / "a.mp4")
    )
    print(f"\nffmpeg alone on ready frames: {alone:.2f} s; lifegen: {ours:.2f} s")


def compare_styles(folder: Path) -> None:
    """Compare the plain style with one that has ages, a trail, a caption and a graph."""
    print_heading("Format", "Plain", "Ages, trail, caption and graph", "The same with `follow`")
    for format in ("gif", "mp4"):
        styles = [[], BUSY_STYLE, [*BUSY_STYLE, "plot_range=follow"]]
        commands = [
            make_render_command(ARTICLE, folder / f"a.{format}", *style) for style in styles
        ]
        plain, *others = time_in_turns(*commands)
        ratios = (f"{other / plain:.2f}×" for other in others)
        print_row(format.upper(), f"{plain:.2f} s", *ratios)


def compare_with_gifsicle(folder: Path) -> None:
    """Print how much smaller the optimiser gifsicle can make lifegen's GIFs."""
    print_heading("GIF", "Size", "Saved by `gifsicle -O3`")
    ours, squeezed = folder / "ours.gif", folder / "squeezed.gif"
    for source in (ARTICLE, "gosper-gun", "pulsar", "blinker", "glider", "lwss"):
        measure_cost(make_render_command(source, ours))
        measure_cost(["gifsicle", "-O3", ours, "-o", squeezed])
        size = ours.stat().st_size
        print_row(
            Path(source).stem, f"{size / 1000:,.0f} KB", f"{1 - squeezed.stat().st_size / size:.1%}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare_with_baseline(Path(scratch))
        compare_with_ffmpeg(Path(scratch))
        compare_styles(Path(scratch))
        compare_with_gifsicle(Path(scratch))

"""Times lifegen's engines against Golly's, and measures large pattern files and renders.

Usage: python -m benchmarks.engines
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import lifegen
from benchmarks.measure import (
    LIFEGEN,
    make_render_command,
    measure_cost,
    prepare_ffmpeg_alone,
    print_heading,
    print_row,
    time_command,
    time_in_turns,
)

FULL_HD_SOUP = """
colony: {soup: {size: [1920, 1080], density: 0.35, seed: 1}}
generations: 600
plot_range: [[-960.5, 959.5], [-539.5, 540.5]]
output: {size: 1080p, fps: 25}
"""


def compare_with_golly(label: str, pattern: Path, generation: int, algorithm: str) -> None:
    """Run a pattern in Golly and lifegen, check that the populations agree, and print times."""
    ours = [*LIFEGEN, "info", pattern, "--at", generation, "--json"]
    golly = ["bgolly", "-a", algorithm, "-m", generation, "-i", generation, pattern]
    time_command(ours)  # This compiles if need be, which would add to the memory measured next.
    run = measure_cost(ours)
    theirs = measure_cost(golly).output.split()[-1]
    population = f"{json.loads(run.output.splitlines()[-1])['population']:,}"
    if theirs != population:
        sys.exit(f"{label}: Golly has {theirs} cells, and lifegen {population}")
    golly_seconds, lifegen_seconds = time_in_turns(golly, ours)
    times = f"{algorithm}, {golly_seconds:.2f} s", f"{lifegen_seconds:.2f} s, {run.peak_mb:.0f} MB"
    print_row(label, population, *times, f"{golly_seconds / lifegen_seconds:.2f}×")


def find_golly_pattern(name: str) -> Path:
    """Return the path of one of the patterns that are installed with Golly."""
    installed = Path(shutil.which("bgolly") or "").parents[1] / "share" / "golly"
    return next(installed.rglob(name))


def write_large_soup(folder: Path) -> Path:
    soup = lifegen.load_config({"colony": {"soup": {"size": 4096, "density": 0.35}}}).colony
    lifegen.write_pattern(soup, folder / "soup.rle")
    return folder / "soup.rle"


def compare_engines(folder: Path) -> None:
    print_heading("Work", "Population", "Golly", "lifegen", "Speed")
    compare_with_golly(
        "4096×4096 soup from RLE, generation 4,000", write_large_soup(folder), 4000, "QuickLife"
    )
    for name, power in (("twinprimes.rle", 20), ("breeder.lif", 30)):
        compare_with_golly(
            f"`{name}`, generation 2^{power}", find_golly_pattern(name), 2**power, "HashLife"
        )


def time_reading(folder: Path) -> None:
    print_heading("RLE file", "`info --at 0`, less start-up", "Memory, less start-up")
    start_up = [*LIFEGEN, "info", "glider", "--at", 0]
    start_up_mb = measure_cost(start_up).peak_mb
    for side in (1550, 4900):
        path = folder / f"{side}.rle"
        lifegen.write_pattern(
            lifegen.load_config({"colony": {"soup": {"size": side}}}).colony, path
        )
        read = [*LIFEGEN, "info", path, "--at", 0]
        start_up_seconds, read_seconds = time_in_turns(start_up, read, rounds=9)
        seconds = read_seconds - start_up_seconds
        memory = measure_cost(read).peak_mb - start_up_mb
        print_row(f"{path.stat().st_size / 1e6:.1f} MB", f"{seconds:.2f} s", f"{memory:.0f} MB")


def time_large_renders(folder: Path) -> None:
    print_heading("Render to 1080p MP4", "Time", "Peak memory", "Against ffmpeg alone")
    settings = "step=4096", f"generations={300 * 4096}", "output.size=1080p"
    galaxy = measure_cost(
        make_render_command(
            find_golly_pattern("metapixel-galaxy.mc.gz"), folder / "a.mp4", *settings
        )
    )
    print_row(
        "`metapixel-galaxy.mc.gz`, 300 frames",
        f"{galaxy.seconds:.1f} s",
        f"{galaxy.peak_mb:.0f} MB",
        "",
    )
    config = folder / "soup.yaml"
    config.write_text(FULL_HD_SOUP)
    commands = prepare_ffmpeg_alone(config, folder), make_render_command(config, folder / "b.mp4")
    alone, ours = time_in_turns(*commands, rounds=1)
    ratio, memory = f"{ours / alone:.2f}× its {alone:.1f} s", measure_cost(commands[1]).peak_mb
    print_row("1920×1080 soup, 600 frames", f"{ours:.1f} s", f"{memory:.0f} MB", ratio)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (compare_engines, time_reading, time_large_renders):
            benchmark(Path(scratch))

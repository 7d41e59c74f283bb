"""The engines against Golly's, and the largest renders.

Usage: python -m benchmarks.engines
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import lifegen
from benchmarks.measure import LIFEGEN, cost, ffmpeg_alone, heading, render, row, side_by_side

FULL_HD_SOUP = """
colony: {soup: {size: [1920, 1080], density: 0.35, seed: 1}}
generations: 600
plot_range: [[-960.5, 959.5], [-539.5, 540.5]]
output: {size: 1080p, fps: 25}
"""


def race(label: str, pattern: Path, generation: int, algorithm: str) -> None:
    ours = [*LIFEGEN, "info", pattern, "--at", generation, "--json"]
    golly = ["bgolly", "-a", algorithm, "-m", generation, "-i", generation, pattern]
    run, theirs = cost(ours), cost(golly).output.split()[-1]  # This also compiles, if need be.
    population = f"{json.loads(run.output.splitlines()[-1])['population']:,}"
    if theirs != population:
        sys.exit(f"{label}: Golly has {theirs} cells, and lifegen {population}")
    peer, mine = side_by_side(golly, ours)
    times = f"{algorithm}, {peer:.2f} s", f"{mine:.2f} s, {run.together:.0f} MB"
    row(label, population, *times, f"{peer / mine:.2f}×")


def golly_pattern(name: str) -> Path:
    installed = Path(shutil.which("bgolly") or "").parents[1] / "share" / "golly"
    return next(installed.rglob(name))


def large_soup(folder: Path) -> Path:
    soup = lifegen.load_config({"colony": {"soup": {"size": 4096, "density": 0.35}}}).colony
    lifegen.write_pattern(soup, folder / "soup.rle")
    return folder / "soup.rle"


def races(folder: Path) -> None:
    heading("Work", "Population", "Golly", "lifegen", "Speed")
    race("4096×4096 soup from RLE, generation 4,000", large_soup(folder), 4000, "QuickLife")
    for name, power in (("twinprimes.rle", 20), ("breeder.lif", 30)):
        race(f"`{name}`, generation 2^{power}", golly_pattern(name), 2**power, "HashLife")


def reading(folder: Path) -> None:
    heading("RLE file", "`info --at 0`, less start-up", "Memory, less start-up")
    start_up = cost([*LIFEGEN, "info", "glider", "--at", 0])
    for side in (1550, 4900):
        path = folder / f"{side}.rle"
        lifegen.write_pattern(
            lifegen.load_config({"colony": {"soup": {"size": side}}}).colony, path
        )
        read = cost([*LIFEGEN, "info", path, "--at", 0])
        extra = (
            f"{read.seconds - start_up.seconds:.2f} s",
            f"{read.together - start_up.together:.0f} MB",
        )
        row(f"{path.stat().st_size / 1e6:.1f} MB", *extra)


def large_renders(folder: Path) -> None:
    heading("Render to 1080p MP4", "Time", "Peak memory", "Against ffmpeg alone")
    settings = "step=4096", f"generations={300 * 4096}", "output.size=1080p"
    galaxy = cost(render(golly_pattern("metapixel-galaxy.mc.gz"), folder / "a.mp4", *settings))
    row(
        "`metapixel-galaxy.mc.gz`, 300 frames",
        f"{galaxy.seconds:.1f} s",
        f"{galaxy.together:.0f} MB",
        "",
    )
    config = folder / "soup.yaml"
    config.write_text(FULL_HD_SOUP)
    commands = ffmpeg_alone(config, folder), render(config, folder / "b.mp4")
    alone, ours = side_by_side(*commands, rounds=1)
    ratio, memory = f"{ours / alone:.2f}× its {alone:.1f} s", cost(commands[1]).together
    row("1920×1080 soup, 600 frames", f"{ours:.1f} s", f"{memory:.0f} MB", ratio)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (races, reading, large_renders):
            benchmark(Path(scratch))

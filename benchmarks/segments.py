"""Times edits to the explainer against a full render, and estimates what more cores would give.

Usage: python -m benchmarks.segments
"""

import heapq
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import lifegen
from benchmarks.measure import (
    LIFEGEN,
    ROOT,
    Command,
    Times,
    find_medians,
    make_render_command,
    measure_cost,
    measure_times,
    print_heading,
    print_row,
)
from lifegen.base.cores import count_cores
from lifegen.base.programs import run_ffmpeg
from lifegen.config.targets import targets_of
from lifegen.pipeline.segments import VideoOptions
from lifegen.pipeline.steps import produce_outputs
from lifegen.plan.segments import cut_into_segments

EXPLAINER = ROOT / "configs" / "explainer.yaml"
ROUNDS = 2


def make_edit_command(path: Path, setting: str) -> Command:
    return [*LIFEGEN, "render", EXPLAINER, "-o", path, "--set", setting]


def time_edits(folder: Path) -> tuple[Times, Times]:
    """Print the time of each edit. Return that of a full render, and of one that draws nothing."""
    video, music = folder / "a.mp4", folder / "music.mp3"
    run_ffmpeg(["-f", "lavfi", "-i", "anoisesrc=duration=120:color=pink", "-ac", 2, music])
    rounds = []
    for number in range(ROUNDS):  # Each round's edits are new ones, which the cache cannot have.
        edits = {
            "Changing a caption": f"scenes.2.style.caption=Only these eight decide. ({number})",
            "Changing a subtitle": f"scenes.2.says=Take {number}.",
            "Changing the music": f"audio=[{{file: '{music}', skip: {number}}}]",
        }
        commands = [make_edit_command(video, setting) for setting in edits.values()]
        rounds.append(list(map(measure_times, [make_render_command(EXPLAINER, video), *commands])))
    full, *edited = find_medians(rounds)
    print_heading("Work", "Wall (processor)", "Against a full render")
    print_row("A full render", full, "")
    for name, times in zip(edits, edited, strict=True):
        print_row(name, times, f"1/{full.wall / times.wall:.1f}")
    return full, edited[1]


def measure_segment_shares(folder: Path) -> list[float]:
    """Return each segment's share of the time that one process takes to draw them all."""
    config = lifegen.load_config(EXPLAINER, path=folder / "b.mp4")
    clock = [time.perf_counter()]
    _, plans = produce_outputs(
        config,
        targets_of(config),
        progress=lambda *_: clock.append(time.perf_counter()),
        options=VideoOptions(reads_cache=False, jobs=1),
    )
    (plan,) = plans.values()
    edges = [1, *(frames.stop for frames in cut_into_segments(plan))]  # Before 1 comes planning.
    return [
        (clock[stop] - clock[start]) / (clock[-1] - clock[1]) for start, stop in pairwise(edges)
    ]


def estimate_cores(full: Times, serial: Times, shares: list[float], start_up: float) -> None:
    """Print the time if each core took the next segment in turn, with its encoder on that core."""
    print_heading("Cannot run side by side", "Longest segment", "8 cores", "32 cores")
    shared = full.processor - serial.processor - count_cores() * start_up
    estimates = []
    for cores in (8, 32):
        finishes = [start_up] * cores
        for share in shares:
            heapq.heapreplace(finishes, finishes[0] + share * shared)
        estimates.append(f"{serial.processor + max(finishes):.1f} s")
    print_row(f"{serial.processor / full.processor:.1%}", f"{max(shares):.1%}", *estimates)


def measure_memory(folder: Path) -> None:
    """Print the memory of a video and of one ten times as long, and of a short one in 4K."""
    print_heading("Video", "Largest process", "All processes")
    for size, seconds in [("720p", 45), ("720p", 450), ("1080p", 20), ("2160p", 10)]:
        settings = f"size={size}", f"duration={seconds}", "speed=10", "fps=30", "theme=cinema"
        cost = measure_cost(make_render_command("gosper-gun", folder / "c.mp4", *settings))
        memory = f"{cost.largest_process_mb:.0f} MB", f"{cost.peak_mb:.0f} MB"
        print_row(f"{seconds} s at {size}", *memory)


def main(folder: Path) -> None:
    # A worker starts as a tiny render does, by loading the libraries and an engine.
    tiny = make_render_command("acorn", folder / "d.png", "start=20000", "size=64")
    start_up = min(measure_times(tiny).processor for _ in range(2))
    full, serial = time_edits(folder)
    estimate_cores(full, serial, measure_segment_shares(folder), start_up)
    measure_memory(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

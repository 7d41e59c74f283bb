"""Measures the time and memory of commands for the other benchmarks, and prints Markdown tables."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import imageio_ffmpeg
import numpy as np
import psutil

import lifegen
from lifegen.base.geometry import Region
from lifegen.encode.video import make_h264_arguments
from lifegen.encode.yuv import YuvFrame
from lifegen.pipeline.planning import plan_config

ROOT = Path(__file__).parents[1]
LIFEGEN = [sys.executable, "-m", "lifegen"]
BUSY_VIDEO = ROOT / "benchmarks" / "dressed.yaml"
Command = Sequence[object]

# The user's own cache must neither help a render, nor be filled by it.
_CACHE = tempfile.TemporaryDirectory(prefix="lifegen-")
os.environ["LIFEGEN_CACHE_DIR"] = _CACHE.name
compileall.compile_dir(ROOT / "lifegen", quiet=1)  # as pip does when it installs a package


class Cost(NamedTuple):
    """Holds the time, the peak memory and the output of one run of a command."""

    seconds: float
    largest_process_mb: float  # MB resident, in the largest single process
    peak_mb: float  # MB resident, in the process and all its children at once
    output: str


def time_command(command: Command) -> float:
    """Return the seconds that a command takes. Memory is not sampled, as that would slow it."""
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


class Times(NamedTuple):
    """Holds a command's seconds by the clock, and on all cores together with its children's."""

    wall: float
    processor: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.processor:.1f} s)"


def find_medians(rounds: Sequence[Sequence[Times]]) -> list[Times]:
    """Return the median times of each command, given every command's times in each round."""
    by_command = zip(*rounds, strict=True)
    return [Times(*map(statistics.median, zip(*times, strict=True))) for times in by_command]


def measure_times(command: Command) -> Times:
    before = os.times()
    wall = time_command(command)
    after = os.times()
    user = after.children_user - before.children_user
    return Times(wall, user + after.children_system - before.children_system)


def measure_cost(command: Command, may_fail: bool = False) -> Cost:
    """Run a command once, and sample its memory 20 times a second."""
    largest = together = 0
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes = [member.memory_info().rss for member in family]
                largest, together = max(largest, *sizes), max(together, sum(sizes))
            time.sleep(0.05)
        elapsed = time.perf_counter() - started
        output.seek(0)
        printed = output.read()
    if process.returncode and not may_fail:
        sys.exit(f"{command} failed:\n{printed}")
    return Cost(elapsed, largest / 1e6, together / 1e6, printed)


def time_in_turns(*commands: Command, rounds: int = 3) -> list[float]:
    """Return each command's median time. They take turns, so that a slow spell hits all alike."""
    runs = zip(
        *([time_command(command) for command in commands] for _ in range(rounds)), strict=True
    )
    return [statistics.median(times) for times in runs]


def make_render_command(source: object, path: Path, *settings: str) -> Command:
    """Return the command that renders a source, with each setting given to `--set`."""
    sets = [word for setting in settings for word in ("--set", setting)]
    return [*LIFEGEN, "render", source, "-o", path, "--force", *sets]


def prepare_ffmpeg_alone(config: Path, folder: Path) -> Command:
    """Write a config's raw frames to a file, and return a command that only encodes them.

    It has lifegen's encoder and settings, so its time is the least that an MP4 could take.
    """
    raw, planes = folder / "frames.yuv", None
    with raw.open("wb") as file:
        for frame in lifegen.frames(config):
            planes = planes or YuvFrame(frame.shape[1], frame.shape[0], None, frames=0)
            planes.update(
                np.dstack([frame, frame[..., 0]]), [Region(0, planes.height, 0, planes.width)]
            )
            file.write(planes.data.data)
    assert planes
    source = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{planes.width}x{planes.height}"]
    codec = make_h264_arguments(plan_config(lifegen.load_config(config)).is_flat_graphics)
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-y", *source, "-i", raw, *codec, folder / "alone.mp4"]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))

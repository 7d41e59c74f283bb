"""Timing whole processes, and printing the results as Markdown."""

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
from lifegen.encode.video import h264
from lifegen.encode.yuv import Planes
from lifegen.pipeline.planning import plan_config

ROOT = Path(__file__).parents[1]
LIFEGEN = [sys.executable, "-m", "lifegen"]
DRESSED = ROOT / "benchmarks" / "dressed.yaml"
Command = Sequence[object]

compileall.compile_dir(ROOT / "lifegen", quiet=1)  # as pip does when it installs a package


class Cost(NamedTuple):
    seconds: float
    largest: float  # MB resident, in the largest single process
    together: float  # MB resident, in the process and all its children at once
    output: str


def seconds(command: Command) -> float:
    """With nothing watching, since a watcher would take its share of the cores."""
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def processor_seconds(command: Command) -> float:
    """On all cores together, in the process and its children."""
    before = os.times()
    seconds(command)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def cost(command: Command, may_fail: bool = False) -> Cost:
    """One run, with its memory sampled 20 times a second."""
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
        said = output.read()
    if process.returncode and not may_fail:
        sys.exit(f"{command} failed:\n{said}")
    return Cost(elapsed, largest / 1e6, together / 1e6, said)


def side_by_side(*commands: Command, rounds: int = 3) -> list[float]:
    """Each command's median time. They take turns, so that a slow spell hits all alike."""
    runs = zip(*([seconds(command) for command in commands] for _ in range(rounds)), strict=True)
    return [statistics.median(times) for times in runs]


def render(source: object, path: Path, *settings: str) -> Command:
    sets = [word for setting in settings for word in ("--set", setting)]
    return [*LIFEGEN, "render", source, "-o", path, "--force", *sets]


def ffmpeg_alone(config: Path, folder: Path) -> Command:
    """The same encoder and settings on the same frames, ready in a file: the limit for MP4."""
    raw, planes = folder / "frames.yuv", None
    with raw.open("wb") as file:
        for frame in lifegen.frames(config):
            planes = planes or Planes(frame.shape[1], frame.shape[0], None, frames=0)
            planes.update(
                np.dstack([frame, frame[..., 0]]), [Region(0, planes.height, 0, planes.width)]
            )
            file.write(planes.data.data)
    assert planes
    source = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{planes.width}x{planes.height}"]
    codec = h264(plan_config(lifegen.load_config(config)).is_flat_graphics)
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-y", *source, "-i", raw, *codec, folder / "alone.mp4"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))

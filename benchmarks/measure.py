"""Timing whole processes, and printing the results as Markdown."""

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
from lifegen.encode.video import Mp4Encoder
from lifegen.encode.yuv import Planes

ROOT = Path(__file__).parents[1]
LIFEGEN = [sys.executable, "-m", "lifegen"]
Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    largest: float  # MB resident, in the largest single process
    together: float  # MB resident, in the process and all its children at once
    output: str


def cost(command: Command, may_fail: bool = False) -> Cost:
    largest = together = 0
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        family, ticks = [psutil.Process(process.pid)], 0
        while process.poll() is None:
            time.sleep(0.01)
            ticks += 1
            with suppress(psutil.Error):
                if ticks % 20 == 0:
                    family = [family[0], *process.children(recursive=True)]
                if ticks % 5 == 0:
                    sizes = [member.memory_info().rss for member in family]
                    largest, together = max(largest, *sizes), max(together, sum(sizes))
        seconds = time.perf_counter() - started
        output.seek(0)
        said = output.read()
    if process.returncode and not may_fail:
        sys.exit(f"{command} failed:\n{said}")
    return Cost(seconds, largest / 1e6, together / 1e6, said)


def side_by_side(*commands: Command, rounds: int = 3) -> list[Cost]:
    """Each command's median time. They take turns, so that a slow spell hits all alike."""
    runs = zip(*([cost(command) for command in commands] for _ in range(rounds)), strict=True)
    return [
        max(costs, key=lambda run: run.together)._replace(
            seconds=statistics.median(run.seconds for run in costs)
        )
        for costs in runs
    ]


def render(source: object, path: Path, *settings: str) -> Command:
    sets = [word for setting in settings for word in ("--set", setting)]
    return [*LIFEGEN, "render", source, "-o", path, "--force", *sets]


def ffmpeg_alone(config: Path, folder: Path) -> Command:
    """The same encoder and settings on the same frames, ready in a file: the limit for MP4."""
    raw, planes = folder / "frames.yuv", None
    with raw.open("wb") as file:
        for frame in lifegen.frames(config):
            planes = planes or Planes(frame.shape[1], frame.shape[0], None)
            planes.update(np.dstack([frame, frame[..., 0]]))
            file.write(planes.data.data)
    assert planes
    source = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{planes.width}x{planes.height}"]
    codec = [*Mp4Encoder.CODEC.split(), "-crf", Mp4Encoder.RATE_FACTOR]
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-y", *source, "-i", raw, *codec, folder / "alone.mp4"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))

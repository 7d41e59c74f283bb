"""Times films: two videos against ffmpeg alone, and a film of many scenes.

Usage: python -m benchmarks.films
"""

import json
import tempfile
from pathlib import Path

from benchmarks.measure import (
    BUSY_VIDEO,
    make_render_command,
    measure_cost,
    measure_times,
    prepare_ffmpeg_alone,
    print_heading,
    print_row,
    time_in_turns,
)

STYLE = {"theme": "neon", "title": "A title", "caption": "Generation {generation}"}


def write_film(path: Path, scenes: list[dict[str, object]], size: str) -> Path:
    config = {"colony": "acorn", "style": STYLE, "output": {"size": size}, "scenes": scenes}
    path.write_text(json.dumps(config))
    return path


def time_busy_video(folder: Path) -> None:
    """Time `dressed.yaml`, a 1080p video in which everything moves, against ffmpeg alone."""
    commands = (
        prepare_ffmpeg_alone(BUSY_VIDEO, folder),
        make_render_command(BUSY_VIDEO, folder / "a.mp4"),
    )
    alone, ours = time_in_turns(*commands)
    encoding, all_stages = (measure_times(command).processor for command in commands)
    print_heading("Dressed", "ffmpeg alone", "Ratio", "ffmpeg's processor time", "All else")
    times = f"{encoding:.1f} s", f"{all_stages - encoding:.1f} s"
    print_row(f"{ours:.1f} s", f"{alone:.1f} s", f"{ours / alone:.2f}×", *times)


def time_pause(folder: Path) -> None:
    config = write_film(folder / "a.yaml", [{"start": 500, "speed": 0, "duration": 30}], "1080p")
    alone, ours = time_in_turns(
        prepare_ffmpeg_alone(config, folder), make_render_command(config, folder / "a.mp4")
    )
    print_heading("A pause of 30 s", "ffmpeg alone", "Ratio")
    print_row(f"{ours:.1f} s", f"{alone:.1f} s", f"{ours / alone:.2f}×")


def time_many_scenes(folder: Path) -> None:
    scenes: list[dict[str, object]] = [
        {"card": "A card", "duration": 0.4, "fade": 0.2},
        {"colony": "acorn", "generations": 20, "plot_range": 20, "fade": 0.2},
        {"speed": 0, "duration": 0.6, "plot_range": 12},
        {"add": {"name": "block", "at": [9, 9]}, "generations": 20, "speed": 25},
    ]
    few, many = (
        measure_cost(
            make_render_command(
                write_film(folder / "a.yaml", scenes * times, "720p"), folder / "a.mp4"
            )
        )
        for times in (5, 50)
    )
    print_heading("20 scenes", "200 scenes", "Time", "Memory")
    ratios = f"{many.seconds / few.seconds:.1f}×", f"{many.peak_mb / few.peak_mb - 1:+.0%}"
    print_row(f"{few.seconds:.1f} s", f"{many.seconds:.1f} s", *ratios)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (time_busy_video, time_pause, time_many_scenes):
            benchmark(Path(scratch))

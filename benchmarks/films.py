"""Films: the explainer against its own length, two videos against their encoder, and many scenes.

Usage: python -m benchmarks.films
"""

import json
import tempfile
from pathlib import Path

from benchmarks.measure import (
    DRESSED,
    LIFEGEN,
    ROOT,
    cost,
    ffmpeg_alone,
    heading,
    processor_seconds,
    render,
    row,
    side_by_side,
)

EXPLAINER = ROOT / "configs" / "explainer.yaml"
STYLE = {"theme": "neon", "title": "A title", "caption": "Generation {generation}"}


def saved(path: Path, scenes: list[dict[str, object]], size: str) -> Path:
    config = {"colony": "acorn", "style": STYLE, "output": {"size": size}, "scenes": scenes}
    path.write_text(json.dumps(config))
    return path


def explainer(folder: Path) -> None:
    length = json.loads(cost([*LIFEGEN, "info", EXPLAINER, "--json"]).output)["duration"]
    took = cost(render(EXPLAINER, folder / "a.mp4"))
    heading("The explainer lasts", "Renders in", "Share", "Peak memory")
    share = f"{took.seconds / length:.2f}"
    row(f"{length:.0f} s", f"{took.seconds:.1f} s", share, f"{took.together:.0f} MB")


def dressed(folder: Path) -> None:
    commands = ffmpeg_alone(DRESSED, folder), render(DRESSED, folder / "a.mp4")
    alone, ours = side_by_side(*commands)
    encoding, all_stages = map(processor_seconds, commands)
    heading("Dressed", "ffmpeg alone", "Ratio", "ffmpeg's processor time", "All else")
    times = f"{encoding:.1f} s", f"{all_stages - encoding:.1f} s"
    row(f"{ours:.1f} s", f"{alone:.1f} s", f"{ours / alone:.2f}×", *times)


def pause(folder: Path) -> None:
    config = saved(folder / "a.yaml", [{"start": 500, "speed": 0, "duration": 30}], "1080p")
    alone, ours = side_by_side(ffmpeg_alone(config, folder), render(config, folder / "a.mp4"))
    heading("A pause of 30 s", "ffmpeg alone", "Ratio")
    row(f"{ours:.1f} s", f"{alone:.1f} s", f"{ours / alone:.2f}×")


def many_scenes(folder: Path) -> None:
    scenes: list[dict[str, object]] = [
        {"card": "A card", "duration": 0.4, "fade": 0.2},
        {"colony": "acorn", "generations": 20, "plot_range": 20, "fade": 0.2},
        {"speed": 0, "duration": 0.6, "plot_range": 12},
        {"add": {"name": "block", "at": [9, 9]}, "generations": 20, "speed": 25},
    ]
    few, many = (
        cost(render(saved(folder / "a.yaml", scenes * times, "720p"), folder / "a.mp4"))
        for times in (5, 50)
    )
    heading("20 scenes", "200 scenes", "Time", "Memory")
    ratios = f"{many.seconds / few.seconds:.1f}×", f"{many.together / few.together - 1:+.0%}"
    row(f"{few.seconds:.1f} s", f"{many.seconds:.1f} s", *ratios)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (explainer, dressed, pause, many_scenes):
            benchmark(Path(scratch))

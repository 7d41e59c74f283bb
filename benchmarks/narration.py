"""Times narrated films against themselves, with ten times the cues, tracks, labels or sound.

Usage: python -m benchmarks.narration
"""

import json
import subprocess
import tempfile
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import imageio_ffmpeg

from benchmarks.measure import Cost, make_render_command, measure_cost, print_heading, print_row
from lifegen.base.subtitles import Cue, format_cues

SECONDS = 60
Settings = dict[str, Any]


def write_noise(path: Path, seconds: float) -> str:
    source = ["-f", "lavfi", "-i", f"anoisesrc=duration={seconds}:amplitude=0.1", "-ac", "2"]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "error", "-y", *source, str(path)]
    subprocess.run(command, check=True)
    return path.name


def measure_film(folder: Path, settings: Settings) -> Cost:
    """Render a minute of a gun, at a small size so that the picture does not hide the rest."""
    config = {"colony": "gosper-gun", "plot_range": 40, "speed": 10, "duration": SECONDS} | settings
    config["output"] = {"size": "360p"} | settings.get("output", {})
    (folder / "a.yaml").write_text(json.dumps(config))
    return measure_cost(make_render_command(folder / "a.yaml", folder / "a.mp4"))


def with_cues(folder: Path, count: int) -> Settings:
    length = Fraction(SECONDS, count)
    cues = (Cue(n * length, (n + 1) * length, f"This is subtitle {n}") for n in range(count))
    (folder / "a.srt").write_text(format_cues(cues, "srt"))
    return {"output": {"subtitles": "a.srt"}}


def with_drawn_cues(folder: Path, count: int) -> Settings:
    return {"output": with_cues(folder, count)["output"] | {"burn_subtitles": True}}


def with_tracks(folder: Path, count: int) -> Settings:
    name = write_noise(folder / "track.wav", 7)
    return {"output": {"audio": [{"file": name, "at": n / 10, "loop": True} for n in range(count)]}}


def with_voices(folder: Path, count: int) -> Settings:
    length = SECONDS / count
    # Their lengths differ, as lifegen measures equal files only once.
    names = [write_noise(folder / f"{n}.wav", length - n / 10_000) for n in range(count)]
    music = {"file": write_noise(folder / "music.wav", 7), "loop": True, "duck": True}
    scenes = [{"voice": name, "duration": length} for name in names]
    return {"scenes": scenes, "output": {"audio": music}}


def with_labels(folder: Path, count: int) -> Settings:
    """Return labels that fade and dim, and that each last for a second."""
    labels = []
    for n in range(count):
        start = n * (SECONDS - 1) / count
        box = [[n % 30, n % 30 + 3], [-(n % 17) - 3, -(n % 17)]]
        times = {"from": f"{start:.3f}s", "to": f"{start + 1:.3f}s"}
        labels.append({"text": f"label {n}", "box": box, "dim": 0.5, "fade": 0.3} | times)
    return {"style": {"labels": labels}}


def with_minutes_of_music(folder: Path, count: int) -> Settings:
    """Return a film as long as its music, at one frame in ten seconds."""
    audio = [{"file": write_noise(folder / "long.wav", 60 * count), "fade": 2}]
    return {"duration": 60 * count, "speed": 0, "output": {"audio": audio, "fps": 0.1}}


def compare(folder: Path, label: str, make: Callable[[Path, int], Settings], count: int) -> None:
    few, many = (measure_film(folder, make(folder, n)) for n in (count, 10 * count))
    times = f"{few.seconds:.1f} s", f"{many.seconds:.1f} s", f"{many.seconds / few.seconds:.1f}×"
    memory = f"{few.peak_mb:.0f} MB", f"{many.peak_mb:.0f} MB"
    print_row(f"{count:,} and {10 * count:,} {label}", *times, *memory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_heading("Work", "Fewer", "More", "Ratio", "Memory with fewer", "With more")
        compare(Path(scratch), "cues in a track", with_cues, 3000)
        compare(Path(scratch), "cues drawn", with_drawn_cues, 100)
        compare(Path(scratch), "looped tracks", with_tracks, 10)
        compare(Path(scratch), "voices over music", with_voices, 30)
        compare(Path(scratch), "labels that fade and dim", with_labels, 60)
        compare(Path(scratch), "minutes of music", with_minutes_of_music, 3)

"""Times the preview as a browser sees it, against a cold render of one still. It needs Chromium.

Usage: python -m benchmarks.preview
"""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

import lifegen
from benchmarks.chromium import Tab, open_tab
from benchmarks.measure import (
    LIFEGEN,
    ROOT,
    make_render_command,
    print_heading,
    print_row,
    time_command,
)
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline.planning import plan_config

SIZE = "output.size=720p"
SOUP = """\
colony: {soup: {size: 1000}}
rule: 345/2/4
plot_range: 520
generations: 1000
memory: 1GB
output: {size: 720}
"""
_PLAYED_SECONDS = 40

# These run in the page. Each waits for the page's own event that a frame is on the canvas.
_SEEK = """async (frame) => {
  const [clock, page] = await Promise.all([import("./clock.js"), import("./page.js")]);
  const started = performance.now();
  const isShown = () => picture.dataset.frame == frame;
  const painted = isShown() || new Promise((done) => page.on("picture", () => isShown() && done()));
  clock.seek(clock.timeOf(frame));
  await painted;
  return (performance.now() - started) / 1000;
}"""
_WAIT_FOR_VERSION = """async (version) => {
  const page = await import("./page.js");
  const isShown = () => window.picture?.dataset.version == version;
  if (!isShown()) await new Promise((done) => page.on("picture", () => isShown() && done()));
}"""
_PLAY = """async (seconds) => {
  const [clock, page] = await Promise.all([import("./clock.js"), import("./page.js")]);
  const frames = new Set();
  page.on("picture", () => frames.add(picture.dataset.frame));
  const first = clock.frameAt(clock.now());
  clock.setPlaying(true);
  await page.sleep(1000 * seconds);
  clock.setPlaying(false);
  return [frames.size, clock.frameAt(clock.now()) - first, page.film.fps];
}"""


@contextmanager
def open_preview(page: Tab, config: Path, *sets: str) -> Iterator[tuple[float, int]]:
    """Yield the seconds from the command to its first picture, and the process's id."""
    command = [*LIFEGEN, "preview", str(config), "--no-browser", *sets]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        try:
            page.go_to(process.stdout.readline().decode().strip())
            page.evaluate(_WAIT_FOR_VERSION, 1)
            yield time.perf_counter() - started, process.pid
        finally:
            page.go_to("about:blank")
            process.terminate()


def time_explainer(page: Tab, folder: Path) -> None:
    config = Path(shutil.copy(ROOT / "configs" / "explainer.yaml", folder))
    still = make_render_command(config, folder / "still.png", SIZE)
    starts, colds = [], []
    for _ in range(5):
        colds.append(time_command(still))
        with open_preview(page, config, "--set", SIZE) as (seconds, _):
            starts.append(seconds)
    cold, start = statistics.median(colds), statistics.median(starts)
    print_row(
        "From the command to the first picture", f"{start:.2f} s", f"{start / cold:.2f}× a still"
    )
    with open_preview(page, config, "--set", SIZE):
        frames = plan_config(lifegen.load_config(config)).frames
        seek = time_seeks(page, random.Random(1).sample(range(1, frames), 60))
        print_row("A seek to a random time", f"{1000 * seek:.0f} ms", "")
        save = time_saves(page, config)
        print_row(
            "From saving to the new picture", f"{save:.2f} s", f"{save / cold:.2f} of a still"
        )
        page.evaluate(_SEEK, frames // 2)
        shown, due, fps = page.evaluate(_PLAY, _PLAYED_SECONDS)
        speed = f"{due / fps / _PLAYED_SECONDS:.2f}× real time"
        print_row("Playing", f"{min(shown, due):,} of {due:,} frames", speed)


def time_seeks(page: Tab, frames: list[int]) -> float:
    return float(statistics.median(page.evaluate(_SEEK, frame) for frame in frames))


def time_saves(page: Tab, config: Path) -> float:
    text = config.read_text("utf-8")
    saves = []
    for version in range(2, 11):
        time.sleep(0.5)
        started = time.perf_counter()
        config.write_text(f"{text}\ndescription: Take {version}\n", "utf-8")
        page.evaluate(_WAIT_FOR_VERSION, version)
        saves.append(time.perf_counter() - started)
    return statistics.median(saves)


def time_soup(page: Tab, folder: Path) -> None:
    """Time seeks in a large soup, against a renderer that has no checkpoints but its last start."""
    config = folder / "soup.yaml"
    config.write_text(SOUP)
    frames = random.Random(1).sample(range(1, 999), 15)
    renderer = FrameRenderer(plan_config(lifegen.load_config(config)))
    renderer.render(999)
    plain = []
    for frame in frames:
        started = time.perf_counter()
        renderer.render(frame)
        plain.append(time.perf_counter() - started)
    with open_preview(page, config) as (_, process_id):
        page.evaluate(_SEEK, 999)
        passed = time_seeks(page, frames)
        again = time_seeks(page, frames)
        time_seeks(page, random.Random(2).sample(range(1, 999), 100))
        megabytes = psutil.Process(process_id).memory_info().rss / 1e6
    for what, seconds in [("that it has run past", passed), ("that it has shown", again)]:
        share = f"1/{statistics.median(plain) / seconds:.0f} of the time without checkpoints"
        print_row(f"A seek in the soup, to a time {what}", f"{1000 * seconds:.0f} ms", share)
    print_row("Memory after 130 seeks in the soup", f"{megabytes:.0f} MB", "`memory` is 1 GB")


def time_census() -> None:
    soup = lifegen.load_config({"colony": {"soup": {"size": 1024}}}).colony
    for generation in (200, 20_000):
        colony = lifegen.evolve(soup, generation)
        started = time.perf_counter()
        count = len(lifegen.objects(colony))
        seconds = time.perf_counter() - started
        what = f"The objects of a 1024² soup at generation {generation:,}"
        print_row(what, f"{seconds:.1f} s", f"{count:,} objects")


def main(folder: Path) -> None:
    print_heading("Work", "Result", "Against")
    with open_tab() as page:
        time_explainer(page, folder)
        time_soup(page, folder)
    time_census()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

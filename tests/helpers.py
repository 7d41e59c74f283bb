"""Running lifegen, and reading cells back out of what it wrote."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifegen
from tests import forking

ROOT = Path(__file__).parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
GOLLY = Path(shutil.which("bgolly") or "/nowhere/bin/bgolly").parents[1] / "share/golly/Patterns"
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
LIFEGEN = [sys.executable, "-m", "lifegen"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # Hundreds of runs would each compile lifegen.


def needs(found, what):
    """Skip where something is absent, except in CI, which must have it."""
    return pytest.mark.skipif(not (found or os.environ.get("CI")), reason=f"needs {what}")


needs_golly = needs(GOLLY.is_dir(), "Golly's bgolly and its patterns")
needs_chromium = needs(CHROMIUM, "Chromium")
needs_firefox = needs(FIREFOX, "Firefox")
needs_poppler = needs(shutil.which("pdftoppm"), "Poppler")
needs_cjk = needs(any(Path("/usr/share/fonts").rglob("NotoSansCJK*")), "fonts-noto-cjk")
needs_gifsicle = needs(shutil.which("gifsicle"), "gifsicle")
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs ../shared/corpus")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# Runs a test that uses the `visit` fixture once in each browser.
in_each_browser = pytest.mark.parametrize(
    "browser_name",
    [pytest.param("chromium", marks=needs_chromium), pytest.param("firefox", marks=needs_firefox)],
)


def run(*command, status=0, **options):
    """Run a command, and check its status. Any option, such as `env`, gets it a new Python."""
    words = [*map(str, command)]
    if forking.CAN_FORK and words[:2] == [sys.executable, "-m"] and not options:
        done = forking.run_module(words[2], words[3:], ENVIRONMENT)
    else:
        options = {"env": ENVIRONMENT} | options
        done = subprocess.run(words, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cli(*arguments, **options):
    done = run(*LIFEGEN, *arguments, **options)
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def start_cli(*arguments, env=ENVIRONMENT):
    command = [*LIFEGEN, *map(str, arguments)]
    options = {"env": env, "stderr": subprocess.PIPE, "text": True}
    if os.name == "posix":  # The tests themselves may run under nohup.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()  # A failed test must not wait for an endless render.


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def files_under(folder="."):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def bare(colony, x0, x1, y0, y1, pitch=4, style=(), output=(), **settings):
    """A config that shows just these cells, black on white, from edge to edge."""
    return {
        "colony": sorted(colony) if isinstance(colony, set) else colony,
        "plot_range": [[x0 - 0.5, x1 + 0.5], [y0 - 0.5, y1 + 0.5]] if pitch else "auto",
        "style": {"color": "black", "grid": False, **dict(style)},
        "output": {
            "size": [(x1 - x0 + 1) * pitch, (y1 - y0 + 1) * pitch],
            "fps": 25,
            **dict(output),
        },
        **settings,
    }


def cells_in(frame, x0, y1, pitch=4):
    """The dark, opaque cells of a picture whose top left cell is (x0, y1)."""
    centres = frame[pitch // 2 :: pitch, pitch // 2 :: pitch]
    is_live = (centres[..., :3].mean(axis=2) < 128) & (centres[..., 3:] > 127).all(axis=2)
    return {(x0 + int(column), y1 - int(row)) for row, column in np.argwhere(is_live)}


def colours_in(frame, x0, y1, pitch=4):
    """Each cell that is not white, with its colour."""
    centres = frame[pitch // 2 :: pitch, pitch // 2 :: pitch, :3]
    inked = np.argwhere(centres.min(axis=2) < 255).tolist()
    return {(x0 + c, y1 - r): tuple(centres[r, c].tolist()) for r, c in inked}


def picture(config, **settings):
    return next(lifegen.frames(config, **settings))


def stored_frames(path):
    """Each frame that a GIF, WebP or APNG stores, with its milliseconds."""
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            yield np.array(frame.convert("RGBA")), frame.info.get("duration", 0)


def video_frames(path, alpha=False):
    decoder = ["-c:v", "libvpx-vp9"] if alpha and Path(path).suffix == ".webm" else []
    exact = ["-sws_flags", "accurate_rnd+full_chroma_int"]
    reader = imageio_ffmpeg.read_frames(
        str(Path(path).resolve()),
        "rgba",
        input_params=decoder,
        output_params=exact,
        bits_per_pixel=32,
    )
    width, height = next(reader)["size"]
    for data in reader:
        yield np.frombuffer(data, np.uint8).reshape(height, width, 4)


def played(path, fps=25, alpha=False):
    """What a viewer sees at each tick, in any animated format."""
    if Path(path).suffix in (".mp4", ".webm", ".mov"):
        yield from video_frames(path, alpha)
        return
    for frame, milliseconds in stored_frames(path):
        yield from [frame] * round(milliseconds * fps / 1000)


def seconds_of(path):
    if Path(path).suffix in (".mp4", ".webm", ".mov"):
        reader = imageio_ffmpeg.read_frames(str(path))
        fps = next(reader)["fps"]
        return sum(1 for _ in reader) / fps
    return sum(milliseconds for _, milliseconds in stored_frames(path)) / 1000

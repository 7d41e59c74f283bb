"""The fingerprints and frames of small configs that between them use every key.

`python -m tests.released.pins frames` records the frames again, after a change that is meant to
alter pictures. With `fingerprints` in place of `frames`, it records those of new configs. A
fingerprint that a release has recorded never changes.
"""

import hashlib
import json
import platform
import re
import sys
import tempfile
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image

import lifegen

HERE = Path(__file__).parent
FOLDER = HERE / "configs/every-key"
CONFIGS = sorted(path.name for path in FOLDER.glob("[!_]*.yaml"))
PINS = HERE / "recorded"
THUMBNAIL = (12, 9)
# Another release of matplotlib, or another kind of machine, may round an edge differently.
RASTERISER = f"matplotlib {matplotlib.__version__} on {sys.platform} {platform.machine()}"


def read_fingerprint(path):
    """Return the fingerprint in a file, without the digits that stand for lifegen's version."""
    return re.search(rb"lifegen:([0-9a-f]{24})", Path(path).read_bytes())[1].decode()


def render_fingerprints(name, folder):
    """Render a config to a still, a GIF and a video, and return each file's fingerprint."""
    paths = [Path(folder, f"a.{suffix}") for suffix in ("png", "gif", "webm")]
    return {
        path.name: read_fingerprint(path) for path in lifegen.render(FOLDER / name, paths).paths
    }


def describe_frames(name):
    """Return a config's frames as their shape, their hash, and thumbnails of three of them."""
    frames = np.array(list(lifegen.frames(FOLDER / name)))
    chosen = frames[[0, len(frames) // 2, -1], ..., :3]
    thumbnails = [
        Image.fromarray(frame).resize(THUMBNAIL, Image.Resampling.BOX) for frame in chosen
    ]
    return {
        "shape": " ".join(map(str, frames.shape)),
        "sha256": hashlib.sha256(frames.tobytes()).hexdigest(),
        "thumbnails": [thumbnail.convert("L").tobytes().hex() for thumbnail in thumbnails],
    }


def read_pins(kind):
    return json.loads((PINS / f"{kind}.json").read_text("utf-8"))


if __name__ == "__main__":
    if sys.argv[1] == "frames":
        pins = {name: describe_frames(name) for name in CONFIGS} | {"rasteriser": RASTERISER}
    else:
        with tempfile.TemporaryDirectory() as folder:
            pins = read_pins("fingerprints")
            pins |= {
                name: render_fingerprints(name, folder) for name in CONFIGS if name not in pins
            }
    (PINS / f"{sys.argv[1]}.json").write_text(json.dumps(pins, indent=1) + "\n", "utf-8")

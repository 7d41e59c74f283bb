"""The frames of small configs that between them use every key.

`python -m tests.released.pins frames` records the frames again, after a change that is meant to
alter pictures.
"""

import hashlib
import json
import platform
import sys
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
    pins = {name: describe_frames(name) for name in CONFIGS} | {"rasteriser": RASTERISER}
    (PINS / "frames.json").write_text(json.dumps(pins, indent=1) + "\n", "utf-8")

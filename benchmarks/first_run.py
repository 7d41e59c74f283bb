"""Times renders with an empty Numba cache, as after an install, against renders with a full one.

Usage: python -m benchmarks.first_run
"""

import os
import tempfile
from pathlib import Path

from benchmarks.measure import (
    LIFEGEN,
    ROOT,
    Times,
    find_medians,
    make_render_command,
    measure_times,
    print_heading,
    print_row,
)

_ROUNDS = 3
_COMPILE_TILES = [*LIFEGEN, "info", "acorn", "--at", 99, "--set", "engine=tiles"]


def time_twice(source: object, path: Path) -> tuple[Times, Times]:
    """Return the times of a render with a new cache, and then with the engine in that cache."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        empty = measure_times(make_render_command(source, path))
        first_bytes = path.read_bytes()
        measure_times(_COMPILE_TILES)
        full = measure_times(make_render_command(source, path))
    assert path.read_bytes() == first_bytes
    return empty, full


def main(folder: Path) -> None:
    print_heading("Work", "Empty cache: wall (processor)", "Full cache", "Ratio")
    for source, name in [("acorn", "acorn.gif"), (ROOT / "configs/zoom.yaml", "zoom.mp4")]:
        rounds = [time_twice(source, folder / name) for _ in range(_ROUNDS)]
        empty, full = find_medians(rounds)
        print_row(f"`{name}`", empty, full, f"{empty.wall / full.wall:.2f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""Times `lifegen.animate` on 300 boards of 120×120 against `FuncAnimation` with `imshow`.

Usage: python -m benchmarks.boards
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import (
    ROOT,
    Command,
    make_render_command,
    measure_cost,
    print_heading,
    print_row,
    time_command,
    time_in_turns,
)

BOARDS = 300


def make_command(way: str, path: Path, boards: int = BOARDS) -> Command:
    return [sys.executable, ROOT / "benchmarks" / "animators.py", way, path, boards]


def compare_speed(folder: Path) -> None:
    print_heading("Format", "FuncAnimation", "lifegen", "Speed", "File size")
    for format in ("gif", "mp4"):
        theirs, ours = folder / f"theirs.{format}", folder / f"ours.{format}"
        slow, quick = time_in_turns(
            make_command("matplotlib", theirs), make_command("lifegen", ours)
        )
        size = ours.stat().st_size / theirs.stat().st_size
        print_row(
            format.upper(),
            f"{slow:.1f} s",
            f"{quick:.2f} s",
            f"{slow / quick:.1f}×",
            f"{size:.2f}×",
        )


def compare_memory(folder: Path) -> None:
    print_heading("Peak memory to GIF", f"{BOARDS} boards", f"{10 * BOARDS:,} boards")
    from_iterator, from_file = [], []
    for boards in (BOARDS, 10 * BOARDS):
        from_iterator.append(measure_cost(make_command("lifegen", folder / "a.gif", boards)))
        time_command(make_command("save", folder / "run.npy", boards))
        from_file.append(measure_cost(make_render_command(folder / "run.npy", folder / "a.gif")))
    print_row("From an iterator", *(f"{cost.peak_mb:.0f} MB" for cost in from_iterator))
    print_row("From a `.npy` file of floats", *(f"{cost.peak_mb:.0f} MB" for cost in from_file))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare_speed(Path(scratch))
        compare_memory(Path(scratch))

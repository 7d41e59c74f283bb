"""Times a gallery of small patterns on one and two cores, or one of a whole folder of patterns.

Usage: python -m benchmarks.gallery [FOLDER [SITE]]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import LIFEGEN, measure_cost, print_heading, print_row, time_in_turns
from lifegen.patterns.catalogue import load_classics


def time_small_patterns(folder: Path) -> None:
    """Time a gallery of the catalogue, less the patterns that grow into large ones."""
    names = [c.key for c in load_classics() if c.family not in ("puffer", "replicator")]
    build = [*LIFEGEN, "gallery", *names, "-o", folder]
    one, two, again = time_in_turns(
        *([*build, "--force", "-j", n] for n in (1, 2)), build, rounds=2
    )
    print_heading("Patterns", "`-j 1`", "`-j 2`", "Speed", "Unchanged", "Share of `-j 2`")
    times = f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}×"
    print_row(len(names), *times, f"{again:.2f} s", f"{again / two:.1%}")


def time_collection(patterns: str, site: Path) -> None:
    """Time a gallery of a folder of patterns, and then a second build with nothing changed."""
    first, again = (
        measure_cost([*LIFEGEN, "gallery", patterns, "-o", site], may_fail=True) for _ in range(2)
    )
    print(first.output)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print_heading("Time", "Peak memory", "Size", "Unchanged")
    memory = f"{first.peak_mb:,.0f} MB"
    print_row(
        f"{first.seconds / 60:.1f} min", memory, f"{size / 1e6:,.0f} MB", f"{again.seconds:.1f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            time_collection(sys.argv[1], Path(sys.argv[2] if sys.argv[2:] else scratch))
        else:
            time_small_patterns(Path(scratch))

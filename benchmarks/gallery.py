"""Galleries: small patterns on one and two cores, or a whole folder of patterns.

Usage: python -m benchmarks.gallery [FOLDER [SITE]]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import LIFEGEN, cost, heading, row, side_by_side
from lifegen.patterns.catalogue import classics


def small_patterns(folder: Path) -> None:
    """The catalogue, less the patterns that grow into large ones."""
    names = [c.key for c in classics() if c.family not in ("puffer", "replicator")]
    build = [*LIFEGEN, "gallery", *names, "-o", folder]
    one, two, again = side_by_side(*([*build, "--force", "-j", n] for n in (1, 2)), build, rounds=2)
    heading("Patterns", "`-j 1`", "`-j 2`", "Speed", "Unchanged", "Share of `-j 2`")
    times = f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}×"
    row(len(names), *times, f"{again:.2f} s", f"{again / two:.1%}")


def collection(patterns: str, site: Path) -> None:
    first, again = (
        cost([*LIFEGEN, "gallery", patterns, "-o", site], may_fail=True) for _ in range(2)
    )
    print(first.output)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    heading("Time", "Peak memory", "Size", "Unchanged")
    memory = f"{first.together:,.0f} MB"
    row(f"{first.seconds / 60:.1f} min", memory, f"{size / 1e6:,.0f} MB", f"{again.seconds:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            collection(sys.argv[1], Path(sys.argv[2] if sys.argv[2:] else scratch))
        else:
            small_patterns(Path(scratch))

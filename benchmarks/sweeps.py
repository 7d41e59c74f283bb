"""Times a sweep against a shell loop, and against a sweep ten times as long.

Usage: python -m benchmarks.sweeps [FIRST_SEED]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import (
    LIFEGEN,
    Command,
    measure_cost,
    print_heading,
    print_row,
    time_command,
)

CONFIG = "colony: {soup: {size: 16}}\ngenerations: 40\noutput: {size: 200, format: gif}\n"
VARIANTS = 100


def main(first: int, folder: Path) -> None:
    config = folder / "soup.yaml"
    config.write_text(CONFIG)

    def sweep(seeds: object, name: str) -> Command:
        setting = f"vary.colony.soup.seed={seeds}"
        return [*LIFEGEN, "render", config, "--set", setting, "-o", f"{folder / name}/"]

    seeds = list(range(first, first + VARIANTS))
    loop = 0.0
    for seed in seeds:
        path = folder / f"loop/{seed}.gif"
        loop += time_command(
            [*LIFEGEN, "render", config, "--set", f"colony.soup.seed={seed}", "-o", path]
        )
    short = measure_cost(sweep(seeds, "short"))
    changed = measure_cost(sweep([*seeds[:-1], first + VARIANTS], "short"))
    long = measure_cost(sweep(f"{first}..{first + 10 * VARIANTS - 1}", "long"))
    print_heading("Work", "Time", "Against", "Peak memory")
    print_row(f"A shell loop of {VARIANTS} commands", f"{loop:.1f} s", "", "")
    for work, cost, against in [
        (f"A sweep of {VARIANTS}", short, f"{loop / short.seconds:.1f}× as fast"),
        ("Ten times as many", long, f"{long.seconds / short.seconds:.1f}× as long"),
        ("One value changed", changed, changed.output.splitlines()[-1].partition(", 0 failed")[0]),
    ]:
        print_row(work, f"{cost.seconds:.1f} s", against, f"{cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 1, Path(scratch))

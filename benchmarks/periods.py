"""Compares `identify` with the periods and lifespans that pattern files claim in their comments.

Usage: python -m benchmarks.periods FOLDER
"""

import re
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lifegen
from lifegen.analysis.identity import Identity

PERIOD = re.compile(r"(?i)\b(?:period[ -]?|p)(\d+)\b")
LIFESPAN = re.compile(r"(?i)lifespan (?:of )?(\d[\d,]*)")


def check_claims(found: Identity, comments: str) -> tuple[str, set[int]]:
    """Return whether the comments agree with what was found, and the numbers that they claim."""
    lifespans = {int(number.replace(",", "")) for number in LIFESPAN.findall(comments)}
    periods = {int(number) for number in PERIOD.findall(comments)}
    if not lifespans | periods:
        return "no claim", set()
    if found.kind == "unknown":
        return "unknown", lifespans | periods
    agrees = found.settles_at in lifespans or found.period in periods
    return "agrees" if agrees else "differs", lifespans | periods


def examine_pattern(path: Path) -> tuple[str, str, str]:
    """Return a pattern's kind, whether its comments agree, and a line for the report."""
    try:
        colony = lifegen.read_pattern(path)
    except lifegen.LifegenError:
        return "refused", "refused", ""
    comments = " ".join(line for line in colony.comments if "conwaylife.com" not in line)
    started = time.perf_counter()
    found = lifegen.identify(colony)
    outcome, claims = check_claims(found, comments)
    seconds = time.perf_counter() - started
    detail = f"{outcome}\t{path.name}\t{sorted(claims)}\t{found}\t{seconds:.1f} s\t{comments[:200]}"
    return found.kind, outcome, detail


def main(folder: str) -> None:
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(examine_pattern, sorted(Path(folder).glob("*.rle")), chunksize=4))
    print(*sorted(detail for _, _, detail in rows if detail), sep="\n")
    print(dict(Counter(kind for kind, _, _ in rows).most_common()))
    print(dict(Counter(outcome for _, outcome, _ in rows).most_common()))


if __name__ == "__main__":
    main(sys.argv[1])

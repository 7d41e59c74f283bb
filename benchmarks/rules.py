"""Times rules other than Life's against Golly's best algorithm for each.

Usage: python -m benchmarks.rules
"""

import tempfile
from pathlib import Path

import lifegen
from benchmarks.engines import compare_with_golly
from benchmarks.measure import print_heading

CASES = [
    ("B34-j/S23", 4096, 1500, "QuickLife"),
    ("345/2/4", 1024, 1000, "Generations"),
    ("R5,C0,M1,S34..58,B34..45,NM", 2048, 600, "Larger than Life"),
]

if __name__ == "__main__":
    print_heading("Work", "Population", "Golly", "lifegen", "Speed")
    with tempfile.TemporaryDirectory() as scratch:
        for rule, side, generations, algorithm in CASES:
            config = {"colony": {"soup": {"size": side, "density": 0.5}}, "rule": rule}
            path = Path(scratch, "soup.rle")
            lifegen.write_pattern(lifegen.load_config(config).colony, path)
            label = f"`{rule}`, {side}×{side} soup, generation {generations:,}"
            compare_with_golly(label, path, generations, algorithm)

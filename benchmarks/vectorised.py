"""Checks that the tile engine's inner loops are compiled to vector instructions.

Usage: python -m benchmarks.vectorised
"""

import os
import re
import sys
import tempfile
from collections import Counter
from typing import Any

import lifegen


def count_vector_operations() -> Counter[str]:
    from lifegen.life.engines.tiles import kernels

    lifegen.evolve([(0, 0), (1, 0), (2, 0)], 2, engine="tiles")
    step: Any = kernels.step
    return Counter(
        re.findall(r"= (?:and|or|xor) (<\d+ x i64>)", step.inspect_llvm(step.signatures[0]))
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:  # Code loaded from a cache cannot be inspected.
        os.environ["NUMBA_CACHE_DIR"] = cache
        os.environ["NUMBA_NUM_THREADS"] = "1"  # so that no second process fills the cache first
        found = count_vector_operations()
    print(f"bitwise operations on vectors: {dict(found)}")
    sys.exit(0 if found else "the inner loops are not vectorised")

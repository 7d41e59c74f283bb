"""Times `lifegen explain` against `info --objects`, or checks its film for every pattern file.

Usage: python -m benchmarks.explain FOLDER_OF_RLE_FILES [SEED | all]
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lifegen
from benchmarks.measure import LIFEGEN, print_heading, print_row, time_in_turns
from lifegen.config.checks import check_claims
from lifegen.explainer.film import explain_source
from lifegen.pipeline.planning import plan_config

SAMPLE = 21  # files


def compare_times(paths: list[Path]) -> None:
    times = [
        time_in_turns([*LIFEGEN, "info", "--objects", path], [*LIFEGEN, "explain", path], rounds=1)
        for path in paths
    ]
    ratios = [explain / info for info, explain in times]
    medians = (f"{statistics.median(column):.2f} s" for column in zip(*times, strict=True))
    print_heading("`info --objects`", "`explain`", "Median ratio", "Largest ratio")
    print_row(*medians, f"{statistics.median(ratios):.2f}×", f"{max(ratios):.2f}×")


def check_film(path: Path) -> tuple[str, float, str]:
    """Return a film's second scene, the processor time that writing it took, and any fault."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        try:
            film = explain_source(path, [])
        except lifegen.LifegenError as error:
            return "refused", 0, str(error)
        seconds = time.process_time() - started
        saved = Path(folder, "film.yaml")
        saved.write_text(film.format_yaml(saved.parent), "utf-8")
        try:
            config = lifegen.load_config(saved)
            check_claims(config)
            plan = plan_config(config)  # as `lifegen validate` does
            fault = "" if 10 <= plan.duration <= 60 else f"it lasts {float(plan.duration):.1f} s"
            fault += " ".join(plan.warnings)
        except lifegen.LifegenError as error:
            fault = str(error)
    return film.keys["scenes"][1]["name"], seconds, fault


def check_all(paths: list[Path]) -> None:
    results = []
    with ProcessPoolExecutor() as pool:
        for path, result in zip(paths, pool.map(check_film, paths, chunksize=4), strict=True):
            results.append(result)
            if result[2]:
                print(f"{path.name}: {result[2]}", flush=True)
    print(f"{sum(not fault for _, _, fault in results):,} of {len(paths):,} films have no fault")
    print("By their second scenes:", dict(Counter(scene for scene, _, _ in results)))
    slowest = max(zip((seconds for _, seconds, _ in results), paths, strict=True))
    print(f"The slowest to write took {slowest[0]:.1f} s: {slowest[1].name}")


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).resolve().glob("*.rle"))
    choice = sys.argv[2] if sys.argv[2:] else "1"
    if choice == "all":
        check_all(files)
    else:
        with_cells = [path for path in files if lifegen.read_pattern(path)]
        compare_times(random.Random(choice).sample(with_cells, SAMPLE))

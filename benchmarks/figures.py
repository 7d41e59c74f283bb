"""Times figures of many panels against single renders, and frames with many labels or numbers.

Usage: python -m benchmarks.figures
"""

import time
from typing import Any

import lifegen
from benchmarks.measure import print_heading, print_row
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline.planning import plan_config

FRAMES = 200


def time_drawing(config: dict[str, Any]) -> float:
    """Return the best of three times to plan and draw, in this process, so without start-up."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        plan = plan_config(lifegen.load_config(config))
        renderer = FrameRenderer(plan)
        for number in range(plan.frames):
            renderer.render(number)
        times.append(time.perf_counter() - started)
    return min(times)


def time_panels() -> None:
    style = {"theme": "neon", "caption": "Generation {generation}"}
    single = {"colony": "acorn", "generations": FRAMES, "plot_range": 30, "style": style}
    print_heading("Panels", "Time", "Against as many single renders")
    for side in (2, 4):
        figure = {"panels": {"start": range(side**2)}, "output": {"size": 2 * [300 * side]}}
        seconds = time_drawing(single | figure)
        alone = [single | {"start": n, "output": {"size": [300, 300]}} for n in range(side**2)]
        print_row(side**2, f"{seconds:.2f} s", f"{seconds / sum(map(time_drawing, alone)):.2f}×")


def make_labels_config(count: int) -> dict[str, Any]:
    places = [(5 * (n % 50) - 125, 5 * (n // 50) - 100) for n in range(count)]
    entries = [
        {"text": n, "at": [x + 2, y + 2], "arrow": [x, y], "box": [[x, x], [y, y]], "size": 0.2}
        for n, (x, y) in enumerate(places)
    ]
    return {"colony": "acorn", "generations": 20, "plot_range": 130, "style": {"labels": entries}}


def make_numbers_config(side: int) -> dict[str, Any]:
    return {
        "colony": {"soup": {"size": side}},
        "generations": 20,
        "plot_range": side / 2,
        "style": {"numbers": "neighbours"},
        "output": {"size": 12 * side},
    }


if __name__ == "__main__":
    time_panels()
    print_heading("20 frames with", "Time", "Four times as many", "Ratio")
    for name, configs in [
        ("500 labels", (make_labels_config(500), make_labels_config(2000))),
        ("6,400 counts", (make_numbers_config(80), make_numbers_config(160))),
    ]:
        few, many = map(time_drawing, configs)
        print_row(name, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f}×")

"""Figures: panels against single renders, and the cost of many labels and many counts.

Usage: python -m benchmarks.figures
"""

import time
from typing import Any

import lifegen
from benchmarks.measure import heading, row
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline.planning import plan_config

FRAMES = 200


def drawing_seconds(config: dict[str, Any]) -> float:
    """The best of three, in this process, so that start-up is left out."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        plan = plan_config(lifegen.load_config(config))
        renderer = FrameRenderer(plan)
        for number in range(plan.frames):
            renderer.render(number)
        times.append(time.perf_counter() - started)
    return min(times)


def panels() -> None:
    style = {"theme": "neon", "caption": "Generation {generation}"}
    single = {"colony": "acorn", "generations": FRAMES, "plot_range": 30, "style": style}
    heading("Panels", "Time", "Against as many single renders")
    for side in (2, 4):
        figure = {"panels": {"start": range(side**2)}, "output": {"size": 2 * [300 * side]}}
        seconds = drawing_seconds(single | figure)
        alone = [single | {"start": n, "output": {"size": [300, 300]}} for n in range(side**2)]
        row(side**2, f"{seconds:.2f} s", f"{seconds / sum(map(drawing_seconds, alone)):.2f}×")


def labels(count: int) -> dict[str, Any]:
    places = [(5 * (n % 50) - 125, 5 * (n // 50) - 100) for n in range(count)]
    entries = [
        {"text": n, "at": [x + 2, y + 2], "arrow": [x, y], "box": [[x, x], [y, y]], "size": 0.2}
        for n, (x, y) in enumerate(places)
    ]
    return {"colony": "acorn", "generations": 20, "plot_range": 130, "style": {"labels": entries}}


def counts(side: int) -> dict[str, Any]:
    return {
        "colony": {"soup": {"size": side}},
        "generations": 20,
        "plot_range": side / 2,
        "style": {"numbers": "neighbours"},
        "output": {"size": 12 * side},
    }


if __name__ == "__main__":
    panels()
    heading("20 frames with", "Time", "Four times as many", "Ratio")
    for name, configs in [
        ("500 labels", (labels(500), labels(2000))),
        ("6,400 counts", (counts(80), counts(160))),
    ]:
        few, many = map(drawing_seconds, configs)
        row(name, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f}×")

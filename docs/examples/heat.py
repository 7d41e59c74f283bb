"""Draws heat spreading through a plate at four times, for a journal, with one colour bar."""

import numpy as np

import lifegen

SECONDS_PER_STEP = 0.05

y, x = np.mgrid[-24:24, -24:24]
plate = 20.0 + 65 * (abs(np.hypot(x + 3, y + 3) - 12) < 3) - 15 * (np.hypot(x - 14, y - 14) < 6)
boards = []
for _ in range(201):
    boards.append(plate)
    around = sum(np.roll(plate, step, axis) for step in (-1, 1) for axis in (0, 1))
    plate = plate + 0.2 * (around - 4 * plate)

lifegen.animate(
    boards,
    "heat.png",
    series={"time": SECONDS_PER_STEP * np.arange(len(boards))},
    panels={"start": [0, 10, 50, 200]},
    layout={"columns": 4},
    caption="t = {time:.1f} s",
    colormap="inferno",
    legend="Temperature (°C)",
    size=["14cm", "auto"],
    dpi=130,
)

"""Animates the Gray-Scott reaction, in which two chemicals spread and grow into coral."""

import numpy as np

import lifegen

FEED, KILL = 0.0545, 0.062


def spread(field):
    """Return how much each cell of a torus gains from its four neighbours."""
    return sum(np.roll(field, step, axis) for step in (-1, 1) for axis in (0, 1)) - 4 * field


def gray_scott(rows=60, columns=90):
    u, v = np.ones((rows, columns)), np.zeros((rows, columns))
    v[28:35, 45:55] = v[15:20, 28:33] = 0.9
    while True:
        yield v
        for _ in range(200):
            reacted = u * v**2
            u += 0.16 * spread(u) - reacted + FEED * (1 - u)
            v += 0.08 * spread(v) + reacted - (FEED + KILL) * v


lifegen.animate(
    gray_scott(),
    "gray-scott.gif",
    generations=18,
    fps=6.25,
    theme="dark",
    colormap="magma",
    limits=[0, 0.4],
    legend=True,
    size=270,
)

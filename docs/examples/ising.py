"""Animates an Ising magnet that has been cooled suddenly, with its own energy and time."""

import numpy as np

import lifegen

TEMPERATURE, NANOSECONDS_PER_SWEEP = 1.5, 0.25

random = np.random.default_rng(4)
spins = random.choice([-1, 1], (48, 72))
is_black = np.indices(spins.shape).sum(axis=0) % 2 == 0


def field():
    """Return the sum of each spin's four neighbours on a torus."""
    return sum(np.roll(spins, step, axis) for step in (-1, 1) for axis in (0, 1))


boards, energy = [], []
for _ in range(21):
    boards.append(spins.copy())
    energy.append(-(spins * field()).mean() / 2)
    for squares in (is_black, ~is_black):
        flips = random.random(spins.shape) < np.exp(-2 * spins * field() / TEMPERATURE)
        spins[squares & flips] *= -1

lifegen.animate(
    boards,
    "ising.gif",
    series={"Energy": energy, "time": NANOSECONDS_PER_SWEEP * np.arange(len(boards))},
    state_colors={-1: "navy", 1: "gold"},
    state_names={-1: "down", 1: "up"},
    legend="Spin",
    graph=True,
    graph_series="Energy",
    caption="t = {time:.2f} ns, E = {Energy:.2f}",
    grid=False,
    fps=5,
    size=360,
)

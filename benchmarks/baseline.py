"""Draws the article's animation in plain matplotlib, for `article.py` to compare lifegen with.

Usage: python benchmarks/baseline.py OUT.gif|OUT.mp4
It makes one artist and only updates its data, as matplotlib's own guide to animation advises.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

import imageio_ffmpeg
import matplotlib.pyplot as plt
from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter
from matplotlib.artist import Artist

Colony = set[tuple[int, int]]

FRAMES, FPS = 600, 25
GLIDER_AND_BLINKER = {(0, 0), (1, 0), (2, 0), (2, 1), (1, 2), (4, -1), (4, -2), (4, -3)}
BLOCK = list(product((-1, 0, 1), repeat=2))


def generations(colony: Colony) -> Iterator[Colony]:
    while True:
        yield colony
        totals = Counter((x + dx, y + dy) for x, y in colony for dx, dy in BLOCK)
        colony = {cell for cell, n in totals.items() if n == 3 or (n == 4 and cell in colony)}


def animate(path: str) -> None:
    plt.switch_backend("agg")
    plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    figure = plt.figure(figsize=(7.2, 7.2), dpi=100)
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.96), xlim=(-50, 50), ylim=(-50, 50))
    axes.set(xticks=[], yticks=[])
    (dots,) = axes.plot([], [], "o", color="#5e81b5", markersize=5, markeredgewidth=0)

    def show(colony: Colony) -> list[Artist]:
        dots.set_data([x for x, _ in colony], [y for _, y in colony])
        return [dots]

    colonies = list(islice(generations(GLIDER_AND_BLINKER), FRAMES))
    writer = PillowWriter if path.endswith(".gif") else FFMpegWriter
    FuncAnimation(figure, show, colonies).save(path, writer(fps=FPS))


if __name__ == "__main__":
    animate(sys.argv[1])

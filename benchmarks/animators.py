"""Animates a Life that is written with NumPy, in one of three ways, for `boards.py` to time.

Usage: python benchmarks/animators.py matplotlib|lifegen|save OUT BOARDS
`save` writes the boards to a `.npy` file. Each way imports only what it needs.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDE, FPS = 120, 25


def life() -> Iterator[NDArray[np.uint8]]:
    board = (np.random.default_rng(1).random((SIDE, SIDE)) < 0.3).astype(np.uint8)
    while True:
        yield board
        columns = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
        totals = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
        board = ((totals == 3) | ((totals == 4) & (board == 1))).astype(np.uint8)


def animate_with_matplotlib(path: str, count: int) -> None:
    import imageio_ffmpeg
    import matplotlib.pyplot as plt
    from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter

    plt.switch_backend("agg")
    plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    figure = plt.figure(figsize=(7.2, 7.2), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    image = axes.imshow(next(life()), cmap="binary", interpolation="nearest")

    def show(board: NDArray[np.uint8]) -> list[Any]:
        image.set_data(board)
        return [image]

    writer = PillowWriter if path.endswith(".gif") else FFMpegWriter
    FuncAnimation(figure, show, list(islice(life(), count))).save(path, writer(fps=FPS))


def animate_with_lifegen(path: str, count: int) -> None:
    import lifegen

    lifegen.animate(life(), path, generations=count, force=True)


def save(path: str, count: int) -> None:
    np.save(path, np.array(list(islice(life(), count)), float))


if __name__ == "__main__":
    ways = {"matplotlib": animate_with_matplotlib, "lifegen": animate_with_lifegen, "save": save}
    ways[sys.argv[1]](sys.argv[2], int(sys.argv[3]))

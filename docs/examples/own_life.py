"""Shows a Life written with NumPy beside lifegen's. They agree until the glider meets the edge."""

import numpy as np

import lifegen

seed = np.zeros((16, 16), bool)
seed[1:4, 1:4] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
seed[3, 11:14] = True


def my_life(board):
    while True:
        yield board
        padded = np.pad(board, 1).astype(int)
        blocks = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
        neighbours = blocks.sum(axis=(2, 3)) - board
        board = (neighbours == 3) | (board & (neighbours == 2))


panels = [
    {"name": "My loop", "boards": my_life(seed)},
    {"name": "lifegen", "colony": lifegen.Colony.from_array(seed)},
]
lifegen.render(
    {"panels": panels, "plot_range": [[-0.5, 15.5], [-15.5, 0.5]]},
    "own-life.gif",
    generations=64,
    fps=12.5,
    caption="{name}: {population} cells",
    size=480,
)

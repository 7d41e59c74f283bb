"""Animates a forest fire. Each cell is bare ground, a tree or a fire."""

import numpy as np

import lifegen

GROUND, TREE, FIRE = 0, 1, 2


def forest_fire(rows=60, columns=90):
    random = np.random.default_rng(3)
    board = np.where(random.random((rows, columns)) < 0.58, TREE, GROUND)
    while True:
        yield board
        fire = np.pad(board == FIRE, 1)
        beside_fire = fire[:-2, 1:-1] | fire[2:, 1:-1] | fire[1:-1, :-2] | fire[1:-1, 2:]
        chance = random.random(board.shape)
        catches = (board == TREE) & (beside_fire | (chance < 0.00002))
        grows = (board == GROUND) & (chance < 0.01)
        board = np.select([catches, grows, board == FIRE], [FIRE, TREE, GROUND], board)


lifegen.animate(
    forest_fire(),
    "forest-fire.gif",
    generations=120,
    theme="dark",
    state_colors={TREE: "#2e8b57", FIRE: "#ffb000"},
    trail=8,
    died_color="orangered",
    caption="Step {generation}",
    size=360,
)

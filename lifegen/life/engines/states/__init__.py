"""Holds the engines with a byte for each cell, which handle any states, neighbourhood and grid.

Both keep their cells in a `TileStore`. `engine.py` steps it with NumPy, and `compiled.py` steps it
with the Numba code in `kernels.py`.
"""

"""Holds the engine with a bit for each cell: `engine.py` owns arrays that `kernels.py` steps."""

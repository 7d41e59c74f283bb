"""Holds the HashLife engine: `engine.py` manages its memory, and `kernels.py` computes."""

"""Reads what each frame of a plan shows from its sources, as grids of numbers without colour."""
